"""A tournament, as the table's page shows it."""

import re

import pytest
from playwright.sync_api import expect

from support.axe import assert_accessible
from support.browsers import PHONE, button, open_page, resize
from support.ports import reserved_port
from support.rooms import Up, until

# At `quick` the blinds put everyone all in. At `slow` no hand ends unless someone moves, and none is split.
TABLES = """
[rules.quick]
base = "tournament"
seats = 2
stack = 100
levels = [[100, 100], [400, 400]]
level_hands = 1
pause_seconds = 1
late_entry_level = 0
payouts = [70, 30]

[rules.slow]
base = "omaha-tournament"
stack = 60
levels = [[10, 20], [20, 40]]
level_minutes = 60
turn_seconds = 600
pause_seconds = 1
shuffle = "none"
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    port = reserved_port()
    with Up(tmp_path_factory.mktemp("room"), "embedded", "--web-port", port, settings=TABLES) as up:
        up.url = f"http://127.0.0.1:{port}"
        yield up


def enter(browser, room, rules, players, *names):
    url = f"{room.url}/table?rules={rules}&players={players}"
    return [open_page(browser, url, PHONE, name) for name in names]


def test_the_page_follows_a_move_and_ends_with_place_prize_and_winner(room, browser):
    names = ["Ann", "Bob", "Cy", "Di"]
    pages = enter(browser, room, "quick", 4, *names)
    for page in pages:
        expect(page.locator(".controls")).to_contain_text(re.compile("Won by|You win"), timeout=90_000)
    endings = {page.locator(".reason").text_content(): name for page, name in zip(pages, names, strict=True)}
    winner = endings["You win the tournament, and 280 chips!"]
    second = endings[f"You finish 2nd of 4, and win 120 chips. Won by {winner}."]
    finalists = [pages[names.index(name)] for name in (winner, second)]
    assert {page.url for page in finalists} == {f"{room.url}/table/quick-1"}
    assert any("You have been moved to table 1." in "".join(page.frames_seen) for page in finalists)
    last_hand = max(event["round"] for event in room.log_of("quick-1") if event["type"] == "dealt")
    expect(finalists[0].locator(".result strong")).to_contain_text("You won")
    expect(finalists[0].locator(".result a")).to_have_attribute(
        "href", re.compile(rf"/quick-1/{last_hand}\b")
    )
    finalists[1].reload()
    expect(finalists[1].locator("h1")).to_have_text(
        f"You finish 2nd of 4, and win 120 chips. Won by {winner}."
    )
    expect(finalists[1].get_by_role("link", name="Standings")).to_be_visible()


def test_an_opener_starts_pauses_and_calls_off_and_a_player_comes_back_and_re_enters(room, browser):
    eve, fay = pages = enter(browser, room, "slow", 5, "Eve", "Fay")
    expect(fay.locator(".tournament-line")).to_contain_text("2 of 5 have entered")
    expect(fay.get_by_role("link", name="Standings")).to_have_attribute("href", "/tournament/slow-1")
    expect(fay.locator(".controls")).to_contain_text("or for Eve to start it")
    expect(button(fay, "Start now")).to_have_count(0)
    (gil,) = enter(browser, room, "slow", 5, "Gil")
    button(eve, "Start now").click()
    expect(fay.locator(".tournament-line")).to_contain_text(
        re.compile(r"Level 1: 10/20 · next in 59:\d\d · 3 of 3 left")
    )
    assert_accessible(fay)
    for size in ({"width": 320, "height": 568}, {"width": 844, "height": 340}, PHONE):
        resize(fay, size)
        assert fay.locator(".dock").evaluate("dock => dock.getBoundingClientRect().bottom <= innerHeight")

    button(gil, "Step away").click()
    expect(gil.locator(".controls")).to_contain_text("You are away")
    first = until(lambda: next((page for page in pages if page.locator(".move").count()), None))
    (second,) = {eve, fay} - {first}
    button(eve, "Menu").click()
    button(eve, "Pause").click()
    button(eve, "Close").click()
    expect(gil.locator(".tournament-line")).to_contain_text("Paused")
    room.look("admin", "pause", "--table", "slow-1")  # since Eve's own pause ends if she is knocked out
    for page, name in ((first, "All-in"), (first, "Raise to 60"), (second, "Call")):
        button(page, name).click()
    loser = until(lambda: next((page for page in pages if button(page, "Re-enter").count()), None))
    expect(loser.locator(".controls")).to_contain_text("You are out, 3rd of 3 for now")
    button(gil, "I.m back").click()
    expect(button(gil, "Step away")).to_be_visible()
    button(loser, "Re-enter for 100").click()
    expect(gil.locator(".tournament-line")).to_contain_text("pool 400")

    button(eve, "Menu").click()
    button(eve, "Call it off").click()
    eve.get_by_label("What becomes of the prize pool?").select_option("refund")
    button(eve, "End it for everyone").click()
    expect(loser.locator(".controls")).to_contain_text("The tournament is called off, and you get 200 chips.")
