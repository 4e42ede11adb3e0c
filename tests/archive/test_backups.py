import io
import json
import subprocess
from contextlib import ExitStack
from itertools import count
from random import Random
from zipfile import ZipFile

import pytest
import redis

from felt.base.errors import FeltError
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive import room_snapshot
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.backup import write_backup
from felt.storage.archive.backup_file import Backup
from felt.storage.archive.history import History
from felt.storage.lease import check_room
from felt.storage.redis.store import RedisStore
from felt.storage.store import FencedError, read_state
from support.dying import killer
from support.histories import Regulars, clean_audit, in_process, whole_record
from support.ports import reserved_port
from support.rooms import FELT, Up, redis_server, until
from support.wire import Wire

SEATS = {"ann": "vegas", "bob": "vegas", "cy": "duel", "di": "duel", "gus": "vegas"}


def regulars(store, seats=SEATS):
    return Regulars(store, seats, {"vegas": {"decks": 1}}, shards={"gus": 1})


@pytest.fixture
async def saved(store, prepared, tmp_path, capsys):
    """A backup of a room with two shards and an archive."""

    async def play():
        async with regulars(store) as players:
            await players.play(60, moves=20)

    await prepared(play)
    await Archiver(store, tmp_path / "old", keep=0).move()
    await in_process(capsys, "backup", tmp_path / "room.zip", "--redis", store.url)
    return tmp_path / "room.zip"


def begins_with(record, earlier):
    """A restore adds an event to a table whose shoe it shuffles."""
    return {key: entries[: len(earlier[key])] for key, entries in record.items()} == earlier


async def restore(capsys, path, store):
    return await in_process(capsys, "restore", path, "--redis", store.url, "--archive", path.parent / "new")


async def test_a_restored_room_has_every_key_and_plays_on_with_other_cards(
    store, other, saved, tmp_path, capsys
):
    await restore(capsys, saved, other)
    assert saved.stat().st_mode & 0o077 == 0
    assert begins_with(
        await whole_record(other, tmp_path / "new"), await whole_record(store, tmp_path / "old")
    )
    lacking = set(await store.call("KEYS", "*")) - set(await other.call("KEYS", "*"))
    assert all(b":feed" in key or b":credits:" in key for key in lacking)  # all read, and so not needed
    vaults = [(await broker.newest(keys.vault("vegas-1"), 1))[0].data for broker in (store, other)]
    assert vaults[0] != vaults[1]
    async with regulars(other) as players:
        await players.play(100, moves=20)
    await Archiver(other, tmp_path / "new", keep=0).move()
    assert (await clean_audit(other, tmp_path / "new")).rounds >= 100


async def test_a_running_room_moves_between_brokers_with_its_keys_and_seats(saved, tmp_path, capsys):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
    first, second = (
        Up(tmp_path / "first", "embedded", settings=""),
        Up(tmp_path / "second", "redis", settings=""),
    )
    await in_process(capsys, "restore", saved, "--data", first.data, "--broker", "embedded")
    (first.data / "keys").mkdir()
    (first.data / "keys" / "0123abcd").write_text("a key\nZoë\n")
    (first.data / "code").write_text("word\n")
    with first:
        zed = Wire(first.port)
        zed.join("zed", rules="vegas", new_table=True, buy_in=300, code="word")
        piped = subprocess.run([*FELT, "backup", "-", "--data", first.data], capture_output=True, check=True)
        with pytest.raises(FeltError, match="holds a room already"):
            await in_process(capsys, "restore", saved, "--data", first.data)
    subprocess.run(
        [*FELT, "restore", "-", "--data", second.data, "--broker", "redis"], input=piped.stdout, check=True
    )
    for name in ("keys/0123abcd", "certificate.pem"):
        assert (second.data / name).read_bytes() == (first.data / name).read_bytes()
    with second:
        assert Wire(second.port).join("ann", key="another key of ann's", code="word")["code"] == "bad_key"
        assert Wire(second.port).join("zed")["code"] == "bad_code"
        again = Wire(second.port)
        assert (
            again.join("zed", code="word").items() >= {"resumed": True, "table": zed.place["table"]}.items()
        )
        assert again.ready()["op"] == "ok"
        audit = json.loads(await in_process(capsys, "audit", "--data", second.data, "--json"))
        assert audit["rounds"] >= 60


@pytest.mark.parametrize("busy_reads", [0, 1, 99])
async def test_a_backup_is_one_moment_though_the_room_moves_between_its_reads(
    store, other, tmp_path, capsys, busy_reads
):
    """Between the bank's part and a dealer's, a newcomer sits down; always, unless the bank is paused."""
    seats, names, script, fenced = dict(SEATS), count(), store.script, []

    async def meddling(source, wanted, arguments):
        reply = await script(source, wanted, arguments)
        if source == room_snapshot._READ and wanted[0] == keys.BANK.state:
            if (number := next(names)) < busy_reads:
                seats[f"newcomer{number}"] = "vegas"
            try:
                await players.step(moves=7)
            except FencedError:
                fenced.append(number)
        elif source == room_snapshot._READ and wanted[0] == keys.DEALER.state:
            await Archiver(store, tmp_path / "old", keep=0).move()
        return reply

    async with regulars(store, seats) as players:
        await players.play(30, moves=20)
        store.script = meddling
        with (tmp_path / "room.zip").open("w+b") as file:
            await write_backup(store, History(store, tmp_path / "old"), {}, file)
    assert fenced == ([5] if busy_reads == 99 else [])
    assert not await store.is_at_work(keys.BANK)
    await restore(capsys, tmp_path / "room.zip", other)
    await clean_audit(other, tmp_path / "new")
    async with regulars(other, seats) as players:
        await players.play(players.rounds + 20, moves=20)
    assert (await clean_audit(other, tmp_path / "new")).behind == 0


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        nodes = []
        for first, last in ((0, 5460), (5461, 10922), (10923, 16383)):
            (folder := tmp_path / f"node{first}").mkdir()
            port, bus = reserved_port(), reserved_port()
            flags = "--cluster-enabled", "yes", "--cluster-port", bus, "--appendonly", "no"
            stack.enter_context(redis_server(folder, *flags, port=port))
            nodes.append(stack.enter_context(redis.Redis("127.0.0.1", port)))
            nodes[-1].execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
            nodes[0].execute_command("CLUSTER", "MEET", "127.0.0.1", port, bus)
        until(lambda: all(node.cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        yield f"redis://127.0.0.1:{port}"


async def test_a_room_moves_into_a_cluster_is_archived_there_and_moves_out(
    saved, cluster, other, tmp_path, capsys
):
    await in_process(capsys, "restore", saved, "--redis", cluster, "--archive", tmp_path / "between")
    async with RedisStore(cluster) as store:
        async with regulars(store) as players:
            await players.play(90, moves=20)
        await Archiver(store, tmp_path / "between", keep=0).move()
        record = await whole_record(store, tmp_path / "between")
    assert "vegas-100001" in await in_process(capsys, "tail", "--redis", cluster)
    await in_process(capsys, "backup", saved, "--redis", cluster)
    await restore(capsys, saved, other)
    assert begins_with(await whole_record(other, tmp_path / "new"), record)
    assert (await clean_audit(other, tmp_path / "new")).rounds >= 90


async def test_a_restore_never_overwrites_a_room_or_a_key(store, saved, tmp_path, capsys):
    async def dump():
        return {key: await store.call("DUMP", key) for key in await store.call("KEYS", "*")}

    before = await dump()
    with pytest.raises(FeltError, match="holds a room already"):
        await restore(capsys, saved, store)
    assert await dump() == before
    for name in ("one", "two"):
        (tmp_path / name / "keys").mkdir(parents=True)
        (tmp_path / name / "keys" / "ab").write_text(name)
    await in_process(capsys, "backup", saved, "--redis", store.url, "--data", tmp_path / "one")
    with pytest.raises(FeltError, match="ab is not the backup's"):
        await in_process(capsys, "restore", saved, "--redis", f"{store.url}/1", "--data", tmp_path / "two")
    assert (tmp_path / "two" / "keys" / "ab").read_text() == "two"


async def test_a_backup_replaces_only_a_backup(store, saved, tmp_path, capsys):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for target, words in (
        (notes, "only an older backup"),
        (tmp_path, "is a folder"),
        (notes / "x", "no folder"),
    ):
        with pytest.raises(FeltError, match=words):
            await in_process(capsys, "backup", target, "--redis", store.url)
    assert notes.read_text() == "mine"


async def test_a_kill_at_any_step_of_a_backup_leaves_a_whole_one_and_the_room_as_it_was(
    store, saved, tmp_path
):
    record = await whole_record(store, tmp_path / "old")
    with killer() as run:
        for step in count():
            done = run(step, "backup", saved, "--redis", store.url)
            Backup(io.BytesIO(saved.read_bytes()), "it").check(lambda entries: None)
            if done:
                break
    assert step > 8
    assert await whole_record(store, tmp_path / "old") == record
    assert {path.name for path in tmp_path.iterdir()} == {"old", "room.zip"}


async def test_half_a_restore_is_no_room_and_can_be_done_again(store, other, saved, tmp_path):
    command, refusals = ["restore", saved, "--redis", other.url, "--archive", tmp_path / "new"], 0
    with killer() as run:
        for step in count(0, 11):
            if run(step, *command):
                break
            try:
                await check_room(other)
                state = await read_state(other, keys.DEALER)
            except StoreDamagedError as error:
                refusals += "run 'felt restore' again" in str(error)
            else:
                if state.room:  # it was killed after its last write
                    break
                assert not await other.call("KEYS", "*")
    assert refusals > 8
    assert begins_with(
        await whole_record(other, tmp_path / "new"), await whole_record(store, tmp_path / "old")
    )
    assert len(list((tmp_path / "new").iterdir())) == 1
    await clean_audit(other, tmp_path / "new")


def everything_in(data):
    backup = Backup(io.BytesIO(data), "room.zip")
    backup.check(lambda entries: None)
    contents = backup.contents
    return (
        contents,
        [list(backup.entries(key)) for key in contents.streams],
        list(map(backup.packed, contents.archive)),
    )


async def test_a_changed_or_cut_backup_is_named_or_reads_the_same(saved):
    data, chance, named = saved.read_bytes(), Random(0), 0
    whole = everything_in(data)
    for at in chance.sample(range(len(data)), 250):
        with pytest.raises(FeltError, match=r"room\.zip"):
            everything_in(data[:at])
        try:
            assert everything_in(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]) == whole
        except FeltError as error:
            named += "room.zip" in str(error)
    assert named > 150


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda contents: contents.update(format=2, streams=[]), "upgrade Felt"),
        (lambda contents: contents["files"].append("keys/../../outside"), "damaged"),
        (lambda contents: contents["hashes"].update(sessions={"a": "b"}), "damaged"),
        (lambda contents: contents["archive"].pop(0), "damaged"),
        (lambda contents: contents["streams"].pop(keys.LEDGER), "damaged"),
        (lambda contents: contents["streams"].update({keys.LEDGER: 10**6}), "ledger.jsonl"),
    ],
)
async def test_a_backup_that_is_not_as_felt_wrote_it_is_refused_before_anything_is_made(
    saved, tmp_path, capsys, edit, words
):
    with ZipFile(saved) as old, ZipFile(tmp_path / "edited.zip", "w") as new:
        edit(contents := json.loads(old.read("backup.json")))
        for name in old.namelist():
            new.writestr(name, json.dumps(contents) if name == "backup.json" else old.read(name))
        new.writestr("files/keys/../../outside", "text")
    with pytest.raises(StoreDamagedError, match=words):
        await in_process(capsys, "restore", tmp_path / "edited.zip", "--data", tmp_path / "room")
    assert not (tmp_path / "room").exists()


async def test_a_consumer_that_waits_for_a_room_does_not_stop_its_restore(other, saved, tmp_path, capsys):
    await other.call("XGROUP", "CREATE", keys.LEDGER, "eager", 0, "MKSTREAM")
    await restore(capsys, saved, other)
    await clean_audit(other, tmp_path / "new")
    shown = await in_process(capsys, "streams", "--redis", other.url)
    assert f"began after {await History(other).mark(keys.LEDGER)} entries" in " ".join(shown.split())
