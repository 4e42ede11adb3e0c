"""Private: blackjack."""

from felt.games.blackjack.dealing import dealing_order, misdeal
from felt.games.blackjack.events import EVENTS, Action
from felt.games.blackjack.round import BlackjackRound
from felt.games.blackjack.rules import PRESETS, BlackjackRules
from felt.games.blackjack.story import tell
from felt.games.game import Game

BLACKJACK = Game(
    name="blackjack",
    rules=BlackjackRules,
    presets=PRESETS,
    actions=tuple(Action),
    events=EVENTS,
    start=BlackjackRound,
    dealing_order=dealing_order,
    misdeal=misdeal,
    tell=tell,
)
