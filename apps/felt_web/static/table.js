// The table's page: getting a seat, keeping it, and what to do when it is refused or gone.
import { askChips, whatToDo } from "./buy_in.js";
import { chime, prepareChime } from "./chime.js";
import { showMessage } from "./dialogs.js";
import { banner, h, tablePath, toast, tournamentPath } from "./dom.js";
import { askName, currentName, keyOf, rememberSeat, seatOf, settleName } from "./identity.js";
import { askOwnTable } from "./own_table.js";
import { ignoreDoublePresses } from "./presses.js";
import { deviceName, lastSeen, markSeen, noteForTab, tabNote } from "./seat_memory.js";
import { showInvitation } from "./sharing.js";
import { connect } from "./socket.js";
import { tableView } from "./table_view.js";

// Nobody has pressed anything for this, so the gateway does not let it take a seat from another device.
const RETURN = { resume: true, unasked: true };

/** Null is to watch. One who comes by a link from another device wants whatever seat their name holds. */
function wishFrom(table) {
  if (location.pathname === "/") return { resume: true };
  const query = new URLSearchParams(location.search);
  if (query.has("back")) return { resume: true };
  if (table && !query.has("sit")) return holdsSeatAt(table) && !tabNote("moved") ? RETURN : null;
  return {
    table,
    rules: query.get("rules"),
    new_table: query.has("new"),
    players: Number(query.get("players")) || null,
  };
}

/** The tables of a tournament differ only after a full stop, and a player may have been moved among them. */
const holdsSeatAt = (table) => seatOf(currentName())?.split(".")[0] === table.split(".")[0];

export async function showTable(page, tools, table) {
  const query = new URLSearchParams(location.search);
  let wish = wishFrom(table);
  let wantsBot = query.has("bot");
  let last = {};
  let notices = 0; // how many this connection has brought
  let refusal = null; // why the seat that was wanted is not had
  ignoreDoublePresses();
  prepareChime();
  if (wish && !(currentName() ?? (await askName()))) return location.assign("/");
  if (!table && query.has("own") && !(wish = await askOwnTable(wish))) return location.assign("/");

  const gateway = connect(opening, (state) =>
    ({ error: fail, ending: end, table: update })[state.show](state),
  );
  const watch = () => visit(null, last.tournament?.watch ?? table);
  const view = tableView(page, tools, { send: gateway.send, sit, watch });

  function opening() {
    const name = currentName();
    const who = { ...(name && { name, key: keyOf(name) }), since: lastSeen(table) };
    notices = 0;
    if (!wish) return { do: "watch", table, ...who };
    return { do: "sit", ...who, device: deviceName(), on: wish === RETURN && tabNote("demo"), ...wish };
  }

  function visit(newWish, newTable = table) {
    [wish, table] = [newWish, newTable];
    gateway.reopen();
  }

  async function sit(buy_in) {
    if (currentName() ?? (await askName())) visit({ table: last.tournament?.name ?? table, buy_in });
  }

  async function fail({ code, message, field }) {
    if (code === null && (last.table || wish?.resume)) {
      banner("The room is out of reach.");
      return setTimeout(gateway.reopen, 1000);
    }
    if (code === "bad_key" || (code === "bad_request" && message.startsWith("name:"))) {
      const refused = currentName();
      gateway.close();
      settleName(false);
      const name = await askName(message.replace(/^name: a/, "A"), refused);
      return name ? gateway.reopen() : location.assign("/");
    }
    if (code === "no_funds") message += ` ${whatToDo(currentName(), wish)}`;
    if (wish?.form && code !== "untrusted") {
      gateway.close();
      const mended = await askOwnTable(wish, { message, field });
      return mended ? visit(mended) : location.assign("/");
    }
    if (wish?.buy_in && ["bad_amount", "no_funds"].includes(code))
      askChips("Sit down with how many chips?", message, sit);
    if (code === "not_seated") rememberSeat(currentName(), null);
    if (code === "not_seated" && !table) {
      settleName(true);
      return location.replace("/");
    }
    if (code === "replaced") {
      noteForTab("moved", true);
      document.querySelector("dialog")?.close();
    }
    if (table && wish && !["no_such_table", "untrusted", "banned"].includes(code)) {
      const words = { not_seated: "Your sitting ended while you were away.", replaced: null };
      refusal = code in words ? words[code] : message;
      return visit(null);
    }
    return end({ message });
  }

  function end({ message, tournament }) {
    last = {};
    view.clear();
    document.querySelector("dialog")?.close();
    showMessage(
      page,
      message,
      tournament && h("a.button.primary", { href: tournamentPath(tournament) }, "Standings"),
    );
  }

  function update(state) {
    react(state);
    last = state;
    view.draw(state, refusal);
  }

  /** What a new state sets off, besides being drawn. */
  function react({ table: actual, me, ask, notice, finished, opener, name, since, demo }) {
    const seated = me !== null;
    if (location.pathname + location.search !== tablePath(actual))
      history.replaceState(null, "", tablePath(actual));
    table = actual;
    if (since !== last.since || table !== last.table) markSeen(table, since, Boolean(wish));
    if (seated) {
      settleName(true);
      noteForTab("moved", false);
      refusal = null;
    }
    noteForTab("demo", seated && demo);
    if (wish?.form && opener === name && !notice[0]) showInvitation(table);
    if (wish) rememberSeat(currentName(), seated ? table : null);
    if (notice[0] > notices) toast(notice[1]);
    notices = notice[0];
    // One who leaves goes on to watch. One whose game is over keeps its last hand in view.
    if (wish && !seated && !finished) return visit(null);
    wish = seated ? RETURN : null;
    if (wantsBot) gateway.send({ do: "invite" });
    wantsBot = false;
    if (ask?.turn && ask.turn !== last.ask?.turn && !demo) {
      chime();
      view.showTurn();
    }
  }
}
