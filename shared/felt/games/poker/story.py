"""The events of hold'em and Omaha as sentences."""

from felt.cards import Card
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.sentences import Who, named
from felt.games.poker import events as e


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.HoldemDealt():
            known = [hand for hand in event.hands if Card.HIDDEN not in hand.cards]
            button = "{} has the button, and the blinds are {:,}/{:,}.".format(
                who(event.button), *event.blinds
            )
            return [button, *(f"{named(hand.name)} is dealt {' '.join(hand.cards)}." for hand in known)]
        case e.Posted():
            kind = event.kind.replace("_", " ")
            return [f"{who(event.seat)} posts the {kind}, {_chips(event.amount, event.all_in)}."]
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


def _chips(amount: int, all_in: bool) -> str:
    return f"{amount:,}{', all-in' if all_in else ''}"
