"""Reading a PHH hand's fields and actions."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from felt.base.errors import BadInputError, first_fault, shown
from felt.base.limits import MAX_CHIPS
from felt.cards import Card, parse_card
from felt.games.poker.rules import HoldemRules, OmahaRules, PokerRules

VARIANTS: dict[str, PokerRules] = {"NT": HoldemRules(), "PO": OmahaRules()}
_MAX_PLAYERS = 23  # as many as one deck can deal to
_CARD = re.compile(r"\s*(10[^\s\d]|\S\S)[\ufe0e\ufe0f]?")
_ACTION = re.compile(
    r"d (?P<deal>dh) p(?P<to>\d{1,3}) (?P<hole>.+)|d (?P<board>db) (?P<cards>.+)"
    r"|p(?P<by>\d{1,3}) (?:(?P<move>f|cc)|(?P<bet>cbr) (?P<amount>\d{1,12}(?:\.\d{1,4})?)"
    r"|(?P<show>sm)(?: (?P<shown>.+))?)",
    re.IGNORECASE | re.ASCII,
)


def hole_cards_in_words(count: int) -> str:
    return {2: "two hole cards", 4: "four hole cards"}[count]


def _bounded(amount: Decimal) -> Decimal:
    """It only compares, since arithmetic on the like of 1e9999999 overflows."""
    if amount.is_nan() or not (-MAX_CHIPS <= amount <= MAX_CHIPS or amount == Decimal("inf")):
        raise ValueError(f"an amount is a number up to {MAX_CHIPS:,}")
    return amount


def _exact(amount: Decimal) -> Decimal:
    if amount.is_finite() and amount != round(amount, 4):
        raise ValueError("an amount has no more than 4 decimal places")
    return amount if amount.is_infinite() else round(amount, 4)


_Money = Annotated[Decimal, AfterValidator(_bounded), AfterValidator(_exact)]
_Stack = Annotated[Decimal, Field(allow_inf_nan=True), AfterValidator(_bounded)]


class History(BaseModel):
    """A stack of `inf` is unknown. A negative blind is a newcomer's post, as PokerKit writes it.

    `_dead_small_blind` is Felt's own field: the size of a small blind that nobody posts.
    """

    variant: str
    antes: list[Annotated[_Money, Field(ge=0)]]
    blinds_or_straddles: list[_Money]
    min_bet: Annotated[_Money, Field(gt=0)]
    starting_stacks: list[Annotated[_Stack, AfterValidator(_exact), Field(gt=0)]] = Field(
        min_length=2, max_length=_MAX_PLAYERS
    )
    actions: list[str]
    ante_trimming_status: bool = False
    players: list[str] | None = None
    finishing_stacks: list[Annotated[_Stack, Field(ge=0)]] | None = None
    dead_small_blind: Annotated[_Money, Field(ge=0)] = Field(Decimal(0), alias="_dead_small_blind")

    @property
    def rules(self) -> PokerRules:
        """They say which game it is. The stakes are the hand's own."""
        return VARIANTS[self.variant]


class Step(NamedTuple):
    """An action. `seat` counts from 0. A `sm` without `cards` is a muck, unless it shows `what_was_dealt`."""

    number: int
    text: str
    verb: str = ""
    seat: int = -1
    cards: tuple[Card, ...] = ()
    amount: Decimal = Decimal(0)
    what_was_dealt: bool = False

    def illegal(self, rule: str) -> BadInputError:
        return BadInputError(f"Action {self.number} ({shown(self.text)}) is illegal: {rule}.")


def read_history(fields: Mapping[str, object]) -> tuple[History, list[Step]]:
    if "variant" not in fields:
        raise BadInputError("It names no variant, so it is no PHH hand.")
    if (variant := str(fields["variant"]).strip().upper()) not in VARIANTS:
        raise BadInputError(
            f"Its variant is {shown(fields['variant'])}; "
            "Felt plays only 'NT', no-limit hold'em, and 'PO', pot-limit Omaha."
        )
    try:
        history = History.model_validate({**fields, "variant": variant})
    except ValidationError as error:
        raise BadInputError(f"{first_fault(error)}.") from None
    count = len(history.starting_stacks)
    for name in ("antes", "blinds_or_straddles", "players", "finishing_stacks"):
        if (entries := getattr(history, name)) is not None and len(entries) != count:
            raise BadInputError(f"{name} has {len(entries)} entries, but there are {count} players.")
    if history.dead_small_blind > history.min_bet:
        raise BadInputError(f"_dead_small_blind is more than min_bet, {history.min_bet.normalize():f}.")
    texts = (" ".join(action.partition("#")[0].split()) for action in history.actions)
    return history, [_step(index, text, count) for index, text in enumerate(texts) if text]


def _step(index: int, text: str, players: int) -> Step:
    illegal = Step(index, text).illegal
    if not (match := _ACTION.fullmatch(text)):
        raise illegal("it is no action of no-limit hold'em or pot-limit Omaha")
    player, cards = match["to"] or match["by"], match["hole"] or match["cards"] or match["shown"] or ""
    if player and not 1 <= int(player) <= players:
        raise illegal(f"there are only {players} players")
    try:
        parsed = () if cards in ("", "-") else _cards(cards)
    except BadInputError as error:
        raise illegal(str(error).rstrip(".")) from None
    verb = (match["deal"] or match["board"] or match["move"] or match["bet"] or match["show"]).lower()
    return Step(index, text, verb, int(player or 0) - 1, parsed, Decimal(match["amount"] or 0), cards == "-")


def _cards(text: str) -> tuple[Card, ...]:
    """A card of which only the rank or the suit is known is unknown."""
    if rest := _CARD.sub("", text).strip():
        parse_card(rest)
    return tuple(Card.HIDDEN if "?" in word else parse_card(word) for word in _CARD.findall(text))
