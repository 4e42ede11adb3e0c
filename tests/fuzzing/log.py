"""An exported log, as `felt replay` and `felt verify` read it: it is refused with a sentence, or told."""

import re
from functools import cache
from random import Random
from types import SimpleNamespace

from felt.base.records import encode
from felt.engine.menu import build_menu
from felt.engine.registry import event_reader
from felt.engine.views import view
from felt.messages import keys
from felt.protocol.connection import Connection
from felt.protocol.requests import Join
from felt_cli.commands.replay import Replayer
from felt_cli.commands.verify import Verifier
from felt_cli.log_excerpts import with_shoe_events
from felt_cli.viewpoints import viewpoint_of
from felt_edge.sessions import Peer
from fuzzing.room import open_room
from fuzzing.scratch import as_file
from simulation import clock

_GAMES = {"vegas": "blackjack", "duel": "duel", "holdem": "holdem", "freezeout": "holdem"}
_GAMES |= {"cash": "holdem", "omaha": "omaha", "tournament": "holdem"}


@cache
def seeds():
    """Two rounds of each game, in full and as a seat saw them; and one that brings its shoe's events."""
    logs = []
    for rules, game in _GAMES.items():
        events = list(map(event_reader(game), clock.run(_play(rules))))
        for shown in (events, [view(event, "ann") for event in events]):
            logs.append(b"\n".join(map(encode, shown))[:-1] + b',"end":true}\n')
        logs.append(clock.run(_second_round(events)))
    return logs


async def _second_round(events):
    async def between(first, last):
        for event in events[first - 1 : last]:
            yield event

    opened, *rest = (event for event in events if event.round == 2)
    first = await with_shoe_events(encode(opened), SimpleNamespace(head=len(events), events=between), opened)
    return b"\n".join([first, *map(encode, rest)])[:-1] + b',"end":true}\n'


async def _play(rules):
    chance = Random(0)
    menu = build_menu({"vegas": {"decks": 1, "penetration": 0.2}}, rules)
    async with open_room(menu) as room:
        wishes = {"xid": "-", "key": "k", "rules": rules, "follows": True}
        wishes["players"] = 2 if rules in ("freezeout", "tournament") else None
        players = {
            Peer(("127.0.0.1", port)): Connection(Join(name=name, **wishes), chance, clock.now())
            for port, name in enumerate(("ann", "bob"), 1)
        }
        while max(player.view.round for player in players.values()) < 3:
            assert clock.now() < 600, "the seed's rounds did not end"
            for peer, player in players.items():
                _act(player, chance)
                for data in player.datagrams(clock.now()) or [b""]:
                    for answer, to in await room.exchange(data, peer, 0.05):
                        players[to].receive(answer, clock.now())
        return [entry.data for entry in room.store.streams[keys.table_log(f"{rules}-1")]]


def _act(player, chance):
    if not (player.idle and player.caught_up):
        return
    if turn := player.view.turn:
        action = chance.choice([action for action in turn.actions if action != "fold"])
        to = turn.min_to if action == "raise" else None
        player.command(str(action), clock.now(), turn=turn.seq, to=to)
    elif player.view.can_ready:
        player.command("ready", clock.now(), round=player.view.round, bet=10)


WORDS = sorted({word.decode() for log in seeds() for word in re.findall(rb'"([\w?-]{1,20})"', log)})


def check(data):
    with as_file(data, ".jsonl") as path:
        name, seat = {0: (None, 0), 1: ("ann", None)}.get(len(data) % 4, (None, None))
        Replayer(None, lambda: viewpoint_of(name, seat, public=False), step=False, as_json=False).tell_file(
            path
        )
        Verifier(2 if len(data) % 5 == 0 else None, as_json=False).check_file(path)
