"""`felt export` of a room's poker, as PHH and as the text of PokerStars."""

import json
import re
from datetime import UTC, datetime
from warnings import catch_warnings

import pytest
from msgspec.structs import replace
from pokerkit import HandHistory

from felt.base.errors import BadInputError, FeltError
from felt.messages.kinds import OwnTable
from felt.storage.archive.archiver import Archiver
from felt_cli.hand_histories import _dated
from support.histories import Regulars, folder_store, in_process
from support.restless import Reader

STARS = "export", "--format", "pokerstars"


class Private(Regulars):
    """The first opens a private table, and the others join it."""

    def joins(self):
        secret = next((state.name for state in self.tables if state.opener), None)
        for join in super().joins():
            if secret is None:
                yield replace(join, own=OwnTable(rule_set=self._menu.rules[join.rules], private=True))
                return
            yield replace(join, table=secret)


async def test_a_players_hands_come_from_every_poker_table_and_its_archive(tmp_path, capsys):
    async with folder_store(tmp_path / "room", "embedded") as store:
        for players, rules in (
            (Regulars, "cash"),
            (Regulars, "omaha"),
            (Regulars, "vegas"),
            (Private, "cash"),
        ):
            async with players(store, {"Ann": rules, "bob": rules}) as playing:
                await playing.play(playing.rounds + 6, moves=20)
                await playing.leave()
                while any(state.seats for state in playing.tables):  # until the hand in play is over
                    playing._seats = {}
                    await playing.step(moves=0)
                (*secrets,) = (state.name for state in playing.tables if state.opener)
        await Archiver(store, tmp_path / "archive", keep=1).move()
        room = Reader(store, tmp_path / "archive", capsys)

        whole, parts = await room.text(*STARS, "--name", "ANN"), {}
        for table in ("cash-1", "omaha-1", *secrets):
            parts[table] = text = await room.text(*STARS, "--name", "ann", "--table", table)
            log = await room.lines("export", "--table", table)
            stacks = [e["chips"] for e in log if e["type"] == "settled" and e["name"] == "Ann"]
            assert text in whole and text.count("Dealt to Ann [") == text.count("Dealt to") == len(stacks) > 3
            (path := tmp_path / "hands.phhs").write_text(
                await room.text("export", "--table", table, "--format", "phh")
            )
            replay = json.loads(await in_process(capsys, "replay", path, "--json"))
            assert [hand["verdict"] for hand in replay["hands"]] == ["complete"] * len(stacks)
            assert ('variant = "PO"' in path.read_text()) == ("Omaha" in text) == (table == "omaha-1")
            if table != "omaha-1":
                with catch_warnings(action="ignore"):
                    hands = HandHistory.from_pokerstars(text, error_status=True)
                    assert [list(hand)[-1].stacks[hand.players.index("Ann")] for hand in hands] == stacks
        assert len(whole) == sum(map(len, parts.values()))
        assert "Table 'cash-private'" in whole and secrets[0] not in whole
        assert len(set(numbers := re.findall(r"Hand #(\d+)", whole))) == len(numbers)
        one = await room.text(*STARS, "--name", "ann", "--table", "cash-1", "--round", 2)
        assert one.count("Hand #") == 1 and one in whole

        with pytest.raises(BadInputError, match="no player 'anne'; did you mean 'Ann'"):
            await room.text(*STARS, "--name", "anne")
        for file_format in ("phh", "pokerstars"):
            with pytest.raises(FeltError, match="for poker, and vegas-1 plays blackjack"):
                await room.text("export", "--format", file_format, "--name", "ann", "--table", "vegas-1")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--format phh", "Give --table"),
        ("--format pokerstars --table cash-1", "give --name"),
        ("--format pokerstars --name ann --round 2", "give --table NAME with --round"),
        ("--format csv", "--out DIR"),
        ("--format csv --out tables --seat 0", "no --round or --seat"),
        ("--format csv --out tables --public", "no --public"),
        ("--table cash-1 --out tables", "--out is for --format csv"),
    ],
)
async def test_flags_that_do_not_suit_the_format_are_refused(flags, words, capsys):
    with pytest.raises(BadInputError, match=words):
        await in_process(capsys, "export", *flags.split())


def test_a_hand_is_dated_in_new_york_too_with_its_summer_time():
    winter, summer = (int(datetime(2027, month, 15, 2, tzinfo=UTC).timestamp() * 1000) for month in (1, 7))
    assert _dated(winter) == "2027/01/15 02:00:00 UTC [2027/01/14 21:00:00 ET]"
    assert _dated(summer) == "2027/07/15 02:00:00 UTC [2027/07/14 22:00:00 ET]"
