// Who is playing. The browser keeps a key for each name; a tab may play under another name than the rest.
import { ask } from "./dialogs.js";

const STRAY = /[.,;:!?)\]>'"’”]+$/; // what a link takes with it from the end of a sentence

const slot = (kind, name) => `${kind}:${name.normalize("NFKC").toLowerCase()}`;

export const currentName = () => sessionStorage.getItem("name") ?? localStorage.getItem("name");

export function keyOf(name) {
  const known = sessionStorage.getItem(slot("key", name)) ?? localStorage.getItem(slot("key", name));
  if (known) return known;
  // Unlike randomUUID, this exists on a page served over plain HTTP.
  const key = [...crypto.getRandomValues(new Uint8Array(18))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
  localStorage.setItem(slot("key", name), key);
  return key;
}

/** The name and key for a page's first message, if there is a name. */
export const whoAmI = (name = currentName()) => (name ? { name, key: keyOf(name) } : {});

/** The gateway keeps a copy of the keys in a cookie, since Safari empties a script's storage after a week away.
 * Resolves to all that the cookie holds. */
async function copyToCookie() {
  const name = localStorage.getItem("name");
  const key = name && localStorage.getItem(slot("key", name));
  const body = JSON.stringify({ players: key ? [[name, key]] : [], code: localStorage.getItem("code") });
  // Under the page's own referrer policy, a browser may hide the origin that the gateway asks for.
  const options = { method: "POST", body, keepalive: true, referrerPolicy: "same-origin" };
  try {
    return await (await fetch("/keys", options)).json();
  } catch {
    return { players: [] };
  }
}

/** Renews the cookie, and waits for it only if this browser seems to be new here. */
export async function recoverKeys() {
  const copying = copyToCookie();
  if (localStorage.getItem("name")) return;
  const { players, code } = await copying;
  for (const [name, key] of players) localStorage.setItem(slot("key", name), key);
  if (players.length) localStorage.setItem("name", players[0][0]);
  if (code && !localStorage.getItem("code")) localStorage.setItem("code", code);
}

export const roomCode = () => sessionStorage.getItem("code") ?? localStorage.getItem("code");

/** What a link brings holds for this tab until the room has taken it, so no link can overwrite a good key.
 * Returns whether it brought a player. */
export function adoptFromAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const name = fragment.get("name") ?? new URLSearchParams(location.search).get("as");
  if (name) sessionStorage.setItem("name", name);
  if (fragment.get("code")) sessionStorage.setItem("code", fragment.get("code"));
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  const key = name && fragment.get("key");
  if (!key) return false;
  sessionStorage.setItem(slot("key", name), key);
  sessionStorage.setItem("untried", name);
  return true;
}

export function settleCode(accepted) {
  const code = sessionStorage.getItem("code");
  if (!code && !accepted) localStorage.removeItem("code");
  sessionStorage.removeItem("code");
  if (code && accepted) {
    localStorage.setItem("code", code);
    copyToCookie();
  }
  if (code && !accepted && STRAY.test(code)) sessionStorage.setItem("code", code.replace(STRAY, ""));
}

/** A typed name becomes the browser's own only once a room has taken it. */
export function settleName(accepted) {
  const name = sessionStorage.getItem("untried");
  if (name && accepted) {
    localStorage.setItem("name", name);
    localStorage.setItem(slot("key", name), keyOf(name));
    copyToCookie();
  }
  if (name) sessionStorage.removeItem(slot("key", name));
  if (!accepted) sessionStorage.removeItem("name");
  sessionStorage.removeItem("untried");
}

export const seatOf = (name) => name && localStorage.getItem(slot("seat", name));

export function rememberSeat(name, table) {
  if (table) localStorage.setItem(slot("seat", name), table);
  else localStorage.removeItem(slot("seat", name));
}

export const preference = (name) => localStorage.getItem(name) === "true";
export const prefer = (name, on) => localStorage.setItem(name, on);

export const mutedNames = () => JSON.parse(localStorage.getItem("muted") ?? "[]");

export function mute(name, on) {
  const others = mutedNames().filter((other) => other !== name);
  localStorage.setItem("muted", JSON.stringify(on ? [...others, name] : others));
}

/** Resolves to the name, or to null if the person backs out. */
export async function askName(problem, suggestion) {
  const name = await ask({
    title: "Your name",
    question: "What shall we call you?",
    note: problem ?? "No sign-up. This browser remembers you, and the room keeps your chips.",
    field: { maxlength: 20, autocomplete: "nickname", value: suggestion },
    cancellable: true,
  });
  if (name) for (const item of ["name", "untried"]) sessionStorage.setItem(item, name);
  return name;
}

export async function askCode(problem) {
  const code = await ask({
    title: "The room’s code",
    question: "What is the room’s code?",
    note: problem,
    field: { maxlength: 32, autocomplete: "off", autocapitalize: "none", spellcheck: "false" },
  });
  if (code) sessionStorage.setItem("code", code);
  return code;
}
