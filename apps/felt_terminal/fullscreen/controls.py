"""What a seated player is asked, and the keys that answer. A key that is not offered does nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from rich.text import Text

from felt.client import Player
from felt.engine.interface.events import Turn
from felt.engine.interface.scene import Place, Scene
from felt.games.poker.events import HoldemTurn
from felt.games.poker.sight import sight_of
from felt.presentation.rule_words import KEYS
from felt_terminal.chips import Rack
from felt_terminal.fullscreen.acts import Acts
from felt_terminal.fullscreen.entry import Entry
from felt_terminal.fullscreen.ink import FAINT, GOLD, words
from felt_terminal.guests import Guests

_POT_SHARES = (("h", "½ pot", 0.5), ("t", "¾ pot", 0.75), ("p", "Pot", 1))

Keys = dict[str, tuple[str, Callable[[], object]]]  # a key's label, and what it does


@dataclass
class Question:
    text: Text
    keys: Keys = field(default_factory=dict)
    entry: Entry | None = None


def waiting(scene: Scene, least_players: int) -> str:
    """What the table is waiting for."""
    if scene.turn in scene.places:
        return f"{scene.places[scene.turn].name} to move"
    if scene.playing:
        return ""
    if scene.auto:
        return "The next hand is coming"
    late = [place.name for place in scene.places.values() if not place.ready]
    if len(scene.places) < least_players or not late:
        return "Waiting for more players"
    return f"Waiting for {', '.join(late)}"


class Controls:
    def __init__(
        self, player: Player, scene: Scene, acts: Acts, guests: Guests, *, confirm_folds: bool
    ) -> None:
        self.acts, self._guests, self._confirm_folds = acts, guests, confirm_folds
        self._player, self._scene, self._rack = player, scene, Rack()
        self._occasion = (0, 0)  # the round and turn to which the fields below belong
        self._bet: Entry | None = None
        self._raise: Entry | None = None
        self._confirming = False
        self._swap: Entry | None = None

    def press(self, key: str) -> None:
        question = self.question()
        if offer := question.keys.get(key) or self.side_keys().get(key):
            self.acts.note = ""
            offer[1]()
        elif question.entry:
            question.entry.press(key)

    def question(self) -> Question:
        player, scene, place = self._player, self._scene, self._place
        own_turn = player._connection.view.turn
        if self._occasion != (occasion := (player.round, own_turn.seq if own_turn else 0)):
            self._occasion, self._bet, self._raise, self._confirming = occasion, None, None, False
            self._swap = None if own_turn else self._swap
        if place and self._swap:
            return self._chips(place, self._swap)
        if self.acts.demo:
            return Question(words("The demo is playing for you.", FAINT))
        if place is None or self.acts.busy:
            return Question(Text())
        if turn := player.turn:
            return self._poker_turn(turn, place) if isinstance(turn, HoldemTurn) else self._turn(turn)
        return self._between_rounds(place) if player.can_ready else self._wait(scene, place)

    def side_keys(self) -> Keys:
        player, keys = self._player, Keys()
        if (turn := player.turn) and not self.acts.demo:
            keys["?"] = ("Hint", partial(self.acts.hint, turn))
        if len(self._scene.places) < self._scene.size and not self._scene.auto:
            keys["b"] = ("Add a bot", self._guests.invite)
        if player.rules.buy_in_limits()[0]:
            keys["$"] = ("Chips", self._switch_chips)
        if self._may_buy and player.can_ready and not self.acts.busy:
            keys["m"] = ("Buy more", self.acts.buy)
        keys["o"] = ("Stop demo" if self.acts.demo else "Demo", self.acts.switch_demo)
        return keys

    @property
    def _place(self) -> Place | None:
        place = None if self._player.seat is None else self._scene.places.get(self._player.seat)
        return place if place and place.name == self._player.name else None

    @property
    def _may_buy(self) -> bool:
        rules = self._player.rules
        least, most = rules.buy_in_limits()
        return bool(least) and not rules.tournament_pause() and (most is None or self._player.chips < most)

    def _start_keys(self) -> Keys:
        scene, rules = self._scene, self._player.rules
        gathering = rules.tournament_pause() and not (scene.auto or scene.playing)
        opener = next(iter(scene.places)) == self._player.seat  # places are in order of arrival
        if gathering and opener and len(scene.places) >= rules.min_players:
            return {"s": (f"Start with these {len(scene.places)}", self.acts.start)}
        return {}

    def _wait(self, scene: Scene, place: Place) -> Question:
        rules, keys = self._player.rules, self._start_keys()
        text = words(waiting(scene, rules.min_players), FAINT)
        if not (scene.playing or scene.auto) and len(scene.places) < rules.min_players:
            keys["b"] = ("Invite a bot", self._guests.invite)
        live = scene.playing and place.hands and not place.folded and place.chips
        if live and scene.game == "holdem":
            queued = self.acts.fold_in_round == scene.round
            text += words(" · You will check while that is free, and else fold" * queued, GOLD)
            keys["f"] = ("Stay in" if queued else "Check or fold in turn", self.acts.switch_queued_fold)
        return Question(text, keys)

    def _between_rounds(self, place: Place) -> Question:
        rules, chips = self._player.rules, place.chips
        least, most = rules.bet_limits()
        if chips < (least or min(1, rules.buy_in_limits()[0])):
            text = words(f"You have {chips:,} chips, too few to play.", "bold")
            return Question(text, {"enter": ("Refill from the bank", self.acts.buy)})
        if not most:
            keys: Keys = {"enter": ("Play", partial(self.acts.stake, 0))}
            return Question(words("Ready?", "bold"), keys | self._start_keys())
        most = min(most, chips)
        entry = self._bet = self._bet or Entry(max(least, min(self.acts.last_bet, most)))
        keys = self._amount_keys(entry, "Bet", self.acts.stake, least, most, step=least)
        return Question(_asking("Your bet", entry, least, most), keys, entry)

    def _amount_keys(
        self, entry: Entry, verb: str, send: Callable[[int], None], least: int, most: int, *, step: int
    ) -> Keys:
        amount = entry.amount

        def enter() -> None:
            if amount is not None and least <= amount <= most:
                send(amount)
            else:
                self.acts.note = f"{verb} {least:,} at least, and {most:,} at most."
                entry.suggest(amount or least, least, most)

        return {
            "enter": (verb if amount is None else f"{verb} {amount:,}", enter),
            "up": (f"±{step:,}", partial(entry.suggest, (amount or 0) + step, least, most)),
            "down": ("", partial(entry.suggest, (amount or 0) - step, least, most)),
        }

    def _turn(self, turn: Turn) -> Question:
        keys: Keys = {
            KEYS.get(action, action[0]): (action.capitalize(), partial(self.acts.move, action))
            for action in turn.actions
        }
        return Question(
            words("Insurance?" if "insure" in turn.actions else "Your turn", f"bold {GOLD}"), keys
        )

    def _poker_turn(self, turn: HoldemTurn, place: Place) -> Question:
        free, verb = "check" in turn.actions, "Raise to" if place.bet + turn.to_call else "Bet"
        fold = partial(self.acts.move, "fold")
        stay = (
            "Check" if free else f"Call {turn.to_call:,}",
            partial(self.acts.move, "check" if free else "call"),
        )
        if self._confirming:
            text = words(f"{'Checking is free. ' * free}Really fold?", f"bold {GOLD}")
            back = self._back
            return Question(text, {"y": ("Fold", fold), "c": stay, "escape": ("Back", back), "n": ("", back)})
        if self._raise:
            return self._raising(turn, place, verb, self._raise)
        keys: Keys = {"f": ("Fold", self._confirm if free or self._confirm_folds else fold), "c": stay}
        if turn.min_to < turn.max_to:
            keys["r"] = (f"{verb.split()[0]}…", partial(self._begin_raise, turn.min_to))
        if turn.max_to:
            keys["a"] = ("All-in…", partial(self._begin_raise, turn.max_to))
        return Question(words("Your turn", f"bold {GOLD}"), keys)

    def _raising(self, turn: HoldemTurn, place: Place, verb: str, entry: Entry) -> Question:
        least, most, step = turn.min_to, turn.max_to, sight_of(self._player.events).big_blind
        keys = self._amount_keys(entry, verb, partial(self.acts.move, "raise"), least, most, step=step)
        keys["up"] = ("", keys["up"][1])  # the line has no room to show it
        for key, label, share in _POT_SHARES:
            to = place.bet + turn.to_call + round(share * (turn.pot + turn.to_call))
            keys[key] = (label, partial(entry.suggest, to, least, most))
        keys["a"], keys["escape"] = ("All-in", partial(entry.suggest, most, least, most)), ("", self._back)
        return Question(
            _asking(verb, entry, least, most) + words(f"; ↑↓ ±{step:,}; Esc goes back", FAINT), keys, entry
        )

    def _chips(self, place: Place, entry: Entry) -> Question:
        def swap() -> None:
            chips = [int(value) for value in entry.text.split()[:2]]
            if chips and not self._rack.swap(*chips):
                self.acts.note = "You have no such chips to swap; they are worth 1, 5, 25, 100 and 500."
            self._swap = Entry(signs=" ") if chips else None

        self._rack.hold(place.chips)
        text = words(f"Your chips: {self._rack}. Swap ", "bold") + entry.drawn()
        label = "Swap: 100 breaks one, 5 25 trades fives for a 25"
        return Question(text, {"enter": (label, swap), "escape": ("Back", self._switch_chips)}, entry)

    def _switch_chips(self) -> None:
        self._swap = None if self._swap else Entry(signs=" ")

    def _begin_raise(self, to: int) -> None:
        self._raise = Entry(to)

    def _confirm(self) -> None:
        self._confirming = True

    def _back(self) -> None:
        self._raise, self._confirming = None, False


def _asking(what: str, entry: Entry, least: int, most: int) -> Text:
    return words(f"{what} ", "bold") + entry.drawn() + words(f" type {least:,} to {most:,}", FAINT)
