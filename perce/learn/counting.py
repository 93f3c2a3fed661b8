"""Count the errors of many weights on the same rows. A negative count asks for exact arithmetic."""

import math
from typing import Any

import numpy as np

from perce.learn.blocks import BLOCK, score_block
from perce.learn.compiled import Floats, Ints, compiled, inner
from perce.learn.elementwise import each, in_numpy, larger, pick, room_for, total
from perce.learn.plan import Plan
from perce.learn.rivals import gap_doubt, settled_lead
from perce.learn.rounding import doubt_of, settled_score, under_tie_rule
from perce.learn.rows import Rows

SCORES_AT_ONCE = 250_000


def count_errors(rows: Rows, w: Floats, error: Floats, plan: Plan) -> Ints:
    """`w` and `error` have a row for each set of weights."""
    w, error, plan = w.copy(), error.copy(), plan._replace(margin=0.0)
    if not rows.many:
        return count_wrong_sides(rows.Z, rows.table, rows.units, rows.reach, w, error, plan)
    # A step changes two classes at most, so the others' scores need not be worked out again.
    counts, share = [], max(SCORES_AT_ONCE // rows.count, 8 * rows.vectors) // 2
    for first in range(0, len(w), share):
        some = slice(first, first + share)
        vectors = w[some].reshape(-1, rows.vectors, rows.features + 1)
        fresh = np.ones(vectors.shape[:2], bool)
        fresh[1:] = (vectors[1:] != vectors[:-1]).any(axis=2)
        places = np.maximum.accumulate(np.where(fresh, fresh.cumsum().reshape(fresh.shape) - 1, 0))
        scores = vectors[fresh] @ rows.Z.T
        counts.append(
            count_lost_leads(
                scores, places, rows.Z, rows.labels, rows.reach, w[some], error[some], plan
            )
        )
    return np.concatenate(counts)


@inner
def count_if_near(w: Floats, error: Floats, z: Floats, y: Any, rows: int, plan: Plan) -> Any:
    """What a row near the line adds to a count of `rows`."""
    s = settled_score(w, error, z, plan)
    return (under_tie_rule(s, y, plan) <= 0) - 2 * rows * np.isnan(s)


def count_by_blocks(
    Z: Floats, table: Floats, units: Floats, reach: Floats, w: Floats, error: Floats, plan: Plan
) -> Ints:
    errors, share = np.zeros(len(w), np.int64), SCORES_AT_ONCE // len(Z) + 1
    for first in range(0, len(w), share):
        some = slice(first, first + share)
        scores, doubt = w[some] @ Z.T, np.c_[doubt_of(w[some], error[some], reach, plan)]
        errors[some] = np.count_nonzero(scores < -doubt, axis=1)
        k, i = np.nonzero(np.abs(scores) <= doubt)
        near = count_if_near(w[first + k], error[first + k], Z[i], Z[i, -1], len(Z), plan)
        np.add.at(errors, first + k, near)
    return errors


@compiled
@in_numpy(count_by_blocks)
def count_wrong_sides(
    Z: Floats, table: Floats, units: Floats, reach: Floats, w: Floats, error: Floats, plan: Plan
) -> Ints:
    errors, block, v = np.zeros(len(w), np.int64), np.zeros(BLOCK), np.zeros(len(units))
    for k in range(len(w)):
        doubt = doubt_of(w[k], error[k], reach, plan)
        for j in range(len(v)):
            v[j] = w[k, j] * units[j]
        for start in range(0, len(Z), BLOCK):
            scores, wrong, near = block[: min(BLOCK, len(Z) - start)], 0, 0
            score_block(table, start, v, scores)
            for i in range(len(scores)):
                wrong += scores[i] < -doubt
                near += abs(scores[i]) <= doubt
            for i in range(len(scores) if near else 0):
                if abs(scores[i]) <= doubt:
                    z = Z[start + i]
                    wrong += count_if_near(w[k], error[k], z, z[-1], len(Z), plan)
            errors[k] += wrong
    return errors


@compiled
def count_lost_leads(
    scores: Floats,
    places: Ints,
    X: Floats,
    labels: Ints,
    reach: Floats,
    w: Floats,
    error: Floats,
    plan: Plan,
) -> Ints:
    """Row `places[k, c]` of `scores` holds class c's scores under the weights `w[k]`."""
    errors, room = np.zeros(len(w), np.int64), room_for(places.shape[1], len(X))
    own, top = np.empty(len(X)), np.empty(len(X))
    for k in range(len(w)):
        doubt = gap_doubt(w[k], error[k], reach, plan)
        for c in range(len(room)):
            line = scores[places[k, c]]
            for i in each(len(X)):
                score = pick(labels[i] == c, -math.inf, line[i])
                own[i] = pick(labels[i] == c, line[i], own[i])
                top[i] = larger(top[i], score) if c else score
        for i in each(len(X)):
            s = own[i] - top[i]
            near = abs(s) <= doubt
            if total(near):
                s = pick(
                    near, settled_lead(w[k], error[k], X[i], labels[i], room, doubt, plan)[0], s
                )
            errors[k] += total(s <= 0) - 2 * len(X) * total(np.isnan(s))
    return errors
