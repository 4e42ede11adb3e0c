"""`felt match`, with each bot in a real process; and the page that teaches it."""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict

import pytest

from felt.base.errors import BadInputError
from felt.engine.registry import presets
from felt_cli.commands.match import match
from felt_cli.matches import contestant
from felt_cli.matches.gathering import play_match
from felt_cli.matches.plan import Plan
from support.matches import played_here
from support.needs import ROOT
from support.rooms import FELT, felt, is_running, running

PAGE = (ROOT / "docs/bots.md").read_text("utf-8")
FIRST_BOT, BETTER_BOT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONHASHSEED", "0")


def against(bots, hands, **options):
    warnings = []
    tally = play_match(Plan(bots, presets()["holdem"], hands, 1, **options), 1, warn=warnings.append)
    return tally, warnings


SPY = """
import os, random, sys
import diary

def see(event):
    if event.type == "dealt":
        diary.hands += 1
        (seat,) = (hand.seat for hand in event.hands if "??" not in hand.cards)
        with open("seen", "a") as file:
            print(os.getpid(), seat, file=file)
        assert sys.argv == ["spy.py"]

def act(view):
    os.write(1, b"past Python")
    return random.choice(view.actions[:2] + view.actions[1:2] * diary.hands)
"""


def test_the_seed_fixes_the_result_on_any_number_of_cores_and_no_process_meets_a_deal_twice(tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    (tmp_path / "diary.py").write_text("hands = 0")
    flags = "--hands", 21, "--session", 6, "--seed", 1, "--timeout", 60, "--phh", "all.phhs", "--json"
    printed = json.loads(felt("match", "spy.py", "random", *flags, cwd=tmp_path).stdout)
    seen = defaultdict(list)
    for line in (tmp_path / "seen").read_text().splitlines():
        seen[line.split()[0]].append(line.split()[1])
    assert sorted(map("".join, seen.values())) == ["00000", "000000", "1111", "111111"]
    assert not any(map(is_running, seen))
    assert re.findall(r"^\[(\d+)\]", (tmp_path / "all.phhs").read_text(), re.M) == [*map(str, range(1, 22))]
    tally, _ = against(("spy.py", "random"), 21, session_hands=6, move_seconds=60)
    per_100, margin = tally.of(0)
    assert per_100 and printed == {
        "hands": 21,
        "players": [
            {"name": "spy.py", "per_100": per_100, "ci95": margin, "illegal": 0},
            {"name": "random", "per_100": -per_100, "ci95": margin, "illegal": 0},
        ],
    }


CLUMSY = """
import os, sys
print("loading is no move")
moves, is_first = 0, not os.path.exists("died")

def act(view):
    global moves
    moves += is_first
    if moves == 1:
        return "fly"
    if moves in (2, 3):
        return {}["pot"]
    if moves == 4:
        print("I hold\\x1b[2J", len(view.cards))
    if moves == 5:
        return object()
    if moves == 6:
        sys.exit()
    if moves == 7:
        open("died", "w").close()
        os._exit(3)
    print("this is allowed", file=sys.stderr)
    return view.actions[1]
"""


def test_each_fault_costs_one_move_and_the_first_of_each_kind_is_told(tmp_path):
    (tmp_path / "clumsy.py").write_text(CLUMSY)
    tally, (refused, raised, printed, died) = against(("clumsy.py", "caller"), 16, move_seconds=60)
    assert tally.illegal == [7, 0]
    assert refused.startswith("clumsy.py was refused: You cannot fly now")
    assert raised.startswith("Traceback") and raised.endswith("clumsy.py, line 12: KeyError: 'pot'.")
    assert printed.startswith("clumsy.py printed 'I hold?[2J 2'.")
    assert died == "clumsy.py died, with exit status 3."


@pytest.mark.parametrize(
    ("fault", "starts", "last_word"),
    [("time.sleep(1000)", 3, "has hung 3 times"), ("os._exit(0)", 4, "has died 2 times")],
    ids=["hanging", "dying"],
)
def test_a_bot_that_never_answers_is_soon_asked_no_more(tmp_path, monkeypatch, fault, starts, last_word):
    monkeypatch.setattr(contestant, "MOST_DEATHS", 2)
    source = f"import os, time\nprint(os.getpid(), file=open('pids', 'a'))\ndef act(view): {fault}"
    (tmp_path / "lost.py").write_text(source)
    tally, warnings = against(("lost.py", "raiser"), 20, move_seconds=0.05 if "sleep" in fault else 60)
    assert (tally.illegal, tally.of(0)) == ([20, 0], (-75, 0))
    assert len(warnings) == 2 and last_word in warnings[1]
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == starts and not any(map(is_running, pids))


@pytest.mark.parametrize(
    ("bots", "flags", "why"),
    [
        ("caller", {}, "two bots or more"),
        ("caller caller caller", {"rules": "acpc"}, "for 2 players, and not 3"),
        ("caller caller caller", {"hands": 5}, "One deal takes 6 hands"),
        ("caller caller", {"rules": "holdme"}, "did you mean 'holdem'"),
        ("caller caller", {"timeout": float("nan")}, "--timeout is above 0"),
        ("caller caller", {"phh": "mine.py"}, "ending in .phhs"),
        ("caller caller", {"phh": "no/where.phhs"}, "cannot be written"),
        ("caller caller", {"phh": "old.phhs", "rules": "vegas"}, "a format for poker"),
        ("calller caller", {"phh": "old.phhs"}, "did you mean 'caller'"),
    ],
)
def test_what_cannot_be_played_is_refused_and_no_file_is_lost(tmp_path, bots, flags, why):
    (tmp_path / "old.phhs").write_text("kept")
    with pytest.raises(BadInputError, match=why):
        match(bots.split(), cores=1, **flags | ({"phh": tmp_path / flags["phh"]} if "phh" in flags else {}))
    assert (tmp_path / "old.phhs").read_text() == "kept"


def test_the_pages_first_bot_draws_with_the_caller_and_its_second_wins_as_printed(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(FIRST_BOT)
    assert played_here(["./mine.py", "caller"], "holdem", 20)[0].of(0) == (0, 0)
    (tmp_path / "mine.py").write_text(BETTER_BOT)
    hands, seed, printed = re.search(
        r"\$ felt match \./mine\.py caller --hands (\d+) --seed (\d+)\n(.*?)```", PAGE, re.DOTALL
    ).groups()
    match(["./mine.py", "caller"], hands=int(hands), seed=int(seed), timeout=60, cores=1)
    assert capsys.readouterr().out == printed and "./mine.py beats caller" in printed


@pytest.mark.long
def test_the_pages_bot_meets_a_competitions_bot_at_a_live_table(room, tmp_path):
    (tmp_path / "mine.py").write_text(BETTER_BOT)
    line = re.search(r"^felt (bot --strategy \./mine\.py.*?) *(#|$)", PAGE, re.M)[1].replace("cash", "acpc")
    flags = "--rounds", 2, "--pace", 0, *room.address
    rival = shlex.join([sys.executable, str(ROOT / "tests/support/acpc_player.py"), "sound", "log"])
    command = [*FELT, "bot", "--strategy", f"acpc:{rival}", "--rules", "acpc", "--name", "rival", *flags]
    with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert felt(*line.split(), *flags).stderr == ""
        assert (process.stderr.read(), process.wait()) == ("a banner, which is no fault\n", 0)
    hands = {tuple(state.split(":")[1:3]) for state in (tmp_path / "log").read_text().split()}
    assert hands in ({("0", "0"), ("1", "1")}, {("1", "0"), ("0", "1")})
