"""The fuzzer's targets stay in working order, and what it has found stays mended."""

from importlib import import_module
from random import Random

import pytest

from felt.base.errors import BadInputError
from felt_cli.settings import load
from fuzzing.__main__ import TARGETS
from fuzzing.mutation import mutate


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_bears_its_seeds_and_some_changes_to_them(name):
    target, chance = import_module(f"fuzzing.{name}"), Random(0)
    assert len(target.seeds()) >= 3
    for seed in target.seeds():
        target.check(seed)
        target.check(mutate(seed, target.WORDS, chance))


@pytest.mark.parametrize("name", ["data", "keys", "certificate", "archive"])
@pytest.mark.parametrize(("value", "reason"), [("~nobdy/x", "no user 'nobdy'"), (r"a\u0000", "no NUL")])
def test_a_path_that_cannot_be_is_refused_by_its_name(tmp_path, monkeypatch, name, value, reason):
    monkeypatch.delenv("FELT_KEYS")  # it would outrank the file
    (tmp_path / "felt.toml").write_text(f'{name} = "{value}"')
    with pytest.raises(BadInputError, match=f"{name}: .*{reason}"):
        load(tmp_path / "felt.toml")
