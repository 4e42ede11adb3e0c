"""The values of the legal moves, the chart and the house edge.

What needs numpy is imported only once there is something to compute, since most processes never do.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from felt.base.errors import BadInputError, shown, unknown
from felt.cards.odds.ranks import RANKS, TEN, VALUES, Hand, Shoe, count, fresh_shoe, without
from felt.cards.totals import POINTS
from felt.engine.interface.bot import Cache
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt.engine.registry import presets
from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules, Surrender
from felt.games.blackjack.strategy.chart import Column, edge_pct, playing_rules
from felt.games.blackjack.strategy.notation import read_cards, read_shoe

_CHART_VERSION = 1  # raise it with any change to what a column holds


def move_values(
    rules: Rules | str, hand: str | Iterable[str], up: str, shoe: Mapping[str, int] | None = None
) -> dict[str, float]:
    """The exact value, in bets, of each legal move with a blackjack hand that has not been split.

    `rules` is a table's, or a preset's name. `shoe` counts each rank before the hand and the up card left it;
    by default it is fresh. Where the dealer peeks, the values take it that there was no natural.
    """
    table = blackjack_rules(rules)
    counts = None if shoe is None else read_shoe(shoe.items())
    return hand_values(table, *read_deal(table, hand, up, counts))


def house_edge(rules: Rules | str) -> float:
    """The house edge in percent, for the best play from a fresh shoe. The first call takes seconds."""
    return best_edge_pct(blackjack_rules(rules))


def best_edge_pct(rules: BlackjackRules, cache: Cache | None = None) -> float:
    return edge_pct([column(rules, up, cache).best_value for up in VALUES])


def edge_so_far(rules: BlackjackRules, cache: Cache) -> Iterator[float]:
    by_up_card = [0.0] * len(VALUES)
    for up in VALUES:
        by_up_card[up - 1] = column(rules, up, cache).best_value
        yield edge_pct(by_up_card)


@lru_cache(maxsize=640)
def column(rules: BlackjackRules, up: int, cache: Cache | None = None) -> Column:
    """Each up card is kept apart, so that a bot's first move waits for a tenth of a chart."""
    rules = playing_rules(rules)

    def compute() -> Column:
        from felt.games.blackjack.strategy.chart_solver import best_column

        return best_column(rules, up)

    key = f"{_CHART_VERSION} {up} {rules.model_dump_json()}"
    return cache(key, Column, compute) if cache else compute()


def blackjack_rules(rules: Rules | str, name: str = "") -> BlackjackRules:
    if isinstance(rules, str):
        if rules not in presets():
            raise unknown("preset", rules, presets())
        return blackjack_rules(presets()[rules], rules)
    if not isinstance(rules, BlackjackRules):
        raise BadInputError(
            f"Only blackjack can be analysed, and {shown(name) if name else 'this table'} plays {rules.game}."
        )
    return rules


def read_deal(
    rules: BlackjackRules, hand: str | Iterable[str], up: str, shoe: Shoe | None
) -> tuple[Hand, int, Shoe]:
    """The hand, the up card and the cards left."""
    cards, ups = read_cards(hand), read_cards(up)
    if len(ups) != 1:
        raise BadInputError(f"The dealer shows one card, such as T or 6, not {shown(up)}.")
    written = shown(" ".join(RANKS[card - 1] for card in cards))
    if len(cards) < 2:
        raise BadInputError(f'A hand has two cards or more, such as "T 6", not {written}.')
    left = without(fresh_shoe(rules.decks) if shoe is None else shoe, cards + ups)
    if sum(cards) > 21:
        raise BadInputError(f"The hand {written} is bust with {sum(cards)}, and has no move.")
    return cards, ups[0], left


def hand_values(rules: BlackjackRules, hand: Hand, up: int, left: Shoe) -> dict[str, float]:
    total, soft = count(hand)
    first = len(hand) == 2 and total < 21
    legal = {
        Action.STAND: True,
        Action.HIT: total < 21,
        Action.DOUBLE: first and rules.double.allows(total, soft),
        Action.SPLIT: first and hand[0] == hand[1] and rules.max_hands > 1,
        Action.SURRENDER: first and rules.surrender is Surrender.LATE,
    }
    return _values(rules, hand, up, left, [move for move in legal if legal[move]], rules.max_hands)


def insurance_value(left: Shoe) -> float:
    """In bets: half a bet is staked, at 2 to 1."""
    return (3 * left[TEN - 1] / max(sum(left), 1) - 1) / 2


def view_values(view: View) -> dict[str, float]:
    splits = sum(move.action == Action.SPLIT and move.seat == view.seat for move in view.moves)
    return turn_values(view.rules, view, splits)


def turn_values(
    rules: BlackjackRules, turn: BlackjackTurn | View, splits: int, left: Shoe | None = None
) -> dict[str, float]:
    """The seat has made so many `splits`. Without `left`, the shoe lacks only this hand and the up card."""
    assert turn.up is not None
    hand, up = tuple(POINTS[card] for card in turn.cards), POINTS[turn.up]
    if left is None:
        # A table that ran out of cards opens a fresh deck, so a hand can hold more of a rank than the shoe.
        gone = (*hand, up)
        left = tuple(max(0, held - gone.count(at + 1)) for at, held in enumerate(fresh_shoe(rules.decks)))
    if Action.DECLINE in turn.actions:
        return {Action.DECLINE.value: 0.0, Action.INSURE.value: insurance_value(left)}
    return _values(rules, hand, up, left, turn.actions, rules.max_hands - splits)


def _values(
    rules: BlackjackRules, hand: Hand, up: int, left: Shoe, moves: Sequence[str], most_hands: int
) -> dict[str, float]:
    from felt.games.blackjack.strategy.analyser import values

    most_hands = max(2, most_hands) if Action.SPLIT in moves else 1
    found = values(playing_rules(rules), tuple(sorted(hand)), up, left, most_hands)
    return {str(move): found[move] for move in moves}
