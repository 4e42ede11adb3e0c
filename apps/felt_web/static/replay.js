// The replay viewer.
import { button, moveRow } from "./controls.js";
import { showMessage } from "./dialogs.js";
import { h, region, replayPath, tablePath } from "./dom.js";
import { playArea } from "./felt.js";
import { connect } from "./socket.js";
import { reviews, verdictOn } from "./review.js";

const STEP_MS = 900;

/** Returns what takes each later state, since the shuffle's check and the reviews come after the round. */
function view(page, state, send) {
  const { table, round, last_round, frames } = state;
  const [area, checked, reviewed] = [playArea({ live: false }), h("div"), h(".reviews")];
  const [drawChecked, drawReviews] = [checked, reviewed].map(region);
  const decisionAt = (index) =>
    state.reviews?.flatMap(({ decisions }) => decisions).find(({ seq }) => seq === frames[index].seq);
  let wanted = null;
  const steps = frames.map(({ lines }, index) => h("button", { click: () => jump(index) }, lines.join(" ")));
  const log = h(
    "ol.log.steps",
    { "aria-label": "The round’s events" },
    steps.map((step) => h("li", step)),
  );
  let at = 0;
  let timer = null;

  function show(index) {
    at = Math.max(0, Math.min(index, frames.length - 1));
    if (at === frames.length - 1) timer = clearInterval(timer);
    area.felt(frames[at].scene, null, null);
    area.result(at, () => h("span", steps[at].textContent));
    area.advice(decisionAt(at), (decision) => decision && verdictOn(decision));
    steps.forEach((step, other) => step.setAttribute("aria-current", other === at ? "step" : "false"));
    log.scrollTop = steps[at].offsetTop - log.clientHeight / 2;
    area.controls(Boolean(timer), (playing) =>
      moveRow(
        button("move", "Back", "arrowleft", () => jump(at - 1)),
        button("primary", playing ? "Pause" : "Play", " ", play),
        button("move", "Step", "arrowright", () => jump(at + 1)),
      ),
    );
  }

  function update(newer) {
    state = newer;
    const { mark, words } = state.shuffle ?? {};
    const failed = mark?.proof === "failed";
    area.alarm([words], () => failed && words);
    drawChecked([words], () => words && !failed && h("p.muted", words));
    area.heading(table, `Replay of round ${round}`, mark, location.pathname);
    steps.forEach((step, index) => {
      const decision = decisionAt(index);
      if (decision) step.dataset.verdict = decision.mistake ? "mistake" : "right";
    });
    drawReviews([state.reviews, state.evening, state.percent, wanted], () => reviews(state, wanted, want));
    show(at);
  }

  function want(name) {
    wanted = name;
    send({ do: "review", name });
    update(state);
  }

  function jump(index) {
    timer = clearInterval(timer);
    show(index);
  }

  function play() {
    timer = timer ? clearInterval(timer) : setInterval(() => show(at + 1), STEP_MS);
    show(at === frames.length - 1 ? 0 : at);
  }

  const other = (label, number) =>
    number >= 1 && number <= last_round && h("a.button.quiet", { href: replayPath(table, number) }, label);
  page.className = "with-side";
  page.replaceChildren(
    area.node,
    h(
      "aside.side",
      { "aria-label": "Events" },
      h(
        ".row",
        other("Earlier", round - 1),
        other("Later", round + 1),
        h("a.button.quiet", { href: tablePath(table) }, "Live table"),
      ),
      checked,
      Boolean(state.shortfall) && h("p.down.shortfall", state.shortfall),
      log,
      reviewed,
    ),
  );
  update(state);
  return update;
}

export function showReplay(page, table, round) {
  let update = null;
  document.title = `${table}, round ${round} · Felt`;
  const gateway = connect(
    () => ({ do: "replay", table, round }),
    (state) => {
      if (state.show === "error") return update || showMessage(page, state.message);
      return update ? update(state) : (update = view(page, state, gateway.send));
    },
  );
}
