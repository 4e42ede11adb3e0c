// The table's page.
import { betControls, button, moveRow, turnControls } from "./controls.js";
import { showMessage } from "./dialogs.js";
import { banner, h, number, region, replayPath, tablePath, toast } from "./dom.js";
import { playArea } from "./felt.js";
import {
  askName,
  currentName,
  keyOf,
  prefer,
  preference,
  rememberSeat,
  seatOf,
  settleName,
} from "./identity.js";
import { connect } from "./socket.js";
import { chipButton, DENOMINATIONS, Rack } from "./pieces.js";
import { deviceButton } from "./sharing.js";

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

function toggle(label, on, change) {
  return h(
    "label.switch",
    h("input", {
      type: "checkbox",
      checked: on,
      "data-id": label,
      change: ({ target }) => change(target.checked),
    }),
    label,
  );
}

export async function showTable(page, tools, table) {
  let wish = wishFrom(table);
  let wantsBot = new URLSearchParams(location.search).has("bot");
  let last = {};
  let parted = null;
  let alarm = null; // it outlasts the seat, as does the last mark
  let mark = null;
  if (wish && !(currentName() ?? (await askName()))) return location.assign("/");

  const area = playArea();
  const log = h("ol.log", { tabindex: 0, "aria-label": "What has happened" });
  const side = [h(".extras"), h("div"), log];
  const [drawTools, drawExtras, drawChips, drawLog] = [tools, ...side].map(region);
  const rack = new Rack();
  const opening = () =>
    wish ? { do: "sit", name: currentName(), key: keyOf(currentName()), ...wish } : { do: "watch", table };
  const gateway = connect(opening, (state) => (state.show === "error" ? fail(state) : update(state)));
  const send = gateway.send;

  function visit(newWish) {
    wish = newWish;
    gateway.reopen();
  }

  async function sit() {
    if (currentName() ?? (await askName())) visit({ table });
  }

  async function fail({ code, message }) {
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
    if (code === "not_seated") rememberSeat(currentName(), null);
    if (code === "not_seated" && !table) {
      settleName(true);
      return location.replace("/");
    }
    if (table && wish && !["replaced", "no_such_table", "untrusted", "banned"].includes(code)) {
      toast(message);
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
    const { scene, me, ask, may } = state;
    if (!last.table) {
      page.className = "with-side";
      page.replaceChildren(area.node, h("aside.side", { "aria-label": "Options and events" }, side));
    }
    react(state);
    last = state;
    const chips = scene.places[me]?.chips ?? 0;
    drawTools([state.name, me, chips], () => [
      me !== null && h("span.balance", h("bdi", state.name), h("b", number(chips))),
      me !== null && h("button.quiet", { click: () => send({ do: "leave" }) }, "Leave"),
    ]);
    alarm ??= state.alarm;
    mark = state.mark ?? mark;
    area.alarm(alarm, () => alarm);
    area.heading(table, `Round ${scene.round}`, mark, tablePath(table));
    area.felt(scene, me, state.clock);
    area.result([scene.result, scene.playing, me], () => result(scene, me));
    area.advice(state.advice, (advice) => advice && h("p", advice.reason));
    area.controls(
      [ask, me, state.finished, parted, !ask && [may, scene.turn, scene.playing, state.fold_queued]],
      () => controls(state),
    );
    drawExtras([state.about, me, may.invite, may.start, may.top_up, state.demo], () => extras(state));
    drawRack(state);
    drawLog(state.log, (lines) => lines.map(([, line]) => h("li", line)));
    if (!log.matches(":hover, :focus")) log.scrollTop = log.scrollHeight;
  }

  /** What a new state sets off, besides being drawn. */
  function react({ table: actual, me, ask, notice, finished, parting }) {
    if (location.pathname + location.search !== tablePath(actual))
      history.replaceState(null, "", tablePath(actual));
    table = actual;
    if (me !== null) settleName(true);
    parted = me === null ? (parting ?? parted) : null;
    if (wish) rememberSeat(currentName(), me === null ? null : table);
    // One who leaves goes on to watch. One whose game is over keeps its last hand in view.
    if (wish && me === null && !finished) return visit(null);
    wish = me === null ? null : { resume: true };
    if (wantsBot) send({ do: "invite" });
    wantsBot = false;
    if (notice[0] > (last.notice?.[0] ?? 0)) toast(notice[1]);
    document.title = `${ask?.turn ? "● Your turn · " : ""}${table} · Felt`;
    if (ask?.turn && ask.turn !== last.ask?.turn && preference("sound")) chime();
  }

  function result(scene, me) {
    if (scene.playing || !scene.result.length) return null;
    const mine = scene.places[me];
    const net = mine?.net;
    const verdict = net
      ? `You ${net > 0 ? "won" : "lost"} ${number(Math.abs(net))}`
      : mine?.hands[0]?.outcome;
    const own =
      scene.layout === "arc" && mine ? scene.result.filter((line) => line.startsWith(`${mine.name} `)) : [];
    return [
      verdict && h(`strong.${net > 0 ? "up" : net < 0 ? "down" : ""}`, verdict),
      h("span", (own.length ? own : scene.result).slice(0, 4).join(" ")),
      h("a", { href: replayPath(table, scene.result_round) }, "Replay"),
    ];
  }

  function controls({ ask, me, may, scene, finished, fold_queued }) {
    if (me === null)
      return moveRow(
        parted
          ? h("span", { role: "alert" }, parted)
          : h("span.muted", finished ? "Your game is over." : "You are watching."),
        button("primary", "Sit down", "enter", sit),
        finished && button("quiet", "Watch", "w", () => visit(null)),
      );
    if (ask?.kind === "question") return turnControls(ask, send);
    if (ask?.kind === "stake") return betControls(ask, send);
    if (ask)
      return moveRow(
        h("span", ask.words),
        ask.offers.map(({ action, label, key }) => button("primary", label, key, () => send({ do: action }))),
      );
    const mover = scene.places[scene.turn];
    const foldAhead = () => send({ do: "fold", on: !fold_queued });
    const alone = !scene.playing && !scene.auto && may.invite;
    return moveRow(
      h(
        "span.muted",
        mover
          ? ["Waiting for ", h("bdi", mover.name), "…"]
          : scene.auto
            ? "The next hand is coming…"
            : "Waiting for the others…",
      ),
      may.fold_ahead &&
        button("quiet", fold_queued ? "✓ Will check or fold" : "Check or fold", "f", foldAhead),
      alone && may.start && button("primary", "Start now", "g", () => send({ do: "start" })),
      alone && button("quiet", "Add a bot", "b", () => send({ do: "invite" })),
    );
  }

  function extras({ about, me, may, demo, scene }) {
    const setting = (label, name) => toggle(label, preference(name), (on) => prefer(name, on));
    const command = (label, name) =>
      h("button.quiet", { click: () => send({ do: name }), "data-id": name }, label);
    return [
      h("p.muted", about),
      h(
        ".row",
        may.invite && command("Invite a house bot", "invite"),
        may.start && command("Start with these players", "start"),
        may.top_up && command("Top up from the bank", "buy"),
        me !== null && deviceButton(),
      ),
      me !== null &&
        h(
          ".row",
          toggle("Demo", demo, (on) => send({ do: "demo", on })),
          setting("Sound", "sound"),
          scene.has_pot && setting("Confirm folds", "confirmFolds"),
        ),
    ];
  }

  function drawRack({ scene, me }) {
    const total = scene.has_pot ? (scene.places[me]?.chips ?? 0) : 0;
    rack.hold(total);
    function swap(change) {
      change();
      drawRack(last);
    }
    const chip = (count, index) =>
      count > 0 &&
      h(
        "span",
        chipButton(DENOMINATIONS[index], {
          click: () => swap(() => rack.breakDown(index)),
          disabled: DENOMINATIONS[index] === 1,
          "data-id": `chip ${index}`,
          "aria-label": `Make change for ${DENOMINATIONS[index]}`,
        }),
        `×${count}`,
      );
    drawChips(
      rack.counts,
      (counts) =>
        total > 0 &&
        h(
          ".row.own-chips",
          counts.map(chip),
          h("button.quiet", { click: () => swap(() => rack.colourUp(total)), "data-id": "up" }, "Colour up"),
        ),
    );
  }
}
