"""Standardising: each feature gets mean 0 and standard deviation 1.

Typed decimals are centred as integers. Each standardised value then has a relative error of at
most 2ε, however far the data is from zero, and a value at the mean is exactly 0.
player/model/points.js repeats `standardise_rows`, to the last bit.
"""

import math
from dataclasses import dataclass
from decimal import localcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, compiled
from perce.learn.elementwise import each, pick
from perce.learn.exact import (
    CONTEXT,
    Decimals,
    cast_to_decimals,
    get_integer_scales,
    scale_to_integers,
)
from perce.learn.rounding import EPSILON, column_scales

NOISE = 4 * EPSILON
"""The relative error that a change of units can leave in a value."""
MAX_DENOMINATOR = 10**20
GRID_DIGITS = 14
"""New rows are centred as integers of this many digits, so they may have more decimal places."""


class Grid(NamedTuple):
    """For each feature, x becomes (x·scale − origin − offset) / spread."""

    scales: Floats
    origins: Floats
    offsets: Floats
    spreads: Floats
    is_decimal: bool
    """If true, noise in x·scale is rounded to the nearest integer; otherwise only to the origin."""


class Moments(NamedTuple):
    """For each feature, Python integers with which x becomes (x·multiplier − total) / √square."""

    multipliers: NDArray[Any]
    totals: NDArray[Any]
    squares: NDArray[Any]


@compiled
def standardise_rows(X: Floats, grid: Grid) -> Floats:
    standardised = np.empty(X.shape)
    for i in each(len(X)):
        for j in range(X.shape[1]):
            value = X[i, j] * grid.scales[j]
            nearest = np.rint(value) if grid.is_decimal else grid.origins[j]
            value = pick(abs(value - nearest) <= NOISE * abs(nearest), nearest, value)
            standardised[i, j] = (value - grid.origins[j] - grid.offsets[j]) / grid.spreads[j]
    return standardised


@dataclass(frozen=True, eq=False)
class Scaling:
    """The means and deviations of some rows. A constant feature is only centred."""

    grid: Grid
    decimal_scales: Floats
    """The power of ten that makes each feature an integer; all 0 unless they are typed decimals."""
    moments: Moments | None = None
    """For typed decimals."""

    @classmethod
    def standard(cls, X: Floats) -> Scaling:
        """Fit to the finite rows X, of shape (rows, features)."""
        X = np.require(X, np.float64, ["C", "A", "W"])
        decimal_scales = column_scales(X)
        if decimal_scales.any():
            return fit_decimals(X, decimal_scales)
        return fit_floats(X)

    @property
    def centre(self) -> Floats:
        return (self.grid.origins + self.grid.offsets) / self.grid.scales

    @property
    def spread(self) -> Floats:
        return self.grid.spreads / self.grid.scales

    def apply(self, X: Floats) -> Floats:
        return standardise_rows(np.require(X, np.float64, ["C", "A", "W"]), self.grid)

    @cached_property
    def exact_units(self) -> Decimals:
        """For typed decimals, the value of which each feature's standardised training values are
        integer multiples."""
        assert self.moments
        with localcontext(CONTEXT):
            return np.asarray(1 / np.sqrt(cast_to_decimals(self.moments.squares)))

    @cached_property
    def product_denominator(self) -> float:
        """For typed decimals, the product of two standardised training rows is an integer divided
        by this. It is infinite where it would be too large to be of use."""
        assert self.moments
        denominator = 1
        for square in self.moments.squares:
            denominator = math.lcm(denominator, square)
            if denominator > MAX_DENOMINATOR:
                return math.inf
        return float(denominator)

    def apply_exactly(self, rows: Decimals) -> Decimals:
        assert self.moments
        with localcontext(CONTEXT):
            centred = rows * self.moments.multipliers - self.moments.totals
            return np.asarray(centred * self.exact_units)

    def to_original_units(self, w: Floats) -> Floats:
        """Convert weights (…, features + 1) on standardised rows to the same boundary on X."""
        slopes = w[..., :-1] / self.spread
        return np.concatenate([slopes, w[..., -1:] - slopes @ self.centre[:, None]], axis=-1)

    def to_standard_units(self, w: Floats) -> Floats:
        """The inverse of `to_original_units`."""
        bias = w[..., -1:] + w[..., :-1] @ self.centre[:, None]
        return np.concatenate([w[..., :-1] * self.spread, bias], axis=-1)


def fit_floats(X: Floats) -> Scaling:
    """Deviations within rounding noise of the mean count as 0."""
    ones, zeros = np.ones(X.shape[1]), np.zeros(X.shape[1])
    with np.errstate(over="ignore", invalid="ignore"):
        centre = X[0] + (X - X[0]).mean(axis=0)
        deviations = standardise_rows(X, Grid(ones, centre, zeros, ones, False))
        # Relative to the largest, the squares can neither overflow nor all underflow.
        largest = np.maximum(deviations.max(axis=0), -deviations.min(axis=0))
        deviations /= np.where(largest > 0, largest, 1.0)
        spread = largest * np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / len(X))
    return Scaling(Grid(ones, centre, zeros, np.where(spread > 0, spread, 1.0), False), zeros)


def fit_decimals(X: Floats, decimal_scales: Floats) -> Scaling:
    row_count = len(X)
    integers = scale_to_integers(X, decimal_scales)
    shifts = integers - integers[0]
    if row_count * int(np.abs(shifts).max()) ** 2 >= 2**63:
        shifts = shifts.astype(object)
    shift_totals = shifts.sum(axis=0).astype(object)
    squares = row_count * (shifts * shifts).sum(axis=0).astype(object) - shift_totals**2
    totals = shift_totals + row_count * integers[0].astype(object)
    scales = get_integer_scales(decimal_scales)
    multipliers = row_count * scales
    squares = np.where(squares == 0, multipliers**2, squares)

    digit_counts = np.ceil(np.log10(np.abs(integers).max(axis=0) + 1))
    refinements = get_integer_scales(10 ** np.maximum(GRID_DIGITS - digit_counts, 0))
    # With the nearest integer as origin, subtracting the offset cannot cancel leading digits.
    origins = (2 * totals * refinements + row_count) // (2 * row_count)
    grid = Grid(
        scales=(scales * refinements).astype(float),
        origins=origins.astype(float),
        offsets=((totals * refinements - origins * row_count) / row_count).astype(float),
        spreads=np.sqrt((squares * refinements**2 / row_count**2).astype(float)),
        is_decimal=True,
    )
    return Scaling(grid, decimal_scales, Moments(multipliers, totals, squares))
