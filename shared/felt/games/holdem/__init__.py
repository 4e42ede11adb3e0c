"""Private: no-limit Texas hold'em."""

from felt.games.game import Game
from felt.games.holdem.dealing import dealing_order, exposed, misdeal, next_button
from felt.games.holdem.events import EVENTS, Action
from felt.games.holdem.ranking import why_unavailable
from felt.games.holdem.rules import PRESETS, HoldemRules
from felt.games.holdem.seating import HoldemRound
from felt.games.holdem.story import tell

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
    why_unavailable=why_unavailable,
)
