// A tournament's page: its clock, its prizes and its standings.
import { figure, h, number, region, replayPath, tablePath, when } from "./dom.js";
import { currentName } from "./identity.js";
import { shareButton, showInvitation } from "./sharing.js";
import { follow } from "./socket.js";

const TICK_MS = 250;
const DRIFT_MS = 1500; // the room tells whole seconds, so a clock that obeyed every word would stutter

function countdown(seconds) {
  const two = (value) => String(value).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes}:${two(seconds % 60)}`;
}

/** The words above the large figure, that figure unless it is the clock, and the words below. */
function face(state) {
  const { stage, level, blinds, next_blinds, hands_left, seconds_left, entrants, starts_with } = state;
  if (state.called_off) return ["Finished", "Called off", `So ${state.called_off}.`];
  if (stage === "finished") return ["Won by", state.winners || "nobody", state.began && when(state.began)];
  if (stage === "gathering")
    return [
      "Entered so far",
      `${entrants} of ${starts_with}`,
      state.opener && `${state.opener} can start it sooner.`,
    ];
  const above = { break: "On a break", paused: "Paused" }[stage] ?? (level ? `Level ${level}` : "Running");
  const hands = hands_left !== null && `${hands_left} hand${hands_left === 1 ? "" : "s"}`;
  const next = `${state.break_next ? "a break, then" : "next"} ${next_blinds}`;
  const below = [blinds && `Blinds ${blinds}`, next_blinds && next];
  return [
    state.hand_for_hand ? `${above} · hand for hand` : above,
    seconds_left === null ? hands || `${state.players_left} left` : null,
    below,
  ];
}

function figures({ stage, players_left, entrants, average, pool, entry }) {
  const isOn = !["gathering", "finished"].includes(stage);
  return [
    isOn ? figure("Players left", `${players_left} of ${entrants}`) : figure("Players", String(entrants)),
    isOn && average ? figure("Average stack", number(average)) : figure("Entry", number(entry)),
    figure("Prize pool", number(pool)),
  ];
}

function actions({ name, stage, entry, me, my_table, may_enter, last_hand, tables }) {
  const link = (kind, label, href) => h(`a.button.${kind}`, { href, "data-id": href }, label);
  const enter = `${me ? "Re-enter" : "Enter"} for ${number(entry)}`;
  return [
    my_table && link("primary", "Back to your seat", `${tablePath(my_table)}?back`),
    may_enter && link("primary", enter, `${tablePath(name)}?sit`),
    tables.length === 1 && !my_table && link("quiet", "Watch", tablePath(tables[0][1])),
    last_hand && link("quiet", "Replay the last hand", replayPath(name)),
    stage !== "finished" &&
      h(
        "button.quiet",
        { click: () => showInvitation(tables[0]?.[1] ?? name), "data-id": "invite" },
        "Invite friends",
      ),
  ];
}

function standings({ rows, me, tables, stage }) {
  const paths = new Map(tables.map(([count, table]) => [count, tablePath(table)]));
  const most = Math.max(1, ...rows.map(({ chips }) => chips ?? 0));

  function row({ place, name, chips, table, away, prize }) {
    const isIn = table !== null;
    const node = h(
      `tr.${name === me ? "mine" : ""}.${isIn ? "in" : stage === "finished" ? `place-${place}` : "out"}`,
      h("td", h("span.place", stage === "gathering" ? "·" : place)),
      h("th", { scope: "row" }, away && h("small.muted", "away "), h("bdi", name)),
      paths.size > 1 &&
        h("td", paths.has(table) && h("a", { href: paths.get(table), "data-id": name }, `Table ${table}`)),
      h(
        "td",
        isIn ? number(chips) : prize ? h("b.up", `won ${number(prize)}`) : stage !== "finished" && "out",
      ),
    );
    node.style.setProperty("--share", `${(100 * (chips ?? 0)) / most}%`);
    return node;
  }

  if (!rows.length) return h("p.muted", "Nobody has entered yet.");
  const columns = ["Place", "Player", paths.size > 1 && "Table", stage === "finished" ? "Prize" : "Chips"];
  const head = columns.filter(Boolean).map((words) => h("th", { scope: "col" }, words));
  return h("table.standings", h("thead", h("tr", head)), h("tbody", rows.map(row)));
}

export function showTournament(page, tools, name) {
  const nodes = [
    h("header"),
    h(".clock-face"),
    h("dl.figures"),
    h(".row"),
    h("section.panel"),
    h("section.panel"),
  ];
  const [drawHeading, drawFace, drawFigures, drawActions, drawPrizes, drawRows] = nodes.map(region);
  const clock = h("span", { role: "timer" });
  let state = null;
  let endsAt = 0;

  function tick() {
    if (!state || state.seconds_left === null) return;
    const isTicking = state.ticking && !document.getElementById("banner").textContent;
    if (!isTicking && clock.textContent && state.ticking) return;
    const seconds = isTicking ? Math.ceil((endsAt - performance.now()) / 1000) : state.seconds_left;
    const words = countdown(Math.max(0, seconds));
    if (clock.textContent !== words) clock.textContent = words;
  }

  function update(newer) {
    if (!state) page.replaceChildren(h("div", nodes.slice(0, 5)), nodes[5]);
    state = newer;
    const told = performance.now() + 1000 * state.seconds_left;
    if (Math.abs(told - endsAt) > DRIFT_MS) endsAt = told;
    document.title = `${state.title} · Felt`;
    drawHeading([state.opener, state.title], ([opener, title]) => [
      h("h1", opener ? [h("bdi", opener), "’s tournament"] : title),
      h("p.muted", opener ? title : state.name),
    ]);
    drawFace(face(state), ([above, large, below]) => [
      h("p", above),
      h(`p.large.${state.stage === "finished" ? "winner" : ""}`, large ? h("bdi", large) : clock),
      h(
        "p.below",
        [below].flat().map((words) => words && h("span", words)),
      ),
    ]);
    const { rows, prizes, me, tables, stage } = state;
    drawFigures([stage, state.players_left, state.entrants, state.average, state.pool], () => figures(state));
    drawActions([stage, me, state.my_table, state.may_enter, tables], () => actions(state));
    const prize = ([place, chips]) => h("li", h("span.muted", place), " ", h("b", number(chips)));
    drawPrizes(
      [prizes, stage],
      () =>
        prizes.length > 0 && stage !== "finished" && [h("h2", "Prizes"), h("ol.prizes", prizes.map(prize))],
    );
    drawRows([rows, me, tables, stage], () => [h("h2", "Standings"), standings(state)]);
    tick();
  }

  page.className = "tournament";
  tools.replaceChildren(shareButton(location.pathname));
  setInterval(tick, TICK_MS);
  follow(() => ({ do: "tournament", table: name, name: currentName() ?? "" }), update, page);
}
