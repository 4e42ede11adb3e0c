"""Each room has a key of its own, and whoever is locked out of one is told the way back."""

import asyncio
import hashlib
import re

import pytest

from felt.base.errors import BadInputError
from felt.client import FeltError, NoRoomError, RefusedError, blocking, join
from felt.client.known_rooms import KnownRooms
from felt.client.room_links import read_link
from felt_edge.certificate import fingerprint
from support.lossy import lossy_link
from support.nosy import nosy_room
from support.rooms import Up, felt, until
from support.wire import Wire

HERE = "127.0.0.1"


@pytest.fixture(autouse=True)
def keys(tmp_path, monkeypatch):
    (folder := tmp_path / "keys").mkdir()
    monkeypatch.setenv("FELT_KEYS", str(folder))
    return folder


def sit(name, port, **options):
    with blocking.join(name, rules="solo", host=HERE, port=port, **options) as player:
        return player.chips


def refusal(name, port, **options):
    with pytest.raises(RefusedError) as refused:
        sit(name, port, **options)
    assert refused.value.code == "bad_key"
    return str(refused.value)


def play(name, room, *flags, **options):
    return felt("play", "--name", name, "--rules", "solo", *room.address, *flags, **options)


def opens(room, name, key):
    return Wire(room.port).join(name, key=key, resume=True).get("code") != "bad_key"


def advised(message):
    return re.search(r"--use-key [\w.:]*\w", message)[0].split()


def as_release_one_left_it(keys, room, name, *others):
    """An account with 1,234 chips, under the last of the keys in the name's file."""
    first, *rest = [*others, key := f"shared-by-{name}"]
    path = keys / (hashlib.sha256(name.encode()).hexdigest()[:32] + ".key")
    path.write_text("".join(f"{line}\n" for line in (first, name, *rest)))
    (wire := Wire(room.port)).join(name, key=key, rules="solo")
    wire.command("leave")
    room.look("admin", "give", name, 234)
    room.audit()
    return path, key


def pin_as_release_one_did(keys, room):
    (keys / "known_rooms").write_text(f"10.0.0.9:2121 {fingerprint(room.data / 'certificate.pem')}\n")


@pytest.mark.parametrize("encrypt", [True, False])
def test_what_a_room_is_shown_opens_no_other_whatever_it_claims(room, encrypt):
    sit(name := f"lib {encrypt}", room.port, encrypt=encrypt)
    claims = {"fingerprint": fingerprint(room.data / "certificate.pem"), "host": f"{HERE}:{room.port}"}
    with nosy_room(**claims) as nosy:
        for manner in (True, False):
            refusal(name, nosy.port, encrypt=manner)
    assert len(nosy.keys) == 2
    assert not any(opens(room, name, key) for key in nosy.keys)
    assert sit(name, room.port, encrypt=encrypt) == 1000


@pytest.mark.parametrize("command", [["play", "--demo"], ["bot"]])
def test_the_commands_show_each_room_its_own_key(room, command):
    words = [*command, "--name", name := command[0], "--rules", "solo", "--pace", 0, "--rounds", 1]
    felt(*words, *room.address)
    with nosy_room() as nosy:
        felt(*words, *nosy.address, status=1)
    assert [opens(room, name, key) for key in nosy.keys] == [False]


def test_a_room_keeps_its_key_at_another_address_and_on_a_copy_of_the_keys(room, keys, monkeypatch):
    sit("mover", room.port)
    monkeypatch.setenv("FELT_KEYS", str(keys.rename(keys.with_name("copy"))))
    with lossy_link(room.port, 0) as port:
        assert sit("mover", port) == 1000


async def test_a_room_that_takes_anothers_port_gets_nothing_from_a_visit_under_way_or_a_later_one(tmp_path):
    first = await asyncio.to_thread(Up(tmp_path, "embedded").__enter__)
    async with join("stayer", rules="solo", host=HERE, port=first.port) as player:
        await asyncio.to_thread(first.__exit__)
        with nosy_room(first.port) as nosy:
            with pytest.raises(FeltError) as ended:
                await player.ready(10)
            assert (nosy.keys, ended.type) == (set(), NoRoomError)
            await asyncio.to_thread(refusal, "stayer", nosy.port)
    assert len(nosy.keys) == 1
    assert player._session.connection._opening.key not in nosy.keys


@pytest.mark.parametrize("encrypted_first", [True, False])
def test_one_who_changes_between_plain_and_encrypted_is_told_the_way_back(room, encrypted_first):
    sit(name := f"both {encrypted_first}", room.port, encrypt=encrypted_first)
    flag = "--no-encrypt" if encrypted_first else "--encrypt"
    play(name, room, flag, *advised(play(name, room, flag, status=1).stderr))
    assert [sit(name, room.port, encrypt=encrypt) for encrypt in (True, False)] == [1000, 1000]


def test_a_plain_room_that_has_moved_is_given_its_key_on_the_players_word(room):
    with lossy_link(room.port, 0) as port:
        sit("plain", port, encrypt=False)
    play("plain", room, "--no-encrypt", *advised(refusal("plain", room.port, encrypt=False)))
    assert sit("plain", room.port, encrypt=False) == 1000


def test_a_new_certificate_costs_no_chips(tmp_path):
    with (room := Up(tmp_path, "embedded")):
        sit("ann", room.port)
        room.look("admin", "give", "ann", 500)
    (room.data / "certificate.pem").unlink()
    with room:
        play("ann", room, *advised(refusal("ann", room.port)))
        assert sit("ann", room.port) == 1500


def test_release_ones_keys_go_to_the_rooms_that_it_had_pinned_and_to_no_other(room, keys):
    path, shared = as_release_one_left_it(keys, room, "veteran", "from-a-link")
    pin_as_release_one_did(keys, room)
    before = path.read_bytes()
    with nosy_room() as nosy:
        KnownRooms().pin(("10.0.0.10", 2121), nosy.fingerprint)  # as a first visit, or a watch, does
        for encrypt in (True, False):
            refusal("veteran", nosy.port, encrypt=encrypt)
    assert not nosy.keys & {shared, "from-a-link"}
    assert sit("veteran", room.port) == 1234
    assert path.read_bytes() == before


def test_release_ones_key_goes_to_an_unknown_room_only_on_the_players_word(room, keys):
    as_release_one_left_it(keys, room, "unsure")
    assert (advice := advised(refusal("unsure", room.port))) == ["--use-key", "shared"]
    assert "1,234" in play("unsure", room, *advice).stdout
    assert sit("unsure", room.port) == 1234


def test_release_ones_account_in_the_users_own_room_opens_unasked(tmp_path, keys):
    with (room := Up(tmp_path, "embedded")):
        as_release_one_left_it(keys, room, "host")
    with room:
        assert sit("host", room.port) == 1234


def test_the_house_bots_keep_the_accounts_that_release_one_gave_them(tmp_path):
    with (room := Up(tmp_path, "embedded")):
        (room.data / "keys").mkdir(exist_ok=True)
        as_release_one_left_it(room.data / "keys", room, "clover")
    room.flags += ["--bots", "1"]
    with room:
        seated = until(lambda: [name for name, (_, at_table) in room.accounts().items() if at_table])
    assert seated == ["clover"]


def test_a_name_that_is_new_to_an_old_room_gets_a_key_of_its_own_there(room, keys):
    pin_as_release_one_did(keys, room)
    (keys / (hashlib.sha256(b"fresh").hexdigest()[:32] + ".key")).write_text("shared\nfresh\n")
    sit("fresh", room.port)
    assert not opens(room, "fresh", "shared")


def test_after_a_reset_a_room_can_be_given_its_own_key_in_place_of_the_shared_one(room, keys):
    _, shared = as_release_one_left_it(keys, room, "careful")
    play("careful", room, "--use-key", "shared")
    room.look("admin", "reset-key", "careful")
    play("careful", room, "--use-key", "own")
    assert not opens(room, "careful", shared)
    assert sit("careful", room.port) == 1234


def test_a_links_key_is_kept_for_the_links_room_alone(room, keys, tmp_path):
    _, key = as_release_one_left_it(tmp_path, room, "linked")
    assert "1,234" in felt("play", f"http://{HERE}/#name=linked&key={key}&port={room.port}").stdout
    with nosy_room() as nosy:
        refusal("linked", nosy.port)
    assert key not in nosy.keys
    link = read_link(re.search(r"http://\S+", play("linked", room, input="link\n").stdout)[0])
    assert link.key == key


def test_a_key_that_the_name_never_had_is_answered_with_those_that_it_has(room):
    sit("typo", room.port)
    said = play("typo", room, "--use-key", "shared", status=2).stderr
    assert f"takes one of {HERE}:{room.port}, own." in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_file_reads_as_an_editor_saves_it_and_a_damaged_one_is_left_alone(room, keys, encoding):
    sit(encoding, room.port)
    (path,) = keys.glob("*.rooms")
    assert path.stat().st_mode & 0o077 == 0
    text = path.read_text()
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert sit(encoding, room.port) == 1000
    path.write_text(text[:-9])
    with pytest.raises(BadInputError, match=f"{path} should hold the keys of {encoding}"):
        sit(encoding, room.port)
    assert path.read_text() == text[:-9]
