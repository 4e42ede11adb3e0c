"""One entry or field of a stored room, as in a backup: each reader starts, or says what is damaged."""

from functools import cache
from random import Random

from felt.base.errors import FeltError
from felt.engine.menu import build_menu
from felt.messages import keys
from felt.messages.batch import Batch, Moment
from felt.storage.archive.backup_file import Backup
from felt.storage.archive.history import History
from felt.storage.lease import check_room
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.store import Entry, read_heads
from felt_bank import bank_role
from felt_bank.audit import audit
from felt_dealer import dealer_role
from felt_dealer.recovery import reshuffle_undealt
from fuzzing.backup import BACKUP
from fuzzing.room import earns_a_room
from simulation import clock
from simulation.evening import quiet_logs
from simulation.memory import MemoryStore

WORDS = ["vegas-1", "cash-1", "tournament-1", "blackjack", "holdem", "omaha", "duel", "closed", "opener"]
WORDS += ["tournament", "round_opened", "settled", "joined", "left", "given", "halted", "0-0", keys.LEDGER]
_NOW = Moment(0.0, 1_800_000_000_000)


@cache
def _whole():
    """With its archive put back among the streams."""
    store = MemoryStore()
    with BACKUP.open("rb") as file:
        backup = Backup(file, "The backup")
        store.hashes.update(backup.contents.hashes)
        for segment in backup.contents.archive:
            for number, data in enumerate(segment.unpack(backup.packed(segment), "A file"), segment.first):
                store.add(segment.key, {b"data": data}, f"{number}-0")
        for key in filter(keys.is_log, backup.contents.streams):
            for entry_id, fields in backup.entries(key):
                store.add(key, {b"data": fields["data"].encode()}, entry_id)
    return store


def seeds():
    """The first line is a key, the second a field or an entry's id, and the rest what is stored there."""
    whole, shard = _whole(), keys.DEALER
    fields = [
        (key, name, value.encode())
        for key in (shard.state, shard.heads, shard.archived, shard.visits, keys.BANK.state, keys.SNAPSHOT)
        for name, value in list(whole.hashes[key].items())[:6]
    ]
    fields += [
        (key, name, value.encode())
        for key in (shard.tables, shard.tournaments, shard.finished, shard.directors)
        for name, value in whole.hashes[key].items()
    ]
    tables = ("vegas-1", "duel-1", "cash-1", "freezeout-1", "tournament-2")
    logs = [keys.LEDGER, *map(keys.table_log, tables), *map(keys.vault, tables)]
    entries = [(key, entry.id, entry.data) for key in logs for entry in whole.streams[key][-8:]]
    return [b"%s\n%s\n%s" % (key.encode(), at.encode(), data) for key, at, data in fields + entries]


def room_with(key, at, data):
    store, whole = MemoryStore(), _whole()
    store.hashes.update(whole.hashes)
    store.streams.update(whole.streams)
    if key in whole.hashes:
        store.hashes[key] = whole.hashes[key] | {at: data.decode(errors="replace")}
    elif key in whole.streams:
        store.streams[key] = [Entry(at, {b"data": data}) if e.id == at else e for e in whole.streams[key]]
    else:
        return None
    return store


async def start_the_writer_of(key, store):
    role = bank_role(refill=True) if key.startswith(keys.BANK.key("")) else dealer_role(_menu(), Random(0))
    await check_room(store)
    await check_nothing_is_lost(store)
    heads = await read_heads(store, role.writer)
    await role.restore(store, heads, lambda: _NOW)


async def _shuffle_as_a_restore_does(store):
    await reshuffle_undealt(store, Batch(await read_heads(store, keys.DEALER), keys.DEALER), Random(0))


@cache
def _menu():
    return build_menu({}, "vegas")


def check(data):
    key, at, value = [*data.split(b"\n", 2), b"", b""][:3]
    if not (store := room_with(key := key.decode(errors="replace"), at.decode(errors="replace"), value)):
        return
    readers = [lambda store: start_the_writer_of(key, store)]
    if earns_a_room(data):
        readers += [_shuffle_as_a_restore_does, lambda store: audit(History(store))]
    with quiet_logs():
        for reader in readers:
            try:
                clock.run(reader(store))
            except FeltError as error:
                assert str(error).isprintable(), ascii(error)
