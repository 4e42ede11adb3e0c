"""A seat's `View`, from the events that a table has sent it in this round."""

from collections.abc import Sequence

from felt.engine.events import TABLE_EVENTS, Bought, Joined, Left, Readied, RoundOpened
from felt.engine.interface.events import Dealt, Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt.engine.interface.view_maker import ViewMaker, view_to_bet
from felt.engine.registry import installed_games

_NOT_THE_GAMES = frozenset(TABLE_EVENTS)


def view_at(rules: Rules, turn: Turn, events: Sequence[Event]) -> View:
    """`events` is the round so far. The turn may be among them, and what follows it is left out."""
    deal = next((index for index, event in enumerate(events) if isinstance(event, Dealt)), len(events))
    dealt = events[deal] if deal < len(events) else None
    seats = [hand.seat for hand in dealt.hands] if isinstance(dealt, Dealt) else []
    game = installed_games().get(rules.game)
    maker = (game._views if game else ViewMaker)(
        rules, *only_seats(_players(events[:deal]), [turn.seat, *seats])
    )
    for event in events[deal:]:
        if event == turn:
            break
        if type(event) not in _NOT_THE_GAMES:
            maker.see(event)
    maker.see(turn)
    return maker.view(turn)


def view_before_deal(rules: Rules, seat: int, events: Sequence[Event]) -> View:
    players = _players(events)
    names, chips, _ = only_seats(players, [seat, *players])
    return view_to_bet(rules, seat, names, chips)


def _players(events: Sequence[Event]) -> dict[int, tuple[str, int, int]]:
    """The name, the stack and the bet, by seat."""
    players: dict[int, tuple[str, int, int]] = {}
    for event in events:
        if type(event) is RoundOpened:
            players = {seated.seat: (seated.name, seated.chips, 0) for seated in event.seats}
        elif type(event) is Joined:
            players[event.seat] = event.name, event.chips, 0
        elif type(event) is Readied and event.seat in players:
            players[event.seat] = *players[event.seat][:2], event.bet
        elif type(event) is Bought and event.seat in players:
            name, _, bet = players[event.seat]
            players[event.seat] = name, event.chips, bet
        elif type(event) is Left:
            players.pop(event.seat, None)
    return players


def only_seats(
    players: dict[int, tuple[str, int, int]], seats: Sequence[int]
) -> tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...]]:
    """The names, stacks and bets as a view has them: up to the last of `seats`, and blank for any other."""
    rows = [
        players[seat] if seat in seats and seat in players else ("", 0, 0) for seat in range(max(seats) + 1)
    ]
    names, chips, bets = zip(*rows, strict=True)
    return names, chips, bets
