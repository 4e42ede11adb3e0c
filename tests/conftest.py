import os
from multiprocessing import forkserver

import pytest
from hypothesis import HealthCheck, settings

from support.rooms import Up

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_home(tmp_path_factory):
    """No test reads the user's settings, or touches their keys and their room."""
    home = tmp_path_factory.mktemp("home")
    shared = home.parents["PYTEST_XDIST_WORKER" in os.environ]  # by all the workers of this run
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FELT_")]:
            patch.delenv(name)
        patch.setenv("FELT_KEYS", str(home / "keys"))
        patch.setenv("XDG_DATA_HOME", str(home))
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        patch.chdir(home)
        forkserver.ensure_running()  # now, since it needs the real standard streams
        yield


@pytest.fixture(params=["redis", "embedded"])
def broker(request):
    return request.param


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """One for a whole module, so each test plays under names of its own."""
    with Up(tmp_path_factory.mktemp("room"), "embedded") as up:
        yield up
