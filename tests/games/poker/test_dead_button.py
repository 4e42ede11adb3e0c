"""Nobody dodges or misses a blind."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from felt.engine import commands as c
from felt.engine.menu import build_rules
from felt.games.poker import seating
from felt.games.poker.blinds import Lineup, everybody_in
from support.cash import story
from support.comings import Room, come_and_go
from support.proofs import Parlour, checked
from support.tables import Played, replayed, through_json


class Cash(Played):
    """Players are letters. The first hand has been played, with the button on A."""

    def __init__(self, names, base="cash", **rules):
        super().__init__(base=base, min_buy_in=1, **rules)
        self.shoe.pick = lambda seats: seats[0]
        self.sit(*names, chips=500).hand()

    def ask(self, command, name, *more):
        self.do(command(next(o.seat for o in self.state.seats.values() if o.name == name), 0, *more))
        return self

    def deal(self):
        """Such as "CDA C5 D10": who is dealt in, from the button's left, and what they post."""
        events = self.do(c.StartRound())
        names = {hand.seat: hand.name for e in events if e.type == "dealt" for hand in e.hands}
        posts = [f"{names[e.seat]}{e.amount}{'!' * e.out_of_turn}" for e in events if e.type == "posted"]
        return " ".join(["".join(names.values()), *posts])

    def hand(self):
        dealt = self.deal()
        while self.state.play:
            self.move("fold") if self.state.turn else self.do(c.EndShowing())
        return dealt

    def hands(self, count):
        return [self.hand() for _ in range(count)]


def test_when_the_big_blind_goes_the_small_blind_and_then_the_button_are_dead():
    table = Cash("ABCDE").ask(c.Leave, "C")
    assert table.hands(3) == ["DEAB D10", "DEAB D5 E10", "EABD E5 A10"]
    assert [line for line in story(table) if "button" in line or "Nobody" in line][1:4] == [
        "B has the button, and the blinds are 5/10.",
        "Nobody posts the small blind.",
        "The button is dead, so B acts last, and the blinds are 5/10.",
    ]


def test_when_the_small_blind_goes_the_last_to_act_is_so_again():
    assert Cash("ABCDE").ask(c.Leave, "B").hands(2) == ["CDEA C5 D10", "DEAC D5 E10"]


@pytest.mark.parametrize(("gone", "hand"), [("A", "BC C5 B10"), ("B", "AC C5 A10"), ("C", "AB B5 A10")])
def test_the_big_blind_moves_on_when_three_become_two(gone, hand):
    assert Cash("ABC").ask(c.Leave, gone).hand() == hand


def test_a_third_player_comes_in_by_the_big_blind_wherever_they_sit():
    assert Cash("AB").sit("C").hands(2) == ["BCA B5 C10", "CAB C5 A10"]
    table = Cash("AB")
    assert [table.hand(), *table.sit("C").hands(2)] == ["AB B5 A10", "BA A5 B10", "BCA B5 C10"]


def test_a_newcomer_waits_for_the_big_blind():
    table = Cash("ABCD").sit("E")
    assert table.hands(2) == ["CDAB C5 D10", "DEABC D5 E10"]
    assert [event.waiting for event in table.log if event.type == "dealt"] == [(), (4,), ()]


def test_a_newcomer_may_post_a_live_blind_and_keeps_the_option():
    table = Cash("ABCD").sit("E").ask(c.SitIn, "E", True)
    assert table.deal() == "CDEAB C5 D10 E10!"
    assert (table.state.turn.seat, table.state.turn.actions) == (4, ("fold", "check", "raise"))


def test_nobody_posts_into_the_small_blind_or_the_button():
    table = Cash("ABCDE").ask(c.Leave, "C").sit("F").ask(c.SitIn, "F", True)
    assert table.hands(3) == ["DEAB D10", "DEAB D5 E10", "EABFD E5 A10 F10!"]


def test_sitting_out_costs_nothing_until_a_blind_goes_by():
    table = Cash("ABCDE").ask(c.SitOut, "A")
    assert [table.hand(), table.ask(c.SitIn, "A").hand()] == ["CDEB C5 D10", "DEABC D5 E10"]
    assert table.ask(c.SitOut, "A").hand() == "EBCD E5 B10"
    assert ["A" in hand for hand in table.ask(c.SitIn, "A").hands(4)] == [False, False, False, True]


def test_one_who_misses_only_the_small_blind_waits_too():
    table = Cash("ABCD").ask(c.SitOut, "C")
    assert [table.hand(), *table.ask(c.SitIn, "C").hands(2)] == ["DAB D10", "DAB D5 A10", "ABD A5 B10"]


def test_one_who_comes_back_to_a_lone_player_takes_the_big_blind():
    assert Cash("AB").ask(c.Leave, "B").sit("C").hands(2) == ["CA A5 C10", "AC C5 A10"]


def test_a_change_of_seats_does_not_bring_the_big_blind_twice_running():
    table = Cash("ABC").ask(c.Leave, "C").sit("D", "C")
    assert table.hands(2) == ["AB B5 A10", "BA A5 B10"]
    assert Cash("AB").ask(c.Leave, "B").sit("B").hand() == "AB B5 A10"


def test_a_game_that_starts_again_deals_everybody_in():
    table = Cash("AB").ask(c.SitOut, "A").ask(c.SitOut, "B").sit("C", "D", "E")
    assert table.hands(2) == ["ECD E5 C10", "CDE C5 D10"]


def test_the_pot_limit_counts_a_dead_small_blind():
    table = Cash("ABCD", base="omaha").ask(c.Leave, "C")
    assert (table.deal(), table.state.turn.max_to) == ("DAB D10", 35)


def random_evening(seed):
    chance = Random(seed)
    seats, churn = chance.choice([2, 3, 4, 6, 9]), chance.choice([1, 3, 8])
    table = Played(seed=seed, base="cash", seats=seats, min_buy_in=1)
    for _ in range(50):
        for _ in range(chance.randint(0, churn)):
            come_and_go(table, chance, seats)
        if table.table.enough_are_ready():
            table.do(c.StartRound())
        while table.state.play:
            if turn := table.state.turn:
                table.move(chance.choice(["fold", "fold", *turn.actions]), min(turn.max_to, turn.min_to + 30))
            else:
                table.do(c.EndShowing())
    return table.log


def deals(log):
    """For each hand: sittings by seat, the seats that wanted a hand, those that got one, and the blinds."""
    sittings, chips, out, is_first = {}, {}, set(), True
    for index, event in enumerate(log):
        if event.type in ("joined", "bought", "settled"):
            sittings[event.seat], chips[event.seat] = event.sitting, event.chips
        if event.type == "left":
            del sittings[event.seat]
            is_first |= not sittings
        if event.type in ("sat_out", "sat_in", "left"):
            out = out | {event.seat} if event.type == "sat_out" else out - {event.seat}
        if event.type == "dealt":
            posts = [e for e in log[index : index + 40] if e.type == "posted" and e.round == event.round]
            wanting = {seat for seat in sittings if chips[seat] and seat not in out}
            yield dict(sittings), wanting, event, posts, is_first
            is_first = False


def check_blinds(log):
    """A player's share of the blinds, told from the log alone. It yields the cases that it meets.

    A big blind, in turn or posted, buys a ticket. The ticket is good until the big blind next comes to that
    seat or goes by it, and one who bought it in turn must also pay the small blind in the next hand.
    Only a game in which no player has a ticket gives them away.
    """
    tickets, last_seat, last_name, last_sitting = set(), None, None, None
    for sittings, wanting, dealt, posts, is_first in deals(log):
        names = {hand.seat: hand.name for hand in dealt.hands}
        (big,) = [post.seat for post in posts if post.kind == "big_blind" and not post.out_of_turn]
        small = [post.seat for post in posts if post.kind == "small_blind"]
        bought = {post.seat for post in posts if post.kind == "big_blind"}
        assert len(names) >= 2
        assert sorted([*names, *dealt.waiting]) == sorted(wanting)
        holders = {seat for seat in wanting if sittings[seat] in tickets}
        assert holders <= names.keys(), "one who has paid is kept waiting"
        assert not holders & (bought - {big}), "one who has paid is made to post"
        if not is_first:
            assert names[big] != last_name, "the big blind twice running"
            passed = {(last_seat + step) % 9 for step in range(1, (big - last_seat - 1) % 9 + 1)}
            assert len(holders) == 1 or not holders & passed, "the big blind skips a player"
            skipped = (wanting - holders) & passed
            assert len(skipped) <= 1 and {name_at(log, dealt, seat) for seat in skipped} <= {last_name}
            tickets -= {sittings[seat] for seat in passed - set(small) if seat in sittings}
            if last_sitting not in [sittings[seat] for seat in small]:
                assert last_sitting not in [sittings[seat] for seat in names], "a small blind is dodged"
                tickets.discard(last_sitting)
        for seat in names.keys() - holders - bought if holders else ():
            # Who paid the last big blind and changed seats still owes only the small, and pays it here.
            assert (len(wanting), names[seat], small) == (2, last_name, [seat]), "a free hand"
            yield "a return to heads-up"
        tickets |= {sittings[seat] for seat in names}
        last_seat, last_name, last_sitting = big, names[big], sittings[big]
        cases = {
            "a wait": dealt.waiting,
            "a post": len(bought) > 1,
            "a dead small blind": not small,
            "a dead button": dealt.positions.button not in names,
            "heads-up with others waiting": len(names) == 2 and dealt.waiting,
            "a restart": not (holders or is_first),
            "a lone player": len(holders) == 1,
        }
        yield from (case for case, is_met in cases.items() if is_met)


def name_at(log, dealt, seat):
    return next(e.name for e in reversed(log[: dealt.seq]) if e.type == "joined" and e.seat == seat)


@pytest.mark.long("1000")
@pytest.mark.parametrize("evenings", [50, 1000])
def test_nobody_is_dealt_in_without_their_share_of_blinds_or_has_the_big_blind_twice_running(evenings):
    met = Counter()
    for seed in range(evenings):
        print("seed", seed)  # pytest shows the last with a failure
        log = random_evening(seed)
        met.update(check_blinds(log))
        met["a bust"] += sum(event.type == "settled" and not event.chips for event in log)
        if seed % 10 == 0:
            replayed(through_json(log, "holdem"))
    assert len(+met) == 9, met


@pytest.mark.parametrize("seed", range(6))
def test_an_honest_dealer_is_never_accused_as_players_come_and_go_and_the_rule_changes(seed):
    room, chance = Room(seed), Random(seed)
    for dead_button in (False, True):
        assert room.play(chance, 30) == []
        room.do(c.ChangeRules(build_rules({"base": "cash", "min_buy_in": 1, "dead_button": dead_button})))
    assert room.play(chance, 10) == []
    assert "failed" not in [verdict.proof for verdict in checked(room.log)]


def one_seat_on(lineup):
    return everybody_in(lineup.order[0], lineup.order)


def keeping_one_waiting(lineup):
    return Lineup([*lineup.order[:2], lineup.order[-1]], lineup.positions)


def with_another_dead_button(lineup):
    return Lineup(lineup.order, replace(lineup.positions, button=8), lineup.posting)


@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        (one_seat_on, "The button belongs at seat"),
        (with_another_dead_button, "do not follow"),
        (keeping_one_waiting, "do not follow"),
    ],
)
def test_a_dealer_who_moves_a_dead_button_wrongly_is_caught(cheat, reason, monkeypatch):
    honest = seating.with_dead_button
    monkeypatch.setattr(seating, "with_dead_button", lambda **facts: cheat(honest(**facts)))
    parlour = Parlour("cash").join("ann", "bob", "cy", "di").play(moves=("fold",))
    parlour.do(c.EndShowing())
    parlour.play(moves=("fold",))
    assert [(v.proof, reason in v.reason) for v in parlour.verdicts("ann")] == [
        ("verified", False),
        ("failed", True),
    ]
