// The table's page.
import { askChips, whatToDo } from "./buy_in.js";
import { chatPanel } from "./chat.js";
import { showMessage } from "./dialogs.js";
import { banner, h, number, region, tablePath, toast } from "./dom.js";
import { extras } from "./extras.js";
import { playArea } from "./felt.js";
import { askName, currentName, keyOf, preference, rememberSeat, seatOf, settleName } from "./identity.js";
import { openerPanel } from "./opener.js";
import { askOwnTable } from "./own_table.js";
import { onlookerControls, playerControls, result } from "./prompt.js";
import { rackDrawer } from "./rack.js";
import { seatBar } from "./seat_bar.js";
import { showInvitation } from "./sharing.js";
import { connect } from "./socket.js";

/** Null is to watch. One who comes by a link from another device wants whatever seat their name holds. */
function wishFrom(table) {
  if (location.pathname === "/") return { resume: true };
  const query = new URLSearchParams(location.search);
  if (table && !query.has("sit")) return seatOf(currentName()) === table ? { resume: true } : null;
  return {
    table,
    rules: query.get("rules"),
    new_table: query.has("new"),
    players: Number(query.get("players")) || null,
  };
}

function chime() {
  const audio = (chime.audio ??= new AudioContext());
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.35);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.35);
}

export async function showTable(page, tools, table) {
  const query = new URLSearchParams(location.search);
  let wish = wishFrom(table);
  let wantsBot = query.has("bot");
  let last = {};
  let parted = null; // why the seat is gone, or was refused
  let alarm = null; // it outlasts the seat, as does the last mark
  let mark = null;
  if (wish && !(currentName() ?? (await askName()))) return location.assign("/");
  if (!table && query.has("own") && !(wish = await askOwnTable(wish))) return location.assign("/");

  const area = playArea();
  const log = h("ol.log", { tabindex: 0, "aria-label": "What has happened" });
  const [options, powers, chips] = [h(".extras"), h(".extras"), h("div")];
  const [drawTools, drawExtras, drawPowers, drawLog] = [tools, options, powers, log].map(region);
  const about = h("p.muted");
  const drawAbout = region(about);
  const drawRack = rackDrawer(chips);
  const opening = () =>
    wish ? { do: "sit", name: currentName(), key: keyOf(currentName()), ...wish } : { do: "watch", table };
  const gateway = connect(opening, (state) => (state.show === "error" ? fail(state) : update(state)));
  const send = gateway.send;
  const chat = chatPanel(send);
  const bar = seatBar(send, chat.button);
  const side = [options, powers, chat.node, log, chips, about];
  area.node.append(bar.node);

  function visit(newWish) {
    wish = newWish;
    gateway.reopen();
  }

  async function sit(buy_in) {
    if (currentName() ?? (await askName())) visit({ table, buy_in });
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
    if (table && wish && !["replaced", "no_such_table", "untrusted", "banned"].includes(code)) {
      parted = message;
      return visit(null);
    }
    last = {};
    drawTools(null, () => null);
    document.querySelector("dialog")?.close();
    const back =
      code === "replaced" &&
      h("button.primary", { click: () => visit({ resume: true }) }, "Play here instead");
    showMessage(page, message, back);
  }

  function update(state) {
    const { scene, me, ask, may, offers } = state;
    if (!last.table) {
      page.className = "with-side";
      page.replaceChildren(area.node, h("aside.side", { "aria-label": "Options and events" }, side));
    }
    react(state);
    last = state;
    const stack = scene.places[me]?.chips ?? 0;
    drawTools([state.name, me, stack], () => [
      me !== null && h("span.balance", h("bdi", state.name), h("b", number(stack))),
      me !== null && h("button.quiet", { click: () => send({ do: "leave" }) }, "Leave"),
    ]);
    alarm ??= state.alarm;
    mark = state.mark ?? mark;
    area.alarm(alarm, () => alarm);
    // A private table's name is its secret, so it is kept off the screen.
    const title = state.private ? `${state.rules}, private` : table;
    document.title = `${ask?.turn ? "● Your turn · " : ""}${title} · Felt`;
    area.heading(title, `Round ${scene.round}`, mark, tablePath(table));
    area.felt(scene, me, state.clock);
    area.result([scene.result, scene.playing, scene.held_open, me], () => result(state));
    area.advice(state.advice, (advice) => advice && h("p", advice.reason));
    // While a move or a bet is asked for, nothing else may redraw its buttons or the amount being typed.
    const waiting = [
      may,
      scene.turn,
      state.waiting_for,
      state.standing,
      state.needs_company,
      state.fold_queued,
    ];
    area.controls(me === null ? [state.finished, parted] : (ask ?? waiting), () =>
      me === null
        ? onlookerControls(state, parted, { sit, watch: () => visit(null) })
        : playerControls(state, send),
    );
    bar.draw(state);
    chat.draw(state);
    drawExtras([table, state.buy_in, me, may.invite, may.start, may.top_up, state.demo], () =>
      extras(state, send),
    );
    const pause = offers.find(({ action }) => ["pause", "resume"].includes(action));
    drawPowers([me, pause, may.set_blinds, may.remove], () => me !== null && openerPanel(pause, may, send));
    drawAbout([state.opener, state.about], ([opener, words]) => [
      opener && [h("bdi", opener), " opened this table. "],
      words,
    ]);
    drawRack(scene.has_pot ? stack : 0);
    drawLog(state.log, (lines) => lines.map(([, line]) => h("li", line)));
    if (!log.matches(":hover, :focus")) log.scrollTop = log.scrollHeight;
  }

  /** What a new state sets off, besides being drawn. */
  function react({ table: actual, me, ask, notice, finished, parting, opener, name }) {
    if (location.pathname + location.search !== tablePath(actual))
      history.replaceState(null, "", tablePath(actual));
    table = actual;
    if (me !== null) settleName(true);
    if (wish?.form && opener === name && !notice[0]) showInvitation(table);
    parted = me === null ? (parting ?? parted) : null;
    if (wish) rememberSeat(currentName(), me === null ? null : table);
    // One who leaves goes on to watch. One whose game is over keeps its last hand in view.
    if (wish && me === null && !finished) return visit(null);
    wish = me === null ? null : { resume: true };
    if (wantsBot) send({ do: "invite" });
    wantsBot = false;
    if (notice[0] > (last.notice?.[0] ?? 0)) toast(notice[1]);
    if (ask?.turn && ask.turn !== last.ask?.turn && preference("sound")) chime();
  }
}
