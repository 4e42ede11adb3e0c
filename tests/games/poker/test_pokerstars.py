"""A player's hands as the text of PokerStars."""

import re
from collections import Counter
from urllib.parse import unquote
from warnings import catch_warnings

import pytest
from msgspec.structs import replace
from pokerkit import HandHistory

from felt.cards import parse_cards
from felt.engine.tournament.events import LevelSet
from felt.games.poker.pokerstars import HandWriter
from felt.games.poker.pokerstars_words import described, escaped, roman
from felt.games.poker.ranking import best_hand
from support.cash import check_down, hand
from support.poker_evenings import (
    CASES,
    cases_in,
    evening,
    freezeouts,
    odd_chips,
    of_type,
    seen_by,
    settled_rounds,
    stacks_of,
    with_viewers,
)

ODD_NAMES = [
    *("a: folds", "a (5 in chips)", "a [As Ks]", "Dealt to a", "Seat 1", "Hand #1", "PokerStars a"),
    *("*** SUMMARY ***", "a collected 9", "a%3A folds", "a", "Zoë  O'Neil"),
]
CARD = re.compile(r"\b[2-9TJQKA][shdc]\b")


def dated(at):
    return "2027/01/15 08:00:00 UTC [2027/01/15 03:00:00 ET]"


def written(events, room="room", title="cash-1"):
    return HandWriter(room, title, dated).write(events)


def pokerkit_reads_otherwise(events):
    """Its parser takes a post in second place for the big blind."""
    (dealt,) = of_type(events, "dealt")
    posts = {post.seat for post in of_type(events, "posted") if post.out_of_turn}
    return "a short blind" in cases_in(events) or dealt.hands[1].seat in posts


def check_with_pokerkit(rounds):
    text = "\n\n\n".join(map(written, rounds))
    with catch_warnings(action="ignore"):
        for events, history in zip(rounds, HandHistory.from_pokerstars(text, error_status=True), strict=True):
            *_, end = history
            ours, theirs = (
                stacks_of(events),
                dict(zip(map(unquote, history.players), end.stacks, strict=True)),
            )
            assert theirs.keys() == ours.keys()
            assert all(abs(ours[name] - theirs[name]) <= odd_chips(events) for name in ours), written(events)


def test_pokerkit_reads_500_hands_to_the_same_stacks():
    rounds = [events for seed in range(4) for events in with_viewers(evening(seed, 130))]
    rounds = [events for events in rounds if not pokerkit_reads_otherwise(events)]
    assert len(rounds) >= 500 and {case for events in rounds for case in cases_in(events)} == CASES
    check_with_pokerkit(rounds)


def test_no_name_forges_a_line_or_becomes_another():
    rounds = [e for e in with_viewers(evening(1, 60, ODD_NAMES, seats=9)) if not pokerkit_reads_otherwise(e)]
    assert {name for events in rounds for name in stacks_of(events)} == set(ODD_NAMES)
    check_with_pokerkit(rounds)


@pytest.mark.parametrize("name", ["Mary Ann", "ann_99", "O'Neil", "Zoë", "李雷", "Seaton", "🦊 fox"])
def test_a_harmless_name_stays_as_it_is(name):
    assert escaped(name) == name


def stacks_by_adding_up(text):
    """From the amounts alone, for the hands that PokerKit's parser cannot read."""
    play, summary = text.split("*** SUMMARY ***")
    stacks = {name: int(chips) for name, chips in re.findall(r"Seat \d: (\w+) \((\d+) in chips\)", play)}
    pot, bets, won = 0, Counter(), Counter()
    for line in play.splitlines():
        if re.match(r"\*\*\* (FLOP|TURN|RIVER)", line):
            bets.clear()
        elif paid := re.fullmatch(
            r"(\w+): (posts [a-z ]+|calls|bets|raises \d+ to) (\d+)( and is all-in)?", line
        ):
            name, verb, chips, all_in = paid.groups()
            chips = int(chips) - (bets[name] if "raises" in verb else 0)
            bets[name] += 0 if "ante" in verb else chips
            stacks[name], pot = stacks[name] - chips, pot + chips
            assert bool(all_in) == (stacks[name] == 0), text
        elif back := re.fullmatch(r"Uncalled bet \((\d+)\) returned to (\w+)", line):
            stacks[back[2]], pot = stacks[back[2]] + int(back[1]), pot - int(back[1])
        elif share := re.match(r"(\w+) collected (\d+) from", line):
            won[share[1]] += int(share[2])
    summed_up = re.findall(r"Seat \d: (\w+) .*(?:won|collected) \((\d+)\)", summary)
    assert f"Total pot {pot} " in summary and won == {name: int(chips) for name, chips in summed_up}, text
    return {name: chips + won[name] for name, chips in stacks.items()}


@pytest.mark.parametrize("rules", [{"base": "omaha"}, {"ante": 3}, {"base": "omaha", "big_blind_ante": 25}])
def test_the_amounts_add_up_and_the_cards_are_just_those_that_the_player_saw(rules):
    for events in with_viewers(evening(7, 100, **rules)):
        text = written(events)
        assert stacks_by_adding_up(text) == stacks_of(events), text
        held = [*of_type(events, "dealt")[0].hands, *of_type(events, "turned"), *of_type(events, "showed")]
        assert set(CARD.findall(text)) == {card for each in held for card in each.cards} - {"??"}
        assert ("Omaha Pot Limit" in text) == ("base" in rules)


def test_a_tournament_keeps_its_number_and_ends_with_the_places():
    writer, numbers = HandWriter("room", "freezeout-1", dated), []
    for rounds in freezeouts(1, 3, ante=2):
        winner = of_type(rounds[-1], "placed")[-1].name
        # As if a round of nothing but talk had come between each two hands.
        spaced = [[replace(e, round=2 * e.round) for e in seen_by(winner, events)] for events in rounds]
        texts = list(map(writer.write, spaced))
        assert list(map(stacks_by_adding_up, texts)) == list(map(stacks_of, rounds))
        (number,) = {re.search(r"Tournament #(\d+), 150\+0 Hold'em No Limit", text)[1] for text in texts}
        assert "Level I (5/10)" in texts[0] and "".join(texts).count("finished the tournament in") == 3
        assert f"{winner} wins the tournament and receives 600 " in texts[-1]
        numbers.append(number)
    assert len(set(numbers)) == 3


def test_the_tables_of_a_tournament_share_its_number_and_follow_its_levels():
    ((opened, *rest),) = with_viewers(evening(0, 1))
    rules = opened.start.rules.model_copy(update={"tournament": True, "entry": 70})

    def heading(table, *levels):
        writer = HandWriter("room", table, dated)
        writer.note_level([LevelSet(level=level, small_blind=5, big_blind=10) for level in levels])
        text = writer.write([replace(opened, start=replace(opened.start, table=table, rules=rules)), *rest])
        return re.search(r"Tournament #(\d+), 70\+0 .* Level (\w+) .*\nTable '\1 (\d)'", text).groups()

    number = heading("tournament-1")[0]
    assert heading("tournament-1") == (number, "I", "1")
    assert heading("tournament-1.2", 2, 4) == (number, "IV", "2")
    assert heading("tournament-2")[0] != number


def test_a_hands_number_tells_apart_rooms_tables_and_rounds_even_within_a_second():
    rounds = [[replace(e, at=1_800_000_000_000) for e in events] for events in with_viewers(evening(0, 5))]
    moved = [[replace(e[0], start=replace(e[0].start, table="test-2")), *e[1:]] for e in rounds]
    texts = [written(events, room) for events in rounds + moved for room in ("one", "other")]
    numbers = {int(re.search(r"#(\d+):", text)[1]) for text in texts}
    assert len(numbers) == 20 and max(numbers) < 2**63


def test_a_hand_reads_as_trackers_expect():
    holes = ["As Ad", "Ks Kd", "7c 2d", "Qs Qd"]
    played = hand(holes, "3h 8h Jc 9d 4s", "call 50 call call call 900 call fold", [50, 1000, 300, 1000])
    (events,) = settled_rounds(check_down(played).log)
    assert written(seen_by("nobody", events)) is None
    assert written(seen_by("p2", events)).splitlines()[1:] == [
        "Table 'cash-1' 9-max (Play Money) Seat #4 is the button",
        "Seat 1: p0 (50 in chips)",
        "Seat 2: p1 (1000 in chips)",
        "Seat 3: p2 (300 in chips)",
        "Seat 4: p3 (1000 in chips)",
        "p0: posts small blind 5",
        "p1: posts big blind 10",
        "*** HOLE CARDS ***",
        "Dealt to p2 [7c 2d]",
        "p2: calls 10",
        "p3: raises 40 to 50",
        "p0: calls 45 and is all-in",
        "p1: calls 40",
        "p2: calls 40",
        "*** FLOP *** [3h 8h Jc]",
        "p1: bets 900",
        "p2: calls 250 and is all-in",
        "p3: folds",
        "Uncalled bet (650) returned to p1",
        "*** TURN *** [3h 8h Jc] [9d]",
        "*** RIVER *** [3h 8h Jc 9d] [4s]",
        "*** SHOW DOWN ***",
        "p1: shows [Ks Kd] (a pair of Kings)",
        "p2: shows [7c 2d] (high card Jack)",
        "p0: shows [As Ad] (a pair of Aces)",
        "p1 collected 500 from side pot",
        "p0 collected 200 from main pot",
        "*** SUMMARY ***",
        "Total pot 700 Main pot 200. Side pot 500. | Rake 0",
        "Board [3h 8h Jc 9d 4s]",
        "Seat 1: p0 (small blind) showed [As Ad] and won (200) with a pair of Aces",
        "Seat 2: p1 (big blind) showed [Ks Kd] and won (500) with a pair of Kings",
        "Seat 3: p2 showed [7c 2d] and lost with high card Jack",
        "Seat 4: p3 (button) folded on the Flop",
    ]


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("As Ks Qs Js Ts", "a Royal Flush"),
        ("As 2s 3s 4s 5s", "a straight flush, Ace to Five"),
        ("6s 6d 6h 2c 2d", "a full house, Sixes full of Deuces"),
        ("9s 2s 3s 4s 5s", "a flush, Nine high"),
        ("As 5d 5h Ac 2d", "two pair, Aces and Fives"),
    ],
)
def test_a_hand_is_named_as_pokerstars_names_it(cards, words):
    assert described(best_hand(parse_cards(cards))) == words


def test_levels_are_roman():
    assert list(map(roman, (1, 4, 19, 48, 94, 400))) == ["I", "IV", "XIX", "XLVIII", "XCIV", "CCCC"]
