// Drawing a scene: the same for live play, spectators and replays.
import { h, number, region, signed } from "./dom.js";
import { card, pile } from "./pieces.js";
import { shareButton } from "./sharing.js";

// Places on a grid of three rows and five columns, clockwise from the viewer's own.
const RING = {
  1: [33],
  2: [33, 13],
  3: [33, 21, 25],
  4: [33, 21, 13, 25],
  5: [33, 21, 12, 14, 25],
  6: [33, 21, 12, 13, 14, 25],
  7: [33, 32, 21, 12, 14, 25, 34],
  8: [33, 32, 21, 12, 13, 14, 25, 34],
  9: [33, 32, 31, 21, 12, 14, 25, 35, 34],
};

/** Facing a dealer, the seats curve round the near side only. */
function arc(size) {
  const left = [32, 31, 21, 11].slice(0, Math.floor(size / 2));
  const right = [34, 35, 25, 15].slice(0, Math.floor((size - 1) / 2));
  return [33, ...left, ...right.reverse()];
}

/** The felt and what lies above and below it: their `node`, and a function to draw each. */
export function playArea() {
  const [alarm, heading, controls] = [h(".alarm", { role: "alert" }), h(".heading"), h(".controls")];
  const [result, advice] = [".result", ".advice"].map((kind) => h(kind, { "aria-live": "polite" }));
  const stage = h(".stage", { tabindex: 0, role: "group", "aria-label": "The table" });
  const drawHeading = region(heading);
  const notices = h(".notices", { tabindex: 0, role: "group", "aria-label": "Result and advice" });
  notices.append(result, advice);
  const dock = h(".dock", notices, controls);
  document.body.classList.add("at-table");
  return {
    node: h(".play", heading, alarm, stage, dock),
    dock,
    alarm: region(alarm),
    heading: (table, round, mark, path) =>
      drawHeading([table, round, mark], () => [
        h("h1", table),
        h("span.round", round),
        mark && h(`span.proof.${mark.proof}`, mark.label),
        shareButton(path),
      ]),
    felt: feltDrawer(stage),
    result: region(result),
    advice: region(advice),
    controls: region(controls),
  };
}

/** Returns a function that draws a scene on the stage. It touches only the seats that have changed. */
function feltDrawer(stage) {
  const felt = h("div");
  const parts = [];

  /** A card is dealt with an animation if this part has been drawn before, and did not have it. */
  function update(index, state, draw) {
    const fingerprint = JSON.stringify(state);
    const old = parts[index];
    if (old?.fingerprint === fingerprint) return old.node;
    const shown = new Set();
    const cards = (hand, owner) =>
      h(
        `.cards${hand.cards.length > 3 ? ".many" : ""}`,
        hand.cards.map((code, position) => {
          const id = `${owner} ${position} ${code}`;
          shown.add(id);
          const node = card(code);
          if (old && !old.shown.has(id)) node.classList.add("fresh");
          return node;
        }),
      );
    const node = draw(cards);
    parts[index] = { fingerprint, shown, node };
    if (old) old.node.replaceWith(node);
    else felt.append(node);
    return node;
  }

  return (scene, me, clock) => {
    const slots = scene.layout === "arc" ? arc(scene.size) : RING[scene.size];
    if (parts.length !== slots.length + 1) {
      parts.length = 0;
      felt.className = `felt ${scene.layout}`;
      felt.replaceChildren();
      stage.replaceChildren(felt);
    }
    update(0, [scene.centre, scene.pot], (cards) => centre(scene, cards));
    // The viewer's own seat comes last, which on a phone is nearest the buttons.
    for (let offset = 1; offset <= scene.size; offset += 1) {
      const seat = ((me ?? 0) + offset) % scene.size;
      const slot = slots[offset % scene.size];
      const who = scene.places[seat] ?? scene.departed[seat];
      const state = who && [who, me, scene.playing, scene.auto, scene.turn === seat && [clock]];
      const draw = (cards) => (who ? place(scene, who, me, clock, cards) : h(".seat.empty", "Free seat"));
      update(offset, state ?? null, draw).style.setProperty(
        "--slot",
        `${Math.floor(slot / 10)} / ${slot % 10}`,
      );
    }
  };
}

function centre(scene, cards) {
  const { label } = scene.centre;
  return h(
    ".centre",
    scene.centre.cards.length ? cards(scene.centre, "centre") : h(".mark", { "aria-hidden": "true" }),
    label && h(".tags", h("span.tag", `${scene.centre_name} ${label}`), outcome(scene.centre)),
    scene.pot > 0 && pile(scene.pot, "Pot "),
  );
}

function outcome(hand) {
  return (
    hand.outcome && h(`span.tag.${{ true: "won", false: "lost", null: "even" }[hand.won]}`, hand.outcome)
  );
}

function place(scene, who, me, clock, cards) {
  const moving = scene.turn === who.seat;
  const waiting = !scene.playing && !scene.auto && !who.out && who.seat in scene.places;
  const notes = [
    who.bot && "Bot",
    ...who.badges,
    who.note,
    who.owes > 0 && `Owes ${number(who.owes)}`,
    who.score !== null && `Score ${who.score}`,
  ];
  const hands = who.hands.map((hand, index) =>
    h(
      `.hand${hand.active && who.hands.length > 1 ? ".active" : ""}`,
      cards(hand, `${who.seat} ${index}`),
      h(
        ".tags",
        hand.label && !who.folded && h("span.tag", hand.label),
        outcome(hand),
        hand.bet > 0 && scene.playing && pile(hand.bet),
      ),
    ),
  );
  const kinds = [
    who.seat === me && "mine",
    moving && "moving",
    (who.folded || who.note === "Mucked") && "folded",
    hands.length > 1 && "split",
  ];
  return h(
    `section.seat.${kinds.filter(Boolean).join(".")}`,
    { "aria-label": `Seat ${who.seat}: ${who.name}` },
    h(".hands", hands),
    who.bet > 0 && pile(who.bet),
    h(
      ".plate",
      h("bdi.name", who.name),
      h(".stack", number(who.chips), who.net && h(`span.${who.net > 0 ? "up" : "down"}`, signed(who.net))),
      h(
        ".notes",
        waiting && h(`span.${who.ready ? "up" : "muted"}`, who.ready ? "✓ Ready" : "Not ready"),
        notes.filter(Boolean).map((note) => h("span", note)),
        who.status && h("span.status", who.status),
      ),
      moving && clock && timer(clock),
    ),
  );
}

function timer({ left, seconds }) {
  const bar = h(
    `.clock${left <= 5 ? ".short" : ""}`,
    { role: "timer", "aria-label": "Seconds left" },
    `${Math.max(left, 0)} s`,
  );
  bar.style.setProperty("--left", Math.max(left, 0) / seconds);
  return bar;
}
