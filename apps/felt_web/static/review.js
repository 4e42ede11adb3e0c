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

function evening({ name, summary, figures, parts, mistakes, shortfall }, table) {
  function mistake({ round, seq, sentence }) {
    const href = `${replayPath(table, round)}?${new URLSearchParams({ event: seq, review: name })}`;
    return h("li", h("a", { href }, h("b", `Round ${round}`), " ", sentence));
  }
  return [
    h("h3", "The evening"),
    h(
      "dl.figures",
      figures.map((each) => figure(...each)),
    ),
    resultParts(parts),
    h("details", { "data-id": "in words" }, h("summary", "In words"), h("p.muted", summary.join(" "))),
    Boolean(shortfall) && h("p.down.shortfall", shortfall),
    mistakes.length > 0 && [
      h("ul.mistakes", { "aria-label": "The costliest mistakes" }, mistakes.map(mistake)),
      h("small.muted", "These costs count the cards of earlier rounds too."),
    ],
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
  function panel({ name, summary }, index) {
    const title = h("h2", "Review of ", h("bdi", name));
    const body = [h("p.muted", summary.join(" ")), longer(name)];
    if (index === 0 || name === wanted) return h("section.panel", title, ...body);
    return h("details.panel", { "data-id": `review of ${name}` }, h("summary", title), ...body);
  }
  return [...all].sort((a, b) => others(a) - others(b)).map(panel);
}
