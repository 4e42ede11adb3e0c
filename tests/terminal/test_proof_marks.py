from felt.audit.verdicts import NOTHING_SHOWN, Proof, Verdict
from felt.presentation.proofs import Proofs


def test_a_shoe_is_pending_until_it_retires_and_each_note_is_told_once():
    proofs, note = Proofs(), "Your own seed was sent, but not used."
    assert proofs.mark is None
    assert [proofs.take([Verdict(n, Proof.PENDING, notes=(note,))]) for n in (1, 2)] == [[note], []]
    assert proofs.mark.proof is Proof.PENDING
    shoe = [Verdict(n, Proof.VERIFIED, notes=(note,)) for n in (1, 2)]
    assert proofs.take(shoe) == ["Rounds 1 to 2 are verified, without your own seed."]
    assert (proofs.take(shoe), proofs.mark.label) == ([], "✓ Verified without your seed")
    proofs.take([Verdict(3, Proof.PENDING, own_seed=True)])
    assert proofs.mark.label == "✓ Verified to round 2, without your seed"


def test_a_failure_stays_whatever_follows_and_even_a_late_one_is_raised():
    proofs = Proofs()
    proofs.take([Verdict(2, Proof.VERIFIED, own_seed=True)])
    proofs.take([Verdict(1, Proof.FAILED, reason="A card was swapped.")])
    proofs.take([Verdict(3, Proof.VERIFIED, own_seed=True)])
    assert proofs.mark.proof is Proof.FAILED
    assert proofs.alarm.startswith("Round 1 FAILED the shuffle check. A card was swapped.")


def test_a_hand_that_showed_no_card_raises_no_doubt_as_other_unproven_rounds_do():
    proofs = Proofs()
    proofs.take([Verdict(1, Proof.UNPROVEN, reason=NOTHING_SHOWN)])
    assert (proofs.mark.proof, proofs.mark.label) == (Proof.PENDING, "No card to check in round 1")
    proofs.take([Verdict(2, Proof.UNPROVEN, reason="The table is not random.")])
    assert (proofs.mark.proof, proofs.mark.label) == (Proof.UNPROVEN, "Round 2 is not proven")
