// How the table's tournament stands, in one line that leads to its page.
import { h, tournamentPath } from "./dom.js";

export function tournamentLine() {
  const words = h("span.headline");
  // In a tab of its own, since a player who leaves this page misses their turn.
  const node = h("a.tournament-line", { hidden: true, target: "_blank" }, words, h("span.more", "Standings"));

  function draw({ tournament }) {
    node.hidden = !tournament;
    if (!tournament) return;
    node.setAttribute("href", tournamentPath(tournament.name));
    words.textContent = tournament.headline.join(" · ");
  }

  return { node, draw };
}
