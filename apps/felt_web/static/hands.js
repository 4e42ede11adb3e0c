// My hands: the visitor's past rounds, sitting by sitting.
import { chooseName } from "./account.js";
import { showMessage } from "./dialogs.js";
import { h, netOf, region, replayPath, time, tournamentPath, when } from "./dom.js";
import { currentName, whoAmI } from "./identity.js";
import { card } from "./pieces.js";
import { follow } from "./socket.js";

const cardsOf = (codes) =>
  h(
    ".cards",
    codes.map((code) => card(code)),
  );

function row({ table, round, at, cards, centre, centre_name, outcome, net }) {
  return h(
    "li",
    h(
      "a.past-hand",
      { href: replayPath(table, round), "data-id": `${table} ${round}` },
      h(".held", cards.map(cardsOf)),
      h(".shared", centre.length > 0 && [h("span.offscreen", centre_name), cardsOf(centre)]),
      h(".told", h("span", outcome), h("small.muted", `Round ${round} · ${time(at)}`)),
      netOf(net),
    ),
  );
}

function sitting(hands) {
  const [{ title, tournament }] = hands;
  const net = hands.reduce((sum, hand) => sum + hand.net, 0);
  const count = `${hands.length} round${hands.length > 1 ? "s" : ""}`;
  const link = tournament && h("a", { href: tournamentPath(tournament), "data-id": tournament }, "standings");
  return h(
    "section.panel.sitting",
    h(
      "header",
      h(
        ".grow",
        h("h2", title),
        h("p.muted", `${when(hands.at(-1).at)} · ${count}`, link && [" · tournament chips · ", link]),
      ),
      netOf(net),
    ),
    h("ol", hands.map(row)),
  );
}

function bySitting(hands) {
  const sittings = new Map(hands.map((hand) => [hand.sitting, []]));
  for (const hand of hands) sittings.get(hand.sitting).push(hand);
  return [...sittings.values()];
}

export function showHands(page) {
  document.title = "My hands · Felt";
  if (!currentName()) {
    const click = async () => (await chooseName()) && location.reload();
    const choose = h("button.primary", { click }, "Choose a name");
    return showMessage(page, "The hands that you play will be listed here.", choose);
  }
  const [list, foot] = [h(".sittings"), h(".foot", { "aria-live": "polite" }, h("p.muted", "Looking back…"))];
  const [drawList, drawFoot] = [list, foot].map(region);
  let shown = 0;

  function update({ hands, more, gaps }) {
    // After a lost connection the gateway starts again from the newest.
    if (more && hands.length < shown) return gateway.send({ do: "more" });
    shown = hands.length;
    drawList(hands, () => bySitting(hands).map(sitting));
    const click = () => gateway.send({ do: "more" });
    return drawFoot([more, gaps, shown > 0], () => [
      gaps && h("p.muted", "Some rounds are left out, since the room cannot read them from its archive."),
      more && h("button", { click, "data-id": "more" }, "Earlier hands"),
      !more && !gaps && !shown && [h("p.muted", "You have played no hand yet."), play],
    ]);
  }

  const play = h("a.button.primary", { href: "/" }, "Find a game");
  page.className = "record";
  page.replaceChildren(h("h1", "My hands"), list, foot);
  const gateway = follow(() => ({ do: "hands", ...whoAmI() }), update, page);
  return gateway;
}
