"""What a seated player may do now, worked out here so that the page needs no rules."""

from typing import Any

from felt.client import Player
from felt.engine.interface.events import Turn
from felt.engine.interface.scene import Scene
from felt.games.poker.events import HoldemTurn
from felt.presentation.rule_words import KEYS

_KEYS = KEYS | {"fold": "f", "check": "c", "call": "c", "raise": "r"}
_POT_FRACTIONS = (("⅓ pot", 1 / 3), ("½ pot", 1 / 2), ("¾ pot", 3 / 4), ("Pot", 1))


def question(player: Player, scene: Scene) -> dict[str, Any] | None:
    if turn := player.turn:
        return _turn(turn, scene)
    if not player.can_ready:
        return None
    least, most = player.rules.bet_limits()
    if player.chips < (least or min(1, player.rules.buy_in_limits()[0])):
        return {"kind": "broke", "round": player.round}
    return {"kind": "ready", "round": player.round, "least": least, "most": min(most, player.chips)}


def _turn(turn: Turn, scene: Scene) -> dict[str, Any]:
    labels = {action: action.capitalize() for action in turn.actions}
    ask: dict[str, Any] = {"kind": "turn", "turn": turn.seq}
    if isinstance(turn, HoldemTurn):
        bet = scene.places[turn.seat].bet + turn.to_call
        labels |= {"call": f"Call {turn.to_call:,}", "raise": "Raise to" if bet else "Bet"}
        sizes = [(label, bet + round(share * (turn.pot + turn.to_call))) for label, share in _POT_FRACTIONS]
        presets = [
            *((label, to) for label, to in sizes if turn.min_to <= to < turn.max_to),
            ("All-in", turn.max_to),
        ]
        ask["raise"] = (
            {"least": turn.min_to, "most": turn.max_to, "presets": presets} if turn.max_to else None
        )
    actions = [
        {"action": action, "label": labels[action], "key": _KEYS.get(action)} for action in turn.actions
    ]
    return ask | {"actions": actions}


def options(player: Player, scene: Scene) -> dict[str, bool]:
    """What else is on offer."""
    rules, me = player.rules, scene.places.get(-1 if player.seat is None else player.seat)
    gathering = bool(rules.tournament_pause()) and not (scene.playing or scene.auto)
    least, most = rules.buy_in_limits()
    has_room = bool(least) and (most is None or player.chips < most)
    return {
        "invite": len(scene.places) < rules.seats and (gathering or not rules.tournament_pause()),
        "start": me is next(iter(scene.places.values()), False)
        and gathering
        and len(scene.places) >= rules.min_players,
        "top_up": player.can_ready and not rules.tournament_pause() and has_room,
        "fold_ahead": bool(me and player.hole_cards and scene.playing and not me.folded and me.chips),
    }
