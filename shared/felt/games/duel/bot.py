"""The duel's hint, by which its bots play too."""

from felt.cards.odds.ranks import count
from felt.cards.totals import POINTS
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.view import View

_ENOUGH = 17
_DOING = {"hit": "hitting", "stand": "standing"}


class DuelBot(Bot):
    def act(self, view: View) -> Advice:
        from felt.games.duel.best_reply import blind_chances, open_chances  # late, as it loads numpy

        theirs = [card for seat, cards in enumerate(view.hands) if seat != view.seat for card in cards]
        stood = any(move.action == "stand" and move.seat != view.seat for move in view.moves)
        done = view.live == (view.seat,) and not stood  # a card has ended their play
        mine = tuple(sorted(POINTS[card] for card in view.cards))
        other = tuple(sorted(POINTS[card] for card in theirs))  # a hidden card is 0
        total, supposing = count(mine)[0], ""
        if sum(other) > 21:
            return Advice("stand", f"Stand: {total} has won against {sum(other)}.")
        if other and all(other):
            chances = open_chances(mine, other, stood or done)
        else:
            chances = blind_chances(mine, max(len(other), 2), stood, done)
            supposing = f", if the opponent draws to {_ENOUGH}"
        if not chances:
            move = "hit" if total < _ENOUGH else "stand"
            return Advice(move, f"{move.capitalize()}: there is no telling what the opponent holds.")
        best, rival = sorted(chances, key=chances.__getitem__, reverse=True)
        odds = f"{chances[best]:.1%} to win against {chances[rival]:.1%} for {_DOING[rival]}"
        return Advice(best, f"{best.capitalize()}: {odds}{supposing}; a draw counts half.")
