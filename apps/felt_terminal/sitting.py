"""A person's stay in a seat, in either terminal: what goes with it, and how it ends."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from felt.client import Player
from felt.client.keyring import Keyring
from felt.client.player import session_of
from felt.client.session import Session
from felt.engine.events import Left
from felt.engine.interface.events import Event
from felt.engine.tournament.events import Hold
from felt.presentation.finish import Finish
from felt.presentation.seat import SeatController, parting
from felt.presentation.standings import finish_words
from felt_terminal.arrival import SeatRequest
from felt_terminal.invited_bots import InvitedBots
from felt_terminal.standings_watch import StandingsWatch

STILL_SEATED = "You still have your seat here, so no table was opened. Leave this one first."


class Sitting:
    def __init__(self, player: Player, request: SeatRequest, keyring: Keyring, bots: InvitedBots) -> None:
        self.player, self.request, self.keyring = player, request, keyring
        self.seat = SeatController(player, confirm_folds=request.confirm_folds)
        self.seat.muting.everyone = request.mute
        self.standings = StandingsWatch(player)
        self._bots = bots

    @property
    def ending(self) -> str | None:
        """Why the seat is gone. The standings know of a place that was given, or changed, out of earshot."""
        seat, standings = self.seat, self.standings.latest
        if standings and not standings.called_off and (seat.parting is None or seat.finish.provisional):
            for own in (place for place in standings.places if place.name == self.player.name):
                return finish_words(
                    own.place, own.prize, standings.entrants, provisional=standings.entry_open
                )
        if seat.parting is None and self.player.tournament and self.player.place:
            return finish_words(self.player.place, self.player.prize)
        return seat.parting

    @property
    def may_enter_again(self) -> bool:
        standings = self.standings.latest
        return self.seat.finish.may_reenter and (standings is None or standings.entry_open)

    def entering_again(self) -> SeatRequest:
        name, table = self.player.name, self.player.tournament
        request = replace(self.request, name=name, key=None, use_key=None, resume=False)
        return replace(request, table=table, rules=None, own=None, new_table=False, players=None)

    def invite_bot(self, complain: Callable[[str], None]) -> None:
        self._bots.invite(self.player, complain)

    async def leave(self, say: Callable[[str], None]) -> None:
        """Give up the seat, and say farewell."""
        try:
            # First, or the host's going would deal them into one more round.
            if not (self.player.tournament and session_of(self.player).closed):
                await self._bots.dismiss()
        finally:
            await session_of(self.player).depart()
            for line in self._farewell():
                say(line)

    def _farewell(self) -> list[str]:
        session, proofs = session_of(self.player), self.seat.painter.proofs
        news = proofs.take(self.player.verdicts.values())  # the last to leave a table retires its shoe
        alarm = [f"!!! WARNING: {proofs.alarm}"] if proofs.alarm else []
        if self.player.tournament and session.closed and (ending := self.ending):
            return [ending, *alarm]
        if session.connection.failure and not session.has_left:
            return alarm  # the error says what became of the seat
        view, lines = session.connection.view, [_fate_of_chips(session)]
        if last := view if view.dealt and view.ready else self.seat.last_result:
            replay = f"felt replay --table {self.player.table} --round {last.round}"
            lines.append(f"The host can see your last round again: {replay}")
        return [*lines, *(alarm or news)]


def _finish(own: Left, events: Iterable[Event]) -> str | None:
    finish = Finish()
    for event in events:
        finish.see(event, own.name)
    return finish.words(own)


def _fate_of_chips(session: Session) -> str:
    view, welcome = session.connection.view, session.welcome
    own = (event for event in view.events if isinstance(event, Left) and event.sitting == welcome.sitting)
    for left in own:
        if why := _finish(left, view.events) if left.tournament else parting(left, view.events):
            return why
    if not (session.has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    if welcome.tournament and view.held is Hold.GATHERING:
        return "You have left before the start, and your entry is refunded."
    if welcome.tournament:
        return (
            "You have left. Your stack is blinded away, and you keep whatever place and prize it comes to. "
            f"To play on: felt play --table {welcome.tournament}"
        )
    if not session.in_a_round:
        return f"You have left, and your {view.chips:,} chips are back in the bank."
    if welcome.rule_set.tournament_pause():
        return (
            "You have left. While others play on, your stack is blinded away; play again in time to take "
            "it back. If all leave, it goes back to the bank."
        )
    return "You have left. You make no more moves, and your chips go back to the bank when the round ends."
