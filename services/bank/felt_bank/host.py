"""What the host's orders come to."""

from shlex import quote

from felt.base.errors import BadInputError, nearest, unknown
from felt.base.limits import MAX_CHIPS
from felt.messages.kinds import HostOrder, Power
from felt_bank.books import Account, Books
from felt_bank.ledger import MINT, LedgerEntry, Movement, purse

_MOVEMENTS = {
    Power.GIVE: Movement.GIVEN,
    Power.TAKE: Movement.TAKEN,
    Power.KICK: Movement.KICKED,
    Power.BAN: Movement.BANNED,
    Power.UNBAN: Movement.UNBANNED,
    Power.RESET_KEY: Movement.RESET,
}
_MOST_GIVEN = MAX_CHIPS // 2  # the rest is room to win
_HOW_TO_TOP_UP = (
    'To bring chips to the table, between rounds they choose "Top up from the bank" in a browser, '
    "press m in the full-screen terminal, or type buy in the line terminal. "
    "A table's largest buy-in still holds, and a tournament has no top-up."
)


def decide(order: HostOrder, books: Books, at: int) -> tuple[LedgerEntry, str]:
    """The entry to post, and what to tell the host. BadInputError says why there is none."""
    if (account := books.account(order.name)) is None:
        raise unknown("account", order.name, (other.name for other in books.accounts.values()))
    message = _outcome(order, account, books)
    chips = {Power.GIVE: order.chips, Power.TAKE: -order.chips}.get(order.power)
    postings = {MINT: -chips, purse(account.name): chips} if chips else {}
    entry = LedgerEntry(
        type=_MOVEMENTS[order.power], at=at, name=account.name, postings=postings, xid=order.xid
    )
    return entry, message


def newcomer_words(order: HostOrder, books: Books, starting_chips: int) -> str:
    """For a gift to a name that has no account, which may be a slip of the host's."""
    _check_gift(order.chips, starting_chips)
    meant = nearest(order.name, (account.name for account in books.accounts.values()))
    return (
        f"{order.name} is a new name: nobody has joined with it yet. Whoever first does will have "
        f"{starting_chips + order.chips:,} chips, the starting {starting_chips:,} and this gift. "
        f"If {f'you meant {meant}' if meant else 'that was a slip'}, undo it with: "
        f"felt admin take {quote(order.name)} {order.chips}"
    )


def pause_words(order: HostOrder) -> str:
    what, flag = (order.table, f" --table {order.table}") if order.table else ("Every table", "")
    if order.power is Power.RESUME:
        return f"{what} deals again."
    return (
        f"{what} is paused. A round in play is finished, and no other is dealt until: felt admin resume{flag}"
    )


def _check_gift(chips: int, worth: int) -> None:
    if chips < 1 or worth + chips > _MOST_GIVEN:
        raise BadInputError(f"Give at least one chip, and nobody more than {_MOST_GIVEN:,} in all.")


def _take(chips: int, account: Account, books: Books) -> str:
    name, balance, at_table = account.name, books.purse(account), books.at_table(account)
    seated = f" Their {at_table:,} at a table can be taken only once they leave it, or are kicked."
    if chips < 1:
        raise BadInputError("Take at least one chip.")
    if chips > balance:
        raise BadInputError(
            f"{name} has only {balance:,} chips in their bank account, so none were taken."
            + (seated if at_table else "")
        )
    untouched = f" Their {at_table:,} at a table are untouched." if at_table else ""
    return (
        f"{name} now has {balance - chips:,} chips in their bank account, and has not been told.{untouched}"
    )


def _outcome(order: HostOrder, account: Account, books: Books) -> str:
    name = account.name
    leaves = f"{name} leaves the table with their chips, once any hand in play is settled."
    if tournament := account.sitting and account.sitting.tournament:
        leaves = (
            f"{name} is out of {tournament}, once any hand in play is settled. "
            "Their entry is refunded only if it has not begun."
        )
    match order.power:
        case Power.GIVE:
            balance = books.purse(account) + order.chips
            _check_gift(order.chips, books.purse(account) + books.at_table(account))
            may_top_up = account.sitting and not account.sitting.tournament
            fetch = _HOW_TO_TOP_UP if may_top_up else "They draw on it when they next sit down."
            return f"{name} now has {balance:,} chips in their bank account, and has not been told. {fetch}"
        case Power.TAKE:
            return _take(order.chips, account, books)
        case Power.KICK if account.sitting is None:
            raise BadInputError(f"{name} is not at a table; to keep them out, use 'felt admin ban'.")
        case Power.KICK:
            return f"{leaves} They may join again."
        case Power.BAN if account.banned:
            raise BadInputError(f"{name} is banned already.")
        case Power.BAN:
            return f"{name} is banned. {leaves if account.sitting else 'Their chips stay in the bank.'}"
        case Power.UNBAN if not account.banned:
            raise BadInputError(f"{name} is not banned.")
        case Power.UNBAN:
            return f"{name} may join again."
        case Power.RESET_KEY:
            return f"Whoever next joins as {name} gets the name and its chips, so have them join now."
        case _:
            raise BadInputError(f"This bank cannot {order.power}; upgrade it.")
