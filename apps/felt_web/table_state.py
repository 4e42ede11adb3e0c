"""What a browser at a table is shown."""

import time
from collections.abc import Sequence

from felt.client import Player
from felt.client.player import session_of
from felt.engine.interface.events import Event
from felt.engine.menu import rules_of_table
from felt.presentation.ahead import choices
from felt.presentation.clock import Clock
from felt.presentation.displays import display_of, in_words, with_chances
from felt.presentation.painter import is_live
from felt.presentation.seat import SeatController
from felt_web.bank_news import BankNews
from felt_web.recap import Recap
from felt_web.tournament_news import TournamentNews

_PATIENCE_SECONDS = 2  # before an outage is told
_LINES_SENT = 40
_REMARKS_SENT = 20  # the page keeps the earlier ones


class TableState:
    """`name` is the visitor's, whether or not they have a seat. A count tells the page that words are new."""

    def __init__(self, player: Player, name: str) -> None:
        self._player, self._recap = player, Recap(name)
        self.seat, self.tournament = SeatController(player), TournamentNews(player, name)
        self.bank = BankNews()
        self._clock, self._choices = self._new_clock(), self._current_choices()
        self.advice: dict[str, object] | None = None
        self.notice: tuple[int, str] = (0, "")
        self.unsaid: tuple[int, str] = (0, "")  # a line of chat that was refused, for the page to give back
        self.demo = self.gone = False

    def _new_clock(self) -> Clock:
        welcome = session_of(self._player).welcome
        (clock := Clock(self.seat, welcome.head, time.monotonic, time.time)).correct(welcome)
        return clock

    def catch_up(self, missed: Sequence[Event]) -> None:
        """If they stop short of the round in play, only what they say of the visitor is kept."""
        for event in missed:
            self.see(event)
        if missed and missed[-1].seq != session_of(self._player).welcome.after:
            self.seat = SeatController(self._player)
            self._clock = self._new_clock()

    def change_tables(self) -> None:
        self._clock = self._new_clock()
        self._recap.change_tables()

    def see(self, event: Event) -> None:
        self.seat.see(event)
        self._clock.see(event)
        self._recap.see(event, self.seat.painter)

    def frame(self) -> dict[str, object]:
        player, seat, recap, session = self._player, self.seat, self._recap, session_of(self._player)
        self._clock.correct(session.welcome)
        # While an event waits to be taken a player has no turn, and the buttons must not blink out for that.
        if session.up_to_date or self.gone:
            self._choices = self._current_choices()
        me = None if self.gone else player.seat
        left, (least, most) = self._clock.left, player.rules.buy_in_limits()
        return {
            "show": "table",
            "table": player.table,
            "rules": rules_of_table(player.table),
            "game": display_of(player.rules.game).title,
            "stakes": player.rules.stakes().capitalize(),
            "about": in_words(player.rules),
            "opener": player.opener,
            "private": player.private,
            "buy_in": {"least": least, "most": most} if most and least < most else None,
            "me": me,
            "name": recap.name,
            "finished": seat.placed,
            "parting": self._parting() if me is None else None,
            "last_result": recap.result,
            "since": recap.since,
            "tournament": self.tournament.state(),
            "mark": seat.painter.proofs.mark,
            "alarm": seat.painter.proofs.alarm,
            "scene": with_chances(seat.scene),
            "log": list(seat.painter.log)[-_LINES_SENT:],
            "chat": seat.chat[-_REMARKS_SENT:] if player.rules.chat else None,
            "unsaid": self.unsaid,
            "clock": None
            if left is None or self.gone
            else {"seconds": self._clock.length, "left": round(left, 1)},
            "waiting_for": seat.waiting_for(),
            "standing": self._standing(),
            "needs_company": seat.short_of_players,
            "gathering": seat.gathering,
            "cost_of_leaving": self._cost_of_leaving(),
            **self._choices,
            "advice": self.advice,
            "demo": self.demo,
            "bank": self.bank.chips,
            "banned": self.bank.ban is not None,
            "notice": self.notice,
            "trouble": session.outage(_PATIENCE_SECONDS),
        }

    def _current_choices(self) -> dict[str, object]:
        seat, place, may = self.seat, self.seat.place, self.seat.options()
        is_absent = place is None or place.leaving or (place.out and seat.is_directed)
        offered = choices(place) if place and may.fold_ahead and not is_absent else []
        ahead = {"choices": offered, "chosen": seat.ahead.chosen, "seen": seat.ahead.seen}
        return {"ask": self._ask(), "may": may, "offers": seat.offers(), "ahead": ahead}

    def _ask(self) -> dict[str, object] | None:
        if (prompt := self.seat.prompt()) is None or self.seat.queued_move():
            return None
        turn = self._player.turn
        occasion = {"round": self._player.round, "turn": turn and turn.seq}
        return {"kind": type(prompt).__name__.lower(), **occasion, **vars(prompt)}

    def _parting(self) -> str | None:
        return self.bank.ban or self.tournament.ending() or self._recap.parting()

    def _standing(self) -> str:
        if (place := self.seat.place) and place.leaving:
            return "You leave when this round ends."
        if place and not place.out and any(offer.action == "post" for offer in self.seat.offers()):
            return "You come in at the big blind, or sooner if you post it."
        return self.seat.standing()

    def _cost_of_leaving(self) -> str | None:
        seat, place = self.seat, self.seat.place
        if seat.in_tournament and not seat.gathering:
            return "Your chips stay in play and pay the blinds, until you come back or they are gone."
        if place is None or place.folded or not is_live(place, seat.scene):
            return None
        if seat.scene.has_pot:
            return (
                "You are in a hand. It is folded at the next bet, and what you have staked stays in the pot."
            )
        return "You are in a hand. It stands as it is, and is settled with the round."
