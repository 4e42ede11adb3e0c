"""docs/protocol.md and `felt schema` against what a room really says."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from felt.base.errors import Code
from felt.engine.registry import event_classes, installed_games, presets
from felt_cli.commands.schema import build_schema
from support.transcripts import BLOCK, PAGE, written_afresh

TEXT = PAGE.read_text(encoding="utf-8")
PARTS = build_schema()["$defs"]


def test_the_page_has_a_round_of_each_game_just_as_the_services_play_it():
    assert {presets()[block["rules"]].game for block in BLOCK.finditer(TEXT)} == set(installed_games())
    assert written_afresh(TEXT) == TEXT, "run scripts/rounds"


def test_every_datagram_in_those_rounds_fits_the_schema():
    lines = [line for block in BLOCK.finditer(TEXT) for line in re.findall(r"([→←]) (.*)", block[0])]
    assert len(lines) > 50
    for arrow, datagram in lines:
        schema = {"$defs": PARTS, "$ref": f"#/$defs/{'request' if arrow == '→' else 'reply'}"}
        Draft202012Validator(schema).validate(json.loads(datagram))


@pytest.mark.parametrize("kind", ["messages", "events", "errors"])
def test_the_page_names_all_that_the_protocol_has(kind):
    """With their fields, outside the examples."""
    messages = [part for name, part in PARTS.items() if name.endswith(("_request", "_reply"))]
    events = [PARTS[event.__name__] for game in installed_games() for event in event_classes(game)]
    words = {
        "messages": {
            w for part in messages for w in (*part["properties"], part["properties"]["op"]["const"])
        },
        "events": {w for part in events for w in (*part["properties"], *part["properties"]["type"]["enum"])},
        "errors": set(Code),
    }[kind]
    prose = re.sub(r"```.*?```", "", TEXT, flags=re.DOTALL)
    assert sorted(word for word in words if not re.search(rf'[`"]{word}[`"]', prose)) == []
