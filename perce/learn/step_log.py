"""The arrays in which the engine records a run's steps."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints

MAX_LOGGED_NUMBERS = 2**21
"""Beyond this, a run discards its earlier steps, and is repeated if they are asked for."""
MIN_CAPACITY = 16


def get_log_capacity(weight_count: int, is_batch: bool) -> int:
    """Return the most steps that a run keeps. A batch step logs one number for each weight."""
    return max(MAX_LOGGED_NUMBERS // (weight_count if is_batch else 1), MIN_CAPACITY)


class StepLog(NamedTuple):
    """Consecutive steps of a run, from step `first_step` + 1. An array that it lacks is None."""

    first_step: int
    entries: Ints
    """One number per step: visit · visits_per_epoch + row."""
    factors: Floats | None = None
    """Each step's c, where that is not simply the rate."""
    totals: Floats | None = None
    """Each batch step's direction, in the units of `Rows.table`."""
    loses: Ints | None = None
    """With many classes, the one that each step takes the row from, or `NOBODY`."""

    @property
    def last_step(self) -> int:
        return self.first_step + len(self.entries)

    def select(self, start: int, stop: int | None = None) -> StepLog:
        """Return a view of steps `start` + 1 to `stop`."""
        span = slice(start - self.first_step, None if stop is None else stop - self.first_step)
        return StepLog(
            start,
            self.entries[span],
            None if self.factors is None else self.factors[span],
            None if self.totals is None else self.totals[span],
            None if self.loses is None else self.loses[span],
        )

    def resize(self, capacity: int) -> StepLog:
        """Return a copy with space for `capacity` steps. The added entries are undefined."""

        def resize_array(array: NDArray[Any] | None) -> Any:
            if array is None:
                return None
            resized = np.empty((capacity, *array.shape[1:]), array.dtype)
            resized[: len(array)] = array
            return resized

        resized = StepLog(self.first_step, *map(resize_array, self[1:]))
        if self.totals is not None:  # The engine logs no entries for a batch: step k is visit k.
            resized.entries[:] = np.arange(self.first_step, self.first_step + capacity)
        return resized
