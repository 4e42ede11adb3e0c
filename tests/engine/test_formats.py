"""A new format is one class."""

from felt.engine.clocks import Clocks
from felt.engine.commands import Buy, Leave, StartRound
from felt.engine.formats import FORMATS, Format
from support.tables import Played, replayed


class DealsItself(Format):
    """A cash game in which players confirm only the first hand."""

    @classmethod
    def can_open(cls, opened):
        return True

    @property
    def deals_itself(self):
        state = self.state
        return (state.opened.auto or state.play is not None) and len(state.seats) >= self.needed

    @property
    def wait_seconds(self):
        return 2 if self.deals_itself else super().wait_seconds


def test_a_cash_game_that_deals_itself_needs_nothing_else(monkeypatch):
    monkeypatch.setitem(FORMATS, "confirm each round", DealsItself)
    played = Played(base="holdem").sit("ann", "bob", chips=500)
    played.ready(0, 1)
    played.sit("late", chips=500).move("fold")
    played.do(Buy(0, 100, 50))
    assert Clocks(played.table, 0).next() == (2, StartRound())
    assert len(played.do(StartRound())[0].hands) == 3
    played.do(Leave(2, 101))
    while played.state.turn:
        played.move("fold")
    assert (len(played.state.seats), replayed(played.log)) == (2, 2)
