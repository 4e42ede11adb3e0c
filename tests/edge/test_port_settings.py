"""The certificate's file, and the trusted addresses."""

import asyncio
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from felt.base.errors import BadInputError
from felt.protocol.access import Limits
from felt_edge.certificate import fingerprint, make_pem, open_pem
from felt_edge.trust import Trust
from support.needs import ROOT, program


def test_edges_that_start_together_make_one_private_certificate(tmp_path):
    path = tmp_path / "new" / "room.pem"
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(open_pem, [path] * 4)) == {path.read_text()}
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    theirs = subprocess.check_output(
        [program("openssl"), "x509", "-in", path, "-noout", "-fingerprint", "-sha256"]
    )
    assert fingerprint(path) == "SHA256:" + theirs.decode().strip().partition("=")[2].replace(":", "").lower()


@pytest.mark.parametrize("fault", ["empty", "cut short", "no key", "another's key"])
def test_a_bad_certificate_is_refused_and_left_alone(tmp_path, fault):
    (certificate, _), (_, key) = (make_pem().split("-----BEGIN PRIVATE") for _ in range(2))
    text = {"empty": "", "cut short": make_pem()[:-60], "no key": certificate}
    path = tmp_path / "room.pem"
    path.write_text(before := text.get(fault, f"{certificate}-----BEGIN PRIVATE{key}"))
    with pytest.raises(BadInputError, match=r"room\.pem should hold a certificate and its key"):
        open_pem(path)
    assert path.read_text() == before


def test_trusted_holds_networks_and_addresses():
    trust = Trust("127.0.0.0/8, 192.168.1.7/24,10.0.0.5  ")
    hosts = ["127.9.9.9", "192.168.1.200", "10.0.0.5", "10.0.0.6", "192.168.2.1"]
    assert [trust[host] for host in hosts] == [True, True, True, False, False]
    assert not Trust("")["127.0.0.1"]


@pytest.mark.parametrize(
    "word", ["10.0.0.300", "10.0.0.0/33", "10.0.0", "::1", "web:80", "*", "10.*", "a..b"]
)
def test_a_bad_trusted_address_is_named(word):
    with pytest.raises(BadInputError, match="is not an IPv4 address") as caught:
        Trust(f"127.0.0.1 {word}")
    assert f"trusted: '{word}'" in str(caught.value)


async def test_a_trusted_name_is_followed_as_it_comes_moves_and_goes(monkeypatch):
    async def look_up(name, *_, **__):
        if not hosts:
            raise socket.gaierror
        return [(0, 0, 0, "", (host, 0)) for host in hosts]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", look_up)
    trust = Trust("web")
    for hosts in ([], ["10.0.0.1"], ["10.0.0.2"], []):
        await trust.resolve()
        assert [host for host in ("10.0.0.1", "10.0.0.2") if trust[host]] == hosts


def test_forged_addresses_do_not_grow_the_cache():
    trust = Trust("127.0.0.0/8")
    assert not any(trust[f"10.0.{n >> 8}.{n & 255}"] for n in range(25_000))
    assert len(trust) <= 10_000


def test_the_docs_give_every_limit_with_its_default():
    page = (ROOT / "docs/security.md").read_text()
    stated = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", page, re.MULTILINE))
    assert stated == {name: f"{value:,}" for name, value in Limits() if name != "trusted"}
    assert f"`{Limits().trusted}` by default" in page
