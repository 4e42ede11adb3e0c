"""Private: the duel, in which two players draw towards 21 against each other."""

from felt.games.duel.dealing import dealing_order, misdeal
from felt.games.duel.events import EVENTS
from felt.games.duel.round import DuelRound
from felt.games.duel.rules import PRESETS, DuelRules
from felt.games.duel.story import tell
from felt.games.game import Game

DUEL = Game(
    name="duel",
    rules=DuelRules,
    presets=PRESETS,
    actions=("hit", "stand"),
    events=EVENTS,
    start=DuelRound,
    dealing_order=dealing_order,
    misdeal=misdeal,
    tell=tell,
    steered_by_secrets=True,
)
