"""What is on the table."""

from dataclasses import dataclass, field
from enum import StrEnum

from felt.cards import Card


class Layout(StrEnum):
    RING = "ring"  # round the centre
    ARC = "arc"  # facing a dealer, each playing for themselves
    PAIR = "pair"  # face to face, with nothing between


@dataclass
class Hand:
    """`label` is a total or a name. `outcome` is empty until it is known, and `won` says how it went."""

    cards: list[Card]
    label: str = ""
    bet: int = 0
    active: bool = False
    outcome: str = ""
    won: bool | None = None
    shown: bool = False  # its holder has turned it face up
    lit: list[Card] = field(default_factory=list)  # those of its cards that make the winning hand


@dataclass
class Place:
    """`chips` is what the player has behind. `bet` is theirs on this street, or for the next deal."""

    seat: int
    name: str
    chips: int
    bot: bool = False
    ready: bool = False
    bet: int = 0
    hands: list[Hand] = field(default_factory=list)
    badges: list[str] = field(default_factory=list)
    note: str = ""  # the last thing that they did
    owes: int = 0
    folded: bool = False
    leaving: bool = False
    net: int | None = None
    score: int | None = None
    out: bool = False  # sitting out, from the next deal on
    waiting: bool = False  # the last deal left them out, to wait for the big blind
    posts: bool = False  # they would rather pay a blind than wait
    top_up: int = 0  # chips that arrive when the round ends
    may_show: bool = False
    status: str = ""  # those in a few words, such as "sitting out"
    staked: int = 0  # in the pots this round, as far as it counts towards side pots
    takes: int = 0  # from the pots


@dataclass
class Scene:
    """The last round's cards, outcomes and `result` stay, with `playing` false, until the next deal."""

    game: str
    size: int
    layout: Layout = Layout.RING
    centre_name: str = ""
    has_pot: bool = False
    round: int = 0
    playing: bool = False
    auto: bool = False  # the next deal needs no confirming
    places: dict[int, Place] = field(default_factory=dict)
    departed: dict[int, Place] = field(default_factory=dict)  # gone, but their cards are still shown
    centre: Hand = field(default_factory=lambda: Hand([]))  # the dealer's hand, or the board
    pot: int = 0
    big_blind: int = 0
    turn: int | None = None  # the seat that is to move
    result: list[str] = field(default_factory=list)
    result_round: int = 0
    held_open: bool = False  # the round is settled, and waits a moment for hands to be shown
    paused: str = ""  # by the "host" or the "opener"
    button: int | None = None  # the seat where the dealer button lies, which may be empty
    pots: list[int] = field(default_factory=list)  # the main pot and the side pots, without the open bets
    winning: str = ""  # the hand that won the main pot at a showdown, in words
    all_in_at: int | None = None  # the size of the board when nobody was left to bet, if cards were to come
    # Each seat's share of the main pot in an all-in, by the size of the board. See `with_chances`.
    chances: dict[int, dict[int, float]] = field(default_factory=dict)
