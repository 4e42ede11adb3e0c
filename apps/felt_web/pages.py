"""The lobby and the bank's window."""

import asyncio
from functools import partial
from typing import Any

from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Scene
from felt.presentation.displays import display_of, in_lobby_order, in_words
from felt.presentation.table_form import form_for
from felt_web.observer import Observer
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_TABLES_SHOWN = 12  # of each rule set
_OWN_TABLES_SHOWN = 60


async def lobby(visitor: Visitor, first: Message, room: RoomClient) -> None:
    async def poll() -> None:
        while True:
            await room.refresh()
            await room.check_code(first.code)
            room.edges.work_out(room.rules.values())
            games: dict[str, list[dict[str, Any]]] = {}
            default = room.found.default_rules if room.found else None
            for name in in_lobby_order(room.rules, default):
                rules = room.rules[name]
                games.setdefault(display_of(rules.game).title, []).append(_offer(name, rules, room))
            shown = {"games": list(games.items()), "own_tables": _own_tables(room)}
            visitor.show(partial(dict, show="lobby", **shown, trouble=room.trouble))
            await asyncio.sleep(1)

    async with asyncio.TaskGroup() as group:
        group.create_task(poll())
        while True:
            await visitor.receive()


def _offer(name: str, rules: Rules, room: RoomClient) -> dict[str, Any]:
    tables = [table for table in room.tables if table.rules == name and table.free < table.seats]
    return {
        "rules": name,
        "stakes": rules.stakes().capitalize(),
        "about": in_words(rules),
        "edge": room.edges.words(rules),
        "needs_company": rules.min_players > 1,
        "tables": [dict(table) for table in tables if not table.opener][:_TABLES_SHOWN],
        "form": form_for(rules),
    }


def _own_tables(room: RoomClient) -> list[dict[str, Any]]:
    """Those that players have opened, the empty ones last. The room lists no private one."""
    tables = sorted((each for each in room.tables if each.opener), key=lambda each: each.free == each.seats)
    return [{**dict(table), "title": display_of(table.game).title} for table in tables[:_OWN_TABLES_SHOWN]]


async def bank(visitor: Visitor, first: Message, observer: Observer) -> None:
    chosen = ""

    def state() -> dict[str, object]:
        stacks = observer.stacks()[:20]
        name = chosen or (stacks[0][0] if stacks else "")
        scenes = {table: painter.scene for table, painter in sorted(observer.painters.items())}
        return {
            "show": "bank",
            "tables": [
                _progress(table, scene) for table, scene in scenes.items() if scene.places or scene.result
            ],
            "richest": stacks,
            "chart": {"name": name, "points": observer.history(name)},
            "trouble": observer.room.trouble,
        }

    async def poll() -> None:
        while True:
            await observer.room.check_code(first.code)
            visitor.show(state)
            await asyncio.sleep(0.3)

    async with observer.watching(), asyncio.TaskGroup() as group:
        group.create_task(poll())
        while True:
            chosen = (await visitor.receive()).name
            visitor.show(state)


def _progress(table: str, scene: Scene) -> dict[str, object]:
    ready = sum(place.ready for place in scene.places.values())
    if scene.turn is not None:
        status = f"{scene.places[scene.turn].name} is to move"
    elif scene.paused:
        status = "Paused"
    else:
        status = (
            "Dealing" if scene.auto else f"{ready} of {len(scene.places)} ready" if scene.places else "Empty"
        )
    return {"table": table, "status": status, "scene": scene}
