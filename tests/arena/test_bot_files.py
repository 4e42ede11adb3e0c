import json
import re
import runpy
import sys

import pytest

from felt.arena import Arena, BotError, load_bot
from felt.base.errors import BadInputError
from felt.engine.menu import build_rules
from felt_cli.commands.simulate import play_rounds
from support.needs import ROOT
from support.rooms import felt

STANDS = "def act(view):\n    return view.actions[1]  # café\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(source, name="mine.py", encoding="utf-8"):
        (tmp_path / name).write_bytes(source.encode(encoding))
        return name

    return write


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("", "mine.py needs a function act(view), which returns"),
        ("def Act(view): pass", "did you mean to call 'Act' so?"),
        ("\ndef act(view)\n    pass", "mine.py, line 2: SyntaxError: expected ':'."),
        ("import os\nimport torchh", "mine.py, line 2: ModuleNotFoundError: No module named 'torchh'."),
        ("raise SystemExit(3)", "mine.py, line 1: SystemExit: 3."),
        ("act = 'call'", "'act' must be a plain function: def act(view)."),
        ("async def act(view): pass", "'act' must be a plain function"),
        ("def act(): pass", "'act' must take one argument"),
        (STANDS + "def see(view, event): pass", "'see' must take one argument: def see(event)."),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, source, complaint):
    with pytest.raises(BadInputError, match=re.escape(complaint)):
        load_bot(write(source))


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("./gone.py", "gone.py: It cannot be read: no such file"),
        ("mine", "did you mean 'mine.py'?"),
        ("countr", "did you mean 'counter'?"),
        ("zzz", "choose from basic, counter, exact, caller, raiser, random, a file such as ./mine.py."),
        ("./mine.js", "a Python file whose name ends in .py"),
    ],
)
def test_a_bad_name_is_refused_with_what_was_meant(write, typed, complaint):
    write(STANDS)
    with pytest.raises(BadInputError, match=re.escape(complaint)):
        load_bot(typed)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_plays(write, encoding):
    bot = load_bot(write(STANDS.replace("\n", "\r\n"), encoding=encoding))
    assert bot.act(Arena("holdem").reset()) == "call"


def test_a_file_has_its_neighbours_and_each_load_its_own_variables(write):
    write("MOVE = 'call'", "neighbour_of_a_bot.py")
    source = "from neighbour_of_a_bot import MOVE\nn = []\n"
    source += "def act(view):\n    n.append(1)\n    return MOVE, len(n)"
    one, other = load_bot(write(source + "\nif __name__ == '__main__': 1 / 0")), load_bot("mine.py")
    assert [one.act(None), one.act(None), other.act(None)] == [("call", 1), ("call", 2), ("call", 1)]


def test_an_arena_keeps_a_file_for_each_seat_from_round_to_round(write):
    write("n = [0]\ndef bet(view):\n    n[0] += 10\n    return n[0]\n" + STANDS)
    arena = Arena("vegas", seed=1)
    for bet in 10, 20:
        arena.play("mine.py", "mine.py")
        assert [event.bet for event in arena.events if event.type == "readied"] == [bet, bet]


def test_a_fault_in_play_names_the_file_and_the_line(write):
    with pytest.raises(BotError, match=r"mine\.py, line 2: AttributeError: .* 'potsize'") as raised:
        Arena("holdem").play(*[write("def act(view):\n    return view.potsize")] * 2)
    assert raised.value.traceback.splitlines()[1] == '  File "mine.py", line 2, in act'
    with pytest.raises(BotError, match=r"mine\.py was refused: A move is an action, .* and not 'None'"):
        Arena("holdem").play(*[write("def act(view): pass")] * 2)


def test_a_bot_sees_its_own_view_of_every_event_and_the_shuffle_before_it_bets():
    class Watcher:
        def __init__(self):
            self.heard = []
            self.see = self.heard.append

        def bet(self, view):
            assert (view.min_to, view.max_to, view.stack, view.cards) == (10, 60, 60, ())
            assert [event.type for event in self.heard] == ["round_opened", "shuffled"]
            return 25

        def act(self, view):
            assert self.heard[-1].actions == view.actions
            return view.actions[1]

    arena, watcher = Arena("vegas", seed=1, stacks=60), Watcher()
    assert arena.play("basic", watcher, cards="Ts Th 9s Td 9h 9d") == (10, 25)
    assert watcher.heard == arena.seen(1) != list(arena.events)


def test_a_simulated_file_gets_what_a_house_strategy_gets(write):
    source = "from felt.arena import load_bot\nb = load_bot('counter')\nact, bet, see = b.act, b.bet, b.see"
    rules = build_rules({"base": "instant21", "penetration": 0.8})
    assert play_rounds(rules, write(source), 300, seed=1) == play_rounds(rules, "counter", 300, seed=1)


def test_felt_simulate_keeps_a_files_printing_out_of_the_json_and_stops_at_a_fault(write):
    write("print('loaded')\n" + STANDS.replace("return", "print('thinking')\n    return"))
    done = felt("simulate", "--strategy", "./mine.py", "--rounds", 50, "--json")
    assert json.loads(done.stdout)["rounds"] == 50 and "thinking" in done.stderr
    with pytest.raises(BotError, match=r"mine\.py was refused: You cannot call now"):
        play_rounds(build_rules({}), write("def act(view): return 'call'"), 50, seed=1)


def test_the_example_learns_to_play_better_than_it_began(write, capsys):
    example = runpy.run_path(str(ROOT / "examples/learn_blackjack.py"))

    def cost(rounds):
        example["LEARNED"].write_text(json.dumps(example["learn"](rounds)))
        example["learned"].cache_clear()
        example["score"](60)
        return float(re.search(r"cost ([\d.]+)%", capsys.readouterr().out)[1])

    assert cost(6000) < cost(0) / 4


def test_the_manuals_programs_run(capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/arena.md").read_text("utf-8"), re.DOTALL)
    first, *bots = [(exec(block, names := {}), names)[1] for block in blocks]
    assert sum(first["arena"].nets) == 0 and "to call" in capsys.readouterr().out
    assert sum(Arena("holdem", seed=1).play(*(bot["act"] for bot in bots))) == 0
