"""At the table no press counts twice, no result is lost, and what happens is said."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.axe import assert_accessible
from support.browsers import DESKTOP, PHONE, button, give_name, open_menu, open_page, resize
from support.ports import reserved_port
from support.rooms import Up, until
from support.wire import Wire

# At `stacked` a player always holds As 3s against 2s, and loses by standing.
TABLES = """
[rules.holdem]
turn_seconds = 600
ready_seconds = 600

[rules.vegas]
shuffle = "none"
penetration = 0
turn_seconds = 600
ready_seconds = 600

[rules.stacked]
seats = 1
shuffle = "none"
penetration = 0
max_bet = 1000

[rules.cash]
turn_seconds = 600
pause_seconds = 1

[rules.sudden]
base = "freezeout"
small_blind = 1000
big_blind = 1000
"""
SIZES = [{"width": width, "height": height} for width, height in ((320, 568), (360, 640), (844, 340))]
CRAMPED = """() => [...document.querySelectorAll(".dock button, .dock input, #tools button")]
  .filter((node) => node.offsetParent)
  .filter((node) => {
    const { left, right, bottom } = node.getBoundingClientRect();
    return left < 0 || right > innerWidth || bottom > innerHeight || node.scrollWidth > node.clientWidth + 4;
  })
  .map((node) => node.outerHTML)"""
# As in Safari, sound can begin only while a gesture is being handled.
STRICT_SOUND = """
window.tones = [];
window.AudioContext = class extends AudioContext {
  byGesture = Boolean(window.event?.isTrusted && /click|key|change/.test(window.event.type));
};
OscillatorNode.prototype.start = function () { tones.push(this.context.byGesture); };
OscillatorNode.prototype.stop = () => {};
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    port = reserved_port()
    folder = tmp_path_factory.mktemp("room")
    with Up(folder, "embedded", "--web-port", port, settings=TABLES) as up:
        up.url = f"http://127.0.0.1:{port}"
        yield up


def table_of(page):
    return page.url.rpartition("/")[2]


def sent_by(page):
    """What the page asks of the gateway from now on, noted in the very press that causes it."""
    page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      window.sent = [];
      WebSocket.prototype.send = function (text) {
        const message = JSON.parse(text);
        sent.push(message.action || message.do);
        send.call(this, text);
      };
    }""")
    return lambda: page.evaluate("sent")


def assert_buttons_fit(page):
    for size in SIZES:
        resize(page, size)
        assert page.evaluate(CRAMPED) == [], size
    resize(page, DESKTOP)


def seconds_in(locator):
    return int(re.search(r"(\d+) s", locator.inner_text())[1])


def test_two_presses_80_to_450_ms_apart_make_one_move_and_a_press_elsewhere_does_not_wait(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=stacked", PHONE, "Dub")
    sent, expected = sent_by(page), []
    expect(button(page, "Bet")).to_be_visible()
    expect(page.locator(".shield")).to_have_count(0)
    page.clock.install(time=0)
    page.clock.pause_at(60)

    def middle(name):
        box = button(page, name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def twice(press, name, message, then, ms, gone=None):
        """The second comes once the first has had its effect, and in the page's time so many `ms` later."""
        x, y = middle(name)
        press(x, y)
        expect(button(page, gone or name)).to_have_count(0)
        expect(button(page, then)).to_be_visible()
        page.clock.run_for(ms)
        press(x + 8, y - 8)
        expected.append(message)
        assert sent() == expected
        page.clock.run_for(510 - ms)

    for press in (page.touchscreen.tap, page.mouse.click):
        for ms in (80, 450):
            twice(press, "Bet", "ready", "Stand", ms)
            twice(press, "Stand", "stand", "Bet", ms)

    def enter(*_):
        page.keyboard.press("Enter")

    twice(enter, "Bet", "ready", "Hit", 80)
    twice(lambda *_: page.keyboard.press("h"), "Hit", "hit", "Stand", 450, gone="Double")
    button(page, "Stand").focus()
    twice(enter, "Stand", "stand", "Bet", 250)

    # With the page's time standing still: another key, and then another place.
    page.get_by_label("Bet", exact=True).fill("1000")
    enter()
    expect(button(page, "Stand")).to_be_visible()
    page.keyboard.press("s")
    expect(button(page, "Refill")).to_be_visible()
    expected += ["ready", "stand"]
    twice(page.touchscreen.tap, "Refill", "buy", "Bet", 250)
    page.touchscreen.tap(*middle("Bet"))
    page.clock.run_for(1)
    page.touchscreen.tap(*middle("Hit"))
    assert sent() == [*expected, "ready", "hit"]


def test_a_double_tap_on_call_does_not_check_the_flop(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=holdem&new", PHONE, "Twice")
    (rival := Wire(room.port)).join("Raiser", table=table_of(page))
    rival.ready(0)
    button(page, "Ready").press("Enter")
    has_the_button = until(lambda: rival.last("turn"))["seat"] == 0
    if not has_the_button:
        rival.command("raise", turn=rival.last("turn")["seq"], to=30)
    button(page, "Call").tap(trial=True)
    sent, box = sent_by(page), button(page, "Call").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.touchscreen.tap(*spot)
    for _ in range(2 * has_the_button):
        until(lambda: rival.last("turn")["seat"] == 1)
        rival.move("check")
    expect(button(page, "Check")).to_be_visible()
    for ms, moves in (250, ["call"]), (260, ["call", "check"]):
        page.clock.run_for(ms)
        page.touchscreen.tap(*spot)
        assert sent() == moves


def test_a_call_ahead_is_cancelled_by_a_raise_and_the_clocks_outlast_a_reload(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=holdem&new", name="Meek")
    (rival := Wire(room.port)).join("Bold", table=table_of(page))
    (idle := Wire(room.port)).join("Idle", table=table_of(page))
    rival.ready(0)
    button(page, "Ready").click()
    bar = page.locator(".seat-bar p")
    expect(bar).to_contain_text(re.compile(r"Deal in 5(9[0-7]|[0-8]\d) s"))
    page.reload()
    expect(bar).to_contain_text("Deal in")
    assert seconds_in(bar) <= 597
    idle.command("leave")

    def rival_moves(action, **amount):
        turn = until(lambda: (last := rival.sync()[-1])["type"] == "turn" and last["seat"] == 1 and last)
        rival.command(action, turn=turn["seq"], **amount)

    def tick(name):
        page.get_by_role("checkbox", name=name, exact=True).check(trial=True)
        page.get_by_role("checkbox", name=name, exact=True).press("Space")
        expect(page.get_by_role("checkbox", name=name, exact=True)).to_be_checked()

    if until(lambda: rival.last("turn"))["seat"] == 1:
        rival_moves("call")
    page.get_by_label(re.compile("^Raise to$")).fill("20")
    assert_buttons_fit(page)
    button(page, "Raise to 20").click()
    tick("Check")
    assert_buttons_fit(page)
    assert_accessible(page)
    rival_moves("raise", to=50)
    clock = page.locator(".seat.mine .clock")
    expect(clock).to_have_text(re.compile(r"5(9[0-7]|[0-8]\d) s"))
    page.reload()
    expect(button(page, "Call 30")).to_be_visible()
    assert seconds_in(clock) <= 597

    page.get_by_label(re.compile("^Raise to$")).fill("100")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="Check or fold")).to_be_visible()
    page.keyboard.press("f")
    expect(page.get_by_role("checkbox", name="Check or fold")).to_be_checked()
    rival_moves("raise", to=200)
    expect(page.locator(".result")).to_contain_text("You lost 100")


def test_an_all_in_gets_time_to_be_watched_and_its_result_stays_through_the_next_hand(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=cash&new", PHONE, "Shy")
    room.look("admin", "pause", "--table", table := table_of(page))
    wires = {1: Wire(room.port), 2: Wire(room.port)}
    for seat, wire in wires.items():
        wire.join(f"Rash {seat}", table=table)
    room.look("admin", "resume", "--table", table)
    while not wires[1].last("settled"):
        turn = until(lambda: wires[1].last("turn"))
        if turn["seat"] == 0:
            button(page, "Fold").press("Enter")
            until(lambda: wires[1].last("folded"))
        elif "raise" in turn["actions"]:
            wires[turn["seat"]].command("raise", turn=turn["seq"], to=turn["max_to"])
        else:
            wires[turn["seat"]].move("call")
    expect(page.locator(".last-hand")).to_contain_text(re.compile("Last hand: you (lost (5|10)|broke even)"))
    expect(page.locator(".last-hand")).to_contain_text(re.compile(r"\. Rash [12] .+ with "))
    expect(page.locator(".last-hand a")).to_have_attribute("href", f"/replay/{table}/1")
    assert wires[1].last("dealt")["at"] - wires[1].last("settled")["at"] > 1900
    frames = [json.loads(frame) for frame in page.frames_seen]
    waits = [frame["clock"] for frame in frames if frame and frame["last_result"] and frame["clock"]]
    assert {clock["seconds"] for clock in waits} <= {2, 600}


def test_a_result_outlasts_a_reload_leaving_in_mid_hand_and_a_sitting_that_ended_unseen(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=vegas&new", name="Jo")
    (other := Wire(room.port)).join("Jo B", table=table_of(page))

    def deal():
        button(page, "Bet").click()
        other.ready()
        expect(button(page, "Stand")).to_be_visible()

    def other_stands():
        until(lambda: (last := other.sync()[-1])["type"] == "turn" and last["seat"] == 1)
        other.move("stand")

    deal()
    assert_buttons_fit(page)
    button(page, "Stand").click()
    other_stands()
    result = page.locator(".result")
    expect(result).to_contain_text("Jo ")
    told = result.inner_text()
    assert "Jo B" not in told
    page.reload()
    expect(result).to_have_text(told, use_inner_text=True)
    assert_buttons_fit(page)

    deal()
    button(page, "Leave").click()
    expect(page.locator("dialog")).to_contain_text("You are in a hand")
    expect(button(page, "Stay")).to_be_focused()
    assert_accessible(page)
    button(page, "Yes, leave").click()
    expect(page.locator(".controls")).to_contain_text("You leave when this round ends")
    other_stands()
    expect(page.locator(".controls")).to_contain_text(re.compile(r"You have left, and your [\d,]+ chips"))
    expect(result.locator("a")).to_have_attribute("href", f"/replay/{table_of(page)}/2")
    verdict = result.locator("strong").inner_text()

    button(page, "Sit down").click()
    deal()
    url = page.url
    page.goto(f"{room.url}/static/icon.svg")
    room.look("admin", "kick", "Jo")
    other_stands()
    other.ready()
    until(lambda: other.last("dealt")["round"] == 4)
    page.goto(url)
    expect(page.locator(".controls")).to_contain_text("ended while you were away. The host has removed you")
    expect(result).to_contain_text(f"{verdict}in round 3.")


def test_an_old_device_takes_the_seat_back_only_when_asked_and_a_closed_tab_is_no_opponent(room, browser):
    old = open_page(browser, f"{room.url}/table?rules=stacked", name="Two")
    button(old, "Bet").click()
    open_menu(old)
    button(old, "Continue on another device").click()
    link, url = old.get_by_label("Your link").input_value(), old.url
    old.goto(f"{room.url}/static/icon.svg")  # asleep, so it does not hear that the seat has moved
    new = open_page(browser, link, PHONE)
    expect(button(new, "Hit")).to_be_visible()
    for wake in (
        lambda: old.goto(url),
        old.reload,
        lambda: (old.evaluate("sessionStorage.clear()"), old.reload()),
        lambda: (old.evaluate("sessionStorage.setItem('name', 'TWO')"), old.reload()),
    ):
        wake()
        expect(old.locator(".controls")).to_contain_text("You are playing on another device.")
    button(new, "Hit").click()
    expect(new.locator(".seat.mine [data-card]")).to_have_count(3)
    button(old, "Play here instead").click()
    expect(button(old, "Stand")).to_be_visible()
    expect(button(new, "Play here instead")).to_be_visible()

    old.goto(f"{room.url}/table?rules=duel&as=Gone")
    expect(old.locator(".seat.mine")).to_be_visible()
    old.goto(f"{room.url}/static/icon.svg")
    for page, name in ((new, "Here"), (old, "Friend")):
        page.goto(f"{room.url}/table?rules=duel&as={name}")
        expect(page.locator(".seat.mine")).to_be_visible()
    expect(new.locator(".seat .name")).to_have_text(["Friend", "Here"])


def test_the_page_says_what_the_demo_and_the_host_do_and_chimes_as_safari_allows(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=stacked", name="Told")
    open_menu(page)
    expect(page.locator(".in-bank")).to_have_text("In the bank: 0")
    expect(button(page, "Top up")).to_have_count(0)
    room.look("admin", "give", "Told", 500)
    expect(page.locator("#toast")).to_have_text("Your bank account has gained 500 chips, and holds 500.")
    expect(button(page, "Top up from the bank")).to_be_visible()

    page.get_by_label("Sound").check()
    page.add_init_script(STRICT_SOUND)
    page.reload()
    button(page, "Bet").click()
    button(page, "Hint").click()
    expect(page.locator(".advice")).to_contain_text(re.compile("Hit: .* in bets"))
    assert page.evaluate("tones") == [True]

    resize(page, SIZES[0])
    page.keyboard.press("o")
    page.get_by_label("Demo").press("Space")
    assert_accessible(page)
    page.keyboard.press("Escape")
    # The reason is of the move to come: to stand on A 3 5, while that is still the player's to make.
    expect(page.locator(".play", has=button(page, "Hit")).locator(".advice")).to_contain_text("Stand: ")
    page.reload()
    expect(button(page, "Demo is playing")).to_be_in_viewport()
    button(page, "Demo is playing").click()
    expect(button(page, "Demo is playing")).to_have_count(0)

    room.look("admin", "ban", "Told")
    expect(page.locator(".controls")).to_contain_text("The host has banned Told from this room.")
    expect(button(page, "Sit down")).to_have_count(0)


def test_a_freezeout_says_who_starts_it_and_who_won_also_after_a_reload(room, browser):
    una = open_page(browser, f"{room.url}/table?rules=sudden&players=3", name="Una")
    vic = open_page(browser, una.url)
    button(vic, "Sit down").click()
    give_name(vic, "Vic")
    for page in (vic, una):
        button(page, "Ready").click()
    expect(vic.locator(".controls")).to_contain_text("or for Una to start")
    assert_buttons_fit(una)
    button(una, "Start now").click()
    expect(una.locator(".result")).to_contain_text("wins the tournament")
    winner, loser = (
        (una, vic) if "Una wins the tournament" in una.locator(".result").text_content() else (vic, una)
    )
    for _ in range(2):
        expect(winner.locator(".controls")).to_contain_text("You win the tournament, and 2,000 chips!")
        expect(loser.locator(".controls")).to_contain_text(
            re.compile("You finish 2nd. (Una|Vic) has won it.")
        )
        for page in (una, vic):
            page.reload()
