"""Whose turn it is, what they may bet, and what the pots are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

_STREET = attrgetter("street")


@dataclass(slots=True, eq=False)
class Bettor:
    seat: int
    stack: int
    street: int = 0  # in front of them now
    total: int = 0  # over the hand, as far as it counts towards side pots
    folded: bool = False
    acted_at: int | None = None  # the bet to match when they last acted on this street


class Betting:
    """`players` runs from the button's left round to the button."""

    def __init__(self, players: Sequence[Bettor], min_bet: int, *, pot_limit: bool = False) -> None:
        self.players = players
        self.by_seat = {player.seat: player for player in players}
        self.live = [player for player in players if not player.folded]
        self.dead = 0  # antes that buy no share of a side pot
        self._totals = sum([player.total for player in players])
        self.bet = 0  # to match on this street
        self.unposted = 0  # of short or dead blinds, which the pot limit counts as paid before the flop
        self.aggressor: Bettor | None = None  # the last to bet or raise on this street
        self._pot_limit = pot_limit
        self._min_bet = self._full_raise = min_bet
        self._next = 0

    @property
    def pot(self) -> int:
        return self.dead + self._totals

    def open_street(self, bet: int = 0, after: Bettor | None = None) -> None:
        """Before the flop the bet is the full big blind, however short its poster is."""
        self.bet, self._full_raise = bet, max(bet, self._min_bet)
        self._next = self.players.index(after) + 1 if after else 0
        self.unposted, self.aggressor = 0, None
        for player in self.players:
            player.street, player.acted_at = 0, None

    def put_in(self, player: Bettor, chips: int) -> None:
        player.stack -= chips
        player.street += chips
        player.total += chips
        self._totals += chips

    def make_dead(self, player: Bettor, chips: int) -> None:
        """Of what they have put in."""
        player.total -= chips
        self._totals -= chips
        self.dead += chips

    def act(self, player: Bettor, chips: int = 0) -> None:
        if chips:
            self.put_in(player, chips)
        if player.street > self.bet:
            self._full_raise = max(self._full_raise, player.street - self.bet)
            self.aggressor, self.bet = player, player.street
        player.acted_at = self.bet
        self._next = self.players.index(player) + 1

    def fold(self, player: Bettor) -> None:
        self.act(player)
        player.folded, self.live = True, [other for other in self.live if other is not player]

    def to_act(self) -> Bettor | None:
        players, count = self.players, len(self.players)
        for index in range(self._next - count, self._next):  # once round the table
            player = players[index]
            if (player.acted_at is None or player.street < self.bet) and player.stack and not player.folded:
                return player if self._has_opposition(player) else None
        return None

    def _has_opposition(self, player: Bettor) -> bool:
        """Whether anyone is left to bet against, or has bet more."""
        for other in self.live:
            if other is not player and (other.stack or other.street > player.street):
                return True
        return False

    def to_call(self, player: Bettor) -> int:
        owed = self.bet - player.street
        return owed if owed < player.stack else player.stack

    def why_no_raise(self, player: Bettor) -> str | None:
        if player.street + player.stack <= self.bet:
            return "a call takes the whole stack"
        if player.acted_at is not None and self.bet - player.acted_at < self._full_raise:
            return "a short all-in does not reopen the betting"
        for other in self.live:
            if other is not player and other.street + other.stack > self.bet:
                return None
        return "nobody has chips left to call a raise"

    def raise_limits(self, player: Bettor) -> tuple[int, int]:
        """A short all-in is always allowed. A raise of the pot is by what the pot holds after a call."""
        least, most = self.bet + self._full_raise, player.street + player.stack
        if self._pot_limit:
            most = min(most, max(least, self.bet + self.pot + self.unposted + self.to_call(player)))
        return least if least < most else most, most

    def uncalled(self) -> tuple[Bettor, int]:
        *_, second, first = sorted(self.players, key=_STREET)
        return first, first.street - second.street

    def pots(self) -> Iterator[tuple[int, list[Bettor]]]:
        """The main pot and then each side pot, with those who contest it."""
        levels, below, dead = sorted({player.total for player in self.live}), 0, self.dead
        for level in levels:
            top = level if level < levels[-1] else self.pot  # what a folded player put in beyond all stays in
            if chips := dead + sum(max(0, min(player.total, top) - below) for player in self.players):
                yield chips, [player for player in self.live if player.total >= level]
            below, dead = level, 0
