"""Add up a run's logged updates in decimal arithmetic."""

from collections.abc import Callable, Iterable
from decimal import Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Ints, compiled
from perce.learn.elementwise import in_numpy
from perce.learn.exact import CONTEXT, Decimals, cast_to_decimals

MAX_CACHED_SUMS = 4


class Updates(NamedTuple):
    """Consecutive steps, each of which adds rate·multiplier·direction to a weight vector."""

    directions: Ints
    """A table of vectors in integer units."""
    direction_abs_max: int
    direction_indices: Ints
    """Each step's row in `directions`."""
    multipliers: NDArray[Any]
    """Integers; of type object where they could overflow 64 bits."""
    epochs: Ints
    gains: Ints
    """The weight vector that each step adds to, or −1."""
    loses: Ints
    """The weight vector that each step subtracts from, or −1."""

    def select(self, start: int, stop: int) -> Updates:
        """Return steps `start` + 1 to `stop`."""
        return Updates(self.directions, self.direction_abs_max, *(a[start:stop] for a in self[2:]))

    def drop_unused_directions(self) -> Updates:
        used_indices, indices = np.unique(self.direction_indices, return_inverse=True)
        return self._replace(directions=self.directions[used_indices], direction_indices=indices)


def sum_groups_of_any_type(
    table: Ints, indices: Ints, factors: NDArray[Any], starts: Ints
) -> NDArray[Any]:
    return np.add.reduceat(factors[:, None] * table[indices], starts)


@compiled
@in_numpy(sum_groups_of_any_type)
def sum_groups(table: Ints, indices: Ints, factors: Ints, starts: Ints) -> Ints:
    """Return Σ `factors[k]`·`table[indices[k]]` over each range of k that begins at a start."""
    sums = np.zeros((len(starts), table.shape[1]), np.int64)
    for group in range(len(starts)):
        stop = starts[group + 1] if group + 1 < len(starts) else len(indices)
        total = sums[group]
        for k in range(starts[group], stop):
            row, factor = table[indices[k]], factors[k]
            for j in range(len(row)):
                total[j] += factor * row[j]
    return sums


def compute_decay_factors(epochs: Ints, decay: float) -> Decimals:
    """Return 1/t^`decay` for each epoch t, under the current decimal context."""
    divisors = cast_to_decimals(epochs if decay else np.ones_like(epochs))
    return np.asarray(1 / (np.sqrt(divisors) if decay == 0.5 else divisors))


def sum_updates(updates: Updates, vector_count: int, decay: float) -> Decimals:
    """Return the (vectors, width) change of the weights at ρ = 1, in integer units."""
    step_count, width = len(updates.epochs), updates.directions.shape[1]
    term_bound = max(updates.direction_abs_max, 1) * int(updates.multipliers.max())
    fits_int64 = term_bound * step_count < 2**63
    sum_terms = sum_groups if fits_int64 else sum_groups_of_any_type
    change = np.full((vector_count, width), Decimal(0))
    for vector in range(vector_count):
        signs = (updates.gains == vector).astype(np.int64) - (updates.loses == vector)
        steps = np.flatnonzero(signs)
        if len(steps):
            factors = signs[steps] * updates.multipliers[steps]
            factors = factors.astype(np.int64 if fits_int64 else object)
            # At a constant rate, all the steps are one group.
            epochs = updates.epochs[steps] if decay else np.ones(1, np.int64)
            starts = np.flatnonzero(np.diff(epochs, prepend=0))
            sums = sum_terms(updates.directions, updates.direction_indices[steps], factors, starts)
            change[vector] = compute_decay_factors(epochs[starts], decay) @ sums.astype(object)
    return change


def sum_stored_updates(
    updates: Updates, units: Decimals, decay: float, start: int, stop: int
) -> Decimals:
    """Return the change of the weights over steps `start` + 1 to `stop` of `updates`."""
    return np.asarray(sum_updates(updates.select(start, stop), len(units), decay) * units)


class PrefixSum:
    """The sum of a start and the first steps of a run. It continues from the nearest known sum.

    `sum_steps(a, b)` gives the change over steps a + 1 to b, at most `chunk_size` at a time.
    """

    def __init__(
        self, start: Decimals, sum_steps: Callable[[int, int], Decimals], chunk_size: int
    ) -> None:
        self._sum_steps = sum_steps
        self._chunk_size = chunk_size
        self._retained = {0: start}
        self._recent: dict[int, Decimals] = {}

    def sum_to(self, step: int) -> Decimals:
        known_sums = self._retained | self._recent
        first_step = max(known_step for known_step in known_sums if known_step <= step)
        total = known_sums[first_step]
        with localcontext(CONTEXT):
            for start in range(first_step, step, self._chunk_size):
                total = total + self._sum_steps(start, min(start + self._chunk_size, step))
        others = [item for item in self._recent.items() if item[0] != step]
        self._recent = dict([*others, (step, total)][-MAX_CACHED_SUMS:])
        return total

    def retain(self, steps: Iterable[int], sum_to: Callable[[int], Decimals] | None = None) -> None:
        """Keep the sums at `steps`, so that the log before them can be discarded.

        `sum_to` is a quicker source of the same sums.
        """
        self._retained = {step: (sum_to or self.sum_to)(step) for step in [0, *sorted(steps)]}
