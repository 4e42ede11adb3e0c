import pytest

from support.browsers import chromium
from support.ports import reserved_port
from support.rooms import SETTINGS, Up

TABLES = """
[rules.vegas]
shuffle = "none"
penetration = 0
insurance = false

[rules.european]
turn_seconds = 600

[rules.holdem]
turn_seconds = 600

[rules.sudden]
base = "freezeout"
small_blind = 1000
big_blind = 1000

[rules.proven]
seats = 1
penetration = 0

[rules.short-shoe]
seats = 1
decks = 1
penetration = 0.4

[rules.reviewed]
shuffle = "none"
penetration = 0

[rules.all-in]
shuffle = "none"
penetration = 0
max_bet = 1000
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    port = reserved_port()
    with Up(
        tmp_path_factory.mktemp("room"), "embedded", "--web-port", port, settings=SETTINGS + TABLES
    ) as up:
        up.url = f"http://127.0.0.1:{port}"
        yield up


@pytest.fixture(scope="module")
def _chromium():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(_chromium):
    """No page may throw, break the content security policy or ask for anything from elsewhere."""
    yield _chromium
    faults = [fault for context in _chromium.contexts for page in context.pages for fault in page.faults]
    for context in _chromium.contexts:
        context.close()
    assert faults == []
