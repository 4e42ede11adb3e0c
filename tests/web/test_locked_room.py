"""A room with a code, and players who move between devices. Only 127.0.0.1 is trusted."""

import json
import re
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from felt.client.room_links import qr_code
from support.axe import assert_accessible
from support.browsers import PHONE, button, give_name, open_menu, open_page, own_cards
from support.ports import reserved_port
from support.rooms import FELT, SETTINGS, Up, running

CODE = "blue & fox"
LIMITS = """
trusted = "127.0.0.1"
joins_per_minute = 4
new_accounts_per_hour = 2
wrong_keys_per_minute = 2
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    flags = ("--web-port", reserved_port(), "--code", CODE)
    # The last rule set is `stacked`, one turn of which passes through three devices.
    settings = f"{LIMITS}{SETTINGS}turn_seconds = 600\n"
    with Up(tmp_path_factory.mktemp("room"), "embedded", *flags, settings=settings) as up:
        up.link = up.process.stdout.readline().split()[-1]
        up.url, _, up.fragment = up.link.partition("/#")
        yield up


def first_frame(room, source="127.0.0.1", **message):
    address = ("127.0.0.1", int(room.url.rpartition(":")[2]))
    tcp = socket.create_connection(address, source_address=(source, 0))
    with connect(room.url.replace("http", "ws") + "/ws", sock=tcp, origin=room.url) as web:
        web.send(json.dumps(message))
        return json.loads(web.recv(30))


def answer(room, source, **message):
    frame = first_frame(room, source, **{"do": "sit", "key": "k", "code": CODE, "rules": "solo", **message})
    return frame.get("code", frame["show"])


def test_no_page_shows_anything_without_the_code_though_the_gateway_has_seen_it(room):
    assert first_frame(room, do="lobby", code=CODE.upper())["games"]
    for do in ("lobby", "bank", "watch", "sit", "replay", "link"):
        for code in (None, "", "blue"):
            frame = first_frame(room, do=do, code=code, table="vegas-9", name="a", key="k", round=1)
            assert (frame["code"], "vegas" in json.dumps(frame)) == ("bad_code", False), do


@pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8 on loopback")
@pytest.mark.parametrize(
    ("source", "tries", "answers"),
    [
        ("127.0.0.2", [{"code": c} for c in (None, None, "a", "b", CODE)], ["bad_code"] * 4),
        ("127.0.0.3", [{"name": "kay", "key": key} for key in "kxyk"], ["table", "bad_key", "bad_key"]),
        ("127.0.0.4", [{"name": name} for name in ("n1", "n2", "N1", "n3")], ["table"] * 3),
        ("127.0.0.5", [{"do": "watch", "table": "vegas-1"}] * 5, ["table"] * 4),
        ("127.0.0.6", [{"name": "opener", "rules": "vegas", "form": {}}] * 3, ["table"] * 2),
        ("127.0.0.7", [{"table": "cash-pbcdfghjkmnpqrs"}] * 4 + [{"name": "gus"}], ["no_such_table"] * 4),
    ],
    ids=["wrong codes", "wrong keys", "new names", "joins", "own tables", "guessed tables"],
)
def test_the_gateway_limits_each_visitors_address_and_no_other(room, source, tries, answers):
    assert [answer(room, source, **fields) for fields in tries] == [*answers, "busy"]
    assert answer(room, "127.0.0.1", **{"name": "trusted", **tries[-1]}) == "table"


def test_a_hand_goes_from_browser_to_phone_to_terminal_and_the_code_with_it(room, browser, tmp_path):
    writer = open_page(browser, f"{room.url}/table?rules=stacked&as=Mo")
    for code, then in (("red fox", "That is not the code"), (CODE, "Bet 10")):
        writer.get_by_label("What is the room\u2019s code?").fill(code)
        writer.keyboard.press("Enter")
        expect(writer.locator("body")).to_contain_text(then)
    room.look("admin", "give", "Mo", 500)
    open_menu(writer)
    button(writer, "Top up from the bank").click()
    expect(writer.locator(".balance b")).to_have_text("1,500")
    button(writer, "Bet").click()
    button(writer, "Continue on another device").click()
    link = writer.get_by_label("Your link").input_value()
    assert re.fullmatch(rf"{room.url}/#name=Mo&key=\w+&code=blue%20%26%20fox&port={room.port}", link)
    runs = re.findall(r"M(\d+) (\d+)\.5h(\d+)", writer.locator(".qr path").get_attribute("d"))
    drawn = {(int(x) + step, int(y)) for x, y, length in runs for step in range(int(length))}
    assert drawn == {(x, y) for y, row in enumerate(qr_code(link)) for x, dark in enumerate(row) if dark}
    assert_accessible(writer)

    phone = open_page(browser, link, PHONE)
    button(phone, "Hit").click()
    expect(phone.locator(".seat.mine [data-card]")).to_have_count(3)
    expect(button(writer, "Play here instead")).to_be_visible()
    assert "key" not in phone.url
    phone.evaluate("sessionStorage.clear()")  # as in a new tab
    phone.reload()
    expect(button(phone, "Stand")).to_be_visible()
    assert own_cards(phone) == ["As", "3s", "5s"]

    with running([*FELT, "play", link], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as terminal:
        said = terminal.communicate("s\n", 60)[0]
    assert "back in seat 0 with 1,490 chips" in said and "Mo pushes with As 3s 5s" in said


def test_one_who_lost_their_key_is_told_the_ways_back_and_one_who_is_kicked_is_told_so(room, browser):
    assert answer(room, "127.0.0.1", name="Lost", key="gone") == "table"
    page = open_page(browser, f"{room.url}/table?rules=solo&as=Lost#{room.fragment}")
    expect(page.locator("dialog")).to_contain_text(re.compile("another device.*felt admin reset-key Lost"))
    room.look("admin", "reset-key", "Lost")
    give_name(page, "Lost")
    room.look("admin", "kick", "Lost")
    expect(page.locator(".controls")).to_contain_text("The host has removed you from the table. Your 1,000")
