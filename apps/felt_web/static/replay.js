// The replay viewer.
import { button, moveRow } from "./controls.js";
import { openDialog, showMessage } from "./dialogs.js";
import { h, region, replayPath, tablePath } from "./dom.js";
import { playArea } from "./felt.js";
import { whoAmI } from "./identity.js";
import { reviews, verdictOn } from "./review.js";
import { follow } from "./socket.js";

const STEP_MS = 900;

/** Hashes are cut to their first digits. */
const shortened = (value) => JSON.stringify(value).replace(/([0-9a-f]{6})[0-9a-f]{58}/g, "$1…");

/** The events that one cause made, as they are in the log, less what the visitor may not see. */
function showBehind(steps, seq) {
  const { cause, events } = steps.find((step) => step.events.some((event) => event.seq === seq));
  function told(event) {
    const fields = Object.entries(event).filter(([name]) => !["type", "seq", "round", "at"].includes(name));
    return h(
      "li",
      { "aria-current": event.seq === seq && "step" },
      h("b", `${event.seq} ${event.type}`),
      h(
        "code",
        fields.map(([name, value]) => h("span", h("i", name), ` ${shortened(value)} `)),
      ),
    );
  }
  const dialog = openDialog(
    "Behind this step",
    h(
      ".sheet.step-events",
      h("h2", "Behind this step"),
      h("p.cause", h("small.muted", `The cause, at ${new Date(events[0].at).toLocaleTimeString()}`), cause),
      h("ol", { tabindex: 0, "aria-label": "The events that it made" }, events.map(told)),
      h("button", { click: () => dialog.close(), autofocus: true }, "Close"),
    ),
  );
}

/** That of the event in the address, or else the deal. */
function firstFrame(frames) {
  const wanted = Number(new URLSearchParams(location.search).get("event"));
  return frames.findIndex(({ seq, scene }) => (wanted ? seq >= wanted : scene.playing));
}

function roundLinks({ table, round, last_round }) {
  const link = (sign, label, number) =>
    number >= 1 && number <= last_round
      ? h(
          "a.button.quiet.round-link",
          { href: replayPath(table, number), "aria-label": label, title: label },
          sign,
        )
      : h("span.round-link");
  return [link("‹", "Earlier round", round - 1), link("›", "Later round", round + 1)];
}

/** Returns what takes each later state, since the shuffle's check and the reviews come after the round. */
function view(page, state, review) {
  const { table, title, round, frames } = state;
  const [area, checked, reviewed] = [playArea(), h("div"), h(".reviews")];
  const [drawChecked, drawReviews] = [checked, reviewed].map(region);
  const decisionAt = (index) =>
    state.reviews?.flatMap(({ decisions }) => decisions).find(({ seq }) => seq === frames[index].seq);
  const steps = frames.map(({ lines }, index) => h("button", { click: () => jump(index) }, lines.join(" ")));
  const log = h(
    "ol.log.steps",
    { "aria-label": "The round’s steps" },
    steps.map((step) => h("li", step)),
  );
  const slider = h("input.scrubber", {
    type: "range",
    max: frames.length - 1,
    "aria-label": "Step",
    input: () => jump(Number(slider.value)),
  });
  let at = 0;
  let timer = null;

  function show(index) {
    at = slider.value = Math.max(0, Math.min(index, frames.length - 1));
    if (at === frames.length - 1) timer = clearInterval(timer);
    const { scene } = frames[at];
    const own = Object.values({ ...scene.departed, ...scene.places }).find(({ name }) => name === state.me);
    area.felt(scene, own?.seat ?? null, null);
    area.result(at, () => h("span", steps[at].textContent));
    showVerdict();
    steps.forEach((step, other) => step.setAttribute("aria-current", other === at ? "step" : "false"));
    log.scrollTop = steps[at].offsetTop - log.clientHeight / 2;
    area.controls(Boolean(timer), (playing) =>
      moveRow(
        button("move", "Back", "arrowleft", () => jump(at - 1)),
        button("primary", playing ? "Pause" : "Play", " ", play),
        button("move", "Step", "arrowright", () => jump(at + 1)),
        button("quiet", "Why?", "w", () => showBehind(state.steps, frames[at].seq)),
      ),
    );
  }

  const showVerdict = () => area.advice(decisionAt(at), (decision) => decision && verdictOn(decision));

  function update(newer) {
    state = newer;
    const { mark, words } = state.shuffle ?? {};
    const failed = mark?.proof === "failed";
    area.alarm([words], () => failed && words);
    drawChecked([words], () => words && !failed && h("p.muted.checked", words));
    area.heading(title, `Round ${round}`, mark, replayPath(table, round));
    steps.forEach((step, index) => {
      const decision = decisionAt(index);
      if (decision) step.dataset.verdict = decision.mistake ? "mistake" : "right";
    });
    drawReviews([state.reviews, state.evening, state.percent, review.wanted], () =>
      reviews(state, review.wanted, want),
    );
    showVerdict();
  }

  function want(name) {
    review.ask(name);
    update({ ...state, evening: null });
  }

  function jump(index) {
    timer = clearInterval(timer);
    show(index);
  }

  function play() {
    timer = timer ? clearInterval(timer) : setInterval(() => show(at + 1), STEP_MS);
    show(at === frames.length - 1 ? 0 : at);
  }

  area.dock.querySelector(".controls").before(slider);
  page.className = "with-side replay";
  page.classList.toggle("graded", frames[0].scene.layout === "arc"); // which leaves room for a verdict
  page.replaceChildren(
    area.node,
    h(
      "aside.side",
      { "aria-label": "Steps and review" },
      Boolean(state.shortfall) && h("p.down.shortfall", state.shortfall),
      log,
      reviewed,
      checked,
      h(
        ".row",
        h("a.button.quiet", { href: "/hands" }, "My hands"),
        state.is_open && h("a.button.quiet", { href: tablePath(table) }, "Live table"),
      ),
    ),
  );
  update(state);
  show(firstFrame(frames));
  return update;
}

/** `round` is as the address has it. With none, it is the table's last. */
export function showReplay(page, tools, table, round) {
  if (round?.length > 12) return showMessage(page, `${table} has no such round.`);
  const query = new URLSearchParams(location.search);
  let update = null;
  const review = {
    // It is kept in the address, so that a new connection, a reload and Back all ask for it again.
    wanted: query.get("review") ?? "",
    ask(name) {
      review.wanted = name;
      query.set("review", name);
      history.replaceState(null, "", `?${query}`);
      gateway.send({ do: "review", name });
    },
  };

  function receive(state) {
    if (update) return update(state);
    round = state.round;
    document.title = `${state.title}, round ${round} · Felt`;
    history.replaceState(null, "", replayPath(table, round) + location.search);
    tools.replaceChildren(...roundLinks(state));
    return (update = view(page, state, review));
  }

  const opening = () => ({
    do: "replay",
    table,
    round: round && Number(round),
    text: review.wanted,
    ...whoAmI(),
  });
  const gateway = follow(opening, receive, page);
  return gateway;
}
