// A double tap, click or keystroke makes one move, whatever button has come in the place of the first.
// Only that place or that key rests, so a player who goes on to another button never waits.
import { h } from "./dom.js";

const REST_MS = 500;
const FINGER_PIXELS = 72;
const GUARDED = "[data-once], .moves button, dialog button";

/** Lays something over a part of the screen, to take the taps that fall there. */
function cover(place, ms) {
  const stop = (event) => event.preventDefault();
  // Phones aim a tap at the nearest thing that listens for it. A press on this must not move the focus.
  const shield = h(".shield", { click: stop, mousedown: stop });
  Object.assign(shield.style, place);
  // By then the press has opened or closed its dialog, which lies above all else.
  setTimeout(() => (document.querySelector("dialog[open]") ?? document.body).append(shield));
  setTimeout(() => shield.remove(), ms);
}

function around({ clientX, clientY }) {
  const [left, top] = [clientX, clientY].map((middle) => `${middle - FINGER_PIXELS / 2}px`);
  return { left, top, width: `${FINGER_PIXELS}px`, height: `${FINGER_PIXELS}px` };
}

/** Enter and space press what has the focus, so on another control they are another press. */
function isSame(first, second) {
  const [before, now] = [first.target, second.target];
  const stayed = now === before || (now.dataset.id && now.dataset.id === before.dataset.id);
  return first.key === second.key && (stayed || now === document.body || !/^(Enter| )$/.test(first.key));
}

export function ignoreDoublePresses() {
  let stroke = null; // the key that is causing a click
  let resting = null; // the one that caused the last

  function rest(press, ms) {
    resting = press;
    setTimeout(() => resting === press && (resting = null), ms);
  }

  function judge(click) {
    const key = stroke;
    stroke = null;
    if (click.detail) {
      if (click.target.closest(GUARDED)) cover(around(click), REST_MS);
    } else if (key?.repeat || (key && resting && isSame(resting, key))) {
      click.preventDefault();
      click.stopPropagation();
    } else if (key) rest(click.target.closest(GUARDED) && key, REST_MS);
  }

  document.addEventListener("keydown", (event) => (stroke = event), { capture: true });
  document.addEventListener("input", () => (resting = null), { capture: true });
  document.addEventListener("click", judge, { capture: true });

  // The first press may have been on the link that led here.
  const left = REST_MS - performance.now();
  if (left > 0) {
    cover({ inset: 0 }, left);
    rest({ key: "Enter", target: document.body }, left);
  }
}
