"""How far a student's list follows one convention."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from perce.practice.conventions import Program, State
from perce.practice.work import Reading

MOST_STATES = 64
SHUFFLE_TRIES = 3000
"""For the order of the updates within one shuffled epoch."""


class Budget:
    """Counted in states, not seconds, so that every machine gives the same verdict."""

    def __init__(self, states: int) -> None:
        self.left, self.ran_short = states, False

    def allows(self) -> bool:
        self.left -= 1
        self.ran_short |= self.left < 0
        return self.left >= 0


@dataclass
class Fit:
    program: Program
    reading: Reading
    grain: str
    """One vector per "update", "visit" or "epoch"; or only the "final" one."""
    with_start: bool
    path: list[State] = field(default_factory=list)
    """The start, and then the state at each vector that fits."""
    undecided: bool = False
    """Whether a search gave up before the next vector."""

    @property
    def count(self) -> int:
        """How many of the vectors fit."""
        return len(self.path) - (not self.with_start)

    @property
    def whole(self) -> bool:
        return self.count == len(self.reading.vectors)

    @cached_property
    def changes(self) -> int:
        return sum(a.w is not b.w for a, b in zip(self.path, self.path[1:], strict=False))

    @property
    def finished(self) -> bool:
        return not self.program.mistakes(self.path[-1])

    @property
    def lenient(self) -> bool:
        """In a random order, one vector can hide several updates, or a missed one."""
        return self.program.convention.order == "free" and self.grain != "update"


def grains(program: Program) -> tuple[str, ...]:
    if program.convention.batch:
        return ("update",)
    return ("update", "visit") + ("epoch",) * (program.convention.order != "restart")


def following(program: Program, grain: str, state: State) -> Iterator[State]:
    if grain == "visit":
        return program.after_visit(state)
    return program.after_epoch(state) if grain == "epoch" else program.after_update(state)


def follow(program: Program, reading: Reading, grain: str, with_start: bool, budget: Budget) -> Fit:
    fit, last = Fit(program, reading, grain, with_start), len(reading.vectors) - 1
    # Each state, with the place of the one before it.
    layers = [[(State(reading.start), 0)]]
    for k in range(with_start, last + 1):
        reached: dict[object, tuple[State, int]] = {}
        for before, (state, _earlier) in enumerate(layers[-1]):
            if fit.lenient and grain == "epoch":
                tries = Budget(min(SHUFFLE_TRIES, budget.left))
                options = [*shuffled_epoch(program, state, reading, k, tries)]
                budget.left, fit.undecided = (
                    budget.left - SHUFFLE_TRIES + max(tries.left, 0),
                    tries.ran_short,
                )
            else:
                options = [*following(program, grain, state)]
            # Many programs print the last weights again.
            options += [state] * (k == last > 0 or not program.mistakes(state))
            for option in (o for o in options if reading.matches(o.w, k)):
                alone = len(options) == len(layers[-1]) == 1
                reached.setdefault(alone or program.key(option), (option, before))
        if not reached:
            break
        layers.append(sorted(reached.values(), key=lambda pair: pair[0].rounded)[:MOST_STATES])
    ends = [state for state, _before in layers[-1]]
    place = min(range(len(ends)), key=lambda k: program.mistakes(ends[k]) > 0)
    for layer in reversed(layers):
        state, place = layer[place]
        fit.path.append(state)
    fit.path.reverse()
    return fit


def shuffled_epoch(
    program: Program, start: State, reading: Reading, k: int, budget: Budget
) -> Iterator[State]:
    """Vector k, if an epoch in some order ends there: each row either updates, or is correct at
    some moment. The nearest states are tried first."""
    target, slack = reading.vectors[k], reading.slack[k]
    if not on_lattice(program, start, reading, k):
        return
    waiting, seen = [(start, frozenset[int](), np.zeros(len(program.y), bool))], set()
    while waiting and budget.allows():
        state, used, passed = waiting.pop()
        share, doubtful = program.shares(state)
        passed = passed | (share == 0) | (doubtful > 0)
        if reading.matches(state.w, k) and passed.all():
            yield state
            return
        left = np.delete(program.steps, [*used], axis=0)
        gap = target - state.w
        if ((gap > left.clip(0).sum(0) + slack) | (gap < left.clip(None, 0).sum(0) - slack)).any():
            continue
        options = [o for o in program.after_update(state) if o.rows[0] not in used]
        for option in sorted(options, key=lambda o: -np.nansum(np.abs(target - o.w))):
            more, done = used | {*option.rows}, passed.copy()
            done[option.rows[0]] = True
            if (key := (more, done.tobytes())) not in seen:
                seen.add(key)
                waiting.append((option, more, done))


def on_lattice(program: Program, start: State, reading: Reading, k: int) -> bool:
    """Whether each weight has changed by a multiple of what its steps have in common."""
    steps = program.steps / (2 if program.convention.tie == "half" else 1)
    whole = np.rint(steps * 1e6)
    if np.abs(whole).max() > 1e15 or not np.allclose(whole, steps * 1e6, rtol=1e-12, atol=0):
        return True
    unit = np.gcd.reduce(whole.astype(np.int64)) / 1e6
    change = reading.vectors[k] - start.w
    nearest = np.rint(change / np.where(unit, unit, 1)) * unit
    return not (np.abs(change - nearest) > reading.slack[k] + 1e-9 * unit).any()


def every_state(program: Program, start: State) -> Iterator[State]:
    """All that some number of updates leads to, the fewest first."""
    waiting, seen = deque([start]), {program.key(start)}
    yield start
    while waiting:
        for state in [*program.after_update(waiting.popleft())]:
            if (key := program.key(state)) not in seen:
                seen.add(key)
                waiting.append(state)
                yield state
