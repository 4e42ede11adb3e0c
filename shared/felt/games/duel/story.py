"""The duel's events as sentences."""

from felt.cards.totals import describe
from felt.engine.interface.events import Event
from felt.engine.interface.sentences import Who, named
from felt.games.duel import events as e


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.DuelDealt():
            hands = [
                (who(hand.seat), describe(hand.cards) if hand.total else "two cards, face down")
                for hand in event.hands
            ]
            return [
                *(f"{name} is dealt {cards}." for name, cards in hands),
                f"{who(event.first)} goes first.",
            ]
        case e.DuelTurn():
            return [f"It is {who(event.seat)}'s turn."]
        case e.DuelHit() if event.total is None:
            return [f"{who(event.seat)} hits{', and is done' if event.done else ''}."]
        case e.DuelHit():
            result = "bust with" if (event.total or 0) > 21 else "making"
            return [f"{who(event.seat)} hits: {event.card}, {result} {event.total}."]
        case e.DuelStood():
            return [f"{who(event.seat)} stands{', out of time' if event.timed_out else ''}."]
        case e.Decided():
            one, other = sorted(event.hands, key=lambda hand: hand.seat != event.winner)
            verdict = "It is a draw" if event.winner is None else f"{named(one.name)} wins"
            score = f"The score is {named(one.name)} {one.score}, {named(other.name)} {other.score}."
            return [f"{verdict}: {describe(one.cards)} against {describe(other.cards)}.", score]
    return []
