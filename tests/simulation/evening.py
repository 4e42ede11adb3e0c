"""One seed: an evening of play under faults, and then a calm in which all must end well."""

import asyncio
from contextlib import contextmanager
from random import Random

import structlog

from felt.engine.menu import Menu, build_rules
from felt.messages import keys
from felt.storage.archive.history import History
from felt_bank.audit import audit
from simulation import clock, games, people
from simulation.games import is_tournament
from simulation.world import World

STORM_SECONDS = 25
RECOVERY_SECONDS = 15  # for the last pause, outage and restart to end
CALM_SECONDS = 120
REST_SECONDS = 30
CLOCKS = {"turn_seconds": 3, "ready_seconds": 2, "idle_seconds": 12}


class BrokenPromiseError(AssertionError):
    def __init__(self, seed, error, trace):
        super().__init__(f"seed {seed}: {error!r}\nSee it again with: scripts/simulate --seed {seed} --trace")
        self.trace = trace


def _fail_on_error(logger, level, line):
    assert level not in ("error", "exception"), line
    raise structlog.DropEvent


@contextmanager
def quiet_logs():
    """A service that logs an error has met a fault of its own."""
    structlog.configure(processors=[structlog.processors.format_exc_info, _fail_on_error])
    try:
        yield
    finally:
        structlog.reset_defaults()


def simulate(seed):
    """Returns the world, for its tally and its trace."""
    with quiet_logs():
        return clock.run(_supervised(seed))


def seeds_of(evening):
    """Those that give this one of `games.EVENINGS`."""
    return range(list(games.EVENINGS).index(evening), 1000, len(games.EVENINGS))


async def _supervised(seed):
    chance = Random(seed)
    name = list(games.EVENINGS)[seed % len(games.EVENINGS)]
    rules = {
        f"{name}{n}": build_rules(games.EVENINGS[name](chance) | CLOCKS)
        for n in range(chance.choice([1, 1, 2]))
    }
    world = World(seed, Menu(default=f"{name}0", rules=rules))
    world.open()
    await asyncio.wait([world.spawn(_evening(world)), world.failure], return_when=asyncio.FIRST_COMPLETED)
    await asyncio.sleep(0)
    error = world.failure.result() if world.failure.done() else None
    await world.close()
    if error:
        raise BrokenPromiseError(seed, error, world.trace) from error
    return world


async def _evening(world):
    rules = world.menu.rules[world.menu.default]
    is_big_table = rules.seats > 4
    crowd = world.chance.randint(*(5, 10) if is_tournament(rules) else (5, 7) if is_big_table else (2, 4))
    players = [world.spawn(people.play(world, f"p{n}")) for n in range(crowd)]
    world.spawn(people.spectate(world))
    players.append(world.spawn(people.host(world)))
    await asyncio.sleep(STORM_SECONDS * (2 if is_big_table else 1))  # for the blinds to come round
    world.faults = False
    world.note("the faults stop")
    calm = clock.now() + RECOVERY_SECONDS
    await asyncio.sleep(5)  # what was delayed lands within this time, and may still seat someone
    await _until_all_have_left(world, players, calm)
    needed = rules.min_players
    await _until_all_have_left(
        world, [world.spawn(people.play_one_round(world, f"late{n}")) for n in range(needed)], calm
    )
    await _see_the_tables_rest(world)
    result = await audit(History(world.store))
    assert (result.problems, result.behind) == ([], 0)
    world.promises.check_closed_books()
    world.promises.check_proofs()
    await world.promises.card_room.check_results()


async def _until_all_have_left(world, players, calm):
    while not all(player.done() for player in players) or world.promises.stacks or not _drained(world):
        assert clock.now() < calm + CALM_SECONDS, "7: play did not finish once the faults had stopped"
        world.promises.check_waits(calm)
        world.promises.check_deserted_tables(calm, REST_SECONDS)
        await asyncio.sleep(0.5)


async def _see_the_tables_rest(world):
    def logged():
        return sum(map(len, world.promises.logs.values()))

    before = logged()
    await asyncio.sleep(REST_SECONDS)
    assert logged() == before, "7: a table goes on though its players have gone"


def _drained(world):
    streams, readers = world.store.streams, dict.fromkeys((keys.REQUESTS, keys.ADMIN), keys.BANK)
    for shard in world.shards:
        readers |= {shard.commands: shard, shard.credits: shard, shard.feed: keys.BANK}
    return all(
        not streams[key] or streams[key][-1].id == world.store.state(writer).cursor(key).id
        for key, writer in readers.items()
    )
