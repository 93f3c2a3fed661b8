"""A run's settings as the plain numbers that compiled code takes, and what they decide."""

import math
from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Ints, compiled, inner
from perce.learn.elementwise import in_numpy
from perce.learn.mersenne_twister import create_generator, draw_uniform

FIXED, SHUFFLED, RANDOM_MISTAKE = range(3)


class Plan(NamedTuple):
    rho: float
    decay: float
    """The rate in epoch t is ρ / t^decay."""
    margin: float
    on_line: float
    """The label that a row on the line gets; 0 makes such a row a mistake. With many
    classes, −1 gives a tie to the first class."""
    order: int
    seed: int
    max_epochs: int
    max_steps: int
    can_cycle: bool
    can_settle: bool
    skip_above: float
    """A row that scores more than this makes no update."""
    # The rest is worked out from the data: see rounding.py.
    rounding: float = 0.0
    """The relative error that is allowed for in one operation."""
    tidy_mask: int = 0
    """One less than the steps between two roundings of the weights to their decimal places."""
    doubt_per_step: float = 0.0
    """The most that a step with c = 1 adds, by its own size, to the error bound of a score."""
    largest_c: float = math.inf
    """A run that asks for a larger step has diverged."""
    sample_weight_scale: float = 1.0
    """In an exact run, the power of ten that makes every sample weight an integer."""
    is_standardised: bool = False
    product_denominator: float = 1.0
    """In an exact standardised run, as `Scaling.product_denominator`."""
    exact: bool = False
    """Whether every number is a typed decimal, so that there is an exact run to be equal to."""
    tie_resolution: float = 0.0
    """In an exact run, a score that is known to within this, and may be zero, is zero."""


@inner
def for_run(p: Plan, rho: float, seed: int, tie_resolution: float) -> Plan:
    """`_replace`, which compiled code lacks."""
    rule = p.decay, p.margin, p.on_line, p.order, seed, p.max_epochs, p.max_steps, p.can_cycle
    rounding = p.can_settle, p.skip_above, p.rounding, p.tidy_mask, p.doubt_per_step, p.largest_c
    exactness = (
        p.sample_weight_scale,
        p.is_standardised,
        p.product_denominator,
        tie_resolution > 0,
        tie_resolution,
    )
    return Plan(*(rho, *rule, *rounding, *exactness))


@inner
def rate_in(epoch: int, plan: Plan) -> float:
    if plan.decay == 0:
        return plan.rho
    return plan.rho / (epoch if plan.decay == 1 else math.sqrt(epoch))


@inner
@in_numpy(int)
def unsigned(index: int) -> int:
    """An index that cannot be negative, which spares the loops a test on every use of it."""
    return np.uint64(index)  # type: ignore[return-value]


@inner
def next_row(order: Ints, place: int, generator: Ints, plan: Plan) -> int:
    """The row to visit. Random orders draw it from those not yet visited (Fisher–Yates)."""
    if plan.order != FIXED:
        other = place + int(draw_uniform(generator) * (len(order) - place))
        order[place], order[other] = order[other], order[place]
    return unsigned(order[unsigned(place)])


@compiled
def rows_visited(order: Ints, visits: int, plan: Plan) -> Ints:
    """The row at each of the first visits, right or wrong, under a fixed or shuffled order."""
    generator = create_generator(plan.seed)
    rows = np.empty(visits, np.int64)
    for visit in range(visits):
        rows[visit] = next_row(order, visit % len(order), generator, plan)
    return rows
