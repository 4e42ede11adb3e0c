"""The duel's rule fields and presets, and one round of it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, StrictInt

from felt.cards import Card
from felt.cards.totals import total
from felt.engine.interface.events import Event, Moved, Turn, could_be
from felt.engine.interface.game import Carry, Entrant, Luck
from felt.engine.interface.rules import Rules
from felt.games.duel import events as e
from felt.games.duel.events import Decided, DuelDealt, DuelHit


class DuelRules(Rules, frozen=True):
    game: Literal["duel"] = "duel"
    seats: StrictInt = Field(2, ge=2, le=2)
    min_players: StrictInt = Field(2, ge=2, le=2)
    blind: bool = False

    def bots_need_inviting(self) -> bool:
        return True


PRESETS = {"duel": DuelRules(), "duel-blind": DuelRules(blind=True)}


class DuelRound:
    """It carries the sitting that moved `first`, and each one's score. A new opponent starts both afresh."""

    def __init__(self, rules: DuelRules, entrants: Sequence[Entrant], carry: Carry) -> None:
        self._rules, self._players = rules, {entrant.seat: entrant for entrant in entrants}
        carry = carry if all(str(entrant.sitting) in carry for entrant in entrants) else {}
        self._scores = {entrant.seat: carry.get(str(entrant.sitting), 0) for entrant in entrants}
        self._first = next(entrant for entrant in entrants if entrant.sitting != carry.get("first"))
        # Those who may still draw, in the order of their turns.
        self._playing = sorted(self._players, key=lambda seat: seat != self._first.seat)
        self._cards: dict[int, list[Card]] = {}
        self._result: e.Decided | None = None
        self._unsettled = list(self._players)

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        if action == "stand":
            return e.DuelStood(seat=turn.seat)
        card = luck.card()
        points = total([*self._cards[turn.seat], card])
        return e.DuelHit(
            seat=turn.seat, card=card, total=points, done=points >= 21, owner=self._owner(turn.seat)
        )

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        return "stand"

    def proceed(self, luck: Luck) -> Event | None:
        if not self._cards:
            return self._deal(luck)
        if self._playing:
            seat, cards = self._playing[0], tuple(self._cards[self._playing[0]])
            seconds, owner = self._rules.turn_seconds, self._owner(seat)
            return e.DuelTurn(
                seat=seat,
                actions=("hit", "stand"),
                seconds=seconds,
                cards=cards,
                total=total(cards),
                owner=owner,
            )
        return self._settle(self._result) if self._result else self._judge()

    def _owner(self, seat: int) -> str | None:
        return self._players[seat].name if self._rules.blind else None

    def _deal(self, luck: Luck) -> Event:
        firsts = {seat: luck.card() for seat in self._players}
        pairs = {seat: (first, luck.card()) for seat, first in firsts.items()}
        hands = (
            e.DuelHand(seat=seat, cards=cards, total=total(cards), owner=self._owner(seat))
            for seat, cards in pairs.items()
        )
        return e.DuelDealt(hands=tuple(hands), first=self._first.seat)

    def _judge(self) -> Event:
        worth = {seat: total(cards) if total(cards) <= 21 else 0 for seat, cards in self._cards.items()}
        winner = max(worth, key=worth.__getitem__) if len(set(worth.values())) > 1 else None
        one, other = (
            e.Duellist(
                seat=seat,
                name=self._players[seat].name,
                cards=tuple(cards),
                total=total(cards),
                score=self._scores[seat] + (seat == winner),
            )
            for seat, cards in self._cards.items()
        )
        return e.Decided(hands=(one, other), winner=winner)

    def _settle(self, result: e.Decided) -> Event | None:
        if not self._unsettled:
            return None
        who = self._players[self._unsettled[0]]
        if result.winner in (None, who.seat):
            outcome = e.DuelOutcome.PUSH if result.winner is None else e.DuelOutcome.WIN
        else:
            outcome = e.DuelOutcome.BUST if total(self._cards[who.seat]) > 21 else e.DuelOutcome.LOSE
        return e.DuelSettled(
            seat=who.seat, name=who.name, sitting=who.sitting, net=0, chips=who.chips, outcome=outcome
        )

    def evolve(self, event: Event) -> None:
        match event:
            case e.DuelDealt():
                self._cards = {hand.seat: list(hand.cards) for hand in event.hands}
            case e.DuelHit():
                self._cards[event.seat].append(event.card)
                if event.done:
                    self._playing.remove(event.seat)
                elif self._rules.blind:
                    self._playing.reverse()
            case e.DuelStood():
                self._playing.remove(event.seat)
            case e.Decided():
                self._result, self._scores = event, {hand.seat: hand.score for hand in event.hands}
            case e.DuelSettled():
                self._unsettled.remove(event.seat)

    def carry(self) -> Carry:
        return {"first": self._first.sitting} | {
            str(self._players[seat].sitting): wins for seat, wins in self._scores.items()
        }


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the deck. In a view of a blind duel, they are known from the result."""
    shown = {
        hand.seat: iter(hand.cards) for event in events if isinstance(event, Decided) for hand in event.hands
    }
    order = []
    for event in events:
        seats = [hand.seat for hand in event.hands] * 2 if isinstance(event, DuelDealt) else []
        for seat, card in zip(
            [event.seat] if isinstance(event, DuelHit) else seats, event._drawn(), strict=False
        ):
            face = next(shown.get(seat, iter(())), card)
            order.append(face if card is Card.HIDDEN else card)
    return order


def misdeal(events: Sequence[Event]) -> str | None:
    held: dict[int, list[Card]] = {}
    for event in events:
        match event:
            case DuelDealt():
                held = {hand.seat: list(hand.cards) for hand in event.hands}
                if [(hand.seat, len(hand.cards)) for hand in event.hands] != [(s, 2) for s in sorted(held)]:
                    return "The hands were not dealt in the order of the seats."
            case DuelHit():
                held.setdefault(event.seat, []).append(event.card)
            case Decided() if not all(could_be(held.get(hand.seat, ()), hand.cards) for hand in event.hands):
                return "The duel was decided on other cards than were dealt."
    return None
