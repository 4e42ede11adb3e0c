"""A cash game that deals by itself."""

from felt.engine.events import RoundOpened
from felt.engine.formats.confirm_each_round import Format


class CashGame(Format):
    """Players come, buy and go as they like. After each pause, all who have chips and sit in are dealt to."""

    @classmethod
    def can_open(cls, opened: RoundOpened) -> bool:
        return opened.auto

    @property
    def deals_itself(self) -> bool:
        return True
