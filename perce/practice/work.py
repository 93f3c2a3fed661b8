"""A student's list of weights: how exactly it was printed, and the ways to read it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from perce.learn.compiled import Floats
from perce.text import UserError

MAX_NUMBERS = 300_000
LAYOUTS = ("last", "first", "threshold", "threshold_first")
SHORT_LAYOUTS = ("absent", "unprinted")
"""Of vectors with one number for each feature: there is no bias, or it is not in the list."""


def stored(values: Floats, layout: str) -> Floats:
    """With the bias last. One that was not printed is NaN."""
    if layout in SHORT_LAYOUTS:
        bias = np.full((*values.shape[:-1], 1), 0 if layout == "absent" else np.nan)
        return np.concatenate([values, bias], axis=-1)
    moved = np.roll(values, -1 if layout.endswith("first") else 0, axis=-1)
    moved[..., -1] *= -1 if layout.startswith("threshold") else 1
    return moved


def written(w: Floats, layout: str) -> Floats:
    """The way back."""
    if layout in SHORT_LAYOUTS:
        return w[:-1]
    turned = np.append(w[:-1], -w[-1] if layout.startswith("threshold") else w[-1]) + 0.0
    return np.roll(turned, 1 if layout.endswith("first") else 0)


class Reading(NamedTuple):
    """The work, if its bias is placed in one way."""

    layout: str
    vectors: Floats
    slack: Floats
    """How far each number may be from the true one."""
    start: Floats

    def matches(self, w: Floats, k: int) -> bool:
        return not (np.abs(w - self.vectors[k]) > self.slack[k]).any()


class Work:
    def __init__(self, rows: Sequence[Sequence[Decimal]]) -> None:
        self.values: Floats = np.array(rows, float)
        digits = [number.as_tuple() for row in rows for number in row]
        decimals = max(0, *(-int(number.exponent) for number in digits))
        self.decimals = decimals
        # A fixed number of decimals, or of significant digits: whichever allows more.
        significant = max(3, *(len(number.digits) for number in digits))
        sizes = np.abs(self.values)
        first_digit = np.floor(np.log10(sizes, where=sizes > 0, out=np.full_like(sizes, -300)))
        self.rounding = 0.5 * 10.0 ** np.maximum(-decimals, first_digit - significant + 1)
        noise = 1e-5 if significant >= 7 else 1e-9  # Programs in float32 print long numbers too.
        self._noise = noise * sizes.max(axis=0) + 1e-13 * sizes.max()

    @classmethod
    def of(cls, weights: Any) -> Work:
        """From a list of vectors, of pairs (w, b), or from one vector."""
        try:
            entries = list(weights.to_numpy() if hasattr(weights, "to_numpy") else weights)
            pair = len(entries) == 2 and np.size(entries[0]) > 1 == np.size(entries[1])
            single = pair or all(map(np.isscalar, entries))
            rows = [
                [Decimal(str(float(n) if isinstance(n, Fraction) else n)) for n in flat(row)]
                for row in ([entries] if single else entries)
            ]
        except TypeError, ValueError, ArithmeticError:
            raise UserError("weights must be a list of vectors of numbers") from None
        return cls.checked(
            [[n.normalize() if n == n.to_integral() else n for n in r] for r in rows]
        )

    @classmethod
    def checked(cls, rows: Sequence[Sequence[Decimal]]) -> Work:
        if not rows or not rows[0]:
            raise UserError("There are no weights to check.")
        if len(rows) * len(rows[0]) > MAX_NUMBERS:
            raise UserError(
                "Give at most {most:,} numbers; the first steps are enough.", most=MAX_NUMBERS
            )
        for k, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise UserError(
                    "Vector {n} has {found} numbers, but the first has {count}.",
                    n=k,
                    found=len(row),
                    count=len(rows[0]),
                )
            if not all(number.is_finite() and number.adjusted() < 100 for number in row):
                raise UserError("Vector {n} has a number that is not finite, or too large.", n=k)
        return cls(rows)

    def readings(self, features: int, start: Floats, rounded: bool) -> Iterator[Reading]:
        """The start is tried with the bias last, as `train` takes it, and in the work's layout."""
        allowed = self._noise + self.rounding * rounded
        if (typed := Work.of([start]).decimals) > 2:  # A random start, copied from the screen.
            allowed = allowed + 0.5 * 10.0**-typed
        count = self.values.shape[1]
        if count not in (features, features + 1):
            raise UserError(
                "Each vector has {count} numbers. The data needs {features}, or one more for "
                "the bias.",
                count=count,
                features=features,
            )
        for layout in LAYOUTS if count > features else SHORT_LAYOUTS:
            starts = [start, stored(start, layout)] if count > features else [start.copy()]
            starts[0][-1] *= layout != "absent"
            slack = np.abs(np.nan_to_num(stored(allowed, layout)))
            for w in {tuple(w): w for w in starts}.values():
                yield Reading(layout, stored(self.values, layout), slack, w)


def flat(entry: Any) -> list[Any]:
    if isinstance(entry, list | tuple):
        return [number for part in entry for number in flat(part)]
    return list(np.ravel(entry))
