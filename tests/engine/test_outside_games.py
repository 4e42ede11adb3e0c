"""The interface for games from outside, and the test kit, on the example and on faulty copies of it."""

import pytest
from msgspec.structs import replace

from felt.audit.verifier import Verifier
from felt.base.errors import RefusedError
from felt.cards import Card
from felt.engine.interface.plain_story import tell_plainly
from felt.engine.registry import installed, installed_games
from felt.engine.views import view
from felt.presentation.painter import Painter
from felt.testing import check_game
from support.needs import ROOT
from support.plug_ins import high_card
from support.proofs import Parlour
from support.tables import Played, replayed


def test_the_example_passes_the_kit_and_is_installed_only_meanwhile():
    check_game(high_card(), rounds=60)
    assert "high-card" not in installed_games()


@pytest.mark.parametrize("name", ["blackjack", "duel", "holdem"])
def test_felts_own_games_pass_the_kit(name):
    check_game(installed_games()[name], rounds=10, against_house=name == "blackjack")


def test_no_file_of_felts_source_names_the_example():
    sources = [path for top in ("shared", "services", "apps") for path in (ROOT / top).rglob("*.[pj][ys]")]
    named = [path for path in sources if any(name in path.read_text() for name in ("high-card", "HighCard"))]
    assert len(sources) > 100 and named == []


SHOWED = "    card: game.Revealed[Card]\n"
SWAP = "new=luck.card()"


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ([("game.FaceDown[Card]", "Card")], "Swapped.new holds cards"),
        ([("game.FaceDown[tuple[Card, ...]]", "tuple[Card, ...]")], "Hand.cards holds cards"),
        ([(SHOWED, SHOWED + "    others: dict[int, str] = {}\n")], "may hold only"),
        ([(SHOWED, SHOWED + "    total: game.Secret[int] = 0\n")], "None to all but its owner"),
        ([('"kept", "keep"', '"kept", "leave"')], "cannot name a move"),
        ([('type = "showed"', 'type = "joined"')], "two events have the type 'joined'"),
        ([('{"high-card": HighCardRules()}', '{"vegas": HighCardRules()}')], "blackjack has a preset"),
        ([("(HandsDealt, Kept", "(Kept")], "subclass of Dealt"),
        ([("Swapped, Showed)", "Swapped)")], "Showed is missing from the game's events"),
        ([("hands=tuple(hands)", "hands=hands")], "is a tuple a list"),
        ([("game.Moved | Showed", "Showed")], "does evolve take in each event"),
        (
            [('"kept", "keep"', '"kept", "keep"\n    to: int = 0')],
            "default_action gave 'keep', which needs an amount",
        ),
        ([("else -player.bet if", "else 0 if")], "add up to 10"),
        (
            [
                (
                    "player.settled(player.bet if own > others else -player.bet if",
                    "player.settled(5000 if own > others else -5000 if",
                )
            ],
            "more chips than they had",
        ),
        (
            [("del self.steps[0]", "self.steps[:1] = [] if self.steps[0][0] == 'move' else self.steps[:1]")],
            "never ends",
        ),
        (
            [
                ('"swap"\n    owner', '"swap"\n    note: str\n    owner'),
                (SWAP, SWAP + ', note=f"was {self.cards[turn.seat]}"'),
            ],
            "The swapped event gives away the",
        ),
        (
            [
                ("seconds=self.rules.turn_seconds", "seconds=next(TICKS)"),
                ("EVENTS =", "TICKS = iter(range(1, 10**6))\nEVENTS ="),
            ],
            "but the rules give",
        ),
    ],
)
def test_the_kit_names_a_games_fault(changes, complaint):
    with pytest.raises(Exception, match=complaint):
        check_game(high_card(*changes), rounds=30)


def test_a_face_down_card_goes_to_its_owner_alone_and_the_round_is_told_from_its_fields():
    with installed(high_card()):
        played = Played("As Kd 2c", base="high-card").sit("ann", "bob")
        events = [*played.ready(0, 1), *played.move("swap"), *played.move("keep")]
        assert replayed(played.log) == 1
    told = [line for e in events[2:-2] for line in tell_plainly(view(e, "bob"), ["ann", "bob"].__getitem__)]
    assert told == [
        "ann is dealt ??.",
        "bob is dealt Kd.",
        "It is ann's turn.",
        "ann swapped: old ??, new ??.",
        "It is bob's turn.",
        "bob kept.",
        "ann showed: 2c.",
        "bob showed: Kd.",
        "ann loses 10.",
        "bob wins 10.",
    ]


def test_an_outside_game_is_drawn_from_its_markings():
    with installed(high_card()):
        played, painter = Played("As Kd 2c", base="high-card").sit("ann", "bob"), Painter("high-card", 2)
        played.ready(0, 1), played.move("swap"), played.move("keep")
        for event in played.log:
            painter.add(view(event, "bob"))
    ann, bob = painter.scene.places.values()
    assert (ann.hands[0].cards, ann.net, bob.hands[0].cards, bob.note) == (["2c"], -10, ["Kd"], "Kept")


def test_a_dealer_who_shows_another_card_than_was_dealt_fails_the_proof():
    with installed(high_card()):
        parlour = Parlour("high-card").join("ann", "bob")
        parlour.deal()
        parlour.finish(moves=["keep"])
        verdicts = {}
        for forged in (False, True):
            (verifier := Verifier()).begin(parlour.state.rules, None)
            for event in (view(event, "bob") for event in parlour.log):
                if forged and event.type == "showed" and event.seat == 0:
                    event = replace(event, card=Card("2c" if event.card != "2c" else "3c"))
                verifier.add(event)
            verdicts[forged] = verifier.verdicts[1].proof
    assert verdicts == {False: "verified", True: "failed"}


def test_an_amount_outside_a_turns_bounds_never_reaches_the_game():
    bounded = "class Asked(game.Turn):\n    min_to: int = 2\n    max_to: int = 5\n\n\nclass Kept("
    changes = [
        ("class Kept(", bounded),
        ("return game.Turn(", "return Asked("),
        ("Kept, Swapped", "Asked, Kept, Swapped"),
    ]
    with installed(high_card(*changes, ('"swap"\n    owner', '"swap"\n    to: int = 0\n    owner'))):
        played = Played(base="high-card").sit("ann", "bob")
        played.ready(0, 1)
        for amount in (None, 1, 6):
            with pytest.raises(RefusedError, match="between 2 and 5"):
                played.move("swap", amount)
        assert played.move("swap", 5)[0].type == "swapped"
