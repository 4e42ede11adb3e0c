// Under the table: how the round went, and what is asked of the player or waited for.
import { askChips, buyInSpan } from "./buy_in.js";
import { betControls, button, moveRow, turnControls } from "./controls.js";
import { h, number, replayPath, tournamentPath } from "./dom.js";
import { wayBack } from "./seat_bar.js";
import { showInvitation } from "./sharing.js";

function verdict(net, otherwise) {
  const words = net ? `You ${net > 0 ? "won" : "lost"} ${number(Math.abs(net))}` : otherwise;
  return words && h(`strong.${net > 0 ? "up" : net < 0 ? "down" : ""}`, words);
}

/** One who has left keeps their own last result in view, while the others play on. */
export function result({ table, scene, me, name, last_result: own }) {
  const isSettled = !scene.playing && scene.result.length > 0;
  const isOwn = isSettled && own?.round === scene.result_round;
  const replay = (round) => h("a", { href: replayPath(table, round) }, "Replay");
  if (own && me === null && !isOwn)
    return [verdict(own.net, "You broke even"), h("span", `in round ${own.round}.`), replay(own.round)];
  if (!isSettled) return null;
  const mine = Object.values({ ...scene.departed, ...scene.places }).find((place) => place.name === name);
  const lines = isOwn && scene.layout === "arc" && own.lines.length ? own.lines : scene.result;
  return [
    isOwn && verdict(own.net, mine?.hands[0]?.outcome),
    h("span", lines.join(" ")),
    !scene.held_open && replay(scene.result_round),
  ];
}

/** A table that deals by itself soon replaces a result. The replay opens apart, so that no turn is missed. */
export function lastHand(table, { round, net, award }) {
  const words = net ? `you ${net > 0 ? "won" : "lost"} ${number(Math.abs(net))}` : "you broke even";
  return [
    `Last hand: ${words}. `,
    net <= 0 && award && `${award} `,
    h("a", { href: replayPath(table, round), target: "_blank" }, "Replay"),
  ];
}

/** What one who has no seat on this device can do about that: the button's label, or nothing. */
function wayIn({ scene, name, tournament, banned }) {
  const place = Object.values(scene.places).find((other) => other.name === name);
  if (banned) return null;
  if (place) return place.leaving ? scene.auto && "I’m back" : "Play here instead";
  return tournament ? tournament.way_in : "Sit down";
}

const isOver = (tournament) => tournament?.watch === null;

/** One who is out keeps their last hand in view, until they ask to see the others play on. */
const mayWatch = ({ finished, tournament }) => finished && !isOver(tournament);

/** What the buttons of one who has no seat depend on. */
export const onlookerFacts = (state) => [mayWatch(state), state.parting, state.buy_in, wayIn(state)];

/** `reason` says why they have no seat, if they asked for one. */
export function onlookerControls(state, reason, { sit, watch }) {
  const { parting, buy_in, tournament } = state;
  const choose = () => askChips("Sit down with how many chips?", buyInSpan(buy_in), sit);
  const label = wayIn(state);
  const elsewhere = label === "Play here instead" && "You are playing on another device.";
  const words = elsewhere || [reason, parting].filter(Boolean).join(" ");
  // An entry costs chips, and a move of the seat throws a device out, so a stray Enter does neither.
  const key = label === "Sit down" ? "enter" : "i";
  return [
    words && h(`p.reason${state.finished ? ".ending" : ""}`, { role: "alert" }, words),
    moveRow(
      !words && h("span.muted", "You are watching."),
      label && button("primary", label, key, () => sit(null)),
      label === "Sit down" && buy_in && button("quiet", "Choose a buy-in", null, choose),
      mayWatch(state) && button("quiet", "Watch", "w", watch),
      isOver(tournament) &&
        h("a.button.primary", { href: tournamentPath(tournament.name) }, "Places and prizes"),
    ),
  ];
}

const isAlone = ({ scene }) => Object.keys(scene.places).length === 1;

/** While a move or a bet is asked for, nothing else may redraw its buttons or the amount being typed. */
export const playerFacts = (state) =>
  state.ask ?? [
    state.may,
    state.waiting_for,
    state.standing,
    state.needs_company,
    wayBack(state),
    isAlone(state),
  ];

export function playerControls(state, send) {
  const { ask, buy_in } = state;
  if (!ask) return waitingControls(state, send);
  if (ask.kind === "question") return turnControls(ask, send);
  if (ask.kind === "stake") return betControls(ask, send);
  const choose = () =>
    askChips("Buy in for how many chips?", buyInSpan(buy_in), (amount) => send({ do: "buy", amount }));
  return [
    h("p.reason", ask.words),
    moveRow(
      ask.offers.map(({ action, label, key }) => button("primary", label, key, () => send({ do: action }))),
      buy_in && button("quiet", "Other amount", null, choose),
    ),
  ];
}

function waitingControls(state, send) {
  const { may, scene, waiting_for, standing, needs_company, gathering, table } = state;
  const mover = scene.places[scene.turn];
  const alone = may.invite && (needs_company || gathering || (!scene.playing && !scene.auto));
  const back = wayBack(state);
  const isOnlyOne = isAlone(state);
  const waiting = mover ? ["Waiting for ", h("bdi", mover.name), "…"] : waiting_for && `${waiting_for}…`;
  const words = [standing && `${standing} `, !(back && mover) && waiting];
  const buttons = [
    back && button("primary", back.label, back.key, () => send({ do: "take", action: back.action })),
    may.start && button(isOnlyOne ? "quiet" : "primary", "Start now", "g", () => send({ do: "start" })),
    alone && button("quiet", "Add a bot", "b", () => send({ do: "invite" })),
    alone &&
      (needs_company || gathering) &&
      button(isOnlyOne && !back ? "primary" : "quiet", "Share", null, () => showInvitation(table)),
  ];
  return buttons.some(Boolean)
    ? [h("p.waiting", ...words), moveRow(buttons)]
    : moveRow(h("p.waiting", ...words));
}
