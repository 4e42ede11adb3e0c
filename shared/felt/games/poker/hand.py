"""One hand of hold'em or Omaha, from the deal to the last payout."""

from collections import deque
from collections.abc import Mapping, Sequence
from operator import attrgetter

from msgspec import Struct

from felt.cards import Card
from felt.engine.interface.events import Event, Moved, Settled, Turn
from felt.engine.interface.game import Entrant, Luck
from felt.games.poker import events as e
from felt.games.poker.betting import Betting, Bettor
from felt.games.poker.events import Action, Forced, Street
from felt.games.poker.ranking import best_hand, place, playable

_NEXT_STREET = {0: (Street.FLOP, 3), 3: (Street.TURN, 1), 4: (Street.RIVER, 1)}  # by the size of the board
# Python 3.11 is slow to fetch an enum's member.
_FOLD, _CHECK, _CALL, _RAISE, _ANTE = Action.FOLD, Action.CHECK, Action.CALL, Action.RAISE, Forced.ANTE
_MUCKED = 10_000  # a place worse than any hand's


class Setup(Struct, frozen=True):
    """`entrants` runs from the button's left round to the button; `antes` and `blinds` are by seat.

    `posts` is what newcomers pay to be dealt in: live bets that do not change whose turn it is.

    Two fields are for imported hands. `mucks` is the seats that gave up at the showdown, in order.
    `opens_after` is the seat that acts last before the flop, if that is not the last blind's.
    """

    entrants: Sequence[Entrant]
    antes: Mapping[int, int]
    blinds: Mapping[int, int]  # in the order posted
    min_bet: int
    dead_antes: bool
    turn_seconds: float
    mucks: Sequence[int] = ()
    posts: Mapping[int, int] = {}
    opens_after: int | None = None
    hole_cards: int = 2  # with four, a hand is made as in Omaha
    pot_limit: bool = False
    muck_losers: bool = False
    all_in_face_up: bool = False
    all_in_shows: bool = False  # nobody mucks at a showdown in which a player is all-in
    dead_small_blind: int = 0  # its size, where nobody posts it


class Hand:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        bettors = [Bettor(p.seat, p.chips) for p in setup.entrants]
        self.betting = Betting(bettors, setup.min_bet, pot_limit=setup.pot_limit)
        self.board: tuple[Card, ...] = ()
        self._holes: dict[int, tuple[Card, ...]] = {}
        self._forced = deque(_forced_bets(setup))
        self._shown: set[int] = set()
        self._mucked: set[int] = set()
        self._awarded = 0
        self._final_pots: list[tuple[int, list[Bettor]]] = []
        self._unsettled = deque(sorted(setup.entrants, key=attrgetter("seat")))
        last = next(reversed([*setup.blinds]), None) if setup.opens_after is None else setup.opens_after
        self.betting.open_street(
            max(setup.blinds.values(), default=0), None if last is None else self.betting.by_seat[last]
        )
        posted = sum(
            chips for seat, kind, chips in self._forced if kind is not _ANTE and seat in setup.blinds
        )
        self.betting.unposted = max(0, setup.dead_small_blind + sum(setup.blinds.values()) - posted)

    def decide(self, turn: Turn, action: str, to: int | None, luck: Luck) -> Moved:
        assert isinstance(turn, e.HoldemTurn)
        seat, player = turn.seat, self.betting.by_seat[turn.seat]
        if action == _CHECK:
            return e.Checked(seat=seat)
        if action == _CALL:
            return e.Called(seat=seat, amount=turn.to_call, all_in=turn.to_call == player.stack)
        if action == _FOLD:
            return e.Folded(seat=seat)
        assert action == _RAISE
        turn._check_amount(action, to)
        assert to is not None
        amount, opening = to - player.street, not self.betting.bet
        return e.Raised(seat=seat, to=to, amount=amount, all_in=amount == player.stack, opening=opening)

    def proceed(self, luck: Luck) -> Event | None:
        if not self._holes:
            return deal(self.setup, luck)
        if self._awarded:
            return self._award() or self._settle()
        if self._forced:
            return self._post()
        if not (self._shown or self._mucked) and (event := self._ask() or self._return()):
            return event
        if len(self.board) in _NEXT_STREET and (event := self._turn_face_up() or self._turn(luck)):
            return event
        return self._showdown() or self._award() or self._settle()  # there may be no pot to award

    def may_show(self) -> list[int]:
        return sorted(player.seat for player in self.betting.live if player.seat not in self._shown)

    def show(self, seat: int) -> Event:
        best = best_hand(playable(self._holes[seat], self.board))
        return e.Showed(
            seat=seat, cards=self._holes[seat], hand=best.category, best=best.cards, points=best.points
        )

    def _post(self) -> Event:
        seat, kind, amount = self._forced[0]
        all_in = amount == self.betting.by_seat[seat].stack
        out_of_turn = kind is not _ANTE and seat in self.setup.posts
        return e.Posted(seat=seat, kind=kind, amount=amount, all_in=all_in, out_of_turn=out_of_turn)

    def _ask(self) -> Event | None:
        betting = self.betting
        if (player := betting.to_act()) is None:
            return None
        to_call, may_raise = betting.to_call(player), not betting.why_no_raise(player)
        least, most = betting.raise_limits(player) if may_raise else (0, 0)
        without_raising = _FOLD, _CALL if to_call else _CHECK
        return e.HoldemTurn(
            seat=player.seat,
            actions=(*without_raising, _RAISE) if may_raise else without_raising,
            seconds=self.setup.turn_seconds,
            to_call=to_call,
            min_to=least,
            max_to=most,
            pot=betting.pot,
        )

    def _return(self) -> Event | None:
        player, chips = self.betting.uncalled()
        return e.Returned(seat=player.seat, amount=chips) if chips else None

    def _turn(self, luck: Luck) -> Event | None:
        if len(self.betting.live) == 1:
            return None
        street, count = _NEXT_STREET[len(self.board)]
        cards = tuple([luck.card() for _ in range(count)])
        return e.Turned(street=street, cards=cards, board=self.board + cards, pot=self.betting.pot)

    def _next_to_show(self) -> int | None:
        live, first = self.betting.live, self.betting.aggressor
        start = live.index(first) if self.setup.muck_losers and first and not first.folded else 0
        for player in live[start:] + live[:start] if len(live) > 1 else ():
            if not (
                player.seat in self._shown or player.seat in self._mucked or player.seat in self.setup.mucks
            ):
                return player.seat
        return None

    def _turn_face_up(self) -> Event | None:
        """With cards still to come, and nobody left to bet against."""
        if not self.setup.all_in_face_up:
            return None
        if (
            sum(player.stack > 0 for player in self.betting.live) > 1
            or (seat := self._next_to_show()) is None
        ):
            return None
        return self.show(seat)

    def _showdown(self) -> Event | None:
        if (seat := self._next_to_show()) is None:
            return None
        must_show = self.setup.all_in_shows and any(not player.stack for player in self.betting.live)
        may_muck = self.setup.muck_losers and not must_show
        return e.Mucked(seat=seat) if may_muck and self._is_beaten(seat) else self.show(seat)

    def _is_beaten(self, seat: int) -> bool:
        """In every pot that it is in, by a hand that has been shown."""
        # The replay of a view lacks the cards that were mucked, and can only take them to be worse.
        own = _MUCKED if Card.HIDDEN in self._holes[seat] else self._place(seat)
        better = {rival for rival in self._shown if self._place(rival) < own}
        pots = [{player.seat for player in players} for _, players in self._pots]
        return all(seats & better for seats in pots if seat in seats)

    @property
    def _pots(self) -> list[tuple[int, list[Bettor]]]:
        """Asked for only once the betting is over."""
        self._final_pots = self._final_pots or list(self.betting.pots())
        return self._final_pots

    def _award(self) -> Event | None:
        if self._awarded == len(self._pots):
            return None
        chips, players = self._pots[self._awarded]
        places = {player.seat: self._place(player.seat) if len(players) > 1 else 0 for player in players}
        best = min(places.values())
        winners = [seat for seat, own in places.items() if own == best]
        each, odd = divmod(chips, len(winners))
        shares = tuple(e.Share(seat=seat, amount=each + (index < odd)) for index, seat in enumerate(winners))
        return e.Awarded(pot=self._awarded, amount=chips, winners=shares)

    def _place(self, seat: int) -> int:
        if seat in self._mucked:
            return _MUCKED
        if seat in self.setup.mucks:
            return _MUCKED - self.setup.mucks.index(seat)  # the last to give up had nobody left to lose to
        return place(playable(self._holes[seat], self.board))

    def _settle(self) -> Event | None:
        if not self._unsettled:
            return None
        who = self._unsettled[0]
        return who.settled(self.betting.by_seat[who.seat].stack - who.chips)

    def evolve(self, event: Event) -> None:
        betting = self.betting
        # The commonest come first, and `type` is several times as quick as `match`.
        if type(event) is e.HoldemTurn:
            pass
        elif type(event) is e.Checked:
            betting.act(betting.by_seat[event.seat])
        elif type(event) is e.Called or type(event) is e.Raised:
            betting.act(betting.by_seat[event.seat], event.amount)
        elif type(event) is e.Folded:
            betting.fold(betting.by_seat[event.seat])
        elif type(event) is e.Turned:
            self.board = event.board
            betting.open_street()
        elif type(event) is Settled:
            self._unsettled.popleft()
        elif type(event) is e.Posted:
            self._posted(event)
        elif type(event) is e.HoldemDealt:
            self._holes = {hand.seat: hand.cards for hand in event.hands}
        elif type(event) is e.Returned:
            betting.put_in(betting.by_seat[event.seat], -event.amount)
        elif type(event) is e.Showed:
            self._shown.add(event.seat)
        elif type(event) is e.Mucked:
            self._mucked.add(event.seat)
        elif type(event) is e.Awarded:
            self._awarded = event.pot + 1
            for share in event.winners:
                betting.by_seat[share.seat].stack += share.amount

    def _posted(self, event: e.Posted) -> None:
        self._forced.popleft()
        player = self.betting.by_seat[event.seat]
        self.betting.put_in(player, event.amount)
        if event.kind is _ANTE:
            player.street -= event.amount  # it is no part of a call
            if self.setup.dead_antes:
                self.betting.make_dead(player, event.amount)
        else:
            self.betting.bet = max(self.betting.bet, player.street)  # a post may be above the big blind


def deal(setup: Setup, luck: Luck) -> e.HoldemDealt:
    entrants, blinds = setup.entrants, [0, setup.dead_small_blind, *setup.blinds.values()]
    cards = [luck.card() for _ in range(setup.hole_cards * len(entrants))]
    hands = [
        e.HoleCards(seat=p.seat, name=p.name, cards=tuple(cards[index :: len(entrants)]))
        for index, p in enumerate(entrants)
    ]
    return e.HoldemDealt(hands=tuple(hands), button=entrants[-1].seat, blinds=(blinds[-2], blinds[-1]))


def _forced_bets(setup: Setup) -> list[tuple[int, Forced, int]]:
    """An ante that all pay comes before the blinds, and any other after them, as far as stacks go."""
    antes = [(seat, Forced.ANTE, chips) for seat, chips in setup.antes.items() if chips]
    small = next(iter(setup.blinds)) if len(setup.blinds) > 1 else None
    blinds = [
        (seat, Forced.SMALL_BLIND if seat == small else Forced.BIG_BLIND, chips)
        for seat, chips in setup.blinds.items()
    ]
    blinds += [
        (seat, Forced.SMALL_BLIND if chips < setup.min_bet else Forced.BIG_BLIND, chips)
        for seat, chips in setup.posts.items()
    ]
    stacks, bets = {entrant.seat: entrant.chips for entrant in setup.entrants}, []
    for seat, kind, chips in antes + blinds if len(antes) == len(stacks) else blinds + antes:
        if paid := min(chips, stacks[seat]):
            stacks[seat] -= paid
            bets.append((seat, kind, paid))
    return bets
