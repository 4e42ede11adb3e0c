"""Dealers who cheat, each of them the real table with one thing changed."""

import json

import pytest
from msgspec.structs import replace

from felt.base.records import encode
from felt.cards import new_deck
from felt.cards.provable import ProvableShoe
from felt.cards.shoe import ShuffledShoe
from felt.engine.croupier import Croupier
from felt.engine.table import Table
from felt.events import Dealt, Promised, Proved, Retired, Seeded, Settled, Withheld
from felt_cli.commands.verify import Verifier
from support import second_verifier
from support.proofs import Parlour

GAMES = {"vegas": {"decks": 1, "penetration": 0.5}, "duel-blind": {}, "holdem": {}}


class SwapsACard(ProvableShoe):
    def card_at(self, position):
        return super().card_at({1: 51, 51: 1}.get(position, position))


class DealsSeconds(ProvableShoe):
    """It skips the top card, and gives true proofs of the cards that it does deal."""

    def card_at(self, position):
        return super().card_at(position + 1)

    def prove(self, position):
        return super().prove(position + 1)


class IgnoresTheSeeds(ProvableShoe):
    def stir(self, mix):
        super().stir("00" * 32)


class ChangesItsSecret(ProvableShoe):
    def stir(self, mix):
        self.commit(52, by_card=False)
        super().stir(mix)


class ChoosesTheButton(ProvableShoe):
    def pick(self, options):
        return next(option for option in options if option != ProvableShoe.pick(self, options))


class PicksItsRootAfterTheSeeds(Table):
    """With the seeds in, it commits again, and logs them as if they had answered the new root."""

    def _start(self):
        if first := self.state.shoe.commitment:
            standing, self.state.shoe.promises = self.state.shoe.promises, dict(first.promises)
            self.croupier.shuffle(self.format.needed)
            root = self.state.shoe.commitment.root
            for seat, seed in first.seeds.items():
                self.croupier.emit(Seeded(seat=seat, root=root, seed=seed, promise=standing[seat]))
        super()._start()


class AbandonsAShoeThatItDislikes(PicksItsRootAfterTheSeeds):
    def _start(self):
        if self.state.shoe.commitment:
            self.croupier.retire()
            self.croupier.shuffle(self.format.needed)
        Table._start(self)


class DropsASeed(Croupier):
    def take_seed(self, command):
        if command.seat == 0:
            self.emit(Promised(seat=0, id=command.id, promise=command.promise))
        else:
            super().take_seed(command)


class LeavesOutAPromise(Croupier):
    def shuffle(self, needed):
        self.state.shoe.promises.pop(0, None)
        super().shuffle(needed)


def logging_instead(change):
    """A dealer who plays truly, and logs `change(event)`; nothing, if that is None."""

    class Forger(Croupier):
        def emit(self, event):
            super().emit(event)
            if forged := change(self.events.pop()):
                self.events.append(forged)
            else:
                self.state.seq -= 1

    return Forger


def leaving_out(kind):
    return logging_instead(lambda event: None if isinstance(event, kind) else event)


def changing(kind, **fields):
    return logging_instead(lambda event: replace(event, **fields) if isinstance(event, kind) else event)


def another_card(event):
    if not isinstance(event, Settled):
        return event
    return replace(
        event, dealer=(next(card for card in new_deck() if card != event.dealer[0]), *event.dealer[1:])
    )


def evening(base, seed=0, **cheat):
    return Parlour(base, seed, **GAMES[base], **cheat).join("ann", "bob").play(5)


def failure(parlour, name="ann"):
    return next((verdict.reason for verdict in parlour.verdicts(name) if verdict.proof == "failed"), "")


@pytest.fixture
def verify(tmp_path, capsys):
    def run(parlour, viewer=...):
        (path := tmp_path / "log.jsonl").write_text(parlour.export(viewer))
        Verifier(None, as_json=True).check_file(path)
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("base", GAMES)
@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        ({"shoe": SwapsACard}, "position 1"),
        ({"shoe": DealsSeconds}, "position"),
        ({"shoe": IgnoresTheSeeds}, ""),
        ({"shoe": ChangesItsSecret}, "committed"),
        ({"shoe": ShuffledShoe}, "committed to no shuffle"),
        ({"table": PicksItsRootAfterTheSeeds}, "chose another root"),
        ({"table": AbandonsAShoeThatItDislikes}, "chose another root"),
        ({"table": changing(Seeded, seed="11" * 32)}, "not the one that it promised"),
    ],
    ids=lambda value: "" if isinstance(value, str) else next(iter(value.values())).__name__,
)
def test_a_cheat_is_caught_each_time_by_the_client_and_by_felt_verify(base, cheat, reason, verify):
    for seed in range(3):
        parlour = evening(base, seed, **cheat)
        assert parlour.verdicts("ann")[0].proof == "failed"
        assert reason in failure(parlour)
        for viewer in (..., "ann"):
            result = verify(parlour, viewer)
            assert not result["ok"]
            assert result["error"].startswith("Round") and reason in result["error"]


@pytest.mark.parametrize("base", GAMES)
def test_the_same_evening_passes_with_an_honest_dealer(base, verify):
    parlour = evening(base)
    assert (failure(parlour), verify(parlour)["ok"], verify(parlour, "ann")["ok"]) == ("", True, True)
    assert parlour.verdicts("ann")[0].proof == "verified"


@pytest.mark.parametrize("base", GAMES)
@pytest.mark.parametrize("shoe", [SwapsACard, DealsSeconds, IgnoresTheSeeds, ChangesItsSecret])
def test_the_second_verifier_fails_the_same_rounds(base, shoe):
    parlour = evening(base, shoe=shoe)
    log = [json.loads(encode(event)) for event in parlour.seen_by("ann")]
    assert second_verifier.verdicts(log) == {v.round: v.proof for v in parlour.verdicts("ann")}


@pytest.mark.parametrize("base", GAMES)
def test_a_dropped_seed_is_caught_by_its_owner_and_looks_withheld_to_all_others(base, verify):
    for seed in range(3):
        parlour = evening(base, seed, table=DropsASeed)
        assert {verdict.reason for verdict in parlour.verdicts("ann")} == {
            "The dealer had your seed in time, and dropped it."
        }
        assert failure(parlour, "bob") == ""
        result = verify(parlour)
        assert result["ok"]
        assert result["notes"][0].endswith("The seed that ann promised did not come.")


class DropsASeedInSilence(DropsASeed, leaving_out(Withheld)):
    pass


def swapping_hands(event):
    if not isinstance(event, Dealt):
        return event
    return replace(event, hands=event.hands[::-1])


@pytest.mark.parametrize(
    ("base", "cheat", "reason"),
    [
        ("duel-blind", {"table": DropsASeedInSilence}, "not those that were logged as withheld"),
        ("duel-blind", {"table": LeavesOutAPromise}, "does not list the promise that ann made"),
        ("duel-blind", {"table": changing(Seeded, root="11" * 32)}, "answers another root"),
        ("duel-blind", {"table": changing(Retired, secret=None)}, "without the secret"),
        ("duel-blind", {"table": changing(Retired, abandoned=True)}, "did not say truly"),
        ("duel-blind", {"table": logging_instead(swapping_hands)}, "order of the seats"),
        ("vegas", {"table": leaving_out(Retired)}, "never revealed"),
        ("vegas", {"table": logging_instead(another_card)}, "settled on other cards"),
        ("vegas", {"table": logging_instead(swapping_hands)}, "order of the seats"),
        ("holdem", {"table": logging_instead(swapping_hands)}, "from the button's left"),
        ("holdem", {"table": leaving_out(Proved)}, "came with no proof"),
        ("holdem", {"table": changing(Proved, path=())}, "not the card that was committed"),
        ("holdem", {"shoe": ChoosesTheButton}, "The button belongs at seat"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_subtler_cheats_are_caught_too(base, cheat, reason, verify):
    parlour = evening(base, **cheat)
    assert reason in failure(parlour, "bob")
    assert not verify(parlour)["ok"]


def test_a_client_never_reveals_one_seed_for_two_roots():
    parlour = evening("duel-blind", table=PicksItsRootAfterTheSeeds)
    seeds = [request["seed"] for _, request in parlour.sent if "seed" in request]
    assert len(seeds) == len(set(seeds)) >= 10
