"""Decimal arithmetic, for the rare score whose sign floats leave undecided."""

import math
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints
from perce.learn.rounding import find_value_scales

Decimals = NDArray[Any]
CONTEXT = Context(prec=300)
"""Sums and products of typed decimals are exact. Quotients and square roots are rounded."""
ZERO = Decimal("1e-120")
"""Above the error that such rounding can leave, and below any product of typed decimals."""
POWERS_OF_TEN = np.array([10**exponent for exponent in range(31)], object)


def cast_to_decimals(integers: NDArray[Any]) -> Decimals:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(integers.astype(object)))


def scale_to_integers(values: Floats, scales: Floats | float) -> Ints:
    return np.rint(values * scales).astype(np.int64)


def get_integer_scales(scales: Floats) -> NDArray[Any]:
    """Return powers of ten as Python integers, since floats hold them only up to 10²²."""
    return np.asarray(POWERS_OF_TEN[np.rint(np.log10(scales)).astype(np.int64)])


def find_typed_rows(rows: Floats) -> NDArray[np.bool_]:
    """Return whether each row holds only typed decimals."""
    return np.asarray(find_value_scales(rows).all(axis=1))


def to_decimals(values: Floats) -> Decimals:
    """Return the decimal that was typed for each value. Every value must be a typed decimal."""
    scales = find_value_scales(values)
    with localcontext(CONTEXT):
        integers = cast_to_decimals(scale_to_integers(values, scales))
        return np.asarray(integers / get_integer_scales(scales))


def to_decimal(value: float) -> Decimal:
    decimal: Decimal = to_decimals(np.array([value]))[0]
    return decimal


def round_scores(scores: Decimals, margin: float = 0.0) -> Floats:
    """Return each score as a float on the same side of `margin`, or equal to it for a tie."""
    with localcontext(CONTEXT):
        gaps = scores - to_decimal(margin) if margin else scores
        gaps = np.where(np.abs(gaps) > ZERO, gaps, 0).astype(float)
    return np.asarray(margin + np.sign(gaps) * np.maximum(np.abs(gaps), math.ulp(margin)))


def round_class_scores(scores: Decimals) -> Floats:
    """Return (rows, classes) scores as floats in which only a true tie equals the highest."""
    with localcontext(CONTEXT):
        highest = scores.max(axis=1, keepdims=True)
        is_tied = highest - scores <= ZERO
    rounded_highest = round_scores(highest)
    lower = np.minimum(round_scores(scores), np.nextafter(rounded_highest, -np.inf))
    return np.asarray(np.where(is_tied, rounded_highest, lower))


def round_leads(scores: Decimals, labels: Ints, margin: float) -> tuple[Floats, Ints]:
    """Return each row's lead over its best rival, as `round_scores` does, and that rival."""
    row_indices = np.arange(len(scores))
    is_rival = np.arange(scores.shape[1]) != labels[:, None]
    rivals = round_class_scores(scores[is_rival].reshape(len(scores), -1)).argmax(axis=1)
    rivals += rivals >= labels
    with localcontext(CONTEXT):
        leads = scores[row_indices, labels] - scores[row_indices, rivals]
    return round_scores(leads, margin), rivals
