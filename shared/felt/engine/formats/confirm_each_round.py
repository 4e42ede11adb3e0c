"""The usual format. Any other overrides what it does otherwise."""

from msgspec.structs import replace

from felt.base.errors import Code, RefusedError
from felt.engine.commands import Command, Sit
from felt.engine.croupier import Croupier
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.state import Occupant
from felt.engine.terms import Terms


class Format:
    """Players come, buy and go between rounds, and each round waits for them to confirm it."""

    allows_sitting_out = True
    shuffles_by_itself = True

    def __init__(self, croupier: Croupier) -> None:
        self.croupier, self.state = croupier, croupier.state

    @classmethod
    def check_entry(cls, rules: Rules, sit: Sit) -> None:
        terms = Terms.of(rules)
        (replace(terms, most=None) if sit.returning else terms).check(sit.chips)

    @classmethod
    def can_take_over(cls, old: "Format", rules: Rules) -> bool:
        """Whether those who are seated could all stay, under these rules and this format."""
        return all(seat < rules.seats for seat in old.state.seats)

    @classmethod
    def can_open(cls, opened: RoundOpened) -> bool:
        """Whether a table of this format could have logged that."""
        return not opened.auto

    @property
    def deals_itself(self) -> bool:
        """Whether the next round comes after `wait_seconds`, with no confirming."""
        return False

    @property
    def is_locked(self) -> bool:
        """Whether nobody may sit down, and one who leaves keeps their seat."""
        return False

    @property
    def is_gathering(self) -> bool:
        """Whether players are seated for a game that needs newcomers before it can begin."""
        return False

    @property
    def may_deal(self) -> bool:
        """Once enough are ready."""
        return True

    @property
    def keeps_the_absent(self) -> bool:
        """Whether the idle clock frees no seat."""
        return False

    @property
    def size(self) -> int:
        return self.state.rules.seats

    @property
    def needed(self) -> int:
        """How many must be ready for a deal."""
        return self.state.rules.min_players

    @property
    def wait_seconds(self) -> float:
        """From when enough are ready until the deal."""
        pause = self.state.rules._pause_seconds()
        return pause if pause and self.deals_itself else self.state.rules.ready_seconds

    def size_to_log(self, asked: int | None) -> int | None:
        """How many players the table is to have, in a format that lets its opener say."""
        return None

    def is_absent(self, occupant: Occupant) -> bool:
        """Whether one who is sitting out is dealt in, and gives up each hand at once."""
        return False

    def takes_up_rules_now(self) -> bool:
        """Whether the round is to end undealt, for the rules that are waiting."""
        return False

    def check_buy(self) -> None:
        """Refuse here, if the format has no top-up."""

    def overdue(self) -> Command | None:
        """What the house must do between rounds, without waiting for anyone."""
        return None

    def handle(self, command: Command) -> None:
        """One that only some formats have."""
        raise RefusedError(Code.NOT_NOW, "No tournament is waiting to start.")

    def cause_of(self, event: Event) -> Command | None:
        """For a replay: which of those commands the event records, if any."""
        return None

    def end_round(self) -> None:
        for _, occupant in sorted(self.state.seats.items()):
            if occupant.leaving:
                self.croupier.free(occupant, occupant.leaving)
