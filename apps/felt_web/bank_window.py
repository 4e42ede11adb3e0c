"""The bank's window."""

import asyncio

from felt.engine.interface.scene import Scene
from felt_web.observer import Observer
from felt_web.visitor import Message, Visitor


async def bank_window(visitor: Visitor, first: Message, observer: Observer) -> None:
    chosen = ""

    def state() -> dict[str, object]:
        winners = observer.winners or []
        charted = next(
            (winner for winner in winners if winner.name == chosen), winners[0] if winners else None
        )
        scenes = {table: painter.scene for table, painter in sorted(observer.painters.items())}
        return {
            "show": "bank",
            "tables": [_progress(table, scene) for table, scene in scenes.items() if scene.places],
            "winners": observer.winners and [(winner.name, winner.won) for winner in winners],
            "chart": charted and {"name": charted.name, "points": observer.history(charted)},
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
    elif scene.auto:
        status = "Dealing" if len(scene.places) > 1 else "Waiting for players"
    else:
        status = f"{ready} of {len(scene.places)} ready"
    return {"table": table, "status": status, "scene": scene}
