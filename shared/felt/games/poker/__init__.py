"""Private: no-limit Texas hold'em."""

from felt.engine.interface.game import Game
from felt.games.poker.bot import HoldemBot
from felt.games.poker.dealing import dealing_order, exposed, misdeal, next_button
from felt.games.poker.display import HoldemDisplay
from felt.games.poker.events import EVENTS, Action
from felt.games.poker.ranking import why_unavailable
from felt.games.poker.rules import PRESETS, HoldemRules
from felt.games.poker.seating import HoldemRound
from felt.games.poker.story import tell

HOLDEM = Game(
    name="holdem",
    rules=HoldemRules,
    presets=PRESETS,
    actions=tuple(Action),
    events=EVENTS,
    start=HoldemRound,
    dealing_order=dealing_order,
    misdeal=misdeal,
    exposed=exposed,
    next_pick=next_button,
    tell=tell,
    display=HoldemDisplay,
    bot=HoldemBot,
    why_unavailable=why_unavailable,
)
