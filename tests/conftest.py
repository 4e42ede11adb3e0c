import os

import pytest
from hypothesis import HealthCheck, settings

from support import forking
from support.rooms import Up

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# These folders have the slowest tests. With them first, no worker is left with one at the end of a run.
FIRST = ["kit", "web", "house", "delivery", "simulation", "bridge", "release", "client", "terminal"]


def pytest_addoption(parser):
    parser.addoption(
        "--long",
        action="store_true",
        default=bool(os.environ.get("CI")),
        help="also run what is marked as long, as CI does",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "unforked: its processes start from nothing, as a user's do")


def pytest_collection_modifyitems(config, items):
    def is_long(item):
        return any(
            not mark.args or any(item.name.endswith(f"[{case}]") for case in mark.args)
            for mark in item.iter_markers("long")
        )

    def place(item):
        folder = item.path.parent.name
        return FIRST.index(folder) if folder in FIRST else len(FIRST)

    items.sort(key=place)
    if not config.getoption("long"):
        config.hook.pytest_deselected(items=list(filter(is_long, items)))
        items[:] = [item for item in items if not is_long(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failure shows the end of its room's log, which says why if the room has stopped."""
    report = yield
    for up in getattr(item, "funcargs", {}).values():
        if report.failed and isinstance(up, Up) and up.log.exists():
            report.sections.append(("The room's log", up.log.read_text(errors="replace")[-2000:]))
    return report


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
        with forking.serving():
            yield


@pytest.fixture(autouse=True)
def _unforked(request, monkeypatch):
    if request.node.get_closest_marker("unforked"):
        monkeypatch.setattr(forking, "server", None)


@pytest.fixture(params=["redis", "embedded"])
def broker(request):
    return request.param


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """One for a whole module, so each test plays under names of its own."""
    with Up(tmp_path_factory.mktemp("room"), "embedded") as up:
        yield up
