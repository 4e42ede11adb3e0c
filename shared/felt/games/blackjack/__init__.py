"""Private: blackjack."""

from felt.engine.interface.game import Dealing, Game
from felt.games.blackjack.bot import BlackjackBot
from felt.games.blackjack.dealing import dealing_order, misdeal
from felt.games.blackjack.display import BlackjackDisplay, tell
from felt.games.blackjack.events import EVENTS
from felt.games.blackjack.round import BlackjackRound
from felt.games.blackjack.rules import PRESETS, BlackjackRules
from felt.games.blackjack.view import BlackjackViewMaker

BLACKJACK = Game(
    rules=BlackjackRules,
    presets=PRESETS,
    events=EVENTS,
    start=BlackjackRound,
    tell=tell,
    display=BlackjackDisplay,
    bot=BlackjackBot,
    _views=BlackjackViewMaker,
    _dealing=Dealing(dealing_order, misdeal),
)
