"""The URLs that redis-cli and valkey-cli take, and what is said when TLS is refused."""

import json
import ssl
import subprocess
from contextlib import contextmanager

import pytest
import redis

from felt.base.errors import BadInputError
from felt.storage.redis.location import locate
from felt.storage.redis.store import RedisStore
from felt.storage.store import StoreDownError
from support.needs import program
from support.ports import reserved_port
from support.rooms import felt, redis_server


async def user_at(url):
    async with RedisStore(url) as store:
        return (await store.call("ACL", "WHOAMI")).decode()


async def refusal_of(url):
    with pytest.raises(StoreDownError) as refusal:
        await user_at(url)
    return str(refusal.value)


@pytest.mark.parametrize("scheme", ["redis", "valkey"])
async def test_one_word_before_the_host_is_the_password_or_else_a_user_who_needs_none(tmp_path, scheme):
    with redis_server(tmp_path) as server, redis.Redis.from_url(server.url) as owner:
        place = server.url.removeprefix("redis://")
        owner.execute_command("ACL SETUSER ann on nopass +@all")
        assert await user_at(f"{scheme}://ann@{place}") == "ann"
        assert await user_at(f"{scheme}://needless@{place}") == "default"

        owner.config_set("requirepass", "hush:/@")
        owner.acl_log_reset()
        assert await user_at(f"{scheme}://hush%3A%2F%40@{place}/1") == "default"
        assert owner.execute_command("ACL", "LOG") == [], "the password was tried as a name"
        assert await user_at(f"{scheme}://ann@{place}") == "ann"
        assert await refusal_of(f"{scheme}://hushed@{place}") == (
            f"Redis at {scheme}://{place} wants another password; check the URL."
        )


def test_a_lone_password_opens_the_embedded_broker_too(room):
    note = json.loads((room.data / "room.json").read_text())
    assert felt("audit", "--redis", f"valkey://{note['password']}@127.0.0.1:{note['port']}")


@pytest.mark.parametrize(
    ("url", "place", "address", "is_tls"),
    [
        ("valkey://hush@a", "valkey://a", ("a", 6379), False),
        ("VALKEYS://hush@[::1]:1/2", "valkeys://[::1]:1/2", ("::1", 1), True),
        ("valkeys+sentinel://hush@a/felt", "valkeys+sentinel://a/felt", ("a", 26379), True),
        ("redis://hush@", "redis://127.0.0.1", ("127.0.0.1", 6379), False),
        ("redis://hush@/2", "redis://127.0.0.1/2", ("127.0.0.1", 6379), False),
        ("unix://hush@/run/redis@1.sock", "unix:///run/redis@1.sock", ("/run/redis@1.sock", 0), False),
    ],
)
def test_every_scheme_takes_a_lone_password_and_never_shows_it(url, place, address, is_tls):
    found = locate(url)
    assert (found.place, found.addresses, bool(found.tls)) == (place, (address,), is_tls)
    assert (found.login.user, found.login.password) == ("default", "hush")
    assert "hush" not in repr(found)


@pytest.mark.parametrize(
    "url",
    [
        "redis://12/hush@a",
        "redis://12?hush@a",
        "redis://12?hush=3@a",
        "unix://:12/hush@/run/redis.sock",
        "redis+sentinel://a/felt?sentinel_password=12&hush",
    ],
)
def test_a_password_that_needs_escapes_is_refused_with_the_escape_and_no_piece_of_it(url):
    with pytest.raises(BadInputError, match=r"%2F and %3F|%26") as refusal:
        locate(url)
    assert "hush" not in str(refusal.value)


def issue(path, *flags):
    """A key and its certificate in one file. No openssl.cnf adds to the extensions that are asked for."""
    request = "req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    command = [program("openssl"), *request.split(), "-subj", f"/CN={path.stem}", *flags]
    subprocess.run([*command, "-keyout", path, "-out", path], check=True, capture_output=True)
    return path


def authority(path, *flags):
    return issue(path, "-addext", "basicConstraints=critical,CA:TRUE", *flags)


@contextmanager
def tls_server(folder, signer, *flags):
    pem = issue(folder / "server.pem", "-CA", signer, "-addext", "subjectAltName=IP:127.0.0.1")
    files = ["--tls-cert-file", pem, "--tls-key-file", pem, "--tls-ca-cert-file", signer]
    with redis_server(folder, "--tls-port", port := reserved_port(), *files, *flags):
        yield port


@pytest.fixture
def strict(monkeypatch):
    """The checks that are the default from Python 3.13 on."""
    create = ssl.create_default_context

    def create_strict(**options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_strict)


async def test_an_authority_without_key_usage_is_refused_with_a_cure_that_works(tmp_path, strict):
    signer = authority(tmp_path / "ca.pem")
    with tls_server(tmp_path, signer, "--tls-auth-clients", "no") as port:
        for hosts in (f"127.0.0.1:{port}", f"127.0.0.1:{port},127.0.0.1:{reserved_port()}"):
            said = await refusal_of(f"rediss://{hosts}?ssl_ca_certs={signer}")
            assert "does not include key usage" in said
            assert "keyUsage=keyCertSign" in said
        again = tmp_path / "again.pem"
        extensions = ["-addext", "basicConstraints=critical,CA:TRUE", "-addext", "keyUsage=keyCertSign"]
        request = ["req", "-x509", "-config", "/dev/null", "-subj", "/CN=ca", "-key", signer, "-out", again]
        subprocess.run([program("openssl"), *request, *extensions], check=True)
        assert await user_at(f"valkeys://127.0.0.1:{port}?ssl_ca_certs={again}") == "default"


@pytest.mark.parametrize("version", ["TLSv1.2", "TLSv1.3"])
async def test_each_refused_certificate_is_told_with_its_own_way_on(tmp_path, strict, version):
    signer = authority(tmp_path / "ca.pem", "-addext", "keyUsage=keyCertSign")
    stranger = authority(tmp_path / "stranger.pem")
    with tls_server(tmp_path, signer, "--tls-protocols", version) as port:
        trusting = f"rediss://127.0.0.1:{port}?ssl_ca_certs={signer}"
        for url, says in [
            (f"rediss://127.0.0.1:{port}?ssl_ca_certs={stranger}", "authority that signed it"),
            (trusting.replace("127.0.0.1", "localhost"), "subjectAltName"),
            (trusting, "ssl_certfile"),
            (f"{trusting}&ssl_certfile={stranger}", "ssl_certfile"),
        ]:
            assert says in await refusal_of(url)
        assert await user_at(f"{trusting}&ssl_certfile={tmp_path}/server.pem") == "default"


async def test_an_authority_in_the_url_replaces_the_systems(tmp_path, monkeypatch):
    signer = authority(tmp_path / "ca.pem", "-addext", "keyUsage=keyCertSign")
    monkeypatch.setenv("SSL_CERT_FILE", str(signer))
    with tls_server(tmp_path, signer, "--tls-auth-clients", "no") as port:
        assert await user_at(f"rediss://127.0.0.1:{port}") == "default"
        stranger = authority(tmp_path / "stranger.pem")
        assert "not trusted" in await refusal_of(f"rediss://127.0.0.1:{port}?ssl_ca_certs={stranger}")
