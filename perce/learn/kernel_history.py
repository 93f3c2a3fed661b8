"""The log of a kernel run. Its weights are one signed α for each training row, and then b."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from decimal import localcontext
from functools import cached_property, partial

import numpy as np

from perce.learn.compiled import Floats, Ints
from perce.learn.counting import count_errors
from perce.learn.exact import CONTEXT, ZERO
from perce.learn.exact_weights import ExactKernelWeights, ExactWeights
from perce.learn.history import History
from perce.learn.kernels import (
    GRAM_TURNS,
    Kernel,
    add_shift_to_bias,
    empty_gram,
    replay_kernel_errors,
    similarity,
    widen_bias_error,
)
from perce.learn.model import Model
from perce.learn.progress import holding
from perce.learn.rivals import NOBODY
from perce.learn.rows import Rows


class KernelHistory(History):
    kernel: Kernel
    last_errors: int = -1
    """Those of the last weights; negative if they are not known."""

    def _changed(self, a: int = 0, b: int | None = None) -> tuple[Ints, Ints]:
        """The weight vector that gains at each step, and the one that loses."""
        if self.rows.many:
            return self.changed(a, b)
        positive = self.rows.labels[self.picked(a, b)] == 1
        return np.where(positive, 0, NOBODY), np.where(positive, NOBODY, 0)

    @cached_property
    def _checkpoints(self) -> dict[int, Floats]:
        """α by step. The last vector takes what `NOBODY` gains and loses."""
        return {0: np.zeros((self.rows.vectors + 1, self.rows.count))}

    def _iter_alphas(self, steps: list[int]) -> Iterator[Floats]:
        """Yield α at these steps, which are in order. The array is reused."""
        start = max(step for step in self._checkpoints if step <= steps[0])
        alpha = self._checkpoints[start].copy()
        for stop in steps:
            if stop > start:
                self.add_steps(alpha, self.coefficients(start, stop), start, stop)
            yield alpha
            start = stop

    def add_steps(self, alpha: Floats, coefficients: Floats, start: int, stop: int) -> None:
        """Add the `coefficients` of steps `start` + 1 to `stop` to `alpha`, in place."""
        (gains, loses), picked = self._changed(start, stop), self.picked(start, stop)
        np.add.at(alpha, (gains, picked), coefficients)
        np.subtract.at(alpha, (loses, picked), coefficients)

    def _store_checkpoint(self, step: int, answer: str, cycle_step: int) -> None:
        self._checkpoints = {k: next(self._iter_alphas([k])) for k in (0, cycle_step, step)}

    def states(self, steps: Ints) -> Iterator[Floats]:
        for alpha in self._iter_alphas(steps.tolist()):
            w, size = (
                np.column_stack([v, v.sum(axis=1) * self.rows.bias])
                for v in (alpha[:-1], np.abs(alpha[:-1]))
            )
            error = self.plan.rounding * size
            cancelled = np.abs(w[:, -1]) <= error[:, -1]
            w[cancelled, -1] = error[cancelled, -1] = 0.0
            yield np.array([[w.ravel() + 0.0, error.ravel()]])

    def model_at(self, step: int) -> Model:
        if step in self.stored_models:
            return copy(self.stored_models[step])
        (state,) = next(self.states(np.array([step])))
        plan = self.plan._replace(rounding=0.0)
        model = self.create_model(state, plan, partial(self.exact_at, step))
        return replace(model, kernel=self.kernel, support=self.rows.get_values(slice(None)))

    @cached_property
    def exact(self) -> ExactWeights:
        return ExactKernelWeights(self)

    def has_same_scores(self, step: int, other_step: int) -> bool:
        """Whether two steps, whose scores floats cannot tell apart, give the same function."""
        if self.plan.exact:
            with localcontext(CONTEXT):
                change = self.exact_at(step) - self.exact_at(other_step)
                # A kernel sum that is 0 on the rows of its own terms is 0 everywhere.
                indices = np.flatnonzero((np.atleast_2d(change)[:, :-1] != 0).any(axis=0))
                scores = self.model_at(step).score_exactly(self.rows.get_values(indices), change)
                return bool((np.abs(np.append(scores, change[..., -1])) <= ZERO).all())
        if self.kernel.degree:
            return True
        # The RBF's terms on different rows are linearly independent.
        earlier, later = (next(self._iter_alphas([k]))[:-1] for k in (other_step, step))
        points = self.rows.whole[:, :-1] * self.rows.y[:, None]
        group_indices = np.unique(points, axis=0, return_inverse=True)[1]
        return all(
            np.abs(np.bincount(group_indices, change)).max() <= 1e-9 * np.abs(change).max()
            for change in later - earlier
        )

    def biases(self) -> Floats:
        """(steps + 1, vectors): b at the start and after each step."""
        change, steps = np.zeros((self.steps + 1, self.rows.vectors + 1)), np.arange(self.steps) + 1
        for vectors, sign in zip(self._changed(), (1, -1), strict=True):
            change[steps, vectors] = sign * self.coefficients() * self.rows.bias
        bias, size = change[:, :-1].cumsum(axis=0), np.abs(change[:, :-1]).cumsum(axis=0)
        return np.where(np.abs(bias) > self.plan.rounding * size, bias, 0.0)

    def count_errors_on(self, rows: Rows, steps: Ints) -> Ints:
        """As `count_errors`, on any rows, for the weights after these steps."""
        kernel, support = self.kernel, self.rows.X
        values = similarity(kernel, rows.X, support.T.copy())
        mapped_rows = Rows(values, rows.labels, classes=np.arange(len(rows.classes)))
        plan, counts = self.plan._replace(rounding=0.0, tie_resolution=0.0), []
        for (state,) in self.states(steps):
            w, error = add_shift_to_bias(kernel, *self.shaped(state))
            if plan.exact:
                error = widen_bias_error(kernel, error, support, rows.X)
            counts.append(count_errors(mapped_rows, w.reshape(1, -1), error.reshape(1, -1), plan))
        return np.concatenate(counts)

    def errors_at(self, steps: Ints) -> Ints:
        rows = self.rows
        if (steps == self.steps).all() and (self.last_errors >= 0 or self.tail.first_step):
            errors = np.full(len(steps), self.last_errors)
        else:
            gains, loses = self._changed()
            with holding(GRAM_TURNS):
                gram = empty_gram(self.kernel, rows.X, rows.labels, rows.bias, self.plan)
                errors = replay_kernel_errors(
                    *(gram, self.picked(), gains, loses, self.coefficients()),
                    *(steps, rows.vectors, self.plan),
                )
        for k in np.flatnonzero(errors < 0):
            errors[k] = self.model_at(int(steps[k])).errors_on(rows)
        return errors
