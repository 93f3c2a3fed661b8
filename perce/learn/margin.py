"""The largest margin, and the weights that reach it.

Few weights are solved exactly. For more, a float solution is accepted if a dual solution proves it
optimal to within `MARGIN_TOLERANCE`, and the exact solver takes over otherwise.
"""

import math
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perce.learn import newton
from perce.learn.compiled import Floats, Ints
from perce.learn.conditioning import Conditioning, RowSpace
from perce.learn.constraints import Constraints
from perce.learn.least_distance import WorkBudget, solve_exactly
from perce.learn.problem import UNDERFLOW_BOUND, SeparationProblem
from perce.learn.rounding import EPSILON
from perce.learn.separation import (
    MAX_EXACT_WEIGHTS,
    MAX_NARROW_WEIGHTS,
    MAX_NEWTON_ENTRIES,
    get_evenly_spaced,
    propose_by_lp,
)
from perce.learn.solver import OutOfTime
from perce.text import UserError

MARGIN_TOLERANCE = 1e-6
"""The largest relative gap between a reported margin and the proved upper bound."""
LARGE_FEATURE = 1e6
"""If most features exceed this, the problem without a bias is tried first."""
RIDGE = 1e-6
"""Relative to the metric's typical entry. It changes a length by about its square."""
MULTIPLIER_BITS = 512
"""The binary places of the multipliers during refinement."""
MAX_REFINEMENTS = 8
FREE_BIAS_BITS = 64
"""A bias that counts 2⁶⁴ times less than any feature could is free, to float precision."""


class Margin(NamedTuple):
    value: float
    weights: Floats
    """(vectors, features + 1), of length 1; a free bias is not part of the length."""


class FloatSolution(NamedTuple):
    weights: Floats
    active_indices: Ints
    multipliers: Floats


def compute_norm(values: Floats) -> float:
    """The Euclidean norm, without underflow or overflow."""
    return math.hypot(*values.ravel().tolist())


def find_margin(problem: SeparationProblem, is_bias_free: bool) -> Margin:
    """The best margin of a separable problem. With `is_bias_free`, that of the widest boundary."""
    constraints = problem.constraints
    start_indices = get_evenly_spaced(constraints.count, 20 + 2 * constraints.weight_count)
    for approximation in list_approximations(constraints, is_bias_free):
        with suppress(newton.Unsettled, np.linalg.LinAlgError), np.errstate(all="ignore"):
            solution = solve_in_floats(approximation, is_bias_free)
            if margin := verify_margin(problem, solution, is_bias_free):
                return margin
            start_indices = solution.active_indices
    with suppress(OutOfTime):
        if margin := find_exact_margin(problem, start_indices, is_bias_free):
            return margin
    raise UserError(
        "the margin cannot be computed accurately for {count:,} weights at this scale; "
        "centre and rescale the features",
        count=constraints.weight_count,
    )


def list_approximations(constraints: Constraints, is_bias_free: bool) -> list[Constraints]:
    """The problems to try in floats, in order."""
    Z = constraints.Z
    if constraints.weight_count <= MAX_EXACT_WEIGHTS:
        return []
    if is_bias_free or not Z[0, -1] or np.median(np.abs(Z).max(axis=0)) < LARGE_FEATURE:
        return [constraints]
    # Beside such features a bias is so costly that the best one is about zero, unless it is needed.
    return [constraints.with_rows(np.column_stack([Z[:, :-1], np.zeros(len(Z))])), constraints]


def find_exact_margin(
    problem: SeparationProblem, start_indices: Ints, is_bias_free: bool
) -> Margin | None:
    """None if there is no separator, or if the margin is too small for a float."""
    constraints = problem.constraints
    bias_gain = 1
    if is_bias_free:
        longest_row = np.abs(constraints.Z).max() * constraints.Z.shape[1]
        bias_gain = math.ceil(longest_row) << FREE_BIAS_BITS
    if (solution := solve_exactly(problem, start_indices, WorkBudget(), bias_gain)) is None:
        return None
    weights = solution.weights.reshape(constraints.vector_count, -1)
    measured = weights[:, :-1] if is_bias_free else weights
    largest = np.abs(measured).max()
    length = largest * Fraction(compute_norm((measured / largest).astype(np.float64)))
    value = float(solution.level / (problem.matrix.denominator * length))
    unit_weights = (weights * length.denominator / length.numerator).astype(np.float64)
    return Margin(value, unit_weights + 0.0) if value else None


def verify_margin(
    problem: SeparationProblem, solution: FloatSolution, is_bias_free: bool
) -> Margin | None:
    """The margin that the solution reaches, if its multipliers prove that none is much larger."""
    measured = slice(-1) if is_bias_free else slice(None)
    weights = solution.weights / np.abs(solution.weights).max()
    length = compute_norm(weights[:, measured])
    scores, errors = problem.bound_scores(weights.ravel())
    lower_bound = (scores - errors).min() / length
    dual = DualBound(problem, solution, is_bias_free)
    if not dual.is_below(lower_bound * (1 + MARGIN_TOLERANCE)):
        return None
    return Margin(float(scores.min() / length), weights / length + 0.0)


class DualBound:
    """No margin exceeds the length of a convex combination of the constraints.

    With a free bias, the combination must have no bias component, so each of the two classes is a
    group with half of the weight. Otherwise all the constraints are one group.
    """

    def __init__(
        self, problem: SeparationProblem, solution: FloatSolution, is_bias_free: bool
    ) -> None:
        self._problem = problem
        self._indices = solution.active_indices[solution.multipliers > 0]
        self._multipliers = solution.multipliers[solution.multipliers > 0]
        self._measured = slice(-1) if is_bias_free else slice(None)
        self._group_count = 2 if is_bias_free else 1
        self._groups = np.zeros(len(self._indices), np.int64)
        if is_bias_free:
            self._groups = problem.constraints.labels[self._indices]
        row_indices, self._positions = problem.constraints.split_indices(self._indices)
        self._active = problem.constraints.select_rows(row_indices)

    def is_below(self, limit: float) -> bool:
        totals = np.bincount(self._groups, self._multipliers, self._group_count)
        if not (totals.all() and np.isfinite(totals).all()):
            return False
        multipliers = self._multipliers / (self._group_count * totals[self._groups])
        return self._compute_float_bound(multipliers) <= limit or self._refine_multipliers(
            multipliers, limit
        )

    def _compute_float_bound(self, multipliers: Floats) -> float:
        Z = self._active.Z[:, self._measured]
        coefficients = self._active.get_coefficients(self._positions, multipliers)
        errors = (3 * len(multipliers) + 10) * EPSILON * (np.abs(coefficients) @ np.abs(Z))
        return compute_norm(np.abs(coefficients @ Z) + errors + UNDERFLOW_BOUND)

    def _refine_multipliers(self, start: Floats, limit: float) -> bool:
        """Iterative refinement with exact residuals, for features whose scales differ so much that
        the largest must cancel beyond float precision."""
        # A correction moves weight between a constraint and the largest of its group.
        largest = [np.argmax(start * (self._groups == k)) for k in range(self._group_count)]
        references = np.array(largest)[self._groups]
        others = np.flatnonzero(references != np.arange(len(start)))
        references = references[others]
        active = self._active.with_rows(self._active.Z[:, self._measured])
        if len(start) * active.weight_count > MAX_NEWTON_ENTRIES:
            return False
        matrix = active.build_matrix(self._positions)
        directions = (matrix[others] - matrix[references]).T
        # Householder QR is accurate in every feature if the largest entries come first.
        order = np.argsort(-np.abs(directions).max(axis=1, initial=0))
        pivots = np.argsort(-np.abs(directions[order[0]]))
        others, references = others[pivots], references[pivots]
        basis, triangle = np.linalg.qr(directions[np.ix_(order, pivots)])

        exact = self._problem.get_exact_constraints(self._indices)[0]
        multipliers = np.array([int(value * 2.0**MULTIPLIER_BITS) for value in start], object)
        total = 1 << MULTIPLIER_BITS
        for k, index in enumerate(largest):
            multipliers[index] += total // self._group_count - multipliers[self._groups == k].sum()
        for _iteration in range(MAX_REFINEMENTS):
            coefficients = exact.get_coefficients(self._positions, multipliers)
            numerators = coefficients @ exact.Z[:, self._measured]
            combination = (numerators / (total * self._problem.matrix.denominator)).ravel()
            if multipliers.min() >= 0 and compute_norm(combination) <= limit:
                return True
            correction = np.linalg.solve(triangle, -combination[order].astype(np.float64) @ basis)
            if not np.abs(correction).max(initial=0) < 1:
                break
            changes = np.array([int(value * 2.0**MULTIPLIER_BITS) for value in correction], object)
            multipliers[others] += changes
            np.subtract.at(multipliers, references, changes)
        return False


def solve_in_floats(constraints: Constraints, is_bias_free: bool) -> FloatSolution:
    """Raises `newton.Unsettled` if the float solvers find no solution."""
    row_space = RowSpace(constraints.Z)
    conditioning = Conditioning(row_space.Z)
    conditioned = constraints.with_rows(conditioning.Z)
    matrix = conditioned.build_matrix()
    metric = conditioning.restore_weights(np.eye(conditioning.Z.shape[1])).T
    has_bias = bool(constraints.Z[0, -1])
    metric = metric if has_bias and not is_bias_free else metric[:-1]
    metric = metric / np.abs(metric).max()
    # A direction that costs almost nothing would be filled with amplified rounding noise.
    ridge = RIDGE * np.median(np.abs(metric).max(axis=0)) * np.eye(metric.shape[1])
    triangle = np.linalg.qr(np.vstack([metric, ridge]), mode="r")
    metric = np.kron(np.eye(constraints.vector_count), triangle).astype(np.float64)
    if not np.isfinite(metric).all():
        raise newton.Unsettled
    solution = minimise_norm(matrix, metric, find_start(conditioned, matrix))
    weights = solution.weights.reshape(constraints.vector_count, -1)
    weights = row_space.restore_weights(conditioning.restore_weights(weights))
    weights[:, -1] *= has_bias
    return solution._replace(weights=weights)


def find_start(constraints: Constraints, matrix: Floats) -> Floats:
    """A float separator of the constraints, whose dense form is `matrix`."""
    if constraints.weight_count > MAX_NARROW_WEIGHTS and matrix.size <= MAX_NEWTON_ENTRIES:
        with suppress(newton.Unsettled):
            if not isinstance(proposal := newton.propose(matrix, math.inf), newton.Support):
                return proposal
    if isinstance(proposal := propose_by_lp(constraints, math.inf), newton.Support):
        raise newton.Unsettled
    return proposal


def minimise_norm(Z: Floats, M: Floats, v: Floats) -> FloatSolution:
    """Minimise ‖M·v‖ subject to Z·v ≥ 1, by the active-set method, from a separator v.

    Least-squares solvers square the condition number, which for the breast-cancer set is 10⁸
    already. Here every iterate separates.
    """
    v = v / (Z @ v).min()
    lengths = np.linalg.norm(Z, axis=1)
    active = [int((Z @ v).argmin())]
    if len(v) > MAX_NARROW_WEIGHTS and (start := find_warm_start(Z, M)):
        v, active = start[0], start[1].tolist()
    best_norm, best_iteration = math.inf, 0
    for iteration in range(1000 + 100 * len(v)):
        if (norm := float(np.linalg.norm(M @ v))) < best_norm * (1 - 1e-12):
            best_norm, best_iteration = norm, iteration
        if not math.isfinite(norm) or iteration > best_iteration + 50 + 2 * len(v):
            break  # Rounding noise has taken over from descent.
        null_space = np.linalg.svd(Z[active])[2][len(active) :].T
        move = null_space @ np.linalg.lstsq(M @ null_space, -(M @ v), rcond=1e-15)[0]
        decreases = -(Z @ move)
        blocking = np.flatnonzero(decreases > 1e-12 * lengths * np.linalg.norm(move))
        steps = np.maximum((Z @ v)[blocking] - 1, 0) / decreases[blocking]
        if len(steps) and steps.min() < 1:
            v = v + steps.min() * move
            active.append(int(blocking[steps.argmin()]))
            continue
        v = v + move
        multipliers = np.linalg.lstsq(Z[active].T, M.T @ (M @ v))[0]
        if multipliers.min() >= -1e-13 * np.abs(multipliers).max():
            return FloatSolution(v, np.array(active), multipliers)
        active.pop(int(multipliers.argmin()))
        if not active:
            break
    raise newton.Unsettled


def find_warm_start(Z: Floats, M: Floats) -> tuple[Floats, Ints] | None:
    """A separator with its active rows, to spare the active-set method one iteration for each."""
    for v, active in newton.supports(Z, M):
        if 0 < len(active) <= len(v) and (Z @ v).min() > 0.99:
            change, _residual, rank, _values = np.linalg.lstsq(Z[active], 1 - Z[active] @ v)
            if rank == len(active) and (Z @ (v + change)).min() >= 1 - 1e-9:
                return v + change, active
    return None
