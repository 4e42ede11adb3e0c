import json
from dataclasses import asdict

from felt.base.errors import FeltError
from felt_bank.audit import audit as audit_room
from felt_cli import options
from felt_cli.room_record import RoomRecord, on_room
from felt_terminal.screen import Screen


@on_room()
async def audit(room: RoomRecord, as_json: options.Json = False) -> None:
    with room.progress("Auditing", await room.size()):
        result, screen = await audit_room(room.history), Screen()
    if as_json:
        print(json.dumps({"ok": not result.problems, **asdict(result)}))
    else:
        for problem in result.problems:
            screen.say(problem, "red")
        if not result.problems:
            screen.say(
                f"The audit is clean: the ledger agrees with every table. Rounds replayed: {result.rounds:,}."
            )
        if result.behind:
            screen.say(f"The bank is behind, with {result.behind:,} events still to post.", "yellow")
    if result.problems:
        raise FeltError(
            "The audit found problems; keep a copy of the room's data before you change anything."
        )
