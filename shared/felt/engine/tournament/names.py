"""A tournament has the name of its first table, which is also its final table."""

BIG_BLIND_SEAT = "big_blind_seat"  # the key under which a tournament's hand carries that to the next


def table_name(tournament: str, number: int) -> str:
    """The tables of `tournament-7` are `tournament-7`, `tournament-7.2`, `tournament-7.3` and so on."""
    return tournament if number == 1 else f"{tournament}.{number}"


def freezeout_name(table: str, first_round: int) -> str:
    """A table holds one freezeout after another. `freezeout-1:12` is the one that began in its round 12."""
    return f"{table}:{first_round}"


def first_table(name: str) -> str:
    """Of a tournament or a freezeout, given its name or that of one of its tables."""
    return name.partition(".")[0].partition(":")[0]
