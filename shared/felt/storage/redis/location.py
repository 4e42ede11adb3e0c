"""What a `--redis` URL says: one server, the nodes of a Cluster, or the Sentinels that know the primary."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from felt.base.errors import BadInputError, printable, unknown
from felt.base.files import open_text

Address = tuple[str, int]  # a Unix socket's is its path, and 0

_SCHEMES = ("redis", "rediss", "redis+sentinel", "rediss+sentinel", "unix")
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_OPTIONS = ("db", "password_file", "sentinel_username", "sentinel_password", "wait_replicas", *_TLS_OPTIONS)
_MAX_PASSWORD_CHARACTERS = 4096


@dataclass(frozen=True)
class Login:
    user: str
    password: str | None = field(repr=False)
    may_be_a_name: bool = False  # the URL has one word before its @, which can also name a user


@dataclass(frozen=True)
class Location:
    place: str  # fit to print
    addresses: tuple[Address, ...]
    login: Login
    database: int
    tls: ssl.SSLContext | None
    primary: str | None  # its name, if the addresses are Sentinels'
    sentinel_login: Login
    wait_replicas: int


def locate(url: str) -> Location:
    """No error shows the URL, which may hold a password."""
    try:
        return _locate(url.strip())
    except ValueError:
        example = "redis://PASSWORD@127.0.0.1:6379, with %2F and %3F for a / or ? in the password"
        raise BadInputError(f"That is no Redis URL; write one such as {example}.") from None


def _locate(url: str) -> Location:
    written, separator, rest = url.partition("://")
    scheme = written.lower().replace("valkey", "redis")
    if not separator or scheme not in _SCHEMES:
        raise ValueError
    rest, _, query = rest.encode().decode().partition("?")
    authority, slash, path = rest.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    if "@" in path and (hosts or scheme != "unix"):
        raise ValueError  # the password has a / that is not written as %2F
    _check_options(options, query)
    primary, database = None, path.rstrip("/")
    if scheme == "unix":
        if not path:
            raise ValueError
        addresses, database = [(unquote(slash + path), 0)], ""
    elif scheme.endswith("+sentinel"):
        addresses = [_address(host, 26379) for host in hosts.split(",")]
        primary, _, database = unquote(database).partition("/")
        if not primary:
            raise BadInputError("Name the primary after the Sentinels, as in redis+sentinel://a,b,c/felt.")
    else:
        hosts = hosts or "127.0.0.1"
        addresses = [_address(host, 6379) for host in hosts.split(",")]
    return Location(
        place=printable(f"{written.lower()}://{hosts}{slash}{path}"),
        addresses=tuple(addresses),
        login=_login(credentials, options),
        database=_whole("database", options.get("db", database or "0")),
        tls=_tls(scheme, options),
        primary=primary,
        sentinel_login=Login(options.get("sentinel_username", "default"), options.get("sentinel_password")),
        wait_replicas=_whole("wait_replicas", options.get("wait_replicas", "0")),
    )


def _check_options(options: dict[str, str], query: str) -> None:
    for name in options:
        if name in _OPTIONS:
            continue
        # In both these cases the name may be a piece of a password.
        if "@" in query:
            raise ValueError
        if "sentinel_password" in options:
            raise BadInputError(
                f"The options of a Redis URL are {', '.join(_OPTIONS)}; write an & in a password as %26."
            )
        raise unknown("option of a Redis URL", name, _OPTIONS)


def _login(credentials: str, options: dict[str, str]) -> Login:
    user, colon, password = map(unquote, credentials.partition(":"))
    if "password_file" in options:
        return Login(user or "default", read_password(Path(options["password_file"])))
    if colon:
        return Login(user or "default", password)
    return Login("default", user or None, may_be_a_name=bool(user))


def _address(host: str, default_port: int) -> Address:
    parts = urlsplit(f"//{host.strip()}")
    if not (parts.hostname and parts.hostname.encode("idna")):
        raise ValueError
    return parts.hostname, parts.port or default_port


def _whole(name: str, digits: str) -> int:
    if not (digits.isdecimal() and len(digits) < 6):
        raise BadInputError(f"The {name} in a Redis URL is a whole number, such as 1.")
    return int(digits)


def read_password(path: Path) -> str:
    try:
        with open_text(path) as file:
            return file.read(_MAX_PASSWORD_CHARACTERS).strip()
    except BadInputError as error:
        raise BadInputError(f"The password_file {path}: {error}") from None


def _tls(scheme: str, options: dict[str, str]) -> ssl.SSLContext | None:
    files = {name: Path(options[name]) for name in _TLS_OPTIONS if name in options}
    if not scheme.startswith("rediss"):
        if files:
            raise BadInputError(f"{next(iter(files))} is for TLS; begin the URL with rediss or valkeys.")
        return None
    try:
        context = ssl.create_default_context(cafile=files.get("ssl_ca_certs"))
        if "ssl_certfile" in files:
            context.load_cert_chain(files["ssl_certfile"], files.get("ssl_keyfile"), password="")
    except OSError as error:
        names = " or ".join(map(str, files.values()))
        reason = "it is not in PEM, or is locked" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadInputError(f"{names} cannot be used for TLS: {reason}.") from None
    return context
