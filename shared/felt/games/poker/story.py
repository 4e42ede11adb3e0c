"""The events of hold'em and Omaha as sentences."""

from collections import Counter
from contextlib import suppress

from felt.base.errors import BadInputError
from felt.cards import Card
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.sentences import Who, named
from felt.games.poker import events as e
from felt.games.poker.ranking import BestHand, best_hand, playable
from felt.games.poker.words import winning_words


class Teller:
    """It remembers the hand, so that it can say why a pot was won. Only shown cards count for that."""

    def __init__(self) -> None:
        self._begin(None)

    def _begin(self, dealt: e.HoldemDealt | None) -> None:
        self._live = {hand.seat for hand in dealt.hands} if dealt else set()
        self._bets: Counter[int] = Counter()
        self._antes: Counter[int] = Counter()
        self._shown: dict[int, tuple[Card, ...]] = {}
        self._hands: dict[int, BestHand] = {}  # what those make with the whole board
        self._board: tuple[Card, ...] = ()

    def __call__(self, event: Event, who: Who) -> list[str]:
        self._remember(event)
        if isinstance(event, e.Awarded) and event.winners and event.winners[0].seat in self._hands:
            winners = [share.seat for share in event.winners]
            beaten = [self._hands[seat] for seat in self._in_pot(event.pot) if seat not in winners]
            why = winning_words(self._hands[winners[0]], beaten)
            pot = f" from side pot {event.pot}" if event.pot else ""
            return [f"{who(share.seat)} wins {share.amount:,}{pot} with {why}." for share in event.winners]
        return tell(event, who)

    def _remember(self, event: Event) -> None:
        match event:
            case e.HoldemDealt():
                self._begin(event)
            case e.Posted(kind=e.Forced.ANTE):
                self._antes[event.seat] += event.amount
            case e.Posted() | e.Called() | e.Raised():
                self._bets[event.seat] += event.amount
            case e.Returned():
                self._bets[event.seat] -= event.amount
            case e.Folded():
                self._live.discard(event.seat)
            case e.Showed():
                self._shown[event.seat] = event.cards
                if len(self._board) == len(event.best) == 5:
                    self._hands[event.seat] = BestHand(event.hand, event.best)
            case e.Turned():
                self._board = event.board
                for seat, cards in self._shown.items() if len(event.board) == 5 else ():
                    with suppress(BadInputError):  # where hands cannot be ranked, the story does without
                        self._hands[seat] = best_hand(playable(cards, event.board))

    def _in_pot(self, pot: int) -> list[int]:
        """The seats whose shown hands contest it. An ante that one pays alone buys no share of a side pot."""
        paid = self._bets + self._antes if len(self._antes) > 1 else self._bets
        levels = sorted({paid[seat] for seat in self._live})
        return [seat for seat in self._hands if paid[seat] in levels[pot:]]


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.HoldemDealt():
            known = [hand for hand in event.hands if Card.HIDDEN not in hand.cards]
            return [
                *_positions(event, who),
                *(f"{named(hand.name)} is dealt {' '.join(hand.cards)}." for hand in known),
            ]
        case e.Posted():
            kind = event.kind.replace("_", " ")
            why = [f"{who(event.seat)} pays to be dealt in at once."] if event.out_of_turn else []
            return [*why, f"{who(event.seat)} posts the {kind}, {_chips(event.amount, event.all_in)}."]
        case e.HoldemTurn():
            return [f"{who(event.seat)} is to act: {event.to_call:,} to call, and the pot is {event.pot:,}."]
        case e.Folded() | e.Checked():
            return [f"{who(event.seat)} {event.action}s{', out of time' if event.timed_out else ''}."]
        case e.Called():
            return [f"{who(event.seat)} calls {_chips(event.amount, event.all_in)}."]
        case e.Raised():
            verb = "bets" if event.opening else "raises to"
            return [f"{who(event.seat)} {verb} {_chips(event.to, event.all_in)}."]
        case e.Returned():
            return [f"{who(event.seat)} takes back {event.amount:,} that nobody called."]
        case e.Turned():
            board = "" if event.cards == event.board else f", making {' '.join(event.board)}"
            return [f"The {event.street} is {' '.join(event.cards)}{board}. The pot is {event.pot:,}."]
        case e.Showed() if len(event.best) < 5:
            return [f"{who(event.seat)} shows {' '.join(event.cards)}."]
        case e.Mucked():
            return [f"{who(event.seat)} mucks."]
        case e.Showed():
            hand = f"{event.hand} ({' '.join(event.best)}), {event.points} points"
            return [f"{who(event.seat)} shows {' '.join(event.cards)}: {hand}."]
        case e.Awarded():
            pot = f"side pot {event.pot}" if event.pot else "the pot"
            return [f"{who(share.seat)} wins {share.amount:,} from {pot}." for share in event.winners]
        case Settled() if event.net:
            return [f"{named(event.name)}: {event.net:+,}, now {event.chips:,} chips."]
    return []


def _positions(dealt: e.HoldemDealt, who: Who) -> list[str]:
    blinds, last = "the blinds are {:,}/{:,}".format(*dealt.blinds), who(dealt.button)
    positions, seats = dealt.positions, [hand.seat for hand in dealt.hands]
    if positions and positions.button not in seats:
        lines = [f"The button is dead, so {last} acts last, and {blinds}."]
    else:
        lines = [f"{last} has the button, and {blinds}."]
    if positions and positions.small not in seats:
        lines.append("Nobody posts the small blind.")
    return lines


def _chips(amount: int, all_in: bool) -> str:
    return f"{amount:,}{', all-in' if all_in else ''}"
