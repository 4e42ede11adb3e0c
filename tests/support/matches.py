"""A match's hands in this process, for what does not depend on the bots being apart."""

from felt.arena import load_bot
from felt.engine.menu import build_rules
from felt_cli.matches.contestant import Contestant
from felt_cli.matches.plan import Plan
from felt_cli.matches.session import play_hands
from felt_cli.matches.tally import Tally


def played_here(bots, rules, hands, seed=1, **options):
    """Returns the tally, and each whole deal's hands. `rules` is a preset's name or a mapping."""
    rules = build_rules({"base": rules} if isinstance(rules, str) else rules)
    plan = Plan(
        tuple(f"bot{at}" for at in range(len(bots))), rules, hands, seed, session_hands=hands, **options
    )
    tally, sessions = Tally(plan), []
    for session in plan.sessions():
        seated = [Contestant(at, plan.bots[at], load_bot(bots[at]), print) for at in session.seating]
        sessions.append(list(play_hands(plan, session, seated)))
        for each in seated:
            tally.illegal[each.place] += each.illegal
    deals = list(zip(*sessions, strict=False))
    for deal in deals:
        tally.add(deal)
    return tally, deals
