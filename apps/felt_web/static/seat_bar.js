// The bar below the moves: what a seat may do besides play, and the wait for the deal.
import { onceButton } from "./controls.js";
import { h, region } from "./dom.js";

const TIMELY = ["show", "more_time", "post", "wait"];
const LASTING = ["sit_out", "sit_in"];

function status({ scene, clock }) {
  if (scene.paused) return scene.playing ? "Paused after this" : "Paused";
  return clock && !scene.playing ? `Deal in ${clock.left} s` : "";
}

/** Offers that come and go stand at its left, and the rest at its right, so neither moves the other. */
export function seatBar(send, chatButton) {
  const [timely, lasting, words] = [h(".timely"), h("div"), h("p", { role: "timer" })];
  const [drawTimely, drawLasting] = [timely, lasting].map(region);
  let round;
  const buttons = (offers) =>
    offers.map(({ action, label, key }) =>
      onceButton(label, key, () => send({ do: "take", action, round }), key),
    );

  function draw(state) {
    const among = (actions) =>
      state.offers.filter(({ action }) => state.me !== null && actions.includes(action));
    round = state.scene.round;
    drawTimely(among(TIMELY), buttons);
    drawLasting(among(LASTING), buttons);
    words.textContent = status(state);
  }

  return { node: h(".seat-bar", timely, words, lasting, chatButton), draw };
}
