"""An evening at a table of one's own, in a room with a code."""

import re

import pytest
from playwright.sync_api import expect

from support.axe import assert_accessible
from support.browsers import (
    DESKTOP,
    LAYOUT_FAULTS,
    button,
    give_name,
    open_menu,
    open_page,
    own_cards,
    resize,
)
from support.ports import reserved_port
from support.rooms import Up, until
from support.wire import Wire

CODE = "friday"
HOW_MANY = "Sit down with how many chips?"
SMALL_PHONE = {"width": 360, "height": 640}
# Unshuffled, the button's hand loses. At `patient` a hand waits for "Ready", and then long for "Show".
TABLES = """
[rules.omaha]
shuffle = "none"
pause_seconds = 1

[rules.patient]
base = "omaha"
deals_itself = false
turn_seconds = 600
pause_seconds = 600
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    port = reserved_port()
    with Up(
        tmp_path_factory.mktemp("room"), "embedded", "--web-port", port, "--code", CODE, settings=TABLES
    ) as up:
        up.url = f"http://127.0.0.1:{port}"
        yield up


def press(page, name):
    """By the keyboard, since two clicks in one place and moment would be a double tap."""
    button(page, name).press("Enter")


def open_chat(page):
    """On a phone it is a sheet, which the player's turn closes."""
    if not page.get_by_label("Say something").is_visible():
        press(page, "Chat")


def answer(page, question, text):
    page.get_by_label(question).fill(text)
    page.keyboard.press("Enter")


def moves_at(page):
    page.evaluate("scrollTo(0, 0)")
    return [move.bounding_box() for move in page.locator(".move").all()]


def open_table(browser, room, name, game, **fields):
    page = open_page(browser, f"{room.url}/#code={CODE}")
    page.get_by_role("link", name="Open a table").click()
    answer(page, "What shall we call you?", name)
    page.get_by_label("Game").select_option(game)
    page.get_by_text("More: ").click()
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    return page


@pytest.mark.long
def test_friends_play_talk_bust_and_part_at_a_private_table_that_no_list_shows(room, browser):
    ann = open_table(browser, room, "Ann", "omaha", Blinds="ten", Seats="4", Clock="200")
    ann.get_by_label("Private").check()
    press(ann, "Open the table")
    expect(ann.locator("dialog")).to_contain_text("Blinds: 'ten' will not do")
    expect(ann.get_by_label("Blinds")).to_be_focused()
    assert_accessible(ann)
    ann.get_by_label("Blinds").fill("200/400")
    answer(ann, "Buy-in", "5000-9000")
    expect(ann.locator("dialog")).to_contain_text("Choose a smaller buy-in, or ask the host to give Ann more")
    answer(ann, "Buy-in", "400 to 1,500")
    link = ann.get_by_label("The table\u2019s link").input_value()
    table = re.fullmatch(rf"{room.url}/table/(omaha-p\w+)#code={CODE}&port={room.port}", link)[1]
    press(ann, "Close")
    expect(ann.locator(".seat")).to_have_count(4)

    bob = open_page(browser, link, SMALL_PHONE)
    expect(bob.locator(".terms")).to_have_text("Pot-limit Omaha · Blinds 200/400, buy in 400 to 1,500")
    expect(bob.locator(".terms")).to_be_in_viewport()
    press(bob, "Choose a buy-in")
    answer(bob, HOW_MANY, "1,000")
    give_name(bob, "Bob")
    names = {ann: "Ann", bob: "Bob"}
    loser = until(lambda: next((page for page in names if page.locator(".move").count()), None))
    (winner,) = names.keys() - {loser}  # the first button is drawn by lot
    room.look("admin", "give", names[winner], 300)

    # Nothing that comes or goes in a turn moves its buttons, or takes what is being typed.
    loser.get_by_label("Raise to", exact=True).fill("877")
    places = moves_at(loser)
    button(loser, "More time").dblclick()
    expect(loser.locator(".clock")).to_have_text(re.compile(r"2[1-6]\d s"))
    button(loser, "Sit out").dblclick(delay=150)
    expect(winner.locator(".status")).to_have_text("sits out next")
    press(loser, "Chat")
    loser.keyboard.type("<b>fc r?")
    open_menu(winner)
    press(winner, "Top up from the bank")
    open_chat(winner)
    answer(winner, "Say something", "I have Kd")
    expect(loser.get_by_role("log")).to_contain_text("I have Kd")
    expect(loser.locator(".status")).to_have_text(["adds 300", "sits out next"])
    loser.keyboard.type(" 1\n")
    expect(winner.get_by_role("log")).to_contain_text(f"{names[loser]}: <b>fc r? 1")
    expect(button(loser, "Raise to 877")).to_be_visible()
    assert moves_at(loser) == places
    press(loser, "Sit in")

    press(winner, f"Mute {names[loser]}")
    winner.reload()
    open_chat(winner)
    expect(winner.get_by_text("I have Kd")).to_be_visible()
    expect(winner.get_by_text("fc r?")).to_be_hidden()
    assert_accessible(winner)
    press(winner, f"Unmute {names[loser]}")
    expect(winner.get_by_text("fc r?")).to_be_visible()
    winner.get_by_label("Mute everyone").check()
    expect(winner.get_by_text("fc r?")).to_be_hidden()
    open_chat(bob)
    answer(bob, "Say something", "\u3164")
    expect(bob.locator("#toast")).to_contain_text("1 to 200 characters")
    expect(bob.get_by_label("Say something")).to_have_value("\u3164")

    for page, name in ((ann, "Pause"), (loser, "All-in"), (loser, "Raise to 1,000"), (winner, "Call")):
        press(page, name)
    expect(loser.locator(".result")).to_contain_text(f"{names[winner]} wins 2,000 with a flush")
    expect(winner.locator(".seat [data-card]")).to_have_count(8)
    expect(winner.locator(".controls")).to_contain_text("The table is paused by its opener")
    press(loser, "Buy in again")
    expect(loser.locator(".balance b")).to_have_text("1,000")

    press(bob, "Leave")
    press(ann, "Change the blinds")
    answer(ann, "What are the new blinds?", "1/2")
    expect(ann.locator(".side")).to_contain_text("Blinds 1/2")
    press(ann, "Add a bot")
    press(ann, "Resume")
    expect(ann.locator(".move").first).to_be_visible()
    press(bob, "Choose a buy-in")
    answer(bob, HOW_MANY, "400")
    expect(bob.locator("dialog")).to_contain_text(re.compile("You left this game with [12],?000 chips"))
    answer(bob, HOW_MANY, "")
    expect(bob.locator(".controls")).to_contain_text("You come in at the big blind, or sooner if you post")
    press(bob, "Post 2 now")
    expect(button(bob, "Wait for the big blind")).to_be_visible()

    for path, sign in (("", "Pot-limit Omaha"), ("bank", "At the tables")):
        page = open_page(browser, f"{room.url}/{path}#code={CODE}")
        expect(page.locator("main")).to_contain_text(sign)
        until(lambda page=page: page.title() and page.frames_seen)  # frames arrive only during a call
        assert table not in "".join(page.frames_seen)

    press(ann, "Remove a player")
    assert_accessible(ann)
    ann.get_by_label("Whom do you want to remove?").select_option("Bob")
    press(ann, "Remove for good")
    expect(bob.locator(".controls")).to_contain_text("The player who opened this table has removed you")
    press(bob, "Sit down")
    expect(bob.locator("h1")).to_contain_text("Ann has removed you")


def test_nine_at_omaha_fit_a_small_phone_and_the_lobby_lists_their_table(room, browser):
    page = open_table(browser, room, "Cy", "patient", Blinds="10/20")
    press(page, "Open the table")
    press(page, "Close")
    wires = {seat: Wire(room.port) for seat in range(1, 9)}
    for seat, wire in wires.items():
        wire.join(f"{'W' * 18} {seat}", table=page.url.rpartition("/")[2], code=CODE)
        wire.ready(0)
    press(page, "Ready")

    def others(action):
        while (last := wires[1].sync()[-1])["type"] == "turn" and last["seat"]:
            wires[last["seat"]].move(action)

    until(lambda: wires[1].last("turn"))
    others("call")
    press(page, "Pot")
    assert len(own_cards(page)) == 4
    page.emulate_media(reduced_motion="reduce")
    for size in (DESKTOP, SMALL_PHONE):
        resize(page, size)
        assert page.evaluate(LAYOUT_FAULTS) == []
        assert page.locator(".stage").evaluate("stage => stage.scrollHeight - stage.clientHeight") == 0
    assert_accessible(page)
    most = wires[1].last("turn")["max_to"]
    press(page, f"Raise to {most}")
    until(lambda: wires[1].last("raised"))
    others("fold")
    press(page, "Show")
    assert until(lambda: wires[1].last("showed"))["cards"] == own_cards(page)

    lobby = open_page(browser, f"{room.url}/#code={CODE}", SMALL_PHONE)
    expect(lobby.locator(".live-card", has_text="Cy\u2019s table")).to_contain_text("OmahaBlinds 10/20")
    expect(lobby.locator(".game", has_text="Texas hold'em").locator("summary b").first).to_have_text(
        "Cash game"
    )
    assert_accessible(lobby)
