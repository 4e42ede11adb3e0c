"""The fuzzer's targets stay in working order, and what it has found stays mended."""

import re
from contextlib import closing
from importlib import import_module
from random import Random
from zlib import crc32

import pytest
from pydantic import ValidationError

from felt.audit.replay import Replay, ReplayError
from felt.audit.shoe_check import ShoeInUse
from felt.base.errors import BadInputError, FeltError
from felt.client.links import read_link
from felt.engine.views import view
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.embedded.journal import Journal
from felt_cli.settings import load
from fuzzing import replies, stored
from fuzzing.__main__ import TARGETS
from fuzzing.mutation import mutate
from simulation import clock
from support.scenes import all_in, before


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_bears_its_seeds_and_some_changes_to_them(name):
    target, chance = import_module(f"fuzzing.{name}"), Random(0)
    assert len(target.seeds()) >= 3
    for seed in target.seeds():
        target.check(seed)
        target.check(mutate(seed, target.WORDS, chance))


@pytest.mark.parametrize("name", ["data", "keys", "certificate", "archive"])
@pytest.mark.parametrize(("value", "reason"), [("~nobdy/x", "no user 'nobdy'"), (r"a\u0000", "no NUL")])
def test_a_path_that_cannot_be_is_refused_by_its_name(tmp_path, monkeypatch, name, value, reason):
    monkeypatch.delenv("FELT_KEYS")  # it would outrank the file
    (tmp_path / "felt.toml").write_text(f'{name} = "{value}"')
    with pytest.raises(BadInputError, match=f"{name}: .*{reason}"):
        load(tmp_path / "felt.toml")


@pytest.mark.parametrize("link", ["http://room\x1b.local/", "http://\udcff.1.5/", "10.0.0.1/table/cash%1B-1"])
def test_a_link_whose_host_or_table_cannot_be_printed_is_refused(link):
    with pytest.raises(BadInputError, match="address is damaged"):
        read_link(link)


@pytest.mark.parametrize(("order", "damaged"), [((1, 0), 1), ((1,), 1), ((0, 1, 0, 1), 3)])
def test_a_journal_whose_heading_is_out_of_place_is_refused_by_that_line(tmp_path, order, damaged):
    with closing(Journal(path := tmp_path / "journal")) as journal:
        list(journal.recover())
        journal.append([[b"DEL", b"key"]])
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[number] for number in order))
    with (
        closing(Journal(path)) as journal,
        pytest.raises(FeltError, match=f"Line {damaged} of .* is damaged"),
    ):
        list(journal.recover())


@pytest.mark.parametrize(
    ("key", "field"),
    [
        *((keys.DEALER.state, field) for field in ("commit", "format", f"cursor {keys.CREDITS}")),
        *((key, "vegas-1") for key in (keys.DEALER.heads, keys.DEALER.tables, keys.DEALER.visits)),
        *((key, "tournament-2") for key in (keys.DEALER.tournaments, keys.DEALER.directors)),
        (keys.BANK.archived, keys.LEDGER),
    ],
)
def test_a_stored_field_that_cannot_be_read_stops_its_service_and_is_named(key, field):
    with pytest.raises(StoreDamagedError, match=re.escape(f"The field '{field}' of ") + ".* cannot be read"):
        clock.run(stored.start_the_writer_of(key, stored.room_with(key, field, b"junk")))


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        (keys.vault("cash-1"), b'"secret":"', b'"secret":"no'),
        (keys.table_log("cash-1"), b'"seat":', b'"seat":9'),
    ],
)
def test_a_table_whose_stored_round_makes_no_sense_is_named(key, old, new):
    seeds = [seed.split(b"\n") for seed in stored.seeds() if seed.startswith(f"{key}\n".encode())]
    _, entry_id, data = [seed for seed in seeds if old in seed[2] and b'"turn"' not in seed[2]][-1]
    store = stored.room_with(key, entry_id.decode(), data.replace(old, new))
    with pytest.raises(StoreDamagedError, match="cannot take up 'cash-1'"):
        clock.run(stored.start_the_writer_of(key, store))


def test_rules_that_a_client_cannot_read_are_a_failure_with_a_sentence():
    (browsing,) = (seed for seed in replies.seeds() if seed.startswith(b"browse"))
    lines = browsing.replace(b'"turn_seconds":', b'"turn_seconds":-').split(b"\n")[1:]
    with pytest.raises(FeltError, match="answer cannot be read"):
        clock.run(replies.answer(replies.browse, lines))


@pytest.mark.parametrize("text", [b"[junk]", b"[1]", b"[[1]]", b"7"])
def test_a_journals_line_that_holds_no_writes_is_refused_whatever_its_checksum(tmp_path, text):
    lines = (b"%08x %s\n" % (crc32(each), each) for each in (b'{"format":1}', text))
    (path := tmp_path / "journal").write_bytes(b"".join(lines))
    with closing(Journal(path)) as journal, pytest.raises(FeltError, match=r"Line 2 of .* is damaged"):
        list(journal.recover())


@pytest.mark.parametrize("field", ["root", "mix"])
def test_a_welcomes_shoe_has_only_real_digests(field):
    shoe = {"root": "ab" * 32, "mix": "cd" * 32, "cards": 52, "cut": 26, "position": 4}
    assert ShoeInUse.model_validate(shoe).model_dump() == shoe
    with pytest.raises(ValidationError, match=field):
        ShoeInUse.model_validate(shoe | {field: "xy" * 32})


@pytest.mark.parametrize("base", ["cash", "omaha"])
def test_a_view_that_turns_up_cards_which_it_never_names_is_refused_with_a_sentence(base):
    played, replay = all_in(base, seats=2), Replay()
    with pytest.raises(ReplayError, match="a card is unknown"):
        for event in played.log[: before(played, "showed")]:
            replay.add(view(event, None))
        replay.finish(is_head=True)
