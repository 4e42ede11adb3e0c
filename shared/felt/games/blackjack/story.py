"""Blackjack's events as sentences."""

from felt.cards import Card
from felt.cards.totals import describe
from felt.engine.interface.events import Event
from felt.engine.interface.sentences import Who, named
from felt.games.blackjack import events as e

_OUTCOMES = {
    e.Outcome.BLACKJACK: "has blackjack",
    e.Outcome.WIN: "wins",
    e.Outcome.PUSH: "pushes",
    e.Outcome.LOSE: "loses",
    e.Outcome.BUST: "is bust",
    e.Outcome.SURRENDER: "surrendered",
}


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.BlackjackDealt():
            hole = "".join(f", with {card} face down" for card in event.dealer[1:] if card is not Card.HIDDEN)
            hands = [f"{who(hand.seat)} is dealt {describe(hand.cards)}." for hand in event.hands]
            return [*hands, f"The dealer shows {event.dealer[0]}{hole}."]
        case e.BlackjackTurn():
            return [f"{who(event.seat)} holds {describe(event.cards)} against {event.up}."]
        case e.Hit():
            return [f"{who(event.seat)} hits: {_arrival(event)}."]
        case e.Doubled():
            return [f"{who(event.seat)} doubles to {event.bet}: {_arrival(event)}."]
        case e.Drew():
            return [f"{who(event.seat)}'s hand {event.hand + 1} gets {_arrival(event)}."]
        case e.Stood():
            return [f"{who(event.seat)} stands{', out of time' if event.timed_out else ''}."]
        case e.Split():
            return [f"{who(event.seat)} splits."]
        case e.Surrendered():
            return [f"{who(event.seat)} surrenders."]
        case e.Insured():
            return [f"{who(event.seat)} insures for {event.stake}."]
        case e.Declined():
            return [f"{who(event.seat)} declines insurance{', out of time' if event.timed_out else ''}."]
        case e.Peeked():
            return [f"The dealer peeks: {'blackjack' if event.natural else 'no blackjack'}."]
        case e.Revealed():
            return [f"The dealer turns over {_arrival(event)}."]
        case e.DealerDrew():
            return [f"The dealer draws {_arrival(event)}."]
        case e.BlackjackSettled():
            return [_result(event)]
    return []


def _arrival(event: e.Hit | e.Doubled | e.Drew | e.Revealed | e.DealerDrew) -> str:
    return f"{event.card}, {'bust with' if event.total > 21 else 'making'} {event.total}"


def _result(event: e.BlackjackSettled) -> str:
    hands = " and ".join(f"{_OUTCOMES[hand.outcome]} with {describe(hand.cards)}" for hand in event.hands)
    result = f"{named(event.name)} {hands} against {describe(event.dealer)}"
    if not any(hand.bet for hand in event.hands):
        return f"{result}."
    insurance = f" (insurance {event.insurance:+,})" if event.insurance else ""
    return f"{result}: {event.net:+,}{insurance}, now {event.chips:,} chips."
