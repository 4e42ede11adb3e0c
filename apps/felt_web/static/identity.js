// Who is playing. The browser keeps a key for each name; a tab may play under another name than the rest.
import { h } from "./dom.js";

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

/** A link's name and key hold for this tab only, so that no link can overwrite a key. */
export function adoptFromAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const name = fragment.get("name") ?? new URLSearchParams(location.search).get("as");
  if (name) sessionStorage.setItem("name", name);
  if (name && fragment.has("key")) sessionStorage.setItem(slot("key", name), fragment.get("key"));
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** A typed name becomes the browser's own only once a room has taken it. */
export function settleName(accepted) {
  const name = sessionStorage.getItem("untried");
  if (name && accepted) localStorage.setItem("name", name);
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

/** Resolves to the name, or to null if the person backs out. */
export function askName(problem) {
  return new Promise((resolve) => {
    const field = h("input", {
      id: "name",
      required: true,
      maxlength: 20,
      autocomplete: "nickname",
      autofocus: true,
    });
    function submit(event) {
      event.preventDefault();
      const name = field.value.trim();
      if (!name) return;
      sessionStorage.setItem("name", name);
      sessionStorage.setItem("untried", name);
      resolve(name);
      dialog.close();
    }
    function close() {
      dialog.remove();
      resolve(null);
    }
    const dialog = h(
      "dialog",
      { close, "aria-label": "Your name" },
      h(
        "form",
        { submit },
        h("label", { for: "name" }, "What shall we call you?"),
        h(
          "p.muted",
          {},
          problem ?? "No sign-up. This browser remembers you, and you start with 1,000 chips.",
        ),
        field,
        h("button.primary", {}, "Continue"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}
