"""Playing a PHH hand through our own engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from felt.base.errors import printable
from felt.base.limits import MAX_CHIPS
from felt.cards import Card, new_deck
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.game import Entrant
from felt.games.poker.events import Awarded, HoldemTurn
from felt.games.poker.hand import Hand, Setup
from felt.games.poker.phh.action_player import ActionPlayer
from felt.games.poker.phh.notation import History, Step, hole_cards_in_words, read_history
from felt.games.poker.phh.outcome import Ending, Outcome, listed, plain

_BOTTOMLESS = Decimal(10 * MAX_CHIPS)  # stands for an unknown stack: no four streets of bets can use it up


@dataclass
class Playback:
    """Amounts in `events` are whole: the file's, times `scale`. `turns` is by the answer's index.

    The other amounts are in the file's own units, after the rake. An unknown stack is None.
    `remark` says why a hand is not complete.
    """

    names: list[str]
    scale: int
    events: list[Event]
    turns: dict[int, HoldemTurn]
    ending: Ending
    finishing_stacks: list[int | float | None]
    nets: list[int | float | None]
    rake: int | float | None
    remark: str | None
    disagreement: str | None
    warning: str | None = None
    game: str = "holdem"


def play_back(fields: Mapping[str, object]) -> Playback:
    """Raises BadInputError for a hand that cannot have been played."""
    history, steps = read_history(fields)
    dealt = {card for step in steps if step.verb != "sm" for card in step.cards} - {Card.HIDDEN}
    unknown = {step.seat for step in steps if step.verb == "dh" and set(step.cards) == {Card.HIDDEN}}
    for step in steps:
        if step.verb == "sm" and step.seat in unknown and (twice := dealt.intersection(step.cards)):
            return _despite_wrong_suit(history, steps, step, min(twice))
    return _play(history, steps)


def _despite_wrong_suit(history: History, steps: Sequence[Step], show: Step, card: Card) -> Playback:
    """Published histories have slips in the cards shown. One is borne if no suit changes the result."""
    taken, playbacks = {card for step in steps for card in step.cards}, []
    for other in (other for other in new_deck() if other.rank is card.rank and other not in taken):
        mended = show._replace(cards=tuple(other if shown is card else shown for shown in show.cards))
        playbacks.append(_play(history, [mended if step is show else step for step in steps]))
    if len({tuple(playback.nets) for playback in playbacks}) != 1:
        raise show.illegal(f"{card} has been dealt already")
    first = playbacks[0]
    first.warning = (
        f"Action {show.number} shows {card}, which has been dealt already; any other suit ends the same."
    )
    return first


def _play(history: History, steps: Sequence[Step]) -> Playback:
    stacks, scale = history.starting_stacks, _scale(history, steps)
    names = [printable(name).strip() for name in history.players or [""] * len(stacks)]
    names = [name or f"p{number}" for number, name in enumerate(names, 1)]
    holes, mucks = _hole_cards(steps, len(stacks), history.rules._hole_cards)
    blank_board = any(Card.HIDDEN in step.cards for step in steps if step.verb == "db")
    unknown = [
        seat for seat, hole in enumerate(holes) if seat not in mucks and (blank_board or Card.HIDDEN in hole)
    ]
    hand = Hand(_setup(history, steps, names, scale, [*mucks, *unknown]))
    actor = ActionPlayer(hand, holes, unknown, scale)
    actor.play(steps)

    outcome, stated = _outcome(history, hand, actor, scale), history.finishing_stacks
    agreed = outcome.reconcile(stated) if stated else None
    nets, rake = agreed or (outcome.nets, Decimal(0))
    finishing = [plain(stack + net) for stack, net in zip(stacks, nets, strict=True)]
    disagreement = None
    if stated and not agreed:
        theirs = listed([plain(stack) for stack in stated])
        disagreement = f"Its finishing_stacks are {theirs}, but the rules give {listed(finishing)}."
    # A `settled` states a stack, so it is left out where the engine's is not the true one.
    events = [
        event
        for event in actor.events
        if not isinstance(event, Settled)
        or (
            stacks[event.seat].is_finite()
            and event.seat not in outcome.contenders
            and nets[event.seat] == outcome.nets[event.seat]
        )
    ]
    return Playback(
        names=names,
        scale=scale,
        events=events,
        turns=actor.turns,
        ending=outcome.ending,
        finishing_stacks=finishing,
        nets=[plain(net) for net in nets],
        rake=plain(rake),
        remark=_remark(outcome, actor, names),
        disagreement=disagreement,
        game=history.rules.game,
    )


def _scale(history: History, steps: Sequence[Step]) -> int:
    amounts = [*history.antes, *history.blinds_or_straddles, history.min_bet, history.dead_small_blind]
    amounts += [stack for stack in history.starting_stacks if stack.is_finite()]
    amounts += [step.amount for step in steps if step.amount]
    return next(scale for scale in (1, 100, 10_000) if all(amount * scale % 1 == 0 for amount in amounts))


def _setup(
    history: History, steps: Sequence[Step], names: Sequence[str], scale: int, mucks: Sequence[int]
) -> Setup:
    def whole(amount: Decimal) -> int:
        return int(amount * scale)

    stacks = history.starting_stacks
    seats = [1, 0] if len(stacks) == 2 else range(len(stacks))  # heads-up, antes and blinds apply in reverse
    forced = dict(zip(seats, map(whole, history.blinds_or_straddles), strict=True))
    # PokerKit opens after the largest blind, and we after the last. Where those differ, the file chooses.
    largest = max(forced, key=lambda seat: (forced[seat], seat))
    opener = next((step.seat for step in steps if step.verb in ("f", "cc", "cbr")), None)
    return Setup(
        entrants=[
            Entrant(seat, names[seat], seat + 1, whole(min(stack, _BOTTOMLESS)), 0)
            for seat, stack in enumerate(stacks)
        ],
        antes=dict(zip(seats, map(whole, history.antes), strict=True)),
        blinds={seat: chips for seat, chips in forced.items() if chips > 0},
        min_bet=whole(history.min_bet),
        dead_antes=not history.ante_trimming_status,
        turn_seconds=1,
        mucks=mucks,
        posts={seat: -chips for seat, chips in forced.items() if chips < 0},
        opens_after=largest if opener == (largest + 1) % len(stacks) else None,
        hole_cards=history.rules._hole_cards,
        pot_limit=history.rules._pot_limit,
        dead_small_blind=whole(history.dead_small_blind),
    )


def _outcome(history: History, hand: Hand, actor: ActionPlayer, scale: int) -> Outcome:
    players = hand.betting.players
    nets = [
        player.stack - entrant.chips for player, entrant in zip(players, hand.setup.entrants, strict=True)
    ]
    won = [0] * len(players)
    for event in actor.events:
        for share in event.winners if isinstance(event, Awarded) else ():
            won[share.seat] += share.amount
    if actor.over:
        ending, contenders = Ending.UNDECIDED if actor.undecided else Ending.COMPLETE, actor.undecided
    else:
        ending, contenders = Ending.UNFINISHED, {player.seat for player in hand.betting.live}
    return Outcome(
        ending=ending,
        starting_stacks=history.starting_stacks,
        nets=[Decimal(net) / scale for net in nets],
        won=[Decimal(chips) / scale for chips in won],
        unawarded=Decimal(-sum(nets)) / scale,
        contenders=frozenset(contenders),
        chip=Decimal(1) / scale,
        big_blind=history.min_bet,
    )


def _remark(outcome: Outcome, actor: ActionPlayer, names: Sequence[str]) -> str | None:
    pot = plain(outcome.unawarded)
    match outcome.ending:
        case Ending.UNFINISHED:
            awaited = f"{names[actor.turn.seat]} is still to act" if actor.turn else "cards are still to come"
            return f"The hand stops early, with {pot} in the pot: {awaited}."
        case Ending.UNDECIDED:
            rivals = " and ".join(names[seat] for seat in sorted(outcome.contenders))
            return f"The cards that decide {pot} between {rivals} are unknown."
    return None


def _hole_cards(steps: Sequence[Step], players: int, each: int) -> tuple[list[list[Card]], list[int]]:
    """What each player holds, as far as the hand ever tells; and who mucked, in order."""
    holes: list[list[Card]] = [[] for _ in range(players)]
    seen: set[Card] = set()
    mucks: list[int] = []
    for step in steps:
        new = list(step.cards)
        if step.verb == "dh":
            holes[step.seat] += new
            if len(holes[step.seat]) > each:
                raise step.illegal(f"a player gets {hole_cards_in_words(each)}")
        elif step.verb == "sm" and (new or step.what_was_dealt):
            new = [card for card in new if card not in holes[step.seat]]
            known = [card for card in holes[step.seat] + new if card is not Card.HIDDEN]
            if len(known) > each:
                raise step.illegal("those are not the cards that were dealt")
            holes[step.seat] = known + [Card.HIDDEN] * (each - len(known))
        elif step.verb == "sm":
            mucks.append(step.seat)
        for card in new:
            if card in seen and card is not Card.HIDDEN:
                raise step.illegal(f"{card} has been dealt already")
            seen.add(card)
    return holes, mucks
