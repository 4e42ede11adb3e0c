"""The tables that players have opened for themselves: their names, and how many there may be."""

from random import Random

from felt.base.errors import Code, RefusedError
from felt.messages import keys

MOST_FOR_A_PLAYER = 3
_SECRET_LETTERS = "bcdfghjkmnpqrstvwxz23456789"  # which spell no word, and are not taken for one another
_SECRET_LENGTH = 14  # 66 bits


class OwnTables:
    """One that closes is forgotten, and its name is never used again."""

    def __init__(self, shard: keys.Shard, chance: Random, max_tables: int) -> None:
        self._shard, self._chance = shard, chance
        self._most = max_tables // 2  # the rest are for those who just want a seat
        self._by_opener: dict[str, list[str]] = {}
        self._count = 0

    def check_room_for(self, opener: str) -> None:
        if len(held := self._by_opener.get(opener, ())) >= MOST_FOR_A_PLAYER:
            raise RefusedError(
                Code.NOT_NOW,
                f"You have {len(held)} tables open: {', '.join(held)}. "
                "Sit at one of them, or wait until one has stood empty and closed.",
            )
        if self._count >= self._most:
            raise RefusedError(Code.NOT_NOW, "The room has as many players' own tables as it may.")

    def new_name(self, rules: str, sitting: int, *, private: bool) -> str:
        """No two sittings in a room have one number."""
        if not private:
            return keys.own_table(rules, self._shard, f"t{sitting}")
        secret = "".join(self._chance.choice(_SECRET_LETTERS) for _ in range(_SECRET_LENGTH))
        return keys.own_table(rules, self._shard, f"p{secret}")

    def add(self, opener: str, table: str) -> None:
        self._by_opener.setdefault(opener, []).append(table)
        self._count += 1

    def remove(self, opener: str, table: str) -> None:
        self._by_opener[opener].remove(table)
        self._count -= 1
        if not self._by_opener[opener]:
            del self._by_opener[opener]
