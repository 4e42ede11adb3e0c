"""From one hand to the next at a table: who plays, who has the blinds, and how high those are."""

from collections.abc import Sequence

from msgspec.structs import replace

from felt.engine.interface.events import Event, Moved, Turn
from felt.engine.interface.game import Carry, Entrant, Luck
from felt.engine.tournament.names import BIG_BLIND_SEAT
from felt.games.poker.blinds import (
    Lineup,
    everybody_in,
    in_tournament,
    is_between,
    moved_button,
    with_dead_button,
)
from felt.games.poker.events import Action, HoldemDealt
from felt.games.poker.hand import Hand, Setup, deal
from felt.games.poker.rules import PokerRules

_PAID_UP = "paid_up:"  # and a seat; the value is the sitting that is paid up there
_BIG_BLIND_OF = "big_blind_of:"  # and a name; the value is the seat


class HoldemRound:
    """It carries the `button`'s seat, the sitting that had the `big_blind`, and the count of `hands`.

    With a dead button it also carries the `small_blind`'s seat, and the keys that begin as above.
    """

    def __init__(self, rules: PokerRules, entrants: Sequence[Entrant], carry: Carry) -> None:
        self._rules, self._carry = rules, carry
        self._entrants = {entrant.seat: entrant for entrant in entrants}
        self._hand: Hand | None = None
        self._last_big_blind = (
            next(iter(self._carried(_BIG_BLIND_OF).items()), None) if rules.dead_button else None
        )

    def proceed(self, luck: Luck) -> Event | None:
        if self._hand:
            return self._hand.proceed(luck)
        lineup = self._next_lineup() or everybody_in(luck._pick(list(self._entrants)), self._entrants)
        dealt = deal(self._setup(lineup), luck)
        if not self._rules.dead_button:
            return dealt
        waiting = tuple(seat for seat in self._entrants if seat not in lineup.order)
        return replace(dealt, positions=lineup.positions, waiting=waiting)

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
            self._lineup = self._dead_button_lineup() or everybody_in(event.button, self._entrants)
            self._hand = Hand(self._setup(self._lineup))
        self._hand.evolve(event)

    def carry(self) -> Carry:
        order, positions, _ = self._lineup
        big = self._entrants[positions.big]
        carry = {"button": order[-1], "big_blind": big.sitting, "hands": self._carry.get("hands", 0) + 1}
        if self._rules.tournament:
            carry |= {"small_blind": positions.small, BIG_BLIND_SEAT: positions.big}
        elif self._rules.dead_button:
            carry |= {"small_blind": positions.small, _BIG_BLIND_OF + big.name: big.seat}
            paid_up = self._not_passed_by(big.seat) | {seat: self._entrants[seat].sitting for seat in order}
            carry |= {f"{_PAID_UP}{seat}": sitting for seat, sitting in sorted(paid_up.items())}
        return carry

    def _carried(self, prefix: str) -> dict[str, int]:
        return {
            key.removeprefix(prefix): value for key, value in self._carry.items() if key.startswith(prefix)
        }

    def _not_passed_by(self, big_blind: int) -> dict[int, int]:
        """Those who were paid up, and whom neither of this hand's blinds has gone by."""
        if self._last_big_blind is None:
            return {}
        _, last = self._last_big_blind
        return {
            int(seat): sitting
            for seat, sitting in self._carried(_PAID_UP).items()
            if seat.isdecimal() and is_between(int(seat), big_blind, last)
        }

    def _next_lineup(self) -> Lineup | None:
        """None for a table's first hand."""
        if (lineup := self._dead_button_lineup()) or "button" not in self._carry:
            return lineup
        entrants, carry = self._entrants, self._carry
        big_blind = next((seat for seat, e in entrants.items() if e.sitting == carry.get("big_blind")), None)
        return everybody_in(moved_button(entrants, carry["button"], big_blind), entrants)

    def _dead_button_lineup(self) -> Lineup | None:
        """None unless the last hand was played by that rule too."""
        if self._rules.tournament and BIG_BLIND_SEAT in self._carry:
            last_big = self._carry[BIG_BLIND_SEAT]
            return in_tournament(self._entrants, (self._carry.get("small_blind", last_big), last_big))
        if not (self._rules.dead_button and self._last_big_blind):
            return None
        entrants, carry, (name, big_blind) = self._entrants, self._carry, self._last_big_blind
        return with_dead_button(
            names={seat: entrant.name for seat, entrant in entrants.items()},
            last_blinds=(carry.get("small_blind", big_blind), big_blind),
            last_big_blind=name,
            paid_up={seat for seat, e in entrants.items() if carry.get(f"{_PAID_UP}{seat}") == e.sitting},
            would_post={seat for seat, entrant in entrants.items() if entrant._posts},
        )

    def _setup(self, lineup: Lineup) -> Setup:
        rules, small, big = self._rules, lineup.positions.small, lineup.positions.big
        small_blind, big_blind = rules.blinds(self._carry.get("hands", 0))
        is_dead = small not in lineup.order
        return Setup(
            entrants=[self._entrants[seat] for seat in lineup.order],
            antes=dict.fromkeys(lineup.order, rules.ante) if rules.ante else {big: rules.big_blind_ante},
            blinds={big: big_blind} if is_dead else {small: small_blind, big: big_blind},
            min_bet=big_blind,
            dead_antes=not rules.ante,
            turn_seconds=rules.turn_seconds,
            posts=dict.fromkeys(lineup.posting, big_blind),
            hole_cards=rules._hole_cards,
            pot_limit=rules._pot_limit,
            muck_losers=rules.muck_losers,
            all_in_face_up=rules.all_in_face_up,
            all_in_shows=rules.tournament,
            dead_small_blind=small_blind if is_dead else 0,
        )
