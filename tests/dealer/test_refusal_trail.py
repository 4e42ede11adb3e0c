from felt.messages import keys
from felt.messages.batch import Batch
from felt.messages.kinds import BuyCredit, Refusal, read_refused
from felt_dealer.refusal_trail import MOST_IN_A_TURN
from support.writers import NOW, Writers


def recorded(writers, *commands):
    batch = Batch(dict(writers.heads))
    for command in commands:
        writers.dealer.handle(command, NOW)
    writers.dealer.flush(batch)
    writers.heads |= {key: append.after + len(append.entries) for key, append in batch.appends.items()}
    if append := batch.appends.get(keys.refusals("vegas-1")):
        assert append.keep == 200
        return [read_refused(data) for _, data in append.entries]
    return []


def test_a_refused_command_is_recorded_once_and_busy_not_at_all():
    writers = Writers()
    ann = writers.join("ann")
    too_small = writers.order(ann, 1, "ready", bet=1)
    busy = BuyCredit(client_id="ann", sitting=ann.sitting, id=2, refusal=Refusal(code="busy", message=""))
    (refused,) = recorded(writers, too_small, too_small, busy, writers.order(ann, 3, "ready", bet=10))
    assert (refused.name, refused.op, refused.id, refused.bet) == ("ann", "ready", 1, 1)
    assert (refused.code, refused.after, refused.round) == ("bad_amount", ann.head, 1)


def test_a_flood_of_refusals_is_cut_short_for_its_sender_and_turn_alone():
    writers = Writers()
    ann, bob = writers.join("ann"), writers.join("bob")
    writers.play(ann, 1, "ready", bet=10)
    writers.play(bob, 1, "ready", bet=10)
    flood = [writers.order(ann, number, "insure") for number in range(2, 102)]
    names = [refused.name for refused in recorded(writers, *flood, writers.order(bob, 2, "hit"))]
    assert names == ["ann"] * MOST_IN_A_TURN + ["bob"]
    assert writers.play(ann, 102, "hit") == "ok"
    (in_the_next_turn,) = recorded(writers, writers.order(ann, 103, "insure"))
    assert in_the_next_turn.left_out == 100 - MOST_IN_A_TURN
