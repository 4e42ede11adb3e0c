"""What a simulated player does next, well or badly."""

from felt.engine.registry import all_actions
from felt.engine.tournament.events import Division


def choose(world, view, place):
    """The fields of a command, "vanish", or None for nothing."""
    return _besides_playing(world, view, place) or _playing(world.chance, view, place.rule_set)


def _besides_playing(world, view, place):
    """Mostly what the moment invites, and now and then anything at all."""
    chance = world.chance
    big = chance.choice([2, 20, 200, 9999])
    sit_in = {"op": "sit_in", "post": chance.random() < 0.5}
    openers = [
        {"op": "pause"},
        {"op": "resume"},
        {"op": "set_blinds", "small_blind": chance.choice([0, big // 2, big + 1]), "big_blind": big},
        {"op": "remove", "name": f"p{chance.randrange(4)}"},
    ]
    anybodys = [sit_in, *({"op": op} for op in ("sit_out", "more_time", "show")), {"op": "say", "text": "gg"}]
    tournament = world.promises.tournament_at(place.table)
    is_opener = place.name == (tournament or place).opener
    for invited, likelihood, order in [
        (view.out or view.waiting, 0.6, sit_in),
        (view.dealt and not view.ready and not tournament, 0.3, sit_in),
        (view.dealt and place.rule_set.top_up_in_round, 0.05, {"op": "buy"}),
        (view.may_show, 0.4, {"op": "show"}),
        (view.turn and place.rule_set.time_bank_seconds, 0.06, {"op": "more_time"}),
        (view.auto and not view.chips and not tournament, 0.5, {"op": "buy"}),
        (is_opener and view.paused, 0.7, {"op": "resume"}),
        (
            tournament,
            world.calling_off / 4,
            {"op": "call_off", "division": chance.choice(list(Division)).value},
        ),
        (is_opener, 0.25, chance.choice(openers)),
        (True, 0.1, chance.choice([*anybodys, chance.choice(openers)])),
    ]:
        if invited and chance.random() < likelihood:
            return order
    return None


def _playing(chance, view, rules):
    roll, (least, most) = chance.random(), rules.bet_limits()
    if roll < 0.02:
        return "vanish"
    if roll < 0.05:
        return {"op": "leave"}
    if roll < 0.12 or (view.can_ready and view.chips < max(least, 1) and roll < 0.8):
        return {"op": "buy", "chips": chance.choice([None, None, 0, 50, 5000])}
    if roll < 0.18:
        return {
            "op": chance.choice(all_actions()),
            "turn": view.turn.seq if view.turn else chance.randrange(50),
        }
    if roll < 0.22:
        return {
            "op": "ready",
            "round": max(0, view.round + chance.choice([-1, 0, 1])),
            "bet": chance.choice([1, most, 9999]),
        }
    if roll < 0.25:
        return {"op": "start"}
    if turn := view.turn:
        amounts = (
            [turn.min_to, turn.min_to, turn.max_to, turn.max_to + 1] if hasattr(turn, "min_to") else [None]
        )
        return {"op": chance.choice(turn.actions), "turn": turn.seq, "to": chance.choice(amounts)}
    if view.can_ready:
        return {
            "op": "ready",
            "round": view.round,
            "bet": chance.choice([least, least, min(most, view.chips)]),
        }
    return None
