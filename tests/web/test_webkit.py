"""The main flows and the hardest layouts, in the engine of Safari and of every browser on an iPhone."""

import json

import pytest
from websockets.sync.client import connect

from support.browsers import LAYOUT_FAULTS, SIZES
from support.fed_page import CLOCK, state_with
from support.rooms import until
from support.scenes import hard_sights
from support.webkit import ENTER, webkit
from support.wire import Wire

pytestmark = pytest.mark.long

OPEN_A_TABLE_VIEW = """async () => {
  const { tableView } = await import("/static/table_view.js");
  window.view = tableView(document.getElementById("page"), document.getElementById("tools"), {});
}"""
DRAW = """async (state) => {
  view.draw(JSON.parse(state));
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
}"""


@pytest.fixture(scope="module")
def _webkit(tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as window:
        yield window


@pytest.fixture
def window(_webkit):
    _webkit.resize(390, 664)
    yield _webkit
    _webkit.assert_no_faults()


def own_cards(window):
    return window.read(".seat.mine [data-card]", "data-card")


def test_from_the_lobby_through_a_round_of_blackjack_and_a_reload_to_its_replay(room, window):
    window.goto(room.url)
    window.click("[aria-label='Play: stacked']")
    window.click("dialog input")
    window.type(f"Sam{ENTER}")
    window.click("[aria-label='Add 25']")
    window.click("button", "^Bet 25")
    window.find("button", "^Hit")
    window.reload()
    window.click("button", "^Hit")
    until(lambda: own_cards(window) == ["As", "3s", "5s"])
    window.type("s")
    window.find(".result strong", "^Push$")
    window.click("button", "^Copy link")
    window.find("#toast", f"^Copied {room.url}/table/stacked-1$")

    (replay,) = window.read(".result a", "href")
    window.goto(room.url + replay)
    window.find(".centre .back")
    window.click("button", "^Play")
    window.find(".seat .tag", "Push")
    window.click("button", "^Back")
    until(lambda: not window.evaluate("() => document.querySelector('.felt').innerText.includes('Push')"))

    # Safari empties a script's storage after a week away.
    window.evaluate("() => { localStorage.clear(); sessionStorage.clear(); }")
    window.goto(room.url)
    window.find(".account", r"^Sam\s*1,000")


def test_a_hand_of_holdem_is_raised_reloaded_and_played_to_a_showdown(room, window):
    (rival := Wire(room.port)).join("Rival", rules="holdem")
    rival.ready(0)

    def rival_goes_along():
        while (turn := rival.last("turn")) and turn["seat"] == 0 and not rival.last("settled"):
            rival.move("check" if "check" in turn["actions"] else "call")
        return turn

    window.goto(f"{room.url}/table/holdem-1?sit&as=Hal")
    window.click("button", "^Ready")
    until(rival_goes_along)
    window.click("input[aria-label='Raise to']")
    window.type("45")
    window.click("button", r"^Raise to\s45")
    assert until(lambda: rival.last("raised"))["to"] == 45
    held = own_cards(window)
    window.reload()
    until(lambda: len(held) == 2 and own_cards(window) == held)
    for board in (3, 4, 5):
        until(rival_goes_along)
        until(lambda board=board: len(window.read(".centre [data-card]", "data-card")) == board)
        turn = rival.last("turn")
        window.click("button.move", "^Check")
        until(lambda turn=turn: rival.last("turn") != turn or rival.last("settled"))
    rival_goes_along()
    window.find(".winning")
    window.find(".result strong", "^(You (won|lost) 45|Push)")
    assert len(window.read(".lit", "data-card")) >= 5


def test_at_every_size_nothing_overlaps_is_cut_or_lies_out_of_sight(room, window):
    with connect(room.url.replace("http", "ws") + "/ws", origin=room.url, proxy=None) as gateway:
        gateway.send(json.dumps({"do": "sit", "name": "Bea", "key": "k", "rules": "cash"}))
        state = json.loads(gateway.recv(30))
    window.goto(f"{room.url}/nowhere")  # which has the styles, and no socket
    window.find("h1")
    window.evaluate(OPEN_A_TABLE_VIEW)
    sights, faults = hard_sights("full"), {}
    for width, height in SIZES:
        window.resize(width, height)
        for turn, (name, seen) in enumerate(sights.items(), 1):
            window.evaluate(DRAW, state_with(state, seen, CLOCK, turn))
            assert own_cards(window), name
            faults[name, width] = window.evaluate(LAYOUT_FAULTS)
    assert {where: found for where, found in faults.items() if found} == {}
