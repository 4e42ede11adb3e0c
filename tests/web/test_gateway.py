"""The gateway's guards, and the commands that open a browser."""

import asyncio
import gzip
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from felt.client import watch
from felt_web import shuffle_check
from felt_web.gateway import MAX_SOCKETS_EACH
from felt_web.history import whole_rounds
from felt_web.visitor import Visitor
from simulation.clock import run
from support.browsers import button, open_page
from support.needs import ROOT
from support.rooms import FELT, felt, is_running, running, until
from support.wire import Wire


def socket_to(room, origin=None):
    return connect(room.url.replace("http", "ws") + "/ws", origin=origin or room.url, proxy=None)


def test_the_page_has_a_strict_policy_and_weighs_little(room):
    fetch = build_opener(ProxyHandler({})).open
    files = [fetch(f"{room.url}/static/{path.name}") for path in (ROOT / "apps/felt_web/static").iterdir()]
    assert sum(len(file.read()) for file in files) < 300_000
    policy = fetch(room.url).headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)


def test_a_file_is_sent_compressed_and_not_again_until_it_has_changed(room):
    def fetch(**headers):
        with closing(HTTPConnection(room.url.removeprefix("http://"))) as connection:
            connection.request("GET", "/static/felt.css", headers={"Accept-Encoding": "gzip", **headers})
            reply = connection.getresponse()
            return reply.status, reply.headers["ETag"], reply.read()

    status, tag, body = fetch()
    assert (status, gzip.decompress(body)) == (200, (ROOT / "apps/felt_web/static/felt.css").read_bytes())
    assert fetch(**{"If-None-Match": tag}) == (304, tag, b"")
    assert fetch(**{"If-None-Match": 'W/"older"'})[0] == 200


def test_a_replay_in_mid_shoe_is_pending_then_verified_and_says_when_it_cannot_check(room, monkeypatch):
    def play_round():
        wire.ready()
        while (last := wire.sync()[-1])["type"] == "turn":
            wire.move("decline" if "decline" in last["actions"] else "stand")

    async def check(number):
        async with watch("short-shoe-1", host="127.0.0.1", port=room.port, encrypt=False) as spectator:
            events = [event async for event in whole_rounds(spectator, 0, spectator._session.connection.head)]
            return await shuffle_check.check_round(
                spectator, [event for event in events if event.round == number]
            )

    (wire := Wire(room.port)).join("Mid", rules="short-shoe")
    play_round()
    assert asyncio.run(check(1)).mark.proof == "pending"
    while not wire.last("retired"):
        play_round()
    assert [asyncio.run(check(number)).mark.proof for number in (1, 2)] == ["verified"] * 2
    monkeypatch.setattr(shuffle_check, "_REACHES", (2,))
    unchecked = asyncio.run(check(2))
    assert unchecked.mark.label == "The shuffle is not checked"
    assert unchecked.words.endswith("felt verify --table short-shoe-1 --round 2")


def test_another_sites_page_is_refused(room):
    with pytest.raises(InvalidStatus, match="403"):
        socket_to(room, "http://elsewhere.example")


@pytest.mark.parametrize(
    ("messages", "code"),
    [(["x" * 5000], 1009), (["{"], 1008), ([b"\0"], 1008), (['{"do":"lobby"}'] * 1000, 1008)],
    ids=["too large", "not JSON", "binary", "too many"],
)
def test_a_socket_that_misbehaves_is_closed(room, messages, code):
    with socket_to(room) as socket, pytest.raises(ConnectionClosed) as closed:
        for message in messages:
            socket.send(message)
        while True:
            socket.recv(30)
    assert closed.value.rcvd is None or closed.value.rcvd.code == code


def test_one_address_has_only_so_many_sockets(room):
    with ExitStack() as stack, pytest.raises(InvalidStatus, match="403"):
        for _ in range(MAX_SOCKETS_EACH + 1):
            stack.enter_context(socket_to(room)).send('{"do":"lobby"}')


def test_a_slow_browser_is_owed_only_the_newest_state_and_then_a_pulse():
    class SlowSocket:
        sent = ()

        async def send_text(self, text):
            await asyncio.sleep(5)
            self.sent += (json.loads(text).get("n"),)

    async def story():
        visitor = Visitor(socket := SlowSocket())
        sending = asyncio.create_task(visitor.keep_up_to_date())
        for n in range(1000):
            visitor.show(lambda n=n: {"n": n})
            await asyncio.sleep(0.001)
        await asyncio.wait([sending], timeout=20)
        return socket.sent

    with ThreadPoolExecutor() as pool:  # Playwright keeps an event loop running on this thread
        assert pool.submit(run, story()).result() == (0, 999, None)


def test_a_busy_web_port_is_one_clear_sentence(room, tmp_path):
    flags = [
        "--data",
        tmp_path,
        "--bind",
        "127.0.0.1",
        "--port",
        0,
        "--web-port",
        room.url.rpartition(":")[2],
    ]
    assert "is in use; choose another with --web-port" in felt("up", *flags, status=1).stderr


def recording_browser(tmp_path):
    """Stands in for the desktop's browser, and notes the addresses that it is asked to open."""
    (script := tmp_path / "open").write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    script.chmod(0o755)
    (tmp_path / "opened").touch()
    return os.environ | {"BROWSER": str(script)}, lambda: (tmp_path / "opened").read_text().split()


@pytest.mark.long
@pytest.mark.unforked  # it counts the demo's children
def test_the_demo_seats_two_different_players_shows_the_bank_and_leaves_nothing_behind(browser, tmp_path):
    env, opened = recording_browser(tmp_path)
    with running([*FELT, "demo"], env=env, stdout=subprocess.DEVNULL) as demo:
        *players, bank = (open_page(browser, url) for url in until(lambda: len(opened()) == 3 and opened()))
        for page in players:
            button(page, "Ready").click()
        expect(bank.locator(".ledger .back")).to_have_count(4)
        assert [page.locator(".mine .name").inner_text() for page in players] == ["North", "South"]
        children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(demo.pid)]).split()
    assert len(children) == 5
    assert not any(is_running(int(pid)) for pid in children)


def test_play_gui_serves_the_page_here_under_the_terminals_name(room, browser, tmp_path):
    env, opened = recording_browser(tmp_path)
    felt("play", "--name", "Gus", "--rules", "stacked", *room.address, input="100\ns\n")
    with running(
        [*FELT, "play", "--gui", "--name", "Gus", "--rules", "stacked", *room.address],
        env=env,
        stdout=subprocess.DEVNULL,
    ):
        page = open_page(browser, until(opened)[0])
        expect(page.locator(".balance")).to_have_text("Gus900")
        assert "key" not in page.url
