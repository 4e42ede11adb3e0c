// The review of a round, and of all of a player's rounds at its table.
import { h, replayPath } from "./dom.js";
import { currentName } from "./identity.js";

export function verdictOn({ mistake, sentence }) {
  return h(`p.${mistake ? "down" : "up"}`, sentence);
}

function evening({ summary, mistakes, shortfall }, table) {
  const mistake = ({ round, sentence }) =>
    h("li", h("a", { href: replayPath(table, round) }, `Round ${round}`), " ", sentence);
  return [
    h("p", summary.join(" ")),
    Boolean(shortfall) && h("p.down.shortfall", shortfall),
    mistakes.length > 0 &&
      h("ul.mistakes", { "aria-label": "The costliest mistakes" }, mistakes.map(mistake)),
  ];
}

/** `wanted` is the name whose evening has been asked for. */
export function reviews({ table, reviews: all = [], evening: known, percent }, wanted, want) {
  const working = percent ? `Working it out… ${percent}%` : "Working it out…";
  const longer = (name) => {
    if (wanted !== name)
      return h("button.quiet", { click: () => want(name), "data-id": name }, "Review the evening");
    return known?.name === name ? evening(known, table) : h("p.muted", working);
  };
  const others = ({ name }) => name.toLowerCase() !== currentName()?.toLowerCase();
  return [...all]
    .sort((a, b) => others(a) - others(b))
    .map(({ name, summary }) =>
      h("section.panel", h("h2", h("bdi", name)), h("p.muted", summary.join(" ")), longer(name)),
    );
}
