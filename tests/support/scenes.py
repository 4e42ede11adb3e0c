"""Tables that are hard to draw, played by the real rules: every seat taken, long names and big numbers."""

from dataclasses import dataclass

from felt.engine.commands import StartRound
from felt.engine.interface.display import Question
from felt.engine.interface.scene import Scene
from felt.engine.registry import installed
from felt.engine.views import view
from felt.presentation.displays import with_chances
from felt.presentation.painter import Painter
from support.plug_ins import high_card
from support.tables import Played

NAMES = [
    *("Bea", "Wilhelmina-Longname", "W" * 20, "Zoë", "Maximilian the Third"),
    *("Jo", "Christopher Robinson", "Nickel", "Anastasia Romanova"),
]
MILLIONS = {"small_blind": 5000, "big_blind": 10_000, "min_buy_in": 1, "max_buy_in": 1_000_000}


@dataclass
class Sight:
    """What the gateway would send the first seat's player."""

    scene: Scene
    question: Question | None


def sight(played, upto=None):
    painter = Painter(played.state.rules.game, played.state.rules.seats)
    for event in played.log[:upto]:
        painter.add(view(event, NAMES[0]))
    turn = played.state.turn if painter.scene.turn == 0 else None
    return Sight(with_chances(painter.scene), turn and painter.display.ask(turn, painter.scene))


def seated(stacks, cards=None, bet=0, seed=1, **rules):
    played = Played(cards, seed, **rules)
    for name, chips in zip(NAMES, stacks, strict=False):
        played.sit(name, chips=chips)
    played.do(StartRound()) if played.state.opened.auto else played.ready(*range(len(stacks)), bet=bet)
    return played


def play(played, moves):
    """A number is a raise."""
    for move in moves.split():
        played.move(*(("raise", int(move)) if move.isdigit() else (move,)))
    return played


def betting(base="cash", seats=9, stack=1_000_000, **rules):
    """On the flop, with a bet before every seat, and the first seat to move."""
    played = seated([stack] * seats, base=base, seats=seats, **(rules or MILLIONS))
    while not any(event.type == "turned" for event in played.log):
        played.move(played.state.turn.actions[1])
    while played.state.turn.seat != 0:
        played.move("check")
    played.move("check")
    played.move("raise", min(played.state.turn.max_to, stack // 8 + 3))
    while played.state.turn.seat != 0:
        played.move("call")
    return played


def all_in(base="cash", seats=9):
    """Every stack differs, so there is a pot for each seat but one."""
    played = seated([1_000_000 - 101_111 * seat for seat in range(seats)], base=base, seats=seats, **MILLIONS)
    while turn := played.state.turn:
        played.move(*(("raise", turn.max_to) if turn.max_to else (turn.actions[1],)))
    return played


def before(played, kind, skip=0):
    """How many events precede one of this kind."""
    return [at for at, event in enumerate(played.log) if event.type == kind][skip]


def splits(seats=9, bet=250_000):
    """The first two seats hold four hands each, and the first seat is to move on its last."""
    firsts, seconds = (["8s", "8h"] + [card] * (seats - 2) for card in ("Td", "7c"))
    draws = "8d 8c 2h 3c 2s 4d As 3d Kh 5s 2d 9c 8d 8c 2h 3c 5d Ah Kc Qs 9h 2c 3h 4s Td"
    cards = " ".join([*firsts[:seats], "6d", *seconds[:seats], "5h", draws])
    played = seated([12_345_678] * seats, cards, bet, base="vegas", seats=seats, max_bet=1_000_000)
    return play(played, "split split split hit hit hit stand stand stand")


def stand_out(played):
    while turn := played.state.turn:
        played.move("split" if "split" in turn.actions else "stand")
    return played


def duel():
    cards = "2s 3h 2d Kc As 2c 3d Ah 4s 5s 9d"
    return play(seated([1000] * 2, cards, base="duel"), "hit hit hit hit")


def outside_game():
    """High card, whose deal tells of a pot."""
    pot = ("    hands: tuple[Hand, ...]\n", "    hands: tuple[Hand, ...]\n    pot: int = 20\n")
    with installed(high_card(pot)):
        return sight(seated([1000] * 2, bet=10, base="high-card"))


def hard_sights(tables):
    """By name, at the "full" tables of each game or at "smaller" ones."""
    if tables == "smaller":
        return {
            **{f"{seats} seats": sight(betting(seats=seats)) for seats in range(2, 9)},
            **{f"splits at {seats}": sight(splits(seats)) for seats in (1, 2, 3, 5, 7)},
            **{f"settled at {seats}": sight(stand_out(splits(seats))) for seats in (3, 5)},
            "decided": sight(stand_out(duel())),
        }
    omaha = all_in("omaha")
    showdown = sight(omaha)
    showdown.scene.button = 3  # beside the winning hand's name
    showdown.scene.chances = {}  # or the page would take seconds to turn the board
    return {
        "hold'em": sight(betting()),
        "Omaha": sight(betting("omaha")),
        "all-in": sight(omaha, before(omaha, "turned", 1)),
        "showdown": showdown,
        "splits": sight(splits()),
        "settled": sight(stand_out(splits())),
        "duel": sight(duel()),
        "outside": outside_game(),
    }
