"""How a tournament ends for one player."""

from dataclasses import dataclass

from felt.engine.events import Departure, Joined, Left, Placed
from felt.engine.interface.events import Event
from felt.engine.tournament.events import Paid, Payment
from felt.presentation.standings import finish_words


@dataclass
class Finish:
    """Of the player's latest entry. A `provisional` place may yet move down, since entry is open."""

    place: int | None = None
    provisional: bool = False
    may_reenter: bool = False
    prize: int = 0  # or their share of one that is called off
    refund: int = 0

    def see(self, event: Event, name: str | None) -> None:
        match event:
            case Joined() if event.name == name:
                self.place, self.prize, self.refund = None, 0, 0
                self.provisional = self.may_reenter = False
            case Placed() if event.name == name:
                self.place, self.provisional, self.may_reenter = (
                    event.place,
                    event.provisional,
                    event.may_reenter,
                )
            case Paid(why=Payment.REFUND) if event.name == name:
                self.refund += event.amount
            case Paid() if event.name == name:
                self.prize += event.amount

    def words(self, own: Left) -> str | None:
        """None for a move, which is no ending."""
        if own.moved_to:
            return None
        refund = f"Your {self.refund:,} chips are refunded to your bank account." if self.refund else ""
        if own.called_off:
            share = f"Your share, {self.prize:,} chips, is in your bank account." if self.prize else ""
            return f"The tournament is called off. {refund or share}".rstrip()
        removed = "You have been removed from the tournament." if own.reason is Departure.KICKED else ""
        if self.place is None:
            return f"{removed or 'You have left the tournament.'} {refund}".rstrip()
        return f"{removed} {finish_words(self.place, self.prize, provisional=self.provisional)}".lstrip()
