"""Telling events apart in one look-up, where `match` would try one class after another."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class ByBase(dict[type, T]):
    """A class has the value of the first of `bases` that it is, or derives from."""

    def __init__(self, bases: Mapping[type, T], otherwise: T) -> None:
        self._bases, self._otherwise = bases, otherwise

    def __missing__(self, kind: type) -> T:
        values = (value for base, value in self._bases.items() if issubclass(kind, base))
        return self.setdefault(kind, next(values, self._otherwise))
