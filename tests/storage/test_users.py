"""Each service may do its own work in the broker, and nothing else."""

import pytest
import redis

from felt.messages import keys
from felt.storage.archive.history import PLACE
from felt.storage.redis.store import RedisStore
from felt.storage.redis.users import OWNER, USERS
from felt.storage.store import StoreDownError
from felt_house.broker import start_broker, wait_for_broker
from felt_house.folder import BrokerKind, DataFolder
from support.needs import program

SHARD, LOG, VAULT = keys.shard(12), keys.table_log("t-1200001"), keys.vault("t-1200001")
ALL = set(USERS) - {OWNER}

# Who may read, add to, trim and delete each stream.
RIGHTS = {
    VAULT: [{"dealer"}] * 4,
    keys.vault("t-1"): [{"dealer"}] * 4,
    LOG: [ALL - {"bank"}, {"dealer"}, {"dealer", "archiver"}, {"dealer"}],
    SHARD.key("refusals:t-1200001"): [ALL - {"bank"}, {"dealer"}, {"dealer"}, {"dealer"}],
    SHARD.feed: [ALL, {"dealer"}, {"dealer"}, {"dealer"}],
    SHARD.commands: [ALL - {"bank", "edge"}, {"dealer", "edge"}, {"dealer"}, {"dealer"}],
    keys.LEDGER: [ALL - {"dealer", "edge"}, {"bank"}, {"bank", "archiver"}, {"bank"}],
    SHARD.credits: [ALL - {"edge"}, {"bank"}, {"bank"}, {"bank"}],
    keys.REQUESTS: [ALL - {"dealer", "edge"}, {"bank", "edge"}, {"bank"}, {"bank"}],
    keys.ADMIN: [ALL - {"dealer", "edge"}, {"bank"}, {"bank"}, {"bank"}],
    keys.ANSWERS: [ALL - {"dealer"}, {"bank"}, {"bank"}, {"bank"}],
    "another program's": [set()] * 4,
}


@pytest.fixture
async def note(broker, tmp_path):
    if broker == "redis":
        program("redis-server")
    child, note = await start_broker(DataFolder(tmp_path), BrokerKind(broker), "warning")
    try:
        await wait_for_broker(note.url, child.check_started)
        yield note
    finally:
        await child.stop()


@pytest.fixture
def who_may(note):
    def may(client, *command):
        try:
            client.execute_command(*command)
        except redis.ResponseError as error:
            if isinstance(error, redis.exceptions.NoPermissionError) or any(
                words in str(error)
                for words in (
                    "NOPERM",
                    "can't access",
                    "can't run",
                    "ACL failure",
                    "not offer",
                    "unknown command",
                )
            ):
                return False
            raise
        return True

    assert len(set(note.passwords.values())) == len(USERS)
    clients = {user: redis.Redis.from_url(note.url_of(user), protocol=2) for user in ALL}
    return lambda *command: {user for user, client in clients.items() if may(client, *command)}


async def test_a_refusal_says_how_to_renew_the_users_of_an_older_release(note):
    async with RedisStore(note.url_of("reader")) as store:
        with pytest.raises(StoreDownError, match=r"NOPERM.*\w\. Check .*'felt redis-users FOLDER'.*ACL LOAD"):
            await store.length(VAULT)


def test_each_user_has_just_its_own_rights_in_a_script_as_outside_one(who_may):
    for key, rights in RIGHTS.items():
        commands = [
            ("XRANGE", key, "-", "+"),
            ("XADD", key, "*", "a", "b"),
            ("XTRIM", key, "MAXLEN", 0),
            ("DEL", key),
        ]
        for command, users in zip(commands, rights, strict=True):
            assert who_may(*command) == users, command
            script = ("EVAL", "return redis.call(unpack(ARGV))", 0, *command)
            assert who_may(*script) == users - {"reader", "groups"}, script
        assert who_may("SET", key, "", "PX", 1) == rights[3]
        who_may("DEL", key)
    assert who_may("XREAD", "STREAMS", SHARD.feed, VAULT, 0, 0) == {"dealer"}
    for writer in (SHARD, keys.BANK):
        assert who_may("HGETALL", writer.state) == ALL
        assert who_may("HGETALL", writer.archived) == ALL
        assert who_may("HSET", writer.state, "halted", "x") == {writer.role}
    assert who_may("HGETALL", PLACE) == ALL - {"dealer"}
    who_may("XADD", VAULT, "*", "a", "b")
    assert who_may("RENAME", VAULT, keys.BANK.key("copy")) == set()
    for command in [("FLUSHALL",), ("CONFIG", "GET", "dir"), ("ACL", "LIST"), ("SLOWLOG", "GET")]:
        assert who_may(*command) == set(), command
