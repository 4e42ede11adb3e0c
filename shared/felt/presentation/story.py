"""A table's events as sentences."""

from collections.abc import Iterable

from felt.cards.card import DECK_SIZE
from felt.engine import events as e
from felt.engine.interface.events import Event, Turn, Unknown
from felt.engine.interface.plain_story import tell_plainly
from felt.engine.interface.sentences import Sentence, named, sentence
from felt.engine.proof_events import Promised, Proved, Retired, Seeded, Withheld
from felt.engine.registry import installed_games

_DEPARTURES = {
    e.Departure.ASKED: "leaves",
    e.Departure.FINISHED: "leaves",
    e.Departure.IDLE: "has been idle too long, and leaves",
    e.Departure.MADE_ROOM: "makes room for a person, and leaves",
    e.Departure.KICKED: "is removed by the host, and leaves",
}


class Narrator:
    """Follows one table, to know who sits where. Its sentences hold players' names, which are plain text."""

    def __init__(self, game: str, *, turns: bool = False, names: Iterable[str] = ()) -> None:
        """`names` are for events that come with no `round_opened`."""
        self._game = installed_games().get(game)
        self._turns = turns
        self._names = dict(enumerate(names))

    def who(self, seat: int) -> str:
        return self._names.get(seat, f"Seat {seat}")

    def tell(self, event: Event) -> list[Sentence]:
        return [sentence(line) for line in self._lines(event)]

    def _named(self, seat: int) -> str:
        return named(self.who(seat))

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Unknown():
                return []
            case e.RoundOpened():
                self._names = {seated.seat: seated.name for seated in event.seats}
                seats = ", ".join(f"{_label(s.name, s.bot)} {s.chips:,}" for s in event.seats)
                return [f"Round {event.round}: {seats or 'the table is empty'}."]
            case e.Joined():
                self._names[event.seat] = event.name
                asks = f", and asks for {event.players} players" if event.players else ""
                who = _label(event.name, event.bot)
                return [f"{who} takes seat {event.seat} with {event.chips:,} chips{asks}."]
            case e.Started():
                return [f"{self._named(event.seat)} calls the start, with {event.players} players."]
            case e.Stayed():
                return [f"{self._named(event.seat)} is back."]
            case e.Placed():
                result = "wins the tournament" if event.place == 1 else f"finishes in place {event.place}"
                return [f"{named(event.name)} {result}."]
            case e.Readied():
                return [f"{self._named(event.seat)} {f'bets {event.bet:,}' if event.bet else 'is ready'}."]
            case e.Bought():
                return [f"{self._named(event.seat)} buys {event.amount:,} chips, and has {event.chips:,}."]
            case e.Leaving(reason=e.Departure.KICKED):
                return [f"{self._named(event.seat)} is removed by the host, once this hand is settled."]
            case e.Leaving():
                return [f"{self._named(event.seat)} is leaving, and makes no more moves."]
            case e.Left(called_off=True):
                return [
                    f"{named(event.name)} takes back {event.chips:,} chips: the tournament is called off."
                ]
            case e.RulesChanged():
                return [f"The host has changed the rules. The table now has {event.rule_set.stakes()}."]
            case e.Left():
                return [f"{named(event.name)} {_DEPARTURES[event.reason]} with {event.chips:,} chips."]
            case e.Shuffled():
                return [_shuffle(event)]
            case Withheld():
                return [f"The seed that {self._named(seat)} promised did not come." for seat in event.seats]
            case Retired(abandoned=True):
                return ["The dealer abandons the shoe before its cut."]
            case Turn() | Seeded() | Promised() | Retired() | Proved() if not self._turns:
                return []
            case Seeded():
                return [f"{self._named(event.seat)} reveals a seed."]
            case Promised():
                return [f"{self._named(event.seat)} promises a seed."]
            case Retired():
                return ["The dealer reveals the secret of the shoe."]
            case Proved():
                owner = named(event.owner) if event.owner else "all"
                return [f"The dealer proves card {event.position} to {owner}."]
        told = self._game.tell(event, self._named) if self._game else None
        return tell_plainly(event, self._named) if told is None else told


def _label(name: str, bot: bool) -> str:
    return f"{named(name)} (bot)" if bot else named(name)


def _shuffle(event: e.Shuffled) -> str:
    match event.source:
        case e.CardSource.NEW_SHOE if event.cards == DECK_SIZE:
            return "The dealer starts a new deck."
        case e.CardSource.NEW_SHOE:
            return f"The dealer starts a new shoe of {event.cards} cards."
        case e.CardSource.DISCARDS:
            return f"The shoe is empty: the dealer shuffles the {event.cards} discards."
        case e.CardSource.FRESH_DECK:
            return "The shoe is empty: the dealer opens a fresh deck."
        case e.CardSource.UNDEALT:
            return (
                f"After a restore or a loss of data, the {event.cards} undealt cards are shuffled, unproven."
            )
