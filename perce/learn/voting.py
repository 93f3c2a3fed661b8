"""The voted perceptron's answer: all the weights vote, each by the visits that it lasted."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn.compiled import Floats, Ints, compiled, inner
from perce.learn.elementwise import each, entry, pick, room_for, total
from perce.learn.exact import round_class_scores
from perce.learn.exact_sums import PrefixSum
from perce.learn.history import NONE, History
from perce.learn.model import Model
from perce.learn.plan import Plan
from perce.learn.rivals import NOBODY, best_class, gap_doubt, part
from perce.learn.rounding import ERROR, VALUE, dot, doubt_of, find_value_scales, settled
from perce.learn.rows import Rows

Voters = tuple[Floats, Floats, Ints]
"""Weights, their error bounds, and their votes: one column, or one for each class's own line."""


def voters(history: History, last: int) -> Iterable[Voters]:
    """Those up to this step, a block at a time."""
    done = 0
    for found in history.states(np.arange(last + 1)):
        yield (
            found[:, VALUE].copy(),
            found[:, ERROR].copy(),
            votes(history, done, done + len(found)),
        )
        done += len(found)


def votes(history: History, a: int, b: int) -> Ints:
    """Of the weights after steps a to b − 1."""
    until = history.visits_until(np.arange(max(a - 1, 0), b))
    ends = np.minimum(np.append([0] * (not a), until)[:, None], history.last_visits)
    return np.asarray(np.diff(ends, axis=0), np.int64)


@inner
def is_lost(tally: Floats, own: Any, plan: Plan) -> Any:
    if len(tally) == 1:
        return pick(tally[0] == 0, plan.on_line, tally[0]) * (2 * own - 1) <= 0
    mine, lost = entry(tally, own), False
    for k in range(len(tally)):
        takes_a_tie = (k < own) | ((k > own) & (plan.on_line >= 0))
        lost = lost | (tally[k] > mine) | ((tally[k] == mine) & takes_a_tie)
    return lost


@compiled
def cast_votes(
    w: Floats,
    error: Floats,
    counts: Ints,
    X: Floats,
    reach: Floats,
    labels: Ints,
    tally: Floats,
    is_undecided: NDArray[np.bool_],
    plan: Plan,
) -> Ints:
    """Add to each row's tally, and return the errors after each voter, if there are `labels`.

    A line votes +1 or −1, and argmax votes for one class. An open tie gives no vote. The result
    ends early after a voter that floats cannot decide on some rows. Those are marked in
    `is_undecided`, and left out of that voter's tally and errors.
    """
    errors, width = np.zeros(len(w), np.int64), X.shape[1]
    scores = room_for(tally.shape[1], len(X))
    for v in range(len(w)):
        doubt, undecided_count = gap_doubt(w[v], error[v], reach, plan), 0
        for i in each(len(X)):
            if counts.shape[1] < len(scores):
                best = best_class(w[v], error[v], X[i], NOBODY, scores, doubt, plan)
                top, equals, is_open = entry(scores, best), 0, best == NOBODY
                for k in range(len(scores)):
                    equals += scores[k] == top
                vote_count = counts[v, 0] * ((equals == 1) | (plan.on_line < 0))
                for k in range(len(scores)):
                    tally[i, k] += vote_count * (k == best)
            else:
                is_open = False
                for k in range(len(scores)):
                    own, own_error = part(w[v], k, width), part(error[v], k, width)
                    s = dot(own, X[i])
                    if total(abs(s) <= doubt):
                        s = settled(s, doubt_of(own, own_error, X[i], plan), 0.0, plan)
                        s, is_open = pick(s == 0, plan.on_line, s), is_open | np.isnan(s)
                    scores[k] = s
                for k in range(len(scores)):
                    tally[i, k] += pick(is_open, 0.0, counts[v, k] * np.sign(scores[k]))
            if total(is_open):
                is_undecided[i] = is_open
                undecided_count += 1
            if len(labels):
                errors[v] += total(pick(is_open, False, is_lost(tally[i].T, labels[i], plan)))
        if undecided_count:
            return errors[: v + 1]
    return errors


@dataclass(eq=False)
class Vote(Model):
    """Its `w` is the last voter's. A score is a sum of votes, so the boundary need not be flat."""

    voters: Callable[[], Iterable[Voters]] = list
    export_exact_voters: Callable[[], PrefixSum] | None = None
    """Gives each voter's weights in decimals, if `plan.exact`."""

    @classmethod
    def from_history(cls, history: History, last_step: int) -> Vote:
        vote = cls(**vars(history.model_at(last_step)), voters=partial(voters, history, last_step))
        if history.plan.exact:
            vote.export_exact_voters = partial(history.exact.export_sum, last_step)
        return vote

    @cached_property
    def _exact_voters(self) -> PrefixSum:
        assert self.export_exact_voters
        return self.export_exact_voters()

    def scores(self, X: ArrayLike) -> Floats:
        tally = np.concatenate([self._count(values, NONE)[0] for values in self._iter_blocks(X)])
        return tally if self.w.ndim > 1 else tally[:, 0]

    def errors_by_step(self, rows: Rows) -> Ints:
        """Those of the vote so far, after each voter."""
        return self._count(rows.get_values(slice(None)), rows.labels)[1]

    def errors_on(self, rows: Rows) -> int:
        return int(self.errors_by_step(rows)[-1])

    def _count(self, values: Floats, labels: Ints) -> tuple[Floats, Ints]:
        """Return the tally of these lifted rows, and with `labels` the errors after each voter."""
        tally, errors = np.zeros((len(values), len(np.atleast_2d(self.w)))), []
        for indices, plan in self._group_by_tie_resolution(values):
            group_labels = labels[indices] if len(labels) else NONE
            tally[indices], group_errors = self._count_group(values[indices], group_labels, plan)
            errors.append(group_errors)
        return tally, np.sum(errors, axis=0)

    def _group_by_tie_resolution(self, values: Floats) -> Iterator[tuple[Ints, Plan]]:
        """A row with more decimal places than the training rows has a finer resolution. One that
        is not typed decimals has no exact score, so within rounding it is on the line."""
        if not self.plan.exact or self.decimal_scales is None:
            yield np.arange(len(values)), self.plan
            return
        value_scales = find_value_scales(values)
        refinements = (value_scales / self.decimal_scales).max(axis=1, initial=1)
        refinements[~value_scales.all(axis=1)] = 0
        for refinement in np.unique(refinements).tolist():
            tie_resolution = self.plan.tie_resolution / refinement if refinement else 0.0
            plan = self.plan._replace(exact=refinement > 0, tie_resolution=tie_resolution)
            yield np.flatnonzero(refinements == refinement), plan

    def _count_group(self, values: Floats, labels: Ints, plan: Plan) -> tuple[Floats, Ints]:
        Z = self._map_features(values, plan)[2]
        tally, reach = np.zeros((len(Z), len(np.atleast_2d(self.w)))), np.abs(Z).max(axis=0)
        errors, step = [], -1
        for w, error, counts in self.voters():
            while len(w):
                is_undecided = np.zeros(len(Z), bool)
                cast_errors = cast_votes(
                    w, error, counts, Z, reach, labels, tally, is_undecided, plan
                )
                cast_count = len(cast_errors)
                step += cast_count
                if len(indices := np.flatnonzero(is_undecided)):
                    tally[indices], error_count = self._cast_exactly(
                        step,
                        counts[cast_count - 1],
                        values[indices],
                        labels[indices] if len(labels) else NONE,
                        tally[indices],
                    )
                    cast_errors[-1] += error_count
                errors.append(cast_errors)
                w, error, counts = w[cast_count:], error[cast_count:], counts[cast_count:]
        return tally, np.concatenate(errors)

    def _cast_exactly(
        self, step: int, counts: Ints, values: Floats, labels: Ints, tally: Floats
    ) -> tuple[Floats, int]:
        """Add one voter's votes to `tally`, and return it with the errors after them."""
        scores = round_class_scores(self.score_exactly(values, self._exact_voters.sum_to(step)))
        # The exact scores serve as rows, under weights that select each class's own.
        selectors = np.eye(scores.shape[1]).reshape(1, -1)
        no_error, reach = np.zeros_like(selectors), np.abs(scores).max(axis=0)
        is_undecided = np.zeros(len(scores), bool)
        plan = self.plan._replace(exact=False, rounding=0.0)
        (error_count,) = cast_votes(
            selectors, no_error, counts[None], scores, reach, labels, tally, is_undecided, plan
        )
        return tally, error_count

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds every voter, and not the history that they come from."""
        state = vars(self) | {"exact_w": None, "voters": list(self.voters()).copy}
        if self.export_exact_voters:
            state["export_exact_voters"] = partial(copy, self._exact_voters)
        return state
