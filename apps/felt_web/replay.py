"""The replay viewer, and its reviews of the play."""

import asyncio
import json
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from felt.base.errors import Code
from felt.base.records import encode
from felt.client import FeltError, Player, RefusedError
from felt.client.analysis import can_review, review_of
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.bot import Decision
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.rules import Rules
from felt.engine.interface.sentences import sentence
from felt.engine.menu import rules_of_table
from felt.messages.keys import is_private_table
from felt.presentation.causes import cause_words
from felt.presentation.displays import with_chances
from felt.presentation.painter import Painter
from felt.protocol.own_tables import is_tournament
from felt_web.accounts import Account, reading_back
from felt_web.causes import seen_steps
from felt_web.evening import review_evening
from felt_web.history import before_round, find_rules, whole_rounds
from felt_web.room_client import RoomClient
from felt_web.shuffle_check import check_round
from felt_web.visitor import Message, Visitor

_MAX_EVENTS = 2000  # of one round
_MISTAKES_SHOWN = 8


async def replay(visitor: Visitor, first: Message, room: RoomClient) -> None:
    """The round is shown at once, and its shuffle's check and its review as they are worked out."""
    room.limits.count_join(visitor.address)
    table = first.table or ""
    async with Account(visitor, first, room).reading(table) as spectator:
        number = first.round if "round" in first.model_fields_set else max(1, spectator.round - 1)
        events, is_whole = await _round(spectator, number)
        opened = events[0]
        assert isinstance(opened, RoundOpened)
        rules = await find_rules(spectator, opened)
        events[0] = replace(opened, rule_set=rules)
        state: dict[str, Any] = {
            "show": "replay",
            "table": spectator.table,
            "title": f"{rules_of_table(table)}, private" if is_private_table(table) else table,
            "is_open": session_of(spectator).welcome.private or any(t.table == table for t in room.tables),
            "me": spectator.name,
            "round": number,
            "last_round": spectator.round - 1,
            "frames": _frames(rules, events),
            "steps": _steps(rules, [opened, *events[1:]]),
            "shortfall": not is_whole and _cut_short(table, number, len(events)),
        }
        visitor.show(lambda: state)
        state["shuffle"] = await check_round(spectator, events)
    visitor.show(lambda: state)
    names = [event.name for event in events if isinstance(event, Settled) and can_review(rules)]

    def show_progress(percent: int) -> None:
        if percent != state.get("percent"):
            state["percent"] = percent
            visitor.show(lambda: state)

    async def review() -> None:
        state["reviews"] = [await _of_round(rules, events, name) for name in names]
        while True:
            visitor.show(lambda: state)
            name = await asked.get()
            state.pop("evening", None)
            visitor.show(lambda: state)
            try:
                room.limits.count_join(visitor.address)
                state["evening"] = await _of_evening(room, table, first.code, name, show_progress)
            except FeltError as error:
                state["evening"] = {"name": name, "failure": str(error)}
            state["percent"] = None

    asked: asyncio.Queue[str] = asyncio.Queue(1)
    if first.text in names:  # the page had asked for it when its connection was lost
        asked.put_nowait(first.text)
    async with asyncio.TaskGroup() as group:
        group.create_task(review())
        while True:
            if (name := (await visitor.receive()).name) in names and not asked.full():
                asked.put_nowait(name)


async def _round(spectator: Player, number: int) -> tuple[list[Event], bool]:
    """A finished round's events, and whether they are all of them."""
    if not 1 <= number < spectator.round:
        last = f"its last is {spectator.round - 1}" if spectator.round > 1 else "it has finished none"
        raise RefusedError(Code.BAD_REQUEST, f"{spectator.table} has no finished round {number}; {last}.")
    after, events = await before_round(spectator, number), list[Event]()
    async for event in whole_rounds(spectator, after, session_of(spectator).connection.head):
        if event.round != number or len(events) == _MAX_EVENTS:
            if events:
                return events, event.round > number and event.seq == events[-1].seq + 1
            break
        events.append(event)
    raise RefusedError(
        Code.ARCHIVED,
        f"Round {number} of {spectator.table} is archived where the room cannot read it just now. "
        f"Its host can try: felt replay --table {spectator.table} --round {number}",
    )


def _cut_short(table: str, number: int, shown: int) -> str:
    return (
        f"Only this round's first {shown:,} events are shown. "
        f"The host can show them all with: felt replay --table {table} --round {number}"
    )


def _frames(rules: Rules, events: list[Event]) -> list[dict[str, object]]:
    painter = Painter(rules.game, rules.seats)
    return [
        {"seq": event.seq, "lines": lines, "scene": with_chances(deepcopy(painter.scene))}
        for event in events
        if (lines := painter.add(event))
    ]


def _steps(rules: Rules, events: list[Event]) -> list[dict[str, object]]:
    """Each cause in words, with the events that it made."""
    first, *others = seen_steps(events, is_directed=is_tournament(rules))
    opening = "The round before had ended." if events[0].seq > 1 else "The table was opened."
    causes = [(opening, first), *((cause_words(step.cause), step) for step in others)]
    return [{"cause": words, "events": json.loads(encode(step.events))} for words, step in causes]


async def _of_round(rules: Rules, events: list[Event], name: str) -> dict[str, object]:
    review = await review_of(rules, events, name)
    return {"name": name, "summary": review.summary[1:], "decisions": list(map(_told, review.decisions))}


async def _of_evening(
    room: RoomClient, table: str, code: str | None, name: str, on_progress: Callable[[int], object]
) -> dict[str, object]:
    async with room.review_lock, reading_back(room, table, code) as spectator:
        review, missing = await review_evening(spectator, name, on_progress)
    parts = {"House edge": review.expected, "Skill": review.skill, "Luck": review.luck}
    worst = sorted((d for d in review.decisions if d.mistake), key=lambda d: -d.cost)[:_MISTAKES_SHOWN]
    return {
        "name": name,
        "summary": review.summary,
        "figures": [
            ("Rounds", f"{review.rounds:,}"),
            ("Accuracy", "none" if review.accuracy is None else f"{review.accuracy:.0%}"),
            ("Mistakes", f"{sum(decision.mistake for decision in review.decisions):,}"),
        ],
        "parts": [(label, round(value, 1)) for label, value in parts.items()],
        "mistakes": list(map(_told, worst)),
        "shortfall": missing
        and f"This review leaves out {missing}, which the room cannot read from its archive.",
    }


def _told(decision: Decision) -> dict[str, object]:
    words = sentence(decision.sentence).with_suit_signs()
    return {"seq": decision.seq, "round": decision.round, "mistake": decision.mistake, "sentence": words}
