"""`felt play --gui` serves every room at one address, where a browser has one key for each name."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

from felt.client.room_links import read_link
from felt_edge.certificate import fingerprint
from support.nosy import nosy_room
from support.rooms import FELT, felt, running, until
from support.wire import Wire


@pytest.fixture(autouse=True)
def keys(tmp_path, monkeypatch):
    monkeypatch.setenv("FELT_KEYS", str(tmp_path))
    return tmp_path


@contextmanager
def gui(room, folder, *flags):
    """Gives the address that the browser is asked to open."""
    (script := folder / "open").write_text(f'#!/bin/sh\necho "$1" > {folder}/opened\n')
    script.chmod(0o755)
    (opened := folder / "opened").write_text("")
    command = [*FELT, "play", "--gui", *room.address, *flags]
    with running(command, env=os.environ | {"BROWSER": str(script)}, stdout=subprocess.DEVNULL):
        yield until(opened.read_text).strip()


def ask(url, do, name, key):
    place = urlsplit(url).netloc
    with connect(f"ws://{place}/ws", origin=f"http://{place}", proxy=None) as socket:
        socket.send(json.dumps({"do": do, "name": name, "key": key}))
        return json.loads(socket.recv(40))


def opens(room, name, key):
    return Wire(room.port).join(name, key=key, resume=True).get("code") != "bad_key"


def test_no_room_is_shown_what_the_browser_keeps_or_another_rooms_key(room, keys):
    with gui(room, keys, "--name", "Gil") as url:
        players = {"Gil": read_link(url).key, "Tab": "made-by-the-browser"}
        assert [ask(url, "sit", *player)["show"] for player in players.items()] == ["table", "table"]
        assert ask(url, "sit", "Gil", "a-guess")["code"] == "bad_key"
        links = {name: read_link(ask(url, "link", name, key)["link"]) for name, key in players.items()}
    with nosy_room() as nosy, gui(nosy, keys, "--name", "Gil") as url:
        assert [ask(url, "sit", *player)["code"] for player in players.items()] == ["bad_key", "bad_key"]
    assert len(nosy.keys) == 2
    assert not nosy.keys & set(players.values())
    assert not any(opens(room, name, key) for name in players for key in nosy.keys)
    assert all(opens(room, name, link.key) and link.port == room.port for name, link in links.items())
    assert "Gil" in felt("play", "--name", "Gil", *room.address).stdout


def test_an_account_that_release_one_opened_with_the_browsers_key_still_opens(room, keys):
    Wire(room.port).join("Old", key="kept-by-the-browser")
    with gui(room, keys) as url:
        refused = ask(url, "sit", "Old", "kept-by-the-browser")
    with gui(room, keys, *re.search(r"--use-key \w+", refused["message"])[0].split()) as url:
        assert ask(url, "sit", "Old", "kept-by-the-browser")["show"] == "table"


def test_a_link_made_before_sitting_down_carries_the_key_that_release_one_used(room, keys):
    Wire(room.port).join("Elder", key="kept-by-the-browser")
    (keys / "known_rooms").write_text(f"den {fingerprint(room.data / 'certificate.pem')}\n")
    with gui(room, keys) as url:
        link = read_link(ask(url, "link", "Elder", "kept-by-the-browser")["link"])
    assert link.key == "kept-by-the-browser"
