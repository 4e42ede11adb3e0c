"""Frozen records that are cheap to make, write and read: events, stream messages and ledger entries."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar, TypeVar, dataclass_transform

from msgspec import Raw, Struct, StructMeta, field, json
from pydantic import BaseModel

T = TypeVar("T")


class _Keywords(StructMeta):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **options: Any) -> Any:
        tag_field = options.get("tag_field") or next(
            (base.__struct_config__.tag_field for base in bases if issubclass(base, Struct)), None
        )
        if tag_field in body:
            options["tag"] = body[tag_field]
        return super().__new__(cls, name, bases, body, kw_only=True, **options)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class Record(Struct, metaclass=_Keywords, frozen=True, omit_defaults=True, gc=False):
    """A field at its default is not written, unless that is given by `always`.

    In a family with a `tag_field`, the class attribute of that name is what tells the members apart in JSON.
    """


class Model(BaseModel, frozen=True):
    """A pydantic model that may stand in a record. Its JSON is remembered, both ways, if it `_recurs`."""

    _recurs: ClassVar[bool] = False

    @classmethod
    def _from_fields(cls, fields: object) -> "Model":
        return cls.model_validate(fields)


def always(default: T) -> T:
    """A field's default, which is written like any other value."""
    return field(default_factory=lambda: default)


def _written(model: Model) -> Raw:
    return Raw(model.__pydantic_serializer__.to_json(model, exclude_none=True))


# By identity, since hashing a model takes longer than writing a whole event. Each is kept with its JSON, so
# that no other object can get its id.
_written_before: dict[int, tuple[Model, Raw]] = {}
_REMEMBERED = 256


@lru_cache(_REMEMBERED)
def _read_before(kind: type[Model], data: bytes) -> Model:
    return kind._from_fields(json.decode(data))


forget_models = _read_before.cache_clear


def _write_model(model: Model) -> Raw:
    if known := _written_before.get(id(model)):
        return known[1]
    written = _written(model)
    if model._recurs:
        if len(_written_before) >= _REMEMBERED:
            _written_before.clear()
        _written_before[id(model)] = model, written
    return written


def _read_model(kind: type[Model], fields: object) -> Model:
    return _read_before(kind, encode(fields)) if kind._recurs else kind._from_fields(fields)


encode: Callable[[object], bytes] = json.Encoder(enc_hook=_write_model).encode


def reader(kind: Any) -> Callable[[bytes | str | Raw], Any]:
    """Reads the JSON of a record, or of a union of them. Unknown fields are ignored."""
    return json.Decoder(kind, strict=False, dec_hook=_read_model).decode


class _Typed(Record):
    type: str


read_type = reader(_Typed)  # of an event or a ledger entry, and nothing more of it
