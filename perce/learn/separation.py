"""Decide whether any weights classify every row. Float solvers propose; only a proof decides."""

import math
from contextlib import suppress
from time import perf_counter

import numpy as np

from perce.learn import newton, solver
from perce.learn.certificate import prove_infeasible
from perce.learn.compiled import COMPILED, WORK_SHARE, Floats, Ints
from perce.learn.conditioning import Conditioning, RowSpace
from perce.learn.constraints import Constraints
from perce.learn.least_distance import WorkBudget, solve_exactly
from perce.learn.problem import SeparationProblem, convert_weights
from perce.learn.rows import Rows
from perce.learn.settings import Settings
from perce.learn.solver import OutOfTime, SolverError
from perce.learn.trainer import Trainer

MAX_EXACT_WEIGHTS = 12
"""Up to this many weights, the exact solver takes milliseconds."""
MAX_NARROW_WEIGHTS = 40
"""Up to this many weights, the linear programme is fast, and runs without a deadline."""
LP_ENTRIES_PER_SECOND = 400_000
"""About the largest linear programme that the solver can start on in a second."""
NEWTON_WORK_PER_SECOND = 2e9 if COMPILED else 2e7
"""Constraints × weights²."""
MAX_NEWTON_ENTRIES = 40_000_000
"""Constraints × weights."""
TRIAL_WORK, QUICK_TRIAL_WORK = 1_500_000_000, 300_000_000
"""Visits × weights, for a run that is only to find a separator."""

Proposal = Floats | newton.Support
"""An unproved answer: a separator, or constraints that seem infeasible."""


def get_batch_size(constraints: Constraints) -> int:
    """How many constraints a float solver is given at a time."""
    return min(200 + 4 * constraints.weight_count, constraints.count)


def get_evenly_spaced(count: int, sample_size: int) -> Ints:
    return np.unique(np.linspace(0, count - 1, min(sample_size, count)).astype(np.int64))


class ConditionedConstraints:
    """The constraints of some rows, in well-scaled coordinates of which there are at most as many
    as rows."""

    def __init__(self, problem: SeparationProblem, row_indices: Ints) -> None:
        self._matrix = problem.matrix
        self._conditioning = Conditioning(problem.matrix.get_floats(row_indices)[0])
        self._row_space = RowSpace(self._conditioning.Z)
        original = problem.constraints
        self.constraints = Constraints(
            self._row_space.Z, original.labels[row_indices], original.vector_count
        )

    def restore_weights(self, weights: Floats) -> Floats:
        weights = weights.reshape(self.constraints.vector_count, -1)
        weights = self._conditioning.restore_weights(self._row_space.restore_weights(weights))
        return (weights * self._matrix.scales if self._matrix.is_scaled else weights).ravel()


def is_separated_by_training(problem: SeparationProblem, rows: Rows, work: int) -> bool:
    """On wide rows, a perceptron run often finds a separator faster than a linear programme."""
    epochs = min(work // (rows.Z.size * rows.vectors) + 1, 2000)
    settings = Settings(max_epochs=epochs, max_steps=int(200_000 * WORK_SHARE))
    run = Trainer(rows, settings).run(1.0)
    return run.stop == "converged" and problem.is_separator(convert_weights(rows, run.w))


def check_lp_deadline(constraints: Constraints, count: int, deadline: float) -> None:
    entry_count = count * constraints.Z.shape[1] * min(constraints.vector_count, 2)
    if entry_count > (deadline - perf_counter()) * LP_ENTRIES_PER_SECOND:
        raise OutOfTime


def propose_by_lp(constraints: Constraints, deadline: float) -> Proposal:
    """Maximise t subject to z·v ≥ t and |v| ≤ 1. A `Support` from here has uniform multipliers.

    A few constraints decide the answer, so the programme starts from a sample and adds violators.
    """
    lengths = np.linalg.norm(constraints.Z, axis=1, keepdims=True)
    unit = constraints.with_rows(constraints.Z / np.where(lengths > 0, lengths, 1))
    batch_size = get_batch_size(unit)
    indices = get_evenly_spaced(unit.count, batch_size)
    while True:
        check_lp_deadline(unit, len(indices), deadline)
        values, columns = unit.get_entries(indices)
        ones = np.ones(len(indices), np.int64)
        try:
            weights = solver.minimise(
                np.append(np.zeros(unit.weight_count), -1.0),
                np.column_stack([-values, ones]),
                np.column_stack([columns, unit.weight_count * ones]),
                min(max(deadline - perf_counter(), 0), 1e9),
            )[:-1]
        except SolverError:
            break
        scores = unit.compute_scores(weights)
        violated = np.flatnonzero(scores <= 1e-13)
        if not len(violated):
            return weights
        if np.isin(violated, indices).any():
            break
        indices = np.append(indices, violated[np.argsort(scores[violated])[:batch_size]])
    return newton.Support(indices, np.ones(len(indices)))


def propose_on_all_rows(problem: SeparationProblem, deadline: float) -> Proposal:
    """By the linear programme, with multipliers from Newton's method where it finds them."""
    conditioned = ConditionedConstraints(problem, np.arange(len(problem.constraints.Z)))
    constraints = conditioned.constraints
    proposal = propose_by_lp(constraints, deadline)
    if not isinstance(proposal, newton.Support):
        return conditioned.restore_weights(proposal)
    if len(proposal.indices) * constraints.weight_count <= MAX_NEWTON_ENTRIES:
        with suppress(newton.Unsettled):
            refined = newton.propose(constraints.build_matrix(proposal.indices), deadline)
            if isinstance(refined, newton.Support):
                return refined._replace(indices=proposal.indices[refined.indices])
    return proposal


def propose_on_sample(problem: SeparationProblem, deadline: float) -> Proposal:
    """By Newton's method, on a sample that gains the rows that its separator misclassifies."""
    constraints = problem.constraints
    row_count, width = constraints.Z.shape
    sample_size = max(get_batch_size(constraints) // constraints.rival_count, 4 * width)
    row_indices = get_evenly_spaced(row_count, sample_size)
    while True:
        weight_count = constraints.vector_count * min(width, len(row_indices) + 1)
        entry_count = len(row_indices) * constraints.rival_count * weight_count
        max_work = (deadline - perf_counter()) * NEWTON_WORK_PER_SECOND
        if entry_count > MAX_NEWTON_ENTRIES or entry_count * weight_count > max_work:
            raise newton.Unsettled
        sample = ConditionedConstraints(problem, row_indices)
        proposal = newton.propose(sample.constraints.build_matrix(), deadline)
        if isinstance(proposal, newton.Support):
            return proposal._replace(indices=constraints.get_indices(row_indices)[proposal.indices])
        weights = sample.restore_weights(proposal)
        scores = constraints.compute_scores(weights).reshape(row_count, -1).min(axis=1)
        scores[row_indices] = np.inf
        if not (scores <= 1e-6).any():
            return weights
        added_count = min(sample_size // 2, np.count_nonzero(scores < 1))
        row_indices = np.append(row_indices, np.argsort(scores)[:added_count])


def decide_from_proposal(problem: SeparationProblem, proposal: Proposal, deadline: float) -> bool:
    """Prove the proposal, or else run the exact solver from it."""
    constraints = problem.constraints
    budget = WorkBudget(deadline)
    if isinstance(proposal, newton.Support):
        start_indices = proposal.indices
        newton_deadline = deadline if constraints.weight_count > MAX_NARROW_WEIGHTS else math.inf
        if constraints.weight_count > MAX_EXACT_WEIGHTS and prove_infeasible(
            problem, proposal, budget, newton_deadline
        ):
            return False
    elif problem.is_separator(proposal):
        return True
    else:
        start_indices = np.argsort(constraints.compute_scores(proposal))
    return solve_exactly(problem, start_indices, budget) is not None


def decide_wide(problem: SeparationProblem, rows: Rows, deadline: float) -> bool:
    """The fastest method first."""
    # Many classes make Newton's steps slow: seconds on the digits, which a run soon separates.
    if rows.many and COMPILED and is_separated_by_training(problem, rows, QUICK_TRIAL_WORK):
        return True
    with suppress(newton.Unsettled):
        return decide_from_proposal(problem, propose_on_sample(problem, deadline), deadline)
    if is_separated_by_training(problem, rows, TRIAL_WORK):
        return True
    check_lp_deadline(problem.constraints, get_batch_size(problem.constraints), deadline)
    return decide_from_proposal(problem, propose_on_all_rows(problem, deadline), deadline)


def decide_separability(problem: SeparationProblem, rows: Rows, seconds: float) -> bool | None:
    """The proved verdict on the problem of `rows`; None if the proof would take too long."""
    deadline = perf_counter() + seconds
    if not problem.is_strict.any():  # Zero weights tie on every row.
        return True
    if not rows.bias:
        zero_rows = np.flatnonzero(~problem.constraints.Z.any(axis=1))
        if problem.is_strict[problem.constraints.get_indices(zero_rows)].any():
            return False
    # Overflow can only spoil a proposal, which then fails its proof.
    with suppress(OutOfTime), np.errstate(all="ignore"):
        if problem.constraints.weight_count > MAX_NARROW_WEIGHTS:
            return decide_wide(problem, rows, deadline)
        return decide_from_proposal(problem, propose_on_all_rows(problem, math.inf), deadline)
    return None
