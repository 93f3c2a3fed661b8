"""The exact solver: the shortest weights that satisfy the constraints, or a proof that none do.

It minimises ‖v‖ subject to z·v ≥ b, where b is 1 for a strict constraint and 0 for a weak one.
Lawson and Hanson reduce this to non-negative least squares: minimise ‖Σ u·z‖² + (1 − Σ u·b)² over
u ≥ 0. At a minimum of zero, u is a Farkas certificate; otherwise v is a multiple of Σ u·z.
All arithmetic is on Python integers.
"""

import math
from fractions import Fraction
from time import perf_counter
from typing import NamedTuple

import numpy as np

from perce.learn.compiled import WORK_SHARE, Ints
from perce.learn.problem import SeparationProblem
from perce.learn.progress import report
from perce.learn.rational import Integers
from perce.learn.solver import OutOfTime

GUARANTEED_WORK = 5e8
"""Work that no deadline interrupts, so that a small problem is decided on a busy machine too."""
MAX_WORK = 5e10 * WORK_SHARE
"""The solver gives up here. Work counts products of 30-bit digits, of about a nanosecond each."""
MAX_BATCH_ENTRIES = 2_000_000


class WorkBudget:
    def __init__(self, deadline: float = math.inf) -> None:
        self._deadline = deadline
        self._work = 0.0

    def add_work(self, product_count: int, bits: int, other_bits: int) -> None:
        """Count products of integers of these lengths. Raises `OutOfTime` past either limit."""
        self._work += product_count * ((bits / 30 + 1) * (other_bits / 30 + 1) + 50)
        if self._work > GUARANTEED_WORK:
            report(None)
            if self._work > MAX_WORK or perf_counter() > self._deadline:
                raise OutOfTime


class Solution(NamedTuple):
    """On the numerators, z·weights ≥ level for each strict constraint, and ≥ 0 for the others."""

    weights: Integers
    level: int


class ActiveSet:
    """The constraints with a positive multiplier, and the inverse of their Gram matrix, which is
    kept in integers as `adjugate / determinant`."""

    def __init__(self, budget: WorkBudget) -> None:
        self.positions: list[int] = []
        self.adjugate: Integers = np.zeros((0, 0), object)
        self.determinant = 1
        self._budget = budget

    def _count_update(self) -> None:
        bits = self.determinant.bit_length()
        self._budget.add_work(4 * self.adjugate.size, bits, bits)

    def add(self, position: int, gram_column: Integers) -> None:
        self._count_update()
        border = gram_column[self.positions]
        product = self.adjugate @ border
        determinant = self.determinant * gram_column[position] - border @ product
        adjugate = np.empty((len(border) + 1, len(border) + 1), object)
        block = self.adjugate * determinant + np.outer(product, product)
        adjugate[:-1, :-1] = block // self.determinant
        adjugate[:-1, -1] = adjugate[-1, :-1] = -product
        adjugate[-1, -1] = self.determinant
        self.positions.append(position)
        self.adjugate = adjugate
        self.determinant = determinant

    def remove(self, index: int) -> None:
        self._count_update()
        column = self.adjugate[index]
        adjugate = (self.adjugate * column[index] - np.outer(column, column)) // self.determinant
        del self.positions[index]
        self.adjugate = np.delete(np.delete(adjugate, index, axis=0), index, axis=1)
        self.determinant = column[index]


class NonNegativeLeastSquares:
    """The problem on a working set of constraints, which can grow between two solves."""

    def __init__(self, problem: SeparationProblem, bias_gain: int, budget: WorkBudget) -> None:
        self._problem = problem
        self._bias_gain = bias_gain
        self._budget = budget
        self._active = ActiveSet(budget)
        self._indices: Ints = np.zeros(0, np.int64)

    def extend(self, indices: Ints) -> None:
        """Add constraints to the working set."""
        self._indices = np.append(self._indices, indices)
        self._exact, self._exact_indices = self._problem.get_exact_constraints(self._indices)
        self._exact.Z[:, -1] *= self._bias_gain
        self._bits = np.abs(self._exact.Z).max().bit_length()
        self._targets = self._problem.is_strict[self._indices].astype(np.int64).astype(object)
        self._gram_columns: dict[int, Integers] = {}

    def _get_gram_column(self, position: int) -> Integers:
        if position not in self._gram_columns:
            exact = self._exact
            self._budget.add_work(exact.Z.size, self._bits, self._bits)
            if exact.vector_count == 1:
                products = (exact.Z @ exact.Z[self._exact_indices[position]])[self._exact_indices]
            else:
                rows, true_classes, rivals = exact.get_classes(self._exact_indices)
                signs = np.zeros(exact.vector_count, np.int64)
                signs[[true_classes[position], rivals[position]]] = 1, -1
                overlaps = (signs[true_classes] - signs[rivals]).astype(object)
                products = (exact.Z @ exact.Z[rows[position]])[rows] * overlaps
            self._gram_columns[position] = products + self._targets * self._targets[position]
        return self._gram_columns[position]

    def _solve_active(self) -> Integers:
        """The least-squares multipliers of the active set, times its determinant."""
        return np.asarray(self._active.adjugate @ self._targets[self._active.positions])

    def _add_constraint(self, position: int, multipliers: Integers) -> Integers:
        """Add one constraint, then remove those whose multipliers would turn negative."""
        active = self._active
        current = [Fraction(value, active.determinant) for value in multipliers] + [Fraction(0)]
        active.add(position, self._get_gram_column(position))
        while (multipliers := self._solve_active()).min() <= 0:
            pairs = [
                (old, Fraction(new, active.determinant))
                for old, new in zip(current, multipliers, strict=True)
            ]
            step = min(old / (old - new) for old, new in pairs if new <= 0)
            current = [old + step * (new - old) for old, new in pairs]
            for index in reversed(range(len(current))):
                if current[index] == 0:
                    active.remove(index)
                    del current[index]
        return multipliers

    def solve(self) -> Solution | None:
        """The shortest weights for the working set, or None if it is infeasible."""
        active = self._active
        multipliers = self._solve_active()
        while True:
            bits = active.determinant.bit_length()
            self._budget.add_work(len(self._indices) * len(multipliers), bits, 2 * self._bits)
            gradient = self._targets * active.determinant
            for position, multiplier in zip(active.positions, multipliers, strict=True):
                gradient -= self._get_gram_column(position) * multiplier
            if gradient.max() <= 0:
                break
            multipliers = self._add_constraint(int(gradient.argmax()), multipliers)

        support, indices = self._problem.get_exact_constraints(self._indices[active.positions])
        self._budget.add_work(support.Z.size * support.vector_count, bits, self._bits)
        weights = support.get_coefficients(indices, multipliers) @ support.Z
        strict_total = self._targets[active.positions] @ multipliers
        # Farkas' lemma: Σ u·z = 0 with u ≥ 0, and u > 0 on a strict constraint.
        if strict_total > 0 and multipliers.min() >= 0 and not np.count_nonzero(weights):
            return None
        weights[:, -1] *= self._bias_gain**2
        return Solution(weights.ravel(), active.determinant - strict_total)


def solve_exactly(
    problem: SeparationProblem, start_indices: Ints, budget: WorkBudget, bias_gain: int = 1
) -> Solution | None:
    """The shortest weights that satisfy every constraint, or None if there are none.

    `start_indices` are constraints that are likely to be active. The bias counts towards the length
    divided by `bias_gain`. At least one constraint must be strict.
    """
    constraints = problem.constraints
    width = constraints.Z.shape[1]
    batch_size = min(20 + 2 * constraints.weight_count, MAX_BATCH_ENTRIES // width + 1)
    solver = NonNegativeLeastSquares(problem, bias_gain, budget)
    indices = np.union1d(start_indices[: 2 * batch_size], [problem.is_strict.argmax()])
    while True:
        solver.extend(indices)
        if (solution := solver.solve()) is None:
            return None
        # The float scores of all the rows, at about a hundredth of the cost of an integer product.
        budget.add_work(constraints.Z.size // 100, 0, 0)
        if not len(indices := problem.find_violations(*solution)[:batch_size]):
            return solution
