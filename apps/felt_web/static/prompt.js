// Under the table: how the round went, and what is asked of the player or waited for.
import { askChips, buyInSpan } from "./buy_in.js";
import { betControls, button, moveRow, turnControls } from "./controls.js";
import { h, number, replayPath } from "./dom.js";

export function result({ table, scene, me }) {
  if (scene.playing || !scene.result.length) return null;
  const mine = scene.places[me];
  const net = mine?.net;
  const verdict = net ? `You ${net > 0 ? "won" : "lost"} ${number(Math.abs(net))}` : mine?.hands[0]?.outcome;
  const own =
    scene.layout === "arc" && mine ? scene.result.filter((line) => line.startsWith(`${mine.name} `)) : [];
  return [
    verdict && h(`strong.${net > 0 ? "up" : net < 0 ? "down" : ""}`, verdict),
    h("span", (own.length ? own : scene.result).slice(0, 4).join(" ")),
    !scene.held_open && h("a", { href: replayPath(table, scene.result_round) }, "Replay"),
  ];
}

/** For one who has no seat. `reason` says why not, if they had one or asked for one. */
export function onlookerControls({ finished, buy_in }, reason, { sit, watch }) {
  const choose = () => askChips("Sit down with how many chips?", buyInSpan(buy_in), sit);
  return [
    reason && h("p.reason", { role: "alert" }, reason),
    moveRow(
      !reason && h("span.muted", finished ? "Your game is over." : "You are watching."),
      button("primary", "Sit down", "enter", () => sit(null)),
      buy_in && button("quiet", "Choose a buy-in", null, choose),
      finished && button("quiet", "Watch", "w", watch),
    ),
  ];
}

export function playerControls(state, send) {
  const { ask, buy_in } = state;
  if (!ask) return waitingControls(state, send);
  if (ask.kind === "question") return turnControls(ask, send);
  if (ask.kind === "stake") return betControls(ask, send);
  const choose = () =>
    askChips("Buy in for how many chips?", buyInSpan(buy_in), (amount) => send({ do: "buy", amount }));
  return moveRow(
    h("span", ask.words),
    ask.offers.map(({ action, label, key }) => button("primary", label, key, () => send({ do: action }))),
    buy_in && button("quiet", "Other amount", null, choose),
  );
}

function waitingControls({ may, scene, fold_queued, waiting_for, standing, needs_company }, send) {
  const mover = scene.places[scene.turn];
  const foldAhead = () => send({ do: "fold", on: !fold_queued });
  const alone = may.invite && (needs_company || (!scene.playing && !scene.auto));
  const waiting = mover ? ["Waiting for ", h("bdi", mover.name), "…"] : waiting_for && `${waiting_for}…`;
  return moveRow(
    h("span.muted", standing && `${standing} `, waiting),
    may.fold_ahead && button("quiet", fold_queued ? "✓ Will check or fold" : "Check or fold", "f", foldAhead),
    alone && may.start && button("primary", "Start now", "g", () => send({ do: "start" })),
    alone && button("quiet", "Add a bot", "b", () => send({ do: "invite" })),
  );
}
