"""The parts of a poker scene that say who wins what: the pots, the chances and the winning five."""

from functools import lru_cache

from felt.cards import Card
from felt.engine.interface.scene import Hand, Scene
from felt.games.poker.betting import Betting, Bettor
from felt.games.poker.equity import equities
from felt.games.poker.events import Awarded
from felt.games.poker.ranking import best_hand, playable, why_unavailable
from felt.games.poker.words import winning_words

_BOARD_SIZES = (0, 3, 4)  # with cards to come


def _live_hands(scene: Scene) -> dict[int, Hand]:
    places = scene.departed | {seat: place for seat, place in scene.places.items() if place.hands}
    return {seat: place.hands[0] for seat, place in places.items() if not place.folded}


def pots(scene: Scene) -> list[int]:
    places = [place for place in scene.places.values() if place.hands]
    betting = Betting([Bettor(p.seat, p.chips, total=p.staked, folded=p.folded) for p in places], 0)
    betting.dead = scene.pot - betting.pot
    return [chips for chips, _ in betting.pots()]


def note_all_in(scene: Scene) -> None:
    """Call it when a round of betting has ended, before the board grows."""
    if scene.all_in_at is None and len(scene.centre.cards) in _BOARD_SIZES:
        stacks = [place.chips for place in scene.places.values() if place.hands and not place.folded]
        if len(stacks) > 1 and sum(map(bool, stacks)) <= 1:
            scene.all_in_at = len(scene.centre.cards)


def chances(scene: Scene) -> dict[int, dict[int, float]]:
    """Only once every live hand has been shown, so that they tell nothing of a hidden one."""
    hands, board = _live_hands(scene), tuple(scene.centre.cards)
    if scene.all_in_at is None or why_unavailable() or not all(hand.shown for hand in hands.values()):
        return {}
    held = tuple((seat, tuple(hand.cards)) for seat, hand in sorted(hands.items()))
    return {
        size: _shares(held, board[:size]) for size in _BOARD_SIZES if scene.all_in_at <= size <= len(board)
    }


@lru_cache(maxsize=1024)  # every viewer of a table asks, and again at each change
def _shares(held: tuple[tuple[int, tuple[Card, ...]], ...], board: tuple[Card, ...]) -> dict[int, float]:
    hands = dict(held)
    return equities(hands, board, [hands])[0]


def light_winners(scene: Scene, event: Awarded) -> None:
    """The board is lit for the main pot alone. Side pots light only their winners' own cards."""
    shown = {seat: hand for seat, hand in _live_hands(scene).items() if hand.shown}
    winners, board = [share.seat for share in event.winners], scene.centre
    if why_unavailable() or len(board.cards) < 5 or not winners or not shown.keys() >= set(winners):
        return
    best = {seat: best_hand(playable(hand.cards, board.cards)) for seat, hand in shown.items()}
    for seat in winners:
        shown[seat].lit = [card for card in shown[seat].cards if card in best[seat].cards]
    if event.pot == 0:
        board.lit = [card for card in board.cards if any(card in best[seat].cards for seat in winners)]
        scene.winning = winning_words(best[winners[0]], [best[seat] for seat in best if seat not in winners])
