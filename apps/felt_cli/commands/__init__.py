"""One module for each command: `felt redis-url` is the function `redis_url` of redis_url.py.

A group, such as `serve`, is a Typer in place of a function. Each one's help begins with its line here, so
that `felt --help` imports none of them; a function's docstring is the rest of its help.
"""

SUMMARIES = {
    "up": "Run a whole room, until Ctrl-C.",
    "health": "Exit with 0 if a service is getting its work done, and else with 1.",
    "pid": "Print the process id of one part of a running room.",
    "redis-url": "Print a read-only URL for redis-cli and your own consumers.",
    "redis-users": "Make a user for each service, for a Redis of your own. Passwords that exist are kept.",
    "accept-loss": "Let a room that halted over lost data go on with what is left.",
    "serve": "Run one service on a Redis of your own, or a gateway.",
    "admin": "Give or take chips, kick, ban, reset a key, pause play, or run a tournament.",
    "demo": "Open two players' windows and the bank's on a throwaway room, until Ctrl-C.",
    "tables": "List the open tables.",
    "play": "Find a table and play.",
    "watch": "Follow a table as a spectator, until Ctrl-C.",
    "bot": "Seat a labelled bot.",
    "forget": "Forget a room's fingerprint, to accept its new one.",
    "streams": "List the streams, and how far behind each service is.",
    "tail": "Print a stream's events as sentences.",
    "export": "Print a log as JSON Lines, or hands as PHH or PokerStars text; or write CSV.",
    "replay": "Tell past rounds card by card, and check them against the rules.",
    "state": "Show a table as it was at any moment.",
    "trace": "Show what caused an event or a ledger entry, and what followed.",
    "accounts": "Show balances, or one player's statement.",
    "results": "Show who won and lost, and who pays whom to settle up.",
    "tournaments": "List the tournaments and freezeouts, or show one's standings.",
    "audit": "Replay every table, and check the ledger against it.",
    "archive": "Move old rounds and ledger entries from the broker to files.",
    "backup": "Copy a room, running or not, and its archive to one file.",
    "restore": "Load a backup into a new data folder or an empty Redis.",
    "rebuild-books": "Replace the bank's snapshot, if it is damaged, with one made from the whole ledger.",
    "verify": "Check that the cards were dealt as the dealer had committed, and played by the rules.",
    "advise": "The exact value of each legal move with a blackjack hand.",
    "odds": "The strategy chart and the house edge of a rule set.",
    "simulate": "Play a strategy through the real table code, and measure the house edge.",
    "match": "Play bots against each other, and learn which is better.",
    "review": "Each mistake in a log and what it cost; luck against skill.",
    "scenario": "Play one round from a stacked deck.",
    "schema": "Print JSON Schema for every message and event.",
}
