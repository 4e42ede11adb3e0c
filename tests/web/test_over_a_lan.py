"""A room on one machine and browsers on two others, over plain HTTP. Each is a network namespace."""

import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.browsers import PHONE, button, chromium, give_name, open_page, own_cards
from support.networks import lan
from support.rooms import FELT, SETTINGS, running

pytestmark = pytest.mark.long

ADDRESS, CODE = "http://10.77.0.1:8121", "friday"
WRONG_CODES = 2
# The clock is slow enough that no cut of the link can cost the turn.
ROOM = f"wrong_keys_per_minute = {WRONG_CODES}\n{SETTINGS}turn_seconds = 600\n"


@pytest.fixture(scope="module")
def hosts():
    with lan(3) as prefixes:
        yield dict(zip(("room", "phone", "stranger"), prefixes, strict=True))


@pytest.fixture(scope="module")
def printed_link(hosts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    (config := folder / "room.toml").write_text(ROOM)
    flags = ["--data", folder / "data", "--config", config, "--bots", 0, "--code", CODE]
    with running([*hosts["room"], *FELT, "up", *flags], stdout=subprocess.PIPE) as up:
        assert "ready" in up.stdout.readline()
        link = up.stdout.readline().split()[-1]
        assert "█" in up.stdout.readline()
        yield link


def give_code(page, code):
    page.get_by_label("What is the room\u2019s code?").fill(code)
    page.keyboard.press("Enter")


@contextmanager
def cut_off(host):
    subprocess.run([*host, "ip", "link", "set", "eth0", "down"], check=True)
    try:
        yield
    finally:
        subprocess.run([*host, "ip", "link", "set", "eth0", "up"], check=True)


def pasted(page):
    page.evaluate("document.body.prepend(Object.assign(document.createElement('input'), {id: 'paste'}))")
    page.locator("#paste").press("Control+v")
    return page.locator("#paste").evaluate("field => (field.remove(), field.value)")


def test_a_phone_plays_by_the_printed_link_shares_its_table_and_outlasts_a_cut(hosts, printed_link):
    assert printed_link == f"{ADDRESS}/#code={CODE}"
    with chromium(hosts["phone"]) as browser:
        page = open_page(browser, printed_link, PHONE)
        assert page.evaluate("[crypto.subtle, crypto.randomUUID, navigator.clipboard].every((api) => !api)")
        page.get_by_label("Play: stacked").tap()
        give_name(page, "Phoebe")
        button(page, "Bet").tap()
        expect(button(page, "Hit")).to_be_visible()

        button(page, "Copy link").tap()
        link = pasted(page)
        assert link == f"{ADDRESS}/table/stacked-1#code={CODE}"
        friend = open_page(browser, link)
        expect(friend.locator(".seat .name")).to_have_text("Phoebe")

        with cut_off(hosts["phone"]):
            expect(page.locator("#banner")).to_contain_text("out of reach")
        expect(page.locator("#banner")).to_be_empty()
        assert own_cards(page) == ["As", "3s"]
        button(page, "Hit").tap()
        expect(friend.locator(".seat [data-card]")).to_have_count(3)
        button(page, "Stand").tap()
        expect(page.locator(".result strong")).to_have_text("Push")
        assert page.faults + friend.faults == []


def test_guessing_the_code_shuts_out_that_machine_and_no_other(hosts, printed_link):
    with chromium(hosts["stranger"]) as browser:
        page = open_page(browser, ADDRESS)
        for _ in range(WRONG_CODES):
            give_code(page, "monday")
            expect(page.locator("dialog")).to_contain_text("That is not the code")
        give_code(page, CODE)
        expect(page.locator("#banner")).to_contain_text("Your address has tried too many keys or codes")
        assert "stacked" not in "".join(page.frames_seen)
    with chromium(hosts["phone"]) as browser:
        give_code(page := open_page(browser, ADDRESS), CODE)
        expect(page.get_by_label("Play: stacked")).to_be_visible()
        assert '"busy"' not in "".join(page.frames_seen)
