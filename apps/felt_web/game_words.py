"""Felt's own games and rule sets, for someone who has never heard of them."""

from felt.presentation.displays import display_of

_GAMES = {
    "blackjack": "Get nearer to 21 than the dealer, without going over. You can play alone.",
    "duel": "You and one friend draw cards, and the nearer to 21 wins. No chips are at stake.",
    "holdem": "Poker. Make the best five from your two cards and five that everyone shares.",
    "omaha": "Poker with four cards each. Use exactly two of them, and bet up to the pot.",
}
_RULE_SETS = {
    "vegas": "Las Vegas rules",
    "european": "European rules",
    "classic": "Hit or stand, for fun",
    "instant21": "Instant 21",
    "duel": "Cards face up",
    "duel-blind": "Cards hidden",
    "cash": "Cash game",
    "holdem": "Unhurried cash game",
    "freezeout": "Winner takes all",
    "tournament": "Tournament",
    "acpc": "Heads-up, for bots",
    "omaha": "Cash game",
    "omaha-tournament": "Tournament",
}


def game_in_words(game: str) -> str:
    return _GAMES.get(game, "")


def rule_set_title(name: str) -> str:
    """A host's own goes by the name that they gave it."""
    return _RULE_SETS.get(name, name)


def full_title(game: str, name: str) -> str:
    """Such as `Texas hold'em · Cash game`."""
    return f"{display_of(game).title} · {rule_set_title(name)}"
