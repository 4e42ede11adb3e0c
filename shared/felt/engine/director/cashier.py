"""Going out of a tournament: places, prizes and refunds."""

from collections import defaultdict
from itertools import groupby

from felt.engine.commands import Direct
from felt.engine.director.seating import House, Seating
from felt.engine.events import Departure, Left, Placed
from felt.engine.state import Occupant
from felt.engine.table import Table
from felt.engine.tournament.events import Division, Paid, Payment
from felt.engine.tournament.prizes import divided, tied_prizes
from felt.engine.tournament.sheet import Sheet

_Seated = tuple[Table, Occupant]


class Cashier:
    def __init__(self, sheet: Sheet, seating: Seating, house: House) -> None:
        self._sheet, self._seating, self._house = sheet, seating, house

    def refund(self, table: Table, who: Occupant, reason: Departure, command_id: int | None = None) -> None:
        """Before the start, so that it is as if they had never entered."""
        sheet = self._sheet
        del sheet.entrants[who.name]
        self._pay(who.name, sheet.rules.entry, Payment.REFUND)
        self._free(table, who, reason, command_id)
        if not sheet.own:
            sheet.opener = next(iter(sheet.entrants), None)

    def knock_out(self) -> None:
        """At the tables that are between hands: those who have no chips, and whom the host has kicked.

        At one table, the larger stack at the start of the hand goes out higher. Tables tie with one another.
        """
        sheet, tiers = self._sheet, defaultdict[int, list[_Seated]](list)
        idle = [(table, who) for table, who in self._seating.players() if table.state.play is None]
        for table, busted in groupby((each for each in idle if not each[1].chips), key=lambda each: each[0]):
            stacks = [(who, sheet.busted.pop(who.name)) for _, who in busted]
            for who, stack in stacks:
                tiers[sum(other > stack for _, other in stacks)].append((table, who))
        groups = [tiers[tier] for tier in sorted(tiers, reverse=True)]
        kicked = [[(table, who)] for table, who in idle if who.chips and who.leaving is Departure.KICKED]
        groups += kicked[: sheet.players_left - sum(map(len, groups)) - 1]
        if sheet.players_left - sum(map(len, groups)) == 1 and not sheet.called_off:
            going = {who.name for group in groups for _, who in group}
            groups.append([each for each in self._seating.players() if each[1].name not in going])
            sheet.finished = True
        self._send_off(groups)

    def divide(self, division: Division) -> None:
        """End a tournament that was called off. Those still in are placed by their stacks."""
        sheet = self._sheet
        left = sorted(self._seating.players(), key=lambda each: -each[1].chips)
        if not sheet.began:
            for table, who in left:
                self.refund(table, who, Departure.FINISHED)
        elif division is Division.REFUND:
            for name, entrant in sheet.entrants.items():
                entrant.paid = entrant.entries * sheet.rules.entry
                self._pay(name, entrant.paid, Payment.REFUND)
        else:
            self.pay_prizes()
            stacks = [who.chips for _, who in left]
            shares = divided(sheet.pool - sheet.paid_out, stacks, sheet.prizes(), division)
            for (_, who), share in zip(left, shares, strict=True):
                sheet.entrants[who.name].paid = share
                self._pay(who.name, share, Payment.SHARE)
        sheet.finished = True
        if sheet.began:
            self._send_off([list(tied) for _, tied in groupby(reversed(left), lambda each: each[1].chips)])

    def pay_prizes(self) -> None:
        """To all who are out and unpaid, once no newcomer can change their places."""
        sheet = self._sheet
        if sheet.entry_is_open or sheet.called_off is Division.REFUND:
            return
        if not any(entrant.out and entrant.paid is None for entrant in sheet.entrants.values()):
            return
        prizes = sheet.prizes()
        for place, names in reversed(sheet.places().items()):
            for name, prize in zip(names, tied_prizes(prizes, place, len(names)), strict=True):
                if sheet.entrants[name].paid is None:
                    sheet.entrants[name].paid = prize
                    self._pay(name, prize, Payment.PRIZE, place)

    def _send_off(self, groups: list[list[_Seated]]) -> None:
        """Each group shares a place, the worst first. All are freed last, so that they hear of it all."""
        if not (going := [each for group in groups for each in group]):
            return
        sheet = self._sheet
        for group in groups:
            sheet.put_out([who.name for _, who in group])
        places = {name: place for place, names in sheet.places().items() for name in names}
        for table, who in going:
            placed = Placed(
                seat=who.seat,
                name=who.name,
                place=places[who.name],
                provisional=sheet.entry_is_open,
                may_reenter=sheet.may_reenter(who.name),
            )
            self._house.run(table, Direct(placed))
        self.pay_prizes()
        for table, who in going:
            self._free(table, who, who.leaving if who.leaving is Departure.KICKED else Departure.FINISHED)

    def _pay(self, name: str, amount: int, why: Payment, place: int | None = None) -> None:
        """At their own table, or if they have gone at the first."""
        if amount:
            seated = (table for table, who in self._seating.players() if who.name == name)
            paid = Paid(tournament=self._sheet.name, name=name, amount=amount, why=why, place=place)
            self._house.run(next(seated, self._seating.table(1)), Direct(paid))

    def _free(self, table: Table, who: Occupant, reason: Departure, command_id: int | None = None) -> None:
        left = Left(
            seat=who.seat,
            id=command_id,
            name=who.name,
            sitting=who.sitting,
            chips=who.chips,
            reason=reason,
            called_off=bool(self._sheet.called_off and who.chips),
            tournament=self._sheet.name,
        )
        self._house.run(table, Direct(left))
