"""One epoch of a batch rule: add up c·y·x over all the rows, at a rate of 1.

Each function fills `summed`, in the units of `Rows.table`, and returns how many rows add to it;
or −1 to ask for exact scores, which the next call then gets as `exact`.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from perce.learn.blocks import add, add_block, is_transposed, score_block
from perce.learn.compiled import Floats, Ints, inner
from perce.learn.elementwise import each, in_numpy, on_each, pick, total
from perce.learn.plan import Plan
from perce.learn.rivals import Classes, lead_doubt, lead_of, load, part, rough_leads
from perce.learn.rounding import ERROR, REACH, SCRATCH, VALUE, doubt_of, under_tie_rule
from perce.learn.rules import Coefficient
from perce.learn.shortlist import Shortlist, is_current


class Sides(NamedTuple):
    table: Floats
    size: Floats
    short: Shortlist


def over_two_classes(coefficient: Coefficient, on_mistakes: bool) -> Callable[..., int]:
    c_of = on_each(coefficient)

    def add_up(
        data: Sides,
        units: Floats,
        weights: Floats,
        state: Floats,
        exact: Floats,
        rivals: Ints,
        summed: Floats,
        plan: Plan,
    ) -> int:
        w, v, given, short = state[VALUE], state[SCRATCH], len(exact) > 0, data.short
        doubt = 0.0 if given else doubt_of(w, state[ERROR], state[REACH], plan)
        for j in each(len(v)):
            v[j] = w[j] * units[j]

        scored, rows, moving = data.table, len(data.size), 0
        only_sides_matter = on_mistakes and plan.margin == 0 and not given and not len(weights)
        if only_sides_matter and is_current(data.table, data.size, w, v, doubt, short):
            scored, rows, moving = short.table, short.counts[0], short.counts[1]
            add(summed, 1.0, short.settled_sum)
        for start in range(0, rows, len(short.block)):
            c, before, ties = short.block[: rows - start], moving, 0
            if not given:
                score_block(scored, start, v, c)
                for i in each(len(c)):
                    ties += total(abs(c[i] - plan.margin) <= doubt)
                    c[i] = c_of(c[i], 1.0, plan.margin, math.nan)
                    moving += total(c[i] != 0)
            ties *= on_mistakes  # The other rules' c has no jump, so a near tie is harmless.
            if ties and doubt > plan.tie_resolution:
                return -1
            if ties or given:  # Again, with care for the rows on the line.
                moving = before
                score_block(scored, start, v, c)
                scores = exact[start:] if given else c
                y = scored[-1, start:] if is_transposed(len(v)) else scored[start:, -1]
                for i in each(len(c)):
                    on_line = under_tie_rule(plan.margin, y[i], plan)
                    s = pick(abs(scores[i] - plan.margin) <= doubt, on_line, scores[i])
                    c[i] = c_of(s, 1.0, plan.margin, math.nan)
                    moving += total(c[i] != 0)
            for i in each(len(c) if len(weights) else 0):
                c[i] *= weights[start:][i]
            if moving > before:
                add_block(scored, start, c, summed)
        return moving

    return inner(add_up)


@inner
@in_numpy(lambda data, state, safe: np.flatnonzero(~(rough_leads(data, state, ...) > safe)))
def rows_to_score(data: Classes, state: Floats, safe: float) -> Iterable[int]:
    """At least those that lead by `safe` or less."""
    return range(len(data.source))


def over_many_classes(coefficient: Coefficient, on_mistakes: bool) -> Callable[..., int]:
    c_of = inner(coefficient)

    def add_up(
        data: Classes,
        units: Floats,
        weights: Floats,
        state: Floats,
        exact: Floats,
        rivals: Ints,
        summed: Floats,
        plan: Plan,
    ) -> int:
        width, doubt, moving = data.window.shape[1], lead_doubt(data, state, plan), 0
        for i in rows_to_score(data, state, plan.skip_above + doubt):
            s, rival = (exact[i], rivals[i]) if len(exact) else lead_of(data, state, i, doubt, plan)
            if math.isnan(s):
                return -1
            c = c_of(s, 1.0, plan.margin, math.nan) * (weights[i] if len(weights) else 1.0)
            if c != 0:
                gains, loses = part(summed, data.labels[i], width), part(summed, rival, width)
                row = data.window[load(data, i)]
                for j in each(width):
                    x = row[j] / units[j]
                    change = c * (np.rint(x) if plan.exact else x)
                    gains[j] += change
                    loses[j] -= change
                moving += 1
        return moving

    return inner(add_up)
