"""What earlier versions stored must still open. Never make a released version's fixtures again."""

import json
import shutil

import pytest

from felt.engine.registry import installed_games
from support.fixtures import FIXTURES, regulars
from support.histories import clean_audit, folder_store, in_process

KEPT = sorted(FIXTURES.glob("*/expected.json"))


@pytest.fixture(params=KEPT, ids=lambda path: path.parent.name)
def kept(request):
    return request.param.parent


def expected(kept):
    return json.loads((kept / "expected.json").read_bytes())


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_game_has_a_log():
    assert {lines(path.read_bytes())[0]["game"] for path in FIXTURES.glob("*/logs/*.jsonl")} == set(
        installed_games()
    )


async def test_each_log_replays(kept, capsys):
    rounds = expected(kept)["rounds"]
    told = lines(await in_process(capsys, "replay", *(kept / "logs" / name for name in rounds), "--json"))
    assert [line["rounds"] for line in told] == list(rounds.values())
    assert all(rounds.values())


async def test_each_log_verifies(kept, capsys):
    logs = sorted(kept.glob("logs/*.jsonl"))
    assert [line["ok"] for line in lines(await in_process(capsys, "verify", *logs, "--json"))] == [
        True
    ] * len(logs)


async def reads_as_it_did_and_plays_on(kept, store, archive, capsys):
    async def look(*arguments):
        return lines(await in_process(capsys, *arguments, "--redis", store.url, "--archive", archive))

    assert await look("accounts", "--json") == [expected(kept)["accounts"]]
    assert (await look("audit", "--json"))[0].items() >= expected(kept)["audit"].items()
    if "tournaments" in expected(kept):
        listed = await in_process(capsys, "tournaments", "--json", "--redis", store.url)
        assert json.loads(listed) == expected(kept)["tournaments"]
    for path in set(kept.glob("logs/*.jsonl")) - set(kept.glob("logs/*.seat.jsonl")):
        *stored, _ = lines(path.read_bytes())  # a restore adds an event, so another line is the last
        assert (await look("export", "--table", path.stem))[: len(stored)] == stored
    async with regulars(store) as players:
        await players.play(players.rounds + 25, moves=5)
    result = await clean_audit(store, archive)
    assert (result.behind, result.rounds >= expected(kept)["audit"]["rounds"] + 20) == (0, True)


async def test_the_data_folder_opens(kept, tmp_path, capsys):
    shutil.unpack_archive(kept / "folder.zip", tmp_path)
    async with folder_store(tmp_path, "embedded") as store:
        await reads_as_it_did_and_plays_on(kept, store, tmp_path / "archive", capsys)


async def test_the_backup_restores(kept, store, tmp_path, capsys):
    await in_process(capsys, "restore", kept / "backup.zip", "--redis", store.url, "--archive", tmp_path)
    await reads_as_it_did_and_plays_on(kept, store, tmp_path, capsys)
