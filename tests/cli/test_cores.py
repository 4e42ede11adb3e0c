import os
import signal

import pytest

from felt.base.errors import FeltError
from felt_cli.cores import map_on_cores


def with_process(job):
    return job, os.getpid()


def die_in_a_worker(parent):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGTERM)


def test_results_come_in_order_from_this_process_and_one_more_for_each_other_core():
    jobs, processes = zip(*map_on_cores(with_process, range(300), 2), strict=True)
    assert jobs == tuple(range(300))
    assert len(set(processes)) == 2 and os.getpid() in processes


def test_a_killed_worker_is_told_of():
    with pytest.raises(FeltError, match="was killed"):
        list(map_on_cores(die_in_a_worker, [os.getpid()] * 10, 2))
