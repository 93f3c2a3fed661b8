"""Prove from approximate multipliers that constraints are infeasible, where exact ones are slow.

Let A hold the constraints, each times a positive multiplier, and let r be the sum of its rows. If
A·v ≥ 0, then σ·‖v‖ ≤ ‖A·v‖₂ ≤ ‖A·v‖₁ = r·v ≤ ‖r‖·‖v‖, where σ is A's least singular value. So
‖r‖ < σ proves that v = 0, and that exact Farkas multipliers exist near the approximate ones. Both
sides are bounded with every rounding error. Columns that make σ vanish are removed in integers.
"""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np

from perce.learn import newton
from perce.learn.compiled import Floats, Ints
from perce.learn.conditioning import get_centre, get_median_indices
from perce.learn.least_distance import WorkBudget
from perce.learn.problem import UNDERFLOW_BOUND, SeparationProblem
from perce.learn.rational import Integers
from perce.learn.rounding import EPSILON

MAX_ROUNDS = 4
DEPENDENCE_TOLERANCE = 1e-7
"""A unit column is dependent if its squared distance from the span of the others is smaller."""
COEFFICIENT_BITS = 62


def is_enclosed(matrix: Floats, errors: Floats, multipliers: Floats) -> bool:
    """Whether ‖r‖ < σ for every matrix within `errors` of this one, which has no zero column."""
    row_count, column_count = matrix.shape
    if row_count <= column_count:
        return False
    factors = multipliers[:, None] / multipliers.max()
    A = matrix * factors
    column_abs_max = np.abs(A).max(axis=0, initial=UNDERFLOW_BOUND)
    A /= column_abs_max
    errors = (errors * factors + UNDERFLOW_BOUND) / column_abs_max + 4 * EPSILON * np.abs(A)
    sum_errors = row_count * EPSILON * np.abs(A).sum(axis=0) + errors.sum(axis=0)
    residual = np.linalg.norm(np.abs(A.sum(axis=0)) + sum_errors)
    required_sigma = 2 * (residual + np.linalg.norm(errors))
    # If Cholesky succeeds after this shift, the exact Gram matrix has no smaller eigenvalue than
    # required_sigma²: the shift exceeds the backward errors of the product and the factorisation.
    gram = A.T @ A
    shift = required_sigma**2 + 2 * (row_count + column_count + 2) * EPSILON * gram.trace()
    if not math.isfinite(shift):
        return False
    gram[np.diag_indices(column_count)] -= shift
    try:
        return bool(np.isfinite(np.linalg.cholesky(gram)).all())
    except np.linalg.LinAlgError:
        return False


def count_free_weights(problem: SeparationProblem) -> int:
    """Adding one vector to every class's weights changes nothing, so the last class's are zero."""
    return problem.constraints.rival_count * int(problem.constraints.Z.shape[1])


def is_enclosed_in_floats(problem: SeparationProblem, indices: Ints, multipliers: Floats) -> bool:
    row_indices, positions = problem.constraints.split_indices(indices)
    sample = problem.constraints.select_rows(row_indices)
    Z, relative_error = problem.matrix.get_floats(row_indices)
    centred = Z - Z[:, -1:] * np.append(get_centre(Z), 0)
    # Equal floats in a column stand for equal numbers, so a zero here is exact.
    errors = relative_error * (np.abs(Z) + np.abs(Z - centred)) + EPSILON * np.abs(centred)
    errors = np.where(centred == 0, 0, errors + UNDERFLOW_BOUND)
    matrix = sample.with_rows(centred).build_matrix(positions)
    errors = np.abs(sample.with_rows(errors).build_matrix(positions))
    columns = np.flatnonzero(matrix[:, : count_free_weights(problem)].any(axis=0))
    return is_enclosed(matrix[:, columns], errors[:, columns], multipliers)


def build_integer_matrix(problem: SeparationProblem, indices: Ints) -> Integers:
    """These constraints with each feature centred on one of its values."""
    exact, positions = problem.get_exact_constraints(indices)
    Z = problem.constraints.Z[problem.constraints.split_indices(indices)[0]]
    signs = Z[:, -1:].astype(np.int64).astype(object)
    medians = get_median_indices(Z[:, :-1] * Z[:, -1:])
    exact.Z[:, :-1] -= signs * np.take_along_axis(exact.Z[:, :-1] * signs, medians, axis=0)
    return exact.build_matrix(positions)[:, : count_free_weights(problem)]


def reduce_columns(integers: Integers) -> Integers:
    """Without zero columns, and with each other column divided by its greatest common divisor."""
    divisors = np.array([math.gcd(*column) for column in integers.T], object)
    return np.asarray(integers[:, divisors != 0] // divisors[divisors != 0])


def convert_to_floats(integers: Integers) -> tuple[Floats, Integers]:
    """Each column over its largest absolute value, correctly rounded; and those values."""
    column_abs_max = np.abs(integers).max(axis=0)
    return (integers / column_abs_max).astype(np.float64), column_abs_max


def find_independent_columns(matrix: Floats) -> list[int]:
    """By Cholesky factorisation of the Gram matrix, with pivoting."""
    unit = matrix / np.linalg.norm(matrix, axis=0)
    gram = unit.T @ unit
    factor = np.zeros_like(gram)
    distances = gram.diagonal().copy()
    pivots: list[int] = []
    while distances[pivot := int(distances.argmax())] > DEPENDENCE_TOLERANCE:
        rank = len(pivots)
        factor[rank] = (gram[pivot] - factor[:rank, pivot] @ factor[:rank]) / distances[
            pivot
        ] ** 0.5
        distances -= factor[rank] ** 2
        pivots.append(pivot)
    return pivots


def subtract_combination(column: Integers, others: Integers, ratios: list[Fraction]) -> Integers:
    """A positive multiple of column − others·ratios."""
    denominator = math.lcm(*(ratio.denominator for ratio in ratios))
    factors = np.array([int(ratio * denominator) for ratio in ratios], object)
    return np.asarray(column * denominator - others[:, factors != 0] @ factors[factors != 0])


def eliminate_dependence(integers: Integers, budget: WorkBudget) -> Integers:
    """Columns with the same span, in which each nearly dependent one is replaced by its residual.

    The residual is zero for a copy, a sum or a one-hot group, whose ratios are simple fractions.
    """
    matrix, column_abs_max = convert_to_floats(integers)
    independent = find_independent_columns(matrix)
    dependent = np.setdiff1d(np.arange(matrix.shape[1]), independent)
    solutions = np.linalg.lstsq(matrix[:, independent], matrix[:, dependent])[0]
    basis = integers[:, independent]
    result = integers.copy()
    for index, solution in zip(dependent, solutions.T, strict=True):
        ratios = [
            Fraction(value) * column_abs_max[index] / largest
            for value, largest in zip(solution, column_abs_max[independent], strict=True)
        ]
        simple_ratios = [
            ratio.limit_denominator(10_000) if abs(value) > 1e-10 else Fraction(0)
            for value, ratio in zip(solution, ratios, strict=True)
        ]
        bits = column_abs_max.max().bit_length()
        budget.add_work(len(basis) * sum(map(bool, simple_ratios)), bits, COEFFICIENT_BITS)
        result[:, index] = subtract_combination(integers[:, index], basis, simple_ratios)
        if np.count_nonzero(result[:, index]):
            budget.add_work(basis.size, bits, bits + COEFFICIENT_BITS)
            grid = 1 << bits + COEFFICIENT_BITS
            ratios = [Fraction(round(ratio * grid), grid) for ratio in ratios]
            result[:, index] = subtract_combination(integers[:, index], basis, ratios)
    return reduce_columns(result)


def is_enclosed_after_elimination(
    problem: SeparationProblem, indices: Ints, budget: WorkBudget, deadline: float
) -> bool:
    """Alternate between removing dependent columns and dropping rows with no multiplier."""
    integers = reduce_columns(build_integer_matrix(problem, indices))
    for _round in range(MAX_ROUNDS):
        if not 0 < integers.shape[1] <= 2 * len(integers):
            return False
        integers = eliminate_dependence(integers, budget)
        with suppress(newton.Unsettled):
            proposal = newton.propose(convert_to_floats(integers)[0], deadline)
            if not isinstance(proposal, newton.Support):
                return False
            indices = indices[proposal.indices]
            integers = reduce_columns(integers[proposal.indices])
            if not problem.is_strict[indices].any() or not integers.size:
                return False
            matrix = convert_to_floats(integers)[0]
            if is_enclosed(matrix, EPSILON * np.abs(matrix), proposal.multipliers):
                return True
    return False


def prove_infeasible(
    problem: SeparationProblem, support: newton.Support, budget: WorkBudget, deadline: float
) -> bool:
    """True if the constraints of `support` provably have no solution. False proves nothing."""
    indices = support.indices
    if not problem.is_strict[indices].any():
        return False
    Z = problem.constraints.Z[problem.constraints.split_indices(indices)[0]]
    if np.count_nonzero(Z.any(axis=0)) > 2 * len(indices):
        return False  # σ is zero, and the exact solver is fast on so few constraints.
    if is_enclosed_in_floats(problem, indices, support.multipliers):
        return True
    return is_enclosed_after_elimination(problem, indices, budget, deadline)
