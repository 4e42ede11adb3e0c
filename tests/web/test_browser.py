import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from felt.engine.interface.sentences import face
from support.axe import assert_accessible
from support.browsers import (
    DESKTOP,
    LAYOUT_FAULTS,
    PHONE,
    button,
    give_name,
    open_menu,
    open_page,
    own_cards,
    resize,
)
from support.ports import reserved_port
from support.rooms import FELT, running, until
from support.tampering import lying_room
from support.wire import Wire


def play_to_a_result(*pages):
    def step():
        for page in pages:
            moves = page.locator(".controls .move").all_inner_texts()
            if key := next(
                (
                    key
                    for key, word in zip("nscc", ("Decline", "Stand", "Check", "Call"), strict=True)
                    if any(word in move for move in moves)
                ),
                None,
            ):
                page.keyboard.press(key)
        return all(page.locator(".result a").count() for page in pages)

    for page in pages:
        button(page, "Ready|Bet").click()
    until(step, 90)


def assert_nothing_hidden_was_sent(page, log, name):
    """Hole cards, the dealer's and other players', are in no frame before the log turns them over."""
    dealt = next(event for event in log if event["type"] == "dealt")
    hidden = [
        card
        for hand in dealt["hands"]
        if hand.get("name", hand.get("owner", name)) != name
        for card in hand["cards"]
    ]
    folded = {event["seat"] for event in log if event["type"] == "folded"}
    never = [
        card for hand in dealt["hands"] if hand["seat"] in folded for card in hand["cards"] if card in hidden
    ]
    frames = [json.loads(frame) for frame in page.frames_seen]
    in_play = [frame for frame in frames if frame.get("scene", {}).get("turn") is not None]
    assert in_play
    for cards, where in ((hidden + dealt.get("dealer", [])[1:], in_play), (never, frames)):
        sent = json.dumps(where, ensure_ascii=False)
        assert [card for card in cards if re.search(rf"\b{card}\b|{face(card)}", sent)] == []


@pytest.mark.parametrize("rules", ["vegas", "holdem", "duel", "duel-blind"])
@pytest.mark.long("duel")
def test_two_browsers_and_a_udp_bot_play_to_a_result_and_see_no_hidden_card(room, browser, rules):
    names = [f"{who} {rules}" for who in ("Ann", "Bob")]
    bot = [*FELT, "bot", "--rules", rules, "--pace", 0, "--rounds", 1, *room.address]
    ann = open_page(browser, f"{room.url}/table?rules={rules}", name=names[0])
    with running(bot, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        # A duel has two seats, so there the second browser watches, and plays the next round.
        duel = rules.startswith("duel")
        bob = open_page(browser, ann.url if duel else f"{ann.url}?sit", PHONE, None if duel else names[1])
        expect(bob.locator(".plate")).to_have_count(2 if duel else 3)
        play_to_a_result(*([ann] if duel else [ann, bob]))
        assert process.wait(30) == 0
    expect(bob.locator(".result a")).to_be_visible()
    log = room.log_of(f"{rules}-1")
    for page, name in zip((ann, bob), names, strict=True):
        assert_nothing_hidden_was_sent(page, log, name)
    if duel:
        button(bob, "Sit down").click()
        give_name(bob, names[1])
        expect(ann.locator(".log")).to_contain_text(f"{names[1]} takes seat")
        for page in (ann, bob):
            button(page, "Ready").click()
        for page in (ann, bob):
            button(page, "Stand").click()
        expect(ann.locator(".result")).to_contain_text(names[1])


def test_a_reload_and_a_restart_of_the_edge_or_the_gateway_return_to_the_same_hand(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=stacked", name="Rita")
    button(page, "Bet").click()
    expect(page).to_have_title(re.compile("Your turn"))
    page.reload()
    expect(button(page, "Hit")).to_be_visible()
    assert own_cards(page) == ["As", "3s"]
    expect(page.locator(".balance b, .seat.mine .stack")).to_have_text(["990", "990"])
    room.kill("edge")
    button(page, "Hit").click()
    expect(page.locator(".seat.mine [data-card]")).to_have_count(3)
    room.kill("web")
    expect(page.locator("#banner")).to_contain_text("out of reach")
    expect(page.locator("#banner")).to_be_empty()
    button(page, "Stand").click()
    expect(page.locator(".result strong")).to_have_text("Push")


def test_a_whole_round_by_keyboard_and_its_replay_by_link(room, browser):
    page = open_page(browser, room.url)
    page.get_by_label("Play: stacked").focus()
    page.keyboard.press("Enter")
    give_name(page, "Keys")
    for key, then in [
        ("3", "Bet 25"),
        ("2", "Bet 30"),
        ("Enter", "Hit"),
        ("?", "Hit: +0.022 against"),
        ("s", "You lost 30"),
    ]:
        expect(page.locator(".controls button").first).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator(".play")).to_contain_text(then)
    expect(button(page, "Bet 30 again")).to_be_visible()
    viewer = open_page(browser, room.url + page.locator(".result a").get_attribute("href"))
    expect(viewer.locator(".steps li").last).to_contain_text("Keys loses")
    viewer.locator(".steps button", has_text="is dealt").click()
    expect(viewer.locator(".centre .back")).to_have_count(1)
    button(viewer, "Play").click()
    expect(viewer.locator(".tag.lost")).to_have_text("Lost")
    button(viewer, "Back").click()
    expect(viewer.locator(".tag.lost")).to_have_count(0)
    expect(open_page(browser, f"{room.url}/replay/stacked-1/999").locator("h1")).to_contain_text(
        "no finished round 999"
    )


def test_a_name_full_of_markup_stays_text_on_every_page(room, browser):
    name = "<img src=x &amp; As"
    page = open_page(browser, f"{room.url}/table?rules=stacked", name=name)
    play_to_a_result(page)
    replay = open_page(browser, room.url + page.locator(".result a").get_attribute("href"))
    bank = open_page(browser, f"{room.url}/bank")
    bank.locator(".winners button", has_text=name).click()
    expect(bank.locator(".chart")).to_have_attribute("aria-label", f"{name}: from 0 to \u221210 chips")
    for each in (page, replay, bank):
        expect(each.locator("main")).to_contain_text(f"{name} loses")
        assert each.locator("main img").count() == 0


def test_a_name_that_looks_like_a_card_stays_a_name_after_its_player_leaves(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=full&new", name="Kd")
    other = Wire(room.port)
    other.join("As", table=page.url.rpartition("/")[2])
    other.command("leave")
    button(page, "Bet").click()
    expect(page.locator(".log")).to_contain_text("Kd is dealt A♠ 3♠")
    expect(page.locator(".log")).to_contain_text("As leaves")


def test_a_name_that_shows_as_nothing_is_asked_for_again(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=solo")
    page.get_by_label("What shall we call you?").fill("\u3164")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A name has no invisible characters")).to_be_visible()
    give_name(page, "👩\u200d🍳 Mia")


def test_a_fold_that_is_queued_is_made_in_turn(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=holdem&new", name="Meek")
    (rival := Wire(room.port)).join("Bold", table=page.url.rpartition("/")[2])
    rival.ready(0)
    button(page, "Ready").click()
    if until(lambda: rival.last("turn"))["seat"] == 0:
        button(page, "Call").click()
    page.get_by_role("checkbox", name=re.compile("[Ff]old$")).click()
    expect(page.locator(".ahead [aria-checked=true]")).to_be_visible()
    until(lambda: rival.last("turn")["seat"] == 1)
    rival.command("raise", turn=rival.last("turn")["seq"], to=50)
    expect(page.locator(".result")).to_contain_text("You lost 10")


def test_one_who_is_broke_refills_and_the_demo_plays_and_says_why(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=all-in", name="Rash")
    page.get_by_label("Bet", exact=True).fill("1000")
    play_to_a_result(page)
    button(page, "Refill").click()
    expect(page.locator(".balance b")).to_have_text("1,000")
    open_menu(page)
    page.get_by_label("Demo").check()
    expect(page.locator(".advice")).to_contain_text("Hit: +0.022 against")
    button(page, "Leave").click()
    # It asks first only if the demo happens to be in a hand.
    button(page, "Yes, leave").or_(button(page, "Sit down")).wait_for()
    if button(page, "Yes, leave").count():
        button(page, "Yes, leave").click()
    expect(button(page, "Sit down")).to_be_visible()


def test_a_freezeout_against_an_invited_bot_takes_a_raise_by_pot_fraction(room, browser):
    page = open_page(browser, room.url)
    page.get_by_text("Winner takes all").click()
    page.get_by_label("Play a bot: freezeout").click()
    give_name(page, "Tess")
    button(page, "Ready").click()
    button(page, "Pot").click()
    size = button(page, "Raise to|Bet").inner_text().split()[-2]
    button(page, "Raise to|Bet").click()
    expect(page.locator(".log")).to_contain_text(re.compile(rf"Tess (raises to|bets) {size}\b"))


@pytest.mark.long
def test_full_tables_and_every_page_pass_axe_and_nothing_overlaps(room, browser):
    pages = []
    # Unshuffled, since a player who is dealt blackjack gets no buttons.
    for rules, seats in (("full", 7), ("holdem", 9)):
        page = open_page(browser, f"{room.url}/table?rules={rules}&new", name=f"Wide {rules}")
        wires = {}
        for n in range(1, seats):
            wires[n] = Wire(room.port)
            wires[n].join(f"{'W' * 16} {seats}{n}", table=page.url.rpartition("/")[2])
            wires[n].ready(500)
        button(page, "Ready|Bet").click()
        while (turn := until(lambda wire=wires[1]: wire.last("turn")))["seat"] and wires[1].sync()[
            -1
        ] == turn:
            wires[turn["seat"]].move(turn["actions"][1])
        expect(page.locator(".controls button").first).to_be_visible()
        pages.append(page)
    play_to_a_result(done := open_page(browser, f"{room.url}/table?rules=stacked", name="Done"))
    pages.append(done)
    for path, sign in (
        ("/", ".live-card"),
        ("/bank", ".chart, .ledger"),
        (done.locator(".result a").get_attribute("href"), ".felt"),
    ):
        pages.append(open_page(browser, room.url + path))
        expect(pages[-1].locator(sign).first).to_be_visible()
    for page in pages:
        page.emulate_media(reduced_motion="reduce")
        for size in (DESKTOP, PHONE):
            resize(page, size)
            assert page.evaluate(LAYOUT_FAULTS) == [], (page.url, size)
            assert_accessible(page)


def test_choosing_another_game_in_the_lobby_gives_up_the_old_seat(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=solo", name="Rover")
    page.goto(room.url)
    expect(page.get_by_text("Back to your seat")).to_be_visible()
    page.get_by_label("Play: instant21").click()
    expect(page.locator("h1")).to_have_text("instant21-1")


def test_a_freezeout_ends_with_its_last_hand_and_its_winner_in_view(room, browser):
    pages = [
        open_page(browser, f"{room.url}/table?rules=sudden&players=2", name=name) for name in ("Una", "Vic")
    ]
    for page in pages:
        button(page, "Ready").click()
    for page in pages:
        expect(page.locator(".result")).to_contain_text("wins the tournament")
        expect(page.locator(".seat [data-card]")).to_have_count(4)
        expect(page.locator(".controls")).to_contain_text(re.compile("You (win the tournament|finish 2nd)"))
    page.goto(f"{room.url}/replay/sudden-1/1")
    expect(page.locator(".proof")).to_have_text("✓ Verified")


def test_a_bad_link_or_name_costs_nothing_and_chips_add_to_a_typed_bet(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=solo")
    page.get_by_label("What shall we call you?").fill("a>b")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("A name has only")
    assert page.evaluate("localStorage.name") is None
    give_name(page, "Tab")
    other = page.context.new_page()
    other.faults = []
    other.goto(f"{room.url}/table/vegas-99?sit")
    expect(other.locator("h1")).to_contain_text("There is no table")
    page.get_by_label("Bet", exact=True).fill("100")
    button(page, "Add 25").click()
    button(page, "Bet 125").click()
    expect(page.locator(".log")).to_contain_text("Tab bets 125.")


def test_a_proven_round_gets_its_mark_and_a_failed_one_a_warning_that_outlasts_the_seat(room, browser):
    play_to_a_result(page := open_page(browser, f"{room.url}/table?rules=proven", name="Pru"))
    expect(page.locator(".proof")).to_have_text("✓ Verified with your seed")
    expect(page.locator(".alarm")).to_be_hidden()
    page.goto(f"{room.url}/replay/proven-1/1")
    expect(page.locator(".proof")).to_have_text("✓ Verified")
    expect(page.locator(".side")).to_contain_text("does not check that a seed of yours")
    with lying_room(room.port) as port:
        flags = [
            "--no-encrypt",
            "--port",
            port,
            "--bind",
            "127.0.0.1",
            "--web-port",
            web_port := reserved_port(),
        ]
        with running([*FELT, "serve", "web", *flags], stdout=subprocess.PIPE) as gateway:
            gateway.stdout.readline()
            page = open_page(browser, f"http://127.0.0.1:{web_port}/table?rules=proven", name="Dupe")
            play_to_a_result(page)
            button(page, "Leave").click()
            expect(button(page, "Sit down")).to_be_visible()
            expect(page.locator(".alarm")).to_contain_text("FAILED the shuffle check")
            assert_accessible(page)
            page.goto(f"http://127.0.0.1:{web_port}/replay/proven-1/1")
            expect(page.locator(".alarm")).to_contain_text("Round 1 FAILED the shuffle check")


def test_the_replay_reviews_a_round_and_an_evening_and_says_what_it_cannot_read(room, browser):
    (wire := Wire(room.port)).join("Rev", rules="reviewed")
    for moves in (["stand"], ["stand"], ["hit", "stand"]):
        wire.ready()
        for move in moves:
            wire.move(move)
    page = open_page(browser, f"{room.url}/replay/reviewed-1/2")
    expect(page.locator(".proof")).to_have_text("Round 2 is not proven")
    page.locator("[data-verdict=mistake]").click()
    expect(page.locator(".advice")).to_contain_text("stood, but hitting was best")
    button(page, "Review the evening").click()
    expect(page.locator(".reviews")).to_contain_text("3 rounds and made 4 decisions, 50.0% of them right")
    expect(page.locator(".mistakes a")).to_have_count(2)
    assert_accessible(page)
    room.look("archive", "--keep", 14)
    page.reload()
    expect(page.locator(".reviews")).to_contain_text("3 rounds and made 4 decisions, 50.0% of them right")
    expect(page.locator(".shortfall")).to_have_count(0)
    for file in room.data.glob("archive/*/reviewed-1/*.gz"):
        file.unlink()
    page.reload()
    expect(page.locator("h1")).to_contain_text("Round 2 of reviewed-1 is archived where the room cannot read")
    page.goto(f"{room.url}/replay/reviewed-1/3")
    button(page, "Review the evening").click()
    expect(page.locator(".reviews")).to_contain_text("1 round and made 2 decisions, 100.0% of them right")
    expect(page.locator(".shortfall")).to_contain_text("leaves out rounds 1 to 2")
    page.goto(room.url)
    expect(page.locator(".offer", has_text="european")).to_contain_text("house edge 0.66%")
