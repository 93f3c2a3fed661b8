"""The exact question whether weights can classify every row, and the check of a proposed answer."""

import hashlib
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints
from perce.learn.constraints import Constraints
from perce.learn.lifting import compute_terms
from perce.learn.rational import IntegerMatrix, Integers, RationalMatrix, scale_by_power_of_two
from perce.learn.rounding import EPSILON, column_scales
from perce.learn.rows import Rows

UNDERFLOW_BOUND = 1e-300
"""Larger than the total error of the subnormal terms of any sum."""
MAX_DERIVED_ENTRIES = 2_000_000
"""The largest matrix that is lifted or centred in Python integers."""
EXACT_CHUNK_SIZE = 100_000
"""The most matrix entries that are converted to Python integers at once."""


class SeparationProblem:
    """Constraints on exact data. A constraint is strict (z·v > 0) or, if the tie rule `on_line`
    decides it in the row's favour, weak (z·v ≥ 0)."""

    def __init__(self, matrix: RationalMatrix, rows: Rows, on_line: float = 0.0) -> None:
        """`matrix` holds one signed row for each of `rows`."""
        self.constraints = Constraints(matrix.values, rows.labels, rows.vectors)
        self.matrix = matrix
        self.on_line = on_line

    @classmethod
    def from_rows(cls, rows: Rows, on_line: float = 0.0) -> SeparationProblem:
        """The problem on the user's data, of which lifted or standardised floats are a rounded
        image."""
        # A small change of the bias turns every favourable tie into a strict inequality.
        return cls(create_exact_matrix(rows), rows, 0.0 if rows.bias else on_line)

    @cached_property
    def is_strict(self) -> NDArray[np.bool_]:
        constraints = self.constraints
        if not self.on_line:
            return np.ones(constraints.count, bool)
        if constraints.vector_count == 1:
            return np.asarray(constraints.labels * 2 - 1 != self.on_line)
        _rows, true_classes, rivals = constraints.get_classes(np.arange(constraints.count))
        return np.asarray(np.sign(true_classes - rivals) != self.on_line)

    def compute_digest(self) -> bytes:
        constraints = self.constraints
        header = constraints.Z.shape, constraints.vector_count, self.on_line
        digest = hashlib.sha256(repr(header).encode())
        digest.update(self.matrix.to_bytes())
        for array in (constraints.labels, self.matrix.scales):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    def get_exact_constraints(self, indices: Ints) -> tuple[Constraints, Ints]:
        """The rows of these constraints as numerators, and the constraints' indices among them."""
        row_indices, positions = self.constraints.split_indices(indices)
        numerators = self.matrix.get_numerators(row_indices)
        return self.constraints.select_rows(row_indices).with_rows(numerators), positions

    def bound_scores(self, weights: Floats) -> tuple[Floats, Floats]:
        """Float scores of weights within [−1, 1], and a bound on each one's error.

        The bound covers the float sum, the rounding of the weights, and the data's representation.
        """
        magnitudes = self.constraints.compute_magnitudes(np.abs(weights) + 1e-290)
        errors = (self.constraints.Z.shape[1] + 10) * EPSILON * magnitudes + UNDERFLOW_BOUND
        return self.constraints.compute_scores(weights), errors

    def is_separator(self, weights: Floats) -> bool:
        """Whether these float weights satisfy every constraint on the exact data."""
        if not np.isfinite(weights).all():
            return False
        scores, errors = self.bound_scores(weights / (np.abs(weights).max() or 1))
        if (scores < -errors).any():
            return False
        if (scores > errors).all():
            return True
        return not len(self.find_violations(scale_by_power_of_two(weights), 1))

    def find_violations(self, weights: Integers, level: int) -> Ints:
        """Violated constraints, worst first; empty only if there is none.

        On the numerators, a strict constraint needs z·weights ≥ level, and a weak one ≥ 0.
        """
        largest = np.abs(weights).max()
        if not largest:
            return np.flatnonzero(self.is_strict)
        scores, errors = self.bound_scores((weights / largest).astype(np.float64))
        thresholds = self.is_strict * (level / (largest * self.matrix.denominator))
        slacks = scores - thresholds
        errors += 2 * EPSILON * thresholds
        if len(violated := np.flatnonzero(slacks < -errors)):
            return np.asarray(violated[np.argsort(slacks[violated])])
        uncertain = np.flatnonzero(~(slacks > errors))
        chunk_size = EXACT_CHUNK_SIZE // self.constraints.Z.shape[1] + 1
        for start in range(0, len(uncertain), chunk_size):
            indices = uncertain[start : start + chunk_size]
            exact, positions = self.get_exact_constraints(indices)
            levels = self.is_strict[indices].astype(object) * level
            exact_slacks = exact.compute_scores(weights)[positions] - levels
            if len(violated := np.flatnonzero(exact_slacks < 0)):
                return np.asarray(indices[violated[np.argsort(exact_slacks[violated])]])
        return uncertain[:0]


def create_exact_matrix(rows: Rows) -> RationalMatrix:
    """Return signed rows that are separable exactly if the unrounded `rows` are."""
    is_centred = rows.scaling is not None and not rows.bias
    if is_centred and rows.scales[0]:
        return RationalMatrix(rows.whole, np.ones(len(rows.scales)))
    has_rounded_products = rows.lift and not rows.decimal_scales.any()
    if (is_centred or has_rounded_products) and rows.Z.size <= MAX_DERIVED_ENTRIES:
        return compute_derived_matrix(rows, is_centred)
    if rows.scaling and rows.bias:
        Z = np.column_stack([rows.get_values(slice(None)), np.ones(rows.count)]) * rows.y[:, None]
        return RationalMatrix(Z, column_scales(Z))
    return RationalMatrix(rows.Z, rows.scales)


def compute_derived_matrix(rows: Rows, is_centred: bool) -> IntegerMatrix:
    """Lift and centre the user's rows in integers. Dividing by the deviations changes no sign."""
    values = np.ascontiguousarray(rows.given)
    source = RationalMatrix(values, column_scales(values))
    numerators, denominator = source.get_numerators(np.arange(rows.count)), source.denominator
    if rows.lift:
        products = compute_terms(numerators[:, 0], numerators[:, 1], rows.lift)
        numerators = np.column_stack([numerators * denominator, *products])
        denominator *= denominator
    if is_centred:
        numerators = numerators * rows.count - numerators.sum(axis=0)
        denominator *= rows.count
    bias_column = np.full(rows.count, denominator if rows.bias else 0, object)
    signs = rows.y.astype(np.int64).astype(object)[:, None]
    return IntegerMatrix(np.column_stack([numerators, bias_column]) * signs, denominator)


def convert_weights(rows: Rows, weights: Floats) -> Floats:
    """Weights on `rows.Z` as flat weights on `SeparationProblem.from_rows(rows)`."""
    converted = weights.reshape(rows.vectors, -1).copy()
    with np.errstate(all="ignore"):
        if rows.scaling and rows.bias:
            converted = rows.scaling.to_original_units(converted)
        elif rows.scaling and rows.scales[0]:
            converted *= rows.units
        elif rows.scaling and rows.Z.size <= MAX_DERIVED_ENTRIES:
            converted[:, :-1] /= rows.scaling.spread
    return converted.ravel()
