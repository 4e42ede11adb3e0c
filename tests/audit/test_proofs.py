"""An honest dealer, and clients that give seeds and check."""

import json

import pytest

from felt.audit.verdicts import summary
from felt.base.errors import RefusedError
from felt.base.limits import MAX_NAME_BYTES, MAX_REPLY_BYTES, MAX_RULES_NAME_CHARACTERS
from felt.engine.clocks import SEED_SECONDS, Clocks
from felt.engine.commands import ChangeRules, Leave, Seed, Sit, StartRound
from felt.engine.views import view
from felt.events import Proved, Retired, Seeded, Shuffled
from felt.presentation.story import Narrator
from felt.protocol.replies import event_datagrams, wire_event
from support import second_verifier
from support.proofs import Parlour, checked
from support.tables import replayed

TABLES = {
    "vegas": {"base": "vegas", "decks": 2},
    "refilled": {"base": "european", "decks": 1, "penetration": 1},
    "classic": {"base": "classic"},
    "blind": {"base": "duel-blind"},
    "holdem": {"base": "holdem"},
}


def kinds(events):
    return [event.type for event in events]


def marks(parlour, name):
    return [(verdict.proof, verdict.own_seed) for verdict in parlour.verdicts(name)]


def clear(parlour):
    for occupant in list(parlour.state.seats.values()):
        parlour.send(occupant.name, "leave")
    return parlour


@pytest.mark.parametrize("table", TABLES)
def test_clients_the_log_and_a_second_verifier_all_agree_in_every_view(table):
    parlour = clear(Parlour(**TABLES[table]).join(None, "ann", "bob").play(20))
    assert marks(parlour, None) == [("verified", False)] * 20
    assert marks(parlour, "bob")[-1] == ("verified", True)
    for viewer in (..., "ann", None):
        log = [json.loads(line) for line in parlour.export(viewer).splitlines()]
        assert second_verifier.verdicts(log) == dict.fromkeys(range(1, 21), "verified")
        assert [verdict.proof for verdict in checked(parlour.seen_by(viewer))] == ["verified"] * 20
    assert any("refilled" in note for v in parlour.verdicts(None) for note in v.notes) == (
        table == "refilled"
    )


def test_a_lone_player_has_a_seed_in_the_first_shoe_and_sees_it_checked_on_leaving():
    parlour = Parlour("vegas").join("ann")
    assert kinds(parlour.log) == ["round_opened", "joined", "shuffled", "seeded"]
    parlour.play(3)
    assert marks(parlour, "ann") == [("pending", True)] * 3
    assert kinds(parlour.log).count("seeded") == 1
    retired, left = clear(parlour).log[-2:]
    assert (retired.abandoned, left.type) == (True, "left")
    reached = parlour.clients["ann"].verifier.reached_at(retired.seq)
    assert summary(reached) == ["Rounds 1 to 3 are verified, with your own seed."]


def test_one_who_joins_in_mid_shoe_checks_it_too_and_has_a_seed_in_the_next():
    parlour = Parlour("vegas", decks=1).join("ann").play(2).join("bob").play(10)
    assert parlour.verdicts("bob")[0].round == 3
    assert list(dict.fromkeys(marks(parlour, "bob")))[:2] == [("verified", False), ("verified", True)]


def test_a_client_that_gives_no_seed_plays_without_waiting():
    parlour = Parlour("duel").join("ann", "bob", seeds=False).play(2)
    assert marks(parlour, "ann") == [("verified", False)] * 2
    assert parlour.verdicts("ann")[0].notes == ("No player's seed went into the shoe.",)


@pytest.mark.parametrize("shuffle", ["none", "perfect"])
def test_a_predictable_table_is_unproven_and_asks_for_no_seed(shuffle):
    parlour = Parlour("duel", shuffle=shuffle).join("ann", "bob").play(2)
    assert str(parlour.verdicts("ann")[1]) == "Round 2 is not proven. The table is not random."
    assert "seed" not in {request["op"] for _, request in parlour.sent}


def waiting_for_ann():
    parlour = Parlour("duel").join("ann")
    parlour.send("ann", "ready", round=1)
    parlour.mute.add("ann")
    parlour.join("bob").send("bob", "ready", round=1)
    assert parlour.state.play is None
    return parlour


def test_the_deal_waits_for_a_seed_and_follows_it_at_once():
    parlour = waiting_for_ann()
    parlour.mute.clear()
    parlour.wait()
    assert kinds(parlour.log)[-3:] == ["seeded", "dealt", "turn"]


def test_a_seed_that_is_late_is_withheld_and_shown_and_its_player_is_in_the_next_shoe():
    parlour = waiting_for_ann()
    assert Clocks(parlour.table, 100).next() == (100 + SEED_SECONDS, StartRound())
    parlour.do(StartRound())
    parlour.mute.clear()
    parlour.wait()
    assert kinds(parlour.log)[-4:] == ["withheld", "dealt", "turn", "promised"]
    parlour.play(2)
    assert marks(parlour, "ann") == [("verified", False), ("verified", True)]
    assert parlour.verdicts("ann")[0].notes[0].startswith("Your seed was sent but not used")
    narrator = Narrator("duel")
    told = [line for event in parlour.log for line in narrator.tell(event)]
    assert parlour.verdicts("bob")[0].notes == ("The seed that ann promised did not come.",)
    assert told.count("The seed that ann promised did not come.") == 1
    assert replayed(parlour.log) == 2


def test_a_command_waits_behind_a_seed_that_is_in_flight():
    parlour = Parlour("duel").join("ann")
    parlour.mute.add("ann")
    parlour.join("bob")
    assert parlour.clients["ann"].idle
    ready = parlour.send("ann", "ready", round=1)
    parlour.mute.clear()
    parlour.wait()
    assert (ready.done, ready.failure) == (True, None)
    assert [(event.type, event.id) for event in parlour.log[-2:]] == [("seeded", 1), ("readied", 2)]


def test_a_seat_that_is_resumed_elsewhere_promises_anew_and_holds_nobody_up():
    parlour = waiting_for_ann()
    parlour.mute.clear()
    parlour.join("ann")
    assert kinds(parlour.log)[-4:] == ["promised", "withheld", "dealt", "turn"]
    assert marks(parlour.play(2), "ann") == [("verified", False), ("verified", True)]


def test_only_the_promised_seed_is_taken_and_only_once():
    parlour = waiting_for_ann()
    root = parlour.state.shoe.commitment.root
    wrong = parlour.send("bob", "seed", root=root, seed="00" * 32)
    assert wrong.failure.code == "not_now"
    with pytest.raises(RefusedError, match="not the seed that you promised"):
        parlour.do(Seed(0, 9, root, "00" * 32, None))
    assert sum(isinstance(event, Seeded) for event in parlour.log) == 1


def test_a_change_of_rules_abandons_the_shoe_in_the_open():
    parlour = Parlour("vegas").join("ann").play(2)
    for changes in ({"shuffle": "none"}, {"decks": 1, "penetration": 0}):
        parlour.do(ChangeRules(Parlour("vegas", **changes).state.rules))
        parlour.talk()
        parlour.play()
    assert marks(parlour, "ann") == [*[("verified", True)] * 2, ("unproven", False), ("verified", True)]
    assert parlour.verdicts("ann")[2].notes == ("Shoe 1 was abandoned before its cut.",)
    assert [verdict.proof for verdict in checked(parlour.log)] == [p for p, _ in marks(parlour, "ann")]
    assert checked([event for event in parlour.log if event.round == 3]) == []


def test_every_entrant_of_a_tournament_has_a_seed_in_every_hand():
    parlour = Parlour("freezeout", blind_step=300).join("ann", "bob", "cy", players=3)
    while parlour.state.seats:
        parlour.play()
    assert {mark for name in parlour.clients for mark in marks(parlour, name)} == {("verified", True)}
    assert len(checked(parlour.log)) == parlour.state.round - 1 > 1


def test_the_button_is_checked_as_players_come_and_go():
    parlour = Parlour("holdem").join(None, "p0", "p1", "p2")
    for number in range(3, 20):
        parlour.play().send(parlour.chance.choice(list(parlour.state.seats.values())).name, "leave")
        parlour.play(number % 2).join(f"p{number}")
    assert {verdict.proof for verdict in parlour.verdicts(None)} == {"verified"}


def test_nothing_that_opens_a_folded_hand_reaches_another_viewer():
    parlour = Parlour("holdem").join(None, "ann", "bob", "cy")
    parlour.deal()
    secret, turn = parlour.shoe.secret, parlour.state.turn
    folder = parlour.state.seats[turn.seat].name
    parlour.send(folder, "fold", turn=turn.seq)
    clear(parlour.play())
    salts = [event.salt for event in parlour.log if isinstance(event, Proved) and event.owner == folder]
    assert len(salts) == 2
    for viewer in parlour.clients:
        assert [salt in parlour.export(viewer) for salt in salts] == [viewer == folder] * 2
    assert secret not in parlour.export()
    assert [event.secret for event in parlour.log if isinstance(event, Retired)] == [None]


def test_a_hand_of_which_a_spectator_saw_no_card_is_unproven_to_them():
    parlour = Parlour("holdem").join(None, "ann", "bob").play(moves=["fold"])
    assert marks(parlour, None) + marks(parlour, "ann") == [("unproven", False), ("verified", True)]


@pytest.mark.parametrize("base", ["holdem", "vegas"])
def test_the_fullest_table_with_the_longest_names_fits_its_datagrams(base):
    title = "t" * MAX_RULES_NAME_CHARACTERS + "-6400000"
    names = [('"' * 13 + "😀" * 4 + str(seat)).ljust(20, '"') for seat in range(9)]
    assert len(names[0].encode()) == MAX_NAME_BYTES
    parlour = Parlour(base, title=title, seats=9, min_players=9)
    parlour.join(*names).play().join(names[0])
    assert len(next(event for event in parlour.log if isinstance(event, Shuffled)).promises) == 9
    assert parlour.largest <= MAX_REPLY_BYTES
    late = b'"seq":999999999999,"round":9999999999'
    for event in parlour.log:
        wire = wire_event(view(event, names[0])).replace(
            b'"seq":%d,"round":%d' % (event.seq, event.round), late
        )
        assert late in wire
        assert max(map(len, event_datagrams(title, 10**12, [wire]))) <= MAX_REPLY_BYTES, event.type


def test_a_round_in_which_people_only_come_and_go_ends():
    parlour = Parlour("vegas")
    for sitting in range(200):
        parlour.do(Sit("ann", sitting, 100))
        parlour.do(Leave(0))
    assert parlour.state.round == 2
    assert checked(parlour.log) == []
