"""Players who keep changing seats, and who now and then let a clock run out."""

import json

from felt.messages.kinds import Order, PlayCommand
from support.histories import PLAIN_MOVES, Regulars, in_process


class Restless(Regulars):
    """`sent` has each command that was sent, by its player's name and its id."""

    def __init__(self, store, seats, sections=None, seed=0):
        super().__init__(store, seats, sections, seed=seed, seeds=True)
        self.sent = {}

    def joins(self):
        joins = [join for join in super().joins() if self._chance.random() < 0.4]
        self._chance.shuffle(joins)
        return joins

    def commands(self, dealer, moves):
        floor = dealer.service._floor
        for command in super().commands(dealer, self._chance.choice([0, 1, moves, moves])):
            yield self._noted(floor, command)
        for sitting in list(floor.visits):
            if self._chance.random() < 0.1 and (found := floor.find(sitting)):
                visit = floor.visits[sitting]
                order = Order(op="leave", id=max(found[1].last_id, visit.refused_id) + 1)
                yield self._noted(floor, PlayCommand(client_id=visit.client_id, sitting=sitting, order=order))

    def _next_move(self, state):
        if (turn := state.turn) and PLAIN_MOVES.isdisjoint(turn.actions):  # a game from outside
            return state.seats[turn.seat], {"op": self._chance.choice(turn.actions), "turn": turn.seq}
        occupant, fields = super()._next_move(state)
        if fields and fields["op"] == "ready":
            fields["bet"] = state.rules.bet_limits()[0]
        return occupant, fields

    def _noted(self, floor, command):
        self.sent[command.sitting, command.order.id] = floor.find(command.sitting)[1].name, command.order
        return command


class Reader:
    """Runs `felt` commands on a store, in this process."""

    def __init__(self, store, archive, capture):
        self._flags, self._capture = ["--redis", store.url, "--archive", archive], capture

    async def text(self, *arguments):
        return await in_process(self._capture, *arguments, *self._flags)

    async def lines(self, *arguments):
        return [json.loads(line) for line in (await self.text(*arguments)).splitlines()]

    async def json(self, *arguments):
        return json.loads(await self.text(*arguments, "--json"))
