"""A float matrix as the exact numbers that it stands for: integers over one denominator."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints
from perce.learn.rounding import EPSILON

Integers = NDArray[Any]
"""An object array of Python integers."""
REPRESENTATION_ERROR = 4 * EPSILON
"""The largest relative distance between a normal float and the number that it stands for."""
MANTISSA_BITS = 53


def format_decimal(value: float) -> str | None:
    """The typed decimal that `value` stands for, or None if it has too many digits.

    As in training, a decimal of up to 12 digits may be off by the rounding of a change of units,
    unless it is above 2⁵³. Unlike `fits_scale`, this has no limit on the exponent.
    """
    text = f"{value:.12g}"
    if abs(value) <= 2**MANTISSA_BITS and abs(float(text) - value) <= 2 * EPSILON * abs(value):
        return text
    return text if float(text := f"{value:.15g}") == value else None


def scale_by_power_of_two(values: Floats) -> Integers:
    """`values` times a power of two that makes each an integer."""
    mantissas, exponents = np.frexp(values)
    shifts = np.where(values == 0, 0, exponents - exponents.min(where=values != 0, initial=1024))
    return np.asarray(get_mantissa_integers(mantissas) << shifts.astype(object))


def get_mantissa_integers(mantissas: Floats) -> Integers:
    return np.ldexp(mantissas, MANTISSA_BITS).astype(np.int64).astype(object)


class Encoding(NamedTuple):
    denominator: int
    decimal_columns: dict[int, Integers]
    """The numerators of each column that holds only typed decimals."""


class RationalMatrix:
    """A column of typed decimals stands for those decimals, and any other for its binary values.

    `scales` are the powers of ten that make every column an integer, or zeros if there are none.
    """

    def __init__(self, values: Floats, scales: Floats) -> None:
        self.values = values
        self.scales = scales
        self.is_scaled = bool(scales[0])

    @cached_property
    def _powers(self) -> list[int]:
        return [10 ** round(math.log10(scale)) for scale in self.scales.tolist()]

    @cached_property
    def _encoding(self) -> Encoding:
        denominator = 1
        columns = {}
        for index, column in enumerate(self.values.T):
            if all(map(format_decimal, column)):
                distinct, positions = np.unique(column, return_inverse=True)
                decimals = [Fraction(str(format_decimal(value))) for value in distinct.tolist()]
                denominator = math.lcm(denominator, *(value.denominator for value in decimals))
                columns[index] = decimals, positions
            else:
                exponent = math.frexp(np.abs(column[column != 0]).min())[1]
                denominator = math.lcm(denominator, 1 << max(MANTISSA_BITS - exponent, 0))
        numerators = {
            index: np.array([int(value * denominator) for value in decimals], object)[positions]
            for index, (decimals, positions) in columns.items()
        }
        return Encoding(denominator, numerators)

    @cached_property
    def denominator(self) -> int:
        return max(self._powers) if self.is_scaled else self._encoding.denominator

    def to_bytes(self) -> bytes | memoryview:
        """Return what determines the exact values, together with `scales`."""
        return np.ascontiguousarray(self.values).data

    def get_floats(self, row_indices: Ints) -> tuple[Floats, float]:
        """These rows times a positive factor per column, and their relative error."""
        if self.is_scaled:
            return np.rint(self.values[row_indices] * self.scales), 0.0
        return self.values[row_indices], REPRESENTATION_ERROR

    def get_numerators(self, row_indices: Ints) -> Integers:
        if self.is_scaled:
            factors = np.array([self.denominator // power for power in self._powers], object)
            integers = self.get_floats(row_indices)[0].astype(np.int64)
            return np.asarray(integers.astype(object) * factors)
        mantissas, exponents = np.frexp(self.values[row_indices])
        shifts = (exponents - MANTISSA_BITS).astype(object)
        numerators = get_mantissa_integers(mantissas) * self.denominator
        numerators = numerators << np.maximum(shifts, 0) >> np.maximum(-shifts, 0)
        for index, column in self._encoding.decimal_columns.items():
            numerators[:, index] = column[row_indices]
        return np.asarray(numerators)


class IntegerMatrix(RationalMatrix):
    """A matrix that was computed exactly. Its `values` are the nearest floats."""

    def __init__(self, numerators: Integers, denominator: int) -> None:
        values = np.ascontiguousarray(numerators / denominator, np.float64)
        super().__init__(values, np.zeros(numerators.shape[1]))
        self._numerators = numerators
        self.denominator = denominator

    def get_numerators(self, row_indices: Ints) -> Integers:
        return np.asarray(self._numerators[row_indices])

    def to_bytes(self) -> bytes:
        return repr((self._numerators.tolist(), self.denominator)).encode()
