from felt.base.limits import MAX_BUNDLE
from felt.messages import keys
from felt.messages.kinds import Presence, WinningsRequest, read_bank_request, read_commands
from felt_edge.inbox import Inbox
from simulation.clock import run
from simulation.memory import MemoryStore

COMMANDS = [Presence(sitting=n) for n in range(100)]


def test_commands_that_come_together_share_entries_in_their_order():
    store = MemoryStore()
    assert run(Inbox(store, keys.COMMANDS, 1000).add(COMMANDS[: MAX_BUNDLE + 1])) == []
    stored = [read_commands(entry.data) for entry in store.streams[keys.COMMANDS]]
    assert stored == [COMMANDS[:MAX_BUNDLE], COMMANDS[MAX_BUNDLE]]


def test_the_banks_requests_have_an_entry_each():
    store, requests = MemoryStore(), [WinningsRequest(client_id="c", xid=xid) for xid in "ab"]
    run(Inbox(store, keys.REQUESTS, 1000).add(requests))
    assert [read_bank_request(entry.data) for entry in store.streams[keys.REQUESTS]] == requests


def test_the_limit_counts_commands_and_frees_what_the_dealer_has_read():
    store = MemoryStore()
    store.add(keys.COMMANDS, {}, "1-0")  # the last that was read, which stays
    inbox = Inbox(store, keys.COMMANDS, 2 * MAX_BUNDLE)
    assert run(inbox.add(COMMANDS)) == COMMANDS[2 * MAX_BUNDLE :]
    assert run(inbox.add(COMMANDS)) == COMMANDS
    del store.streams[keys.COMMANDS][0]
    assert run(inbox.add(COMMANDS)) == COMMANDS[MAX_BUNDLE:]
