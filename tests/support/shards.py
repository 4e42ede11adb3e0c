"""An edge learns of a new shard within seconds, and spreads lone players over the shards by name."""

from itertools import count

from support.rooms import until


def seat_on_shard_1(wire, prefix):
    numbers = count()

    def try_a_name():
        reply = wire.join(f"{prefix}-{next(numbers)}", rules="solo")
        if reply["op"] == "welcome" and reply["table"].startswith("solo-1000"):
            return True
        assert reply["op"] == "error" or wire.command("leave")["op"] == "ok"
        return False

    until(try_a_name)
    return f"{prefix}-{next(numbers) - 1}"
