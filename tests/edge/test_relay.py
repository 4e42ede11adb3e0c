"""The edge on a store that no service reads, and a clock of the test's own."""

import asyncio
import json
from random import Random

import pytest

from felt.base.records import encode
from felt.engine.menu import build_menu
from felt.messages import keys
from felt.messages.kinds import CommandAnswer, FeedEntry
from felt.protocol.access import Access
from felt.protocol.replies import Listing, Welcome
from felt.protocol.requests import Browse, Discover, Join
from felt_edge.edge import Edge
from felt_edge.lobby import Lobby
from felt_edge.relay import Relay
from felt_edge.sessions import Peer
from simulation.clock import run
from simulation.memory import MemoryStore

MENU = build_menu({"solo": {"seats": 1}})


async def answers_to_joins(count, access, **peer):
    store, sent = MemoryStore(), []
    store.hashes[keys.LOBBY]["menu"] = encode(MENU).decode()
    relay = Relay(store, lambda data, to: sent.append(json.loads(data)), Random(0), access)
    task, sender = asyncio.create_task(relay.run()), Peer(("10.0.0.9", 5000), trusted=True, **peer)
    await asyncio.sleep(1)
    relay.receive([(encode(Discover(pad="." * 400)), sender)])
    cookie = sent.pop()["cookie"]
    for n in range(count):
        relay.receive([(encode(Join(xid=f"x{n}", cookie=cookie, name=f"p{n}", key="k")), sender)])
        await asyncio.sleep(0.01 * (n % 7 == 0))
    await asyncio.sleep(1)
    task.cancel()
    return [answer["code"] for answer in sent], len(store.streams[keys.REQUESTS])


def test_an_inbox_that_nobody_reads_stops_growing():
    codes, queued = run(answers_to_joins(100, Access(max_queued=20)))
    assert 20 <= queued <= 21 and codes == ["busy"] * (100 - queued)


@pytest.mark.parametrize(("secure", "outcome"), [(False, (["encryption"], 0)), (True, ([], 1))])
def test_a_room_that_requires_encryption_takes_no_plain_join(secure, outcome):
    assert run(answers_to_joins(1, Access(require_encryption=True), secure=secure)) == outcome


def lobby_of(*tables):
    lobby = Lobby(Access())
    lobby.set_menu(MENU)
    for table, free, closed in tables:
        rules = table.rpartition("-")[0]
        facts = {"game": MENU.rules[rules].game, "seats": MENU.rules[rules].seats, "min_bet": 0, "max_bet": 0}
        lobby.update([Listing(table=table, rules=rules, free=free, closed=closed, **facts)])
    return lobby


def test_a_closed_table_is_neither_offered_nor_listed_until_it_opens_again():
    tables = [("vegas-1", 0, False), ("vegas-10", 7, False), ("vegas-2", 7, False), ("vegas-2", 7, True)]
    for more, offered, listed in [([], [10, 1], [1, 10]), ([("vegas-2", 6, False)], [2, 10, 1], [1, 2, 10])]:
        lobby = lobby_of(*tables, *more)
        replies = lobby.offer(Discover(), "c", 1150), lobby.page(Browse(op="tables"))
        assert [[int(t["table"][6:]) for t in json.loads(r)["tables"]] for r in replies] == [offered, listed]


def test_a_newcomer_goes_to_company_and_else_to_the_emptiest_shard_that_has_a_dealer():
    lobby = lobby_of(("vegas-1", 0, False), ("duel-200001", 1, False), ("duel-300001", 1, False))
    lobby.open_shards = [0, 1, 2]

    def shard(rules, name="ann", **fields):
        return lobby.shard_for(Join(xid="x", name=name, key="k", **fields), rules)

    assert [shard("duel"), shard("vegas"), shard("duel", table="duel-300001")] == [2, 1, 3]
    assert shard("holdem") == 0
    assert {shard("solo", f"p{n}") for n in range(30)} == {0, 1, 2}


def test_a_resent_command_is_not_passed_on_again_while_the_dealer_works_through_earlier_ones():
    edge, peer = Edge(Random(0), Access()), Peer(("10.0.0.9", 5000))
    edge.lobby.note_head("vegas-1", 1)
    facts = {"table": "vegas-1", "after": 0, "head": 1, "rule_set": MENU.rules["vegas"]}
    tokens = {
        n: edge.sessions.open("l", peer, False, Welcome(sitting=n, **facts), 0).token for n in (1, 2, 3)
    }

    def passed_on(sitting, now):
        edge.receive(encode({"op": "stand", "token": tokens[sitting], "id": 1, "turn": 1}), peer, now)
        return bool(edge.outbox.take_messages())

    def answer(sitting, now):
        edge.follow(FeedEntry(logs=[], answers=[CommandAnswer(client_id="l", sitting=sitting, id=1)]), now)

    assert [passed_on(sitting, sitting / 10) for sitting in (1, 2, 3)] == [True] * 3
    answer(1, now=2)
    assert not passed_on(2, now=2.5)
    answer(3, now=2.6)  # so the second was lost
    assert passed_on(2, now=2.7)
    assert passed_on(2, now=5)  # the dealer has fallen silent
