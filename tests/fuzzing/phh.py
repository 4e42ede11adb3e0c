"""A hand history, as `felt replay` reads it: it is refused with a sentence, or told."""

from felt_cli.commands.replay import Replayer
from felt_cli.viewpoints import Viewpoint
from fuzzing.scratch import as_file

WORDS = [
    *("variant", "antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions", "players"),
    *("finishing_stacks", "ante_trimming_status", "NT", "d", "dh", "db", "p1", "p2", "p3", "p4"),
    *("f", "cc", "cbr", "sm", "-", "????", "AsAh", "As??", "2c7d9h", "Jc", "10h", "T♥", "0.25"),
    *("p1 sm", "p2 sm -", "p3 cc", "p1 f", "p2 cbr 9", "d db 4d"),
    *("inf", "-inf", "nan", "-2", "1e9999999", '"1e9999999"', "1e-9999999", "p1 sm ????", "d db ??"),
    *("PO", "_dead_small_blind", "AsAhKsKh", "????????", "p1 sm AsAhKsKh"),
]
_ALL_IN = "d dh p1 AsAh,d dh p2 KsKh,d dh p3 ????,p3 f,p1 cbr 50,p2 cc,d db 2c7d9h,d db 3s,d db Jc"
_CHECKED = (
    "d dh p1 ????,d dh p2 Ks2h,d dh p3 Kd2d,p3 cc,p1 cc,p2 cc,d db 2c7d9h,p1 cbr 4.5,p2 cbr 20,p3 cc,p1 cc,"
    "d db 3s,p1 cc,p2 cc,p3 cc,d db Jc,p1 cc,p2 cc,p3 cc,p1 sm 4c5c,p2 sm -,p3 sm Kd2d"
)
_HEADS_UP = "d dh p1 7c2d,d dh p2 AsKs,p2 cbr 6,p1 f"
_OMAHA = (
    "d dh p1 AsAhKsKh,d dh p2 Qc9c8d7d,d dh p3 ????????,p3 f,p1 cbr 6,p2 cbr 18,p1 cc,d db 2c7h9h,"
    "p1 cbr 32,p2 cc,p1 sm -,p2 sm -,d db 3s,d db Jc"
)


def _hand(actions, blinds, stacks, more=""):
    listed = "".join(f'"{action}",\n' for action in actions.split(","))
    return (
        f'variant = "NT"\nantes = {[0] * len(stacks)}\nblinds_or_straddles = {blinds}\nmin_bet = 2\n'
        f"starting_stacks = {stacks}\n{more}actions = [\n{listed}]\n"
    )


def seeds():
    more = 'players = ["ann", "bob"]\nfinishing_stacks = [28, 42]\nante_trimming_status = true\n'
    hands = [
        _hand(_ALL_IN, [1, 2, 0], [50, 30, 50]),
        _hand(_CHECKED, [1, 2, 0], [50, 60.5, 70]),
        _hand(_HEADS_UP, [1, 2], [30, 40], more),
        _hand(_ALL_IN, [1, 2, -2], [50, 30, float("inf")], "finishing_stacks = [80, 0, inf]\n"),
        _hand(_OMAHA, [1, 2, 0], [50, 50, 50]).replace("NT", "PO"),
        _hand(_HEADS_UP, [0, 2], [30, 40], "_dead_small_blind = 1\n"),
    ]
    return [text.encode() for text in (*hands, f"[1]\n{hands[0]}[2]\n{hands[2]}")]


def check(data):
    with as_file(data, ".phh") as path:
        Replayer(1 if len(data) % 8 == 0 else None, Viewpoint, step=False, as_json=False).tell_file(path)
