"""The drawing of the table, on the real page, from scenes that the real rules have played."""

import re

import pytest
from playwright.sync_api import expect

from support.axe import assert_accessible
from support.browsers import HIDDEN_HEIGHT, LAYOUT_FAULTS, PHONE, SIZES, button, open_menu, resize
from support.fed_page import CLOCK, FedPage, real_state
from support.scenes import NAMES, all_in, before, betting, hard_sights, play, seated, sight, splits


@pytest.fixture(scope="module")
def state(room, _chromium):
    return real_state(_chromium, room.url)


@pytest.fixture
def fed(room, browser, state):
    return FedPage(browser, room.url, state)


def cards(page, selector):
    return page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.parametrize("tables", ["full", "smaller"])
@pytest.mark.long("smaller")
def test_at_every_size_nothing_overlaps_is_cut_or_lies_out_of_sight(fed, tables):
    page, faults = fed.page, {}
    page.emulate_media(reduced_motion="reduce")
    sights = hard_sights(tables)
    for width, height in SIZES:
        resize(page, {"width": width, "height": height})
        for name, seen in sights.items():
            fed.show(seen, CLOCK)
            scene = seen.scene
            assert cards(page, ".centre [data-card]") == [c for c in scene.centre.cards if c != "??"], name
            own = [card for hand in scene.places[0].hands for card in hand.cards]
            assert cards(page, ".mine .hand:not(.offscreen) [data-card]") == own, name
            faults[name, width] = page.evaluate(LAYOUT_FAULTS)
    assert {where: found for where, found in faults.items() if found} == {}


def test_the_ring_runs_round_the_mover_or_the_unready_and_each_bet_and_the_button_have_their_seat(fed):
    page, seen = fed.page, sight(betting())
    fed.show(seen, CLOCK)
    expect(page.locator(".timed .name")).to_have_text(["Bea"])
    expect(page.locator(".timed rect")).to_have_css("stroke-dashoffset", re.compile(r"-2[5-9]"))
    expect(page.locator(".bet")).to_have_text(["125,003"] * 8)
    expect(page.locator(".pots")).to_have_text(f"Pot {seen.scene.pot:,}")
    holder = page.locator(".seat", has=page.get_by_role("img", name="Dealer button"))
    expect(holder.locator(".name")).to_have_text(seen.scene.places[seen.scene.button].name)
    fed.show(sight(table := splits(), before(table, "dealt") - 1), CLOCK)
    expect(page.locator(".timed .name")).to_have_text(["Anastasia Romanova"])


def test_an_all_in_is_turned_street_by_street_with_its_chances_and_then_the_winning_five_are_lit(fed):
    page, played = fed.page, all_in(seats=3)
    fed.show(sight(played, before(played, "showed")))
    page.evaluate(
        """() => {
          const count = (selector) => document.querySelectorAll(selector).length;
          window.stages = new Set();
          new MutationObserver(() => stages.add(
            `${count(".centre [data-card]")} cards, ${count(".chance")} chances, ${count(".lit")} lit, ` +
            getComputedStyle(document.querySelector(".result")).visibility
          )).observe(document.querySelector(".felt"), { childList: true });
        }"""
    )
    fed.show(end := sight(played))
    expect(page.locator(".winning")).to_have_text("Pair of queens")
    assert page.evaluate("[...stages]") == [
        *(f"{size} cards, 3 chances, 0 lit, hidden" for size in (0, 3, 4)),
        "5 cards, 0 chances, 5 lit, visible",
    ]
    assert sorted(cards(page, ".lit")) == sorted(end.scene.centre.lit + end.scene.places[0].hands[0].lit)
    expect(page.locator(".pots .figure")).to_have_text([f"{pot:,}" for pot in end.scene.pots])
    assert_accessible(page)


def test_nothing_round_the_felt_tells_how_an_all_in_ends_until_its_last_card(fed):
    page, played = fed.page, all_in(seats=3)
    fed.show(sight(played, before(played, "showed")), log=[[1, "Bea calls."]])
    open_menu(page)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    around = page.locator(".side, #tools, .seat-bar")
    earlier = around.all_text_contents()
    ending = {"me": None, "finished": True, "bank": 777, "log": [[1, "Bea calls."], [2, "Bea wins."]]}
    fed.send(sight(played), **ending)
    page.clock.run_for(2900)
    expect(page.locator(".centre [data-card]")).to_have_count(4)
    assert around.all_text_contents() == earlier
    expect(button(page, "Leave")).to_be_visible()
    expect(page.get_by_text("Bea calls.")).to_be_visible()
    page.clock.run_for(200)
    expect(page.get_by_text("Bea wins.")).to_be_visible()
    expect(page.locator(".in-bank")).to_contain_text("777")
    expect(button(page, "Leave")).to_have_count(0)


def test_on_a_laptop_the_newest_lines_are_in_sight_and_the_menu_does_not_move_the_line_to_type_in(fed, state):
    page, field = fed.page, fed.page.get_by_label("Say something")
    resize(page, {"width": 1280, "height": 760})
    fed.show(
        sight(betting(seats=2)),
        log=[[seq, f"Event {seq}."] for seq in range(1, 41)],
        chat=[{"seq": seq, "name": "Jo", "text": f"Remark {seq}."} for seq in range(1, 21)],
        may=state["may"] | {"set_blinds": True, "remove": ["Jo"]},
    )
    place = field.bounding_box()
    for line in ("Texas hold'em", "Change the blinds", "Event 34.", "Event 40.", "Remark 15.", "Remark 20."):
        expect(page.locator(".side").get_by_text(line)).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Demo")).to_be_hidden()
    open_menu(page)
    for line in ("Demo", "Event 40.", "Remark 20."):
        expect(page.get_by_text(line)).to_be_in_viewport(ratio=1)
    assert field.bounding_box() == place
    assert_accessible(page)


def test_insurance_names_its_price_and_the_dealers_blackjack_is_named(fed):
    page, played = fed.page, seated([1000], "Ts Ah As Kd", bet=50, base="vegas")
    fed.show(sight(played))
    expect(page.locator(".move").first).to_contain_text("Insure for 25")
    fed.show(sight(play(played, "decline")))
    expect(page.locator(".centre .total")).to_have_text("Dealer blackjack")
    expect(page.locator(".result")).to_contain_text("the dealer's blackjack")


def test_cards_and_chips_move_unless_reduced_motion_is_asked_for(fed):
    page, played = fed.page, betting(seats=2)
    page.evaluate(
        """() => {
          window.moved = new Set();
          const note = () => document.querySelector(".felt").getAnimations({ subtree: true })
            .forEach(({ effect }) => moved.add(effect.target.classList[0]));
          new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
        }"""
    )
    for motion, moving in ("reduce", set()), ("no-preference", {"card", "bet", "flying"}):
        page.emulate_media(reduced_motion=motion)
        for upto in before(played, "dealt"), before(played, "turned"), before(played, "turned") + 1:
            fed.show(sight(played, upto))
        assert set(page.evaluate("[...moved]")) == moving


def test_the_four_colour_deck_is_remembered(fed):
    page, played = fed.page, all_in("omaha")
    seen = sight(played, before(played, "turned"))
    colours = "cards => new Set(cards.map(card => getComputedStyle(card).color)).size"
    fed.show(seen)
    assert page.locator("[data-card]").evaluate_all(colours) == 2
    open_menu(page)
    page.get_by_label("Four-colour deck").check()
    fed.load()
    fed.show(seen)
    assert page.locator("[data-card]").evaluate_all(colours) == 4


@pytest.mark.parametrize("width", [1000, 1440])
def test_what_is_typed_after_a_click_on_any_part_of_the_chat_is_no_move(fed, width):
    page, played = fed.page, betting(seats=2)
    resize(page, {"width": width, "height": 760})
    fed.show(sight(played, before(played, "turned")))
    button(page, "Chat").click()
    fed.show(sight(played))  # the turn comes before the first letter
    page.keyboard.type("are you")
    for part in button(page, "Send"), page.get_by_role("log"):
        part.click()
        page.keyboard.type("far")
    page.keyboard.press("Enter")
    assert page.evaluate("sent") == [{"do": "say", "text": text} for text in ("are you", "farfar")]
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    assert page.evaluate("sent.at(-1).action") == "fold"


def test_on_a_phone_a_new_line_shows_for_a_moment_and_opening_the_chat_brings_up_no_keyboard(
    room, browser, state
):
    fed, played = FedPage(browser, room.url, state, PHONE), betting(seats=2)
    page, waiting = fed.page, sight(played, before(played, "turned"))
    lines = [{"seq": seq, "name": "Jo", "text": f"<b>Remark {seq}"} for seq in (1, 2)]
    fed.show(waiting, chat=lines[:1])
    expect(page.locator(".glimpse")).to_be_empty()
    page.clock.install(time=0)
    page.clock.pause_at(60)
    fed.send(waiting, chat=lines)
    expect(page.locator(".glimpse")).to_have_text("Jo: <b>Remark 2")
    glimpse, stage = (page.locator(part).bounding_box() for part in (".glimpse", ".stage"))
    assert glimpse["y"] + glimpse["height"] <= stage["y"]
    page.clock.fast_forward(5000)
    page.clock.resume()
    expect(page.locator(".glimpse")).to_be_empty()
    button(page, "Chat").tap()
    expect(page.get_by_role("log")).to_be_focused()
    fed.show(sight(played), chat=lines)
    expect(page.get_by_role("log")).to_be_hidden()


def test_a_few_players_are_spread_round_a_large_table_and_a_dead_button_keeps_its_place(fed):
    page, seen = fed.page, sight(seated([1000] * 3, base="cash"))
    fed.show(seen)
    own, left, right = (page.get_by_role("region", name=f"Seat {n}:").bounding_box() for n in range(3))
    assert left["x"] < own["x"] < right["x"] and left["y"] == right["y"] < own["y"]
    expect(page.locator(".seat")).to_have_count(3)
    seen.scene.button = 7
    fed.show(seen)
    expect(page.locator(".seat.empty").get_by_role("img", name="Dealer button")).to_be_visible()


def test_one_whose_game_is_over_sees_all_of_its_result_on_a_phone(fed):
    seen = sight(all_in(seats=2))
    seen.scene.chances = {}
    seen.scene.result += [f"{NAMES[1]} finishes in place 2.", "Bea wins the tournament."]
    ending = {
        "parting": "You win the tournament, and 400,000 chips!",
        "tournament": {"name": "turbo-1", "headline": ["Won by Bea"], "way_in": None, "watch": None},
    }
    for width, height in SIZES:
        resize(fed.page, {"width": width, "height": height})
        fed.show(seen, me=None, finished=True, **ending)
        assert fed.page.locator(".notices").evaluate(HIDDEN_HEIGHT) == 0, (width, height)
        assert fed.page.evaluate(LAYOUT_FAULTS) == []
