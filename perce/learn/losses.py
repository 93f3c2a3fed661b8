"""What each rule makes small: a loss for each row, from its score s = y·(w·x).

A rule's c is the rate times the downhill slope of its loss. Passive-aggressive alone differs: it
goes down the hinge, but no further than its foot.
"""

from collections.abc import Callable

import numpy as np

from perce.learn.compiled import Floats
from perce.learn.rows import Rows

LOSSES: dict[str, Callable[[Floats, float], Floats]] = {
    "perceptron": lambda s, margin: np.maximum(margin - s, 0),
    "hinge": lambda s, margin: np.maximum(1 - s, 0),
    "squared": lambda s, margin: (1 - s) ** 2 / 2,
    "log": lambda s, margin: np.maximum(-s, 0) + np.log1p(np.exp(-np.abs(s))),
}
SCORES_AT_ONCE = 250_000


def total_loss(
    name: str, margin: float, rows: Rows, w: Floats, by_argmax: bool, sample_weights: Floats
) -> Floats:
    """The sum over the rows, for each row of `w`. One against the rest sums its classes too.

    Each row's loss is multiplied by its entry in `sample_weights`, unless that is empty.
    """
    totals, share = [], SCORES_AT_ONCE // (rows.count * rows.vectors) + 1
    own = rows.labels == np.arange(rows.vectors)[:, None]
    for first in range(0, len(w), share):
        s = (w[first : first + share].reshape(-1, rows.features + 1) @ rows.Z.T).reshape(
            -1, *own.shape
        )
        if by_argmax:
            s = (s * own).sum(axis=1) - np.where(own, -np.inf, s).max(axis=1)
        elif rows.many:
            s = np.where(own, s, -s)
        losses = LOSSES[name](s, margin)
        if len(sample_weights):
            losses *= sample_weights
        totals.append(losses.reshape(len(s), -1).sum(axis=1))
    return np.concatenate(totals)
