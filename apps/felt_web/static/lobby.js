// The lobby: every game on offer, and its live tables.
import { h, number, region, tablePath } from "./dom.js";
import { askName, currentName, seatOf } from "./identity.js";
import { follow } from "./socket.js";
import { deviceButton, shareButton } from "./sharing.js";

function go(kind, label, href, description) {
  return h(`a.button.${kind}`, { href, "data-id": href, "aria-label": `${label}: ${description}` }, label);
}

function liveTable({ table, seats, free, bots, paused }) {
  const dots = Array.from({ length: seats }, (_, index) => h(`i.${index < seats - free ? "taken" : "free"}`));
  return h(
    "li",
    h(
      "span.grow",
      h("b", table),
      h("span.dots", { "aria-hidden": "true" }, dots),
      h("span.muted", `${free} free${bots ? `, ${bots} bot${bots > 1 ? "s" : ""}` : ""}`),
      paused && h("span.muted", "paused"),
    ),
    free + bots > 0 && go("quiet", "Sit", `${tablePath(table)}?sit`, table),
    go("quiet", "Watch", tablePath(table), table),
  );
}

function offer({ rules, stakes, edge, about, tables, needs_company }) {
  const href = `/table?rules=${encodeURIComponent(rules)}`;
  return h(
    "article.panel.offer",
    h("h3", rules),
    h("p.stakes", stakes, edge && ` · ${edge}`),
    h("p.muted.grow", about),
    tables.length > 0 && h("ul.tables", tables.map(liveTable)),
    h(
      ".row",
      go("primary", "Play", href, rules),
      needs_company && go("quiet", "Play a bot", `${href}&new&bot&players=2`, rules),
      go("quiet", "New table", `${href}&new`, rules),
    ),
  );
}

function ownTable(listing) {
  const { opener, title, stakes, min_bet, max_bet } = listing;
  return h(
    "article.panel.offer",
    h("h3", h("bdi", opener), "’s table"),
    h(
      "p.stakes.grow",
      title,
      stakes ? `, ${stakes}` : max_bet && `, bets ${number(min_bet)} to ${number(max_bet)}`,
    ),
    h("ul.tables", liveTable(listing)),
  );
}

const section = (title, cards) =>
  h(`section.span-${Math.min(cards.length, 4)}`, h("h2", title), h(".offers", cards));

export function showLobby(page, tools) {
  const games = h(".games");
  const heading = h(".heading");
  const drawGames = region(games);

  function greet() {
    const name = currentName();
    const seat = seatOf(name);
    tools.replaceChildren(
      h("button.quiet", { click: () => askName().then(greet) }, name ? h("bdi", name) : "Choose a name"),
    );
    heading.replaceChildren(
      h("h1", "Pull up a chair"),
      seat ? go("primary", "Back to your seat", tablePath(seat), seat) : "",
      h(
        ".row",
        h("a.button.quiet", { href: "/table?own" }, "Open your own table"),
        name && deviceButton(),
        shareButton("/"),
      ),
    );
  }

  greet();
  page.className = "lobby";
  page.replaceChildren(heading, games);
  follow("lobby", (state) =>
    drawGames([state.games, state.own_tables], () => [
      state.own_tables.length > 0 && section("Players’ own tables", state.own_tables.map(ownTable)),
      state.games.map(([title, offers]) => section(title, offers.map(offer))),
    ]),
  );
}
