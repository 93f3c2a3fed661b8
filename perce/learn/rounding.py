"""Add up weights in floats, and know when a score's sign is certain.

Each weight carries a bound on its rounding error. A score further from zero than the bounds allow
has the right sign. A nearer one is settled here if the decimal places of the data leave no choice,
and otherwise by exact.py. player/model/weights.js repeats this arithmetic, to the last bit.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from perce.learn.compiled import Floats, brief, compiled, inner, inner_sum
from perce.learn.elementwise import each, in_numpy, larger, pick, total
from perce.learn.plan import Plan

VALUE, ERROR, SCALE, REACH = range(4)
"""The rows of a state: the weights; their error bounds; the power of ten that makes each a whole
number at a constant rate, or 0; and the largest size of the feature that each multiplies."""
SCRATCH = 4
"""The first of a state's two rows for the tidied weights and their error bounds."""
EPSILON = 2.0**-52
MAX_SCALE = 5e29
NO_GRID = 1e200
"""The `SCALE` of an irrational weight, which no error bound is small enough to round."""
IN_ORDER = 8
UNLIKELY = 1e-9
"""A falling rate gives the weights endless decimal places. There, a number this many times smaller
than the last place of a first step is taken as zero, if it is also within its error bound."""


@inner
def is_whole(value: Any, scale: Any) -> Any:
    """Whether value·scale is a whole number of up to 12 digits, but for a change of units."""
    whole = np.rint(value * scale)
    return (abs(value * scale - whole) <= 2 * EPSILON * abs(whole)) & (abs(whole) < 1e12)


@inner
def fits_scale(value: Any, scale: float) -> Any:
    """Whether value·scale is an integer of up to 15 digits; at a scale of 1, of up to 2⁵³."""
    integer = np.rint(value * scale)
    is_short = abs(integer) <= (2.0**53 if scale == 1 else 1e15)
    return is_short & (is_whole(value, scale) | (integer / scale == value))


@inner
def scale_for(value: float, scale: float) -> float:
    """The least power of ten from `scale` up that makes a value whole, in 15 digits; else 0."""
    while scale < MAX_SCALE and abs(value) * scale <= 2.0**53:
        if fits_scale(value, scale):
            return scale
        scale *= 10
    return 0.0


@compiled
def find_flat_value_scales(values: Floats) -> Floats:
    scales, scale, open_count = np.zeros(len(values)), 1.0, len(values)
    while scale < MAX_SCALE and open_count:
        open_count = 0
        for k in each(len(values)):
            scales[k] = pick((scales[k] == 0) & fits_scale(values[k], scale), scale, scales[k])
            open_count += total((scales[k] == 0) & (abs(values[k]) * scale < 1e15))
        scale *= 10
    return scales


def find_value_scales(values: Floats) -> Floats:
    """`scale_for` each value alone; 0 for one that is not a typed decimal."""
    return find_flat_value_scales(values.flatten()).reshape(values.shape)


def rows_that_set_scales(Z: Floats, scales: Floats) -> Iterator[Any]:
    """Those with a column's largest value, or with one that the scales so far do not make whole."""
    largest, start = np.zeros(len(Z), bool), 0
    largest[np.abs(Z).argmax(axis=0)] = True
    while start < len(Z):
        block = slice(start, 4 * start + 1)
        yield from start + np.flatnonzero(largest[block] | ~is_whole(Z[block], scales).all(axis=1))
        start = block.stop


@inner
@in_numpy(rows_that_set_scales)
def rows_to_check(Z: Floats, scales: Floats) -> Iterable[int]:
    return range(len(Z))


@compiled
def column_scales(Z: Floats) -> Floats:
    """The power of ten that makes each column whole; all 0 if a value is not a typed decimal."""
    scales, largest = np.ones(Z.shape[1]), np.zeros(Z.shape[1])
    for i in rows_to_check(Z, scales):
        fits = 0
        for j in each(len(scales)):
            fits += total(is_whole(Z[i, j], scales[j]))
            largest[j] = larger(largest[j], abs(Z[i, j]))
        for j in range(len(scales) if fits < len(scales) else 0):
            scales[j] = scale_for(Z[i, j], scales[j])
            if scales[j] == 0:
                return np.zeros(len(scales))
    for j in range(len(scales)):
        if largest[j] * scales[j] > 2.0**53:
            return np.zeros(len(scales))
    return scales


@brief
def prepare(state: Floats, scales: Floats, rho: float, plan: Plan) -> float:
    """Fill in a start's `SCALE`, and return the run's tie resolution: 0 if the run cannot be exact.

    `scales` makes each weight's feature an integer. Every score is then a multiple of
    1 / (`decimal_denominator` · `product_denominator`).
    """
    rate_scale = scale_for(rho, 1.0) * plan.sample_weight_scale
    decimal_denominator, product_denominator = scale_for(plan.margin, 1.0), plan.product_denominator
    for j in range(len(scales)):
        start_scale = scale_for(state[VALUE, j], 1.0)
        if rate_scale * start_scale * scales[j] * decimal_denominator == 0:
            for k in range(j):
                state[SCALE, k] = 0
            return 0.0
        if not plan.is_standardised:
            state[SCALE, j] = max(start_scale, rate_scale * scales[j])
            decimal_denominator = max(decimal_denominator, state[SCALE, j] * scales[j])
        elif state[VALUE, j] == 0 or (scales[j] < 2**25 and scales[j] == np.rint(scales[j])):
            # The scale is the square root of an integer, and either rational or the only term.
            state[SCALE, j] = max(start_scale, rate_scale) * scales[j]
            decimal_denominator = max(decimal_denominator, start_scale, rate_scale)
        else:
            state[SCALE, j] = NO_GRID
            product_denominator = math.inf
    return compute_tie_resolution(decimal_denominator * product_denominator, plan)


@inner
def compute_tie_resolution(denominator: float, plan: Plan) -> float:
    """For scores whose first epoch gives multiples of 1 / `denominator`. The result is never 0."""
    return max((UNLIKELY if plan.decay else 0.25) / denominator, 1e-300)


@inner
def tidied(value: Any, error: Any, scale: Any, reach: Any, plan: Plan) -> tuple[Any, Any]:
    """A weight and its error bound, without rounding noise where its true value is certain."""
    zero = (abs(value) <= error) & (error * scale < UNLIKELY)
    best, bound = pick(zero, 0.0, value), pick(zero, 0.0, error)
    if not plan.exact:  # Nothing is proved here, so the bound need not grow with the steps.
        most = 1000 * plan.rounding * (abs(value) + plan.rho * reach)
        return best, pick(most < bound, most, bound)
    if plan.decay:
        return best, bound
    whole = (error + EPSILON * abs(value)) * scale < 0.2
    return pick(whole, np.rint(value * scale) / scale, best), pick(whole, 0.0, bound)


@inner
def tidy(state: Floats, into: Floats, plan: Plan) -> None:
    for j in each(state.shape[1]):
        into[VALUE, j], into[ERROR, j] = tidied(
            state[VALUE, j], state[ERROR, j], state[SCALE, j], state[REACH, j], plan
        )


@brief
def tidied_copy(state: Floats, plan: Plan) -> Floats:
    """The weights and their error bounds; nothing, if a score could overflow."""
    last = np.empty((2, state.shape[1]))
    tidy(state, last, plan)
    for j in range(state.shape[1]):
        if not math.isfinite(state[VALUE, j] * state[REACH, j] * state.shape[1]):
            return last[:0]
    return last


@inner
def added_error(w: Any, change: Any, plan: Plan) -> Any:
    """The most that rounding costs when a weight changes to w."""
    return plan.rounding * (abs(w) + 5 * abs(change))


@inner
def add_change(state: Floats, vector: int, c: float, z: Floats, plan: Plan) -> None:
    """w += c·z, for one of the weight vectors that the state holds end to end."""
    w, error = state[VALUE, vector * len(z) :], state[ERROR, vector * len(z) :]
    for j in each(len(z)):
        change = c * z[j]
        w[j] += change
        error[j] += added_error(w[j], change, plan)


@inner
def add_step(state: Floats, c: float, z: Floats, step: int, plan: Plan) -> None:
    """w += c·z, as the run's step number `step`."""
    add_change(state, 0, c, z, plan)
    if step & plan.tidy_mask == 0:
        tidy(state, state, plan)


@inner
def worst_error(w: Any, error: Any, width: int, plan: Plan) -> Any:
    """Of a weight's term in a score of `width` terms, where its feature is 1."""
    return error + (width + 4) * plan.rounding * abs(w)


def doubts_of(w: Floats, error: Floats, z: Floats, plan: Plan) -> Any:
    worst = worst_error(w, error, z.shape[-1], plan)
    return plan.rounding * plan.margin + np.vecdot(worst, abs(z))


@inner_sum
@in_numpy(doubts_of)
def doubt_of(w: Floats, error: Floats, z: Floats, plan: Plan) -> float:
    """A bound on the error of w·z. With `REACH` as z, it holds for every row."""
    doubt = plan.rounding * plan.margin
    for j in range(len(w)):
        doubt += worst_error(w[j], error[j], len(w), plan) * abs(z[j])
    return doubt


@inner_sum
def dot_in_any_order(a: Floats, b: Floats) -> float:
    product = 0.0
    for j in range(len(a)):
        product += a[j] * b[j]
    return product


@inner
@in_numpy(np.vecdot)
def dot(a: Floats, b: Floats) -> float:
    """A short one is added up in order, which gives the same last bit on every machine."""
    if len(a) > IN_ORDER:
        return dot_in_any_order(a, b)
    product = 0.0
    for j in range(len(a)):
        product += a[j] * b[j]
    return product


@inner
def settled(s: Any, doubt: Any, tie: float, plan: Plan) -> Any:
    """s, known to within `doubt`: `tie` if it is that, and NaN where floats cannot tell."""
    near = pick((doubt <= plan.tie_resolution) | (not plan.exact), tie, math.nan)
    return pick(abs(s - tie) > doubt, s, near)


@inner
def settled_score(w: Floats, error: Floats, z: Floats, plan: Plan) -> Any:
    """w·z, where a tie is with the margin."""
    return settled(dot(w, z), doubt_of(w, error, z, plan), plan.margin, plan)


@compiled
def settled_scores(w: Floats, error: Floats, Z: Floats, plan: Plan) -> Floats:
    scores = np.empty(len(Z))
    for i in each(len(Z)):
        scores[i] = settled_score(w, error, Z[i], plan)
    return scores


@inner
def under_tie_rule(s: Any, y: Any, plan: Plan) -> Any:
    """A row on the line gets a score just above zero, if its label is the one that ties get.

    Only the sign of y counts. Without a bias, a signed row ends in ±0, which still has one.
    """
    if not plan.on_line or plan.margin:
        return s
    return pick((s == 0) & (np.copysign(1.0, y) == plan.on_line), 1e-300, s)
