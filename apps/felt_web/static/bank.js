// The bank's window: all tables live, the largest stacks, and one player's chips over time.
import { h, number, region, replayPath, signed, svg, tablePath } from "./dom.js";
import { follow } from "./socket.js";
import { card } from "./pieces.js";

function liveTable({ table, status, scene }) {
  const cards = (hand) => h(".cards", hand.cards.map(card));
  const row = (name, hands, chips, net, moving) =>
    h(
      `li${moving ? ".moving" : ""}`,
      h("bdi.grow", name),
      h(".row", hands.map(cards)),
      h(`span.net.${net > 0 ? "up" : "down"}`, net && signed(net)),
      h("b.sum", chips),
    );
  return h(
    "article.panel",
    h(
      ".heading",
      h("h3", h("a", { href: tablePath(table), "data-id": table }, table)),
      h("span.muted", `Round ${scene.round} · `, h("bdi", status)),
    ),
    h(
      "ul.ledger",
      scene.centre.cards.length > 0 &&
        row(scene.centre_name, [scene.centre], scene.pot > 0 && number(scene.pot)),
      Object.values(scene.places).map((who) =>
        row(who.name, who.folded ? [] : who.hands, number(who.chips), who.net, scene.turn === who.seat),
      ),
    ),
    !scene.playing &&
      scene.result.length > 0 &&
      h(
        "p.muted",
        scene.result.slice(0, 3).join(" "),
        " ",
        h("a", { href: replayPath(table, scene.result_round), "data-id": `replay ${table}` }, "Replay"),
      ),
  );
}

function chart({ name, points }) {
  if (points.length < 2) return h("p.muted", "A chart appears once this player has finished a round.");
  const [times, chips] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [low, high] = [Math.min(...chips) - 5, Math.max(...chips) + 5];
  const x = (time) => 52 + (300 * (time - times[0])) / (times.at(-1) - times[0] || 1);
  const y = (value) => 160 - (148 * (value - low)) / (high - low);
  const path = points
    .map(([time, value], index) => (index ? `H${x(time)}V${y(value)}` : `M${x(time)} ${y(value)}`))
    .join("");
  const level = (value) => [
    svg("path", { class: "rule", d: `M52 ${y(value)}H352` }),
    svg("text", { x: 46, y: y(value) + 4, "text-anchor": "end" }, number(value)),
  ];
  const clock = (time, anchor) =>
    svg(
      "text",
      { x: x(time), y: 182, "text-anchor": anchor },
      new Date(time).toLocaleTimeString([], { timeStyle: "short" }),
    );
  const description = `${name}: from ${number(chips[0])} to ${number(chips.at(-1))} chips`;
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 360 190", role: "img", "aria-label": description },
    [...new Set([low + 5, high - 5])].map(level),
    svg("path", { class: "line", d: path }),
    clock(times[0], "start"),
    clock(times.at(-1), "end"),
  );
}

export function showBank(page) {
  const nodes = [h(".live"), h("ol.richest"), h("div")];
  const [drawTables, drawRichest, drawChart] = nodes.map(region);
  document.title = "The bank · Felt";
  page.className = "with-side";
  page.replaceChildren(
    h("div", h(".heading", h("h1", "The bank’s window")), h("h2.offscreen", "Tables"), nodes[0]),
    h(
      "aside.side",
      { "aria-label": "Players" },
      h("h2", "Richest"),
      h("p.muted", "Each player’s stack, as last seen at a table."),
      nodes[1],
      nodes[2],
    ),
  );
  const gateway = follow("bank", ({ tables, richest, chart: chosen }) => {
    const player = ([name, chips]) =>
      h(
        "li",
        h(
          "button",
          {
            click: () => gateway.send({ do: "chart", name }),
            "aria-pressed": String(name === chosen.name),
            "data-id": name,
          },
          h("bdi.grow", name),
          h("b", number(chips)),
        ),
      );
    drawTables(tables, () =>
      tables.length ? tables.map(liveTable) : h("p.muted", "Nobody is playing yet."),
    );
    drawRichest([richest, chosen.name], () => richest.map(player));
    drawChart(chosen, () => chosen.name && [h("h2", h("bdi", chosen.name), "’s chips"), chart(chosen)]);
  });
}
