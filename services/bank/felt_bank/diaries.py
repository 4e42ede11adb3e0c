"""Where each player has lately sat, and what they have won this evening. No chip depends on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from felt.messages.keys import is_private_table
from felt.protocol.statements import Stay, Winner
from felt_bank.ledger import LedgerEntry, Movement, pool, stack

HOUR = 3_600_000
LULL = 6 * HOUR  # without play, which parts two evenings
LONGEST_EVENING = 24 * HOUR  # since bots never go home
_STAYS_KEPT = 12
_WINNERS_TOLD = 30  # more never fit a datagram


@dataclass
class Diary:
    stays: list[Stay] = field(default_factory=list)  # the newest first
    began: int = 0  # this player's evening
    played_at: int = 0
    won: int = 0
    won_in_public: int | None = None  # None for one who has played only at private tables

    def note(self, entry: LedgerEntry) -> None:
        """`entry` is from a table."""
        sitting, table = entry.sitting or 0, entry.table or ""
        match entry.type:
            case Movement.SETTLED:
                self._win(entry.postings.get(stack(sitting), 0), entry)
            case Movement.LEFT:
                self._put_first(Stay(sitting=sitting, table=table, left=entry.seq))
            case Movement.POSTED | Movement.ENTERED if not entry.id:
                self._put_first(Stay(sitting=sitting, table=table))
        if entry.type in (Movement.ENTERED, Movement.PAID):
            self._win(-entry.postings.get(pool(entry.tournament or ""), 0), entry)

    def _put_first(self, stay: Stay) -> None:
        self.stays = [stay, *(other for other in self.stays if other.sitting != stay.sitting)][:_STAYS_KEPT]

    def _win(self, chips: int, entry: LedgerEntry) -> None:
        if not self.began or entry.at > min(self.played_at + LULL, self.began + LONGEST_EVENING):
            self.began, self.won, self.won_in_public = entry.at, 0, None
        self.played_at, self.won = max(self.played_at, entry.at), self.won + chips
        if not is_private_table(entry.table or ""):
            self.won_in_public = (self.won_in_public or 0) + chips


def winners(diaries: Mapping[str, Diary]) -> list[Winner]:
    """Those of the latest evening, the largest winner first."""
    public = [(name, diary) for name, diary in diaries.items() if diary.won_in_public is not None]
    lately = max((diary.played_at for _, diary in public), default=0) - LULL
    tonight = [
        Winner(name=name, won=diary.won_in_public or 0, since=diary.began)
        for name, diary in public
        if diary.played_at >= lately
    ]
    return sorted(tonight, key=lambda winner: (-winner.won, winner.name))[:_WINNERS_TOLD]
