"""Linear programmes. SciPy's HiGHS solves them, and the static site puts its own in its place."""

from typing import Any

import numpy as np

from perce.learn.compiled import Floats, Ints

TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class OutOfTime(Exception):
    """A solver reached its deadline or its work limit."""


class SolverError(Exception):
    """HiGHS ended without a solution."""


def undecided(status: str) -> SolverError:
    return SolverError(f"HiGHS ended with status {status!r}")


def minimise(cost: Floats, values: Floats, columns: Ints, seconds: float) -> Floats:
    """The v that minimises cost·v, subject to A·v ≤ 0 and |v| ≤ 1.

    Row i of A is zero but for `values[i]` at `columns[i]`.
    """
    from scipy.optimize import linprog  # Slow to import, and a run that converged never needs it.
    from scipy.sparse import csr_array

    starts = np.arange(len(values) + 1) * values.shape[1]
    matrix: Any = csr_array((values.ravel(), columns.ravel(), starts), (len(values), len(cost)))
    matrix.eliminate_zeros()
    options: Any = TOLERANCES | {"time_limit": seconds}
    result = linprog(cost, matrix, np.zeros(len(values)), bounds=(-1, 1), options=options)
    if result.status == 1:
        raise OutOfTime
    if result.x is None:
        raise undecided(result.message)
    return np.asarray(result.x)
