"""The weights of an exact run in decimals, summed from its history on demand."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from perce.learn.compiled import Floats, Ints
from perce.learn.exact import (
    CONTEXT,
    Decimals,
    find_typed_rows,
    scale_to_integers,
    to_decimal,
    to_decimals,
)
from perce.learn.exact_sums import (
    PrefixSum,
    Updates,
    compute_decay_factors,
    sum_stored_updates,
    sum_updates,
)
from perce.learn.rivals import NOBODY
from perce.learn.rounding import ERROR, VALUE

if TYPE_CHECKING:
    from perce.learn.history import History
    from perce.learn.kernel_history import KernelHistory

NUMBERS_PER_CHUNK = 250_000
KERNEL_STEPS_PER_CHUNK = 25_000


class ExactWeights:
    """Results have the shape of `Model.w`."""

    def __init__(self, history: History) -> None:
        self._history = history

    def compute_weights(self, step: int) -> Decimals:
        return self._history.shaped(self._sum_to(step).ravel())

    def compute_mean(self, step: int) -> Decimals:
        """An update at visit v is missing from v of the visits that the mean covers."""
        history = self._history
        visit_counts = history.shaped(history.visits_in_mean(np.array([step]))[0]).astype(object)
        with localcontext(CONTEXT):
            moments = self._moment_sum.sum_to(step).reshape(visit_counts.shape)
            return np.asarray(self.compute_weights(step) - moments / visit_counts)

    def retain_sums(self, cycle_step: int, includes_mean: bool) -> None:
        """Keep the sums at `cycle_step` and at the last step, so that the log can be discarded."""
        self._weight_sum.retain([cycle_step, self._history.steps], self._sum_to)
        if includes_mean:
            self._moment_sum.retain([self._history.steps])

    def export_sum(self, last_step: int) -> PrefixSum:
        """Return the weights of steps 0 to `last_step`, in a form that needs no history."""
        updates = self._get_updates(0, last_step).drop_unused_directions()
        sum_steps = partial(sum_stored_updates, updates, self._units, self._history.plan.decay)
        return self._create_prefix_sum(self._history.start[VALUE], sum_steps)

    def _sum_to(self, step: int) -> Decimals:
        history = self._history
        is_last = step == history.steps and not history.plan.is_standardised
        if is_last and history.last is not None and not history.last[ERROR].any():
            # These have been rounded to their decimal places, which spares summing the log.
            rounded = history.last[VALUE].reshape(self._units.shape)
            if find_typed_rows(rounded).all():
                return to_decimals(rounded)
        return self._weight_sum.sum_to(step)

    @cached_property
    def _rate_unit(self) -> Decimal:
        """ρ, for an integer sample weight of 1."""
        plan = self._history.plan
        with localcontext(CONTEXT):
            return to_decimal(plan.rho) / to_decimal(plan.sample_weight_scale)

    @cached_property
    def _units(self) -> Decimals:
        """The value of 1 in `Updates`. A batch step changes all the classes as one vector."""
        rows = self._history.rows
        with localcontext(CONTEXT):
            units = np.tile(self._rate_unit * rows.exact_units, (rows.vectors, 1))
        return units if self._history.tail.totals is None else units.reshape(1, -1)

    @cached_property
    def _weight_sum(self) -> PrefixSum:
        return self._create_prefix_sum(self._history.start[VALUE], self._sum_steps)

    @cached_property
    def _moment_sum(self) -> PrefixSum:
        """The sum of each update times the number of visits before it."""
        zeros = np.zeros_like(self._history.start[VALUE])
        return self._create_prefix_sum(zeros, partial(self._sum_steps, is_moment=True))

    def _create_prefix_sum(
        self, start: Floats, sum_steps: Callable[[int, int], Decimals]
    ) -> PrefixSum:
        chunk_size = NUMBERS_PER_CHUNK // self._units.shape[1] + 1
        return PrefixSum(to_decimals(start.reshape(self._units.shape)), sum_steps, chunk_size)

    def _sum_steps(self, start: int, stop: int, is_moment: bool = False) -> Decimals:
        updates = self._get_updates(start, stop)
        if is_moment:
            multipliers = updates.multipliers * self._history.visits(start, stop)
            updates = updates._replace(multipliers=multipliers)
        change = sum_updates(updates, len(self._units), self._history.plan.decay)
        return np.asarray(change * self._units)

    def _get_updates(self, start: int, stop: int) -> Updates:
        history, step_count = self._history, stop - start
        epochs = history.epochs(start, stop)
        gains, loses = history.changed(start, stop)
        if not len(gains):
            gains, loses = np.zeros(step_count, np.int64), np.full(step_count, NOBODY)
        if (totals := history.get_log(start, stop).totals) is not None:
            directions = scale_to_integers(totals, history.plan.sample_weight_scale)
            abs_max = int(np.abs(directions).max())
            indices, multipliers = np.arange(step_count), np.ones(step_count, np.int64)
        else:
            directions = self._integer_rows
            abs_max = int((history.rows.reach * history.rows.scales).max()) + 1
            indices = history.picked(start, stop)
            multipliers = self._get_integer_sample_weights(indices)
        return Updates(directions, abs_max, indices, multipliers, epochs, gains, loses)

    @cached_property
    def _integer_rows(self) -> Ints:
        return scale_to_integers(self._history.rows.Z, self._history.rows.scales)

    def _get_integer_sample_weights(self, row_indices: Ints) -> Ints:
        weights, plan = self._history.sample_weights, self._history.plan
        if not len(weights):
            return np.ones(len(row_indices), np.int64)
        return scale_to_integers(weights[row_indices], plan.sample_weight_scale).astype(object)


class ExactKernelWeights(ExactWeights):
    """One signed α for each training row, and then b."""

    _history: KernelHistory

    def _sum_to(self, step: int) -> Decimals:
        return self._weight_sum.sum_to(step)

    @cached_property
    def _weight_sum(self) -> PrefixSum:
        rows = self._history.rows
        zeros = np.full((rows.vectors, rows.count + 1), Decimal(0))
        return PrefixSum(zeros, self._sum_alpha_steps, KERNEL_STEPS_PER_CHUNK)

    def _sum_alpha_steps(self, start: int, stop: int) -> Decimals:
        history, rows = self._history, self._history.rows
        epochs, epoch_indices = np.unique(history.epochs(start, stop), return_inverse=True)
        rates = self._rate_unit * compute_decay_factors(epochs, history.plan.decay)
        sample_weights = self._get_integer_sample_weights(history.picked(start, stop))
        alpha = np.full((rows.vectors + 1, rows.count), Decimal(0))
        history.add_steps(alpha, rates[epoch_indices] * sample_weights.astype(object), start, stop)
        return np.column_stack([alpha[:-1], alpha[:-1].sum(axis=1) * int(rows.bias)])
