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
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

export const DENOMINATIONS = [500, 100, 25, 5, 1];

export function card(code) {
  if (code === "??") return h("span.card.back", { role: "img", "aria-label": "face down" });
  const [rank, suit] = code;
  const pip = (kind) => svg("svg", { class: kind, viewBox: "0 0 20 20" }, svg("path", { d: SUITS[suit][1] }));
  return h(
    `span.card.suit-${suit}`,
    { role: "img", "aria-label": `${RANKS[rank] ?? rank} of ${SUITS[suit][0]}`, "data-card": code },
    h("b", rank === "T" ? "10" : rank),
    pip("index"),
    pip("pip"),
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

export function pile(amount, label = "") {
  const discs = change(amount).flatMap((count, index) =>
    Array(Math.min(count, 2)).fill(DENOMINATIONS[index]),
  );
  return h(
    "span.pile",
    h(
      "span.discs",
      discs.slice(0, 4).map((value) => h(`i.chip.worth-${value}`)),
    ),
    label + number(amount),
  );
}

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
      const smallest = this.counts.findLastIndex((count) => count > 0);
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
