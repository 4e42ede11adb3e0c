"""A room's answers, to Felt's own client: each call returns, or fails with a sentence."""

import asyncio
import json
import re
from contextlib import suppress
from functools import cache
from random import Random
from unittest.mock import patch

from felt.base.errors import FeltError
from felt.client import find_rooms, join, session, standings, tournaments
from felt.client.bank_reader import BankReader
from felt.client.discovery import all_rules, all_tables
from felt.engine.registry import all_actions
from felt.protocol.replies import Offer, Welcome
from felt_edge.sessions import Peer
from fuzzing.network import ROOM, Network
from fuzzing.room import menu_of, open_room
from simulation import clock

_WHERE = {"host": ROOM[0], "port": ROOM[1]}
_RULES = ("cash", "omaha", "vegas", "tournament")
_SECONDS = 4.5  # enough for one hand
_FRESH = re.compile(rb'"xid":"\w+"')


async def browse():
    (room,) = await find_rooms(**_WHERE)
    await all_tables(room)
    await all_rules(room)


async def _ask_of_tournaments():
    await tournaments(**_WHERE)
    await standings("tournament-1", encrypt=False, **_WHERE)


async def _ask_the_bank():
    (room,) = await find_rooms(**_WHERE)
    async with BankReader(room, None, None, encrypt=False).open() as bank:
        await bank.account("bob", "k")
        await bank.winnings()


async def _play(name="ann", rules=None):
    async with join(name, key="k", rules=rules, encrypt=False, players=2, **_WHERE) as player:
        async for event in player:
            player.verdicts_at(event)
            if player.turn and player.turn.actions:
                await player.move(player.turn.actions[:2][-1])
            elif player.can_ready and player.round <= 4:
                await player.ready(10)


_CALLS = {b"browse": browse, b"tournaments": _ask_of_tournaments, b"bank": _ask_the_bank, b"play": _play}


def _same_seeds():
    """So that the recorded proofs hold for the client that is played them."""
    return patch.object(session, "SystemRandom", lambda: Random(0))


async def _for_a_while(call):
    with suppress(TimeoutError):
        await asyncio.wait_for(call, _SECONDS)


@cache
def seeds():
    """The first line names the client's calls. The rest are what a real room answered to them."""
    return [
        *(clock.run(_record(b"play", rules)) for rules in _RULES),
        *(clock.run(_record(call, "tournament")) for call in (b"browse", b"tournaments", b"bank")),
    ]


async def _record(call, rules):
    lines, others = [call], set()

    def deliver(data, peer):
        if peer.address not in others:
            lines.append(_FRESH.sub(b'"xid":"XID"', data))
        network.deliver(data, peer.address)

    network = Network(lambda data, address: room.receive(data, Peer(address)))
    async with open_room(menu_of(rules, *_RULES), deliver) as room:
        with network.in_place(), _same_seeds():
            bob = asyncio.create_task(_for_a_while(_play("bob")))
            await asyncio.sleep(0.5)
            others |= {("127.0.0.1", port) for port in range(next(network.ports))}
            del lines[1:]
            await _for_a_while(_CALLS[call]())
            await bob
    return b"\n".join(lines)


WORDS = [*Welcome.model_fields, *Offer.model_fields, *all_actions(), *_RULES, "blackjack", "holdem", "duel"]
WORDS += ["error", "busy", "cookie", "rejoin", "archived", "moved_to", "arrival", "rules_changed"]


def check(data):
    call, *lines = data.split(b"\n")
    try:
        clock.run(answer(_CALLS.get(call, _play), lines))
    except FeltError as error:
        assert str(error).isprintable(), ascii(error)


async def answer(call, lines):
    """A request with an `xid` gets the next line, and with it come all those that have none."""

    def carry(data, address):
        if (xid := json.loads(data).get("xid")) and lines:
            network.deliver(lines.pop(0).replace(b"XID", xid.encode()), address)
        elif lines:
            network.deliver(lines.pop(0), address)
        if lines and b"XID" not in lines[0]:
            asyncio.get_running_loop().call_later(0.01, carry, b"{}", address)

    with (network := Network(carry)).in_place(), _same_seeds():
        await _for_a_while(call())
