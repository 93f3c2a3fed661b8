"""Lifting: features made from x₁ and x₂, with which a flat boundary draws a curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats
from perce.learn.rounding import is_whole

Term = tuple[int, int, int]
"""How much a new feature has of x₁², of x₁·x₂ and of x₂²."""

MAX_DECIMAL_PLACES = 11
"""The square of the scale is then exact in a float."""

LIFTS: dict[str, dict[str, Term]] = {
    "product": {"x₁·x₂": (0, 1, 0)},
    "squares": {"x₁²": (1, 0, 0), "x₂²": (0, 0, 1)},
    "radius": {"x₁² + x₂²": (1, 0, 1)},
}


def terms(lift: Sequence[str]) -> dict[str, Term]:
    return {name: term for chosen in lift for name, term in LIFTS[chosen].items()}


def compute_terms(a: NDArray[Any], b: NDArray[Any], lift: Sequence[str]) -> list[NDArray[Any]]:
    """Return each new feature's column, from the columns x₁ and x₂ as floats or as integers."""
    return [p * a * a + q * a * b + r * b * b for p, q, r in terms(lift).values()]


def lifted(X: Floats, lift: Sequence[str]) -> Floats:
    """With the new features as its last columns."""
    if not lift:
        return X
    # As integers, typed decimals multiply without rounding: 5.1 × 3.5 stays 17.85. Each row has
    # its own scale, the largest at which the products fit in a float.
    with np.errstate(all="ignore"):
        decimal_places = np.floor(np.log10(2**26 / np.abs(X).max(axis=1, keepdims=True)))
        scales = 10 ** decimal_places.clip(0, MAX_DECIMAL_PLACES)
        is_typed = is_whole(X, scales).all(axis=1, keepdims=True)
        a, b = np.where(is_typed, np.rint(X * scales), X).T
        new = compute_terms(a, b, lift)
        return np.column_stack([X, np.transpose(new) / np.where(is_typed, scales**2, 1) + 0.0])
