"""A game from another package, with no look of its own, in all three front ends."""

import asyncio
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from felt.client.keyring import Keyring
from felt_terminal.arrival import SeatRequest, Venue
from felt_terminal.fullscreen.navigation import Navigation
from support.browsers import button, open_page, own_cards
from support.piloting import piloting
from support.plug_ins import HIGH_CARD, install
from support.ports import reserved_port
from support.rooms import FELT, Up, running
from support.wire import Wire

# High card, where a swap names an amount.
BIDDING = [
    ('"high-card"', '"bidding"'),
    ("class Kept(", "class BidTurn(game.Turn):\n    min_to: int\n    max_to: int\n\n\nclass Kept("),
    ("game.Turn(seat=seat,", "BidTurn(min_to=2, max_to=40, seat=seat,"),
    ('"swap"\n', '"swap"\n    to: int\n'),
    ("Swapped(seat", "Swapped(to=to, seat"),
    ("EVENTS = (", "EVENTS = (BidTurn, "),
]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("room"), reserved_port()
    with pytest.MonkeyPatch.context() as monkeypatch:
        install(folder / "site", monkeypatch, bidding="bidding:GAME")
        source = (HIGH_CARD / "high_card.py").read_text()
        for old, new in BIDDING:
            source = source.replace(old, new)
        (folder / "site/bidding.py").write_text(source)
        with Up(folder, "embedded", "--web-port", port) as up:
            up.url = f"http://127.0.0.1:{port}"
            yield up


def test_the_browser_and_plain_lines_play_it_and_name_an_amount(room, browser):
    lobby = open_page(browser, room.url)
    expect(lobby.locator(".game", has_text="High card")).to_contain_text("For 2 players.")
    page = open_page(browser, f"{room.url}/table?rules=bidding", name="Ann")
    command = [*FELT, "play", "--name", "Bob", "--rules", "bidding", *room.address]
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bob:
        bob.stdin.write("10\ns 9\n")
        bob.stdin.close()
        button(page, "Bet 10").click()
        expect(button(page, "Keep")).to_be_visible()
        assert (len(own_cards(page)), page.locator(".seat .back").count()) == (1, 1)
        page.get_by_label("Swap", exact=True).fill("7")
        button(page, "Swap 7").click()
        said = bob.stdout.read()
    assert "keep (k), swap 2 to 40 (s N)" in said
    assert "Ann swapped: to 7" in said and "Bob swapped: to 9" in said
    expect(page.locator(".result")).to_contain_text("Bob")


def test_the_full_screen_plays_it_on_a_machine_that_has_not_installed_it(room, tmp_path):
    async def play():
        request = SeatRequest("Cy", "high-card")
        navigation = Navigation(Venue("127.0.0.1", room.port), Keyring(tmp_path), request)
        async with piloting(navigation.play) as person:
            await person.sees("Bet 10")
            (rival := Wire(room.port)).join("Di", rules="high-card")
            rival.ready(10)
            await person.press("enter")
            await person.sees("Cy is dealt", "k  Keep", "s  Swap")
            await person.press("k")
            await person.sees("Di to move")
            rival.move("keep")
            await person.sees("Round 2", "Bet 10")

    with ThreadPoolExecutor() as pool:  # Playwright keeps an event loop running on this thread
        pool.submit(asyncio.run, play()).result()
