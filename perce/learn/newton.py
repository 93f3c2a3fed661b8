"""Newton's method on the squared hinge loss, ½·Σ max(0, 1 − z·v)².

On many features it is far quicker than a linear programme. It only proposes: separation.py proves
each answer, and where that fails, the slower methods decide.
"""

from collections.abc import Iterator
from itertools import islice
from time import perf_counter
from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Floats, Ints
from perce.learn.progress import report
from perce.learn.solver import OutOfTime

MOST_STEPS = 80
NO_GAP = 1e-11
MIN_MULTIPLIER = 1e-7
"""On rows of length 1, a smaller multiplier is taken for rounding noise."""


class Support(NamedTuple):
    """Rows that add up to about zero with these positive multipliers; the most important first."""

    indices: Ints
    multipliers: Floats


class Unsettled(Exception):
    """Newton's method ran out of steps, or would take too long."""


def best_length(short: Floats, along: Floats, slope: float, curvature: float) -> float:
    """Where the loss is least along one direction. `short` is 1 − z·v, and `along` its fall."""
    length = 1.0
    for _step in range(20):  # The derivative is piecewise linear, so this ends after a few.
        active = short > length * along
        total = curvature + along[active] @ along[active]
        if not total or (better := (short[active] @ along[active] - slope) / total) == length:
            break
        length = max(float(better), 0.1 * length)
    return length


def descend(Z: Floats, v: Floats, penalty: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Steps that lower the loss plus ½·v·penalty·v, each with every row's 1 − z·v."""
    short, active = 1 - Z @ v, np.zeros(len(Z), bool)
    curvature = np.zeros_like(penalty)
    while True:
        report(None)
        now = short > 0
        entering, leaving = Z[now & ~active], Z[active & ~now]
        if len(entering) + len(leaving) < now.sum():
            curvature += entering.T @ entering - leaving.T @ leaving
        else:
            curvature = (kept := Z[now]).T @ kept
        active, whole = now, curvature + penalty
        whole[np.diag_indices(len(v))] += 1e-11 * whole.diagonal() + 1e-12
        try:
            move = np.linalg.solve(whole, (short * now) @ Z - penalty @ v)
        except np.linalg.LinAlgError:
            return
        pull = penalty @ move
        v = v + best_length(short, Z @ move, float(pull @ v), float(pull @ move)) * move
        short = 1 - Z @ v
        yield v, short


def propose(Z: Floats, deadline: float) -> Floats | Support:
    """Weights that seem to give Z·v > 0, or rows that seem to rule all weights out."""
    lengths = np.linalg.norm(Z, axis=1)
    lengths[lengths == 0] = 1
    Z = Z / lengths[:, None]
    start, no_penalty = np.zeros(Z.shape[1]), np.zeros((Z.shape[1], Z.shape[1]))
    for v, short in islice(descend(Z, start, no_penalty), MOST_STEPS):
        if short.max() < 0.5:
            return v
        # If rows with positive multipliers add up to zero, no v gives them all a positive score.
        if np.linalg.norm(short.clip(0) @ Z) < NO_GAP * short.clip(0).sum():
            indices = np.flatnonzero(short > MIN_MULTIPLIER)
            indices = indices[np.argsort(-short[indices])]
            return Support(indices, short[indices] / lengths[indices])
        if perf_counter() > deadline:
            raise OutOfTime
    raise Unsettled


def supports(Z: Floats, M: Floats) -> Iterator[tuple[Floats, Ints]]:
    """Ever nearer the v that minimises ‖M·v‖ subject to Z·v ≥ 1, each with the rows below 1."""
    penalty = M.T @ M
    penalty /= np.trace(penalty) / len(penalty)
    rows, v = np.arange(0), np.zeros(len(penalty))
    for strength in 10.0 ** np.arange(2, -11, -1):
        for step in islice(descend(Z, v, strength * penalty), MOST_STEPS):
            v, last, rows = step[0], rows, np.flatnonzero(step[1] > 0)
            if np.array_equal(last, rows):
                break
        yield v, rows
