"""High card, a whole game for Felt. docs/games.md walks through it."""

from collections.abc import Mapping, Sequence
from typing import Literal

from felt import game
from felt.cards import Card


class HighCardRules(game.Rules, frozen=True):
    """You get a card face down, and may swap it once. The higher card wins."""

    game: str = "high-card"
    seats: Literal[2] = 2
    min_players: Literal[2] = 2

    def bet_limits(self) -> tuple[int, int]:
        return 10, 10


class Hand(game.DealtHand):
    owner: str
    cards: game.FaceDown[tuple[Card, ...]]


class HandsDealt(game.Dealt):
    hands: tuple[Hand, ...]


class Kept(game.Moved):
    type, action = "kept", "keep"


class Swapped(game.Moved):
    type, action = "swapped", "swap"
    owner: str
    old: game.Discarded[Card]
    new: game.FaceDown[Card]


class Showed(game.Event):
    type = "showed"
    seat: int
    card: game.Revealed[Card]


class HighCard(game.Round):
    def __init__(self, rules: game.Rules, entrants: Sequence[game.Entrant], carry: Mapping[str, int]) -> None:
        self.rules, self.players = rules, {entrant.seat: entrant for entrant in entrants}
        self.cards: dict[int, Card] = {}
        self.steps = [(step, seat) for step in ("move", "show", "settle") for seat in self.players]

    def proceed(self, luck: game.Luck) -> game.Event | None:
        if not self.cards:
            hands = [Hand(seat=p.seat, owner=p.name, cards=(luck.card(),)) for p in self.players.values()]
            return HandsDealt(hands=tuple(hands))
        if not self.steps:
            return None
        step, seat = self.steps[0]
        if step == "move":
            return game.Turn(seat=seat, actions=("keep", "swap"), seconds=self.rules.turn_seconds)
        if step == "show":
            return Showed(seat=seat, card=self.cards[seat])
        heights = {each: "23456789TJQKA".index(card.rank) for each, card in self.cards.items()}
        own, others, player = heights.pop(seat), max(heights.values()), self.players[seat]
        return player.settled(player.bet if own > others else -player.bet if own < others else 0)

    def decide(self, turn: game.Turn, action: str, to: int | None, luck: game.Luck) -> game.Moved:
        if action == "swap":
            owner = self.players[turn.seat].name
            return Swapped(seat=turn.seat, owner=owner, old=self.cards[turn.seat], new=luck.card())
        return Kept(seat=turn.seat)

    def evolve(self, event: game.Event) -> None:
        if isinstance(event, HandsDealt):
            self.cards = {hand.seat: hand.cards[0] for hand in event.hands}
        if isinstance(event, Swapped):
            self.cards[event.seat] = event.new
        if isinstance(event, game.Moved | Showed | game.Settled):
            del self.steps[0]


EVENTS = (HandsDealt, Kept, Swapped, Showed)
GAME = game.Game(rules=HighCardRules, presets={"high-card": HighCardRules()}, events=EVENTS, start=HighCard)
