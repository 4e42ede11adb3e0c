"""Private: no-limit Texas hold'em."""

from felt.engine.interface.game import Dealing, Game
from felt.games.poker.bot import HoldemBot
from felt.games.poker.dealing import dealing_order, exposed, misdeal, next_button
from felt.games.poker.display import HoldemDisplay, tell
from felt.games.poker.events import EVENTS
from felt.games.poker.ranking import why_unavailable
from felt.games.poker.rules import PRESETS, HoldemRules
from felt.games.poker.seating import HoldemRound

HOLDEM = Game(
    rules=HoldemRules,
    presets=PRESETS,
    events=EVENTS,
    start=HoldemRound,
    tell=tell,
    display=HoldemDisplay,
    bot=HoldemBot,
    _why_unavailable=why_unavailable,
    _dealing=Dealing(dealing_order, misdeal, exposed, next_button),
)
