"""Every bound on size, count and time. docs/protocol.md and docs/commands.md state the ones users meet."""

FORMAT = 1  # of everything stored: streams, exported logs, the journal and the data folder

PROTOCOL_VERSION = 1
DEFAULT_PORT = 2121
DEFAULT_WEB_PORT = 8121
MAX_DATAGRAM_BYTES = 1200
MAX_REPLY_BYTES = 1150
MAX_AMPLIFICATION = 3
MAX_NAME_CHARACTERS = 20
MAX_NAME_BYTES = 32
MAX_XID_CHARACTERS = 32
MAX_KEY_CHARACTERS = 256
MAX_CODE_CHARACTERS = 32
MAX_CHAT_CHARACTERS = 200
MAX_CHAT_BYTES = 600
MAX_COMMAND_ID = 2**53 - 1  # the largest whole number that every JSON parser keeps exact

MAX_SEATS = 9
MAX_ENTRANTS = 200  # in one tournament
MAX_LEVELS = 100
MAX_PRIZES = 50
MAX_BARRED = 32  # the names that a table remembers of those whom its opener has removed
MAX_SHARDS = 64
MAX_TABLES = 20_000  # on one shard, unless a setting says otherwise
TABLES_PER_SHARD = 100_000  # of one rule set
MAX_RULES_NAME_CHARACTERS = 20
MAX_BET = 1_000_000
MAX_CHIPS = 999_999_999_999
OPENING_CHIPS = 1000

COOKIE_SECONDS = 60
TOKEN_SECONDS = 60
PARTING_SECONDS = 30
KEEPALIVE_SECONDS = 15
PRESENCE_SECONDS = 35  # two keepalives and some slack, so that one lost datagram costs nobody a seat

MAX_PAGE = 500  # entries in one read, or datagrams in one drain
MAX_READ = 256  # messages that a service takes from a stream at once
MAX_BUNDLE = 16  # commands in one entry
# Messages in one commit. Larger batches make all players move in step, and the services then take turns
# instead of working at the same time.
MAX_BATCH = 100
MAX_QUEUED = 10_000
MAX_REMEMBERED_JOINS = 50_000
MAX_TEXT_PLAYERS = 500
REMEMBERED_XIDS = 32
FEED_KEPT_EVENTS = 50_000
KEEP_EVENTS = 2000  # of each log stay in the broker, unless a room is told otherwise
LEASE_SECONDS = 3.0

MAX_TOML_BYTES = 1 << 20
MAX_LOG_LINE_CHARACTERS = 1 << 16
MAX_PHH_BYTES = 64 << 20
MAX_PHH_HANDS = 500_000  # more than fit in that many bytes, unless they are empty
