"""What a match does only in poker: scoring an all-in by its equity, and writing hands as PHH."""

from collections.abc import Sequence

from msgspec.structs import replace

from felt.engine.interface.events import Event, Moved, Settled
from felt.engine.interface.rules import Rules
from felt.games.poker import events as e
from felt.games.poker.betting import Betting, Bettor
from felt.games.poker.equity import equities
from felt.games.poker.phh.export import write_hand
from felt.games.poker.rules import PokerRules

# Every turn and river, or before the flop a sample, which leaves a thousandth of one board's variance.
_BOARDS = 1000


def is_poker(rules: Rules) -> bool:
    return isinstance(rules, PokerRules)


def expected_nets(events: Sequence[Event], parts: int) -> dict[int, int] | None:
    """By seat, in `parts` of a chip, so that they sum to exactly 0. None unless cards came after the betting.

    `events` are a hand's own, with every card, from stacks that were all the same.
    """
    last = max((at for at, event in enumerate(events) if isinstance(event, Moved)), default=0)
    if not any(type(event) is e.Turned for event in events[last:]):
        return None
    dealt = events[0]
    assert isinstance(dealt, e.HoldemDealt)
    players, antes = {hand.seat: Bettor(hand.seat, 0) for hand in dealt.hands}, {}
    for event in events:
        match event:
            case e.Posted(kind=e.Forced.ANTE):
                antes[event.seat] = event.amount
            case e.Posted() | e.Called() | e.Raised():
                players[event.seat].total += event.amount
            case e.Returned():
                players[event.seat].total -= event.amount
            case e.Folded():
                players[event.seat].folded = True
    betting = Betting(list(players.values()), min_bet=0)
    betting.dead = sum(antes.values())
    pots = [(chips * parts, [player.seat for player in among]) for chips, among in betting.pots()]
    board = [card for event in events[:last] if isinstance(event, e.Turned) for card in event.cards]
    hands = {hand.seat: hand.cards for hand in dealt.hands}  # folded ones too, since their cards cannot come
    shares = equities(hands, board, [seats for _, seats in pots], _BOARDS * len(hands))
    nets = {seat: -parts * (player.total + antes.get(seat, 0)) for seat, player in players.items()}
    for (pot, seats), share in zip(pots, shares, strict=True):
        won = [round(pot * share[seat]) for seat in seats[1:]]
        for seat, amount in zip(seats, [pot - sum(won), *won], strict=True):
            nets[seat] += amount
    return nets


def as_phh(events: Sequence[Event], names: Sequence[str], deal: int) -> str:
    """With the bots' own names, by seat. Its field `hand` is the deal's number."""
    named = [
        replace(event, name=names[event.seat]) if isinstance(event, Settled) else replace(event, round=deal)
        for event in events
    ]
    return write_hand(named) or ""
