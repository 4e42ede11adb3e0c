// The frame of a table's page, for live play, spectators and replays.
import { clothDrawer } from "./cloth.js";
import { h, region } from "./dom.js";
import { withRunOuts } from "./run_out.js";
import { shareButton } from "./sharing.js";

/** The felt and what lies round it: their `node`, and a function to draw each.
 * With `afterRunOut`, an all-in's board is turned slowly, and then that is called. A replay has none. */
export function playArea(afterRunOut) {
  const [alarm, heading, controls] = [h(".alarm", { role: "alert" }), h(".heading"), h(".controls")];
  const [result, advice] = [".result", ".advice"].map((kind) => h(kind, { "aria-live": "polite" }));
  const stage = h(".stage", { role: "group", "aria-label": "The table" });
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
    felt: afterRunOut ? withRunOuts(clothDrawer(stage), afterRunOut) : clothDrawer(stage),
    result: region(result),
    advice: region(advice),
    controls: region(controls),
  };
}
