"""Each command can be read back from an event that it made."""

from felt.engine import commands as c
from felt.engine import events as e
from felt.engine import player_events as asked
from felt.engine.interface.events import Dealt, Event, Moved
from felt.engine.proof_events import Promised, Seeded
from felt.engine.table import Table


def command_behind(event: Event, table: Table) -> c.Command | None:
    """The command that the event records, at a table that waits for one. None if it is only an effect."""
    if type(event) is e.Readied:
        return c.Ready(event.seat, event.id, event.round, event.bet)
    if isinstance(event, Moved):
        turn = table.state.turn.seq if table.state.turn else 0
        return (
            c.EndTurn() if event.timed_out else c.Move(event.seat, event.id, turn, event.action, event._to())
        )
    return table.format.cause_of(event) or _of_every_table(event) or _asked(event)


def _of_every_table(event: Event) -> c.Command | None:
    match event:
        case e.Joined():
            return c.Sit(
                event.name,
                event.sitting,
                event.chips,
                event.bot,
                event.players,
                event.promise,
                event.returning,
            )
        case e.Bought():
            return c.Buy(event.seat, event.id, event.amount)
        case e.Left() | e.Leaving():
            return c.Leave(event.seat, event.id, event.reason)
        case Seeded():
            return c.Seed(event.seat, event.id, event.root, event.seed, event.promise)
        case Promised():
            return c.Seed(event.seat, event.id, None, None, event.promise)
        case e.Shuffled():
            return c.ShuffledUndealt()
        case Dealt():
            return c.StartRound()
        case e.RulesChanged():
            return c.ChangeRules(event.rule_set)
        case e.RoundOpened() if event.start:
            return c.ChangeRules(event.start.rules, announced=False)
    return None


def _asked(event: Event) -> c.Command | None:
    match event:
        case asked.SatOut():
            return c.SitOut(event.seat, event.id)
        case asked.SatIn():
            return c.SitIn(event.seat, event.id, event.posts)
        case asked.TimeAdded():
            return c.MoreTime(event.seat, event.id)
        case asked.ToppingUp():
            return c.Buy(event.seat, event.id, event.amount)
        case asked.Showing():
            return c.Show(event.seat, event.id)
        case asked.ShowingEnded():
            return c.EndShowing()
        case asked.Said():
            return c.Say(event.seat, event.id, event.text)
        case asked.Paused():
            return c.Pause(event.seat, event.id)
        case asked.Resumed():
            return c.Resume(event.seat, event.id)
        case asked.BlindsSet():
            return c.SetBlinds(event.seat, event.id, event.small_blind, event.big_blind)
        case asked.Removed():
            return c.Expel(event.seat, event.id, event.name)
    return None
