"""From one hand to the next at a table: where the button goes, and how high the blinds are."""

from collections.abc import Sequence

from felt.engine.interface.events import Event, Moved, Turn
from felt.engine.interface.game import Carry, Entrant, Luck
from felt.games.poker.dealing import blind_posters, from_left_of, moved_button
from felt.games.poker.events import Action, HoldemDealt
from felt.games.poker.hand import Hand, Setup
from felt.games.poker.rules import PokerRules


class HoldemRound:
    """It carries the `button`'s seat, the sitting that had the `big_blind`, and the count of `hands`."""

    def __init__(self, rules: PokerRules, entrants: Sequence[Entrant], carry: Carry) -> None:
        self._rules, self._entrants, self._carry = rules, entrants, carry
        self._hand: Hand | None = None

    def proceed(self, luck: Luck) -> Event | None:
        return (self._hand or Hand(self._setup(self._button(luck)))).proceed(luck)

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        assert self._hand is not None
        return self._hand.decide(turn, action, to, luck)

    def default_action(self, turn: Turn, *, leaving: bool) -> str:
        return Action.CHECK if Action.CHECK in turn.actions and not leaving else Action.FOLD

    def may_show(self) -> Sequence[int]:
        assert self._hand is not None
        return self._hand.may_show()

    def show(self, seat: int) -> Event:
        assert self._hand is not None
        return self._hand.show(seat)

    def evolve(self, event: Event) -> None:
        if self._hand is None:
            assert isinstance(event, HoldemDealt)
            self._hand = Hand(self._setup(event.button))
        self._hand.evolve(event)

    def carry(self) -> Carry:
        assert self._hand is not None
        order = self._hand.setup.entrants
        return {
            "button": order[-1].seat,
            "big_blind": blind_posters(order)[1].sitting,
            "hands": self._carry.get("hands", 0) + 1,
        }

    def _button(self, luck: Luck) -> int:
        if "button" not in self._carry:
            return luck._pick([entrant.seat for entrant in self._entrants])
        big_blind = next((e.seat for e in self._entrants if e.sitting == self._carry.get("big_blind")), None)
        return moved_button([entrant.seat for entrant in self._entrants], self._carry["button"], big_blind)

    def _setup(self, button: int) -> Setup:
        rules, by_seat = self._rules, {entrant.seat: entrant for entrant in self._entrants}
        order = [by_seat[seat] for seat in from_left_of(button, list(by_seat))]
        small, big = blind_posters(order)
        small_blind, big_blind = rules.blinds(self._carry.get("hands", 0))
        return Setup(
            entrants=order,
            antes={entrant.seat: rules.ante for entrant in order}
            if rules.ante
            else {big.seat: rules.big_blind_ante},
            blinds={small.seat: small_blind, big.seat: big_blind},
            min_bet=big_blind,
            dead_antes=not rules.ante,
            turn_seconds=rules.turn_seconds,
            hole_cards=rules._hole_cards,
            pot_limit=rules._pot_limit,
            muck_losers=rules.muck_losers,
            all_in_face_up=rules.all_in_face_up,
        )
