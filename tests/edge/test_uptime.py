from felt_edge.uptime import Uptime


def test_the_edges_clock_stands_still_through_a_sleep_which_counts_as_an_outage():
    readings = iter([100, 101, 102, 237, 238])
    uptime = Uptime(lambda: next(readings))
    assert (uptime.now(), uptime.now(), uptime.outages) == (101, 102, 1)
    assert (uptime.now(), uptime.outages, uptime.seconds_since_outage()) == (102, 2, 1)
