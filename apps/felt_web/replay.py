"""The replay viewer, and its reviews of the play."""

import asyncio
from copy import deepcopy
from typing import Any

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError
from felt.client.analysis import can_review, review_of
from felt.client.player import session_of
from felt.engine.interface.bot import Decision
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.rules import Rules
from felt.engine.interface.sentences import sentence
from felt.presentation.painter import Painter
from felt_web.history import before_round, whole_rounds
from felt_web.room_client import RoomClient
from felt_web.shuffle_check import check_round
from felt_web.visitor import Message, Visitor

_MAX_EVENTS = 600  # of one round
_EVENING_EVENTS = 6000
_MISTAKES_SHOWN = 8


async def replay(visitor: Visitor, first: Message, room: RoomClient) -> None:
    """The round is shown at once, and its shuffle's check and its review as they are worked out."""
    room.limits.count_join(visitor.address)
    async with room.watch(first.table or "", first.code) as spectator:
        events = await _round(spectator, first.round)
        state: dict[str, Any] = {
            "show": "replay",
            "table": spectator.table,
            "round": first.round,
            "last_round": spectator.round - 1,
            "frames": _frames(spectator.rules, events),
        }
        visitor.show(lambda: state)
        state["shuffle"] = await check_round(spectator, events)
    visitor.show(lambda: state)
    names = [event.name for event in events if isinstance(event, Settled) and can_review(spectator.rules)]

    async def review() -> None:
        state["reviews"] = [await _of_round(spectator.rules, events, name) for name in names]
        while True:
            visitor.show(lambda: state)
            name = await asked.get()
            try:
                room.limits.count_join(visitor.address)
                state["evening"] = await _of_evening(room, first, events[-1].seq, name)
            except FeltError as error:
                state["evening"] = {"name": name, "summary": [str(error)], "mistakes": []}

    asked: asyncio.Queue[str] = asyncio.Queue(1)
    async with asyncio.TaskGroup() as group:
        group.create_task(review())
        while True:
            if (name := (await visitor.receive()).name) in names and not asked.full():
                asked.put_nowait(name)


async def _round(spectator: Player, number: int) -> list[Event]:
    if not 1 <= number < spectator.round:
        last = f"its last is {spectator.round - 1}" if spectator.round > 1 else "it has finished none"
        raise FeltError(f"{spectator.table} has no finished round {number}; {last}.")
    after, events = await before_round(spectator, number), list[Event]()
    last_seq = min(after + _MAX_EVENTS, session_of(spectator).connection.head)
    async for event in whole_rounds(spectator, after, last_seq):
        if event.round > number:
            break
        events.append(event)
    if not events:
        raise RefusedError(
            Code.ARCHIVED,
            f"Round {number} of {spectator.table} is in the room's archive. Its host can show it with: "
            f"felt replay --table {spectator.table} --round {number}",
        )
    return events


def _frames(rules: Rules, events: list[Event]) -> list[dict[str, object]]:
    painter = Painter(rules.game, rules.seats)
    return [
        {"seq": event.seq, "lines": lines, "scene": deepcopy(painter.scene)}
        for event in events
        if (lines := painter.add(event))
    ]


async def _of_round(rules: Rules, events: list[Event], name: str) -> dict[str, object]:
    review = await review_of(rules, events, name)
    return {"name": name, "summary": review.summary[1:], "decisions": list(map(_told, review.decisions))}


async def _of_evening(room: RoomClient, first: Message, last: int, name: str) -> dict[str, object]:
    async with room.review_lock:
        async with room.watch(first.table or "", first.code) as spectator:
            events = [event async for event in whole_rounds(spectator, max(0, last - _EVENING_EVENTS), last)]
        review = await review_of(spectator.rules, events, name)
    worst = sorted((d for d in review.decisions if d.mistake), key=lambda d: -d.cost)[:_MISTAKES_SHOWN]
    return {"name": name, "summary": review.summary, "mistakes": list(map(_told, worst))}


def _told(decision: Decision) -> dict[str, object]:
    words = sentence(decision.sentence).with_suit_signs()
    return {"seq": decision.seq, "round": decision.round, "mistake": decision.mistake, "sentence": words}
