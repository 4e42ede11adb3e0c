// A poker player's own stack, as chips to play with.
import { h, region } from "./dom.js";
import { chipButton, DENOMINATIONS, Rack } from "./pieces.js";

/** Returns a function that draws a stack of so many chips in `node`. */
export function rackDrawer(node) {
  const drawChips = region(node);
  const rack = new Rack();
  return function drawRack(total) {
    rack.hold(total);
    function swap(change) {
      change();
      drawRack(total);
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
  };
}
