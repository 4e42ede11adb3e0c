"""Links, codes and keys in the terminal, at a locked room that has no page."""

import re

import pytest

from felt.base.errors import BadInputError
from felt.client import join
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys
from felt.client.room_links import RoomLink, qr_code, qr_lines, read_link
from felt_terminal.arrival import SeatRequest, Venue
from felt_terminal.device_link import DeviceLink
from felt_terminal.fullscreen.navigation import Navigation
from support.piloting import piloting
from support.ports import reserved_port
from support.rooms import Up, felt
from support.wire import Wire

HERE = "127.0.0.1"
LINK = RoomLink("192.168.1.5", 8121, 2122, "blue & fox", "Zoë O'Neil #1", "a+b/c=", "vegas-2")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", "--code", "word") as up:
        yield up


def playing(venue, keys, **wishes):
    return piloting(Navigation(venue, Keyring(keys), SeatRequest(**wishes)).play)


@pytest.mark.parametrize(
    "pasted",
    ["{}", " '{}'\r\n", "<{}>", "\u201c{}\u201d", str(LINK)[7:], f"{str(LINK)[:40]}\n  {str(LINK)[40:]}"],
)
def test_a_link_reads_back_however_it_is_pasted(pasted):
    assert read_link(pasted.format(LINK)) == LINK
    assert not set("'\" !$") & set(str(LINK))


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("vegas-1", "use --table"),
        ("ftp://a.b/", "no link"),
        ("http://a.b:port/", "no link"),
        ("http://a.b/#name=ann", "put it in quotes"),
        ("http://a.b/#port=99999", "port"),
        ("http://a.b/#name=ann&key=a%0Ab", "key is damaged"),
        ("http://a.b/#name=%1B&key=k", "printable"),
        ("http://a.b/" + "x" * 5000, "at most"),
    ],
)
def test_a_bad_link_is_told_what_is_wrong(pasted, words):
    with pytest.raises(BadInputError, match=words):
        read_link(pasted)


def test_the_qr_code_in_blocks_is_the_qr_code():
    halves = {"█": (False, False), "▀": (False, True), "▄": (True, False), " ": (True, True)}
    rows = [[halves[block][half] for block in line] for line in qr_lines(str(LINK)) for half in (0, 1)]
    assert rows[:-1] == qr_code(str(LINK))


async def test_the_code_is_asked_for_and_a_link_takes_the_hand_to_a_machine_with_another_key(room, tmp_path):
    other = Keyring(tmp_path / "other")
    shared_key = "kept-by-release-one"
    other.path("Mo", ".key").write_text(f"{shared_key}\nMo\n")
    async with playing(Venue(HERE, room.port), tmp_path / "one", name="Mo", rules="stacked") as first:
        await first.sees("This room has a code")
        await first.press(*"bird", "enter")
        await first.sees("That is not the code")
        await first.press(*"Word", "enter")
        await first.sees("Bet 10", "e Other device", "q Quit")
        await first.press("enter")
        await first.sees("Stand")
        await first.press("e")
        await first.sees(
            "Continue on another device", "no page", f"={room.port}"
        )  # the link is laid out last
        link = read_link("".join(first.screen.splitlines()[:2]))
        await first.press("escape")
        await first.sees("Stand")
        async with join("Mo", key=link.key, code=link.code, host=link.host, port=link.port) as moved:
            moved._session.keep_seat()
        await first.program._flow_task
        assert first.program.failure.code == "replaced"
        first.program.failure = None
    async with playing(
        Venue(link.host, link.port, link.code), other.folder, name="Mo", key=link.key
    ) as second:
        await second.sees("A♠ 3♠ soft 14", "Stand")
        await second.press("s")
        await second.sees("Round 2")
        room.look("admin", "kick", "Mo")
        await second.sees("The host has removed you")
    assert (await DeviceLink.of(RoomKeys(other, "Mo"), Venue(HERE, room.port, link.code))).link == str(link)
    assert other.shared_keys("Mo") == [shared_key]


async def test_a_wrong_key_in_a_link_is_not_kept_and_an_older_key_still_opens_its_account(room, tmp_path):
    keyring, venue = Keyring(tmp_path), Venue(HERE, room.port, "word")
    async with venue.sit(SeatRequest("Kay", "solo"), keyring, None):
        before = await DeviceLink.of(RoomKeys(keyring, "Kay"), venue)
    async with venue.sit(SeatRequest("Kay", "solo", key="planted"), keyring, None) as player:
        assert player.chips == 1000
    assert await DeviceLink.of(RoomKeys(keyring, "Kay"), venue) == before


def test_plain_lines_take_an_invitation_and_give_a_link(room):
    said = felt("play", "--name", "Pat", f"http://{HERE}/#code=word&port={room.port}", input="link\n").stdout
    link = read_link(re.search(r"http://\S+", said)[0])
    assert (link.name, link.code, link.port) == ("Pat", "word", room.port)
    assert Wire(room.port).join("Pat", key=link.key, code="word")["op"] == "welcome"


def test_tables_says_what_to_try_when_it_finds_nothing():
    said = felt("tables", "--host", HERE, "--port", port := reserved_port(), status=1)
    assert said.stdout == "" and f"firewall must let in UDP port {port}" in said.stderr
