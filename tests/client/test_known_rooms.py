"""Pins: what a client remembers of a room, and what it then refuses."""

import pytest

from felt.base.errors import BadInputError
from felt.client import FoundRoom, UntrustedRoomError
from felt.client.known_rooms import KnownRooms
from felt.client.transport import Transport
from felt_cli.commands.forget import forget
from felt_edge.certificate import fingerprint_in, make_pem
from support.tunnels import Network, pem

DIGEST = "0a" * 32


@pytest.fixture(autouse=True)
def known(tmp_path, monkeypatch):
    monkeypatch.setenv("FELT_KEYS", str(tmp_path))
    return KnownRooms()


def visit(network, address="10.0.0.9", host=None, port=2121, dtls=True, encrypt=True):
    """No socket is opened: the address is only what the offer is said to have come from."""
    client, room = network.client(), FoundRoom(address, port, (), None, dtls=dtls)
    link = client.tunnel = Transport(
        room, host, lambda data: network.to_room.append((data, client.peer)), encrypt=encrypt
    )
    link.send([b"my key"], network.now)
    network.settle()
    return link


def test_a_room_is_pinned_once_in_a_private_file(known):
    assert [visit(Network()).newly_pinned for _ in range(2)] == [True, False]
    assert known.path.read_text() == f"10.0.0.9:2121 {fingerprint_in(pem())}\n"
    assert known.path.stat().st_mode & 0o777 == 0o600


def test_a_changed_room_is_sent_nothing_until_it_is_forgotten():
    visit(Network(), host="Den.local")
    other = Network(new := make_pem())
    with pytest.raises(UntrustedRoomError, match=f"now {fingerprint_in(new)}.*'felt forget den.local'"):
        visit(other, "10.0.0.66", host="den.local.")
    other.settle()
    assert other.heard == []
    assert visit(other, host="den.local", port=2122).newly_pinned, "another port is another room"
    forget("DEN.local")
    assert visit(other, host="den.local").newly_pinned


def test_a_pinned_room_is_never_spoken_to_in_plain():
    network = Network()
    assert visit(network, "10.0.0.8", encrypt=False).fingerprint is None
    visit(network := Network())
    assert visit(network, dtls=False).fingerprint, "a forged offer changes nothing"
    with pytest.raises(UntrustedRoomError, match=r"felt forget 10\.0\.0\.9"):
        visit(network, encrypt=False)
    network.lose = lambda data: True
    refusal = visit(network, dtls=False).why_silent()
    assert isinstance(refusal, UntrustedRoomError)
    assert "'felt forget 10.0.0.9'" in str(refusal)
    assert not any(b"my key" in data for data, _ in network.tapped)


def test_a_broadcast_pins_the_room_that_answered_and_loopback_is_not_pinned(known):
    visit(Network(), host="255.255.255.255")
    for certificate in (pem(), make_pem()):
        assert visit(Network(certificate), "127.0.0.1", host="localhost").fingerprint
    assert known.places() == [("10.0.0.9", 2121)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_pins_may_be_written_by_hand(known, encoding):
    colons = ":".join(["0A"] * 32)
    text = f"# Zoë's\r\n\r\n Den\t{colons} # as openssl shows it\r\nden:7 SHA256:{DIGEST}\r\nattic {DIGEST}"
    known.path.write_bytes(text.encode(encoding))
    assert {known.fingerprint(place) for place in [("den", 2121), ("den", 7)]} == {f"SHA256:{DIGEST}"}
    forget("den:7")
    assert known.places() == [("den", 2121), ("attic", 2121)]
    assert known.path.read_text(encoding="utf-8").startswith("# Zoë's\n")


def test_a_damaged_line_is_not_skipped(known):
    known.path.write_text(f"\n10.0.0.9:2121 SHA256:{DIGEST[:-1]}\n")
    with pytest.raises(BadInputError, match="known_rooms: Line 2 is not"):
        visit(Network())
