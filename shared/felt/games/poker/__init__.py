"""Private: no-limit Texas hold'em and pot-limit Omaha, which share all but their rules and their names."""

from dataclasses import replace
from functools import partial

from felt.engine.interface.game import Dealing, Game
from felt.games.poker.bot import HoldemBot
from felt.games.poker.button_check import misplaced
from felt.games.poker.dealing import dealing_order, exposed, misdeal
from felt.games.poker.display import HoldemDisplay, OmahaDisplay
from felt.games.poker.events import EVENTS
from felt.games.poker.ranking import why_unavailable
from felt.games.poker.rules import HOLDEM_PRESETS, OMAHA_PRESETS, HoldemRules, OmahaRules, PokerRules
from felt.games.poker.seating import HoldemRound
from felt.games.poker.story import Teller, tell
from felt.games.poker.view import PokerViewMaker


def _dealing(rules: type[PokerRules]) -> Dealing:
    return Dealing(dealing_order, partial(misdeal, hole_cards=rules._hole_cards), exposed, misplaced)


HOLDEM = Game(
    rules=HoldemRules,
    presets=HOLDEM_PRESETS,
    events=EVENTS,
    start=HoldemRound,
    tell=tell,
    display=HoldemDisplay,
    bot=HoldemBot,
    _views=PokerViewMaker,
    _teller=Teller,
    _why_unavailable=why_unavailable,
    _dealing=_dealing(HoldemRules),
)
OMAHA = replace(
    HOLDEM, rules=OmahaRules, presets=OMAHA_PRESETS, display=OmahaDisplay, _dealing=_dealing(OmahaRules)
)
