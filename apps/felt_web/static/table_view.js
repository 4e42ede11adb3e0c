// The table's page as it is drawn: the felt, the dock under it, the side panel and the top bar's tools.
import { chatPanel } from "./chat.js";
import { onceButton } from "./controls.js";
import { countdown } from "./countdown.js";
import { h, keepAtEnd, number, region, tablePath } from "./dom.js";
import { extras, extrasFacts, leave } from "./extras.js";
import { playArea } from "./felt.js";
import { openerFacts, openerPanel } from "./opener.js";
import { lastHand, onlookerControls, onlookerFacts, playerControls, playerFacts, result } from "./prompt.js";
import { rackDrawer } from "./rack.js";
import { isRunningOut } from "./run_out.js";
import { aheadRow, seatBar } from "./seat_bar.js";
import { sidePanel } from "./side_panel.js";
import { tournamentLine } from "./tournament_line.js";

/** A private table's name is its secret, so it is kept off the screen. */
const titleOf = (state) => (state.private ? `${state.rules}, private` : state.table);

/** Its buttons `send` a message to the gateway, or ask to `sit` or to `watch`. */
export function tableView(page, tools, { send, sit, watch }) {
  let state = null;
  let refusal = null;
  let alarm = null; // it outlasts the seat, as does the last mark
  let mark = null;
  let viewpoint = null; // one whose tournament is over sees its last hand from the seat that they had

  const area = playArea(drawRest);
  const log = keepAtEnd(h("ol.log", { tabindex: 0, "aria-label": "What has happened" }));
  const [options, powers, chips, about] = [h(".extras"), h(".extras.powers"), h("div"), h("p.muted")];
  const [game, terms] = [h("summary"), h("p.terms")];
  const [drawExtras, drawPowers, drawLog, drawAbout] = [options, powers, log, about].map(region);
  const [drawGame, drawTerms] = [game, terms].map(region);
  const drawRack = rackDrawer(chips);
  const chat = chatPanel(send);
  const side = sidePanel({
    menu: [h("details.about", game, about), powers, options, chips],
    chat: [chat.node, log],
  });
  const chatButton = side.opener("chat", chat.label, "t", (toType) =>
    state.chat ? chat.enter(toType) : log,
  );
  const menuButton = side.opener("menu", "Menu", "o", () => game);
  const [ahead, bar, line] = [aheadRow(send), seatBar(send, chatButton), tournamentLine()];
  const balance = h("span.balance");
  const drawBalance = region(balance);
  const leaveButton = onceButton("Leave", "leave", () => leave(state.cost_of_leaving, send));
  const setClock = countdown((clock) => {
    area.felt(state.scene, viewpoint, clock);
    bar.showClock(clock, state.scene);
  });
  const earlier = h("p.last-hand");
  const drawEarlier = region(earlier);
  area.dock.querySelector(".notices").append(earlier, terms);
  area.dock.prepend(line.node);
  area.dock.querySelector(".controls").before(ahead.node);
  area.dock.append(bar.node);
  area.node.append(chat.glimpse);

  function drawTop() {
    const { scene, me, name, table } = state;
    const stack = scene.places[me]?.chips ?? 0;
    drawBalance([name, me, stack], () => me !== null && [h("bdi", name), h("b", number(stack))]);
    leaveButton.hidden = me === null || scene.places[me]?.leaving;
    alarm ??= state.alarm;
    mark = state.mark ?? mark;
    area.alarm(alarm, () => alarm);
    const round = !scene.playing && scene.result.length ? scene.result_round : scene.round;
    area.heading(titleOf(state), `Round ${round}`, mark, tablePath(table));
  }

  function drawDock() {
    const { scene, me } = state;
    area.node.classList.toggle("onlooking", me === null);
    area.result([scene.result, scene.playing, scene.held_open, me, state.last_result], () => result(state));
    const past = me !== null && scene.playing && scene.has_pot && state.last_result;
    drawEarlier(past, () => past && past.round < scene.round && lastHand(state.table, past));
    const isNew = !state.last_result && (scene.playing ? me === null : !scene.result.length);
    drawTerms(isNew && `${state.game} · ${state.stakes}`, (words) => words);
    area.advice(state.advice, (advice) => advice && h("p", advice.reason));
    if (me === null)
      area.controls([onlookerFacts(state), refusal], () => onlookerControls(state, refusal, { sit, watch }));
    else area.controls(playerFacts(state), () => playerControls(state, send));
    for (const part of [line, ahead, bar]) part.draw(state);
  }

  function drawSide() {
    const { scene, me } = state;
    chatButton.firstChild.textContent = state.chat ? "Chat" : "Log";
    drawExtras(extrasFacts(state), () => extras(state, send));
    drawPowers(openerFacts(state), () => me !== null && openerPanel(state, send));
    drawGame([state.game, state.stakes], ([title, stakes]) => [h("b", title), h("span", stakes)]);
    drawAbout([state.opener, state.about], ([opener, words]) => [
      opener && [h("bdi", opener), " opened this table. "],
      words,
    ]);
    drawRack((scene.has_pot && scene.places[me]?.chips) || 0);
    drawLog(state.log, (lines) => lines.map(([, words]) => h("li", words)));
    if (!log.matches(":hover, :focus")) log.scrollTop = log.scrollHeight;
  }

  /** All that could give away how an all-in ends. */
  function drawRest() {
    drawTop();
    drawDock();
    drawSide();
  }

  /** `whyNoSeat` says why a seat that was asked for is not had. */
  function draw(next, whyNoSeat) {
    [state, refusal] = [next, whyNoSeat];
    viewpoint = state.me ?? (state.finished ? viewpoint : null);
    if (!area.node.isConnected) {
      page.className = "with-side";
      page.replaceChildren(area.node, side.node);
      tools.replaceChildren(balance, menuButton, leaveButton);
    }
    document.title = `${state.ask?.turn ? "● Your turn · " : ""}${titleOf(state)} · Felt`;
    setClock(state.clock);
    chat.draw(state);
    if (!isRunningOut()) drawRest();
  }

  return { draw, showTurn: side.giveWay, clear: () => tools.replaceChildren() };
}
