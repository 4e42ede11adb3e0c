"""Writing a player's hand in the text of PokerStars, which trackers and replayers import."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256

from felt.cards import Card
from felt.engine.events import Placed
from felt.engine.interface.events import Event, Moved
from felt.engine.tournament.events import LevelSet
from felt.engine.tournament.names import first_table
from felt.games.poker import events as e
from felt.games.poker.finished_hand import FinishedHand, finished_hand
from felt.games.poker.pokerstars_words import described, escaped, ordinal, roman
from felt.games.poker.ranking import best_hand, playable

_GAMES = {"holdem": "Hold'em No Limit", "omaha": "Omaha Pot Limit"}
_POSTS = {e.Forced.ANTE: "the ante", e.Forced.SMALL_BLIND: "small blind", e.Forced.BIG_BLIND: "big blind"}
_ALL_IN = " and is all-in"


class HandWriter:
    """For one table's rounds, in order.

    `room` is the room's id, `title` is what to call the table, and `dated` puts an event's `at` in words.
    """

    def __init__(self, room: str, title: str, dated: Callable[[int], str]) -> None:
        self._room, self._title, self._dated = room, title, dated
        self._first_round = 0  # of the freezeout in play
        self._level = 1  # of a tournament of many tables

    def note_level(self, events: Sequence[Event]) -> None:
        """After each round, even one that the player did not see: a new level begins with the next."""
        for event in events:
            if isinstance(event, LevelSet):
                self._level = event.level

    def write(self, events: Sequence[Event]) -> str | None:
        """One round as one player saw it. None unless they were dealt a hand that was played to its end."""
        if (hand := finished_hand(events)) is None:
            return None
        if (own := next((hole for hole in hand.dealt.hands if Card.HIDDEN not in hole.cards), None)) is None:
            return None
        return "".join(f"{line}\n" for line in (*self._heading(hand), *_Text(hand, own).lines()))

    def _heading(self, hand: FinishedHand) -> Iterator[str]:
        rules, dealt, table = hand.rules, hand.dealt, f"{self._room} {hand.start.table}"
        # The second of the deal comes first, so only hands of one second could clash, and never at one table.
        number = dealt.at // 1000 * 10**8 + (_hashed(table) + dealt.round) % 10**8
        game, blinds = _GAMES[rules.game], f"({dealt.blinds[0]}/{dealt.blinds[1]})"
        if rules.freezeout or rules.tournament:
            name, level = self._tournament(hand)
            tournament, entry = _hashed(f"{self._room} {name}") % 10**15, rules.buy_in_limits()[0]
            event = f"Tournament #{tournament}, {entry}+0 {game} - Level {roman(level)} {blinds}"
            place = f"'{tournament} {hand.start.table.partition('.')[2] or 1}' {rules.seats}-max"
        else:
            event, place = f" {game} {blinds}", f"'{escaped(self._title)}' {rules.seats}-max (Play Money)"
        yield f"PokerStars Hand #{number}: {event} - {self._dated(dealt.at)}"
        yield f"Table {place} Seat #{dealt.button + 1} is the button"

    def _tournament(self, hand: FinishedHand) -> tuple[str, int]:
        """What tells it from the room's others, and its level."""
        if hand.rules.tournament:
            return first_table(hand.start.table), self._level
        played = hand.start.carry.get("hands", 0)
        if not (played and self._first_round):  # it is remembered, as a round of mere talk has no hand
            self._first_round = hand.dealt.round - played
        return f"{hand.start.table} {self._first_round}", played + 1 if hand.rules.blind_step else 1


def _hashed(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest())


def _cards(cards: Sequence[Card]) -> str:
    return f"[{' '.join(cards)}]"


class _Text:
    """All that follows the heading. The summary is made of what the earlier parts note as they go."""

    def __init__(self, hand: FinishedHand, own: e.HoleCards) -> None:
        self._hand, self._own = hand, own
        self._names = {seat: escaped(result.name) for seat, result in sorted(hand.results.items())}
        self._awards = [event for event in hand.events if isinstance(event, e.Awarded)]
        self._board: tuple[Card, ...] = ()
        self._bets: Counter[int] = Counter()  # on this street
        self._folds: dict[int, str] = {}  # when each was
        self._won: Counter[int] = Counter()

    def lines(self) -> Iterator[str]:
        for seat, name in self._names.items():
            result = self._hand.results[seat]
            yield f"Seat {seat + 1}: {name} ({result.chips - result.net} in chips)"
        yield from self._posts()
        yield "*** HOLE CARDS ***"
        yield f"Dealt to {self._names[self._own.seat]} {_cards(self._own.cards)}"
        yield from self._streets()
        yield from self._ending()
        if self._hand.rules.freezeout:  # with many tables, places and prizes are decided after the hand
            yield from self._places()
        yield from self._summary()

    def _posts(self) -> Iterator[str]:
        """Antes are written first, even one that the big blind paid last."""
        posts = [event for event in self._hand.events if isinstance(event, e.Posted)]
        posts.sort(key=lambda post: post.kind is not e.Forced.ANTE)
        last, all_in = {post.seat: post for post in posts}, {post.seat for post in posts if post.all_in}
        for post in posts:
            if post.kind is not e.Forced.ANTE:
                self._bets[post.seat] = post.amount
            ending = _ALL_IN if post.seat in all_in and post is last[post.seat] else ""
            yield f"{self._names[post.seat]}: posts {_POSTS[post.kind]} {post.amount}{ending}"

    def _streets(self) -> Iterator[str]:
        street = e.Street.PREFLOP
        for event in self._hand.events:
            match event:
                case Moved():
                    yield f"{self._names[event.seat]}: {self._move(event, street)}"
                case e.Returned():
                    yield f"Uncalled bet ({event.amount}) returned to {self._names[event.seat]}"
                case e.Turned():
                    cards = " ".join(_cards(cards) for cards in (self._board, event.cards) if cards)
                    yield f"*** {event.street.upper()} *** {cards}"
                    street, self._board, self._bets = event.street, event.board, Counter()

    def _move(self, move: Moved, street: e.Street) -> str:
        match move:
            case e.Raised():
                by = move.to - max(self._bets.values(), default=0)
                words = f"bets {move.to}" if move.opening else f"raises {by} to {move.to}"
            case e.Called():
                words = f"calls {move.amount}"
            case e.Folded():
                before_flop = "before Flop" if self._bets[move.seat] else "before Flop (didn't bet)"
                self._folds[move.seat] = f"on the {street.title()}" if self._board else before_flop
                return "folds"
            case _:
                return "checks"
        self._bets[move.seat] += move.amount
        return words + _ALL_IN if move.all_in else words

    def _ending(self) -> Iterator[str]:
        live = [seat for seat in self._names if seat not in self._folds]
        if len(live) == 1:
            yield from self._payouts()
            yield self._show(live[0], otherwise="doesn't show hand")
            return
        yield "*** SHOW DOWN ***"  # the only place that the format has for hands that were turned up early
        for event in self._hand.events:
            if isinstance(event, e.Showed | e.Mucked):
                yield self._show(event.seat, otherwise="mucks hand")
        yield from self._payouts()

    def _show(self, seat: int, otherwise: str) -> str:
        cards = self._hand.shown.get(seat)
        words = f"shows {_cards(cards)} ({self._made(cards)})" if cards else otherwise
        return f"{self._names[seat]}: {words}"

    def _made(self, cards: Sequence[Card]) -> str:
        return described(best_hand(playable(cards, self._board)))

    def _payouts(self) -> Iterator[str]:
        for award in reversed(self._awards):
            for share in award.winners:
                self._won[share.seat] += share.amount
                if share.amount:
                    yield f"{self._names[share.seat]} collected {share.amount} from {self._pot_name(award)}"

    def _pot_name(self, award: e.Awarded) -> str:
        if award.pot == 0:
            return "pot" if len(self._awards) == 1 else "main pot"
        return "side pot" if len(self._awards) == 2 else f"side pot-{award.pot}"

    def _places(self) -> Iterator[str]:
        for event in self._hand.events:
            if isinstance(event, Placed) and event.place == 1:
                prize = self._hand.results[event.seat].chips
                yield f"{escaped(event.name)} wins the tournament and receives {prize} - congratulations!"
            elif isinstance(event, Placed):
                yield f"{escaped(event.name)} finished the tournament in {ordinal(event.place)} place"

    def _summary(self) -> Iterator[str]:
        hand, awards = self._hand, self._awards
        yield "*** SUMMARY ***"
        parts = "".join(f" {self._pot_name(award).capitalize()} {award.amount}." for award in awards)
        yield f"Total pot {self._won.total()}{parts if len(awards) > 1 else ''} | Rake 0"
        if self._board:
            yield f"Board {_cards(self._board)}"
        roles = {"button": hand.dealt.button, "small blind": hand.small_blind, "big blind": hand.big_blind}
        for seat, name in self._names.items():
            role = "".join(f" ({role})" for role, holder in roles.items() if holder == seat)
            yield f"Seat {seat + 1}: {name}{role} {self._fate(seat)}"

    def _fate(self, seat: int) -> str:
        won = self._won[seat]
        if seat in self._folds:
            return f"folded {self._folds[seat]}"
        if len(self._folds) == len(self._names) - 1:
            return f"collected ({won})"
        if cards := self._hand.shown.get(seat):
            return f"showed {_cards(cards)} and {f'won ({won})' if won else 'lost'} with {self._made(cards)}"
        return f"mucked {_cards(self._own.cards)}" if seat == self._own.seat else "mucked"
