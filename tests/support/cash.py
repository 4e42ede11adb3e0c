"""Single hands of `cash` and `omaha` from a stacked deck."""

from felt.engine.commands import StartRound
from felt.presentation.story import Narrator
from support.tables import Played


def hand(holes, board, moves="", stacks=None, base="cash", **rules):
    """p0 is on the button's left, and the last seat has the button. A number in `moves` is a raise."""
    cards = [card for cards in zip(*(hole.split() for hole in holes), strict=True) for card in cards]
    played = Played(" ".join([*cards, board]), base=base, min_buy_in=1, **rules)
    for seat, chips in enumerate(stacks or [1000] * len(holes)):
        played.sit(f"p{seat}", chips=chips)
    played.do(StartRound()) if played.state.opened.auto else played.ready(*range(len(holes)))
    for move in moves.split():
        played.move(*(("raise", int(move)) if move.isdigit() else (move,)))
    return played


def check_down(played):
    while played.state.turn:
        played.move(played.state.turn.actions[1])
    return played


def nets(played):
    return [event.net for event in played.log if event.type == "settled"]


def story(played):
    narrator = Narrator(played.state.rules.game)
    return [line for event in played.log for line in narrator.tell(event)]
