"""Kernels, which say how alike two rows are, and the sums of them that a kernel run scores with."""

import math
import os
import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints, compiled, inner
from perce.learn.elementwise import each, larger, pick, total
from perce.learn.exact import Decimals
from perce.learn.plan import Plan
from perce.learn.rivals import NOBODY, part
from perce.learn.rounding import EPSILON, ERROR, VALUE, settled, under_tie_rule

KERNELS = ("rbf", "polynomial")
MAX_GRAM_ROWS = 3000
"""The Gram matrix holds rows² numbers: 72 MB at this limit."""
GRAM_TURNS = threading.BoundedSemaphore(min(os.cpu_count() or 1, 8))
"""Held while a Gram matrix exists. More of them than cores would only cost memory."""


NEAR_ONE = 1e-3
"""A kernel whose values are all about this near to 1 is shifted."""


class Kernel(NamedTuple):
    """(a·b + 1)^degree, or with degree 0, exp(−gamma·‖a − b‖²)."""

    degree: int
    gamma: float
    is_shifted: bool = False
    """If true, the values are K − 1, and Σ α is added to the bias. In small units, K itself would
    round to 1."""


def fit_kernel(kernel: Kernel, X: Floats) -> Kernel:
    """Return `kernel`, shifted if its values on the rows X are all near 1."""
    if kernel.degree:
        deviation = kernel.degree * np.vecdot(X, X).max()
    else:
        deviation = kernel.gamma * np.square(np.ptp(X, axis=0)).sum()
    return kernel._replace(is_shifted=bool(deviation < NEAR_ONE))


@inner
def apply_kernel(kernel: Kernel, argument: Any) -> Any:
    """The kernel's value, from a·b or from ‖a − b‖²."""
    if not kernel.degree:
        exponent = -kernel.gamma * argument
        return np.expm1(exponent) if kernel.is_shifted else np.exp(exponent)
    if not kernel.is_shifted:
        return (argument + 1) ** kernel.degree
    value = argument
    for _power in range(1, kernel.degree):
        value = value * (argument + 1) + argument
    return value


@inner
def compare(kernel: Kernel, a: Floats, columns: Floats, out: Floats) -> None:
    """K(a, b) for every row b, whose features are `columns`."""
    for k in each(len(out)):
        out[k] = 0.0
    for j in range(len(a)):
        # K − 1 would show the rounding of a change of units, as between 3 * 0.1 and 0.3.
        noise = 2 * EPSILON * abs(a[j]) if kernel.is_shifted else 0.0
        for k in each(len(out)):
            if kernel.degree:
                out[k] += a[j] * columns[j, k]
            else:
                difference = a[j] - columns[j, k]
                out[k] += pick(abs(difference) > noise, difference, 0.0) ** 2
    for k in each(len(out)):
        out[k] = apply_kernel(kernel, out[k])


def compute_kernel_norms(kernel: Kernel, X: Floats) -> Floats:
    """√K(x, x) for a polynomial kernel. The product of two bounds the terms that K(a, b) sums."""
    return np.asarray(np.sqrt(apply_kernel(kernel, np.vecdot(X, X))))


def add_shift_to_bias(kernel: Kernel, w: Floats, error: Floats) -> tuple[Floats, Floats]:
    """Convert (…, rows + 1) weights and their error bounds to those on the values of `kernel`."""
    if not kernel.is_shifted:
        return w, error
    alpha_sum, sum_error = w[..., :-1].sum(axis=-1), error[..., :-1].sum(axis=-1)
    has_cancelled = np.abs(alpha_sum) <= sum_error
    w, error = w.copy(), error.copy()
    w[..., -1] += np.where(has_cancelled, 0.0, alpha_sum)
    error[..., -1] += np.where(has_cancelled, 0.0, sum_error)
    return w, error


def widen_bias_error(kernel: Kernel, error: Floats, support: Floats, X: Floats) -> Floats:
    """Add to the bias's error bound what cancellation within K(x, support) can cost on rows X."""
    error, largest_norm = error.copy(), compute_kernel_norms(kernel, X).max()
    error[..., -1] += error[..., :-1] @ compute_kernel_norms(kernel, support) * largest_norm
    return error


def evaluate_polynomial_exactly(kernel: Kernel, A: Decimals, B: Decimals) -> Decimals:
    """K(a, b), unshifted, for every row of A and of B, under the current decimal context."""
    return np.asarray((A @ B.T + 1) ** kernel.degree)


@compiled
def similarity(kernel: Kernel, A: Floats, columns: Floats) -> Floats:
    out = np.empty((len(A), columns.shape[1]))
    for i in range(len(A)):
        compare(kernel, A[i], columns, out[i])
    return out


class Gram(NamedTuple):
    """K(x_i, x_k). Row i is worked out when row i first causes a step.

    For each weight vector, a state holds every row's Σ α·K, with α signed, and then b.
    """

    kernel: Kernel
    X: Floats
    columns: Floats
    labels: Ints
    constant: float
    """What a step of 1 adds to the last sum: 1 for a bias, and 1 for a shifted kernel."""
    norms: Floats
    """`compute_kernel_norms`, in an exact run; otherwise empty."""
    values: Floats
    known: NDArray[np.bool_]


def empty_gram(kernel: Kernel, X: Floats, labels: Ints, bias: bool, plan: Plan) -> Gram:
    values, known = np.empty((len(X), len(X))), np.zeros(len(X), bool)
    norms = compute_kernel_norms(kernel, X) if plan.exact else np.empty(0)
    constant = float(bias) + kernel.is_shifted
    return Gram(kernel, X, X.T.copy(), labels, constant, norms, values, known)


@inner
def add_kernel_terms(gram: Gram, state: Floats, vector: int, i: int, c: float, plan: Plan) -> None:
    """α_i += c and b += c. Each sum's error bound is a share of the size of its terms."""
    row, width = gram.values[i], len(gram.X) + 1
    sums, error = part(state[VALUE], vector, width), part(state[ERROR], vector, width)
    if not gram.known[i]:
        compare(gram.kernel, gram.X[i], gram.columns, row)
        gram.known[i] = True
    sizes, error_factor = row, abs(c) * plan.rounding
    if plan.exact:
        sizes, error_factor = gram.norms, error_factor * gram.norms[i]
    for k in each(len(row)):
        sums[k] += c * row[k]
        error[k] += error_factor * abs(sizes[k])
    sums[-1] += c * gram.constant
    error[-1] += abs(c) * plan.rounding * gram.constant


@inner
def kernel_sum(gram: Gram, state: Floats, vector: int, i: Any) -> tuple[Any, Any]:
    """Row i's score, and its error bound."""
    width = len(gram.X) + 1
    sums, error = part(state[VALUE], vector, width), part(state[ERROR], vector, width)
    # A bias that has cancelled is exactly 0, and leaves the decision to terms however small.
    if abs(sums[-1]) > error[-1]:
        return sums[i] + sums[-1], error[i] + error[-1]
    return sums[i], error[i]


@inner
def kernel_lead(gram: Gram, state: Floats, i: Any, plan: Plan) -> tuple[Any, Any]:
    """Row i's s, and its best rival. s is NaN where only exact arithmetic can tell."""
    own, vectors = gram.labels[i], state.shape[1] // (len(gram.X) + 1)
    if vectors == 1:
        (s, doubt), y = kernel_sum(gram, state, 0, i), 2.0 * own - 1
        return under_tie_rule(settled(y * s, doubt, 0.0, plan), y, plan), NOBODY
    rival, top, top_doubt, mine, my_doubt = NOBODY, -math.inf, 0.0, 0.0, 0.0
    is_undecided, max_error_bound = False, 0.0
    for k in range(vectors):
        s, doubt = kernel_sum(gram, state, k, i)
        mine, my_doubt = pick(k == own, s, mine), pick(k == own, doubt, my_doubt)
        gap = pick(k == own, 0.0, settled(s - top, doubt + top_doubt, 0.0, plan))
        ahead, is_undecided = gap > 0, is_undecided | np.isnan(gap)
        rival, top = pick(ahead, k, rival), pick(ahead, s, top)
        top_doubt, max_error_bound = pick(ahead, doubt, top_doubt), larger(max_error_bound, doubt)
    lead = settled(mine - top, my_doubt + top_doubt, 0.0, plan)
    # The choice of rival matters only to a row that does not clearly lead.
    is_undecided = is_undecided & (mine - top <= my_doubt + 3 * max_error_bound)
    lead = pick(is_undecided, math.nan, lead)
    return under_tie_rule(lead, own - rival, plan), rival


@compiled
def kernel_errors(gram: Gram, state: Floats, plan: Plan) -> int:
    """A negative count asks for exact arithmetic."""
    errors = 0
    for i in each(len(gram.X)):
        s = kernel_lead(gram, state, i, plan)[0]
        errors += total(s <= 0) - 2 * len(gram.X) * total(np.isnan(s))
    return errors


@compiled
def replay_kernel_errors(
    gram: Gram,
    picked: Ints,
    gains: Ints,
    loses: Ints,
    c: Floats,
    steps: Ints,
    vectors: int,
    plan: Plan,
) -> Ints:
    """The errors after each of these steps, which are in order."""
    errors, state = np.zeros(len(steps), np.int64), np.zeros((2, vectors * (len(gram.X) + 1)))
    gained, done = np.zeros((vectors + 1, len(gram.X))), 0
    for place in range(len(steps)):
        for step in range(done, steps[place]):
            gained[gains[step], picked[step]] += c[step]
            gained[loses[step], picked[step]] -= c[step]
        for step in range(done, steps[place]):
            i = picked[step]
            for vector in (gains[step], loses[step]):
                if vector != NOBODY and gained[vector, i]:
                    add_kernel_terms(gram, state, vector, i, gained[vector, i], plan)
                    gained[vector, i] = 0
        errors[place], done = kernel_errors(gram, state, plan), steps[place]
    return errors
