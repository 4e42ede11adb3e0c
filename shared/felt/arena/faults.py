"""The ways in which a bot fails to answer."""

from felt.base.errors import FeltError

START_SECONDS = 60  # that a bot's process has to get ready


class BotError(FeltError):
    """A bot raised an error, or gave an answer that the table cannot take. `traceback` is the bot's part."""

    traceback = ""


class BotHungError(BotError):
    """Its process has been ended, and another is started for its next move."""


class BotDiedError(BotError):
    """Another process is started for its next move."""


def how_it_ended(exit_code: int | None) -> str:
    return f"signal {-exit_code}" if exit_code and exit_code < 0 else f"exit status {exit_code}"
