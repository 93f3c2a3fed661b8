"""Add a run's logged steps up again."""

from itertools import pairwise

import numpy as np

from perce.learn.blocks import add
from perce.learn.compiled import Floats, Ints, compiled
from perce.learn.elementwise import in_numpy
from perce.learn.plan import Plan
from perce.learn.rivals import NOBODY, part
from perce.learn.rounding import ERROR, REACH, SCALE, VALUE, add_change, added_error, tidied, tidy

TOTAL = 4
"""A checkpoint's extra row: the sum of the weights after every visit so far."""


def replay_by_sums(
    state: Floats,
    directions: Floats,
    picked: Ints,
    changed: tuple[Ints, Ints],
    c: Floats,
    until: Ints,
    ends: Ints,
    first: int,
    wanted: Ints,
    plan: Plan,
) -> Floats:
    """Between two tidyings, each row of the state is a running sum."""
    found, period = np.empty((len(wanted), 3, state.shape[1])), plan.tidy_mask + 1
    vectors = np.arange(state.shape[1] // directions.shape[1])
    signs = np.ones((len(c), len(vectors)))
    if len(changed[0]):
        signs = 1.0 * (changed[0][:, None] == vectors) - (changed[1][:, None] == vectors)
    lasts = np.diff(np.minimum(until[:, None], ends), axis=0)
    for a, b in pairwise([0, *range(period - first % period, len(c), period), len(c)]):
        sums = np.empty((3, b - a + 1, state.shape[1]))
        sums[:, 0] = state[[VALUE, ERROR, TOTAL]]
        w, error, summed = sums
        steps = (c[a:b, None] * signs[a:b])[:, :, None] * directions[picked[a:b], None]
        w[1:] = change = steps.reshape(b - a, state.shape[1])
        w.cumsum(axis=0, out=w)
        moved = np.repeat(signs[a:b] != 0, directions.shape[1], axis=1)
        error[1:] = added_error(w[1:], change, plan) * moved
        error.cumsum(axis=0, out=error)
        state[VALUE], state[ERROR] = w[-1], error[-1]
        if b > a and (first + b) % period == 0:
            tidy(state, state, plan)
            w[-1], error[-1] = state[VALUE], state[ERROR]
        summed[1:] = np.repeat(lasts[a:b], state.shape[1] // len(ends), axis=1) * w[1:]
        state[TOTAL] = summed.cumsum(axis=0, out=summed)[-1]
        here = slice(*wanted.searchsorted([first + a + (a > 0), first + b + 1]))
        found[here] = sums[:, wanted[here] - first - a].swapaxes(0, 1)
    found[:, VALUE], found[:, ERROR] = tidied(
        found[:, VALUE], found[:, ERROR], state[SCALE], state[REACH], plan
    )
    return found


@compiled
@in_numpy(replay_by_sums)
def replay(
    state: Floats,
    directions: Floats,
    picked: Ints,
    changed: tuple[Ints, Ints],
    c: Floats,
    until: Ints,
    ends: Ints,
    first: int,
    wanted: Ints,
    plan: Plan,
) -> Floats:
    """Take the steps after `first`. Returns the tidied weights, their error bounds and `TOTAL` at
    each wanted step. `until` is the visit at which each step's weights change."""
    found, place, (gains, loses) = np.empty((len(wanted), 3, state.shape[1])), 0, changed
    for k in range(len(c) + 1):
        if k:
            z = directions[picked[k - 1]]
            if not len(gains):
                add_change(state, 0, c[k - 1], z, plan)
            if len(gains) and gains[k - 1] != NOBODY:
                add_change(state, gains[k - 1], c[k - 1], z, plan)
            if len(loses) and loses[k - 1] != NOBODY:
                add_change(state, loses[k - 1], -c[k - 1], z, plan)
            if (first + k) & plan.tidy_mask == 0:
                tidy(state, state, plan)
            for v in range(len(ends)):
                lasts, n = (
                    min(until[k], ends[v]) - min(until[k - 1], ends[v]),
                    len(state[0]) // len(ends),
                )
                add(part(state[TOTAL], v, n), float(lasts), part(state[VALUE], v, n))
        while place < len(wanted) and wanted[place] == first + k:
            tidy(state, found[place], plan)
            for j in range(state.shape[1]):
                found[place, 2, j] = state[TOTAL, j]
            place += 1
    return found
