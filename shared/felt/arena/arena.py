"""A game's rounds, played in the caller's process by the code that the dealer runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from random import Random, SystemRandom
from typing import Any, Self

from felt.arena.bots import load_bot
from felt.arena.round_log import Opening, RoundLog
from felt.arena.seated_bots import SeatedBots
from felt.arena.setting import (
    RulesAsked,
    Seating,
    for_each_seat,
    read_names,
    read_rules,
    read_stacks,
    usual_stack,
    whole_number,
)
from felt.arena.shoe import SeededShoe
from felt.base.errors import BadInputError, Code, FeltError, RefusedError
from felt.base.records import encode
from felt.cards import parse_cards
from felt.engine.dealing import dealing_of
from felt.engine.interface.bot import Bot, Choice, read_choice, whole_chips
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.interface.game import Carry
from felt.engine.interface.view import View
from felt.engine.interface.view_maker import view_to_bet
from felt.engine.moves import checked_bet
from felt.engine.registry import game_named
from felt.engine.seat_views import only_seats
from felt.engine.views import view as seen_by

_MOST_EVENTS_AT_ONCE = 1000
_MOST_REDEALS = 100_000
_REBUILT = frozenset(("_game", "_play", "_views", "_log", "_loaded"))  # in a copy

Bets = int | Sequence[int] | Callable[[View], int]


class Arena:
    """`rules` is a preset's name, or a mapping such as `{"base": "holdem", "ante": 1}`.

    `players` is their number, or their names. Every round starts from `stacks`: one number for all, or one
    for each seat. The button and the shoe go on from round to round, as at a table.
    """

    def __init__(
        self,
        rules: RulesAsked,
        players: int | Sequence[str] = 2,
        seed: int | None = None,
        *,
        stacks: int | Sequence[int] | None = None,
    ) -> None:
        self._rules_name, read = read_rules(rules)
        self.rules: Any = read
        self.names: tuple[str, ...] = read_names(read, players)
        self._game = game_named(read.game)
        self._loaded: dict[tuple[int, str], Bot] = {}  # by seat, and by name or path
        self._usual = self._seating(usual_stack(read) if stacks is None else stacks)
        self._begin(SystemRandom().getrandbits(64) if seed is None else seed)

    def _begin(self, seed: int) -> None:
        self._shoe = SeededShoe(self.rules, whole_number(seed, "A seed"))
        self._opening = Opening(round=0, seq=1, entrants=(), carry={}, shuffled=False, position=0)
        self._carry: Carry = {}
        self._log: RoundLog | None = None
        self._played: list[Event] = []
        self.view: View | None = None  # of whoever is to act
        self.nets: tuple[int, ...] | None = None  # by seat, once the round is over

    def _seating(self, stacks: int | Sequence[int]) -> Seating:
        return Seating(self.rules, self.names, read_stacks(self.rules, stacks, len(self.names)))

    def reset(
        self,
        *,
        seed: int | None = None,
        stacks: int | Sequence[int] | None = None,
        bets: Bets | None = None,
        button: int | None = None,
        cards: str | Iterable[str] | None = None,
    ) -> View | None:
        """Start a round. None if it is over before anyone has a move, as after a natural at blackjack.

        With a `seed` it is the first round of a new arena with that seed. `stacks` are for this round only.
        `bets` is one for all, one for each seat, or a bot's `bet`. `cards` go on top of a fresh shoe.
        """
        seating = self._usual if stacks is None else self._seating(stacks)
        if button is not None and whole_number(button, "The button") not in seating.seats:
            raise BadInputError(f"The button goes to one of the seats {seating.seats}, and not to {button}.")
        top = None if cards is None else parse_cards(cards if isinstance(cards, str) else " ".join(cards))
        if seed is not None:
            self._begin(seed)
        self._open(seating, self._carry if button is None else {}, fresh=top is not None)
        self._shoe.picked = None if button is None else int(button)
        if top:
            self._shoe.stack(top)
        if bets is not None:
            self._take_bets(bets)
        return self._deal()

    def _open(self, seating: Seating, carry: Carry, *, fresh: bool) -> None:
        last, shuffled = self._opening, self._shoe.open_round(fresh=fresh)
        seq = last.seq + (len(self._log.events) if self._log else 0)
        self._opening = Opening(last.round + 1, seq, seating.entrants, carry, shuffled, self._shoe.position)
        self._seated, self._bets, self._played = seating, seating.bets, []
        self._log = self.view = self.nets = None

    def _take_bets(self, bets: Bets) -> None:
        seating, taken = self._seated, list(self._bets)
        named = () if callable(bets) else for_each_seat(bets, len(self.names), "bet")
        for seat in seating.seats if self.rules.bet_limits()[1] else ():
            bet = named[seat] if named else bets(view_to_bet(self.rules, seat, self.names, seating.chips))  # type: ignore[operator]
            taken[seat] = checked_bet(self.rules, whole_chips(bet), seating.chips[seat])
        self._bets = tuple(taken)
        self._opening.entrants = [replace(each, bet=taken[each.seat]) for each in seating.entrants]
        self._log = None  # which had the smallest

    def _start(self) -> None:
        self._play = self._game.start(self.rules, self._opening.entrants, self._opening.carry)

    def _follow(self, dealt: Event | None) -> None:
        assert isinstance(dealt, Dealt), "a round begins with its Dealt event"
        by_seat = self.names, self._seated.chips, self._bets
        if len(dealt.hands) < len(self.names):
            players = dict(enumerate(zip(*by_seat, strict=True)))
            by_seat = only_seats(players, [hand.seat for hand in dealt.hands])
        self._views = self._game._views(self.rules, *by_seat)

    def _deal(self) -> View | None:
        self._start()
        self._follow(dealt := self._play.proceed(self._shoe))
        self._nets = [0] * len(self.names)
        return self._proceed(dealt)

    def step(self, action: Choice, to: int | None = None) -> View | None:
        """Move for whoever is to act. None once the round is over. A refused move changes nothing."""
        if self.view is None:
            raise RefusedError(Code.NOT_NOW, "No move is awaited; reset() starts a round.")
        if not isinstance(action, str):
            action, to = read_choice(action)
        elif to is not None:
            to = whole_chips(to)
        self._game._check_move(self._turn, action, to)
        return self._proceed(self._play.decide(self._turn, action, to, self._shoe))

    def _proceed(self, event: Event | None) -> View | None:
        play, views, played = self._play, self._views, self._played
        limit = len(played) + _MOST_EVENTS_AT_ONCE
        while event is not None:
            play.evolve(event)
            views.see(event)
            played.append(event)
            if isinstance(event, Turn):
                self._turn, self.view = event, views.view(event)
                return self.view
            if isinstance(event, Settled):
                self._nets[event.seat] = event.net
            assert len(played) < limit, "A round never ends; does evolve take in each event?"
            event = play.proceed(self._shoe)
        self.view, self.nets, self._carry = None, tuple(self._nets), play.carry()
        return None

    @property
    def default_action(self) -> str:
        """What a table does for whoever is to act, when their time runs out."""
        if self.view is None:
            raise RefusedError(Code.NOT_NOW, "No move is awaited; reset() starts a round.")
        return str(self._play.default_action(self._turn, leaving=False))

    @property
    def stacks(self) -> tuple[int, ...]:
        """What the round began with; and once it is over, what it left."""
        chips = self._seated.chips if self._opening.round else self._usual.chips
        return tuple(map(sum, zip(chips, self.nets, strict=True))) if self.nets else chips

    @property
    def events(self) -> tuple[Event, ...]:
        """The round so far, as a table would log it, with every card that has been dealt."""
        return tuple(self._logged())

    def seen(self, seat: int | None, start: int = 0) -> list[Event]:
        """`events[start:]`, as that seat sees them, or with None as a spectator does."""
        name = None if seat is None else self.names[seat]
        return [seen_by(event, name) for event in self._logged()[start:]]

    def log(self) -> str:
        """The round so far, as `felt export` writes it. The logs of many rounds may be joined in one file."""
        lines = b"\n".join(map(encode, self._logged())).decode()
        return lines and lines[:-1] + ',"end":true}\n'

    def _logged(self) -> Sequence[Event]:
        if not self._opening.round:
            return ()
        if self._log is None:
            self._log = RoundLog(self.rules, self._rules_name, self._opening, self._shoe)
        self._log.catch_up(self._played)
        return self._log.events

    def play(self, *bots: object, **options: Any) -> tuple[int, ...]:
        """One round between these, seat by seat; returns `nets`. The `options` are those of `reset`.

        Each is what `load_bot` takes. A file or a name is loaded once for each seat, and then kept.
        """
        if len(bots) != len(self.names):
            raise BadInputError(f"Give {len(self.names)} bots, one for each seat, and not {len(bots)}.")
        seated = SeatedBots(
            {seat: self._load(seat, bot) for seat, bot in enumerate(bots)}, self.rules, self.seen
        )
        with seated.answerable():
            view = self.reset(**{"bets": seated.bet, **options})
            while view:
                view = self.step(seated.act(view))
        seated.show_the_end()
        assert self.nets is not None
        return self.nets

    def _load(self, seat: int, bot: object) -> Bot:
        if not isinstance(bot, str | PathLike):
            return load_bot(bot)
        if (key := (seat, str(bot))) not in self._loaded:
            self._loaded[key] = load_bot(bot)
        return self._loaded[key]

    def copy(self, seed: int | None = None) -> Self:
        """An arena that goes on from here by itself, with the same cards.

        With a `seed`, every card that whoever is to act has not seen is dealt afresh, so that a search in the
        copy cannot cheat. Their view stays as it is.
        """
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        if seed is not None:
            twin._redeal(self, whole_number(seed, "A seed"))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _REBUILT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A round is made again from its events, as the dealer does after a crash."""
        vars(self).update(state)
        self._game, self._log, self._loaded = game_named(self.rules.game), None, {}
        self._shoe, self._played = self._shoe.copy(), list(self._played)
        if self.view is not None:
            self._start()
            self._follow(self._played[0])
            self._nets = list(state["_nets"])
            for event in self._played:
                self._play.evolve(event)
                self._views.see(event)

    def _redeal(self, real: Self, seed: int) -> None:
        """The round is played again with other hidden cards, until they fit all that the seat has seen."""
        if real.view is None:
            self._shoe.reseed(seed)
            return
        name, chance = self.names[real.view.seat], Random(seed)
        seen = [seen_by(event, name) for event in real._played]
        known = dealing_of(self._game).order(seen)
        moves = [(str(event.action), event._to()) for event in seen if isinstance(event, Moved)]
        for _ in range(_MOST_REDEALS):
            self._shoe, self._played = real._shoe.rewound(self._opening.position, known, chance), []
            try:
                self._deal()
                for action, to in moves:
                    self.step(action, to)
            except RefusedError:
                continue
            if [seen_by(event, name) for event in self._played] == seen:
                return
        raise FeltError(f"No other deal was found that fits what {name} has seen.")
