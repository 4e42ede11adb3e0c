// The review of a round, and of all of a player's rounds at its table.
import { figure, h, netOf, replayPath } from "./dom.js";
import { currentName } from "./identity.js";

export function verdictOn({ mistake, sentence }) {
  return h(`p.${mistake ? "down" : "up"}`, sentence);
}

/** What the result is made of, as bars to either side of nought. */
function resultParts(parts) {
  const most = Math.max(1, ...parts.map(([, chips]) => Math.abs(chips)));
  function part([label, chips]) {
    const bar = h(`i.${chips < 0 ? "down" : "up"}`);
    bar.style.width = `${(50 * Math.abs(chips)) / most}%`;
    return h("li", h("span", label), h("span.span", bar), netOf(chips));
  }
  return h("ul.parts", { "aria-label": "What the result is made of" }, parts.map(part));
}

function evening({ summary, figures, parts, mistakes, shortfall }, table) {
  const mistake = ({ round, seq, sentence }) =>
    h("li", h("a", { href: `${replayPath(table, round)}?event=${seq}` }, `Round ${round}`), " ", sentence);
  return [
    h("h3", "The evening"),
    h(
      "dl.figures",
      figures.map((each) => figure(...each)),
    ),
    resultParts(parts),
    h("p.muted", summary.join(" ")),
    Boolean(shortfall) && h("p.down.shortfall", shortfall),
    mistakes.length > 0 &&
      h("ul.mistakes", { "aria-label": "The costliest mistakes" }, mistakes.map(mistake)),
  ];
}

/** `wanted` is the name whose evening has been asked for. */
export function reviews({ table, reviews: all = [], evening: known, percent }, wanted, want) {
  const working = percent ? `Working it out… ${percent}%` : "Working it out…";
  const longer = (name) => {
    const ask = h("button.quiet", { click: () => want(name), "data-id": name }, "Review the evening");
    if (wanted !== name) return ask;
    if (known?.name !== name) return h("p.muted", { role: "status" }, working);
    return known.failure ? [h("p.down", known.failure), ask] : evening(known, table);
  };
  const others = ({ name }) => name.toLowerCase() !== currentName()?.toLowerCase();
  return [...all]
    .sort((a, b) => others(a) - others(b))
    .map(({ name, summary }) =>
      h("section.panel", h("h2", h("bdi", name)), h("p.muted", summary.join(" ")), longer(name)),
    );
}
