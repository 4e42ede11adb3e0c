// The address says which page this is.
import { showBank } from "./bank.js";
import { listenForKeys } from "./dom.js";
import { adoptFromAddress } from "./identity.js";
import { showLobby } from "./lobby.js";
import { showReplay } from "./replay.js";
import { showTable } from "./table.js";

const [page, tools] = ["page", "tools"].map((id) => document.getElementById(id));
const [, kind, table, round] = location.pathname.split("/").map(decodeURIComponent);

const broughtPlayer = adoptFromAddress();
listenForKeys();
// A page that comes back from the browser's cache has lost its socket, and may show a seat that is gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());
// A link that is pasted over this page's address differs only in its fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());

const atTable = kind === "table" || (!kind && broughtPlayer);

if (atTable) showTable(page, tools, table);
else if (kind === "bank") showBank(page);
else if (kind === "replay") showReplay(page, table, Number(round));
else showLobby(page, tools);
