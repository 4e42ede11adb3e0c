"""The duel's hint, by which its bots play too."""

from collections.abc import Sequence

from felt.cards.odds.ranks import count
from felt.cards.totals import POINTS
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Event
from felt.games.duel.events import DuelDealt, DuelHit, DuelStood, DuelTurn

_ENOUGH = 17
_DOING = {"hit": "hitting", "stand": "standing"}


class DuelBot(Bot):
    def advise(self, rules: object, turn: DuelTurn, seen: Sequence[Event]) -> Advice:
        from felt.games.duel.best_reply import blind_chances, open_chances  # late, as it loads numpy

        theirs: list[int] = []  # a hidden card is 0
        stood = done = False
        for event in seen:
            match event:
                case DuelDealt():
                    theirs = [POINTS[c] for hand in event.hands if hand.seat != turn.seat for c in hand.cards]
                case DuelHit() if event.seat != turn.seat:
                    theirs, done = [*theirs, POINTS[event.card]], event.done
                case DuelStood() if event.seat != turn.seat:
                    stood = True
        mine, other = tuple(sorted(POINTS[card] for card in turn.cards)), tuple(sorted(theirs))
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
