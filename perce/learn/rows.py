"""The training rows, checked once and laid out the way the engine reads them."""

from collections.abc import Iterator
from copy import copy
from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn import checks
from perce.learn.blocks import BLOCK, is_transposed
from perce.learn.compiled import Floats, Ints, compiled, inner_sum
from perce.learn.elementwise import each, in_numpy
from perce.learn.exact import CONTEXT, Decimals, cast_to_decimals, get_integer_scales
from perce.learn.labels import encode_labels
from perce.learn.lifting import lifted, terms
from perce.learn.rounding import column_scales
from perce.learn.scaling import Scaling
from perce.narrow_floats import restore_columns
from perce.text import UserError

TOO_LARGE = 1e150
"""Above this, the product of two values could overflow."""
MAX_STANDARDISED_INTEGER = 2.0**49
"""Up to here, a standardised value times its scale rounds to the right integer."""


@inner_sum
def sign_row(x: Floats, y: float, z: Floats, reach: Floats) -> float:
    size = 0.0
    for j in range(len(x)):
        z[j] = y * x[j]
        size += abs(x[j])
        reach[j] = abs(x[j]) if abs(x[j]) > reach[j] else reach[j]
    return size


def sign_all(X: Floats, y: Floats, one: float, Z: Floats, sizes: Floats, reach: Floats) -> None:
    Z[:, :-1], Z[:, -1] = y[:, None] * X, y * one
    sizes[:] = np.abs(X).sum(axis=1) + one
    reach[:-1], reach[-1] = np.abs(X).max(axis=0), one


@compiled
@in_numpy(sign_all)
def sign_rows(X: Floats, y: Floats, one: float, Z: Floats, sizes: Floats, reach: Floats) -> None:
    """Fill Z with y·(x, one), `sizes` with each row's ‖·‖₁, and `reach` with each column's
    largest absolute value."""
    for i in range(len(X)):
        sizes[i] = sign_row(X[i], y[i], Z[i], reach) + one
        Z[i, -1] = y[i] * one
    reach[-1] = one


@compiled
def flip(Z: Floats, rows: Ints) -> None:
    for i in rows:
        for j in each(Z.shape[1]):
            Z[i, j] = -Z[i, j]


@compiled
def transpose(Z: Floats, scales: Floats, columns: Floats) -> None:
    for start in range(0, len(Z), BLOCK):
        for j in range(Z.shape[1]):
            z, column = Z[start : start + BLOCK, j], columns[j, start:]
            for i in each(len(z)):
                column[i] = np.rint(z[i] * scales[j]) if scales[j] else z[i]


class Rows:
    """A private copy of the data, so that nothing done to X or y later can change a run."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        standardise: bool | Scaling = False,
        bias: bool = True,
        lift: tuple[str, ...] = (),
        classes: ArrayLike | None = None,
    ) -> None:
        given, self._is_restored = restore_columns(checks.matrix(X, is_widened_as_is=True), X)
        if lift and given.shape[1] != 2:
            raise UserError("lift needs two features, got {count}", count=given.shape[1])
        values = lifted(checks.finite("X", given), lift) if lift else given
        self.count: int = len(values)
        self.features: int = values.shape[1]
        self.bias, self.lift = bias, lift
        self.labels, self.classes = encode_labels(y, self.count, classes)
        self.many = len(self.classes) > 2
        self.vectors: int = len(self.classes) if self.many else 1
        """How many weight vectors the classes need."""
        self.y = np.ones(self.count) if self.many else self.labels * 2.0 - 1.0
        self.column_names = tuple(getattr(X, "columns", ()))
        self.scaling = standardise if isinstance(standardise, Scaling) else None
        if standardise is True:
            self.scaling = Scaling.standard(checks.finite("X", values))
        self._unscaled = np.array(values) if self.scaling else None
        if self.scaling:
            values = self.scaling.apply(values)

        self.Z = np.empty((self.count, self.features + 1))
        """The signed rows y·(x, 1), so that w·z is positive exactly when a row is right. Without a
        bias the 1 is a 0, and with many classes there is no sign."""
        self.size, self.reach = np.empty(self.count), np.zeros(self.features + 1)
        # One layout and one set of flags, so that Numba compiles once.
        values = np.require(values, requirements=["C", "A", "W"])
        sign_rows(values, self.y, float(bias), self.Z, self.size, self.reach)
        if not self.size.max() < TOO_LARGE:
            checks.finite("X", given)
            raise UserError(
                "X holds values in row {row} so large that scores would overflow; "
                "rescale the features",
                row=self.size.argmax(),
            )
        self.scales = self._find_scales(is_scaling_fitted=standardise is True)
        """What makes each column of Z integers; all 0 unless the rows are typed decimals. It is a
        power of ten or, for a standardised feature, the square root of an integer."""

    def _find_scales(self, is_scaling_fitted: bool) -> Floats:
        if not self.scaling or self._unscaled is None:
            return column_scales(self.Z)
        no_scales = np.zeros(self.features + 1)
        if not self.scaling.moments:
            return no_scales
        if not is_scaling_fitted:  # Other rows may have more decimal places.
            decimal_scales = column_scales(self._unscaled)
            if not decimal_scales.all() or (decimal_scales > self.scaling.decimal_scales).any():
                return no_scales
        scales = np.sqrt(np.append(self.scaling.moments.squares, 1).astype(float))
        return scales if (self.reach * scales).max() < MAX_STANDARDISED_INTEGER else no_scales

    def against_rest(self) -> Iterator[Rows]:
        """For each class, the same rows as two classes: it is +1, and all the others are −1.

        They share one Z, so each is good only until the next.
        """
        Z, signs = self.Z.copy(), self.y
        for k in range(self.vectors):
            rows = copy(self)
            vars(rows).pop("table", None)
            rows.labels, rows.classes = (self.labels == k).astype(np.int64), np.array([False, True])
            rows.many, rows.vectors, rows.y, rows.Z = False, 1, rows.labels * 2.0 - 1.0, Z
            flip(Z, np.flatnonzero(rows.y != signs))
            signs = rows.y
            yield rows

    def for_each_vector(self, values: Floats) -> Floats:
        """From one value per column, one per weight."""
        return np.tile(values, self.vectors) if self.many else values

    @property
    def names(self) -> tuple[str, ...]:
        """Of the features that were given."""
        count = self.features - len(terms(self.lift))
        return tuple(map(str, self.column_names)) or tuple(f"x{j + 1}" for j in range(count))

    @cached_property
    def units(self) -> Floats:
        """What 1 stands for in each column of `table`."""
        return 1 / np.maximum(self.scales, 1)

    @cached_property
    def table(self) -> Floats:
        """Z as blocks.py reads it. Typed decimals become integers, whose sums are exact."""
        if is_transposed(self.features + 1):
            columns = np.empty(self.Z.shape[::-1])
            transpose(self.Z, self.scales, columns)
            return columns
        return self.whole

    @property
    def whole(self) -> Floats:
        """Z in `units`."""
        if not self.scales[0]:
            return self.Z
        scaled = self.Z * self.scales
        return np.rint(scaled, out=scaled)

    @cached_property
    def X(self) -> Floats:
        """As the rule sees them: lifted and standardised, if that was asked for."""
        return self.Z[:, :-1] * self.y[:, None]

    @property
    def given(self) -> Floats:
        """X as it was given."""
        values = self.X if self._unscaled is None else self._unscaled
        return values[:, :2] if self.lift else values

    def get_values(self, selection: Ints | slice) -> Floats:
        """Return some rows, lifted but not standardised."""
        if self._unscaled is not None:
            return self._unscaled[selection]
        return self.Z[selection, :-1] * self.y[selection, None]

    @property
    def decimal_scales(self) -> Floats:
        """The power of ten that makes each lifted feature an integer; all 0 if there is none."""
        return self.scaling.decimal_scales if self.scaling else self.scales[:-1]

    @cached_property
    def is_decimal_column(self) -> NDArray[np.bool_]:
        """For each feature of X, whether a new row's short decimal in float32 stands for that
        decimal. This follows the training rows, so that they are predicted as they were learned."""
        is_decimal = np.full(2 if self.lift else self.features, bool(self.decimal_scales[0]))
        for index, is_restored in self._is_restored.items():
            is_decimal[index] = is_restored
        return is_decimal

    @property
    def exact_units(self) -> Decimals:
        """`units` in decimals, for rows that have `scales`."""
        if self.scaling:
            return np.append(self.scaling.exact_units, np.array([Decimal(1)]))
        with localcontext(CONTEXT):
            return np.asarray(1 / cast_to_decimals(get_integer_scales(self.scales)))
