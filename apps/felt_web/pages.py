"""The lobby, the bank's window, and the link to another device."""

import asyncio
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from felt.client import FeltError
from felt.client.room_links import link_to, qr_code
from felt.games.rules import Rules
from felt.scene import Scene
from felt.scene.rule_words import GAME_TITLES, in_words
from felt_web.house import House
from felt_web.observer import Observer
from felt_web.visitor import Message, Visitor

_TABLES_SHOWN = 12  # of each rule set


async def lobby(visitor: Visitor, first: Message, house: House) -> None:
    def state() -> dict[str, object]:
        games: dict[str, list[dict[str, Any]]] = {}
        default = house.room and house.room.default_rules
        for name in sorted(house.rules, key=lambda name: name != default):
            rules = house.rules[name]
            games.setdefault(GAME_TITLES.get(rules.game, rules.game), []).append(_offer(name, rules, house))
        return {"show": "lobby", "games": list(games.items()), "trouble": house.trouble}

    async def poll() -> None:
        while True:
            await house.refresh()
            await house.check_code(first.code)
            house.edges.study(house.rules.values())
            visitor.show(partial(dict, state()))
            await asyncio.sleep(1)

    async with asyncio.TaskGroup() as group:
        group.create_task(poll())
        while True:
            await visitor.receive()


def _offer(name: str, rules: Rules, house: House) -> dict[str, Any]:
    tables = [table for table in house.tables if table.rules == name and table.free < table.seats]
    return {
        "rules": name,
        "stakes": rules.stakes().capitalize(),
        "about": in_words(rules),
        "edge": house.edges.words(rules),
        "needs_company": rules.min_players > 1,
        "tables": [dict(table) for table in tables[:_TABLES_SHOWN]],
    }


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
            "trouble": observer.house.trouble,
        }

    async def poll() -> None:
        while True:
            await observer.house.check_code(first.code)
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
    else:
        status = (
            "Dealing" if scene.auto else f"{ready} of {len(scene.places)} ready" if scene.places else "Empty"
        )
    return {"table": table, "status": status, "scene": scene}


def link(visitor: Visitor, first: Message, origin: str, house: House) -> None:
    """The address is the one by which this browser came, unless that is good on its own machine alone."""
    if house.room is None:
        raise FeltError("The room is out of reach.")
    found, page = link_to(house.room, first.name, first.key, first.code), urlsplit(origin).hostname or ""
    is_local = page == "localhost" or page.startswith("127.")
    url = str(found) if is_local and not found.host.startswith("127.") else f"{origin}/{found.fragment}"
    has_page = bool(found.web_port) or url.startswith(origin)
    state = {
        "show": "link",
        "link": url,
        "qr": ["".join("01"[dark] for dark in row) for row in qr_code(url)] if has_page else None,
        "only_here": is_local and url.startswith(origin),
    }
    visitor.show(lambda: state)
