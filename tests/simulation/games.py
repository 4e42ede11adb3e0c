"""What the simulation must be told of each game. The secrets are written here a second time, on purpose."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Game:
    rules: Callable  # from chance to a [rules.NAME] section
    visible: Callable  # from a stored event, a viewer's name and the log, to what that viewer may see
    meek: Callable  # from a turn to a move that brings the round nearer its end


def blackjack_rules(chance):
    base = chance.choice(["vegas", "vegas", "european", "classic", "instant21"])
    stakes = {} if base == "classic" else {"min_bet": chance.choice([10, 400]), "max_bet": 1000}
    peek = chance.random() < 0.5
    fields = {
        "min_players": chance.choice([1, 2]),
        "hit_soft_17": chance.random() < 0.5,
        "peek": peek,
        "surrender": chance.choice(["none", "late"]) if peek else "none",
        "double": chance.choice(["any", "9-11", "10-11", "none"]),
        "max_hands": chance.randint(1, 4),
        "insurance": chance.random() < 0.5,
        "any_21_wins": chance.random() < 0.5,
    }
    return {
        **(fields if chance.random() < 0.5 else {}),
        "base": base,
        "seats": chance.choice([2, 3]),
        "decks": 1,
        "penetration": chance.choice([0.5, 1]),
        **stakes,
    }


def blackjack_visible(event, name, log):
    if event["type"] == "dealt" and len(event["dealer"]) == 2:
        return event | {"dealer": [event["dealer"][0], "??"]}
    return event


def holdem_rules(chance):
    antes = chance.choice([{}, {"ante": 30}, {"big_blind_ante": 150}])
    big = chance.choice([1, 10, 100, 100])
    blinds = {"small_blind": chance.choice([0, big // 2, big]), "big_blind": big}
    table = {"base": "holdem", "seats": chance.choice([2, 3, 4]), **blinds, **antes}
    if chance.random() < 0.5:
        return table
    buy_in, step = chance.choice([400, 1000, 1000]), chance.choice([0, 1, 150])
    tournament = {"freezeout": True, "blind_step": step, "pause_seconds": chance.choice([0.1, 0.5, 2])}
    return table | tournament | {"min_buy_in": buy_in, "max_buy_in": buy_in}


def holdem_visible(event, name, log):
    if event["type"] == "dealt":
        return event | {
            "hands": [
                hand | ({} if hand["name"] == name else {"cards": ["??", "??"]}) for hand in event["hands"]
            ]
        }
    if event["type"] == "proved":
        earlier = [e for e in log[: event["seq"]] if e["round"] == event["round"]]
        hands = next(e["hands"] for e in earlier if e["type"] == "dealt")
        if event["position"] < 2 * len(hands):
            hand = hands[event["position"] % len(hands)]
            shown = any(e["type"] == "showed" and e["seat"] == hand["seat"] for e in earlier)
            if hand["name"] != name and not shown:
                return {field: value for field, value in event.items() if field not in ("salt", "path")}
    if event["type"] == "retired":
        assert "secret" not in event, "5: a deck's secret is revealed"
    if event["type"] == "showed":
        moves = [e for e in log if e["round"] == event["round"]]
        folded = {e["seat"] for e in moves if e["type"] == "folded"}
        dealt_in = next(len(e["hands"]) for e in moves if e["type"] == "dealt")
        assert event["seat"] not in folded and dealt_in - len(folded) > 1, (
            "5: a hand that nobody called is shown"
        )
    return event


def duel_visible(event, name, log):
    start = next(e["start"] for e in log if e["type"] == "round_opened" and e["round"] == event["round"])
    if not start["rules"]["blind"] or event["type"] not in ("dealt", "turn", "hit"):
        return event
    sitters = {}
    for earlier in log[: event["seq"]]:
        if earlier["type"] == "joined":
            sitters[earlier["seat"]] = earlier["name"]

    def blanked(part):
        if sitters[part["seat"]] == name:
            return part
        cards = {"card": "??"} if "card" in part else {"cards": ["??"] * len(part["cards"])}
        return {field: value for field, value in part.items() if field != "total"} | cards

    return (
        event | {"hands": list(map(blanked, event["hands"]))} if event["type"] == "dealt" else blanked(event)
    )


GAMES = {
    "duel": Game(
        lambda chance: {"base": chance.choice(["duel", "duel-blind"])}, duel_visible, lambda turn: "stand"
    ),
    "blackjack": Game(
        blackjack_rules, blackjack_visible, lambda turn: "decline" if "decline" in turn.actions else "stand"
    ),
    "holdem": Game(holdem_rules, holdem_visible, lambda turn: turn.actions[1]),
}
