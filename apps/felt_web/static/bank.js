// The bank's window: the evening's winnings, one player's over time, and all tables live.
import { h, netOf, number, region, replayPath, signed, svg, tablePath, time } from "./dom.js";
import { follow } from "./socket.js";
import { card } from "./pieces.js";

function liveTable({ table, status, scene }) {
  const cards = (hand) =>
    h(
      ".cards",
      hand.cards.map((code) => card(code)),
    );
  const row = (name, hands, chips, net, moving) =>
    h(
      `li${moving ? ".to-move" : ""}`,
      h("bdi.grow", name),
      h(".row", hands.map(cards)),
      net ? netOf(net) : h("span.net"),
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
  if (points.length < 2) return h("p.muted", "They are where they began.");
  const chips = points.map(([, won]) => won);
  const [low, high] = [Math.min(0, ...chips) - 5, Math.max(0, ...chips) + 5];
  const x = (index) => 52 + (300 * index) / (points.length - 1);
  const y = (value) => 160 - (148 * (value - low)) / (high - low);
  const path = `M${chips.map((value, index) => `${x(index)} ${y(value)}`).join("L")}`;
  const isClear = (value) => [low + 5, high - 5].every((edge) => Math.abs(y(edge) - y(value)) > 14);
  const level = (value) => [
    svg("path", { class: "rule", d: `M52 ${y(value)}H352` }),
    svg("text", { x: 46, y: y(value) + 4, "text-anchor": "end" }, signed(value)),
  ];
  const clock = (index, anchor) =>
    svg("text", { x: x(index), y: 182, "text-anchor": anchor }, time(points[index][0]));
  const description = `${name}: from ${signed(chips[0])} to ${signed(chips.at(-1))} chips`;
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 360 190", role: "img", "aria-label": description },
    [...new Set([low + 5, high - 5, ...[0].filter(isClear)])].map(level),
    svg("path", { class: "area", d: `${path}V${y(0)}H52Z` }),
    svg("path", { class: "line", d: path }),
    clock(0, "start"),
    clock(points.length - 1, "end"),
  );
}

export function showBank(page) {
  const nodes = [h(".live"), h("ol.winners"), h(".charted")];
  const [drawTables, drawWinners, drawChart] = nodes.map(region);

  function winner([name, won], place, chosen) {
    const click = () => gateway.send({ do: "chart", name });
    return h(
      "li",
      h(
        "button",
        { click, "aria-pressed": String(name === chosen), "data-id": name },
        h("span.place", place),
        h("bdi.grow", name),
        netOf(won),
      ),
    );
  }

  function update({ tables, winners, chart: chosen }) {
    drawTables(tables, () =>
      tables.length ? tables.map(liveTable) : h("p.muted", "Nobody is playing now."),
    );
    drawWinners([winners, chosen?.name], () => {
      if (!winners?.length)
        return h("li.muted", winners ? "Nobody has won or lost yet." : "Asking the bank…");
      return winners.map((row) =>
        winner(row, 1 + winners.findIndex(([, won]) => won === row[1]), chosen.name),
      );
    });
    drawChart(chosen, () => chosen && [h("h3", h("bdi", chosen.name), "’s evening"), chart(chosen)]);
  }

  document.title = "The bank · Felt";
  page.className = "bank";
  page.replaceChildren(
    h("h1", "The bank’s window"),
    h("section", h("h2", "The evening’s winnings"), h(".panel", nodes[1], nodes[2])),
    h("section", h("h2", "At the tables"), nodes[0]),
  );
  const gateway = follow(() => ({ do: "bank" }), update);
}
