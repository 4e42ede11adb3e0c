"""Private: the duel, in which two players draw towards 21 against each other."""

from felt.engine.interface.game import Dealing, Game
from felt.games.duel.bot import DuelBot
from felt.games.duel.display import DuelDisplay, tell
from felt.games.duel.events import EVENTS
from felt.games.duel.round import PRESETS, DuelRound, DuelRules, dealing_order, misdeal
from felt.games.duel.view import DuelViewMaker

DUEL = Game(
    rules=DuelRules,
    presets=PRESETS,
    events=EVENTS,
    start=DuelRound,
    tell=tell,
    display=DuelDisplay,
    bot=DuelBot,
    _views=DuelViewMaker,
    _dealing=Dealing(dealing_order, misdeal, steered_by_secrets=True),
)
