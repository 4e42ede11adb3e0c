"""Players' own tables and the cash game, as the edge's lobby has them."""

import json
from random import Random

from felt.base.records import encode
from felt.engine.menu import build_menu
from felt.engine.terms import Terms
from felt.engine.tournament.names import first_table
from felt.messages import keys
from felt.protocol.access import Access
from felt.protocol.own_tables import is_tournament
from felt.protocol.replies import Listing
from felt.protocol.requests import Browse, Discover, Join
from felt_edge.edge import Edge
from felt_edge.sessions import Peer

MENU = build_menu({})
DEAR = MENU.rules["holdem"].model_copy(update={"min_buy_in": 5000, "max_buy_in": 9000})


def listing(table, rules, **facts):
    facts = {"game": MENU.rules[rules].game, "seats": 9, "free": 9, "min_bet": 0, "max_bet": 0} | facts
    if is_tournament(MENU.rules[rules]):
        facts["tournament"] = first_table(table)
    return Listing(table=table, rules=rules, **facts)


def edge_with(*listings, **access):
    edge = Edge(Random(0), Access(**access))
    edge.lobby.set_menu(MENU)
    edge.lobby.update([*(listing(f"{name}-1", name) for name in MENU.rules), *listings])
    return edge


def request_for(edge, xid="x", **fields):
    """What the bank is asked."""
    peer = Peer(("10.0.0.9", 5000), secure=True)
    edge.receive(encode(Join(xid=xid, name="ann", key="k", **fields)), peer, 0)
    (request,) = edge.outbox.take_messages()[keys.REQUESTS]
    return request


def test_tables_that_deal_themselves_and_players_own_come_after_the_others_even_full_ones():
    edge = edge_with(
        listing("holdem-t1", "holdem", opener="ann", rule_set=DEAR), listing("holdem-1", "holdem", free=0)
    )
    offered = json.loads(edge.lobby.offer(Discover(game="holdem"), "c", 1150))["tables"]
    assert [each["table"] for each in offered] == ["freezeout-1", "holdem-1", "cash-1", "acpc-1", "holdem-t1"]
    pages = [json.loads(edge.lobby.page(Browse(op="tables", page=page)))["tables"] for page in range(3)]
    assert [each["table"] for page in pages for each in page][-4:] == [
        "cash-1",
        "omaha-1",
        "acpc-1",
        "holdem-t1",
    ]


def test_a_guest_gets_the_terms_and_shard_of_a_players_table_until_it_closes_and_is_forgotten():
    own = listing("holdem-2t1", "holdem", opener="bob", rule_set=DEAR, free=8)
    edge = edge_with(own)
    edge.lobby.note_head(own.table, 5)
    request = request_for(edge, table=own.table)
    assert (request.terms, request.shard) == (Terms(least=5000, most=9000, own=True), 2)
    assert edge.lobby.with_company("holdem") == []
    edge.lobby.update([own.model_copy(update={"closed": True, "free": 9, "rule_set": None})])
    edge.expire(0)
    assert own.table not in edge.lobby.tables | edge.lobby.heads
    assert "stood empty" in request_for(edge, "y", table=own.table).refusal.message


def test_an_address_opens_only_so_many_tables_in_an_hour():
    edge = edge_with(new_accounts_per_hour=2)
    requests = [request_for(edge, f"x{n}", rules="cash", private=True) for n in range(3)]
    assert [request.terms and request.terms.own for request in requests] == [True, True, None]
    assert "Too many tables" in requests[-1].refusal.message
