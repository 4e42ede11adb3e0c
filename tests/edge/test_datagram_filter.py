"""DTLS and the limits of the port, with real OpenSSL at both ends and no sockets."""

import subprocess
from math import inf
from random import Random

import pytest

from felt.base import metrics
from felt.base.limits import MAX_PAGE
from felt_edge.certificate import fingerprint_in
from felt_edge.sessions import Peer
from simulation.evening import quiet_logs
from support.needs import program
from support.tunnels import Network, pem

SEATED = b'{"op":"sync", "token": "live","after":0}'
FORGED = b'{"op":"sync","token":"guess","after":0}'


@pytest.fixture(autouse=True)
def _no_errors():
    with quiet_logs():
        yield


def test_a_message_goes_both_ways_as_a_secure_peers_and_the_largest_fits():
    network = Network()
    ann = network.client()
    ann.send(b"x" * 1150)
    network.settle()
    ((_, peer),) = network.heard
    assert (ann.heard, ann.fingerprints) == ([b"x" * 1150], [fingerprint_in(pem())])
    assert (peer.secure, peer.trusted, peer.address[0]) == (True, False, "10.0.0.1")


def test_a_certificate_too_large_for_one_datagram_works(tmp_path):
    make = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=room", "-keyout", "/dev/stdout"]
    own = subprocess.run([program("openssl"), *make], capture_output=True, text=True, check=True).stdout
    assert Network(own).client().ask()


@pytest.mark.parametrize("lost", range(6))
def test_any_lost_datagram_of_a_handshake_is_made_good_in_a_fifth_of_a_second(lost):
    network, numbers = Network(), iter(range(99))
    network.lose = lambda data: next(numbers) == lost
    ann = network.client()
    assert not ann.ask()
    assert ann.ask(0.2)


def test_handshakes_and_restarts_survive_heavy_loss():
    network, chance = Network(), Random(1)
    network.lose = lambda data: chance.random() < 0.3
    for _ in range(30):
        ann = network.client()
        assert ann.ask(15)
        network.restart()
        assert ann.ask(15)


@pytest.mark.parametrize("steps", [1, 2])
def test_a_restart_in_the_middle_of_a_handshake_is_survived(steps):
    network = Network()
    ann = network.client()
    ann.send()
    for _ in range(steps):
        network.step()
    network.restart()
    assert ann.ask(4)


def test_an_outage_alone_does_not_cost_the_connection():
    network = Network()
    ann = network.client()
    assert ann.ask()
    network.lose = lambda data: True
    assert not ann.ask(5)
    network.lose = lambda data: False
    assert ann.ask()
    assert len({peer for _, peer in network.heard}) == 1


def test_an_unproven_hello_costs_no_memory_and_gets_less_than_it_sent():
    network = Network()
    network.client().send()
    network.step()
    ((first, _),), ((second, owner),) = network.tapped, network.to_room
    answered = 0
    for hello in (first, second):
        for size in range(1, len(hello) + 1):
            network.from_room = []
            network.admit((hello[:size], Peer(("10.0.0.66", owner.address[1]))))
            assert sum(len(data) for data, _ in network.from_room) < size
            answered += len(network.from_room)
    assert answered == 2
    assert not network.datagram_filter._tunnels._shaking


def test_forged_and_replayed_records_neither_get_in_nor_end_a_connection():
    network, chance = Network(datagrams_per_second=10**6), Random(0)
    ann = network.client()
    assert ann.ask()
    real = [data for data, _ in network.tapped]
    forged = [b"\x15\xfe\xfd\0\0\0\0\0\0\0\x63\0\2\2\x28"]  # a fatal alert
    for kind in (20, 21, 22, 23):
        for epoch in (0, 1, 2):
            for size in (*range(45), 1100):
                header = bytes([kind, 0xFE, 0xFD, 0, epoch]) + chance.randbytes(6) + size.to_bytes(2)
                forged.append(header + chance.randbytes(size))
    for data in real + forged:
        assert network.admit((data, ann.peer)) == []
        assert ann.tunnel.receive(data, network.now) == []
    assert ann.ask()
    assert len(ann.fingerprints) == 1


def test_whoever_takes_over_an_address_gets_nothing_that_was_meant_for_its_owner():
    network = Network()
    assert network.client(port=7).ask()
    thief = network.client(port=7)
    assert thief.ask()
    (_, owners), (_, thiefs) = network.heard
    network.datagram_filter.send(b"As Ks", owners)
    assert owners.address != thiefs.address
    assert network.from_room == []


def test_an_address_has_its_datagrams_and_forged_ones_cannot_starve_its_players():
    network = Network(datagrams_per_second=10)
    ann = network.client()
    assert ann.ask()
    network.now += 1
    home, hello = ann.peer, network.tapped[0][0]
    dropped = metrics.DROPS.totals["rate"]
    assert len(network.admit(*[(FORGED, home)] * 50)) == 10
    assert metrics.DROPS.totals["rate"] == dropped + 40
    network.admit(*[(hello, home._replace(address=("10.0.0.1", 99)))] * 5)
    assert network.from_room == []
    assert ann.ask()
    assert len(network.admit(*[(SEATED, home)] * 50)) == 9, "their own allowance has its end too"
    assert not ann.ask()
    assert len(network.admit(*[(FORGED, Peer(("10.0.0.2", 1)))] * 5)) == 5
    assert len(network.admit(*[(FORGED, home._replace(trusted=True))] * 50)) == 50
    assert ann.ask(0.2)


@pytest.mark.parametrize("trusted", [False, True])
def test_in_an_overload_strangers_give_way_to_players(trusted):
    network = Network()
    flood = [(b"{}", Peer((f"10.1.{n // 250}.{n % 250}", 1), trusted=trusted)) for n in range(MAX_PAGE - 1)]
    batch = [*flood, (SEATED, Peer(("10.0.0.1", 1)))]
    admitted = [network.admit(*batch) for _ in range(4)]
    assert [len(some) for some in admitted] == [MAX_PAGE, MAX_PAGE, 51, 51]
    assert all(some[-1] == batch[-1] for some in admitted)
    assert network.admit(*flood) == flood


def test_half_done_handshakes_are_limited_and_give_way_after_a_second():
    network = Network(max_handshakes=3)
    for _ in range(10):
        network.client("10.0.0.66").send()
    network.step()
    network.clients.clear()
    network.step()
    assert len(network.datagram_filter._tunnels._shaking) == 3
    ann = network.client()
    assert not ann.ask(0.5)
    assert ann.ask(1.5)
    network.datagram_filter.expire(network.now + 20)
    assert not network.datagram_filter._tunnels._shaking


def test_handshakes_count_against_an_address_unless_it_is_trusted():
    network = Network(joins_per_minute=2)
    assert [network.client().ask() for _ in range(3)] == [True, True, False]
    assert all(network.client("10.0.0.2", trusted=True).ask() for _ in range(3))
    assert network.heard[-1][1].trusted


def test_connections_are_limited_and_one_address_cannot_hold_them_all():
    network = Network(max_encrypted=4)
    assert [network.client("10.0.0.66").ask() for _ in range(5)] == [True] * 4 + [False]
    friends = [network.client() for _ in range(3)]
    assert [friend.ask() for friend in friends] == [True, True, False]
    assert len(network.datagram_filter._tunnels._open) == 4
    friends[0].tunnel.close()
    assert friends[2].ask(1)


def test_a_silent_connection_is_closed_and_its_client_told():
    network = Network()
    ann, bob = network.client(), network.client()
    assert (ann.ask(), bob.ask()) == (True, True)
    network.now += 119
    assert bob.ask()
    network.datagram_filter.expire(network.now + 1)
    network.settle()
    assert (ann.ask(), bob.ask()) == (True, True)
    assert (len(ann.fingerprints), len(bob.fingerprints)) == (2, 1)
    network.datagram_filter.expire(inf)
    tunnels = network.datagram_filter._tunnels
    assert not (tunnels._open or tunnels._by_inside or tunnels._held)
