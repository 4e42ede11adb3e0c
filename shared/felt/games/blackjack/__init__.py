"""Private: blackjack."""

from felt.engine.interface.game import Game
from felt.games.blackjack.bot import BlackjackBot
from felt.games.blackjack.dealing import dealing_order, misdeal
from felt.games.blackjack.display import BlackjackDisplay
from felt.games.blackjack.events import EVENTS, Action
from felt.games.blackjack.round import BlackjackRound
from felt.games.blackjack.rules import PRESETS, BlackjackRules
from felt.games.blackjack.story import tell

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
    display=BlackjackDisplay,
    bot=BlackjackBot,
)
