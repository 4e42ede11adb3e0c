"""Settings: a flag outranks a FELT_ variable, which outranks a line in felt.toml."""

import os
import re
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from felt.base.errors import BadInputError, first_fault, nearest, shown, unknown
from felt.base.files import read_toml
from felt.base.limits import DEFAULT_PORT, KEEP_EVENTS, MAX_SHARDS, OPENING_CHIPS
from felt.base.names import clean_name
from felt.engine.menu import Menu, build_menu
from felt.engine.registry import DEFAULT_RULES, presets
from felt.engine.terms import MAX_STARTING_CHIPS
from felt.protocol.access import Access, Limits, Whole

_PREFIX = "FELT_"
T = TypeVar("T")


def _at_home(path: Path) -> Path:
    if "\0" in str(path):
        raise ValueError("a path holds no NUL")
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(
            f"there is no user {shown(path.parts[0][1:])}; for your own home, write ~/"
        ) from None


def _as_list(names: object) -> object:
    """A variable holds text: `cash,omaha`, or a list as the file would have it."""
    return re.findall(r"""[^][\s,"']+""", names) if isinstance(names, str) else names


_Folder = Annotated[Path, AfterValidator(_at_home)]


class Settings(BaseSettings, Access):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, str_strip_whitespace=True)

    data: _Folder | None = None
    archive: _Folder | None = None
    keep_events: Whole = Field(KEEP_EVENTS, ge=0)
    redis: str | None = None
    broker: Literal["redis", "embedded"] | None = None
    shards: Whole = Field(1, ge=1, le=MAX_SHARDS)
    shard: Whole = Field(0, ge=0, lt=MAX_SHARDS)
    metrics_port: Whole = Field(0, ge=0, le=65535)
    bind: str = "0.0.0.0"
    port: Whole = Field(DEFAULT_PORT, ge=0, le=65535)
    advertise: str | None = None
    bots: Whole = Field(2, ge=0, le=100)
    default_rules: str = DEFAULT_RULES
    offer: Annotated[list[str] | None, NoDecode, BeforeValidator(_as_list)] = None
    refill: bool = True
    starting_chips: Whole = Field(OPENING_CHIPS, ge=1, le=MAX_STARTING_CHIPS)
    log_level: Literal["debug", "info", "warning", "error"] | None = None
    host: str | None = None
    name: Annotated[str, AfterValidator(clean_name)] | None = None
    rules: str | None = None
    table: str | None = None
    keys: _Folder | None = None
    pace: float = Field(1.5, ge=0, le=3600)
    certificate: Annotated[str, AfterValidator(lambda name: str(_at_home(Path(name))))] | None = None
    confirm_folds: bool = False
    encrypt: bool = True
    _rule_sections: dict[str, Any] = {}
    _unlocking: bool = False

    @property
    def folder(self) -> Path:
        return self.data or user_data_path("felt", appauthor=False) / "room"

    @property
    def archive_folder(self) -> Path:
        return self.archive or self.folder / "archive"

    @property
    def limits(self) -> dict[str, int | str]:
        return self.model_dump(include=set(Limits.model_fields))

    @property
    def access(self) -> Access:
        fields = self.model_dump(include=set(Access.model_fields))
        return Access(**fields | {"certificate": self.certificate or str(self.folder / "certificate.pem")})

    @property
    def room_code(self) -> str | None:
        """As a room takes it: "" is to have none, and None to keep the one that it had."""
        return "" if self._unlocking else self.code

    @property
    def rule_sections(self) -> dict[str, Any]:
        return self._rule_sections

    def pass_to(self, taker: Callable[..., T], **others: object) -> T:
        """Call it with each setting that one of its parameters is named after. `others` outrank those."""
        wanted = signature(taker).parameters.keys() & Settings.model_fields.keys()
        return taker(**{name: getattr(self, name) for name in wanted} | others)

    def menu(self) -> Menu:
        """What the room offers."""
        return build_menu(self.rule_sections, self.default_rules, self.offer)

    def chosen_menu(self) -> Menu:
        """Every rule set, offered or not, with --rules for the default."""
        return build_menu(self.rule_sections, self.rules or self.default_rules)

    def needed_redis(self) -> str:
        if not self.redis:
            raise BadInputError("Say which Redis with --redis URL or FELT_REDIS; 'felt up' starts its own.")
        return self.redis

    def needed_metrics_port(self) -> int:
        if not self.metrics_port:
            raise BadInputError("Say which TCP port with --metrics-port N or FELT_METRICS_PORT.")
        return self.metrics_port


def load_flags(arguments: dict[str, Any]) -> Settings:
    """From a command's `locals()`: each argument that has a setting's name is the flag for that setting."""
    return load(arguments["config"], **{n: v for n, v in arguments.items() if n in Settings.model_fields})


def load(config: Path | None, **flags: object) -> Settings:
    named = config or os.environ.get(f"{_PREFIX}CONFIG")
    path = Path(named or "felt.toml")
    try:
        lines, sections = _read_file(path) if named or path.is_file() else ({}, {})
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None
    _check_variables()
    variables = EnvSettingsSource(Settings)()
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    if unlocking := given.get("code") == "":
        given["code"] = None
    try:
        settings = Settings(**(lines | variables | given))
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        flag, variable = f"--{name.replace('_', '-')}", _PREFIX + name.upper()
        where = flag if name in given else variable if name in variables else f"{path}: {name}"
        raise BadInputError(f"{where}:{first_fault(error).partition(':')[2]}.") from None
    if "table" in given and "rules" in given:
        raise BadInputError("Give --table or --rules, not both.")
    settings.table = None if "rules" in given else settings.table
    settings._rule_sections, settings._unlocking = sections, unlocking
    return settings


def _read_file(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    lines = read_toml(path)
    sections = lines.pop("rules") if isinstance(lines.get("rules"), dict) else {}
    rule_fields = {field for rules in presets().values() for field in type(rules).model_fields}
    for name in lines:
        if name in rule_fields:
            raise BadInputError(
                f"{name} is a rule field; put it in a section such as [rules.{DEFAULT_RULES}]."
            )
        if name not in Settings.model_fields:
            raise unknown("setting", name, Settings.model_fields)
    for section in sections.values():
        if stray := next(
            (n for n in Settings.model_fields if isinstance(section, dict) and n in section), None
        ):
            raise BadInputError(
                f"{stray} is a setting of the room; move it above the first [rules.NAME] section."
            )
    build_menu(sections)
    for name in ("data", "archive", "keys", "certificate"):
        if isinstance(place := lines.get(name), str) and not place.startswith("~"):
            lines[name] = str(path.parent / place)
    return lines, sections


def _check_variables() -> None:
    """Only a near miss is an error: other programs may have FELT_ variables of their own."""
    known = [name.upper() for name in (*Settings.model_fields, "config")]
    for variable in os.environ:
        name = variable.removeprefix(_PREFIX)
        if (
            variable.startswith(_PREFIX)
            and name.upper() not in known
            and (match := nearest(name, known, 0.75))
        ):
            raise unknown("setting", variable, [_PREFIX + match])
