"""Felt's public surface as it is today, and as the lists in `surface/` have it."""

import json
import re
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import typer
from typer.testing import CliRunner

# These four are private. When one moves, change its import here: no line of the lists says where it is.
from felt.engine.registry import presets
from felt_cli.main import app, load_command
from felt_cli.settings import Settings
from felt_web.server import _application
from release.interfaces import command_lines, route_lines, schema_lines
from release.library import Library, literal

LISTS = Path(__file__).with_name("surface")
MODULES = (
    "felt.cards",
    "felt.client",
    "felt.client.blocking",
    "felt.events",
    "felt.feed",
    "felt.state",
    "felt.strategy",
    "felt.arena",
    "felt.game",
    "felt.testing",
    "felt_house",
)


def today():
    packages = {module.partition(".")[0] for module in MODULES}
    schema = json.loads(CliRunner().invoke(app, ["schema"], catch_exceptions=False).stdout)
    felt = typer.main.get_command(app)
    felt.commands = {name: load_command(name) for name in felt.commands}
    parts = {
        "command": command_lines("felt", felt),
        "python": Library([import_module(name) for name in MODULES], packages).lines(),
        "route": route_lines(_application(Mock()).routes),
        "rules": _preset_lines(),
        "schema": schema_lines("#", schema),
        "setting": _setting_lines(),
    }
    return {f"{part} {line}" for part, lines in parts.items() for line in lines}


def _preset_lines():
    """The fields' types and bounds are in the schema."""
    for name, rules in presets().items():
        yield from (f"{name}.{field} = {literal(value)}" for field, value in rules.model_dump().items())


def _setting_lines():
    schema = Settings.model_json_schema()
    assert "$defs" not in schema, "a private class's name would be pinned"
    for name, field in schema["properties"].items():
        yield from schema_lines(name, field)
        yield f"{name} is also ${Settings.model_config['env_prefix']}{name.upper()}"


def _read(path):
    return set(path.read_text(encoding="utf-8").splitlines())


def stored(folder=LISTS):
    return {line for path in folder.glob("*.txt") for line in _read(path)}


def lost(lines, folder=LISTS):
    """The stored lines that are no longer true, but for those whose every call is still taken."""
    return sorted(old for old in stored(folder) - lines if not any(_takes_more(line, old) for line in lines))


def _takes_more(line, old):
    """Whether `line` only needs fewer arguments than `old`, or allows more in a flag or a request."""
    if needs := _differences(r"(.* needs )(.*)()", line, old):
        today, before = (set(names.split(", ")) - {"nothing"} for names in needs)
        return today < before
    if bounds := _differences(r'(.* up to |.*_request\..*"maximum": )([\d.]+)(.*)', line, old):
        today, before = map(float, bounds)
        return today > before
    return False


def _differences(pattern, line, old):
    """The pattern's middle group in each, if the groups to either side are the same."""
    today, before = re.fullmatch(pattern, line), re.fullmatch(pattern, old)
    return (today[2], before[2]) if today and before and today.group(1, 3) == before.group(1, 3) else None


def add(lines, folder=LISTS):
    """Store those that are new, and return them. Nothing is ever taken out."""
    path, new = folder / "unreleased.txt", lines - stored(folder)
    if new:
        kept = _read(path) if path.exists() else set()
        path.write_text("".join(f"{line}\n" for line in sorted(kept | new)), encoding="utf-8", newline="\n")
    return new
