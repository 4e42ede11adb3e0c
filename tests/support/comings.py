"""Players who come, go, sit out and buy in at random."""

from contextlib import suppress

from felt.base.errors import RefusedError
from felt.engine import commands as c
from support.proofs import Parlour


def come_and_go(table, chance, seats):
    """One random thing between hands. Names recur, so that players come back, and to other seats."""
    state, name = table.state, f"p{chance.randrange(seats + 1)}"
    seat = next((o.seat for o in state.seats.values() if o.name == name), None)
    if seat is None:
        wishes = [c.Sit(name, len(table.log), chance.choice([12, 30, 500]))]
    else:
        wishes = [
            c.Leave(seat, 0),
            c.SitOut(seat, 0),
            c.SitIn(seat, 0),
            c.SitIn(seat, 0),
            c.SitIn(seat, 0, True),
        ]
        wishes += [c.Buy(seat, 0, 40)] * 3
    with suppress(RefusedError):
        table.do(chance.choice(wishes))


class Room:
    """A provable table with a spectator. `play` returns what that one accuses the dealer of."""

    def __init__(self, seed, **rules):
        self.parlour = Parlour("cash", seed, min_buy_in=1, **rules).join(None)
        self.state, self.log, self.do = self.parlour.state, self.parlour.log, self.parlour.do

    def play(self, chance, hands):
        for _ in range(hands):
            for _ in range(chance.randint(0, 5)):
                come_and_go(self, chance, 5)
            if self.parlour.table.enough_are_ready():
                self.do(c.StartRound())
            while turn := self.state.turn:
                action = chance.choice([*turn.actions, *turn.actions[1:2] * 4])
                self.do(c.Move(turn.seat, 0, turn.seq, action, chance.choice([turn.min_to, turn.max_to])))
            for seat in sorted(self.state.may_show or ())[: chance.randint(0, 1)]:
                self.do(c.Show(seat, 0))
            self.do(c.EndShowing()) if self.state.play else None
        return [v.reason for v in self.parlour.verdicts(None) if v.proof == "failed"]
