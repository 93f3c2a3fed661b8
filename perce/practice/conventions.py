"""The usual ways to run a perceptron, the usual slips, and where each leads from given weights.

Unlike the trainer, this can lead to several places: a student may choose any misclassified point,
and in floats a point on the line may fall on either side.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Floats

NEAR = 1e-11
"""A score this small, beside its terms, is on the line."""
MOST_DOUBTS = 4
"""Of a batch's points on the line, every choice is tried for this many."""
SLIPS = ("bias", "sign", "rate", "bias_sign", "bias_rate", "labels", "correct")


class Convention(NamedTuple):
    order: str = "cyclic"
    """Or "restart", "free", "batch", "batch_decay" (ρ/t) or "batch_mean"."""
    tie: str = "mistake"
    """Or "positive", "negative", or "half" where sign(0) = 0 gives half of a step."""
    factor: int = 1
    bias: bool = True
    swapped: bool = False
    """Whether the first class is +1."""
    slip: str = ""

    @property
    def batch(self) -> bool:
        return self.order.startswith("batch")


def conventions(bias: bool, swapped: bool) -> Iterator[Convention]:
    """The commonest first."""
    for order in ("cyclic", "restart", "batch", "batch_decay", "batch_mean", "free"):
        for factor, ties in ((1, ()), (2, ("half",))):
            for tie in ("mistake", "positive", "negative", *ties):
                yield Convention(order, tie, factor, bias, swapped)


class State(NamedTuple):
    w: Floats
    """With the bias last."""
    place: int = 0
    """The next row to visit; for a batch, the epochs so far."""
    rounded: bool = False
    """Whether rounding has decided a tie on the way here."""
    rows: tuple[int, ...] = ()
    """Those behind the last change."""


class Program:
    """One convention, on one problem."""

    def __init__(self, X: Floats, y: Floats, rho: float, convention: Convention) -> None:
        self.convention, self.rho, slip = convention, rho, convention.slip
        self.y = -y if convention.swapped else y
        self.Z = np.column_stack([X, np.full(len(X), float(convention.bias))]) * self.y[:, None]
        self.steps = self.Z * convention.factor * (1 if slip == "rate" else rho)
        self.steps *= -1 if slip == "sign" else 1
        self.steps[:, -1] *= {"bias": 0, "bias_sign": -1, "bias_rate": 1 / rho}.get(slip, 1)
        if slip == "labels":
            self.steps[self.y < 0] = 0
        self._sizes, self.reach = np.abs(self.Z), np.abs(self.steps).max(axis=0)
        label = {"positive": 1, "negative": -1}.get(convention.tie, 0)
        self._on_line = np.where(self.y == label, 0, 0.5 if convention.tie == "half" else 1)
        self._exact = is_binary(self.Z) and is_binary(self.steps) and "_" not in convention.order
        self._last: tuple[Floats | None, Floats, Floats] = None, self.y, self.y

    def shares(self, state: State) -> tuple[Floats, Floats]:
        """For each row, the share of a step that it causes, and whether floats may differ."""
        if self._last[0] is not state.w:
            s, w = self.Z @ state.w, state.w
            tied = np.abs(s) <= NEAR * (self._sizes @ (np.abs(w) + self.reach))
            share = np.where(tied, self._on_line, s < 0)
            untouched = not state.rows and not w.any()
            if tied.any() and (untouched or (self._exact and is_binary(w))):
                tied[:] = False
            for i in np.flatnonzero(tied):  # Terms that cancel in any order leave no doubt.
                terms = (self.Z[i] * w).tolist()
                tied[i] = bool(sum(terms) or sum(terms[-1:] + terms[:-1]) or s[i] or len(terms) > 3)
            if self.convention.slip == "labels":  # y·(w·x) is 0 for every y = 0.
                share[self.y < 0] = 1
            if self.convention.slip == "correct":
                share = 1 - share if self.convention.order == "free" else np.ones(len(s))
            self._last, self._mistakes = (w, share, tied), int(np.count_nonzero(share[~tied]))
        return self._last[1:]

    def mistakes(self, state: State) -> int:
        """Those that no rounding can excuse."""
        self.shares(state)
        return self._mistakes

    def key(self, state: State) -> tuple[bytes, int]:
        return (np.round(state.w / (self.reach + (self.reach == 0)), 9) + 0).tobytes(), state.place

    def _updated(self, state: State, i: int, rounded: bool = False) -> Iterator[State]:
        share, doubtful = self.shares(state)
        place = (i + 1) % len(share) if self.convention.order == "cyclic" else 0
        for part in dict.fromkeys([share[i], 1.0] if doubtful[i] else [share[i]]):
            if part:
                by_floats = state.rounded or rounded or bool(part != share[i])
                yield State(state.w + part * self.steps[i], place, by_floats, (i,))

    def after_update(self, state: State, wrap: bool = True) -> Iterator[State]:
        """Without `wrap`, the end of the epoch is also a place to stop, with `place` −1."""
        share, doubtful = self.shares(state)
        if self.convention.batch:
            yield from self._after_batch(state)
            return
        rows, rounded = np.flatnonzero(share + doubtful), False
        later = rows[rows >= state.place].tolist()
        for i in later + rows[rows < state.place].tolist() * wrap:
            yield from self._updated(state, i, rounded)
            if self.convention.order != "free":
                if not doubtful[i]:
                    return
                rounded |= bool(share[i])
        if not wrap:
            yield state._replace(place=-1, rounded=state.rounded or rounded)

    def _after_batch(self, state: State) -> Iterator[State]:
        (share, doubtful), order = self.shares(state), self.convention.order
        doubts = np.flatnonzero(doubtful)[:MOST_DOUBTS].tolist()
        divisor = {"batch_decay": state.place + 1, "batch_mean": len(share)}.get(order, 1)
        for flipped in (c for k in range(len(doubts) + 1) for c in combinations(doubts, k)):
            parts = share.copy()
            parts[[*flipped]] = parts[[*flipped]] == 0
            if parts.any():
                w, rows = state.w + parts @ self.steps / divisor, np.flatnonzero(parts).tolist()
                place = state.place + (order == "batch_decay")
                yield State(w, place, state.rounded or bool(flipped), (*rows,))

    def after_visit(self, state: State) -> Iterator[State]:
        share, doubtful = self.shares(state)
        if self.convention.order == "free":
            yield from [state] * bool(((share == 0) + doubtful).any())
            yield from self.after_update(state)
            return
        i = state.place
        if not share[i] or doubtful[i]:
            rounded = state.rounded or bool(share[i])
            yield state._replace(place=(i + 1) % len(share), rounded=rounded)
        yield from self._updated(state, i)

    def after_epoch(self, state: State) -> Iterator[State]:
        """Of the cyclic order."""
        waiting, seen = [state], set()
        while waiting:
            for reached in [*self.after_update(waiting.pop(), wrap=False)]:
                if reached.place <= 0:
                    yield reached._replace(place=0)
                elif (key := self.key(reached)) not in seen:
                    seen.add(key)
                    waiting.append(reached)


def is_binary(values: Floats) -> bool:
    """Whether floats add and multiply such numbers without rounding."""
    return bool((np.abs(values) < 2**14).all() and not (values * 2**10 % 1).any())
