"""A scenario, as `felt scenario` reads it: it is refused with a sentence, or played and told."""

from contextlib import suppress

from typer import Exit

from felt.engine.registry import all_actions
from felt_cli.commands.scenario import scenario
from fuzzing import settings
from fuzzing.scratch import as_file

WORDS = [*settings.WORDS, *all_actions(), "cards", "actions", "seats", "chips", "bet", "!hit", "raise 40"]
WORDS += ["A", "T", "10h", "K♠", "??"]
_CARDS = "7c As 2d Ah Kd 9s 5h 4c Jd 8s 8d 3c 3h Qs Qh 6d Tc"


def _scenario(actions, seats, rules, cards=_CARDS):
    listed = "".join(f'"{action}",\n' for action in actions.split(","))
    seated = "".join(f'[[seats]]\nname = "p{seat}"\n{fields}\n' for seat, fields in enumerate(seats))
    return f'cards = "{cards}"\nactions = [\n{listed}]\n{seated}[rules]\n{rules}\n'.encode()


def seeds():
    stacks, blackjack = ["chips = 300", "chips = 500", "chips = 1000"], "9s 6h 9d Tc 2s 8h Kd 7c"
    return [
        _scenario("split,double,!split,stand", ["bet = 10"], 'base = "vegas"\nhit_soft_17 = true', blackjack),
        _scenario("hit,stand,stand", ["", ""], 'base = "duel"', "2 3 4 5 6 7"),
        _scenario("raise 995,call,call", stacks, 'base = "cash"\nante = 5'),
        _scenario("!raise 300,raise 35,fold,fold", stacks, 'base = "omaha"\nsmall_blind = 5'),
        _scenario("call,raise 40,fold", ["", ""], 'base = "freezeout"\nblind_step = 5'),
        _scenario("fold", ["chips = 100"] * 2, 'base = "tournament"\nlevels = [[10, 20, 5]]'),
    ]


def check(data):
    with as_file(data, ".toml") as path, suppress(Exit):
        scenario([path], as_json=len(data) % 8 == 0)
