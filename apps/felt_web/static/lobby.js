// The lobby: what is being played, and then every game on offer.
import { accountButton } from "./account.js";
import { h, number, region, tablePath, tournamentPath, when } from "./dom.js";
import { currentName, whoAmI } from "./identity.js";
import { card } from "./pieces.js";
import { deviceButton, shareButton } from "./sharing.js";
import { follow } from "./socket.js";

const LIVE_SHOWN = 6; // so that the way to start a game is never far down
const EMBLEMS = {
  blackjack: ["As", "Kh"],
  duel: ["Td", "??"],
  holdem: ["Ah", "Ac"],
  omaha: ["Ks", "Qh", "Jc", "Td"],
};

function go(kind, label, href, description) {
  return h(`a.button.${kind}`, { href, "data-id": href, "aria-label": `${label}: ${description}` }, label);
}

/** A small table, with a mark for each seat. */
function seatsDrawn({ seats, free, bots }) {
  const taken = seats - free;
  const marks = Array.from({ length: seats }, (_, index) => {
    const mark = h(`i.${index < taken - bots ? "of-person" : index < taken ? "of-bot" : ""}`);
    const angle = Math.PI / 2 + (2 * Math.PI * index) / seats;
    mark.style.left = `${50 + 50 * Math.cos(angle)}%`;
    mark.style.top = `${50 + 50 * Math.sin(angle)}%`;
    return mark;
  });
  return h(".small-table", { "aria-hidden": "true" }, `${taken}/${seats}`, marks);
}

function liveCard(picture, title, facts, buttons) {
  return h(
    "article.panel.live-card",
    picture,
    h(
      ".grow",
      h("h3", title),
      facts.map((parts) => h("p.muted", parts.filter(Boolean).join(" · "))),
    ),
    h(".ways-in", buttons),
  );
}

const whose = (opener, thing) => [h("bdi", opener), `’s ${thing}`];

function liveTable(listing) {
  const { table, opener, game, kind, free, bots, paused, stakes } = listing;
  const facts = [
    [opener ? game : kind],
    [stakes],
    [table, bots > 0 && `${bots} bot${bots > 1 ? "s" : ""}`, paused && "paused"],
  ];
  return liveCard(seatsDrawn(listing), opener ? whose(opener, "table") : game, facts, [
    free + bots > 0 && go("primary", "Sit", `${tablePath(table)}?sit`, table),
    go("quiet", "Watch", tablePath(table), table),
  ]);
}

function liveTournament({ name, opener, game, progress, entry, pool }) {
  const picture = h(".small-table.for-prizes", h("small", "Pool"), number(pool));
  const facts = [[game], [progress], [entry !== null && `Entry ${number(entry)}`]];
  return liveCard(picture, opener ? whose(opener, "tournament") : name, facts, [
    entry !== null && go("primary", "Enter", `${tablePath(name)}?sit`, name),
    go("quiet", "Follow", tournamentPath(name), name),
  ]);
}

function playingNow(tournaments, tables) {
  const cards = [...tournaments.map(liveTournament), ...tables.map(liveTable)];
  const more = cards.splice(LIVE_SHOWN);
  const summary = h("summary", { "data-id": "more" }, `${more.length} more`);
  return [
    h("h2", "Playing now"),
    h(".live-cards", cards),
    more.length > 0 && h("details", { "data-id": "the others" }, summary, h(".live-cards", more)),
  ];
}

function finishedTournament({ name, game, opener, progress, pool, began }) {
  return h(
    "li",
    h(
      "a",
      { href: tournamentPath(name), "data-id": name },
      h("b", opener ? whose(opener, "tournament") : `${game} tournament`),
      h("span.muted", [began && when(began), progress, `pool ${number(pool)}`].filter(Boolean).join(" · ")),
    ),
  );
}

function offer({ rules, title, stakes, about, needs_company, is_tournament }) {
  const href = `/table?rules=${encodeURIComponent(rules)}`;
  return h(
    "li.offer",
    h(
      "details",
      { "data-id": `about ${rules}` },
      h("summary", { "data-id": rules }, h("b", title), h("span.muted", stakes, h("span.house-edge"))),
      h("p", about),
      h(
        ".row",
        needs_company && go("quiet", "Play a bot", `${href}&new&bot&players=2`, rules),
        !is_tournament && go("quiet", "New table", `${href}&new`, rules),
        go("quiet", "Set your own terms", `${href}&own`, rules),
      ),
    ),
    go("start", "Play", href, rules),
  );
}

function game({ game, title, about, offers }) {
  const emblem = (EMBLEMS[game] ?? ["??", "??"]).map((code) => card(code));
  return h(
    "section.panel.game",
    h("header", h("div", h("h3", title), h("p", about)), h(".cards", { "aria-hidden": "true" }, emblem)),
    h("ul", offers.map(offer)),
  );
}

/** The house edges come one by one. They are set in place, since a tap on a button that is redrawn is lost. */
function showEdges(node, offers) {
  node.querySelectorAll(".house-edge").forEach((span, index) => {
    const words = offers[index].edge ? ` · ${offers[index].edge}` : "";
    if (span.textContent !== words) span.textContent = words;
  });
}

function opening(games) {
  const tournament = games.flatMap(({ offers }) => offers).find(({ is_tournament }) => is_tournament);
  const choice = (href, title, words) =>
    h("a.choice", { href, "data-id": href }, h("b", title), " ", h("span", words));
  return [
    choice("/table?own", "Open a table", "Set the stakes, and send friends the link."),
    tournament &&
      choice(
        `/table?own&rules=${encodeURIComponent(tournament.rules)}`,
        "Run a tournament",
        "Rising blinds, a clock and prizes.",
      ),
  ];
}

export function showLobby(page, tools) {
  const parts = {
    yours: h(".yours"),
    live: h("section.now"),
    opening: h(".choices"),
    games: h(".games"),
    finished: h("section.finished"),
    links: h(".row.links"),
  };
  const draw = Object.fromEntries(Object.entries(parts).map(([name, node]) => [name, region(node)]));
  const account = accountButton(() => gateway.reopen());

  function update({ me, refusal, tables, tournaments, games, finished }) {
    if (!parts.games.isConnected)
      page.replaceChildren(
        h("h1.offscreen", "The lobby"),
        parts.yours,
        parts.live,
        h("section", h("h2", "Start an evening"), parts.opening),
        h("section", h("h2", "Or pull up a chair"), parts.games),
        parts.finished,
        parts.links,
      );
    account.draw(me);
    draw.yours([me?.seat, refusal], ([seat]) => [
      seat && backTo(seat),
      refusal && h(".panel", { role: "alert" }, refusal),
    ]);
    draw.live(
      [tables, tournaments],
      () => tables.length + tournaments.length > 0 && playingNow(tournaments, tables),
    );
    draw.opening(
      games.map(({ offers }) => offers.map(({ rules }) => rules)),
      () => opening(games),
    );
    const offers = games.flatMap((each) => each.offers);
    draw.games(
      offers.map((each) => ({ ...each, edge: null })),
      () => games.map(game),
    );
    showEdges(parts.games, offers);
    draw.finished(
      finished,
      () => finished.length > 0 && [h("h2", "Results"), h("ul.panel", finished.map(finishedTournament))],
    );
    draw.links(currentName(), (name) => [shareButton("/", "Copy the room’s link"), name && deviceButton()]);
  }

  const backTo = (table) => go("primary", "Back to your seat", `${tablePath(table)}?back`, table);
  page.className = "lobby";
  tools.replaceChildren(account.node);
  account.draw();
  const gateway = follow(() => ({ do: "lobby", ...whoAmI() }), update);
}
