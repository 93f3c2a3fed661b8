"""Check a student's weights against every usual convention."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perce.learn import checks
from perce.learn.compiled import Floats
from perce.learn.geometry import analyse
from perce.learn.labels import encode_labels
from perce.learn.progress import report
from perce.practice import sentences
from perce.practice.conventions import SLIPS, Convention, Program, State, conventions
from perce.practice.fitting import Budget, Fit, every_state, follow, following, grains, on_lattice
from perce.practice.printed import read_vectors
from perce.practice.work import Reading, Work
from perce.text import UserError

MAX_DATA = 100_000
"""Rows × features."""
SEARCHED, SHUFFLES = 120_000, 40_000
"""States, in all: for a final vector, and for shuffled epochs."""
GLANCE, DEEP = 150, 20_000
"""States for each convention: first a few, and then many."""
STUCK = 12
"""Epochs' worth of visits. Random choices miss one point for so long once in 160,000 times."""
LONG_RUN = 100
"""After so many updates, a program may have had a limit."""


@dataclass(frozen=True)
class Check:
    ok: bool | None
    """None if the evidence is too thin to tell."""
    step: int | None
    """The index of the first wrong vector."""
    slip: str | None
    lines: tuple[str, ...]
    """The explanation: the verdict first."""
    theirs: Floats = field(repr=False, compare=False)
    right: Floats = field(repr=False, compare=False)
    """Both from the start up to the first wrong vector, with the bias last, for drawing."""

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def __bool__(self) -> bool:
        return bool(self.ok)


class Checker:
    def __init__(self, X: ArrayLike, y: ArrayLike, rho: float, w_init: ArrayLike | None) -> None:
        self.X, self.rho = checks.finite("X", checks.matrix(X)), checks.number("rho", rho)
        labels, classes = encode_labels(y, len(self.X), None)
        if len(classes) > 2:
            raise UserError(
                "Work can be checked for two classes, and here are {n}.", n=len(classes)
            )
        if self.X.size > MAX_DATA or max(np.abs(self.X).max(), rho) > 1e15:
            raise UserError(
                "The data is too large to check; use at most {n:,} numbers.", n=MAX_DATA
            )
        self.y, features = labels * 2.0 - 1, self.X.shape[1]
        # Names, or labels such as 1 and 2, do not say which class the student took as +1.
        self.swaps = (False,) if {*classes.tolist()} <= {-1, 0, 1} else (False, True)
        if w_init is not None and np.size(checks.numbers("w_init", w_init)) == features:
            w_init = np.append(w_init, 0.0)
        self.start = checks.start(w_init, features, 1, True)
        self._programs: dict[Convention, Program] = {}

    def program(self, convention: Convention) -> Program:
        if convention not in self._programs:
            self._programs[convention] = Program(self.X, self.y, self.rho, convention)
        return self._programs[convention]

    def programs(self, reading: Reading) -> Iterator[Program]:
        for swapped in self.swaps:
            report(None)
            yield from map(self.program, conventions(reading.layout != "absent", swapped))

    def with_slip(self, fit: Fit, slip: str, **changes: Any) -> Program:
        return self.program(fit.program.convention._replace(slip=slip, **changes))

    @cached_property
    def separable(self) -> dict[bool, bool]:
        """By bias: False only where the points are proved inseparable."""
        return {
            bias: analyse(self.X, self.y, bias=bias).separable is not False
            for bias in (True, False)
        }

    def check(self, work: Work) -> Check:
        """Numbers with all the decimals that the steps have were not rounded, unless a batch
        divided its steps."""
        parts = np.append(self.X * self.rho, [self.rho, *self.start]) * 10.0 ** min(
            work.decimals, 9
        )
        if work.decimals > 6 or not np.allclose(parts, np.rint(parts), rtol=0, atol=1e-6):
            return self._check(work, rounded=True)
        found = self._check(work, rounded=False)
        fine = work.rounding.max() <= 0.05 * self.rho * np.abs(self.X).max()
        return (not found and fine and self._check(work, rounded=True)) or found

    def _check(self, work: Work, rounded: bool) -> Check:
        readings = list(work.readings(self.X.shape[1], self.start, rounded))
        if len(work.values) == 1:
            return self._final(work, readings)
        fits: list[Fit] = []
        budget = Budget(SHUFFLES)
        for lenient in (False, True):
            if lenient and max(fit.changes for fit in fits) > LONG_RUN:  # The order is known.
                break
            for fit in self._fits(readings, budget, lenient):
                fits.append(fit)
                if fit.whole and fit.finished and not fit.path[-1].rounded:
                    return self._fitting(work, fit)
            if done := next((fit for fit in fits if fit.whole and fit.finished), None):
                return self._fitting(work, done)
            if fitting := [fit for fit in fits if fit.whole and not fit.lenient]:
                return self._fitting(work, max(fitting, key=ends_with_an_epoch))
        return self._not_fitting(work, readings, fits)

    def _fits(self, readings: list[Reading], budget: Budget, lenient: bool) -> Iterator[Fit]:
        for reading in readings:
            for with_start in (True, False) if reading.matches(reading.start, 0) else (False,):
                for program in self.programs(reading):
                    for grain in grains(program):
                        if Fit(program, reading, grain, with_start).lenient == lenient:
                            yield follow(program, reading, grain, with_start, budget)

    def _fitting(self, work: Work, fit: Fit) -> Check:
        """Every vector fits. What is left to judge is where the work stops."""
        step = np.abs(fit.program.steps).max()
        if not fit.finished and not fit.changes:
            return result(None, fit, sentences.only_the_start())
        if fit.changes and work.rounding.max() > step and not np.allclose(fit.path[-1].w, 0):
            return result(None, fit, sentences.too_rounded())
        endless = not fit.finished and not self.separable[fit.program.convention.bias]
        if endless and self.separable[True] and fit.changes < 3:  # The bias may just be missing.
            return result(None, fit, sentences.final_unknown(False))
        if fit.finished or endless:
            return result(True, fit, sentences.right(fit))
        at_a_limit = ends_with_an_epoch(fit) or fit.changes >= LONG_RUN
        lines = sentences.stopped_early(fit, at_a_limit)
        return result(None if at_a_limit else False, fit, lines, slip="early")

    def _not_fitting(self, work: Work, readings: list[Reading], fits: list[Fit]) -> Check:
        longest = max(fit.count for fit in fits if not fit.lenient)
        tied = [fit for fit in fits if not fit.lenient and fit.count == longest]
        explained = [(fit, slip) for fit in tied for slip in self._slips(fit)]
        if explained:  # The slip that also explains most of what follows.
            reach = [self._reach(fit, slip) for fit, slip in explained[:60]]
            fit, slip = explained[int(np.argmax(reach))]
            if max(reach) == len(work.values) > longest + 1:
                return self._wrong(fit, slip)
        else:
            # Before any update there is no evidence for a rare convention.
            fit = min(tied, key=lambda fit: gap(fit, nearest(fit)) if fit.changes else 0)
            slip = None
        others = (f for f in fits if f.lenient)
        lenient = max(others, key=lambda f: (f.count, f.undecided), default=fit)
        # A shuffled epoch can explain almost any one vector, so that alone proves nothing.
        if is_stuck(lenient) or (lenient.changes <= fit.changes + 1 and (slip or fit.changes)):
            return self._wrong(fit, slip)
        if lenient.whole:
            return self._fitting(work, lenient)
        if lenient.changes > fit.changes + 1 or (fit.changes < 2 and not slip):
            if lenient.undecided:
                return result(None, fit, sentences.order_unknown())
            if lenient.changes > fit.changes + 1:
                fit, slip = lenient, next(self._slips(lenient), None)
        return self._wrong(fit, slip)

    def _slips(self, fit: Fit) -> Iterator[str]:
        """Those that give the first wrong vector from the last right one."""
        state, k = fit.path[-1], fit.count
        if k and fit.program.mistakes(state) and fit.reading.matches(state.w, k):
            positive = (fit.program.y[[*nearest(fit).rows]] > 0).any()
            yield "missed" if positive else "labels"
        grain = "update" if fit.lenient else fit.grain
        for slip in SLIPS:
            options = following(self.with_slip(fit, slip), grain, state._replace(w=state.w + 0))
            if any(fit.reading.matches(o.w, k) and (o.w != state.w).any() for o in options):
                yield slip

    def _reach(self, fit: Fit, slip: str) -> int:
        faulty = self.with_slip(fit, slip)
        return follow(faulty, fit.reading, fit.grain, fit.with_start, Budget(0)).count

    def _wrong(self, fit: Fit, slip: str | None) -> Check:
        expected = nearest(fit)
        from_zeros, vectors = not fit.count and not self.start.any(), fit.reading.vectors
        if from_zeros and slip and len(vectors) > 2 and not np.isnan(vectors).any():
            own_start = fit.reading._replace(start=vectors[0])
            if follow(fit.program, own_start, fit.grain, True, Budget(0)).whole:
                slip = None
        lines = sentences.wrong(fit, expected, slip)
        if from_zeros:
            lines.append(sentences.about_the_start())
        return result(False, fit, lines, fit.count, slip, expected)

    def _final(self, work: Work, readings: list[Reading]) -> Check:
        """One vector alone must be where some run ends."""
        searches = [
            (Fit(program, reading, "final", False, [start]), every_state(program, start))
            for reading in readings
            for start in [State(reading.start)]
            for program in self.programs(reading)
            if program.convention.order != "free" or on_lattice(program, start, reading, 0)
        ]
        usual, budget, on_the_way = searches[0][0], Budget(SEARCHED), None
        for depth in (GLANCE, DEEP):
            for fit, states in searches:
                report(None)
                # Weights that misclassify a point end no run, so a long search is of no use.
                if depth == DEEP and not could_be_final(fit) and fit is not usual:
                    continue
                for state in islice(states, min(depth, max(budget.left, 0))):
                    budget.allows()
                    if fit.reading.matches(state.w, 0):
                        found = Fit(fit.program, fit.reading, "final", False, [fit.path[0], state])
                        if found.finished:
                            return self._fitting(work, found)
                        # A free choice passes through so many weights that this says little.
                        if fit.program.convention.order != "free" or not self.separable[True]:
                            on_the_way = on_the_way or found
            if depth == GLANCE and not on_the_way and (slip := self._final_slip(readings)):
                return self._wrong(*slip)
        if on_the_way:
            return self._fitting(work, on_the_way)
        open_ended = [fit for fit, states in searches if next(states, None)]
        if any(map(could_be_final, open_ended)) or (open_ended and not self.separable[True]):
            return result(
                None, usual, sentences.final_unknown(any(map(could_be_final, open_ended)))
            )
        return self._wrong(usual, None)

    def _final_slip(self, readings: list[Reading]) -> tuple[Fit, str] | None:
        for reading in readings[:2]:
            for program in islice(self.programs(reading), 3):
                fit = Fit(program, reading, "final", False, [State(reading.start)])
                for slip in SLIPS[:3]:
                    states = [*islice(every_state(self.with_slip(fit, slip), fit.path[0]), GLANCE)]
                    ends = states[-1:] if could_be_final(fit) else states[1:]
                    if len(states) > 1 and any(reading.matches(state.w, 0) for state in ends):
                        return fit, slip
        return None


def is_stuck(fit: Fit) -> bool:
    """Whether it passes over a misclassified point for longer than a random order ever would."""
    last = fit.path[-1]
    repeats = sum(state.w is last.w for state in fit.path)
    return not fit.finished and repeats > STUCK * len(fit.program.y)


def could_be_final(fit: Fit) -> bool:
    Z, reading = fit.program.Z, fit.reading
    return not (Z @ reading.vectors[0] < -np.abs(Z) @ reading.slack[0]).any()


def ends_with_an_epoch(fit: Fit) -> bool:
    program, last = fit.program, fit.path[-1]
    if fit.grain in ("epoch", "final") or program.convention.batch or fit.lenient:
        return True
    if program.convention.order != "cyclic":
        return False
    return not last.place or (
        fit.grain == "update" and not program.shares(last)[0][last.place :].any()
    )


def gap(fit: Fit, state: State) -> float:
    return float(np.nansum(np.abs(state.w - fit.reading.vectors[fit.count])))


def nearest(fit: Fit) -> State:
    """What the first wrong vector should have been."""
    state = fit.path[-1]
    if fit.grain == "final":
        return [*islice(every_state(fit.program, state), DEEP)][-1]
    options = following(fit.program, "update" if fit.lenient else fit.grain, state)
    return min(options, key=lambda option: (option.rounded, gap(fit, option)), default=state)


def result(
    ok: bool | None,
    fit: Fit,
    lines: list[str],
    step: int | None = None,
    slip: str | None = None,
    expected: State | None = None,
) -> Check:
    right = np.array([state.w for state in [*fit.path, *[expected] * bool(expected)] if state])
    theirs = np.vstack([fit.reading.start, fit.reading.vectors[int(fit.with_start) :]])[
        : len(right)
    ]
    return Check(ok, step, slip, (*lines,), np.where(np.isnan(theirs), right, theirs), right)


def check(
    X: ArrayLike, y: ArrayLike, weights: Any, rho: float = 1, w_init: ArrayLike | None = None
) -> Check:
    """Is this a correct perceptron run, under some usual convention? If not, where does it fail?

    `weights` has one vector per update, per visit or per epoch, with or without the start; or only
    the final one; or it is the text that a program printed. `w_init` is zeros by default.

    >>> check([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [[3, 3, 1], [2, 2, 1]]).step
    1
    """
    checker = Checker(X, y, rho, w_init)
    if not isinstance(weights, str):
        return checker.check(Work.of(weights))
    tables = read_vectors(weights, checker.X.shape[1])
    found = (checker.check(Work.checked(rows)) for rows in tables)
    return max(found, key=lambda c: (c.ok is True, c.step is None, c.step or 0, bool(c.slip)))
