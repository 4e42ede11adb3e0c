"""`felt advise`, `odds`, `simulate`, `review`, and bots with a strategy. Most run in this process."""

import json

import pytest
from typer.testing import CliRunner

from felt.base.errors import BadInputError, FeltError
from felt.base.records import encode
from felt.cards.odds.ranks import VALUES
from felt.engine.menu import build_rules
from felt.games.blackjack.strategy.chart import edge_pct
from felt.games.blackjack.strategy.values import column
from felt.strategy import house_edge, move_values
from felt_cli.commands import simulate
from felt_cli.main import app
from support.rooms import felt
from support.tables import Played


def run(*arguments):
    done = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_advise_values_the_legal_moves_for_the_rules_and_the_shoe(tmp_path):
    (config := tmp_path / "felt.toml").write_text('[rules.mine]\nsurrender = "none"\ndouble = "10-11"')
    hand = ("advise", "--hand", "8 8", "--up", "A", "--rules", "mine", "--config", config)
    advice = json.loads(run(*hand, "--shoe", "A=4,5=9,8=9,T=40", "--json"))
    values = move_values(build_rules({"double": "10-11"}), "8 8", "A", {"A": 4, "5": 9, "8": 9, "T": 40})
    del values["surrender"]
    assert advice == {"best": max(values, key=values.get), "ev": values}
    assert list(values) == ["stand", "hit", "split"]
    assert "Insurance, which is asked first, is worth +0.516949: take it." in run(
        *hand, "--shoe", "A=4,5=9,8=9,T=40"
    )


def test_odds_prints_the_chart_and_the_edge():
    odds = json.loads(run("odds", "--rules", "classic", "--json"))
    assert odds["edge_pct"] == house_edge("classic")
    assert odds["chart"]["hard"]["12"] == "H H S S S H H H H H"
    lines = [" ".join(line.split()) for line in run("odds", "--rules", "classic").splitlines()]
    assert {"4-11 H H H H H H H H H H", "12 H H S S S H H H H H", "17-21 S S S S S S S S S S"} < set(lines)
    assert "4.253% at best play, and 4.296% by this chart" in lines[-1]


@pytest.mark.parametrize("name", ["vegas", "instant21", "classic"])
@pytest.mark.long("instant21", "classic")
def test_a_simulated_edge_is_near_the_charts(name):
    rules = build_rules({"base": name})
    found = json.loads(run("simulate", "--rules", name, "--rounds", 8000, "--seed", 1, "--json"))
    exact = edge_pct([column(rules, up).chart_value for up in VALUES])
    assert found["rounds"] == 8000
    assert abs(found["edge_pct"] - exact) < 3 * found["stderr_pct"]
    assert found["stderr_pct"] == pytest.approx((115 if name == "vegas" else 96) / 8000**0.5, rel=0.03)


def test_a_seed_gives_the_same_result_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(simulate, "_SESSION_ROUNDS", 50)
    rules, tallies = build_rules({"base": "instant21", "penetration": 0.8}), []
    for cores, seed in (1, 7), (2, 7), (1, 8):
        monkeypatch.setattr(simulate, "usable_cores", lambda cores=cores: cores)
        tallies.append(simulate.play_rounds(rules, "counter", 430, seed))
    assert tallies[0] == tallies[1] != tallies[2]
    assert tallies[0].marks[-1] == (430, tallies[0].net)
    assert tallies[0].bets > 430 * rules.min_bet


def test_the_bankroll_is_drawn(tmp_path):
    run("simulate", "--rules", "classic", "--strategy", "exact", "--rounds", 20, "--plot", tmp_path / "b.png")
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture
def log(tmp_path):
    played = Played("T 6 T T A 5  T 6 9 T T", base="classic", min_players=1, min_bet=10, max_bet=10).sit(
        "Ann"
    )
    for move in "hit", "stand":
        played.ready(0)
        played.move(move)
    (path := tmp_path / "log.jsonl").write_bytes(b"\n".join(map(encode, played.log)))
    return path


def test_review_lists_each_mistake(log):
    said = run("review", log, "--name", "ann")
    assert "Round 1: Ts Th (20) against 6s: hit, but standing was best" in said
    assert "That cost 15.42 chips." in said
    assert "Ann played 2 rounds and made 2 decisions, 50.0% of them right." in said
    assert "Round 2" not in said
    assert "Round 2" in run("review", log, "--name", "ann", "--all")


def test_review_says_which_rounds_the_log_lacks(log):
    assert "leaves out" not in run("review", log, "--name", "ann")
    log.write_text("\n".join(line for line in log.read_text().splitlines() if '"round":1,' not in line))
    assert "This review leaves out round 1, which the log" in run("review", log, "--name", "ann")


@pytest.mark.parametrize(
    ("old", "new"),
    [('"up":"6s"', '"up":"??"'), ('"cards":["Ts","Th"],"total"', '"cards":["Ts","Th","Td"],"total"')],
)
def test_review_refuses_a_turn_that_no_table_would_ask(log, old, new):
    log.write_text(log.read_text().replace(old, new))
    with pytest.raises(BadInputError, match=r"log.jsonl: Event \d+ is against the rules"):
        run("review", log, "--name", "ann")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("advise --hand T6 --up T --shoe T=x", "'T=x' does not count a rank"),
        ("odds --rules duel", "'duel' plays duel"),
        ("odds --rules vgas", "did you mean 'vegas'"),
        ("simulate --strategy count", "did you mean 'counter'"),
        ("simulate --plot b.txt", "ending in .png"),
        ("simulate --plot nowhere/b.png", "cannot be written"),
        ("review log.jsonl", "--name"),
    ],
)
def test_a_wrong_call_is_named(arguments, named):
    with pytest.raises(FeltError, match=named):
        run(*arguments.split())


def test_a_bot_that_remembers_every_card_says_why_and_reviews_without_a_fault(room, tmp_path):
    quick = ("--rules", "instant21", "--pace", 0, "--rounds", 6, *room.address)
    said = felt("bot", "--name", "pro", "--strategy", "exact", *quick).stdout
    assert " for standing." in said or " for hitting." in said
    (path := tmp_path / "log.jsonl").write_text(room.look("export", "--table", "instant21-1"))
    review = run("review", path, "--name", "pro", "--all")
    assert "pro played 6 rounds" in review
    assert review.count("the best move") == said.count(" for standing.") + said.count(" for hitting.")
    assert "No mistakes." in review
