"""A view belongs to a person, whichever seats they had and whoever else had them."""

import json
import re
from itertools import groupby

import pytest

from felt.base.errors import BadInputError, FeltError
from felt.base.records import encode
from felt.engine.commands import Leave, Remove
from felt.engine.events import Departure
from felt.engine.registry import installed
from felt.engine.views import view
from felt.storage.archive.archiver import Archiver
from felt_cli.viewpoints import PersonView
from support.histories import Regulars, folder_store, in_process
from support.plug_ins import high_card
from support.restless import Reader, Restless
from support.tables import Played, replayed

NAMES = ("Ann", "bob", "cy")
SECTIONS = {"short": {"base": "vegas", "decks": 1}}
CARD = re.compile(r"\b[2-9TJQKA][shdc]\b")


def cards_in(value):
    return set(CARD.findall(value if isinstance(value, str) else json.dumps(value)))


def sightings(log, public):
    """For each name, the cards that they saw at each event at which they were present.

    It is worked out from the JSON alone: what a spectator saw, and whatever is marked with their name.
    """
    saw = {name: {} for name in NAMES}
    for _, pairs in groupby(zip(log, public, strict=True), lambda pair: pair[0]["round"]):
        pairs = list(pairs)
        present = {seated["name"] for seated in pairs[0][0]["seats"]}
        for index, (event, _) in enumerate(pairs):
            if event["type"] == "joined":  # who is sent the round so far
                present.add(event["name"])
            for name in present:
                for whole, shown in pairs[: index + 1]:
                    parts = [whole, *whole.get("hands", ())]
                    own = [part for part in parts if part.get("owner", part.get("name")) == name]
                    saw[name][whole["seq"]] = cards_in(shown) | cards_in(own)
            if event["type"] == "left":
                present.discard(event["name"])
    return saw


async def seat_by_round(room, table, log):
    rounds = range(1, log[-1]["round"] + 1)
    return {number: await room.lines("export", *table, "--seat", 0, "--round", number) for number in rounds}


@pytest.fixture
def outside_game():
    with installed(high_card()):
        yield


@pytest.mark.long("omaha")
@pytest.mark.parametrize(
    "rules", ["holdem", "cash", "omaha", "freezeout", "duel-blind", "short", "high-card"]
)
async def test_no_view_holds_a_card_that_its_player_never_saw(rules, tmp_path, capsys, outside_game):
    async with folder_store(tmp_path / "room", "embedded") as store:
        async with Restless(store, dict.fromkeys(NAMES, rules), SECTIONS) as players:
            await players.play(14, moves=4)
        room, table = Reader(store, tmp_path / "archive", capsys), ("--table", f"{rules}-1")
        log, public = await room.lines("export", *table), await room.lines("export", *table, "--public")
        saw, joins = sightings(log, public), [event for event in log if event["type"] == "joined"]
        assert len({event["name"] for event in joins if event["seat"] == 0}) > 1

        pending = (await room.json("verify", *table))["pending"]
        live = {name: await room.text("export", *table, "--name", name.upper()) for name in NAMES}
        live_seat = await seat_by_round(room, table, log)
        await Archiver(store, tmp_path / "archive", keep=1).move()
        assert await store.length(f"felt:{{0}}:table:{rules}-1") < len(log) / 2
        for name, exported in live.items():
            assert await room.text("export", *table, "--name", name) == exported
            seen = {event["seq"]: cards_in(event) for event in map(json.loads, exported.splitlines())}
            assert {seq: cards for seq, cards in seen.items() if cards} == {
                seq: cards for seq, cards in saw[name].items() if cards
            }
            (path := tmp_path / "view.jsonl").write_text(exported)
            replay = json.loads(await in_process(capsys, "replay", path, "--json"))
            verify = json.loads(await in_process(capsys, "verify", path, "--json"))
            assert replay["rounds"] > 0 and "unchecked" not in replay
            assert verify["verified"] > 0 and verify["pending"] <= pending
            assert all("No card of the hand" in note for note in verify["notes"] if "Not proven" in note)
            for told in (await room.text("replay", *table, "--name", name)).split("\nRound ")[1:]:
                number = int(told.partition(":")[0])
                known = [cards for seq, cards in saw[name].items() if log[seq - 1]["round"] == number]
                assert known and cards_in(told) <= set().union(*known)

        assert (await room.json("replay", *table, "--public"))["rounds"] > 0
        assert await room.lines("export", *table, "--seat", 0) == public
        assert await seat_by_round(room, table, log) == live_seat
        for number, events in groupby(log, lambda event: event["round"]):
            opened, *rest = events
            sitters = [*opened["seats"], *(event for event in rest if event["type"] == "joined")]
            names = {sitter["name"] for sitter in sitters if sitter["seat"] == 0}
            for event in live_seat[number]:
                shown = cards_in(public[event["seq"] - 1])
                for name in names:
                    assert cards_in(event) <= shown | saw[name].get(event["seq"], set())
            for name in [event["name"] for event in rest if event["type"] == "settled"][:1]:
                known = set().union(*(saw[name].get(event["seq"], ()) for event in rest))
                assert cards_in(await room.json("state", *table, "--round", number, "--name", name)) <= known


async def test_a_seat_that_an_early_round_lacked_has_its_players_cards(tmp_path, capsys):
    names = dict.fromkeys(["ann", "bob", "cy", "di"], "holdem")
    async with folder_store(tmp_path / "room", "embedded") as store:
        async with Regulars(store, dict(list(names.items())[:2]), {"holdem": {"seats": 2}}) as players:
            await players.play(2, moves=1)
        async with Regulars(store, {}) as players:
            await players.play(players.rounds + 2, moves=1)
        async with Regulars(store, names) as players:
            await players.play(players.rounds + 3, moves=1)
        room = Reader(store, tmp_path / "archive", capsys)
        log = await room.lines("export", "--table", "holdem-1", "--seat", 3)
        hands = [hand for event in log if event["type"] == "dealt" for hand in event["hands"]]
        assert {hand["name"] for hand in hands if "??" not in hand["cards"]} == {"di"}
        with pytest.raises(FeltError, match="no seat 9; the seats are 0 to"):
            await room.text("export", "--table", "holdem-1", "--seat", 9)
        for command in ("export", "state"):
            with pytest.raises(BadInputError, match="no player 'anne'; did you mean 'ann'"):
                await room.text(command, "--table", "holdem-1", "--name", "anne")
        with pytest.raises(BadInputError, match="In round 1 of holdem-1: There is no player 'di'"):
            await room.text("state", "--table", "holdem-1", "--round", 1, "--name", "di")
        with pytest.raises(BadInputError, match="only one of"):
            await room.text("export", "--table", "holdem-1", "--name", "di", "--seat", 3)
        assert re.findall(r"(\w+) is dealt", await room.text("replay", "--name", "DI")) == ["di"]


def test_a_view_ends_where_its_player_left_though_that_began_the_deal():
    played = Played(base="holdem").sit("ann", "bob", "cy")
    played.ready(0, 1)
    assert "dealt" in [event.type for event in played.do(Leave(2, 99))]
    seen = PersonView("cy").seen(played.log)
    assert (seen[-1].type, replayed(seen)) == ("left", 0)


def test_the_view_of_one_whose_removal_ends_a_tournament_replays():
    played = Played(base="freezeout").sit("ann", "bob", players=2)
    played.ready(0, 1)
    played.move("fold")
    played.do(Leave(1, reason=Departure.KICKED)), played.do(Remove(1))
    assert replayed(PersonView("bob").seen([e for e in played.log if e.round == 2])) == 0


async def test_a_seat_in_a_file_of_hands_is_no_one_players_if_they_changed_places(tmp_path, capsys):
    hand = """[{}]
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
players = {}
actions = ["d dh p1 {}", "d dh p2 {}", "p2 f"]
"""
    first, second = (
        hand.format(1, ["ann", "bob"], "AsKs", "2c3c"),
        hand.format(2, ["bob", "ann"], "4d5d", "AhKh"),
    )
    (path := tmp_path / "hands.phhs").write_text(first + second)
    assert cards_in(await in_process(capsys, "replay", path, "--seat", 0)) == set()
    assert cards_in(await in_process(capsys, "replay", path, "--seat", 0, "--round", 2)) == {"4d", "5d"}
    assert cards_in(await in_process(capsys, "replay", path, "--name", "Ann")) == {"As", "Ks", "Ah", "Kh"}


async def told_publicly(played, path, capsys):
    lines = [encode(view(event, None)) for event in played.log]
    path.write_bytes(b"\n".join(lines)[:-1] + b',"end":true}')
    return (await in_process(capsys, "replay", path)).splitlines()[-1]


async def test_a_round_that_turns_on_a_hidden_card_is_said_to_be_unchecked(tmp_path, capsys):
    mucked = ('for step in ("move", "show", "settle")', 'for step in ("move", "settle")')
    with installed(high_card(mucked)):
        verdicts = set()
        for cards in ("2c Ac", "Ac 2c"):  # any two stand-ins give the same winner in both
            played = Played(cards, base="high-card").sit("ann", "bob")
            played.ready(0, 1)
            played.move("keep"), played.move("keep")
            verdicts.add((await told_publicly(played, tmp_path / "log.jsonl", capsys)).split(": ")[1])
    assert "1 round told but not checked, for want of cards that stay hidden here." in verdicts
