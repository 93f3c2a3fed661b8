"""What a run has learned by some step: a feature map, and weights on what it gives."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from decimal import localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn import checks
from perce.learn.compiled import Floats, Ints
from perce.learn.exact import (
    CONTEXT,
    Decimals,
    find_typed_rows,
    round_class_scores,
    round_leads,
    round_scores,
    to_decimals,
)
from perce.learn.kernels import (
    Kernel,
    add_shift_to_bias,
    evaluate_polynomial_exactly,
    similarity,
    widen_bias_error,
)
from perce.learn.lifting import lifted
from perce.learn.plan import Plan
from perce.learn.rivals import NOBODY, settled_class_scores, settled_leads
from perce.learn.rounding import EPSILON, settled_scores, under_tie_rule
from perce.learn.rows import Rows
from perce.learn.scaling import Scaling
from perce.narrow_floats import restore_values
from perce.text import UserError

CELLS_AT_ONCE = 1_000_000
FEW_ROWS = 8


@dataclass(eq=False)
class Model:
    w: Floats
    """(w1, …, wd, b). With a kernel, (α1·y1, …, αn·yn, b). Of many classes, a row for each."""
    error: Floats
    """A bound on each weight's rounding error."""
    plan: Plan
    scaling: Scaling | None = None
    lift: tuple[str, ...] = ()
    exact_w: Callable[[], Decimals] | None = None
    """Gives `w` in decimals, if `plan.exact`."""
    kernel: Kernel | None = None
    support: Floats | None = None
    """With a kernel, the training rows, before any standardising."""
    column_names: tuple[Hashable, ...] = ()
    """Those of the data frame that the model was trained on."""
    decimal_scales: Floats | None = None
    """As `Rows.decimal_scales`; None if the weights were not trained."""
    is_decimal_column: NDArray[np.bool_] | None = None
    """As `Rows.is_decimal_column`; None stands for every column."""

    @classmethod
    def of(cls, w: Floats, plan: Plan, tolerance: float) -> Model:
        """Weights from anywhere. A score within their rounding is a tie."""
        return cls(w, np.zeros_like(w), plan._replace(rounding=min(tolerance, EPSILON)))

    def scores(self, X: ArrayLike) -> Floats:
        """w·x for each row of X, in its original units; exactly 0 for a row on the line.

        With many classes it is (rows, classes), and classes that tie for a row score the same.
        A DataFrame's columns are matched by name. Each row is judged without regard to the others.
        """
        return np.concatenate([self._score_block(values) for values in self._iter_blocks(X)])

    def _iter_blocks(self, X: ArrayLike) -> Iterator[Floats]:
        """Check X, and yield its lifted rows a block at a time."""
        X = select_columns(X, self.column_names)
        rows = checks.finite("X", checks.matrix(X, is_widened_as_is=True))
        feature_count = self.w.shape[-1] - 1 if self.support is None else self.support.shape[1]
        if rows.shape[1] != (2 if self.lift else feature_count):
            raise UserError(
                "X must have {features} features, got {found}",
                features=2 if self.lift else feature_count,
                found=rows.shape[1],
            )
        rows = restore_values(rows, X, self.is_decimal_column)
        block_size = CELLS_AT_ONCE // self.w.shape[-1] + 1
        for start in range(0, len(rows), block_size):
            yield lifted(rows[start : start + block_size], self.lift)

    def _standardise(self, values: Floats) -> Floats:
        return self.scaling.apply(values) if self.scaling else values

    def _map_features(self, values: Floats, plan: Plan) -> tuple[Floats, Floats, Floats]:
        """Return the weights, their error bounds, and the rows that they multiply."""
        w, error, features = self.w, self.error, self._standardise(values)
        if self.kernel and self.support is not None:
            indices = self._find_support_indices()
            support = self._standardise(self.support[indices])
            columns = np.append(indices, -1)
            w, error = add_shift_to_bias(self.kernel, w[..., columns], error[..., columns])
            if plan.exact:
                error = widen_bias_error(self.kernel, error, support, features)
            features = similarity(self.kernel, np.array(features), support.T.copy())
        return w, error, np.column_stack([features, np.ones(len(features))])

    def _find_support_indices(self) -> Ints:
        return np.flatnonzero(np.atleast_2d(self.w)[:, :-1].any(axis=0))

    def _score_block(self, values: Floats) -> Floats:
        # New rows may have any decimal places, so `tie_resolution` does not hold for them.
        plan = self.plan._replace(margin=0.0, tie_resolution=0.0)
        scores = self._score_in_floats(values, plan)
        undecided = np.flatnonzero(np.isnan(scores if scores.ndim == 1 else scores[:, 0]))
        if len(undecided):
            is_typed = find_typed_rows(values[undecided])
            typed, rounded = undecided[is_typed], undecided[~is_typed]
            if len(typed):
                round_exact = round_scores if scores.ndim == 1 else round_class_scores
                scores[typed] = round_exact(self.score_exactly(values[typed]))
            if len(rounded):  # These have no exact score, so within rounding is on the line.
                scores[rounded] = self._score_in_floats(values[rounded], plan._replace(exact=False))
        return scores

    def _score_in_floats(self, values: Floats, plan: Plan) -> Floats:
        """NaN for a row that only exact arithmetic can decide."""
        with np.errstate(over="ignore", invalid="ignore"):
            w, error, Z = self._map_features(values, plan)
            column_abs_max = np.abs(Z).max(axis=0)
            if not np.isfinite(np.abs(w) @ column_abs_max).all():
                raise UserError("the scores overflow; X holds values that are too large")
        if w.ndim == 1:
            return settled_scores(w.ravel(), error.ravel(), Z, plan)
        return settled_class_scores(w.ravel(), error.ravel(), Z, column_abs_max, plan)

    def score_exactly(self, values: Floats, exact_w: Decimals | None = None) -> Decimals:
        """Score lifted rows of typed decimals, with the model's own weights or with `exact_w`."""
        if exact_w is None:
            assert self.exact_w
            exact_w = self.exact_w()
        row_indices: Ints | slice = slice(None)
        if len(values) > FEW_ROWS:  # Many ties mostly come from repeated rows.
            values, row_indices = np.unique(values, axis=0, return_inverse=True)
        with localcontext(CONTEXT):
            features, slopes = self._standardise_exactly(values), exact_w[..., :-1]
            if self.kernel and self.support is not None:
                indices = np.flatnonzero((np.atleast_2d(slopes) != 0).any(axis=0))
                support = self._standardise_exactly(self.support[indices])
                features = evaluate_polynomial_exactly(self.kernel, features, support)
                slopes = slopes[..., indices]
            return np.asarray(features @ slopes.T + exact_w[..., -1])[row_indices]

    def _standardise_exactly(self, values: Floats) -> Decimals:
        rows = to_decimals(values)
        return self.scaling.apply_exactly(rows) if self.scaling else rows

    def leads(
        self, rows: Rows, row_indices: Ints | None = None, margin: float = 0.0
    ) -> tuple[Floats, Ints]:
        """s and the best rival of some training rows, by default all. s is `margin` for a tie,
        unless the tie rule gives it to the row."""
        plan = self.plan._replace(margin=margin)
        selection = slice(None) if row_indices is None else row_indices
        labels, y = rows.labels[selection], rows.y[selection]
        w, error, Z, column_abs_max = self.w, self.error, rows.Z[selection], rows.reach
        if self.kernel:
            w, error, Z = self._map_features(rows.get_values(selection), plan)
            Z, column_abs_max = Z * y[:, None], np.abs(Z).max(axis=0)
        if rows.many:
            s, rivals = settled_leads(w.ravel(), error.ravel(), Z, labels, column_abs_max, plan)
        else:
            s, rivals = settled_scores(w.ravel(), error.ravel(), Z, plan), np.full(len(y), NOBODY)

        if len(undecided := np.flatnonzero(np.isnan(s))):
            values = rows.get_values(undecided if row_indices is None else row_indices[undecided])
            scores = self.score_exactly(values)
            if rows.many:
                s[undecided], rivals[undecided] = round_leads(scores, labels[undecided], margin)
            else:
                with localcontext(CONTEXT):
                    s[undecided] = round_scores(np.where(y[undecided] > 0, scores, -scores), margin)
        sides = np.sign(labels - rivals) if rows.many else y
        s[(s == 0) & (sides == plan.on_line)] = under_tie_rule(0.0, plan.on_line, plan)
        return s, rivals

    def errors_on(self, rows: Rows) -> int:
        return int(np.count_nonzero(self.leads(rows)[0] <= 0))

    def sides(self, X: ArrayLike) -> Floats:
        """−1 or +1 for each row. One on the line gets the tie rule's label, which may be 0."""
        scores = self.scores(X)
        return np.where(scores == 0, self.plan.on_line, np.sign(scores))

    def winners(self, X: ArrayLike) -> Ints:
        """Each row's class, counted from 0; `NOBODY` for a tie that the tie rule leaves open."""
        if self.w.ndim == 1:
            return np.take([0, NOBODY, 1], self.sides(X).astype(np.int64) + 1)
        scores = self.scores(X)
        tied = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return np.where(tied & (self.plan.on_line >= 0), NOBODY, scores.argmax(axis=1))

    def predict(self, X: ArrayLike) -> Ints:
        """As `winners`, but an open tie goes to the first class in it."""
        return self.scores(X).argmax(axis=1) if self.w.ndim > 1 else np.maximum(self.winners(X), 0)

    @property
    def line(self) -> Floats:
        """The same boundary's weights in the original units."""
        return self.scaling.to_original_units(self.w) if self.scaling else self.w

    def detach(self) -> Model:
        """Return a copy that holds its exact weights, and so needs no history."""
        return replace(self, exact_w=self.exact_w().copy if self.exact_w else None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.detach())


def select_columns(X: Any, column_names: tuple[Hashable, ...]) -> Any:
    """Return a data frame's `column_names`, in that order. Anything else goes by position."""
    actual_names = tuple(getattr(X, "columns", ()))
    if not actual_names or not column_names or actual_names == column_names:
        return X
    for name in column_names:
        if name not in actual_names:
            raise UserError("X lacks the column {name!r}, which the run was trained on", name=name)
    return X[list(column_names)]


def one_row_each(models: list[Model]) -> Model:
    """Class k's weights from the k-th model."""

    def rows(part: Callable[[Model], Any]) -> Any:
        return np.array([part(model)[k] for k, model in enumerate(models)])

    joined = replace(models[0], w=rows(lambda m: m.w), error=rows(lambda m: m.error))
    if joined.exact_w:
        joined.exact_w = lambda: rows(lambda m: m.exact_w and m.exact_w())
    return joined
