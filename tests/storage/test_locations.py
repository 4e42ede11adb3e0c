"""The forms of a Redis URL, and what is said when one leads nowhere."""

import asyncio
import subprocess

import pytest
import redis

from felt.base.errors import BadInputError
from felt.messages import keys
from felt.storage.redis.location import Login, locate
from felt.storage.redis.store import RedisStore
from felt.storage.store import START, StoreDownError
from support.needs import program
from support.ports import reserved_port
from support.rooms import redis_server


def test_a_url_names_servers_a_user_and_options_but_never_shows_its_password(tmp_path):
    plain = locate(" REDIS://ann:p%40ss:w@rd@[::1],b:7000/3?wait_replicas=2\n")
    assert (plain.addresses, plain.database, plain.wait_replicas) == ((("::1", 6379), ("b", 7000)), 3, 2)
    assert (plain.login, plain.place) == (Login("ann", "p@ss:w@rd"), "redis://[::1],b:7000/3")
    watched = locate("redis+sentinel://:hush@a,b:1/felt/2?sentinel_password=hush+")
    assert (watched.addresses, watched.primary, watched.database) == ((("a", 26379), ("b", 1)), "felt", 2)
    assert (watched.login, watched.sentinel_login) == (Login("default", "hush"), Login("default", "hush+"))
    assert "hush" not in repr(watched)
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "password").write_text("hush\r\n", encoding)
        assert locate(f"redis://bank@a?password_file={tmp_path}/password").login == Login("bank", "hush")


@pytest.mark.parametrize(
    ("url", "says"),
    [
        ("localhost:6379", "no Redis URL"),
        ("http://:hush@a", "no Redis URL"),
        ("redis://:hush@a:99999", "no Redis URL"),
        ("redis://:hush@a..b", "no Redis URL"),
        ("redis://:hush@a,,b", "no Redis URL"),
        ("redis://:hush/more@a", "no Redis URL"),
        ("redis://:12/hush@a", "no Redis URL"),
        ("redis://:12?hush@a", "no Redis URL"),
        ("redis://:hush\udcff@a", "no Redis URL"),
        ("unix://", "no Redis URL"),
        ("redis://:hush@a/felt", "database .* whole number"),
        ("redis://:hush@a?wait_replicas=-1", "whole number"),
        ("redis://:hush@a?wait_replica=1", "wait_replicas"),
        ("redis+sentinel://:hush@a", "Name the primary"),
        ("redis://:hush@a?ssl_ca_certs=ca.pem", "rediss"),
        ("rediss://:hush@a?ssl_ca_certs=absent.pem", "absent.pem cannot be used"),
        (f"rediss://:hush@a?ssl_certfile={__file__}", "not in PEM"),
        ("redis://a?password_file=absent", "absent: It cannot be read"),
    ],
)
def test_a_bad_url_is_refused_with_its_fault(url, says):
    with pytest.raises(BadInputError, match=says) as refusal:
        locate(url)
    assert "hush" not in str(refusal.value)


async def test_tls_checks_both_certificates_and_a_unix_socket_reaches_the_same_data(tmp_path):
    pem, port = tmp_path / "tls.pem", reserved_port()
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=felt"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [program("openssl"), *make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True
    )
    files = [part for name in ("cert", "key", "ca-cert") for part in (f"--tls-{name}-file", pem)]
    trusting = f"rediss://127.0.0.1:{port}/2?ssl_ca_certs={pem}"
    with redis_server(tmp_path, "--tls-port", port, *files, "--unixsocket", "socket") as server:
        async with RedisStore(f"{trusting}&ssl_certfile={pem}") as store:
            await store.submit(keys.COMMANDS, [b"x" * 100_000])
        async with RedisStore(f"unix://{tmp_path}/socket?db=2") as store:
            assert len((await store.newest(keys.COMMANDS, 1))[0].data) == 100_000
        for url, says in [
            (f"rediss://127.0.0.1:{port}", "not trusted"),
            (f"{trusting}&ssl_certfile={pem}".replace("127.0.0.1", "localhost"), "not trusted"),
            (trusting, "does not answer"),
            (f"redis://127.0.0.1:{port}", "does not answer"),
            (f"{server.url}/99", "out of range"),
            (server.url.replace("//", "//ann:hush@"), "another password"),
            (server.url.replace("redis", "redis+sentinel") + "/felt", "is no Sentinel"),
        ]:
            async with RedisStore(url) as store:
                with pytest.raises(StoreDownError, match=says):
                    await store.ping()


async def test_a_cancelled_call_leaves_no_reply_for_the_next_and_a_lost_one_is_not_repeated(tmp_path):
    with redis_server(tmp_path) as server, redis.Redis.from_url(server.url) as other:
        async with RedisStore(server.url) as store:

            async def blocked():
                task = asyncio.create_task(store.read({keys.COMMANDS: START}, 1, 4))
                while not other.info("clients")["blocked_clients"]:
                    await asyncio.sleep(0.01)
                return task

            task = await blocked()
            other.client_kill_filter(_type="normal", skipme=True)
            with pytest.raises(StoreDownError, match="does not answer"):
                await task
            (await blocked()).cancel()
            await store.submit(keys.COMMANDS, [b"a"])
            assert [await store.length(keys.COMMANDS) for _ in range(3)] == [1, 1, 1]
            other.script_flush()
            await store.submit(keys.COMMANDS, [b"b"])
            assert await store.length(keys.COMMANDS) == 2


async def test_any_number_of_calls_may_wait_at_once(tmp_path):
    with redis_server(tmp_path) as server:
        async with RedisStore(server.url) as store:
            reads = [store.read({keys.COMMANDS: START}, 1, 0.2) for _ in range(120)]
            assert await asyncio.gather(*reads) == [{}] * 120


async def test_a_refusal_is_told_in_the_servers_words_with_or_without_a_code(tmp_path):
    with redis_server(tmp_path) as server:
        async with RedisStore(server.url) as store:
            for words in ("no code here", "LOADING not yet", "BUSY at work"):
                with pytest.raises(StoreDownError, match=rf"refused: {words}\.$"):
                    await store.script("return {err = ARGV[1]}", [], [words])
