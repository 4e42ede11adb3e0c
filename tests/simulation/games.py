"""What the simulation must be told of each game. The secrets are written here a second time, on purpose."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile


@dataclass
class Game:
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


def _poker_table(chance):
    antes = chance.choice([{}, {"ante": 30}, {"big_blind_ante": 150}])
    big = chance.choice([1, 10, 100, 100])
    blinds = {"small_blind": chance.choice([0, big // 2, big]), "big_blind": big}
    return {"seats": chance.choice([2, 3, 4]), **blinds, **antes}


def _freezeout(chance):
    buy_in, step = chance.choice([400, 1000, 1000]), chance.choice([0, 1, 150])
    tournament = {"freezeout": True, "blind_step": step, "pause_seconds": chance.choice([0.1, 0.5, 2])}
    return tournament | {"min_buy_in": buy_in, "max_buy_in": buy_in}


def holdem_rules(chance):
    return {"base": "holdem"} | _poker_table(chance) | (_freezeout(chance) if chance.random() < 0.5 else {})


def cash_rules(chance):
    """Mostly as the preset has them, but a host may turn off any one rule, or play a freezeout by them."""
    clocks = {"time_bank_seconds": 5, "pause_seconds": chance.choice([0.3, 1])}
    table = _poker_table(chance) | clocks | {"base": "cash", "seats": chance.choice([2, 5, 6, 6])}
    switches = ["deals_itself", "dead_button", "muck_losers", "all_in_face_up", "top_up_in_round", "chat"]
    changes = [{"rathole_seconds": 3}, {"timeouts_to_sit_out": 1}, {chance.choice(switches): False}]
    return table | chance.choice([{}, {}, *changes, _freezeout(chance) if chance.random() < 0.5 else {}])


def is_tournament(rules):
    return getattr(rules, "tournament", False)


def tournament_rules(chance):
    """Small tables and steep blinds, so that players are moved often and it ends soon."""
    levels = [[25, 50], [50, 100, 10], [100, 200], [200, 400, 50], [500, 1000], [2000, 4000]]
    clock = chance.choice([{"level_minutes": 0.05}, {"level_minutes": 0.1}, {"level_hands": 2}])
    return {
        "base": chance.choice(["tournament", "tournament", "omaha-tournament"]),
        "seats": chance.choice([2, 3, 3, 4]),
        "players": chance.randint(4, 7),
        "entry": chance.choice([101, 400]),
        "stack": chance.choice([300, 1000]),
        "payouts": chance.choice([[], [60, 40], [50, 30, 20], [40, 30, 20, 10]]),
        "levels": chance.choice([levels, levels, []]),
        **clock,
        **chance.choice([{}, {"break_every": 2, "break_minutes": 0.04}]),
        "late_entry_level": chance.choice([0, 2, 4]),
        "reentries": chance.choice([0, 1, 2]),
        "time_bank_seconds": 5,
        "pause_seconds": chance.choice([0.2, 1]),
    }


def poker_visible(event, name, log):
    if event["type"] == "dealt":
        hands = [
            hand if hand["name"] == name else hand | {"cards": ["??"] * len(hand["cards"])}
            for hand in event["hands"]
        ]
        return event | {"hands": hands}
    if event["type"] == "proved":
        earlier = _earlier_in_round(event, log)
        hands = next(e["hands"] for e in earlier if e["type"] == "dealt")
        if event["position"] < sum(len(hand["cards"]) for hand in hands):
            hand = hands[event["position"] % len(hands)]
            if hand["name"] != name and hand["seat"] not in _seats_that(earlier, "showed"):
                return {field: value for field, value in event.items() if field not in ("salt", "path")}
    if event["type"] == "retired":
        assert "secret" not in event, "5: a deck's secret is revealed"
    if event["type"] == "mucked":
        assert event.keys() == {"type", "seq", "round", "at", "seat"}, "5: a mucked hand is described"
    if event["type"] == "showed":
        _check_may_be_shown(event["seat"], _earlier_in_round(event, log))
    return event


def _earlier_in_round(event, log):
    return list(takewhile(lambda earlier: earlier["round"] == event["round"], reversed(log[: event["seq"]])))


def _seats_that(events, kind):
    return {event["seat"] for event in events if event["type"] == kind}


def _check_may_be_shown(seat, events):
    folded, dealt_in = _seats_that(events, "folded"), next(e["hands"] for e in events if e["type"] == "dealt")
    assert seat not in folded, "5: a folded hand is shown"
    if seat not in _seats_that(events, "showing"):
        assert len(dealt_in) - len(folded) > 1, "5: a hand that nobody called is shown"
        assert seat not in _seats_that(events, "mucked"), "5: a mucked hand is shown"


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


POKER = Game(poker_visible, lambda turn: turn.actions[1])
GAMES = {
    "blackjack": Game(blackjack_visible, lambda turn: "decline" if "decline" in turn.actions else "stand"),
    "duel": Game(duel_visible, lambda turn: "stand"),
    "holdem": POKER,
    "omaha": POKER,
}


def as_shown(event, name, log):
    """What that viewer should have been sent, in place of this event of the log."""
    stored = {field: value for field, value in log[event["seq"] - 1].items() if field != "start"}
    if event["type"] == "round_opened" and "rule_set" in event:  # which have changed since
        stored["rule_set"] = log[event["seq"] - 1]["start"]["rules"]
    return GAMES[log[0]["game"]].visible(stored, name, log)


# Seeds take these in turn. Each goes from chance to a [rules.NAME] section.
EVENINGS = {
    "blackjack": blackjack_rules,
    "duel": lambda chance: {"base": chance.choice(["duel", "duel-blind"])},
    "holdem": holdem_rules,
    "cash": cash_rules,
    "omaha": lambda chance: cash_rules(chance) | {"base": "omaha"},
    "tournament": tournament_rules,
}
