"""The pocket: the steps at which a run's error count reaches a new minimum."""

from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Ints


class Pocket(NamedTuple):
    """The pocket after the weights of steps 0 to `next_step` − 1 have been judged."""

    steps: Ints = np.empty(0, np.int64)
    min_error_count: int = 2**62
    next_step: int = 0

    def extend(self, error_counts: Ints) -> Pocket:
        """Return the pocket after the next steps, whose weights make `error_counts` errors."""
        minima = np.minimum.accumulate(np.append(self.min_error_count, error_counts))
        steps = np.append(self.steps, self.next_step + np.flatnonzero(np.diff(minima)))
        return Pocket(steps, int(minima[-1]), self.next_step + len(error_counts))
