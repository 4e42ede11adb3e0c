"""The pages away from the table, in a room that has a past and whose rules have changed since."""

import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from felt.engine.menu import build_menu
from felt_web.game_words import rule_set_title
from support.axe import assert_accessible
from support.browsers import DESKTOP, HIDDEN_HEIGHT, SIZES, button, open_page, own_cards, resize
from support.fed_page import FEED, OWN_SOCKET
from support.long_rooms import browsers_replay
from support.needs import ROOT
from support.ports import reserved_port
from support.rooms import Up, until
from support.wire import Wire

NARROW = {"width": 320, "height": 568}
NAME_FIELD = "What shall we call you?"
LONGEST_NAMES = [f"{'Ж' * 12}{'W' * 7}{seat}" for seat in range(9)]
# Unshuffled, a lone player at `fixed` has As 3s against 2s, and loses by standing.
TABLES = """
[rules.wide]
base = "holdem"
seats = {seats}
turn_seconds = 600

[rules.fixed]
shuffle = "none"
penetration = 0
decks = {decks}

[rules.turbo]
base = "tournament"
seats = 2
stack = 1000
levels = [[1000, 1000], [9000, 9000]]
level_hands = 1
late_entry_level = 0
turn_seconds = 0.1
pause_seconds = 0.1

[rules.tournament]
break_every = 1
turn_seconds = 600
"""


def stand(wire, rounds, bet=10):
    for _ in range(rounds):
        wire.ready(bet)
        wire.move("stand")


def fold_round(wires):
    for wire in wires:
        wire.ready(0)
    until(lambda: wires[0].sync()[-1]["type"] == "turn")
    while (last := wires[0].sync()[-1])["type"] == "turn":
        wires[last["seat"]].move("fold")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("room"), reserved_port()
    up = Up(folder, "embedded", "--web-port", port, settings=TABLES.format(seats=9, decks=6))
    up.url = f"http://127.0.0.1:{port}"
    with up:
        wires = [Wire(up.port) for _ in range(10)]
        for wire, name in zip(wires, LONGEST_NAMES, strict=False):
            wire.join(name, rules="wide")
        fold_round(wires[:9])
        fold_round(wires[:9])
        wires[9].join("Rev", rules="fixed")
        stand(wires[9], 27)
        up.old_review = browsers_replay(up.url, "fixed-1", 2)["reviews"]
        for wire in wires:
            wire.command("leave")
    up.config.write_text(TABLES.format(seats=2, decks=1))
    with up:
        yield up


def as_player(browser, room, path, name):
    return open_page(browser, f"{room.url}{path}#name={name}&key=secret-of-{name.lower()}", NARROW)


def assert_sound(page):
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, page.url
    assert_accessible(page)


def type_name(page, name):
    page.get_by_label(NAME_FIELD).fill(name)
    button(page, "Continue$").click()


def test_a_name_is_checked_in_the_lobby_and_outlasts_the_tab_and_the_scripts_storage(room, browser):
    page, name = open_page(browser, room.url, NARROW), "W" * 20
    button(page, "Choose a name").press("Enter")
    for typed, problem in (("rev", "belongs to another key"), ("a>b", "A name has only")):
        type_name(page, typed)
        expect(page.locator("dialog")).to_contain_text(problem)
    type_name(page, name)
    expect(page.locator(".account")).to_have_text(f"{name}1,000 chips")
    assert_sound(page)
    page.evaluate("sessionStorage.clear()")  # as in a new tab
    page.get_by_label("Play: fixed").press("Enter")
    expect(page.locator(".seat.mine")).to_be_visible()

    # What Safari does after a week away.
    page.goto(f"{room.url}/static/icon.svg")
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    room.look("admin", "give", name, 500)
    page.goto(room.url)
    expect(page.locator(".account")).to_have_text(f"{name}1,500 chips")
    expect(page.locator("main h2").first).to_have_text("Playing now")
    expect(page.locator(".live-card")).to_contain_text("Blackjack")
    page.get_by_role("link", name="Back to your seat").press("Enter")
    expect(page.locator(".seat.mine")).to_be_visible()

    (cookie,) = page.context.cookies()
    assert (cookie["path"], cookie["httpOnly"], cookie["sameSite"]) == ("/keys", True, "Strict")
    assert cookie["expires"] > page.evaluate("Date.now() / 1000 + 300 * 24 * 3600")
    for origin, body, status in [
        ("http://elsewhere.example", "{}", 403),
        ("null", "{}", 403),
        (room.url, "[1]", 400),
        (room.url, " " * 5000, 413),
    ]:
        reply = page.request.post(f"{room.url}/keys", headers={"Origin": origin}, data=body.encode())
        assert (reply.status, "set-cookie" in reply.headers, name in reply.text()) == (status, False, False)


def test_every_preset_has_a_title_in_plain_words():
    assert [name for name in build_menu({}).rules if rule_set_title(name) == name] == []


def test_no_script_has_what_safari_15_cannot_parse():
    scripts = {path.name: path.read_text() for path in (ROOT / "apps/felt_web/static").glob("*.js")}
    newer = re.compile(r"\(\?<[=!]|\bstatic \{|\.(toSorted|toReversed|groupBy|withResolvers)\(")
    assert len(scripts) > 20 and [name for name, text in scripts.items() if newer.search(text)] == []


def test_a_tournament_is_opened_from_the_lobby_and_its_page_runs_a_clock(room, browser):
    page = as_player(browser, room, "/hands", "Host")
    page.goto(room.url)
    page.get_by_role("link", name="Run a tournament").press("Enter")
    page.get_by_label("Players").fill("2")
    page.get_by_label("Entry", exact=True).fill("70")
    assert_sound(page)
    page.keyboard.press("Enter")
    name = re.search(r"/table/([^#]+)", page.get_by_label("The table\u2019s link").input_value())[1]

    friend = open_page(browser, room.url, NARROW)
    expect(friend.locator(".live-card").first).to_contain_text("Host\u2019s tournament")
    friend.get_by_label(f"Follow: {name}").press("Enter")
    expect(friend.locator(".clock-face")).to_contain_text("1 of 2")
    expect(friend.get_by_role("link", name="Enter for 70")).to_be_visible()
    Wire(room.port).join("Guest", table=name, follows=True)
    expect(friend.locator(".clock-face")).to_contain_text(re.compile(r"Level 1.*Blinds \d.*a break, then \d"))
    shown = friend.get_by_role("timer").inner_text()
    assert re.fullmatch(r"\d+:\d\d", shown)
    expect(friend.get_by_role("timer")).not_to_have_text(shown)
    expect(friend.locator(".prizes")).to_have_text("1st 140")
    assert_sound(friend)
    room.look("admin", "pause", "--table", name)
    expect(friend.locator(".clock-face")).to_contain_text("Paused")


@pytest.fixture(scope="module")
def contest(room):
    """A finished tournament of four at two tables: its places, and each table's log."""
    for name in ("Ann", "Bob", "Cy", "Di"):
        (wire := Wire(room.port)).join(name, rules="turbo", players=4, follows=True)
    ask = wire.opening("standings", tournament="turbo-1")
    until(lambda: not wire.receive() and wire.ask(ask)["standings"]["state"] == "finished")
    (told,) = [each for each in json.loads(room.look("tournaments", "--json")) if each["name"] == "turbo-1"]
    return told["places"], {table: room.log_of(table) for table in ("turbo-1", "turbo-1.2")}


def test_a_tournaments_page_and_its_hands_outlast_it_and_a_replay_shows_only_ones_own_cards(
    room, browser, contest
):
    places, logs = contest
    name = next(event["name"] for event in logs["turbo-1"] if event.get("moved_from"))
    room.kill("edge")
    page = as_player(browser, room, "/hands", name)
    results = [(table, e) for table, log in logs.items() for e in log if e["type"] == "settled"]
    own = sorted(
        ((e["at"], f"/replay/{t}/{e['round']}") for t, e in results if e["name"] == name), reverse=True
    )
    expect(page.locator(".past-hand")).to_have_count(len(own))
    assert page.locator(".past-hand").evaluate_all("all => all.map(a => a.pathname)") == [p for _, p in own]
    assert_sound(page)

    page.locator(".past-hand").last.press("Enter")
    expect(page.locator("h1")).to_have_text("turbo-1.2")
    seat = next(e["seat"] for e in logs["turbo-1.2"] if e["type"] == "joined" and e["name"] == name)
    dealt = next(event for event in logs["turbo-1.2"] if event["type"] == "dealt")
    (cards,) = [hand["cards"] for hand in dealt["hands"] if hand["seat"] == seat]
    expect(page.locator(".seat [data-card]")).to_have_count(2)
    assert own_cards(page) == cards
    page.keyboard.press("w")
    expect(page.locator("dialog [aria-current]")).to_contain_text(f"{dealt['seq']} dealt")
    expect(page.locator("dialog [aria-current]")).to_contain_text('["??","??"]')
    expect(page.locator(".cause")).to_contain_text("The pause between rounds ended.")
    assert_sound(page)
    page.goto(f"{page.url}?as=Stranger#name={name}&key=wrong")
    expect(page.locator(".seat .back")).to_have_count(4)

    page.goto(room.url)
    page.locator(".finished a").press("Enter")
    expect(page.locator(".clock-face")).to_contain_text(f"Won by{places[0]['name']}")
    expect(page.locator(".standings tbody tr")).to_have_text(
        [f"{p['place']}{p['name']}{f'won {prize}' if (prize := p['prize']) else ''}" for p in places]
    )
    assert_sound(page)


def test_old_rounds_keep_their_rules_and_a_review_outlasts_a_restart(room, browser):
    page = open_page(browser, f"{room.url}/replay/wide-1/2")
    expect(page.locator(".plate")).to_have_count(9)  # whose names leave the datagram no room for the rules
    assert browsers_replay(room.url, "fixed-1", 2)["reviews"] == room.old_review

    page = as_player(browser, room, "/hands", "Rev")
    expect(page.locator(".past-hand")).to_have_count(24)
    button(page, "Earlier hands").press("Enter")
    expect(page.locator(".past-hand")).to_have_count(27)
    expect(page.locator(".sitting header .net")).to_have_text("\u2212270")
    page.locator(".past-hand").first.press("Enter")
    expect(button(page, "Review the evening")).to_be_visible()
    os.kill(room.pids["web"], signal.SIGSTOP)
    button(page, "Review the evening").press("Enter")
    expect(page.locator(".reviews")).to_contain_text("Working it out")
    room.kill("web")
    expect(page.locator(".reviews .figures")).to_contain_text("Mistakes27")
    assert_sound(page)
    page.locator(".mistakes a").first.press("Enter")
    expect(page.locator(".steps [aria-current=step]")).to_have_attribute("data-verdict", "mistake")
    expect(page.locator(".advice")).to_contain_text("hitting was best")
    expect(page.locator(".mistakes a")).to_have_count(8)  # the review came along, with the way to the next
    for width, height in SIZES:
        resize(page, {"width": width, "height": height})
        assert page.locator(".notices").evaluate(HIDDEN_HEIGHT) == 0, (width, height)


def test_a_wrong_link_leads_where_it_was_meant_to_or_says_why_not(room, browser):
    page = open_page(browser, f"{room.url}/nowhere", DESKTOP)
    for typed, meant in {
        "/lobby": "/",
        "/Bank/": "/bank",
        "/table/fixed-1.": "/table/fixed-1",
        "/table?rules=fixed).": "/table?rules=fixed",
        "/replay/fixed-1/2%22,": "/replay/fixed-1/2",
        "/tournament/turbo-1.2!": "/tournament/turbo-1.2",
        "//elsewhere.example/.": None,
        "/table/a/b": None,
    }.items():
        reply = page.request.get(room.url + typed, max_redirects=0)
        assert (reply.status, reply.headers.get("location")) == (302 if meant else 404, meant), typed
    for path, words in {
        "/replay/fixed-1/two": "There is no such page.",
        "/table/100%": "There is no table '100%'.",
        f"/table/{'x' * 300}": "This link leads nowhere",
        "/table?rules=fixed&as=Odd&players=1.5": "This link leads nowhere",
        f"/replay/fixed-1/{'9' * 30}": "fixed-1 has no such round.",
        "/replay/fixed-1/0": "no finished round 0",
        "/replay/nothing-1/1": "There is no table",
        "/tournament/nothing-1": "No tournament",
    }.items():
        page.goto(room.url + path)
        expect(page.locator("h1")).to_contain_text(words)
        expect(page.get_by_role("link", name="Back to the lobby")).to_be_visible()
    page.goto(f"{room.url}/replay/fixed-1.")
    expect(page).to_have_url(re.compile(r"/replay/fixed-1/\d\d$"))


def test_the_banks_window_ranks_by_winnings_and_does_not_scroll_by_itself(room, browser, contest):
    room.look("admin", "give", "Rev", 9000)
    (wire := Wire(room.port)).join("Rev", rules="fixed", new_table=True)
    page = open_page(browser, f"{room.url}/bank", NARROW)
    results = json.loads(room.look("results", "--json"))
    nets = {each["name"]: each["net"] for each in results}
    expect(page.locator(".winners bdi").first).to_have_text(contest[0][0]["name"])
    shown = page.locator(".winners bdi").all_inner_texts()
    assert [nets[name] for name in shown] == sorted(nets[name] for name in shown)[::-1] and "Rev" in shown

    button(page, r"\d+ Rev").press("Enter")
    expect(page.locator(".chart")).to_have_attribute("aria-label", re.compile("Rev: from 0 to \u2212270"))
    assert_sound(page)
    page.evaluate("scrollTo(0, 99999)")
    assert (place := page.evaluate("scrollY")) > 200
    stand(wire, 1)
    expect(page.locator(".winners [aria-pressed=true]")).to_contain_text("\u2212280")
    expect(page.locator(".winners [aria-pressed=true]")).to_be_focused()
    assert page.evaluate("scrollY") == place


def test_a_house_edge_that_comes_late_replaces_no_button_under_a_finger(room, browser):
    page = open_page(browser, room.url)
    frames = until(lambda: page.locator(".offer").count() and page.frames_seen)
    state = json.loads([frame for frame in frames if '"games"' in frame][-1])
    page.add_init_script(OWN_SOCKET)
    page.reload()
    until(lambda: page.evaluate("'feed' in window"))
    plays = []
    for edge in None, "house edge 9.99%":
        state["games"][0]["offers"][0]["edge"] = edge
        page.evaluate(FEED, json.dumps(state))
        plays.append(page.locator(".offer .start").first.element_handle())
    expect(page.locator(".offer summary").first).to_contain_text(" · house edge 9.99%")
    assert page.evaluate("([before, after]) => before === after", plays)
