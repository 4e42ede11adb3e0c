// The address says which page this is.
import { showBank } from "./bank.js";
import { showMessage } from "./dialogs.js";
import { listenForKeys } from "./dom.js";
import { showHands } from "./hands.js";
import { adoptFromAddress, recoverKeys } from "./identity.js";
import { showLobby } from "./lobby.js";
import { showReplay } from "./replay.js";
import { showTable } from "./table.js";
import { showTournament } from "./tournament.js";

const [page, tools] = ["page", "tools"].map((id) => document.getElementById(id));

/** A part with a stray % stands as it is. */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function show(broughtPlayer) {
  const [, kind, name, round, ...rest] = location.pathname.split("/").map(decoded);
  document.querySelector(`.top nav [href="/${CSS.escape(kind)}"]`)?.setAttribute("aria-current", "page");
  if (kind === "replay" && name && /^\d*$/.test(round ?? "") && !rest.length)
    return showReplay(page, tools, name, round);
  if (round === undefined) {
    if (kind === "table" || (!kind && broughtPlayer)) return showTable(page, tools, name);
    if (kind === "tournament" && name) return showTournament(page, tools, name);
    if (kind === "bank" && !name) return showBank(page);
    if (kind === "hands" && !name) return showHands(page);
    if (!kind && !name) return showLobby(page, tools);
  }
  return showMessage(page, "There is no such page.");
}

const broughtPlayer = adoptFromAddress();
listenForKeys();
// A page that comes back from the browser's cache has lost its socket, and may show a seat that is gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());
// A link that is pasted over this page's address differs only in its fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());
recoverKeys().then(() => show(broughtPlayer));
