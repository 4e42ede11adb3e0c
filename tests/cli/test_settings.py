import codecs
import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from felt.base.errors import BadInputError, FeltError
from felt_cli.commands.up import _bots
from felt_cli.settings import load
from felt_house import Room
from felt_house.folder import DataFolder
from support.needs import shared
from support.ports import reserved_port
from support.rooms import felt

SETTINGS = '# Zoë\'s room\n\nport = 2200\nname = "Zoë"\n\n[rules.high]\nbase = "european"\nmin_bet = 50\n'
SAVES = [
    lambda text: text.encode(),
    lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: text.encode("utf-16-le"),
]


@pytest.mark.parametrize("save", [*SAVES, lambda text: text.encode("cp1252")])
def test_settings_read_the_same_however_they_were_saved(tmp_path, save):
    (path := tmp_path / "felt.toml").write_bytes(save(SETTINGS))
    settings = load(path)
    assert (settings.port, settings.name) == (2200, "Zoë")
    assert settings.rule_sections == {"high": {"base": "european", "min_bet": 50}}


def test_a_flag_outranks_a_variable_which_outranks_the_file(tmp_path, monkeypatch):
    (tmp_path / "felt.toml").write_text('port = 1\nbots = 1\npace = 1\ndata = "chips"')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FELT_PORT", "2")
    monkeypatch.setenv("FELT_BOTS", "2")
    settings = load(None, port=3, bots=None)
    assert (settings.port, settings.bots, settings.pace) == (3, 2, 1)
    assert load(tmp_path / "felt.toml").data == tmp_path / "chips"


def test_a_folder_keeps_its_code_in_private_until_it_is_changed_or_removed(tmp_path, monkeypatch):
    def start(code=None):
        return DataFolder(tmp_path).settle_code(load(None, code=code).room_code)

    assert [start(code) for code in (None, "oak", None, " Elm ", None)] == [None, "oak", "oak", "Elm", "Elm"]
    kept = tmp_path / "code"
    assert kept.stat().st_mode & 0o077 == 0
    for save in SAVES:
        kept.write_bytes(save("Zoë\n"))
        assert start() == "Zoë"
    kept.write_text("")
    with pytest.raises(FeltError, match="code cannot be read"):
        start()
    with monkeypatch.context() as patch:
        patch.setenv("FELT_CODE", "ash")
        assert [start(), start("")] == ["ash", None]
    assert start() is None


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("prot = 1", "did you mean 'port'"),
        ("port = 70000", "port: input should be less than"),
        ("port = true", "not true or false"),
        ("port = ", "line 1"),
        ("decks = 2", r"put it in a section"),
        ("[rules.mine]\nport = 2", "move it above"),
        ("[rules.mine]\nhit_soft17 = true", "did you mean 'hit_soft_17'"),
        ('[rules."a:b"]', "cannot name rules"),
        ("name = “ann”", "straight quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("#" * 2_000_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, error):
    (path := tmp_path / "felt.toml").write_text(text + "\n")
    with pytest.raises(BadInputError, match=rf"felt\.toml: .*{error}"):
        load(path)


def test_each_everyday_failure_is_one_line_that_names_its_cause(room, tmp_path):
    up, nowhere = ["up", "--bind", "127.0.0.1"], f"redis://:hunter2@127.0.0.1:{reserved_port()}"
    failures = [
        ([*up, "--data", tmp_path, "--port", room.port], {}, 1, f"port {room.port} is in use"),
        ([*up, "--data", room.data, "--port", 0], {}, 1, "in use by another felt"),
        ([*up, "--redis", nowhere, "--port", 0], {}, 1, "does not answer"),
        (["audit", "--redis", nowhere], {}, 1, "does not answer"),
        (["audit", "--redis", "localhost"], {}, 2, "no Redis URL"),
        (["audit", "--data", tmp_path / "none"], {}, 1, "holds no room"),
        (["export", "--data", room.data, "--table", "vega-1"], {}, 1, "did you mean 'vegas-1'"),
        (["tables", "--host", "127.0.0.1", "--port", reserved_port()], {}, 1, "No room answered"),
        (["serve", "dealer"], {}, 2, "--redis"),
        (["audit"], {"FELT_REDS": "x"}, 2, "did you mean 'FELT_REDIS'"),
        (["audit"], {"FELT_PORT": "x"}, 2, "FELT_PORT: input should be a valid integer"),
    ]
    for arguments, env, status, error in failures:
        done = felt(*arguments, env=env, status=status)
        cause, *rest = done.stderr.splitlines()
        assert done.stdout == ""
        assert error in cause
        # Only a room that does not answer has several likely causes, which are listed below the line.
        assert {line[:4] for line in rest} == ({"  - "} if error == "No room answered" else set())
        assert "hunter2" not in done.stderr


def test_help_loads_nothing_heavy():
    program = "import sys, felt_cli.main as m; m.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1]
    assert not {"pydantic", "redis", "rich", "asyncio", "structlog"} & set(loaded.split())


def test_a_scenario_reads_the_same_however_it_was_saved_and_a_failure_fails_the_command(tmp_path):
    text = 'cards = "10h 9♠ th 8"\n\nactions = ["Stand"]\nseats = [{ name = "Zoë", chips = 50, bet = 10 }]\n'
    paths = [tmp_path / f"{n}.toml" for n in range(len(SAVES) + 1)]
    for path, save in zip(paths, SAVES, strict=False):
        path.write_bytes(save(text))
    *good, missing = map(json.loads, felt("scenario", *paths, "--json", status=1).stdout.splitlines())
    assert [(line["ok"], line["nets"], line["cards_used"]) for line in good] == [(True, [10], 4)] * len(SAVES)
    assert (missing["ok"], missing["error"]) == (False, "It cannot be read: no such file or directory.")


def test_every_reference_scenario_gives_its_stated_result():
    paths = sorted(shared("reference/blackjack/scenarios").glob("*.toml"))
    results = [json.loads(line) for line in felt("scenario", *paths, "--json").stdout.splitlines()]
    assert len(results) == len(paths) > 0
    for result in results:
        nets, used = re.search(
            r"Right: nets = (\[.*\]), cards_used = (\d+)", Path(result["file"]).read_text()
        ).groups()
        assert (result["ok"], result["nets"], result["cards_used"]) == (True, json.loads(nets), int(used))


def test_settings_are_passed_by_their_names_unless_another_value_is_given():
    def taker(host, port, bots=0, colour="green"):
        return host, port, bots, colour

    settings = load(None, host="attic", port=7, bots=3, pace=2)
    assert settings.pass_to(taker, port=8) == ("attic", 8, 3, "green")


@pytest.mark.parametrize("offer", ["cash,duel", " cash, duel ", '["cash", "duel"]'])
def test_a_variable_lists_the_offer_with_commas_or_as_the_file_does(monkeypatch, offer):
    monkeypatch.setenv("FELT_OFFER", offer)
    assert list(load(None).menu().rules) == ["cash", "duel"]
    assert load(None).chosen_menu().default == "vegas"


@pytest.mark.parametrize(
    ("flags", "bots"), [({}, 2), ({"offer": ["cash"]}, 0), ({"offer": ["cash"], "bots": 2}, 2)]
)
def test_house_bots_follow_the_default_away_from_vegas_only_if_they_are_asked_for(flags, bots):
    assert _bots(load(None, **flags)) == bots


@pytest.mark.parametrize("chips", [0, True, 1.5, 10**10])
def test_starting_chips_that_make_no_sense_are_refused(chips):
    for make in (partial(load, None), Room):
        with pytest.raises(BadInputError, match=r"starting.chips"):
            make(starting_chips=chips)
