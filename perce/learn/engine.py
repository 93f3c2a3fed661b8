"""Visit, update, log and stop: the loops that every rule runs in, by row or by batch.

A loop returns to Python when it ends, when its log is full, and when only exact arithmetic can
decide. `at` holds its place, so that it can go on with the answer.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from perce.learn.batches import over_many_classes, over_two_classes
from perce.learn.compiled import Floats, Ints, compiled, inner
from perce.learn.forms import Form
from perce.learn.plan import RANDOM_MISTAKE, Plan, next_row, rate_in, unsigned
from perce.learn.rivals import NOBODY
from perce.learn.rounding import ERROR, REACH, SCRATCH, VALUE, add_step, dot
from perce.learn.rules import Coefficient
from perce.learn.shortlist import assign

CONVERGED, CYCLE, LIMIT, LOG_FULL, UNDECIDED, SETTLED, DIVERGED = range(7)
EPOCH, STEPS, PLACE, EPOCH_BEGAN, REMEMBERED, CYCLE_STEPS, RIVAL, DISCARDED = range(8)
"""The entries of `at`. `RIVAL` goes with an exact score; the three before it count steps. The log
begins after the `DISCARDED` steps."""
MEMORY = 6
"""The first of a state's two rows for the weights that a cycle would come back to."""
STATE_ROWS = 8
STILL = 1e-9


def at_start() -> Ints:
    return np.array([1, 0, 0, 0, 0, 0, NOBODY, 0], np.int64)


@inner
def may_repeat(state: Floats, at: Ints, epoch: int, steps: int, plan: Plan) -> bool:
    """Whether an epoch ends on the remembered weights, as far as floats can tell.

    Remembering those after epoch 0, 1, 2, 4, 8 … finds every cycle (Brent's method).
    """
    same, memory = plan.can_cycle, state[MEMORY:]
    for j in range(state.shape[1] if same else 0):
        slack = state[ERROR, j] + memory[ERROR, j] + plan.rounding * abs(state[VALUE, j])
        if abs(state[VALUE, j] - memory[VALUE, j]) > slack:
            same = False
            break
    at[CYCLE_STEPS] = steps - at[REMEMBERED] if same else 0
    if plan.can_cycle and epoch & (epoch - 1) == 0:
        assign(memory[VALUE], 1.0, state[VALUE])
        assign(memory[ERROR], 1.0, state[ERROR])
        at[REMEMBERED] = steps
    return same


@inner
def has_settled(state: Floats, full_step: float, plan: Plan) -> bool:
    """Whether an epoch moved each weight by less than `STILL` of what it could have, and no score
    by more than `STILL`. So a run that only crawls, at a tiny rate, has not settled."""
    settled = plan.can_settle
    for j in range(state.shape[1] if settled else 0):
        reach = state[REACH, j]
        settled &= abs(state[VALUE, j] - state[MEMORY, j]) <= STILL * min(
            full_step * reach, 1 / reach
        )
        state[MEMORY, j] = state[VALUE, j]
    return settled


@cache
def by_row(coefficient: Coefficient, on_mistakes: bool, form: Form) -> Callable[..., int]:
    return compiled(row_loop(coefficient, on_mistakes, form), _nrt=False)


def row_loop(coefficient: Coefficient, on_mistakes: bool, form: Form) -> Callable[..., int]:
    """The loop for one rule that updates after each row, to be compiled with its c inside."""
    c_of, (skip, score, take_step, doubt_in) = inner(coefficient), form

    def loop(
        data: Any,
        Z: Floats,
        order: Ints,
        generator: Ints,
        weights: Floats,
        state: Floats,
        at: Ints,
        log: Ints,
        factors: Floats,
        rivals: Ints,
        exact_score: float,
        plan: Plan,
    ) -> int:
        """Each entry of the log is visit · len(order) + row. The rows' `weights`, and the logs of
        `factors` and `rivals`, are empty where a run has none."""
        epoch, steps = int(at[EPOCH]), int(at[STEPS])
        place, began = int(at[PLACE]), int(at[EPOCH_BEGAN])
        visits, stop, discarded_count = len(order), LIMIT, int(at[DISCARDED])
        doubt = doubt_in(data, state, plan)

        while epoch <= plan.max_epochs and stop == LIMIT:
            rate = rate_in(epoch, plan)
            while place < visits:
                if math.isnan(exact_score):
                    if on_mistakes:
                        place = skip(data, state, order, place, plan.margin + doubt, plan)
                    i = next_row(order, place, generator, plan)
                    s, rival = score(data, state, i, doubt, plan)
                else:
                    i, s, rival = unsigned(order[place]), exact_score, at[RIVAL]
                    exact_score = math.nan
                if on_mistakes and s > plan.margin:
                    place += 1
                    continue
                if math.isnan(s):
                    stop = UNDECIDED
                    break
                x_squared = dot(Z[i], Z[i]) * (1 if rival == NOBODY else 2)
                c = c_of(s, rate, plan.margin, x_squared) * (weights[i] if len(weights) else 1.0)
                if not on_mistakes and not abs(c) <= plan.largest_c:
                    stop = DIVERGED
                    break
                visit, place = place, place + 1
                if c == 0:
                    continue

                take_step(data, state, i, rival, c, steps + 1, plan)
                if (steps + 1) & plan.tidy_mask:  # Between two tidyings, a rough bound is enough.
                    doubt = doubt * (1 + 1 / (len(Z[i]) + 4)) + abs(c) * plan.doubt_per_step
                else:
                    doubt = doubt_in(data, state, plan)
                if plan.order == RANDOM_MISTAKE:  # An epoch is up to one pick per row.
                    visit, place = steps - began, 0 if steps + 1 - began < visits else visits
                log_index = steps - discarded_count
                log[log_index] = ((epoch - 1) * visits + visit) * visits + int(i)
                if len(factors):
                    factors[log_index] = c
                if len(rivals):
                    rivals[log_index] = rival
                steps += 1
                if log_index + 1 == len(log):
                    stop = LOG_FULL
                    break
            else:
                if steps == began:
                    stop = CONVERGED
                elif may_repeat(state, at, epoch, steps, plan):
                    stop = CYCLE
                elif not on_mistakes and has_settled(state, rate * visits, plan):
                    stop = SETTLED
                epoch, place, began = epoch + 1, 0, steps
        at[EPOCH], at[STEPS], at[PLACE], at[EPOCH_BEGAN] = epoch, steps, place, began
        return stop

    loop.__qualname__ = f"by_row_{coefficient.__name__}_{score.__name__}"
    return loop


@cache
def by_batch(coefficient: Coefficient, on_mistakes: bool, many: bool) -> Callable[..., int]:
    """The loop for one rule that adds up c·y·x over all the rows, once per epoch."""
    add_up = (over_many_classes if many else over_two_classes)(coefficient, on_mistakes)

    def loop(
        data: Any,
        units: Floats,
        weights: Floats,
        state: Floats,
        at: Ints,
        totals: Floats,
        exact_scores: Floats,
        rivals: Ints,
        plan: Plan,
    ) -> int:
        """The log is `totals`: each epoch's sum at a rate of 1, in `units`. The rows' `weights`
        are multiplied by `plan.sample_weight_scale`, so that an exact run sums integers."""
        v = state[SCRATCH]
        while at[EPOCH] <= plan.max_epochs:
            epoch, rate = at[EPOCH], rate_in(at[EPOCH], plan)
            total = totals[at[STEPS] - at[DISCARDED]]
            assign(total, 0.0, units)
            moving = add_up(data, units, weights, state, exact_scores, rivals, total, plan)
            if moving < 0:
                return UNDECIDED
            exact_scores = exact_scores[:0]

            at[EPOCH] += 1
            if not moving:
                return CONVERGED
            for j in range(len(v)):
                total[j] /= plan.sample_weight_scale
                noise = 0.0 if plan.exact else 4 * plan.rounding * moving * state[REACH, j]
                total[j] = total[j] if abs(total[j]) * units[j] > noise else 0.0
                v[j] = total[j] * units[j]
                too_far = not abs(rate * v[j]) <= plan.largest_c * state[REACH, j]
                if not on_mistakes and too_far:
                    return DIVERGED
            if dot(total, total) == 0:  # The mistakes cancel: w will never move again.
                at[CYCLE_STEPS] = 0
                return CYCLE if on_mistakes else SETTLED
            at[STEPS] += 1
            add_step(state, rate, v, at[STEPS], plan)
            if may_repeat(state, at, epoch, at[STEPS], plan):
                return CYCLE
            if not on_mistakes and has_settled(state, rate * moving, plan):
                return SETTLED
            if at[STEPS] - at[DISCARDED] == len(totals):
                return LOG_FULL
        return LIMIT

    loop.__qualname__ = f"by_batch_{coefficient.__name__}_{many}"
    return compiled(loop, _nrt=False)
