"""A room with an archived past, and the readers of it whose answers must agree."""

import json
import subprocess
import sys
from collections import Counter

from websockets.sync.client import connect

from felt.engine.interface.sentences import sentence
from felt.messages import keys
from felt.storage.archive.archiver import Archiver
from felt_bank.ledger import Movement, read_entry, stack
from support.histories import Regulars, whole_record
from support.needs import ROOT
from support.rooms import felt, running, until

KEEP = 50


async def play_and_archive(store, folder, seats, sections, rounds):
    """Until the room has had so many. The archiver keeps up, so its files are short."""
    archiver = Archiver(store, folder, KEEP)
    async with Regulars(store, seats, sections) as players:
        while players.rounds < rounds:
            await players.play(players.rounds + 1, moves=40)
            await archiver.move(least=KEEP)
        await players.leave()


async def won_by_the_ledger(store, folder):
    won = Counter()
    for entry in map(read_entry, (await whole_record(store, folder))[keys.LEDGER]):
        if entry.type is Movement.SETTLED:
            won[entry.name] += entry.postings.get(stack(entry.sitting), 0)
    return won


def killed_leaderboard(url, file, kills):
    """The example's totals, and at how many places it was killed: each time, just after a save."""
    command, places = [sys.executable, ROOT / "examples/leaderboard.py", url, "--file", file], {""}
    for _ in range(kills):
        with running([*command, "--once"], stdout=subprocess.DEVNULL) as board:
            while board.poll() is None and not (file.exists() and file.read_text() not in places):
                pass  # a sleep would let it finish
            board.kill()
        places.add(file.read_text())
    subprocess.run([*command, "--once"], check=True, stdout=subprocess.DEVNULL)
    saved = json.loads(file.read_text())
    assert saved["missed"] == 0
    return Counter(saved["won"]), len(places - {"", file.read_text()})


def browsers_replay(url, table, number, name=None):
    """What the page is sent for a round, and with `name`, for "Review the evening"."""
    with connect(url.replace("http", "ws") + "/ws", origin=url, proxy=None, max_size=None) as page:

        def state_with(field):
            return until(
                lambda: {field, "message"} & (state := json.loads(page.recv(600))).keys() and state, 600
            )

        page.send(json.dumps({"do": "replay", "table": table, "round": number}))
        state = state_with("reviews")
        if name:
            page.send(json.dumps({"do": "review", "name": name}))
            state = state_with("evening")
        return state


def terminals_review(room, table, name):
    """The lines of `felt review`, with suits as the page writes them."""
    log = room.data.with_name(f"{table}.jsonl")
    log.write_text(room.look("export", "--table", table))
    lines = felt("review", log, "--name", name).stdout.splitlines()
    return [str(sentence(line).with_suit_signs()) for line in lines]


def assert_same_review(evening, lines):
    assert not evening["shortfall"]
    assert evening["summary"] == lines[-3:]
    told = [f"Round {mistake['round']}: {mistake['sentence']}" for mistake in evening["mistakes"]]
    assert set(told) <= set(lines)

    def cost(line):
        return float(line.rpartition("That cost ")[2].split()[0].replace(",", ""))

    costs = sorted((cost(line) for line in lines if "That cost " in line), reverse=True)
    assert list(map(cost, told)) == costs[:8] != []
