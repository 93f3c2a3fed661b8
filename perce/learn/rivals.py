"""Three or more classes: one weight vector for each, end to end in one array.

A row's best rival is the other class with the highest score, and the first of them if several
are equal. Its lead, s, is its own class's score less that rival's.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from perce.learn.compiled import (
    COMPILED,
    Floats,
    Ints,
    compiled,
    inner,
    inner_rough_sum,
    inner_view,
)
from perce.learn.elementwise import each, entry, in_numpy, larger, pick, room_for, total
from perce.learn.plan import FIXED, Plan
from perce.learn.rounding import (
    ERROR,
    REACH,
    SCRATCH,
    VALUE,
    dot,
    doubt_of,
    settled,
    tidy,
    under_tie_rule,
)

NOBODY = -1
"""In place of a class."""
WIDE = 32
"""From this many weights per class, scoring rows ahead pays."""


class Classes(NamedTuple):
    """The rows as the engine reads them: through a window of four, each with its 1 appended."""

    source: Floats
    labels: Ints
    window: Floats
    loaded: Ints
    """Which row each place in the window holds."""
    ahead: Floats
    """(4, classes): the window's scores under the current weights, if `scored[0]`."""
    scored: Ints
    scores: Floats
    """Room for one row's scores."""

    @classmethod
    def of(cls, source: Floats, labels: Ints, count: int, reach: Floats) -> Classes:
        window, loaded = np.full((4, len(reach)), reach[-1]), np.full(4, NOBODY)
        ahead, scored = np.empty((4, count)), np.zeros(1, np.int64)
        return cls(source, labels, window, loaded, ahead, scored, np.empty(count))


@inner_view
@in_numpy(lambda values, k, width: values.reshape(-1, width)[k])
def part(values: Floats, k: Any, width: int) -> Floats:
    return values[k * width : (k + 1) * width]


def rough_leads(data: Classes, state: Floats, rows: Any) -> Floats:
    """Of many rows at once, in plain floats."""
    W, labels = state[VALUE].reshape(len(data.scores), -1), data.labels[rows]
    X, own = data.source[rows], (np.arange(len(labels)), labels)
    scores = X[:, : W.shape[1] - 1] @ W[:, :-1].T + W[:, -1] * data.window[0, -1]
    mine, scores[own] = scores[own], -np.inf
    return np.asarray(mine - scores.max(axis=1))


@inner
@in_numpy(lambda w, x, scores: np.matmul(w.reshape(len(scores), -1), x.T, out=scores))
def score_classes(w: Floats, x: Floats, scores: Floats) -> None:
    for k in range(len(scores)):
        scores[k] = dot(part(w, k, len(x)), x)


@inner
def load(data: Classes, i: int) -> int:
    """Bring row i into the window, and return its place there."""
    row = np.int64(i)
    place = row & 3
    if data.loaded[place] != row:
        data.loaded[place], data.scored[0] = row, False
        x, into = data.source[i], data.window[place]
        for j in each(len(x)):
            into[j] = x[j]
    return place  # type: ignore[return-value]


@inner_rough_sum
def score_ahead(data: Classes, w: Floats, a: int, b: int) -> None:
    """Two classes on four rows at once. Reading the weights takes longer than multiplying by them,
    and this reads them a quarter as often, which doubles the speed on 784 features."""
    X, n = data.window, data.window.shape[1]
    p, q, r, s = X[0], X[1], X[2], X[3]
    u, v = part(w, a, n), part(w, b, n)
    up = uq = ur = us = vp = vq = vr = vs = 0.0
    for j in range(n):
        up, uq, ur, us = up + u[j] * p[j], uq + u[j] * q[j], ur + u[j] * r[j], us + u[j] * s[j]
        vp, vq, vr, vs = vp + v[j] * p[j], vq + v[j] * q[j], vr + v[j] * r[j], vs + v[j] * s[j]
    ahead = data.ahead
    ahead[0, a], ahead[1, a], ahead[2, a], ahead[3, a] = up, uq, ur, us
    ahead[0, b], ahead[1, b], ahead[2, b], ahead[3, b] = vp, vq, vr, vs


@inner
def score_row(data: Classes, w: Floats, i: int, plan: Plan) -> None:
    scores, place = data.scores, load(data, i)
    if plan.order != FIXED or data.window.shape[1] < WIDE or not (plan.rounding and COMPILED):
        score_classes(w, data.window[place], scores)
        return
    if not data.scored[0]:
        first = data.loaded[place] - place
        for row in range(first, min(first + 4, len(data.source))):
            load(data, row)
        for k in range(0, len(scores), 2):
            score_ahead(data, w, k, min(k + 1, len(scores) - 1))
        data.scored[0] = True
    for k in range(len(scores)):
        scores[k] = data.ahead[place, k]


@inner
def gap_doubt(w: Floats, error: Floats, reach: Floats, plan: Plan) -> float:
    """A bound on the error of the difference of any two classes' scores."""
    n, most = len(reach), 0.0
    for k in range(len(w) // n):
        most = max(most, doubt_of(part(w, k, n), part(error, k, n), reach, plan))
    return 2 * most


@inner
def settled_gap(
    w: Floats, error: Floats, x: Floats, a: Any, b: Any, gap: Any, tie: float, plan: Plan
) -> Any:
    """Class a's score less class b's: `tie` if it is that, and NaN where floats cannot tell."""
    n = x.shape[-1]
    doubt = doubt_of(part(w, a, n), part(error, a, n), x, plan)
    doubt += doubt_of(part(w, b, n), part(error, b, n), x, plan)
    return settled(gap, doubt, tie, plan)


@inner
def best_class(
    w: Floats, error: Floats, x: Floats, but: Any, scores: Floats, doubt: float, plan: Plan
) -> Any:
    """Fill in the scores, with equals equal. `NOBODY` where only exact arithmetic can tell."""
    score_classes(w, x, scores)
    best, undecided = pick(but == 0, 1, 0), False
    top = entry(scores, best)
    for k in range(1, len(scores)):
        gap = pick((k == but) | (k == best), -math.inf, scores[k] - top)
        near = abs(gap) <= doubt
        if total(near):
            gap = pick(near, settled_gap(w, error, x, k, best, gap, 0.0, plan), gap)
            scores[k] = pick(gap == 0, top, scores[k])
        undecided = undecided | np.isnan(gap)
        best, top = pick(gap > 0, k, best), pick(gap > 0, scores[k], top)
    return pick(undecided, NOBODY, best)


@inner
def settled_lead(
    w: Floats, error: Floats, x: Floats, own: Any, scores: Floats, doubt: float, plan: Plan
) -> tuple[Any, Any]:
    rival = best_class(w, error, x, own, scores, doubt, plan)
    other = larger(rival, 0)
    gap = entry(scores, own) - entry(scores, other)
    s = settled_gap(w, error, x, own, other, gap, plan.margin, plan)
    return pick(rival == NOBODY, math.nan, under_tie_rule(s, own - rival, plan)), rival


@inner
def lead_of(data: Classes, state: Floats, i: int, doubt: float, plan: Plan) -> tuple[float, int]:
    """Row i's lead and rival. Floats decide, unless two scores that matter are near each other."""
    own, scores = data.labels[i], data.scores
    score_row(data, state[VALUE], i, plan)
    mine, top = scores[own], -math.inf
    scores[own] = top
    for k in range(len(scores)):
        top = max(top, scores[k])
    if mine - top > plan.skip_above + doubt:
        return mine - top, NOBODY
    rival = near = 0
    for k in range(len(scores)):
        if top - scores[k] <= doubt:
            rival, near = k, near + 1
    if near == 1 and abs(mine - top - plan.margin) > doubt:
        return mine - top, rival
    tidy(state, state[SCRATCH:], plan)
    x = data.window[load(data, i)]
    return settled_lead(state[SCRATCH + VALUE], state[SCRATCH + ERROR], x, own, scores, doubt, plan)


@inner
def lead_doubt(data: Classes, state: Floats, plan: Plan) -> float:
    """It is asked for whenever all the weights may have changed, so the scores ahead go."""
    data.scored[0] = False
    return gap_doubt(state[VALUE], state[ERROR], state[REACH, : data.window.shape[1]], plan)


@compiled
def settled_class_scores(w: Floats, error: Floats, X: Floats, reach: Floats, plan: Plan) -> Floats:
    """(rows, classes), with the highest in their true order; NaN where floats cannot tell."""
    scores, doubt = np.empty((len(X), len(w) // len(reach))), gap_doubt(w, error, reach, plan)
    room = room_for(scores.shape[1], len(X))
    for i in each(len(X)):
        best = best_class(w, error, X[i], NOBODY, room, doubt, plan)
        for k in range(len(room)):
            scores[i, k] = pick(best == NOBODY, math.nan, room[k])
    return scores


@compiled
def settled_leads(
    w: Floats, error: Floats, X: Floats, labels: Ints, reach: Floats, plan: Plan
) -> tuple[Floats, Ints]:
    leads, rivals = np.empty(len(X)), np.empty(len(X), np.int64)
    scores, doubt = room_for(len(w) // len(reach), len(X)), gap_doubt(w, error, reach, plan)
    for i in each(len(X)):
        leads[i], rivals[i] = settled_lead(w, error, X[i], labels[i], scores, doubt, plan)
    return leads, rivals
