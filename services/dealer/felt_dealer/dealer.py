"""Answering players: each command takes effect once, and each answer is final."""

from contextlib import suppress
from math import inf

from msgspec.structs import replace

from felt.audit.shoe_check import ShoeInUse
from felt.base.errors import Code, RefusedError
from felt.base.names import fold_name
from felt.engine.commands import Leave, Sit, SitIn, Stay
from felt.engine.events import Departure
from felt.engine.state import Occupant, TableState
from felt.messages import kinds
from felt.messages.batch import Batch, Moment, RolledBackError
from felt.protocol.allowance import Allowance
from felt.protocol.replies import Welcome
from felt_dealer.floor import Floor
from felt_dealer.live_table import LiveTable
from felt_dealer.output import Output, Visit
from felt_dealer.roll_call import RollCaller

_NOT_SEATED = kinds.Refusal(code=Code.NOT_SEATED, message="You no longer have a seat.")
_STALE = kinds.Refusal(code=Code.STALE, message="A later command has been handled.")
_REPLACED = kinds.Refusal(code=Code.REPLACED, message="Your seat was resumed from somewhere else.")
_SETTLING = kinds.Refusal(code=Code.BUSY, message="The bank is still closing your last sitting.")
_GAME_MISSING = kinds.Refusal(
    code=Code.NO_SUCH_TABLE, message="Your seat and chips wait at a game that the room cannot deal just now."
)
_TOPPING_UP = kinds.Refusal(code=Code.NOT_NOW, message="Your top-up arrives when this round ends.")
_TALKATIVE = kinds.Refusal(code=Code.NOT_NOW, message="You are talking too fast; wait a few seconds.")
_REMOVED_ALREADY = kinds.Refusal(code=Code.NOT_NOW, message="That player has been removed already.")
CHAT_LINES, CHAT_SECONDS = 5, 10  # for each name: so many at once, and then in every such time


class Dealer:
    def __init__(self, floor: Floor, now: Moment) -> None:
        self._floor, self._roll = floor, RollCaller(now)
        self._chat = Allowance(CHAT_LINES, CHAT_SECONDS)

    def handle(self, message: kinds.Credit | kinds.DealerCommand, now: Moment) -> None:
        match message:
            case kinds.PlayCommand():
                self._play(message, now)
            case kinds.Presence():
                if found := self._floor.find(message.sitting):
                    found[0].clocks.heard(found[1].seat, now.clock)
            case kinds.SitCredit():
                self._sit(message, now)
            case kinds.ResumeCredit():
                self._resume(message, now)
            case kinds.BuyCredit():
                self._buy(message, now)
            case kinds.WatchCommand():
                self._watch(message, now)
            case kinds.KickCredit():
                if (found := self._floor.find(message.sitting)) and found[1].leaving is not Departure.KICKED:
                    with suppress(RefusedError):  # at a table whose game cannot be dealt on this machine
                        self._floor.play(found[0], Leave(found[1].seat, reason=Departure.KICKED), now)
            case kinds.PauseCredit():
                self._floor.pause(message.table, now, paused=message.paused)
            case kinds.TournamentCredit():
                self._floor.tournaments.obey(message.tournament, message.division, now)
            case kinds.EdgeAtWork():
                self._roll.heard(message, now)
            case kinds.LostCommit():
                raise RolledBackError(
                    f"the broker went back, and has lost entry {message.number} of "
                    f"{self._floor.shard.feed}, which players have seen"
                )

    def tick(self, now: Moment) -> None:
        floor, roll = self._floor, self._roll
        level_waits = floor.tournaments.tick(now, roll.back_at, roll.at_work_until)
        floor.tick(now, counts_from=roll.back_at, counts_until=roll.at_work_until)
        if (floor.alarms.held or level_waits) and now.clock >= roll.next_call():
            floor.output.roll_call = roll.call(now)

    def due(self) -> float:
        floor = self._floor
        if floor.output.menu:
            return 0
        roll_call = self._roll.next_call() if floor.alarms.held else inf
        return min(floor.alarms.due(), floor.tournaments.due(), roll_call)

    def flush(self, batch: Batch) -> dict[str, int]:
        output, self._floor.output = self._floor.output, Output()
        return output.write(batch)

    def _sit(self, credit: kinds.SitCredit, now: Moment) -> None:
        assert self._floor.find(credit.sitting) is None
        sit = Sit(
            credit.name,
            credit.sitting,
            credit.chips,
            credit.bot,
            credit.players,
            credit.promise,
            credit.returning,
        )
        try:
            if credit.own:
                self._floor.seat_opener(sit, credit.rules, credit.own, now)
            else:
                self._floor.seat(sit, credit.rules, credit.table, now, alone=credit.new_table)
        except RefusedError as error:
            refusal = kinds.Refusal.of(error)
            self._floor.output.voids.append(kinds.Void(sitting=credit.sitting, id=0, refusal=refusal))
            self._answer_opening(credit, refusal)
        else:
            self._admit(credit, now, resumed=False)

    def _resume(self, credit: kinds.ResumeCredit, now: Moment) -> None:
        if not (found := self._floor.find(credit.sitting)):
            gone = _NOT_SEATED if credit.only_resume else _SETTLING
            self._answer_opening(credit, _GAME_MISSING if credit.sitting in self._floor.visits else gone)
        elif refusal := _why_not_back(credit, *found):
            self._answer_opening(credit, refusal)
        else:
            self._admit(credit, now, resumed=credit.resumed)

    def _admit(self, credit: kinds.SitCredit | kinds.ResumeCredit, now: Moment, *, resumed: bool) -> None:
        found, visit = self._floor.find(credit.sitting), self._floor.visits.get(credit.sitting)
        assert found is not None
        live, occupant = found
        if visit is None or (visit.client_id, visit.xid) != (credit.client_id, credit.xid):
            # Whoever resumes counts on from the last accepted id, so an earlier refusal must not bind them.
            self._floor.remember(credit.sitting, Visit(client_id=credit.client_id, xid=credit.xid))
            came_back = isinstance(credit, kinds.ResumeCredit) and resumed and not credit.only_resume
            if came_back and occupant.leaving:
                with suppress(RefusedError):
                    self._floor.play(live, Stay(occupant.seat), now)
            if came_back and live.table.state.tournament and occupant.is_away:
                with suppress(RefusedError):
                    self._floor.play(live, SitIn(occupant.seat, None), now)
        live.clocks.commanded(occupant.seat, now.clock)
        self._answer_opening(credit, self._welcome(live, occupant, now, resumed=resumed))

    def _watch(self, command: kinds.WatchCommand, now: Moment) -> None:
        if live := self._floor.tables.get(command.table):
            self._answer_opening(command, self._welcome(live, None, now, resumed=False))
        else:
            self._answer_opening(command, kinds.Refusal.of(self._floor.lacks(command.table)))

    def _welcome(self, live: LiveTable, occupant: Occupant | None, now: Moment, *, resumed: bool) -> Welcome:
        live.clocks.start_afresh(self._roll.back_at)
        state, name = live.table.state, live.table.state.tournament
        clock = live.clocks.next() if state.turn else None
        place = Welcome(
            table=state.name,
            after=state.opened.seq - 1,
            head=state.seq,
            rule_set=state.rules,
            shoe=ShoeInUse.at(state.opened),
            seconds_left=max(0, int(clock[0] - now.clock)) if clock else None,
            opener=self._floor.tournaments.director(name).sheet.opener if name else state.opener,
            private=live.private,
            tournament=name,
        )
        if occupant is None:
            return place
        own = {"seat": occupant.seat, "name": occupant.name, "sitting": occupant.sitting}
        return place.model_copy(update={**own, "next_id": occupant.last_id + 1, "resumed": resumed})

    def _answer_opening(
        self, to: kinds.SitCredit | kinds.ResumeCredit | kinds.WatchCommand, answer: Welcome | kinds.Refusal
    ) -> None:
        welcome, refusal = (answer, None) if isinstance(answer, Welcome) else (None, answer)
        enrolled = isinstance(to, kinds.SitCredit) and to.enrolled
        self._floor.output.answers.append(
            kinds.OpeningAnswer(
                client_id=to.client_id, xid=to.xid, enrolled=enrolled, welcome=welcome, refusal=refusal
            )
        )

    def _play(self, command: kinds.PlayCommand, now: Moment) -> None:
        assert command.order.op != "buy", "chips come only from the bank"
        _, refusal = self._once(command, command.order, None, now)
        if command.order.op == "leave" and refusal is _NOT_SEATED:
            refusal = None  # a resend: the seat is gone, as was asked
        self._answer_command(command, command.order.id, refusal)

    def _buy(self, credit: kinds.BuyCredit, now: Moment) -> None:
        order = kinds.Order(op="buy", id=credit.id, chips=credit.chips)
        applied, refusal = self._once(credit, order, credit.refusal, now)
        if not applied and credit.refusal is None:
            void = kinds.Void(sitting=credit.sitting, id=credit.id, refusal=refusal or _STALE)
            self._floor.output.voids.append(void)
        self._answer_command(credit, credit.id, refusal)

    def _answer_command(
        self, to: kinds.PlayCommand | kinds.BuyCredit, command_id: int, refusal: kinds.Refusal | None
    ) -> None:
        self._floor.output.answers.append(
            kinds.CommandAnswer(client_id=to.client_id, sitting=to.sitting, id=command_id, refusal=refusal)
        )

    def _once(
        self,
        sender: kinds.PlayCommand | kinds.BuyCredit,
        order: kinds.Order,
        refusal: kinds.Refusal | None,
        now: Moment,
    ) -> tuple[bool, kinds.Refusal | None]:
        """Apply an order unless its id has had an answer. Returns whether it was, and the answer."""
        if not (found := self._floor.find(sender.sitting)):
            return False, _NOT_SEATED
        (live, occupant), visit = found, self._floor.visits[sender.sitting]
        if visit.client_id != sender.client_id:
            return False, _REPLACED
        if order.id <= max(occupant.last_id, visit.refused_id):
            return False, _earlier_answer(order.id, occupant, visit)
        if occupant.leaving is Departure.KICKED and order.op != "seed":
            return False, _NOT_SEATED
        # A client sends its seeds by itself, so they do not show that its player is there.
        (live.clocks.heard if order.op == "seed" else live.clocks.commanded)(occupant.seat, now.clock)
        refusal = self._objection(order, live.table.state, occupant, now) or refusal
        if refusal is None:
            try:
                self._floor.play(live, order.at_table(occupant.seat), now)
            except RefusedError as error:
                refusal = kinds.Refusal.of(error)
            else:
                return True, None
        if refusal.code != Code.BUSY:
            self._floor.remember(sender.sitting, replace(visit, refused_id=order.id, refusal=refusal))
            state = live.table.state
            if refused := live.refusals.note(state, occupant, order, refusal, now.at):
                self._floor.output.refusals.append((state.name, refused))
        return False, refusal

    def _objection(
        self, order: kinds.Order, state: TableState, who: Occupant, now: Moment
    ) -> kinds.Refusal | None:
        match order.op:
            case "buy" if who.top_up:
                return _TOPPING_UP  # the bank's `busy` would hold up their moves until the round ended
            case "say" if state.rules.chat and not self._chat.spend(who.name, now.clock):
                return _TALKATIVE
            case "remove" if who.name == state.opener and fold_name(order.name) in map(
                fold_name, state.barred
            ):
                return _REMOVED_ALREADY
        return None


def _earlier_answer(command_id: int, occupant: Occupant, visit: Visit) -> kinds.Refusal | None:
    if command_id == occupant.last_id > 0:
        return None
    return visit.refusal if visit.refusal and command_id == visit.refused_id else _STALE


def _why_not_back(credit: kinds.ResumeCredit, live: LiveTable, occupant: Occupant) -> kinds.Refusal | None:
    """A seat that is about to be freed is not handed back. Its player may then sit down afresh."""
    state = live.table.state
    if state.tournament and credit.resumed and not credit.follows:
        why = (
            f"You have a seat in {state.tournament}, and this client cannot follow a tournament; upgrade it."
        )
        return kinds.Refusal(code=Code.VERSION, message=why)
    if not (credit.resumed and occupant.leaving):
        return None
    if occupant.leaving is Departure.KICKED:
        if occupant.name in state.barred:
            return kinds.Refusal(
                code=Code.NOT_SEATED, message=f"{state.opener} has removed you from {state.name}."
            )
        if credit.only_resume:
            return kinds.Refusal(code=Code.NOT_SEATED, message=f"The host has removed you from {state.name}.")
        why = "The host has removed you from"
    elif live.table.format.is_locked or credit.only_resume:
        return None
    else:
        why = "You are leaving"
    return kinds.Refusal(
        code=Code.BUSY, message=f"{why} {state.name}; you can sit again when this round ends."
    )
