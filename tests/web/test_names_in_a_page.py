from playwright.sync_api import expect

from support.browsers import button, give_name, open_page
from support.wire import Wire


def test_a_name_that_looks_like_a_card_stays_a_name_after_its_player_leaves(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=all-in", name="Kd")
    other = Wire(room.port)
    other.join("As", rules="all-in")
    other.command("leave")
    button(page, "Bet").click()
    expect(page.locator(".log")).to_contain_text("Kd is dealt A♠ 3♠")
    expect(page.locator(".log")).to_contain_text("As leaves")


def test_a_name_that_shows_as_nothing_is_asked_for_again(room, browser):
    page = open_page(browser, f"{room.url}/table?rules=vegas")
    page.get_by_label("What shall we call you?").fill("\u3164")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A name has no invisible characters")).to_be_visible()
    give_name(page, "👩\u200d🍳 Mia")
