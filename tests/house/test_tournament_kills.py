from support.kills import PARTS
from support.tournament_kills import trial


def test_bots_finish_a_tournament_though_each_part_of_the_room_is_killed(tmp_path):
    report = trial(tmp_path, bots=8, kills=len(PARTS), seed=0, seats=3, level_hands=1, loss=0.02)
    assert report["kills"] == dict.fromkeys(PARTS, 1)
    assert report["kills before the end"] >= 2 and report["hands"]
