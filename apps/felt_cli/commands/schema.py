"""`felt schema`, which is made from the classes that read and write the protocol and the streams."""

import json
from collections.abc import Sequence
from typing import Any

from msgspec import structs
from msgspec.json import schema_components
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from felt.base.errors import Code
from felt.base.limits import PROTOCOL_VERSION
from felt.base.records import Record
from felt.engine.interface.rules import Rules
from felt.engine.registry import event_classes, installed_games
from felt.engine.tournament.standings import Standings
from felt.protocol import requests
from felt.protocol.replies import Listing, Offer, Welcome
from felt.protocol.standings import TournamentListing
from felt.protocol.statements import Statement, Winner
from felt_bank.ledger import LedgerEntry

Schema = dict[str, Any]

_TEXT, _WHOLE = {"type": "string"}, {"type": "integer"}
_NUMBERING = ["seq", "round", "at"]
_OWN_FIELDS = {
    "ready": ("round", "bet"),
    "buy": ("chips",),
    "raise": ("turn", "to"),
    "seed": ("root", "seed", "promise"),
}
_ORDER_FIELDS = {name for names in _OWN_FIELDS.values() for name in names}


def schema() -> None:
    print(json.dumps(build_schema(), indent=2, ensure_ascii=False))


def build_schema() -> Schema:
    """A datagram matches the whole. The lower-case names in `$defs` are the ones to refer to."""
    events = {game: event_classes(game) for game in installed_games()}
    own = [kind for kinds in events.values() for kind in kinds if not _prefix(kind)]
    parts = _records([*dict.fromkeys(own), LedgerEntry, Standings, TournamentListing, Statement, Winner], "")
    for kinds in events.values():
        if outside := [kind for kind in kinds if _prefix(kind)]:
            parts |= _records(outside, _prefix(outside[0]))
    parts |= _models([*(game.rules for game in installed_games().values()), Listing, Offer, Welcome])
    asked, answered = _requests(), _replies(parts.pop("Offer"), parts.pop("Welcome"), parts["Standings"])
    named = {
        "request": _any_of(*asked, about="What a client sends."),
        "reply": _any_of(*answered, about="What the room sends."),
        "event": _any_of(
            *(f"{game}_event" for game in installed_games()), about="Also a line of an exported log."
        ),
        **{
            f"{game}_event": _any_of(*(_prefix(k) + k.__name__ for k in kinds))
            for game, kinds in events.items()
        },
        "rule_set": _any_of(*(game.rules.__name__ for game in installed_games().values())),
        "feed_entry": _feed_entry(),
        "ledger_entry": _ref("LedgerEntry"),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Felt's protocol, version {PROTOCOL_VERSION}",
        **_any_of(
            "request", "reply", about="A datagram. Ignore fields and event types that you do not know."
        ),
        "$defs": named | asked | answered | parts,
    }


def _prefix(kind: type[Record]) -> str:
    """Another package's classes may be named as ours are."""
    package = kind.__module__.partition(".")[0]
    return "" if package == "felt" else f"{package}."


def _records(records: Sequence[type[Record]], prefix: str) -> dict[str, Schema]:
    _, parts = schema_components(records, schema_hook=_stand_in, ref_template=f"#/$defs/{prefix}{{name}}")
    for record in records:
        part = parts[record.__name__]
        part["required"] = list(dict.fromkeys([*part["required"], *_always_written(record)]))
    return {prefix + name: part for name, part in parts.items()}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _any_of(*names: str, about: str | None = None) -> Schema:
    return ({"description": about} if about else {}) | {"anyOf": [_ref(name) for name in names]}


def _list_of(name: str) -> Schema:
    return {"type": "array", "items": _ref(name)}


def _object(fields: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": fields, "required": list(required)}


def _message(op: str, fields: Schema, *required: str) -> Schema:
    others = {name: field for name, field in fields.items() if name != "op"}
    return _object({"op": {"const": op}, **others}, "op", *(name for name in required if name != "op"))


def _stand_in(kind: type) -> Schema:
    """For a pydantic model inside a record."""
    if issubclass(kind, Rules):
        return _ref("rule_set")
    raise NotImplementedError(kind)  # how a hook tells msgspec that it does not know a type


def _always_written(record: type[Record]) -> list[str]:
    """Besides those with no default. An empty list or mapping is left out, though a factory makes it too."""
    return [
        field.name
        for field in structs.fields(record)
        if (field.name in _NUMBERING and field.default == 0)
        or (callable(field.default_factory) and not isinstance(field.default_factory, type))
    ]


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _models(models: list[type[BaseModel]]) -> dict[str, Schema]:
    _, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_Plain)
    parts: dict[str, Schema] = schema["$defs"]
    parts.pop(Rules.__name__, None)
    return parts


def _requests() -> dict[str, Schema]:
    schemas = {}
    for op, model in requests.models().items():
        schema = model.model_json_schema(schema_generator=_Plain)
        fields, required = schema["properties"], schema.get("required", [])
        if issubclass(model, requests.Command):  # which has the fields of every command
            unused = _ORDER_FIELDS - {*required, *_OWN_FIELDS.get(op, ())}
            fields = {name: field for name, field in fields.items() if name not in unused}
        schemas[f"{op}_request"] = _message(op, fields, *required)
    return schemas


def _replies(offer: Schema, welcome: Schema, standings: Schema) -> dict[str, Schema]:
    label = {"xid": _TEXT}
    news = {"table": _TEXT, "head": _WHOLE, "events": _list_of("event")}
    page = {**label, "page": _WHOLE, "pages": _WHOLE}
    paged = ("rules", "tournaments", "pages")
    offered = {name: field for name, field in offer["properties"].items() if name not in paged}
    part = {**page, "version": _WHOLE, "standings": _object(standings["properties"])}
    named_rules = _ref("rule_set") | _object({"name": _TEXT}, "name")
    place = {**label, "token": _TEXT, **welcome["properties"], "rule_set": _ref("rule_set")}
    refusal = {**label, "id": _WHOLE, "code": {**_TEXT, "examples": list(Code)}, "message": _TEXT}
    messages = [
        _message("offer", label | offered, "cookie", "tables"),
        _message("tables", {**page, "tables": _list_of("Listing")}, "page", "pages", "tables"),
        _message(
            "rules", {**page, "rules": {"type": "array", "items": named_rules}}, "page", "pages", "rules"
        ),
        _message(
            "tournaments",
            {**page, "tournaments": _list_of("TournamentListing")},
            "page",
            "pages",
            "tournaments",
        ),
        _message("standings", part, "page", "pages", "version", "standings"),
        _message("account", {**label, "account": _ref("Statement")}, "account"),
        _message("winnings", {**label, "players": _list_of("Winner")}, "players"),
        _message("welcome", place, "token", "next_id", *welcome["required"]),
        _message("ok", {"id": _WHOLE, **news}, "id"),
        _message("events", news, *news),
        _message("error", {**refusal, "table": _TEXT, "head": _WHOLE}, "code", "message"),
    ]
    return {f"{message['properties']['op']['const']}_reply": message for message in messages}


def _feed_entry() -> Schema:
    log = _object({"table": _TEXT, "game": _TEXT, "events": _list_of("event")}, "table", "game", "events")
    about = "One commit of a dealer's. Its other fields are between the services, and may change."
    return {"description": about, **_object({"logs": {"type": "array", "items": log}}, "logs")}
