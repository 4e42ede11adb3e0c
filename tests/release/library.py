"""A module's exports, as one line for each thing that a caller may rely on.

A line names things only as a caller does, so moving or renaming what is private changes none.
"""

import ast
import inspect
import json
import types
import typing
from collections import abc
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from enum import Enum
from textwrap import dedent

import msgspec
import numpy as np
from numpy.typing import NDArray

# The library makes these and hands them out, so how they are made is private.
_HANDED_OUT = {"Player", "Feed", "FoundRoom"}
_IMPORTED_LATE = {"np": np, "NDArray": NDArray}  # by modules that every client loads
_PROTOCOLS = {"__iter__", "__next__", "__enter__", "__aiter__", "__anext__", "__aenter__"}
_WORDS = {None: "None", types.NoneType: "None", ...: "...", inspect.Parameter.empty: "object"}
_METHODS = (types.FunctionType, classmethod, staticmethod)
# @contextmanager leaves a function with its generator's annotation, though a context is what it returns.
_CONTEXTS = (abc.Iterator, abc.AsyncIterator, AbstractContextManager, AbstractAsyncContextManager)


def literal(value):
    return json.dumps(
        value,
        ensure_ascii=False,
        sort_keys=True,
        default=lambda other: getattr(other, "__name__", str(other)),
    )


class Library:
    """`packages` are the project's own. A class of theirs is private unless one of `modules` exports it."""

    def __init__(self, modules, packages):
        self._packages = packages
        self._exports = {
            f"{module.__name__}.{name}": getattr(module, name)
            for module in modules
            for name in module.__all__
        }

    def lines(self):
        for path, export in self._exports.items():
            if inspect.isclass(export):
                yield from self._class(path, export)
            elif callable(export):
                yield from self._function(path, export)
            else:
                yield f"{path} = {literal(export)}"

    def _class(self, path, kind):
        yield f"{path} is a class"
        for base in kind.__mro__[1:-1]:
            if base in self._exports.values() or base.__module__ == "builtins" or base is Enum:
                yield f"{path} is a kind of {self._name(base, exported=True)}"
        if issubclass(kind, Enum):
            yield from (f"{path}.{name} = {literal(one.value)}" for name, one in kind.__members__.items())
        elif issubclass(kind, msgspec.Struct):
            yield from self._struct(path, kind)
        elif self._is_made_by_callers(path, kind):
            yield from self._arguments(path, inspect.signature(kind, eval_str=True).parameters.values())
        members = {
            name: member
            for base in reversed(kind.__mro__)
            if self._is_ours(base)
            for name, member in vars(base).items()
        }
        for name, hint in self._attributes(kind, members).items():
            if not name.startswith("_"):
                yield from (f"{path}.{name}: {text}" for text in self._types(hint))
        for name, member in members.items():
            if name in _PROTOCOLS:
                yield f"{path} has {name}"
            elif not name.startswith("_") and isinstance(member, _METHODS):
                yield from self._function(f"{path}.{name}", getattr(kind, name))

    def _is_made_by_callers(self, path, kind):
        has_signature = self._is_ours(kind.__init__) or kind.__init__ is object.__init__
        is_interface = typing.Protocol in kind.__bases__
        return has_signature and not is_interface and path.rpartition(".")[2] not in _HANDED_OUT

    def _struct(self, path, kind):
        fields, config = msgspec.structs.fields(kind), kind.__struct_config__
        yield _needs(path, [field.name for field in fields if field.required])
        for field in fields:
            if not field.required:
                made = field.default_factory is not msgspec.NODEFAULT
                default = field.default_factory() if made else field.default
                yield f"{path}({field.name}) = {literal(default)}"
        if config.frozen:
            yield f"{path} is frozen"
        if config.tag_field and hasattr(kind, config.tag_field):
            yield f"{path}.{config.tag_field} = {literal(getattr(kind, config.tag_field))}"

    def _attributes(self, kind, members):
        """Fields, properties and what `__init__` sets, which are all alike to a caller."""
        found = {
            name: hint
            for name, hint in typing.get_type_hints(kind).items()
            if typing.get_origin(hint) is not typing.ClassVar
        }
        for name, member in members.items():
            if isinstance(member, property):
                found[name] = typing.get_type_hints(member.fget).get("return", object)
        if self._is_ours(kind.__init__) and not hasattr(kind, "__dataclass_fields__"):
            found = _set_by(kind.__init__) | found
        return found

    def _function(self, path, function):
        signature = inspect.signature(function, eval_str=True, locals=_IMPORTED_LATE)
        yield from self._arguments(path, [p for p in signature.parameters.values() if p.name != "self"])
        result = signature.return_annotation
        if typing.get_origin(result) in _CONTEXTS:
            verb, result = "opens", typing.get_args(result)[0]
        else:
            verb = "is awaited for" if inspect.iscoroutinefunction(function) else "returns"
        yield from (f"{path}() {verb} {text}" for text in self._types(result))

    def _arguments(self, path, parameters):
        parameters = [p for p in parameters if not p.name.startswith("_")]
        starred = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
        yield _needs(path, [p.name for p in parameters if p.default is p.empty and p.kind not in starred])
        for place, parameter in enumerate(parameters, 1):
            name = starred.get(parameter.kind, parameter.name)
            if parameter.kind is parameter.POSITIONAL_ONLY:
                name += ", /"
            if parameter.kind <= parameter.VAR_POSITIONAL:
                yield f"{path}({name}) is argument {place}"
            if parameter.default is not parameter.empty:
                yield f"{path}({name}) = {literal(parameter.default)}"
            yield from (f"{path}({name}) takes {one}" for one in self._choices(parameter.annotation))

    def _choices(self, hint):
        """What an argument takes, one by one, so that taking more is adding."""
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin in (typing.Union, types.UnionType):
            return [choice for part in parts for choice in self._choices(part)]
        if origin is typing.Literal:
            return [literal(part) for part in parts]
        return self._types(hint)

    def _types(self, hint):
        """With our exported classes named, and with none. The second stays when a private one is exported."""
        return {self._type(hint, exported=True), self._type(hint, exported=False)}

    def _type(self, hint, exported):
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin is typing.Annotated:
            return self._type(parts[0], exported)
        if origin is typing.Literal:  # the schema has the values, which may grow
            return type(parts[0]).__name__
        if origin in (typing.Union, types.UnionType):
            return " | ".join(sorted({self._type(part, exported) for part in parts}))
        if origin:
            return f"{self._name(origin, exported)}{self._type(list(parts), exported)}"
        if isinstance(hint, list):
            return f"[{', '.join(self._type(part, exported) for part in hint)}]"
        if isinstance(hint, typing.NewType):
            return self._type(hint.__supertype__, exported)
        if hint in _WORDS:
            return _WORDS[hint]
        return self._name(hint, exported) if inspect.isclass(hint) else hint.__name__

    def _name(self, kind, exported):
        """A class of ours that is not named goes by its built-in base, which is often just `object`."""
        if not self._is_ours(kind):
            return kind.__name__
        for path, export in self._exports.items():
            if exported and export is kind:
                return path.rpartition(".")[2]
        return next(base.__name__ for base in kind.__mro__ if base.__module__ == "builtins")

    def _is_ours(self, thing):
        return (getattr(thing, "__module__", None) or "").partition(".")[0] in self._packages


def _needs(path, names):
    """All in one line, so that one more which must be given is a change, and not an addition."""
    return f"{path}() needs {', '.join(sorted(names)) or 'nothing'}"


def _set_by(init):
    """An attribute has the type that it is annotated with, or else that of the argument of its name."""
    arguments, found = typing.get_type_hints(init), {}
    for node in ast.walk(ast.parse(dedent(inspect.getsource(init)))):
        match node:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), hint) if not name.startswith("_"):
                found[name] = eval(ast.unparse(hint), init.__globals__)
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                found.setdefault(name, arguments.get(name, object))
    return found
