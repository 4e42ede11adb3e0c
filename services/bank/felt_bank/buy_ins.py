"""How many chips a player brings to a table, and how many they must."""

from math import ceil

from felt.base.errors import Code, RefusedError
from felt.engine.terms import Terms
from felt.messages.kinds import BuyRequest, JoinRequest
from felt_bank.books import Account, Taken

MAX_GAMES_LEFT = 64  # that an account remembers, before it may sit at no further player's own table


def refill_for(worth: int, terms: Terms, starting_chips: int) -> int:
    """A refill is up to a level and not by an amount, so one who keeps it never gets another."""
    level = starting_chips if terms.own else max(starting_chips, terms.least)
    return level - worth if worth < terms.least <= level else 0


def taken_from(account: Account, request: JoinRequest, terms: Terms, at: int) -> Taken | None:
    """What the player lately took from the game that they ask to join, if it forbids ratholing.

    To rathole is to leave with a large stack and come straight back with a small one.
    """
    if not terms.rathole_seconds:
        return None
    recent = account.recently_taken(at)
    taken = recent.get((request.table or "") if terms.own else request.rules)
    # To forget the oldest instead would let a tour of tables wash it away.
    if terms.own and not taken and len(recent) >= MAX_GAMES_LEFT:
        wait = _time_until(min(each.until for each in recent.values()), at)
        raise RefusedError(
            Code.NOT_NOW, f"You have left too many tables; you may sit at no new one for the next {wait}."
        )
    return taken


def buy_in(asked: int | None, funds: int, terms: Terms) -> int:
    chips = min(funds, terms.most or funds) if asked is None else asked
    if asked is not None:
        terms.check(asked)
    if max(chips, terms.least) > funds:
        raise RefusedError(
            Code.NO_FUNDS, f"That takes {max(chips, terms.least)} chips, and you have {funds}."
        )
    return chips


def buy_back_in(asked: int | None, funds: int, terms: Terms, taken: Taken, at: int) -> int:
    """At least what they took, or all that they have. The largest buy-in gives way to that."""
    owed = min(taken.chips, funds)
    if asked is None or asked == owed:
        return owed
    if asked < owed or (terms.most and asked > owed >= terms.most):
        raise RefusedError(
            Code.BAD_AMOUNT,
            f"You left this game with {taken.chips} chips, so for the next {_time_until(taken.until, at)} "
            f"you come back with {'at least ' if asked < owed < funds else ''}{owed}.",
        )
    return buy_in(asked, funds, terms)


def purchase(request: BuyRequest, funds: int, refill: int, at_table: int) -> int:
    if request.chips == 0:
        raise RefusedError(Code.BAD_AMOUNT, "Buy at least one chip.")
    available, most = funds + refill, request.terms.most
    if most and at_table >= most:
        raise RefusedError(Code.BAD_AMOUNT, f"Nobody may buy beyond a stack of {most}.")
    chips = request.chips or (min(available, most - at_table) if most else available)
    if refill and chips <= available + at_table:
        chips = min(chips, available)  # one with 5 chips left who asks for 1,000 means "back to 1,000"
    if not 0 < chips <= available:
        raise RefusedError(Code.NO_FUNDS, f"You have {funds} chips in the bank.")
    return chips


def _time_until(until: int, at: int) -> str:
    minutes = ceil((until - at) / 60_000)
    return "minute" if minutes == 1 else f"{minutes} minutes"
