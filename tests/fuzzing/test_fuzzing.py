"""The fuzzer's targets stay in working order, and what it has found stays mended."""

from importlib import import_module
from random import Random

import pytest

from fuzzing.__main__ import TARGETS
from fuzzing.mutation import mutate


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_bears_its_seeds_and_some_changes_to_them(name):
    target, chance = import_module(f"fuzzing.{name}"), Random(0)
    assert len(target.seeds()) >= 3
    for seed in target.seeds():
        target.check(seed)
        target.check(mutate(seed, target.WORDS, chance))
