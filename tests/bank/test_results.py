import json
from datetime import datetime
from random import Random

import pytest

from felt.base.errors import BadInputError, FeltError
from felt.messages import keys
from felt.messages.batch import Moment
from felt.messages.kinds import HostOrder, Power
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import History
from felt_bank.books import Books
from felt_bank.ledger import read_entry
from felt_bank.results import THE_HOUSE, Result, Results, evening_start, read_results, settle_up
from felt_cli.typed_times import read_span
from support.histories import Regulars, folder_store, in_process, whole_record

MINUTE, HOUR, FRIDAY = 60_000, 3_600_000, int(datetime(2026, 1, 2, 19).timestamp() * 1000)
NEXT_FRIDAY = FRIDAY + 7 * 24 * HOUR
POKER = ["ann", "bob", "cy"]


class Club(Regulars):
    """Each step takes five minutes."""

    at = FRIDAY

    def now(self):
        self.at += 5 * MINUTE
        return Moment(super().now().clock, self.at)


@pytest.fixture
async def store(tmp_path):
    """Two evenings, a week apart, of poker and of blackjack. Next morning a gift is made, and seats freed."""
    async with folder_store(tmp_path, "redis") as store:
        async with Club(store, {**dict.fromkeys(POKER, "holdem"), "di": "vegas"}) as club:
            await club.play(80, moves=20)
            club.at = NEXT_FRIDAY
            await club.play(100, moves=5)
            club.at += 12 * HOUR
            gift = HostOrder(xid="h", power=Power.GIVE, name="ann", chips=777)
            await club.bank.step([gift], club.now())
            await club.bank.step([HostOrder(xid=n, power=Power.KICK, name=n) for n in POKER], club.now())
        store.ledger = list(map(read_entry, (await whole_record(store, None))[keys.LEDGER]))
        yield store


def stacks_and_worth(ledger, before):
    """Each player's stack, and all their chips but the mint's, worked out from the ledger's start."""
    books, minted = Books(), {}
    for entry in ledger:
        if entry.at < before:
            books.apply(entry)
            minted[entry.name] = minted.get(entry.name, 0) - entry.postings.get("mint", 0)
    return {
        a.name: (
            books.balance(f"seat:{a.sitting and a.sitting.number}"),
            books.purse(a) + books.at_table(a) - minted[a.name],
        )
        for a in books.accounts.values()
    }


async def test_any_span_agrees_with_the_whole_ledger_and_its_poker_adds_up_to_zero(store):
    chance, times, head = Random(0), sorted({entry.at for entry in store.ledger}), len(store.ledger)
    for _ in range(25):
        since, until = sorted(chance.sample(times, 2))
        found = await read_results(History(store), head, None, since, until)
        before, after = (stacks_and_worth(store.ledger, at) for at in (since, until))
        moved = {name: worth - before.get(name, (0, 0))[1] for name, (_, worth) in after.items()}
        assert dict.fromkeys(after, 0) | {each.name: each.net for each in found.players} == moved
        assert [each.at_table for each in found.players] == [after[each.name][0] for each in found.players]
        assert sum(each.net for each in found.players if each.name in POKER) == 0
        assert found.house.net == -moved.get("di", 0)


async def test_the_evening_is_the_latest_run_of_play_and_is_found_without_reading_earlier_ones(store):
    history, head, reads = History(store), len(store.ledger), []
    played = [entry.at for entry in store.ledger if entry.type in ("posted", "settled")]
    start = await evening_start(history, head, None)
    assert start == min(at for at in played if at > NEXT_FRIDAY)
    assert await evening_start(history, head, None, NEXT_FRIDAY) == played[0]
    assert await evening_start(history, head, "duel-1") is None
    history.on_read = reads.append
    await read_results(history, head, None, start)
    assert sum(reads) < head / 2


async def test_results_are_the_same_from_the_archive(store, tmp_path):
    span = len(store.ledger), None, FRIDAY + HOUR, NEXT_FRIDAY + HOUR
    before = await read_results(History(store), *span)
    await Archiver(store, tmp_path / "archive", keep=0).move()
    history = History(store, tmp_path / "archive")
    assert await history.mark(keys.LEDGER) and await history.mark(keys.table_log("holdem-1"))
    assert await read_results(history, *span) == before


async def test_the_command_says_its_span_and_lists_the_house_but_its_json_has_only_players(store, capsys):
    async def results(*flags):
        return await in_process(capsys, "results", "--redis", store.url, *flags)

    text = await results()
    assert text.startswith("The evening, from Fri 2026-01-09 19:") and THE_HOUSE in text and " pays " in text
    players = json.loads(await results("--json", "--since", "2026-01-02"))
    worth = {name: net for name, (_, net) in stacks_and_worth(store.ledger, 2 * NEXT_FRIDAY).items()}
    assert {each["name"]: each["net"] for each in players} == worth
    assert all(p["net"] == p["cash_outs"] + p["at_table"] - p["buy_ins"] for p in players)
    at_poker = await results("--table", "holdem-1")
    assert "ann" in at_poker and "di " not in at_poker and THE_HOUSE not in at_poker
    assert await results("--table", "duel-1") == "Nobody has played at duel-1.\n"
    assert await results("--until", "2025-01-01", "--json") == "[]\n"
    with pytest.raises(FeltError, match="did you mean 'holdem-1'"):
        await results("--table", "holdm-1")


def test_settling_up_squares_everyone_in_few_payments_among_those_who_played_together():
    chance = Random(0)
    for _ in range(200):
        players = []
        for table in "ab":
            nets = [chance.randint(-5, 5) for _ in range(chance.randint(1, 8))]
            players += [
                Result(f"{table}{n}", net, tables={table}) for n, net in enumerate([*nets, -sum(nets)])
            ]
        payments, owed = settle_up(Results(players, Result(THE_HOUSE))), {p.name: p.net for p in players}
        for payer, payee, chips in payments:
            assert chips > 0 and payer[0] == payee[0]
            owed[payer] += chips
            owed[payee] -= chips
        assert not any(owed.values()) and len(payments) < len(players)


def test_one_who_played_at_two_tables_joins_them_in_settling_up():
    players = [Result("ann", 5, tables={"a"}), Result("bob", 0, tables={"a", "b"})]
    assert settle_up(Results(players, Result(THE_HOUSE, -5, tables={"b"}))) == [(THE_HOUSE, "ann", 5)]


NOW = datetime(2026, 1, 3, 1, 0)


@pytest.mark.parametrize(
    ("since", "until", "start", "end"),
    [
        ("19:30", None, "01-02 19:30", None),
        (" 0:15 ", None, "01-03 00:15", None),
        ("7pm", "11:30 PM", "01-02 19:00", "01-02 23:30"),
        ("19:30", "2:00", "01-02 19:30", "01-03 02:00"),
        ("2026-01-01", "2026-01-01", "01-01 00:00", "01-02 00:00"),
        ("2026-01-01 19:30", "23:00", "01-01 19:30", "01-01 23:00"),
        (datetime(2026, 1, 1, 8).astimezone().isoformat(), None, "01-01 08:00", None),
        ("2d", "1h30m", "01-01 01:00", "01-02 23:30"),
        (None, "3h", None, "01-02 22:00"),
    ],
)
def test_times_are_read_as_people_type_them(since, until, start, end):
    span = read_span(since, until, NOW)
    assert [at and f"{datetime.fromtimestamp(at / 1000):%m-%d %H:%M}" for at in span] == [start, end]


@pytest.mark.parametrize("typed", ["", "teatime", "25:00", "2026-13-01", "0001-01-01", "999999999d", "h"])
def test_what_is_no_time_is_refused_with_examples(typed):
    with pytest.raises(BadInputError, match=r"--since .* is not a time; write 19:30"):
        read_span(typed, None, NOW)


def test_a_span_that_ends_before_it_begins_is_refused():
    with pytest.raises(BadInputError, match="not after --since"):
        read_span("1h", "2h", NOW)
