import pickle
import random
import subprocess
import sys
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from felt.arena import Arena, Encoding, gymnasium_env, pettingzoo_env
from felt.base.errors import BadInputError, FeltError
from felt.engine.registry import installed
from support.plug_ins import high_card

with warnings.catch_warnings(action="ignore"):  # it tries to import its own games
    from pettingzoo.test import api_test, seed_test

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True, scope="module")
def outside_game():
    with installed(high_card()):
        yield


@pytest.mark.parametrize("rules", ["vegas", "classic", "holdem", "omaha", "duel-blind", "high-card"])
def test_gymnasium_accepts_the_environment(rules):
    check_env(gymnasium_env(rules, render_mode="ansi"))


@pytest.mark.parametrize(
    ("rules", "players"),
    [("holdem", 2), ("cash", 6), ("omaha", 3), ("vegas", 3), ("duel", 2), ("high-card", 2)],
)
def test_pettingzoo_accepts_the_environment(rules, players):
    api_test(pettingzoo_env(rules, players=players), num_cycles=100)
    seed_test(lambda: pettingzoo_env(rules, players=players))


def test_a_poker_observation_is_as_the_manual_says():
    arena, encoding = Arena("holdem", 3, stacks=[400, 300, 300]), Encoding("holdem", 4)
    arena.reset(button=0, cards="As 2h 7d Kc 3h 8d")
    view = arena.step("raise", 30)
    parts = {name: encoding.observation(view)[span].tolist() for name, span in encoding.parts.items()}
    assert np.flatnonzero(parts.pop("cards")).tolist() == [0, 51] and not any(parts.pop("board"))
    assert {name: pytest.approx(part) for name, part in parts.items()} == {
        "waiting": [0],
        "street": [1, 0, 0, 0],
        "pot": [0.045],
        "to_call": [0.025],
        "live": [1, 1, 1, 0],
        "button": [0, 0, 1, 0],
        "stacks": [0.295, 0.29, 0.37, 0],
        "bets": [0.005, 0.01, 0.03, 0],
        "paid": [0.005, 0.01, 0.03, 0],
        "raises": [0] * 8 + [0.25] + [0] * 7,
    }
    assert encoding.actions[3:] == ("raise_min", "raise_half_pot", "raise_pot", "raise_max")
    assert encoding.mask(view).tolist() == [1, 0, 1, 1, 1, 1, 1]
    assert [encoding.move(view, number)[1] for number in range(2, 7)] == [None, 50, 65, 100, 300]
    with pytest.raises(BadInputError, match="for 2 players, and 3 are playing"):
        Encoding("holdem", 2).observation(view)
    with pytest.raises(BadInputError, match="from 0 to 6, not '-1'"):
        encoding.move(view, -1)


def test_the_rewards_are_the_arenas_results_naturals_included():
    env, arena, unasked = gymnasium_env("vegas"), Arena("vegas", 1, seed=1), 0
    stand, decline = map(env.encoding.actions.index, ("stand", "decline"))
    for number in range(100):
        (seen, _), over = env.reset(seed=None if number else 1), False
        unasked += int(seen["observation"][0])
        while not over:
            action = decline if seen["action_mask"][decline] else stand
            assert seen["action_mask"][action]
            seen, reward, over, _, info = env.step(action)
            assert not info["illegal"]
        assert 10 * reward == arena.play(lambda view: view.actions[1])[0]
    assert unasked > 2


def test_an_illegal_action_is_the_default_move_and_opponents_follow_the_seed():
    def episodes(seed):
        env, logs = gymnasium_env("holdem", 3, opponent=lambda view: random.choice(view.actions[:2])), []
        for number in range(10):
            (seen, _), over = env.reset(seed=seed + number), False
            while not over:
                asked = env.view is not None
                seen, _, over, _, info = env.step(np.argmin(seen["action_mask"]))
                assert info["illegal"] == asked
            logs.append(env.arena.log())
        return logs

    callers = random.getstate()
    assert episodes(1) == episodes(1) != episodes(50) and random.getstate() == callers


def test_where_nothing_is_staked_a_win_is_worth_one():
    env, rewards = pettingzoo_env("duel"), set()
    for seed in range(40):
        env.reset(seed=seed)
        while env.view:
            env.step(env.encoding.actions.index("stand"))
        rewards.add(tuple(env.rewards.values()))
    assert rewards == {(1, -1), (-1, 1), (0, 0)}


def test_an_environment_can_be_sent_to_another_process_in_mid_round():
    env = pettingzoo_env("holdem", render_mode="ansi")
    env.reset(seed=1)
    stories = []
    for each in pickle.loads(pickle.dumps(env)), env:
        assert each.observe(each.agent_selection)["observation"][0] == 0
        each.step(6), each.step(2)
        stories.append(each.render())
    assert stories[0] == stories[1] and "\nplayer0 is dealt" in stories[0]


def test_a_client_loads_none_of_these_libraries():
    program = (
        "import sys, felt.client.autoplay; print({'numpy', 'gymnasium', 'pettingzoo'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(FeltError, match=r"felt-casino\[rl\]"):
        gymnasium_env()
