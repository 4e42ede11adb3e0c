// Cards and chips.
import { h, number, svg } from "./dom.js";
import { prefer, preference } from "./identity.js";

const SUITS = {
  s: [
    "spades",
    "M10 0C7 5 1 8 1 12.5a4.3 4.3 0 0 0 7.8 2.4Q8.5 18.5 6.5 20h7q-2-1.5-2.3-5.1A4.3 4.3 0 0 0 19 12.5C19 8 13 5 10 0z",
  ],
  h: [
    "hearts",
    "M10 19.5C6 14 .5 11 .5 6.2A4.9 4.9 0 0 1 10 4.6a4.9 4.9 0 0 1 9.5 1.6c0 4.8-5.5 7.8-9.5 13.3z",
  ],
  d: ["diamonds", "M10 0q3.4 5.6 8 10-4.6 4.4-8 10Q6.6 14.4 2 10q4.6-4.4 8-10z"],
  c: [
    "clubs",
    "M10 0a4.5 4.5 0 0 0-3.4 7.5A4.5 4.5 0 1 0 9 14q-.3 4.3-2.5 6h7q-2.2-1.7-2.5-6a4.5 4.5 0 1 0 2.4-6.5A4.5 4.5 0 0 0 10 0z",
  ],
};
// The court cards wear a cap, a coronet and a crown.
const CROWNS = {
  J: "M2 14C1 7 6 4 11 5q3-5 8-5-1 4-4 7 3 2 3 7zM2 15.5h16V18H2z",
  Q: "M3 14 1 6l5.5 4.5L10 5l3.5 5.5L19 6l-2 8zM3 15.5h14V18H3zM10 0a2 2 0 0 1 0 4 2 2 0 0 1 0-4z",
  K: "M2 14V4l4.5 5L9 5V4H7.5V2H9V0h2v2h1.5v2H11v1l2.5 4L18 4v10zM2 15.5h16V18H2z",
};
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

export const DENOMINATIONS = [500, 100, 25, 5, 1];

/** Sets CSS variables. The page's security policy allows no style attribute. */
export function styled(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, value);
  return node;
}

/** A number that shrinks to the room that it has, and so is never cut. */
export const figure = (text) => styled(h("span.figure", text), { characters: text.length });

/** At a showdown a card is "lit" if it is of a winning hand, and else "dim". */
export const lighting = (hand, code, showdown) => (hand.lit.includes(code) ? "lit" : showdown ? "dim" : "");

export function card(code, light) {
  const kind = ["lit", "dim"].includes(light) ? light : "";
  if (code === "??") return h(`span.card.back.${kind}`, { role: "img", "aria-label": "face down" });
  const [rank, suit] = code;
  const sign = (name, d) => svg("svg", { class: name, viewBox: "0 0 20 20" }, svg("path", { d }));
  const name = `${RANKS[rank] ?? rank} of ${SUITS[suit][0]}${kind === "lit" ? ", winning" : ""}`;
  return h(
    `span.card.suit-${suit}.${kind}`,
    { role: "img", "aria-label": name, "data-card": code, "data-rank": rank === "T" ? "10" : rank },
    sign("index", SUITS[suit][1]),
    sign("pip", SUITS[suit][1]),
    CROWNS[rank] && sign("crown", CROWNS[rank]),
  );
}

const colourDeck = () => document.documentElement.classList.toggle("four-colours", preference("fourColours"));
colourDeck();

/** The choice of a deck with blue diamonds and green clubs. It holds on every page. */
export function deckSwitch() {
  function choose({ target }) {
    prefer("fourColours", target.checked);
    colourDeck();
  }
  const box = { type: "checkbox", checked: preference("fourColours"), "data-id": "deck", change: choose };
  return h("label.switch", h("input", box), "Four-colour deck");
}

/** How many of each denomination make an amount, in as few chips as will do. */
function change(amount) {
  let rest = amount;
  return DENOMINATIONS.map((value) => {
    const count = Math.floor(rest / value);
    rest -= count * value;
    return count;
  });
}

export const chipButton = (worth, attributes) => h(`button.chip.worth-${worth}`, attributes, String(worth));

const WORTHS_DRAWN = [100000, 25000, 5000, 1000, ...DENOMINATIONS];
const CHIPS_DRAWN = 4;

/** An amount's largest chips, seen from the side, with the very largest on top. */
export function chipStack(amount) {
  const worths = [];
  for (let rest = amount; rest > 0 && worths.length < CHIPS_DRAWN; rest -= worths[worths.length - 1])
    worths.push(WORTHS_DRAWN.find((worth) => worth <= rest));
  const chip = (worth, index) =>
    svg(
      "g",
      { class: `worth-${worth}`, transform: `translate(0 ${1.5 * (worths.length - 1) - 3 * index})` },
      svg("path", { class: "edge", d: "M1 9v3a9 5.5 0 0 0 18 0V9z" }),
      svg("path", { class: "spots", d: "M1 10.5a9 5.5 0 0 0 18 0" }),
      svg("ellipse", { class: "face", cx: 10, cy: 9, rx: 9, ry: 5.5 }),
      svg("ellipse", { class: "inlay", cx: 10, cy: 9, rx: 7.2, ry: 4.2 }),
    );
  return svg(
    "svg",
    { class: "chips", viewBox: "0 0 20 21", "aria-hidden": "true" },
    worths.reverse().map(chip),
  );
}

export const pile = (amount, label = "") =>
  h("span.pile", chipStack(amount), label && h("small", label), figure(number(amount)));

/** A stack as chips that can be swapped. It pays from what it holds, and makes change where it must. */
export class Rack {
  counts = change(0);

  hold(total) {
    let owed = this.counts.reduce((sum, count, index) => sum + count * DENOMINATIONS[index], 0) - total;
    DENOMINATIONS.forEach((value, index) => {
      const paid = Math.min(this.counts[index], Math.floor(Math.max(owed, 0) / value));
      this.counts[index] -= paid;
      owed -= paid * value;
    });
    if (owed > 0) {
      const smallest = this.counts.map(Boolean).lastIndexOf(true);
      this.counts[smallest] -= 1;
      owed -= DENOMINATIONS[smallest];
    }
    change(-owed).forEach((count, index) => (this.counts[index] += count));
  }

  breakDown(index) {
    this.counts[index] -= 1;
    this.counts[index + 1] += DENOMINATIONS[index] / DENOMINATIONS[index + 1];
  }

  colourUp(total) {
    this.counts = change(total);
  }
}
