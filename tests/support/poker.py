"""Hold'em in memory: hands between strategies, and random hands from PokerKit."""

import warnings
from random import Random
from statistics import mean, stdev

from felt.arena import Arena
from felt.games.poker.bot import advise


def house(view, chance):
    return advise(view, chance)


def always_call(view, chance):
    return view.actions[1]


def at_random(view, chance):
    return chance.choice(view.actions), chance.randint(view.min_to, view.max_to)


def big_blinds_won(opponent, seats, hands, seed, base="holdem", stacks=1000):
    """The house bot's mean win in big blinds a hundred hands, and the half-width of its 95% interval.

    Each hand has the same stacks and a button drawn at random, so the hands are independent.
    """
    chance, arena, nets = Random(seed), Arena(base, seats, stacks=stacks), []
    for _ in range(hands):
        view = arena.reset(seed=chance.getrandbits(64))
        while view:
            view = arena.step((opponent if view.seat else house)(view, chance))
        nets.append(arena.nets[0])
    return 10 * mean(nets), 19.6 * stdev(nets) / hands**0.5


def pokerkit_hand(chance):
    """A short-stacked hand of random moves, as PHH fields; and each decision's call and smallest raise."""
    from pokerkit import Automation, Mode, NoLimitTexasHoldem

    count, blind = chance.randint(2, 9), chance.choice([2, 10])
    ante, trimmed = chance.choice([0, 0, 1, 3]), chance.random() < 0.5
    antes = [ante] * count if chance.random() < 0.7 else [0, ante * blind // 2] + [0] * (count - 2)
    trimmed = trimmed and len(set(antes)) == 1
    blinds, stacks = (
        [blind // 2, blind] + [0] * (count - 2),
        [chance.randint(1, 12 * blind) for _ in range(count)],
    )
    manual = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
    state = NoLimitTexasHoldem.create_state(
        tuple(set(Automation) - manual), trimmed, antes, blinds, blind, stacks, count, mode=Mode.TOURNAMENT
    )
    deck, actions, legal = chance.sample([r + s for r in "23456789TJQKA" for s in "cdhs"], 52), [], {}
    with warnings.catch_warnings(action="ignore"):
        for seat in range(count):
            state.deal_hole(cards := deck.pop() + deck.pop(), seat)
            actions.append(f"d dh p{seat + 1} {cards}")
        while state.status:
            if state.can_burn_card():
                state.burn_card("??")
            elif state.can_deal_board():
                state.deal_board(cards := "".join(deck.pop() for _ in range(1 if state.board_cards else 3)))
                actions.append(f"d db {cards}")
            else:
                legal[len(actions)] = (
                    state.checking_or_calling_amount,
                    state.min_completion_betting_or_raising_to_amount or 0,
                )
                actions.append(f"p{state.actor_index + 1} {_random_move(state, chance)}")
    fields = {
        "variant": "NT",
        "ante_trimming_status": trimmed,
        "antes": antes,
        "blinds_or_straddles": blinds,
        "min_bet": blind,
    }
    return fields | {
        "starting_stacks": stacks,
        "actions": actions,
        "finishing_stacks": list(state.stacks),
    }, legal


def _random_move(state, chance):
    roll = chance.random()
    if roll < 0.3 and state.can_complete_bet_or_raise_to():
        least, most = (
            state.min_completion_betting_or_raising_to_amount,
            state.max_completion_betting_or_raising_to_amount,
        )
        state.complete_bet_or_raise_to(to := chance.choice([least, most, chance.randint(least, most)]))
        return f"cbr {to}"
    if roll > 0.75 and state.can_fold():
        state.fold()
        return "f"
    state.check_or_call()
    return "cc"
