import re
import sys
from importlib import import_module, util

import pytest
import typer

from release import pinning
from release.interfaces import command_lines, schema_lines
from release.library import Library
from support.needs import ROOT
from support.rooms import felt


@pytest.fixture(scope="module")
def today():
    return pinning.today()


def test_nothing_in_the_public_surface_is_removed_or_changed(today):
    gone = pinning.lost(today)
    assert not gone, "\n".join(["These were promised, and are no longer true:", *gone])


def test_all_that_is_added_to_the_public_surface_is_in_its_list(today):
    new = sorted(today - pinning.stored())
    assert not new, "\n".join(["If these are meant to be public, run scripts/surface:", *new])


def test_the_pinned_modules_and_their_names_are_those_of_the_manual():
    manual = "".join(
        (ROOT / "docs" / page).read_text("utf-8")
        for page in ("libraries.md", "strategy.md", "games.md", "arena.md")
    )
    modules = re.findall(r"^(?:## `|from )(felt[\w.]*)", manual, re.MULTILINE)
    assert set(modules) == set(pinning.MODULES)
    exports = {name for module in modules for name in import_module(module).__all__}
    assert {name for name in exports if not re.search(rf"`{name}[`(\[]", manual)} == set()


def test_a_variable_names_the_settings_file(tmp_path):
    """It is the one variable that is no setting, so the list does not have it."""
    (file := tmp_path / "elsewhere.toml").write_text("prot = 1")
    assert "did you mean 'port'" in felt("audit", env={"FELT_CONFIG": str(file)}, status=2).stderr


SAMPLE = """
from contextlib import asynccontextmanager
from collections.abc import AsyncIterator
from enum import StrEnum
from typing import Annotated, Literal

import msgspec
import pydantic
import typer

__all__ = ["Colour", "Dealt", "Seat", "sit"]

class Colour(StrEnum):
    RED = "red"
    BLACK = "black"

class Shoe:
    pass

class Happening(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    seq: int = 0

class Dealt(Happening, kw_only=True):
    type = "dealt"
    colour: Colour
    shoe: Shoe

class Seat:
    def __init__(self, number: int) -> None:
        self.chips: int = 0

    async def move(self, action: str) -> bool: ...

@asynccontextmanager
async def sit(name: str, table: str = "a", *, pace: Literal["slow"] = "slow") -> AsyncIterator[Seat]:
    yield

class Join(pydantic.BaseModel):
    "Ask for a seat."

    kind: Literal["cash", "match"] = "cash"
    port: int | None = pydantic.Field(None, ge=1)

app = typer.Typer(add_completion=False)

@app.command()
def tail(
    stream: str,
    last: Annotated[int, typer.Option("--last", "-n", min=0, envvar="LAST")] = 10,
    tint: Colour = Colour.RED,
    depth: Annotated[int, typer.Option(max=3)] = 1,
): ...

@app.command()
def audit(): ...
"""

ADDITIONS = {
    "an optional argument": ('= "slow")', '= "slow", bet: int = 1)'),
    "an optional argument by position": ('= "a",', '= "a", bet: int = 1,'),
    "a wider type": ("name: str", "name: str | None"),
    "a choice of an argument": ('["slow"]', '["slow", "fast"]'),
    "an optional field": ("    seq: int = 0", "    seq: int = 0\n    at: int = 0"),
    "a member of an enum": ('    RED = "red"', '    RED = "red"\n    GREEN = "green"'),
    "a method": ("    async def move", "    def leave(self) -> None: ...\n    async def move"),
    "an export": ('"Seat",', '"Seat", "Shoe",'),
    "an exported base": ('"Seat",', '"Seat", "Happening",'),
    "a command": ("def audit(): ...", "def audit(): ...\n@app.command()\ndef backup(): ..."),
    "a flag": ("def audit()", "def audit(json: bool = False)"),
    "a short form": ('"-n"', '"-n", "-l"'),
    "an optional field of a schema": ("    port: int", "    bot: bool = False\n    port: int"),
    "a choice in a schema": ('"match"]', '"match", "duel"]'),
}
EASINGS = {
    "an argument made optional": ("stream: str", 'stream: Annotated[str, typer.Argument()] = "feed"'),
    "a larger bound": ("max=3", "max=4"),
}
CHANGES = {
    "an export removed": (', "sit"', ""),
    "a required argument": ("*, pace", "*, key: str, pace"),
    "an argument renamed": ("action: str", "move: str"),
    "an argument put in the middle": ("name: str,", "name: str, bet: int = 1,"),
    "an argument made keyword-only": ('table: str = "a", *,', '*, table: str = "a",'),
    "an argument made positional-only": ("name: str,", "name: str, /,"),
    "a default": ('= "a"', '= "b"'),
    "an argument's type": ("number: int", "number: str"),
    "a result's type": ("-> bool", "-> bool | None"),
    "no longer awaited": ("async def move", "def move"),
    "an attribute removed": ("self.chips", "self._chips"),
    "a required field": ("    shoe: Shoe", "    shoe: Shoe\n    seat: int"),
    "an inherited field removed": ("    seq: int = 0", "    pass"),
    "a field's class": ("colour: Colour", "colour: str"),
    "a tag": ('"dealt"', '"deal"'),
    "no longer frozen": ("frozen=True", "frozen=False"),
    "an enum's value": ('"black"', '"dark"'),
    "a command renamed": ("def audit", "def check"),
    "a flag renamed": ("tint:", "shade:"),
    "a required flag": ("def audit()", "def audit(data: Annotated[str, typer.Option()])"),
    "a short form removed": (', "-n"', ""),
    "a flag's default": ("= 10", "= 20"),
    "a flag's bound": ("min=0", "min=0, max=9"),
    "a flag's variable": ('"LAST"', '"NEWEST"'),
    "a required field of a schema": ("    port: int", "    key: str\n    port: int"),
    "a choice removed from a schema": (', "match"', ""),
    "a new bound in a schema": ("ge=1", "ge=1, le=9"),
    "a default in a schema": ('= "cash"', '= "match"'),
}
PRIVATE = {
    "a private class renamed": ("Shoe", "Deck"),
    "a private base renamed": ("Happening", "Record"),
    "a class moved": ("class Seat:", "class Seat:\n    __module__ = 'sample.inner'"),
    "an attribute made a property": (
        "        self.chips: int = 0",
        "        pass\n    @property\n    def chips(self) -> int: ...",
    ),
    "a union spelt otherwise": ("int | None", "None | int"),
    "a command's argument renamed": ("stream: str", "key: str"),
    "a description": ("Ask for a seat", "Sit down"),
}


@pytest.fixture
def surface_of(tmp_path_factory, monkeypatch):
    def surface(old="", new=""):
        assert old in SAMPLE
        (path := tmp_path_factory.mktemp("sample") / "sample.py").write_text(SAMPLE.replace(old, new))
        spec = util.spec_from_file_location("sample", path)
        module = util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "sample", module)
        spec.loader.exec_module(module)
        return {
            *Library([module], {"sample"}).lines(),
            *command_lines("sample", typer.main.get_command(module.app)),
            *schema_lines("#", module.Join.model_json_schema()),
        }

    return surface


@pytest.fixture
def lists(tmp_path, surface_of):
    (tmp_path / "release-1.txt").write_text("\n".join(surface_of()))
    return tmp_path


@pytest.mark.parametrize("edit", ADDITIONS.values(), ids=ADDITIONS)
def test_an_addition_passes_once_the_list_has_it(edit, surface_of, lists):
    edited = surface_of(*edit)
    assert edited > pinning.stored(lists)
    pinning.add(edited, lists)
    assert edited == pinning.stored(lists)


@pytest.mark.parametrize("edit", CHANGES.values(), ids=CHANGES)
def test_a_removal_or_change_fails_though_the_list_is_updated(edit, surface_of, lists):
    edited = surface_of(*edit)
    pinning.add(edited, lists)
    assert pinning.lost(edited, lists)


@pytest.mark.parametrize("edit", EASINGS.values(), ids=EASINGS)
def test_a_command_may_take_more_and_must_then_go_on_taking_it(edit, surface_of, lists):
    edited = surface_of(*edit)
    assert pinning.stored(lists) - edited
    assert not pinning.lost(edited, lists)
    pinning.add(edited, lists)
    assert pinning.lost(surface_of(), lists)


@pytest.mark.parametrize("edit", PRIVATE.values(), ids=PRIVATE)
def test_what_is_private_may_change(edit, surface_of):
    assert surface_of(*edit) == surface_of()


def test_updating_the_list_keeps_what_was_added_before_it(tmp_path):
    pinning.add({"b", "c"}, tmp_path)
    assert pinning.add({"a", "b"}, tmp_path) == {"a"}
    assert (tmp_path / "unreleased.txt").read_text() == "a\nb\nc\n"
