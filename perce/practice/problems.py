"""Small problems in whole numbers, and their solutions visit by visit."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perce.data.dataset import Dataset
from perce.data.generated import AXES, SIDES
from perce.experiment.trial import Trial
from perce.learn.compiled import Ints
from perce.learn.trainer import train
from perce.text import N_

RULES = {
    "online": N_("Online"),
    "batch": N_("Batch"),
    "dual": N_("Dual"),
    "no_bias": N_("No bias"),
    "classes": N_("Three classes"),
}
LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
CLASSES = ("A", "B", "C")
REACH = 4
"""No coordinate is further from 0."""


class Size(NamedTuple):
    points: int
    updates: int
    epochs: int
    """At most, with the last one, which has no mistakes."""


SIZES = {"easy": Size(4, 2, 3), "medium": Size(5, 4, 4), "hard": Size(6, 6, 4)}
BATCH_SIZES = {"easy": Size(4, 2, 3), "medium": Size(5, 3, 4), "hard": Size(5, 4, 5)}
CLASS_SIZES = {"easy": Size(4, 3, 3), "medium": Size(5, 4, 3), "hard": Size(6, 6, 4)}


def size_of(rule: str, level: str) -> Size:
    return {"batch": BATCH_SIZES, "classes": CLASS_SIZES}.get(rule, SIZES)[level]


class Visit(NamedTuple):
    epoch: int
    row: int
    step: int
    """The steps before it."""
    scores: list[int]
    """One; or one for each class."""
    wrong: bool
    updates: bool
    """For a batch, only the last visit of an epoch does."""
    rival: int
    tied: bool


@dataclass(frozen=True)
class Problem:
    """It starts from zeros, at a rate of 1, with the points in turn."""

    rule: str
    size: Size
    points: tuple[tuple[int, int], ...]
    labels: tuple[int, ...]

    @property
    def many(self) -> bool:
        return self.rule == "classes"

    @property
    def bias(self) -> bool:
        return self.rule != "no_bias"

    @cached_property
    def trial(self) -> Trial:
        X, names = np.array(self.points, float), CLASSES if self.many else SIDES
        data = Dataset(X, np.array(self.labels), AXES, names)
        variant = self.rule if self.rule in ("batch", "dual") else "online"
        limits = {"max_epochs": self.size.epochs, "max_steps": self.size.updates + 1}
        return Trial(data, train(X, data.y, variant, schedule="constant", bias=self.bias, **limits))

    @cached_property
    def weights(self) -> Ints:
        """By step, then by class (of two, there is one vector), with the bias last."""
        run = self.trial.run
        return np.rint(run.weights).astype(np.int64).reshape(run.steps + 1, -1, 3)

    def x(self, row: int) -> list[int]:
        return [*self.points[row], int(self.bias)]

    def y(self, row: int) -> int:
        return 2 * self.labels[row] - 1

    def alpha(self, step: int) -> list[int]:
        return [int(count) for count in self.trial.run.history.alpha_at(step)]

    @cached_property
    def visits(self) -> list[Visit]:
        run, count, step, found = self.trial.run, len(self.points), 0, []
        steps_at = run.history.visits().tolist()
        for epoch, row in np.ndindex(run.epochs, count):
            scores, own = (self.weights[step] @ self.x(row)).tolist(), self.labels[row]
            others = {k: s for k, s in enumerate(scores if self.many else [0, *scores]) if k != own}
            rival = max(others, key=others.__getitem__)
            lead = scores[own] - scores[rival] if self.many else self.y(row) * scores[0]
            updates = epoch * count + row in steps_at
            if self.rule == "batch":
                updates = epoch in steps_at and row == count - 1
            tied = lead == 0 or (lead < 0 and [*others.values()].count(others[rival]) > 1)
            found.append(Visit(epoch + 1, row, step, scores, lead <= 0, updates, rival, tied))
            step += updates
        return found


def candidates(rule: str, size: Size, key: str) -> Iterator[Problem]:
    """Only `random()` is promised to give the same numbers in every version of Python."""
    source = random.Random(f"{rule} {tuple(size)} {key}")

    def whole(reach: int) -> int:
        return int(source.random() * (2 * reach + 1)) - reach

    while True:
        lines = [(whole(3), whole(3), whole(4) * (rule != "no_bias")) for _line in CLASSES]
        points = tuple((whole(REACH), whole(REACH)) for _point in range(size.points))
        scores = [[a * x + b * y + c for a, b, c in lines] for x, y in points]
        labels = tuple(s.index(max(s)) if rule == "classes" else int(s[0] > 0) for s in scores)
        if len({*points, (0, 0)}) > size.points and len({*labels}) == 2 + (rule == "classes"):
            yield Problem(rule, size, points, labels)


def deal(rule: str, level: str, key: str, ties: bool = False) -> Iterator[Problem]:
    """The problems for one key, which all take the same number of updates.

    After the start, they have a point on the line if `ties` asks for one, and else none.
    """
    size = size_of(rule, level)
    for problem in candidates(rule, size, key):
        run = problem.trial.run
        solved = run.stop == "converged" and run.steps == size.updates
        if solved and any(visit.tied and visit.step for visit in problem.visits) == ties:
            yield problem
