"""The ways to hold the weights, each with the things that the engine asks of it.

The primal form holds w, and the argmax form one w for each class. The kernel form holds each
row's sum of kernel terms; so a step adds one row of the Gram matrix, and a visit is a look-up.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from perce.learn.compiled import Floats, Ints, inner
from perce.learn.elementwise import in_numpy
from perce.learn.kernels import Gram, add_kernel_terms, kernel_lead
from perce.learn.plan import FIXED, Plan, unsigned
from perce.learn.rivals import NOBODY, Classes, lead_doubt, lead_of, load, rough_leads, score_ahead
from perce.learn.rounding import (
    ERROR,
    REACH,
    SCRATCH,
    VALUE,
    add_change,
    add_step,
    dot,
    doubt_of,
    settled_score,
    tidy,
    under_tie_rule,
)


class Form(NamedTuple):
    skip: Callable[[Any, Floats, Ints, int, float, Plan], int]
    """The next place in the order, short of the last, whose row may score `safe` or less."""
    score: Callable[[Any, Floats, int, float, Plan], tuple[float, int]]
    """A row's s, and with several classes its best rival."""
    step: Callable[[Any, Floats, int, int, float, int, Plan], None]
    doubt: Callable[[Any, Floats, Plan], float]
    """How near to the margin a score must be to need a closer look."""


SCANNED = 128
"""Rows at a time, without Numba."""


def scan(scores_of: Callable[[Any, Floats, Ints, Plan], Floats]) -> Callable[..., int]:
    """A form's `skip` in NumPy, from the scores of many rows."""

    def skip(data: Any, state: Floats, order: Ints, place: int, safe: float, plan: Plan) -> int:
        while plan.order == FIXED and place < len(order):
            right = scores_of(data, state, order[place : place + SCANNED], plan) > safe
            if not right[first := int(right.argmin())]:
                return place + first
            place += SCANNED
        return min(place, len(order) - 1)

    return skip


@inner
@in_numpy(scan(lambda Z, state, rows, plan: Z[rows] @ state[VALUE]))
def skip_right_rows(
    Z: Floats, state: Floats, order: Ints, place: int, safe: float, plan: Plan
) -> int:
    w = state[VALUE]
    if len(w) == 3 and plan.order == FIXED:  # Two features, the usual case, need no inner loop.
        while place < len(order) - 1:
            i = unsigned(order[unsigned(place)])
            if w[0] * Z[i, 0] + w[1] * Z[i, 1] + w[2] * Z[i, 2] <= safe:
                break
            place += 1
    return place


@inner
def skip_none(data: Any, state: Floats, order: Ints, place: int, safe: float, plan: Plan) -> int:
    return place


@inner
def primal_score(Z: Floats, state: Floats, i: int, doubt: float, plan: Plan) -> tuple[float, int]:
    w = state[VALUE]
    s = w[0] * Z[i, 0] + w[1] * Z[i, 1] + w[2] * Z[i, 2] if len(w) == 3 else dot(w, Z[i])
    if abs(s - plan.margin) > doubt:
        return float(s), NOBODY
    s = plan.margin
    if doubt > plan.tie_resolution:
        tidy(state, state[SCRATCH:], plan)
        s = settled_score(state[SCRATCH + VALUE], state[SCRATCH + ERROR], Z[i], plan)
    return under_tie_rule(s, Z[i, -1], plan), NOBODY


@inner
def primal_step(
    Z: Floats, state: Floats, i: int, rival: int, c: float, step: int, plan: Plan
) -> None:
    if state.shape[1] == 3:  # With the length known, the compiler unrolls the same call.
        add_step(state, c, Z[i, :3], step, plan)
    else:
        add_step(state, c, Z[i], step, plan)


@inner
def primal_doubt(Z: Floats, state: Floats, plan: Plan) -> float:
    return doubt_of(state[VALUE], state[ERROR], state[REACH], plan)


@inner
def argmax_step(
    data: Classes, state: Floats, i: int, rival: int, c: float, step: int, plan: Plan
) -> None:
    x = data.window[load(data, i)]
    add_change(state, data.labels[i], c, x, plan)
    add_change(state, rival, -c, x, plan)
    if step & plan.tidy_mask == 0:
        tidy(state, state, plan)
    elif data.scored[0]:
        score_ahead(data, state[VALUE], data.labels[i], rival)


@inner
def kernel_score(gram: Gram, state: Floats, i: int, doubt: float, plan: Plan) -> tuple[float, int]:
    return kernel_lead(gram, state, i, plan)


@inner
def kernel_step(
    gram: Gram, state: Floats, i: int, rival: int, c: float, step: int, plan: Plan
) -> None:
    if rival == NOBODY:
        add_kernel_terms(gram, state, 0, i, c if gram.labels[i] else -c, plan)
    else:
        add_kernel_terms(gram, state, gram.labels[i], i, c, plan)
        add_kernel_terms(gram, state, rival, i, -c, plan)


@inner
def no_doubt(gram: Gram, state: Floats, plan: Plan) -> float:
    return 0.0


skip_leading_rows = in_numpy(scan(lambda data, state, rows, plan: rough_leads(data, state, rows)))
skip_kernel_rows = in_numpy(scan(lambda *given: kernel_lead(*given)[0]))

PRIMAL = Form(skip_right_rows, primal_score, primal_step, primal_doubt)
ARGMAX = Form(skip_leading_rows(skip_none), lead_of, argmax_step, lead_doubt)
KERNEL = Form(skip_kernel_rows(skip_none), kernel_score, kernel_step, no_doubt)
