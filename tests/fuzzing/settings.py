"""felt.toml: it is refused with a sentence, or gives a menu and a access."""

import json
from contextlib import suppress

from felt.base.errors import BadInputError
from felt.engine.menu import Menu, build_menu
from felt.engine.registry import presets
from felt.presentation.displays import in_words
from felt.presentation.table_form import form_for
from felt_cli.settings import Settings, load
from felt_edge.trust import Trust
from fuzzing.scratch import as_file

WORDS = [
    *Settings.model_fields,
    *presets(),
    *sorted({field for rules in presets().values() for field in type(rules).model_fields}),
    "base",
]


def _lines(fields):
    return "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items() if value is not None)


def seeds():
    named = {"data": "~/room", "keys": "keys", "certificate": "a.pem", "code": "word", "name": "ann"}
    room = _lines(Settings(**named).model_dump(mode="json"))
    sections = [
        f'default_rules = "own"\n[rules.own]\nbase = "{name}"\n'
        + _lines(rules.model_dump(mode="json", exclude={"game"}))
        for name, rules in presets().items()
    ]
    short = 'trusted = ["10.0.0.0/8", "web"]\n[rules.vegas]\nseats = 2\n[rules.mine]\nbase = "vegas"\n'
    tournament = (
        '[rules.night]\nbase = "omaha-tournament"\nplayers = 20\nlevels = [[10, 20], [20, 40, 5]]\n'
        "payouts = [50, 33.3, 16.7]\nlevel_minutes = 7.5\nbreak_every = 4\nbreak_minutes = 5\n"
    )
    return [text.encode() for text in (room, short, tournament, *sections)]


def check(data):
    with as_file(data, ".toml") as path, suppress(BadInputError):
        settings = load(path)
        menu = build_menu(settings.rule_sections, settings.default_rules)
        assert Menu.model_validate_json(menu.model_dump_json()) == menu, (
            "the services must get the same rules"
        )
        for name in settings.rule_sections:
            in_words(menu.rules[name]), form_for(menu.rules[name])
        Trust(settings.access.trusted)
