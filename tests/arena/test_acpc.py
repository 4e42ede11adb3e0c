"""Bots that speak the competition's protocol."""

import shlex
import sys
from contextlib import closing

import pytest

from felt.arena import Arena, load_bot
from felt.arena.acpc_bot import AcpcBot
from felt.arena.acpc_hand import AcpcHand
from felt.arena.faults import BotDiedError, BotHungError
from felt.base.errors import BadInputError, RefusedError
from support.needs import ROOT
from support.rooms import is_running, until

CARDS = "As Kd Ah Kc 2c 7d 9h Js 3s"  # the button, at seat 1, has the kings


def player(habit, log):
    return "acpc:" + shlex.join(
        [sys.executable, "-S", str(ROOT / "tests/support/acpc_player.py"), habit, str(log)]
    )


def told(moves, seat=0, stacks=(20_000, 20_000), cards=CARDS, **rules):
    """The hand for that seat after these moves, and the arena."""
    arena = Arena({"base": "acpc", "seats": 3, **rules}, len(stacks))
    arena.reset(stacks=stacks, button=len(stacks) - 1, cards=cards)
    for move in moves.split():
        arena.step(("raise", int(move)) if move.isdigit() else move)
    seen = [event._seen_by(arena.names[seat]) for event in arena._played]
    hand = AcpcHand(7, seen, seat, stacks, 20_000)
    if arena.view is None:
        hand.end()
    return hand, arena


def test_the_preset_is_the_competitions_game():
    view = Arena("acpc").reset(button=1)
    assert (view.seat, view.bets, view.stacks) == (1, (100, 50), (19_900, 19_950))
    assert (view.min_to, view.max_to, view.rules.seats) == (200, 20_000, 2)


def test_every_state_is_told_and_a_raise_is_the_total_for_the_hand():
    assert told("300 call 200 600 call check check 100 call")[0].states == [
        "MATCHSTATE:0:7::AsAh|",
        "MATCHSTATE:0:7:r300:AsAh|",
        "MATCHSTATE:0:7:r300c/:AsAh|/2c7d9h",
        "MATCHSTATE:0:7:r300c/r500:AsAh|/2c7d9h",
        "MATCHSTATE:0:7:r300c/r500r900:AsAh|/2c7d9h",
        "MATCHSTATE:0:7:r300c/r500r900c/:AsAh|/2c7d9h/Js",
        "MATCHSTATE:0:7:r300c/r500r900c/c:AsAh|/2c7d9h/Js",
        "MATCHSTATE:0:7:r300c/r500r900c/cc/:AsAh|/2c7d9h/Js/3s",
        "MATCHSTATE:0:7:r300c/r500r900c/cc/r1000:AsAh|/2c7d9h/Js/3s",
        "MATCHSTATE:0:7:r300c/r500r900c/cc/r1000c:AsAh|KdKc/2c7d9h/Js/3s",
    ]


@pytest.mark.parametrize(
    ("moves", "options", "last"),
    [
        ("call 400 fold", {"seat": 1}, "1:7:cr400f:|KdKc"),
        ("20000 call", {}, "0:7:r20000c///:AsAh|KdKc/2c7d9h/Js/3s"),
        ("call check 100 fold", {"ante": 10}, "0:7:cc/r200f:AsAh|/2c7d9h"),
        # What the competition's rules lack: a short all-in, a bet that covers a stack, and a needless fold.
        ("130 call", {"stacks": (900, 130)}, "0:7:r20000c///:AsAh|KdKc/2c7d9h/Js/3s"),
        ("1000 call", {"stacks": (900, 5000)}, "0:7:r20000c///:AsAh|KdKc/2c7d9h/Js/3s"),
        (
            "call call check fold 100 fold",
            {"stacks": (20_000,) * 3, "seat": 1, "cards": "4s As Kd 4h Ah Kc 2c 7d 9h"},
            "1:7:ccc/cr200ff:|AsAh|/2c7d9h",
        ),
    ],
)
def test_the_last_state_is_one_that_the_competitions_rules_allow(moves, options, last):
    assert told(moves, **options)[0].states[-1] == f"MATCHSTATE:{last}"


def test_an_answer_is_judged_by_the_competitions_rules_and_cut_to_the_real_stack():
    hand, arena = told("300 call", stacks=(1000, 20_000))
    assert hand.ask()
    choices = [hand.choice(answer, arena.view) for answer in ("c", "r400", "r20000")]
    assert choices == ["check", ("raise", 100), ("raise", 700)]
    for answer, why in ("r399", "from 400 to 20000"), ("r20001", "from 400"), ("f", "free"), ("r", "a total"):
        with pytest.raises(RefusedError, match=why):
            hand.choice(answer, arena.view)


def test_a_bot_that_takes_itself_to_be_all_in_is_not_asked():
    hand, arena = told("20000 call", stacks=(30_000, 30_000))
    assert not hand.ask() and hand.choice("c", arena.view) == "check"


def test_a_program_plays_whole_hands(tmp_path):
    arena, log = Arena("acpc"), tmp_path / "a log"
    with closing(load_bot(player("sound", log))) as bot:
        assert arena.play(bot, "caller", button=1, cards=CARDS) == (1000, -1000)
        assert arena.play(bot, "caller", button=0, cards=CARDS) == (-100, 100)
        until(lambda: log.read_text().endswith("MATCHSTATE:1:1:cc/cc/cc/cc:AsAh|KdKc/2c7d9h/Js/3s\n"))
        pid = bot._program._process.pid
        with pytest.raises(BadInputError, match="plays only poker"):
            Arena("duel").play(bot, "caller")
    assert "MATCHSTATE:0:0:cc/r400c/r700c/r1000c:AsAh|KdKc/2c7d9h/Js/3s\n" in log.read_text()
    assert not is_running(pid)


def test_a_program_that_dies_or_hangs_is_started_again(tmp_path):
    arena = Arena("acpc")
    with closing(AcpcBot(player("frail", tmp_path / "log"))) as bot:
        arena.play(bot, "caller")
        with pytest.raises(BotDiedError, match=r"closed its connection, at MATCHSTATE:\d:1:"):
            arena.play(bot, "caller")
        assert arena.play(bot, "caller", button=1, cards=CARDS) == (1000, -1000)
    with closing(AcpcBot(player("silent", tmp_path / "log"), 0.05)) as bot:
        pid = bot._program._process.pid
        with pytest.raises(BotHungError, match=r"no answer in 0\.05 seconds"):
            arena.play(bot, "caller")
        assert not is_running(pid)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("acpc:", "a command must follow"),
        ("acpc:./nobody", "cannot be run: No such file"),
        ("acpc:'./player", "No closing quotation"),
        ("acpc:false", "exit status 1, before it had connected"),
        (player("old", "log"), "must begin with the line VERSION:2.0.0, and sent 'VERSION:1.0.0'"),
    ],
    ids=["empty", "missing", "unquoted", "failing", "old"],
)
def test_a_program_that_cannot_play_is_refused_at_once(typed, why):
    with pytest.raises(BadInputError, match=why):
        load_bot(typed)
