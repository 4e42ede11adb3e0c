from felt.engine.commands import StartRound
from felt.engine.views import view
from felt.presentation.painter import Painter
from felt_web.recap import Recap
from support.scenes import play, seated


def test_the_last_hand_names_all_who_shared_its_pot_and_nobody_from_the_hand_before():
    played = seated([1000] * 2, "2c 2d 3c 3d 4c As Ks Qs 4d Js 4h Ts 5c 5d 6c 6d", base="cash")
    play(played, "call" + " check" * 7)
    painter, recap, awards = Painter("holdem", played.state.rules.seats), Recap("Bea"), {}
    played.do(StartRound())
    play(played, "fold")
    for event in played.log:
        painter.add(seen := view(event, "Bea"))
        recap.see(seen, painter)
        if recap.result:
            awards[recap.result.round] = recap.result.award
    assert awards[1].count("wins 10 with") == 2
    assert awards[2].count("wins") == 1 and awards[2].endswith("wins 10 from the pot.")
