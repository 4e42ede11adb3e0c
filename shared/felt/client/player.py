"""A seat, or a spectator's place, over a real socket."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from felt.audit.verdicts import Proof, Verdict
from felt.base.errors import Code, FeltError, RefusedError
from felt.cards import Card
from felt.client.links import link_to_table
from felt.client.session import Session
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt.engine.registry import all_actions, installed_games
from felt.engine.seat_views import view_at, view_before_deal
from felt.engine.tournament.standings import Standings
from felt.presentation.displays import display_of

_TOO_LATE = (Code.STALE, Code.NOT_NOW, Code.NOT_YOUR_TURN)
_STANDINGS_LAG_SECONDS = 5  # at most, behind the tables


class Player:
    """Iterating gives each of the table's events once and in order, and ends when the seat is gone.

    In a tournament it goes on from table to table: after the `Left` of a move comes the next table's round.
    A command waits for its answer, through any outage, and raises RefusedError if that is no.
    Get a Player from `join` or `watch`.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._answered_turn = self._readied_round = 0
        self.table: str = session.welcome.table
        self.seat: int | None = session.welcome.seat  # None for a spectator
        self.name: str | None = session.welcome.name  # as the account spells it
        # That of the room's certificate. None if the visit is not encrypted.
        self.fingerprint: str | None = session.transport.fingerprint

    @property
    def rules(self) -> Rules:
        """The table's rule fields, as attributes."""
        return self._session.rules

    @property
    def resumed(self) -> bool:
        """Whether the name held this seat already."""
        return self._session.welcome.resumed

    @property
    def round(self) -> int:
        return self._session.connection.view.round

    @property
    def chips(self) -> int:
        """The stack. A bet stays in it until the round is settled."""
        return self._session.connection.view.chips

    @property
    def can_ready(self) -> bool:
        """Whether the table is waiting for `ready`. False while there are events still to take."""
        waiting = self._session.connection.view.can_ready and self._readied_round != self.round
        return waiting and self.seat is not None and self._session.up_to_date

    @property
    def turn(self) -> Turn | None:
        """The turn that awaits this player's move. None while there are events still to take."""
        turn = self._session.connection.view.turn
        return turn if turn and turn.seq != self._answered_turn and self._session.up_to_date else None

    @property
    def view(self) -> View | None:
        """What a bot is given: while `turn` waits for a move, or `can_ready` for a bet. Otherwise None."""
        if turn := self.turn:
            return view_at(self.rules, turn, self.events)
        if self.can_ready and self.seat is not None:
            return view_before_deal(self.rules, self.seat, self.events)
        return None

    @property
    def sitting_out(self) -> bool:
        return self._session.connection.view.out

    @property
    def waiting_for_big_blind(self) -> bool:
        """Whether the last deal left this player out for that. `sit_in(post=True)` pays to come in sooner."""
        view = self._session.connection.view
        return view.waiting and not view.out

    @property
    def can_show(self) -> bool:
        """Whether `show` would turn this player's hand up. False while there are events still to take."""
        return self._session.connection.view.may_show and self._session.up_to_date

    @property
    def topping_up(self) -> int:
        """The chips that were asked for in this round, and come when it ends."""
        return self._session.connection.view.top_up

    @property
    def paused(self) -> bool:
        return self._session.connection.view.paused is not None

    @property
    def opener(self) -> str | None:
        """The player whose own table this is, or a tournament's first entrant. Otherwise None."""
        return self._session.welcome.opener

    @property
    def is_opener(self) -> bool:
        return self.name is not None and self.name == self.opener

    @property
    def private(self) -> bool:
        """Whether the table is in no list, so that only those who are told its name can find it."""
        return self._session.welcome.private

    @property
    def tournament(self) -> str | None:
        """The name of the tournament that this table is part of."""
        return self._session.welcome.tournament

    @property
    def place(self) -> int | None:
        """In a tournament or a freezeout, once this player is out or has won. `standings` updates it."""
        return self._session.connection.view.place

    @property
    def prize(self) -> int:
        """What the tournament has paid this player. `standings` updates it."""
        return self._session.connection.view.prize

    @property
    def events(self) -> Sequence[Event]:
        """This round's, as far as they have arrived."""
        return tuple(self._session.connection.view.events)

    @property
    def hole_cards(self) -> tuple[Card, ...]:
        """In hold'em, this player's own."""
        return display_of(self.rules.game).hole_cards(self.events)

    @property
    def board(self) -> tuple[Card, ...]:
        return display_of(self.rules.game).board(self.events)

    @property
    def verdicts(self) -> Mapping[int, Verdict]:
        """What the shuffle proofs say of each of the last 500 rounds, by its number."""
        return self._session.connection.verifier.verdicts

    def verdicts_at(self, event: Event) -> Sequence[Verdict]:
        """Those that this event brought: a round's own when it ends, and a whole shoe's when it retires."""
        return self._session.connection.verifier.reached_at(event.seq)

    async def start(self) -> None:
        """As its opener, begin a tournament or a freezeout with those who are there, this player too."""
        await self._session.command("start")
        if self._session.connection.view.can_ready:
            await self.ready()

    async def ready(self, bet: int | None = None) -> bool:
        """Confirm this round, by default with the smallest bet. False if it was too late for that."""
        number, stake = self.round, self.rules.bet_limits()[0] if bet is None else bet
        in_time = await self._in_time("ready", round=number, bet=stake)
        self._readied_round = number
        return in_time

    async def move(self, action: str, to: int | None = None) -> bool:
        """Answer the turn with one of its `actions`. False if it is not, or no longer, this player's turn.

        A raise names in `to` the player's total for the street.
        """
        turn = self._session.connection.view.turn
        if turn is None and self.rules.game not in installed_games():
            return False  # of such a game, only a turn tells what the moves are
        if action not in (known := dict.fromkeys((*all_actions(), *(turn.actions if turn else ())))):
            raise RefusedError(Code.ILLEGAL, f"A move is one of {', '.join(known)}.")
        if turn is None:
            return False
        in_time = await self._in_time(str(action), turn=turn.seq, to=to)
        self._answered_turn = turn.seq
        return in_time

    async def buy(self, chips: int | None = None) -> None:
        """Bring chips from the bank: by default all, with a refill for one who is broke.

        In mid-round, at a table that allows it, this returns at once and the chips come when the round ends.
        """
        await self._session.command("buy", chips=chips)
        await self._catch_up()

    async def sit_out(self) -> bool:
        """Keep the seat, but be left out from the next round on. False if that is so already."""
        return await self._change("sit_out")

    async def sit_in(self, post: bool = False) -> bool:
        """Be dealt in again; with `post`, by paying a blind and not waiting for it. False if so already."""
        if changed := await self._change("sit_in", post=post):
            self._readied_round = 0  # sitting out took back any `ready`
        return changed

    async def more_time(self) -> bool:
        """Draw on the time bank. False if it is not this player's turn, or they have just emptied it."""
        try:
            return await self._change("more_time")
        except RefusedError:
            if self._session.connection.view.bank_is_empty:
                return False
            raise

    async def show(self) -> bool:
        """Show a hand that the round did not turn up. False if it is too late, or there is none."""
        return await self._change("show")

    async def say(self, text: str) -> None:
        """Tell the table one line. It is refused if it is empty or too long, or comes too fast."""
        await self._session.command("say", text=text)

    async def pause(self) -> bool:
        """As the table's opener, have no further round dealt. False if it is paused already."""
        return await self._change("pause")

    async def resume(self) -> bool:
        """As the table's opener, end your pause. False if there is none."""
        return await self._change("resume")

    async def set_blinds(self, small: int, big: int) -> bool:
        """As the table's opener, from the next hand on. False if they are so already."""
        return await self._change("set_blinds", small_blind=small, big_blind=big)

    async def remove(self, name: str) -> bool:
        """As the table's opener, unseat a player for good, after any round they are in. False if done."""
        return await self._change("remove", name=name)

    async def call_off(self, division: str = "chips") -> bool:
        """As a tournament's opener, end it once the hands in play have. False if that is so already.

        The pool is divided by `chips`, in `equal` shares, or as a `refund` of every entry.
        """
        return await self._change("call_off", division=division)

    async def standings(self, timeout: float = 10) -> Standings:
        """Of this tournament or freezeout, also once the seat is gone."""
        return await self._session.standings(timeout)

    async def link(self) -> str:
        """An invitation to this table, with the room's code, for a browser, `felt play` or `read_link`."""
        table = self.tournament or self.table
        return str(await link_to_table(self._session.room, table, self._session.opening.code))

    async def leave(self) -> None:
        """Give up the seat. In a round the hand stands, and events go on until the round ends."""
        await self._session.leave()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        connection = self._session.connection
        while not (connection.events or self._session.closed):
            if connection.moving:
                self._session.go_on()
                self._answered_turn = 0
            await self._session.until(
                lambda: bool(connection.events or connection.moving) or self._session.closed
            )
        self.table, self.seat = self._session.welcome.table, self._session.welcome.seat
        if connection.events:
            event = connection.events.popleft()
            for verdict in self.verdicts_at(event):
                if verdict.proof is Proof.FAILED:  # so that a bot which never asks is still told
                    logging.getLogger("felt").warning("%s: %s", self.table, verdict)
            return event
        if connection.failure and not self._session.has_left and not await self._was_placed():
            raise connection.failure
        raise StopAsyncIteration

    async def _was_placed(self) -> bool:
        """Whether its tournament ended for it while it was out of touch, which is no failure."""
        failure = self._session.connection.failure
        if self.tournament and isinstance(failure, RefusedError) and failure.code == Code.NOT_SEATED:
            with suppress(FeltError):
                for _ in range(_STANDINGS_LAG_SECONDS):
                    if all(stack.name != self.name for stack in (await self.standings()).stacks):
                        break
                    await asyncio.sleep(1)
            return self.place is not None
        return False

    async def _change(self, op: str, **fields: object) -> bool:
        """When it returns, the properties show the change."""
        changed = await self._in_time(op, **fields)
        await self._catch_up()
        return changed

    async def _catch_up(self) -> None:
        await self._session.until(lambda: self._session.connection.caught_up or self._session.closed)

    async def _in_time(self, op: str, **fields: object) -> bool:
        try:
            await self._session.command(op, **fields)
        except RefusedError as refusal:
            if refusal.code in _TOO_LATE or (refusal.code == Code.NOT_SEATED and self.seat is not None):
                return False
            raise
        return True


def session_of(player: Player) -> Session:
    """For Felt's own front ends, which need more than the public class gives."""
    return player._session
