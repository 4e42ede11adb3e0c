"""The ledger's entries, in words."""

from felt.engine.tournament.events import Payment
from felt_bank.ledger import LedgerEntry, Movement

_PAYMENTS: dict[str, str] = {
    Payment.PRIZE: "won a prize of {chips} in {tournament}",
    Payment.REFUND: "refunded {chips} from {tournament}",
    Payment.SHARE: "got a share of {chips} from {tournament}",
}


def describe(entry: LedgerEntry) -> str:
    chips = max(entry.postings.values(), default=0)
    match entry.type:
        case Movement.OPENED:
            return f"account opened with {chips:,}"
        case Movement.REFILLED:
            return f"refilled with {chips:,}"
        case Movement.RESERVED:
            return f"{chips:,} set aside for a table"
        case Movement.POSTED if entry.id and not chips:
            return f"bought nothing at {entry.table}"
        case Movement.POSTED:
            return f"{'bought' if entry.id else 'sat down with'} {chips:,} at {entry.table}"
        case Movement.VOIDED:
            return f"{chips:,} returned ({entry.refusal.code if entry.refusal else 'refused'})"
        case Movement.RETURNED:
            return f"{chips:,} of a top-up returned unused"
        case Movement.SETTLED:
            verb = "lost" if entry.postings.get("house", 0) > 0 else "won"
            return f"{verb} {chips:,} in round {entry.round} at {entry.table}"
        case Movement.ENTERED:
            return f"entered {entry.tournament} for {chips:,}"
        case Movement.PAID:
            return _PAYMENTS[entry.why or ""].format(chips=f"{chips:,}", tournament=entry.tournament)
        case Movement.LEFT if entry.tournament:
            return f"left {entry.tournament}"
        case Movement.LEFT:
            return f"left {entry.table} with {chips:,}"
        case Movement.REKEYED:
            return "the name passed to another key or address"
        case Movement.RESUMED:
            return "came back to the seat"
        case Movement.GIVEN:
            return f"given {chips:,} by the host"
        case Movement.TAKEN:
            return f"{chips:,} taken by the host"
        case Movement.KICKED:
            return "sent from the table by the host"
        case Movement.BANNED:
            return "banned by the host"
        case Movement.UNBANNED:
            return "let back in by the host"
        case Movement.RESET:
            return "key reset by the host"
        case Movement.PAUSED:
            return f"{entry.table or 'every table'} paused by the host"
        case Movement.UNPAUSED:
            return f"{entry.table or 'every table'} resumed by the host"
        case Movement.STARTED:
            return f"{entry.tournament} started by the host"
        case Movement.CALLED_OFF:
            return f"{entry.tournament} called off by the host"
