"""A cause, in words."""

from felt.audit.causes import Cause

_CLOCKS = {
    "turn": "The turn clock ran out on {name}.",
    "ready": "The ready clock ran out, so the deal went ahead without those who were not ready.",
    "pause": "The pause between rounds ended.",
    "seed": "The wait for a promised seed ended.",
    "showing": "The time for showing hands ran out.",
    "idle": "The idle clock ran out on {name}.",
    "deserted": "All had left the tournament, so its clock called it off.",
}
_WITHOUT_A_COMMAND = {
    ("settings", "open_table"): "The room's settings name these rules, so it opened their first table.",
    ("settings", "change_rules"): "The room's settings changed this table's rules.",
    ("settings", "call_off"): "The room's settings changed, so nobody more could join this tournament.",
    ("join", "open_table"): "The join of {name} opened this table.",
    ("join", "make_room"): "The join of {name} found the table full, so a bot made room.",
    ("host", "restore"): "The host restored a backup, or accepted a loss of data.",
    ("director", "move"): "The tournament's director moved {name}, to balance its tables or to break one.",
    ("director", "placed"): "The tournament ended for {name}, so its director gave them their place.",
    ("director", "left"): "The tournament ended for {name}, so its director freed their seat.",
    ("director", "paid"): "The tournament's director paid a prize or a refund that had fallen due.",
    ("director", "held"): "The tournament's director stopped the deal at this table.",
    ("director", "released"): "The tournament's director let this table deal.",
    ("director", "level_set"): "The tournament had reached a new level.",
    ("director", "shuffled"): "The tournament's director found the seats settled for the next hand.",
    ("director", "called_off"): "The tournament was called off.",
    ("director", "paused"): "The tournament's opener paused it, from another table.",
    ("director", "resumed"): "The tournament's opener resumed it from another table, or had left it.",
}
_AMOUNTS = ("bet", "to", "chips", "small_blind", "big_blind")


def cause_words(cause: Cause) -> str:
    if cause.clock:
        return _CLOCKS[cause.clock].format(name=cause.name)
    if words := _WITHOUT_A_COMMAND.get((cause.kind, cause.op or "")):
        return words.format(name=cause.name or "another player")
    if cause.kind == "host":
        order = " ".join(str(word) for word in (cause.op, cause.name, cause.chips) if word)
        return f"The host ordered: {order}."
    if cause.kind == "unknown":
        return "It is not known."
    details = [f"{field} {amount:,}" for field in _AMOUNTS if (amount := getattr(cause, field)) is not None]
    details += [f"name {cause.target}"] if cause.target else []
    details += [f"id {cause.id}"] if cause.id else []
    details += [f"for the turn of event {cause.turn}"] if cause.turn else []
    return f"{cause.name} sent {cause.op}{f' ({listed})' if (listed := ', '.join(details)) else ''}."
