"""The link to another device names an address which that device can reach."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from felt.client.room_links import read_link
from support import networks
from support.browsers import button, open_menu, open_page
from support.ports import reserved_port
from support.rooms import FELT, Up, felt, running

# A browser that believes itself to be at localhost:9000, as behind a published port.
ASK_FOR_A_LINK = """
import json, socket, sys
from websockets.sync.client import connect
way = socket.create_connection((sys.argv[1], 8121))
with connect("ws://localhost:9000/ws", sock=way, origin="http://localhost:9000") as page:
    page.send(json.dumps({"do": "link", "name": "ann", "key": "k"}))
    print(page.recv(40))
"""

# Windows lets a socket bind one address beside another's wildcard socket.
PLAY_AS_ON_WINDOWS = """
import socket
from felt_cli.main import main
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, (address[0], 0))
main()
"""


@contextmanager
def gateway(*flags, prefix=()):
    with running([*prefix, *FELT, "serve", "web", *flags], stdout=subprocess.PIPE) as process:
        assert "The page is on" in process.stdout.readline()
        yield


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    """A room that has no page, at 10.77.0.1, and another machine."""
    with ExitStack() as stack:
        edge, other = stack.enter_context(networks.lan(2))
        flags = [
            "--data",
            tmp_path_factory.mktemp("lan"),
            "--bots",
            0,
            "--web-port",
            0,
            "--broker",
            "embedded",
        ]
        up = stack.enter_context(running([*edge, *FELT, "up", *flags], stdout=subprocess.PIPE))
        assert "ready" in up.stdout.readline()
        yield edge, other


def link_asked_from(machine, address):
    return json.loads(subprocess.check_output([*machine, sys.executable, "-c", ASK_FOR_A_LINK, address]))


def test_a_gateway_never_gives_its_edges_address_for_its_own(lan):
    edge, other = lan
    with gateway("--host", "10.77.0.1", prefix=other):
        assert link_asked_from(other, "127.0.0.1")["link"].startswith("http://10.77.0.2:9000/#name=ann")
        assert link_asked_from(edge, "10.77.0.2") == {"show": "address"}


def test_the_terminal_asks_the_room_whether_it_listens_on_the_network(lan):
    command = [*lan[0], sys.executable, "-c", PLAY_AS_ON_WINDOWS, "play", "--name", "win"]
    said = subprocess.check_output(command, input="link\n", text=True, timeout=120)
    assert read_link(re.search(r"http://\S+", said)[0]).host == "10.77.0.1"


@pytest.mark.parametrize("advertise", ["den.example", "localhost"])
@pytest.mark.long("den.example")
def test_serve_web_gives_the_advertised_address_and_asks_where_that_is_no_use(
    room, browser, advertise, monkeypatch
):
    monkeypatch.setenv("FELT_ADVERTISE", advertise)
    with gateway("--port", room.port, "--bind", "127.0.0.1", "--web-port", port := reserved_port()):
        page = open_page(browser, f"http://127.0.0.1:{port}/table?rules=solo", name=advertise)
        open_menu(page)
        button(page, "Continue on another device").click()
        if advertise == "localhost":
            expect(button(page, "Cancel")).to_be_visible()
            page.get_by_label("address on your network").fill(" http://Den.example/ ")
            page.keyboard.press("Enter")
        expect(page.get_by_label("Your link")).to_have_value(
            re.compile(rf"^http://den\.example:{port}/#name={advertise}&key=\w+&port={room.port}$")
        )
        expect(page.locator(".qr")).to_be_visible()


def test_the_terminal_gives_the_advertised_address_of_a_room_on_this_machine(room):
    said = felt("play", "--name", "Ad", *room.address, input="link\n", env={"FELT_ADVERTISE": "den.example"})
    assert f"http://den.example:{room.url.rpartition(':')[2]}/#name=Ad" in said.stdout


def test_what_one_advertises_is_not_put_in_a_link_to_someone_elses_room(lan, monkeypatch):
    monkeypatch.setenv("FELT_ADVERTISE", "den.example")
    command = [*lan[1], *FELT, "play", "--name", "guest", "--host", "10.77.0.1"]
    assert "http://10.77.0.1:" in subprocess.check_output(command, input="link\n", text=True, timeout=120)


@pytest.mark.long
def test_the_page_of_felt_up_gives_the_advertised_address(tmp_path, browser):
    port = reserved_port()
    with Up(tmp_path, "embedded", "--web-port", port, "--advertise", "den.example"):
        page = open_page(browser, f"http://127.0.0.1:{port}/table?rules=solo", name="ann")
        open_menu(page)
        button(page, "Continue on another device").click()
        expect(page.get_by_label("Your link")).to_have_value(
            re.compile(rf"^http://den\.example:{port}/#name=ann")
        )
