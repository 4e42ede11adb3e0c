"""A person's stay in a seat, in either terminal: the bots that they invite, and how it ends."""

import asyncio
from collections.abc import Callable

from felt.client import FeltError, Player
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.player import session_of
from felt.client.session import Session
from felt.engine.events import Left
from felt.presentation.seat import SeatController, parting
from felt_terminal.arrival import SeatRequest

STILL_SEATED = "You still have your seat here, so no table was opened. Leave this one first."


class Sitting:
    def __init__(self, player: Player, request: SeatRequest, keyring: Keyring) -> None:
        self.player, self.request, self.keyring = player, request, keyring
        self.seat = SeatController(player, confirm_folds=request.confirm_folds)
        self.seat.muting.everyone = request.mute
        self._bots: list[asyncio.Task[None]] = []

    def invite_bot(self, complain: Callable[[str], None]) -> None:
        """It runs in this process, and leaves when its host does."""
        self._bots.append(asyncio.create_task(self._run_bot(complain)))

    async def leave(self, say: Callable[[str], None]) -> None:
        """Give up the seat, and say farewell."""
        for bot in self._bots:  # first, or the host's going would deal them into one more round
            bot.cancel()
        try:
            await asyncio.gather(*self._bots, return_exceptions=True)
        finally:
            await session_of(self.player).depart()
            for line in self._farewell():
                say(line)

    async def _run_bot(self, complain: Callable[[str], None]) -> None:
        session, table = session_of(self.player), self.player.table
        autoplay, (host, port) = Autoplay(self.request.pace), session.transport.address
        code, encrypt = session.opening.code, bool(self.player.fingerprint)
        bot = HouseBot(autoplay, self.keyring, host, port, table=table, code=code, encrypt=encrypt)
        try:
            await bot.run(once=True)
        except FeltError as error:
            complain(f"The bot cannot play: {error}")

    def _farewell(self) -> list[str]:
        session, proofs = session_of(self.player), self.seat.painter.proofs
        news = proofs.take(self.player.verdicts.values())  # the last to leave a table retires its shoe
        alarm = [f"!!! WARNING: {proofs.alarm}"] if proofs.alarm else []
        if session.connection.failure and not session.has_left:
            return alarm  # the error says what became of the seat
        view, lines = session.connection.view, [_fate_of_chips(session)]
        if last := view if view.dealt and view.ready else self.seat.last_result:
            replay = f"felt replay --table {self.player.table} --round {last.round}"
            lines.append(f"The host can see your last round again: {replay}")
        return [*lines, *(alarm or news)]


def _fate_of_chips(session: Session) -> str:
    view, welcome = session.connection.view, session.welcome
    own = (event for event in view.events if isinstance(event, Left) and event.sitting == welcome.sitting)
    if why := next((parting(left, view.events) for left in own), None):
        return why
    if not (session.has_left or view.leaving):
        return "You could not give up your seat from here. Your chips are safe: play again to get them back."
    if not session.in_a_round:
        return f"You have left, and your {view.chips:,} chips are back in the bank."
    if welcome.rule_set.tournament_pause():
        return (
            "You have left. While others play on, your stack is blinded away; play again in time to take "
            "it back. If all leave, it goes back to the bank."
        )
    return "You have left. You make no more moves, and your chips go back to the bank when the round ends."
