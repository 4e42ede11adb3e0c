"""The words of the front ends: a rule set told plainly, and the keys for moves."""

from felt.engine.interface.rules import Rules, ShuffleKind
from felt.games.blackjack.rules import BlackjackRules, Doubling, Surrender
from felt.games.duel.rules import DuelRules
from felt.games.poker.rules import HoldemRules

KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "split": "p",
    "surrender": "r",
    "insure": "y",
    "decline": "n",
}
GAME_TITLES = {"blackjack": "Blackjack", "duel": "Duels", "holdem": "Texas hold'em"}


def in_words(rules: Rules) -> str:
    sentences = []
    if isinstance(rules, BlackjackRules):
        sentences = _blackjack(rules)
    elif isinstance(rules, DuelRules):
        cards = "You see only your own cards, and take turns." if rules.blind else "All cards are face up."
        sentences = ["Two players, and the nearer to 21 wins.", cards]
    elif isinstance(rules, HoldemRules):
        form = (
            "A tournament: play on until one has every chip."
            if rules.freezeout
            else "A cash game: come and go between hands."
        )
        ante = (
            f"The ante is {rules.ante}."
            if rules.ante
            else f"The big blind antes {rules.big_blind_ante}." * bool(rules.big_blind_ante)
        )
        sentences = [form, f"No limit, for up to {rules.seats}.", ante]
    predictable = "The cards are predictable." * (rules.shuffle is not ShuffleKind.RANDOM)
    return " ".join(filter(None, [*sentences, predictable]))


def _blackjack(rules: BlackjackRules) -> list[str]:
    decks = "One deck" if rules.decks == 1 else f"{rules.decks} decks"
    double = {Doubling.ANY: "double", Doubling.NONE: ""}.get(rules.double, f"double on {rules.double}")
    extras = [
        double,
        "split" * (rules.max_hands > 1),
        "surrender" * (rules.surrender is Surrender.LATE),
        "insure" * rules.insurance,
    ]
    *most, last = [extra for extra in extras if extra] or ["only hit or stand"]
    return [
        "Any 21 wins at once." * rules.any_21_wins,
        f"{decks}, and the dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17.",
        "Blackjack pays {} to {}.".format(*rules.blackjack_pays) * bool(rules.max_bet),
        "The dealer takes no hole card." * (not rules.peek),
        f"You may {', '.join(most)}{' and ' * bool(most)}{last}.",
        f"It takes {rules.min_players} players." * (rules.min_players > 1),
    ]
