"""Write a loop once, and have it fast both with Numba and in a browser, which has none.

Numba compiles `for i in each(n)` as a plain loop. Without it, i is one slice of all n, so the same
lines work on whole arrays. Such a loop chooses with `pick` and counts with `total`.
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, cast

import numpy as np

from perce.learn.compiled import COMPILED, Floats, inner, inner_view

FEW = 4
"""So few numbers are quicker one at a time."""


class Decorator(Protocol):
    def __call__[Function: Callable[..., Any]](self, function: Function, /) -> Function: ...


def in_numpy(twin: Callable[..., Any]) -> Decorator:
    """Without Numba, use `twin` for a scan that `each` cannot express. Tests hold them equal."""
    return lambda function: function if COMPILED else cast(Any, twin)


def all_at_once(count: int) -> Iterable[Any]:
    return range(count) if count <= FEW else (slice(count),)


each: Callable[[int], Iterable[Any]] = range if COMPILED else all_at_once


@inner
@in_numpy(lambda test, a, b: np.where(test, a, b) if type(test) is np.ndarray else a if test else b)
def pick(test: Any, a: Any, b: Any) -> Any:
    return a if test else b


@inner
@in_numpy(lambda flags: np.count_nonzero(flags) if type(flags) is np.ndarray else int(flags))
def total(flags: Any) -> int:
    """How many are true."""
    return int(flags)


@inner
def larger(a: Any, b: Any) -> Any:
    return pick(b > a, b, a)


@inner_view
@in_numpy(lambda length, count: np.empty(length if count <= FEW else (length, count)))
def room_for(length: int, count: int) -> Floats:
    """Scratch space of this length, for a loop over `each(count)`."""
    return np.empty(length)


@inner
@in_numpy(lambda room, k: room[k] if room.ndim == 1 else room[k, np.arange(room.shape[1])])
def entry(room: Floats, k: Any) -> Any:
    """`room[k]`, where k can differ within the loop."""
    return room[k]


def on_each(function: Callable[..., float]) -> Callable[..., Any]:
    """A function of a number, such as a rule's c, for use in such a loop."""

    def mapped(values: Any, *others: float) -> Any:
        if type(values) is not np.ndarray:
            return function(values, *others)
        return np.array([function(value, *others) for value in values.tolist()])

    return inner(function) if COMPILED else mapped
