// What lies above and below the moves: a choice ahead of one's turn, and what a seat may do besides play.
import { button, onceButton } from "./controls.js";
import { h, region } from "./dom.js";

const TIMELY = ["show", "more_time", "post", "wait"];
const LASTING = ["sit_out", "sit_in"];

/** The boxes stand above the moves, so a tap that comes just as the turn does makes no move. */
export function aheadRow(send) {
  const node = h(".row.ahead", { role: "group", "aria-label": "Ahead of your turn" });
  const drawBoxes = region(node);
  let seen;

  function box({ action, label, key }, chosen) {
    const click = () => send({ do: "ahead", action: action === chosen ? "" : action, turn: seen });
    const tick = button("quiet", label, key, click);
    tick.setAttribute("role", "checkbox");
    tick.setAttribute("aria-checked", action === chosen);
    tick.dataset.once = "";
    return tick;
  }

  function draw({ ahead, ask, me, demo }) {
    seen = ahead.seen;
    const choices = me === null || ask || demo ? [] : ahead.choices;
    drawBoxes([choices, ahead.chosen], () => choices.map((choice) => box(choice, ahead.chosen)));
  }

  return { node, draw };
}

/** The offer that gets play going again. It stands where the moves would, and then nowhere else. */
export function wayBack({ offers, ask, scene }) {
  const offer = (wanted) => offers.find(({ action }) => action === wanted);
  return !ask && ((!scene.playing && offer("resume")) || offer("sit_in"));
}

/** Offers that come and go stand at its left, and the rest at its right, so neither moves the other. */
export function seatBar(send, chatButton) {
  const [timely, lasting, words] = [h(".timely"), h(".lasting"), h("p", { role: "timer" })];
  const [drawTimely, drawLasting] = [timely, lasting].map(region);
  let round;
  const buttons = (offers) =>
    offers.map(({ action, label, key }) =>
      onceButton(label, key, () => send({ do: "take", action, round }), key),
    );

  function draw(state) {
    const offers = state.me === null ? [] : state.offers.filter((offer) => offer !== wayBack(state));
    const among = (actions) => offers.filter(({ action }) => actions.includes(action));
    const demo = state.me !== null && state.demo;
    const hint = state.ask?.kind === "question";
    round = state.scene.round;
    drawTimely([among(TIMELY), demo, hint], () =>
      demo
        ? onceButton("Demo is playing: stop", "demo", () => send({ do: "demo", on: false }))
        : [hint && button("quiet.hint", "Hint", "?", () => send({ do: "hint" })), buttons(among(TIMELY))],
    );
    drawLasting(among(LASTING), buttons);
  }

  function showClock(clock, { playing, paused }) {
    const deal = clock && !playing ? `Deal in ${clock.left} s` : "";
    words.textContent = paused ? (playing ? "Paused after this" : "Paused") : deal;
  }

  return { node: h(".seat-bar", timely, words, lasting, chatButton), draw, showClock };
}
