"""Commands, JSON Schema and web routes, as one line for each thing that a user may rely on."""

import re
from enum import Enum
from typing import Literal, get_args, get_origin

from release.library import literal

_PROSE = {"title", "description"}
_SETS = ("enum", "examples")  # which may grow


def command_lines(path, command):
    options = [parameter for parameter in command.params if parameter.param_type_name == "option"]
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    # An argument goes by its place, since nobody types its name.
    named = [(f"<{place}>", argument) for place, argument in enumerate(arguments, 1)]
    named += [(option.opts[0], option) for option in options]
    needed = sorted(name for name, parameter in named if parameter.required)
    yield f"{path} needs {', '.join(needed) or 'nothing'}"
    for name, parameter in named:
        yield from (f"{path} {name} {fact}" for fact in _facts(parameter))
    for name in command.context_settings.get("help_option_names", ()):
        yield f"{path} {name} gives help"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_lines(f"{path} {name}", subcommand)


def _facts(parameter):
    kind = parameter.type_descriptor.annotation
    if parameter.nargs != 1 or parameter.multiple:
        kind = get_args(kind)[0]
        yield "may be repeated"
    if getattr(parameter, "is_flag", False):
        yield "is a switch"
    elif get_origin(kind) is Literal:
        yield from (f"takes {literal(choice)}" for choice in get_args(kind))
    elif issubclass(kind, Enum):
        yield from (f"takes {literal(choice.value)}" for choice in kind)
    else:
        limits = {"from": parameter.min, "up to": parameter.max}
        bounds = [f"{word} {limit}" for word, limit in limits.items() if limit is not None]
        yield " ".join(["takes", kind.__name__, *bounds])
    if not parameter.required:
        yield f"= {literal(parameter.default)}"
    yield from (f"is also {name}" for name in parameter.opts[1:])
    yield from (f"is undone by {name}" for name in parameter.secondary_opts)
    if parameter.envvar:
        yield f"is also ${parameter.envvar}"


def schema_lines(path, schema):
    """A value's constraints share one line, so that one more is a change. A field or choice has its own."""
    constraints = {key: value for key, value in schema.items() if key not in _PROSE}
    for name, part in constraints.pop("$defs", {}).items():
        yield from schema_lines(f"{path} {name}", part)
    for name, part in constraints.pop("properties", {}).items():
        yield from schema_lines(f"{path}.{name}", part)
    for key, mark in (("items", "[]"), ("additionalProperties", "{}")):
        if isinstance(constraints.get(key), dict):
            yield from schema_lines(path + mark, constraints.pop(key))
    for key in _SETS:
        if key in constraints:
            yield from (f"{path} may be {literal(value)}" for value in constraints[key])
            constraints[key] = "..."
    if "anyOf" in constraints:
        for part in constraints["anyOf"]:
            if part.keys() == {"$ref"} or part.keys() == {"type"}:
                yield f"{path} may be {_label(part)}"
            else:
                yield from schema_lines(f"{path} as {_label(part)}", part)
        constraints["anyOf"] = "..."
    if required := constraints.pop("required", None):
        constraints["required"] = sorted(required)
    yield f"{path} is {literal(constraints)}"


def _label(schema):
    return schema.get("$ref", "").rpartition("/")[2] or schema.get("type", "any")


def route_lines(routes):
    for route in routes:
        path = re.sub(r"\{\w+", "{", route.path)  # a parameter's name is no part of an address
        for method in getattr(route, "methods", None) or ["WebSocket"]:
            yield f"{path} answers {method}"
