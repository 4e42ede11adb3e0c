import asyncio

from felt.engine.menu import build_menu
from felt.protocol.requests import Join
from felt_edge.uptime import Uptime
from simulation import clock
from simulation.evening import quiet_logs
from simulation.people import Device
from simulation.world import EDGES, World


def test_the_edges_clock_stands_still_through_a_sleep_which_counts_as_an_outage():
    readings = iter([100, 101, 102, 237, 238])
    uptime = Uptime(lambda: next(readings))
    assert (uptime.now(), uptime.now(), uptime.outages) == (101, 102, 1)
    assert (uptime.now(), uptime.outages, uptime.seconds_since_outage()) == (102, 2, 1)


def test_a_players_token_outlasts_a_sleep_of_the_hosts_machine():
    async def tokens():
        world = World(0, build_menu({}), faults=False)
        world.open()
        device = Device(world, Join(xid="-", name="ann", key="ann"), EDGES[0])
        await device.arrive()
        before = device.connection._token
        asyncio.get_running_loop()._now += 135
        await asyncio.sleep(6)  # in which the edge looks for tokens that have expired
        assert await device.command("ready", round=1, bet=10) == "ok"
        await world.close()
        return before, device.connection._token

    with quiet_logs():
        before, after = clock.run(tokens())
    assert before == after
