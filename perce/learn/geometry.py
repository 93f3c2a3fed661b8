"""What the data allows, whatever any run did: separability, margins and Novikoff's bound."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from perce.learn.compiled import Floats
from perce.learn.margin import Margin, find_margin
from perce.learn.problem import SeparationProblem, convert_weights
from perce.learn.rational import RationalMatrix
from perce.learn.rows import Rows
from perce.learn.separation import decide_separability
from perce.text import UserError

VERDICTS: dict[bytes, bool] = {}
"""Proved verdicts by a digest of the problem, since a new rate or start asks the same question."""
MAX_CACHED_VERDICTS = 10_000


class Analysis:
    """Each figure is worked out when first asked for; those that need a separator may be None.

    With three or more classes they are about argmax, whose weights have a row for each class.
    Without a bias they are about boundaries through the origin.
    """

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._verdict: bool | None = None

    @property
    def separable(self) -> bool | None:
        """True or False only with a proof; None if the exact solver reached its work limit."""
        return self.separable_within(math.inf)

    def separable_within(self, seconds: float) -> bool | None:
        """None if the proof would need longer. Small problems are decided in any case."""
        if self._verdict is None:
            self._verdict = check_separable(self._rows, seconds)
        return self._verdict

    @cached_property
    def radius(self) -> float:
        """R: the length of the longest update at ρ = 1. Of two classes, that is the longest row,
        with its 1 appended. With more, two weight vectors move, so it is √2 times that."""
        Z = self._rows.Z
        exponent = math.frexp(max(Z.max(), -Z.min()))[1]
        scaled = np.ldexp(Z, -exponent)  # Squares of tiny values would underflow.
        longest = math.ldexp(math.sqrt(np.vecdot(scaled, scaled).max()), exponent)
        return longest * math.sqrt(1 + self._rows.many)

    @cached_property
    def critical_rate(self) -> float:
        """2/λ, where λ is the largest eigenvalue of Σ x·xᵀ. Above it, batch Adaline diverges."""
        return compute_rate_limit(self._rows.Z, is_batch=True)

    def rate_limit(self, batch: bool) -> float:
        return self.critical_rate if batch else compute_rate_limit(self._rows.Z, is_batch=False)

    @property
    def margin(self) -> float | None:
        """Novikoff's γ: the best margin through the origin, on rows with a 1 appended."""
        return None if self._novikoff is None else self._novikoff.value

    @property
    def direction(self) -> Floats | None:
        """w*: the unit weights, bias included, that reach γ."""
        if self._novikoff is None:
            return None
        return self._novikoff.weights if self._rows.many else self._novikoff.weights[0]

    @property
    def bound(self) -> float | None:
        """(R/γ)²: the most steps that the online rule can take from zero; inf if it overflows."""
        if self.margin is None:
            return None
        ratio = self.radius / self.margin
        return ratio * ratio

    @property
    def widest(self) -> Floats | None:
        """The line furthest from both classes, as a support vector machine finds it.

        None for more than two classes, and for one class with a bias.
        """
        return None if self._widest is None else self._widest.weights[0]

    @property
    def widest_margin(self) -> float | None:
        """The distance from `widest` to the nearest row. It is not γ, and gives no bound."""
        return None if self._widest is None else self._widest.value

    @cached_property
    def _novikoff(self) -> Margin | None:
        return self._find_margin(is_bias_free=False)

    @cached_property
    def _widest(self) -> Margin | None:
        rows = self._rows
        if rows.many or (rows.bias and rows.labels.min() == rows.labels.max()):
            return None
        return self._find_margin(is_bias_free=True) if rows.bias else self._novikoff

    def _find_margin(self, is_bias_free: bool) -> Margin | None:
        """Margins are lengths in the space where the rule works, so they use `rows.Z`."""
        rows = self._rows
        if (separable := self.separable) is None:
            raise UserError("the margin is unknown, because separability could not be decided")
        if not separable:
            return None
        scales = np.zeros_like(rows.scales) if rows.scaling else rows.scales
        problem = SeparationProblem(RationalMatrix(rows.Z, scales), rows)
        return find_margin(problem, is_bias_free)

    def __repr__(self) -> str:
        text = f"separable={(separable := self.separable)}, radius={self.radius}"
        if separable is not None:
            text += f", margin={self.margin}, bound={self.bound}"
        return f"Analysis({text})"


def check_separable(
    rows: Rows, seconds: float, on_line: float = 0.0, candidate: Floats | None = None
) -> bool | None:
    """Whether some weights classify every row under the tie rule `on_line`; None if undecided.

    `candidate` holds weights on `rows.Z` that are likely to be a separator.
    """
    problem = SeparationProblem.from_rows(rows, on_line)
    if candidate is not None and problem.is_separator(convert_weights(rows, candidate)):
        return True
    digest = problem.compute_digest()
    if (verdict := VERDICTS.get(digest)) is not None:
        return verdict
    if (verdict := decide_separability(problem, rows, seconds)) is not None:
        if len(VERDICTS) >= MAX_CACHED_VERDICTS:
            VERDICTS.clear()
        VERDICTS[digest] = verdict
    return verdict


def compute_rate_limit(Z: Floats, is_batch: bool) -> float:
    """Return a rate below which Adaline cannot diverge on the rows Z.

    Row by row, that is 2/‖x‖² for the longest row: above it, a step on that row makes the row's
    own error larger.
    """
    if is_batch:
        largest = float(np.linalg.eigvalsh(Z.T @ Z if len(Z) > Z.shape[1] else Z @ Z.T)[-1])
    else:
        largest = float(np.vecdot(Z, Z).max())
    return 2 / largest if largest > 0 else math.inf


def analyse(X: ArrayLike, y: ArrayLike, bias: bool = True) -> Analysis:
    """Whether a line separates the classes, and how many steps that could take.

    >>> round(analyse([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).bound)
    117
    """
    return Analysis(Rows(X, y, bias=bool(bias)))
