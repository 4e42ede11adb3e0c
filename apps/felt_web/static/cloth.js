// Drawing a scene: the same for live play, spectators and replays.
import { h } from "./dom.js";
import { card, chipStack, lighting, pile, styled } from "./pieces.js";
import { plan } from "./places.js";
import { drawSeat, outcomeTag, showClock } from "./seat_drawing.js";

const SMALLEST_TEXT_PIXELS = 11;
const BOARD_CARDS = 5;
const FLIGHT_MS = 380;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const occupant = (scene, seat) => scene.places[seat] ?? scene.departed[seat];

/** Clockwise from the viewer's. Only those that are taken get room, once there is company or a dealer. */
function seatsInOrder(scene, me) {
  const all = Array.from({ length: scene.size }, (_, offset) => ((me ?? 0) + offset) % scene.size);
  const taken = all.filter((seat) => occupant(scene, seat));
  if (scene.layout === "arc") return taken.length ? taken : [0];
  return taken.length < 2 ? all : all.filter((seat) => taken.includes(seat) || seat === scene.button);
}

/** Returns a function that draws a scene on the stage. It touches only the parts that have changed. */
export function clothDrawer(stage) {
  const felt = h("div");
  const parts = new Map();
  let size = null; // of the stage, which is unknown until it is on the page
  let laid = {};
  let latest = null;
  stage.append(felt);

  new ResizeObserver(([{ contentRect }]) => {
    size = { width: contentRect.width, height: contentRect.height };
    if (latest) draw(...latest);
  }).observe(stage);

  function lay(layout, seats) {
    const key = JSON.stringify([layout, seats, size]);
    if (key === laid.key) return;
    laid = { key, ...plan(layout, seats.length, size) };
    const { unit, shape, width, height, stretch } = laid;
    // Text grows half as fast as the table, which leaves a large one room for whole names.
    const text = Math.min(unit, (unit + SMALLEST_TEXT_PIXELS) / 2);
    felt.className = `felt ${layout} ${shape}${unit >= 16 ? " roomy" : ""}`;
    styled(felt, { u: `${unit}px`, type: `${text}px`, width, height, stretch });
    felt.replaceChildren(h(".rail", h(".cloth")));
    parts.clear();
  }

  /** A card or a bet moves into place if this part has been drawn before, and did not have it. */
  function update(name, slot, state, drawPart) {
    const fingerprint = JSON.stringify(state);
    const old = parts.get(name);
    if (old?.fingerprint === fingerprint) return old.node;
    const shown = new Set();
    function arriving(id, node) {
      shown.add(id);
      if (old && !old.shown.has(id)) node.classList.add("fresh");
      return node;
    }
    const { x, y } = slot;
    const node = styled(drawPart(arriving), { x, y, "to-x": laid.centre.x - x, "to-y": laid.centre.y - y });
    parts.set(name, { fingerprint, shown, node });
    if (old) old.node.replaceWith(node);
    else felt.append(node);
    return node;
  }

  function fly(amount, from, to) {
    const chips = styled(h(".flying", chipStack(amount)), { x: to.x, y: to.y });
    const start = `translate(${(from.x - to.x) * laid.unit}px, ${(from.y - to.y) * laid.unit}px)`;
    felt.append(chips);
    const steps = { transform: [start, "none"], opacity: [1, 1, 1, 0] };
    chips.animate(steps, { duration: FLIGHT_MS, easing: "ease-in-out" }).onfinish = () => chips.remove();
  }

  /** Bets go to the middle, and winnings come from it. */
  function moveChips(before, now, slot) {
    const gain = (who) => who.takes || Math.max(who.net, 0);
    const pot = { x: laid.centre.x, y: laid.centre.y + 3.5 };
    if (gain(now) && !gain(before)) fly(gain(now), pot, slot);
    else if (before.bet && !now.bet && now.staked) fly(before.bet, slot, pot);
  }

  function draw(scene, me, clock) {
    const before = latest?.[0];
    latest = [scene, me, clock];
    if (!size) return;
    const seats = seatsInOrder(scene, me);
    lay(scene.layout, seats);
    const { centre, pot, pots, winning, playing, auto, layout } = scene;
    update("centre", laid.centre, [centre, pot, pots, winning], (arriving) =>
      drawCentre(scene, laid.centre, arriving),
    );
    // The viewer's own seat is read last, next to the buttons.
    for (const index of [...seats.keys()].slice(1).concat(0)) {
      const [seat, slot] = [seats[index], laid.slots[index]];
      const who = occupant(scene, seat);
      const unready = !playing && !auto && seat in scene.places && !who.out && !who.ready;
      const view = {
        who,
        layout,
        playing,
        unready,
        mine: seat === me,
        moving: scene.turn === seat,
        button: scene.button === seat,
        showdown: Boolean(winning),
        chance: scene.chances[centre.cards.length]?.[seat],
      };
      const node = update(seat, slot, view, (arriving) => drawSeat(view, slot, arriving));
      if (who) showClock(node, view.moving || unready ? clock : null);
      const was = before && occupant(before, seat);
      if (was && who && !stillness.matches) moveChips(was, who, slot);
    }
  }

  return draw;
}

function drawCentre({ centre, centre_name, has_pot, pot, pots, winning }, slot, arriving) {
  const cards = centre.cards.map((code, position) =>
    arriving(`${position} ${code}`, card(code, lighting(centre, code, winning))),
  );
  // A board keeps places for the cards to come, so that those on it never shift.
  while (has_pot && cards.length > 0 && cards.length < BOARD_CARDS) cards.push(h("span.card.to-come"));
  const named = winning.replace(/^an? /, "");
  const piles =
    pots.length > 1
      ? pots.map((amount, index) => pile(amount, index ? "Side " : "Main "))
      : pot > 0 && pile(pot, "Pot ");
  const node = h(
    `.centre${cards.length ? "" : ".bare"}`,
    { role: "group", "aria-label": centre_name },
    winning && h(".winning", h("span", named[0].toUpperCase() + named.slice(1))),
    styled(h(".cards", cards), { gaps: Math.max(cards.length - 1, 1) }),
    centre.label && h(".tags", h("span.tag.total", `${centre_name} ${centre.label}`), outcomeTag(centre)),
    piles && h(`.pots${pots.length > 2 ? ".many" : ""}`, piles),
  );
  return styled(node, { size: slot.card, room: slot.room });
}
