import pytest
import redis

from felt.storage.archive import archiver
from felt.storage.redis.store import RedisStore
from felt_bank import snapshot
from support.rooms import redis_server


@pytest.fixture(autouse=True)
def _small_files(monkeypatch):
    monkeypatch.setattr(archiver, "SEGMENT_ENTRIES", 100)
    monkeypatch.setattr(snapshot, "EVERY_ENTRIES", 20)


@pytest.fixture(scope="session")
def quick_redis(tmp_path_factory):
    """Its databases stand in for several brokers. It is never killed, so it need not write to disk."""
    with redis_server(tmp_path_factory.mktemp("redis"), "--appendonly", "no") as process:
        yield process.url


@pytest.fixture
async def store(quick_redis):
    with redis.Redis.from_url(quick_redis) as client:
        client.flushall()
    async with RedisStore(quick_redis) as store:
        store.url = quick_redis
        yield store


@pytest.fixture
async def other(store):
    async with RedisStore(f"{store.url}/1") as other:
        other.url = f"{store.url}/1"
        yield other


@pytest.fixture(scope="module")
def _dumps():
    return {}


@pytest.fixture
def prepared(store, _dumps):
    """Fills the store by running `make`, once in a module, and afterwards from a copy."""

    async def prepare(make):
        for key, dump in _dumps.items():
            await store.call("RESTORE", key, 0, dump)
        if not _dumps:
            await make()
            _dumps.update({key: await store.call("DUMP", key) for key in await store.call("KEYS", "*")})

    return prepare
