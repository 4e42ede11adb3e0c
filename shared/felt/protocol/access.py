"""Who may come into a room, and how fast. docs/security.md gives the reason for each figure."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from felt.base.limits import MAX_QUEUED, MAX_TABLES, TABLES_PER_SHARD
from felt.base.names import clean_code
from felt.protocol.text import TextFrom


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it is a number, not true or false")
    return value


def _as_words(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value


Whole = Annotated[int, BeforeValidator(_not_boolean)]


class Limits(BaseModel):
    """The first four count for each address, unless it is `trusted`."""

    datagrams_per_second: Whole = Field(2000, ge=1)
    joins_per_minute: Whole = Field(240, ge=1)
    new_accounts_per_hour: Whole = Field(100, ge=1)
    wrong_keys_per_minute: Whole = Field(20, ge=1)
    max_spectators: Whole = Field(2000, ge=0)
    max_tables: Whole = Field(MAX_TABLES, ge=1, lt=TABLES_PER_SHARD)
    max_handshakes: Whole = Field(200, ge=1)
    max_encrypted: Whole = Field(2000, ge=1)
    max_queued: Whole = Field(MAX_QUEUED, ge=1)
    trusted: Annotated[str, BeforeValidator(_as_words)] = "127.0.0.0/8"  # networks and host names


class Access(Limits):
    code: Annotated[str, AfterValidator(clean_code)] | None = Field(None, repr=False)
    text_from: TextFrom = "private"
    require_encryption: bool = False
    certificate: str | None = None  # a file, which holds its key too, and is made if it is not there
    web_port: Whole | None = Field(None, ge=0, le=65535)  # of the page, which offers tell of
