"""Separability and margins in `Fraction`s, by methods that share nothing with perce's solvers."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import numpy as np


def is_feasible(matrix, targets):
    """Whether some v has matrix·v ≥ targets, for targets ≥ 0: phase one of the simplex method."""
    count = len(matrix)
    tableau = [
        [*map(Fraction, row), *(-Fraction(value) for value in row)]
        + [Fraction(-(k == i)) for k in range(count)]
        + [Fraction(target)]
        for i, (row, target) in enumerate(zip(matrix, targets, strict=True))
    ]
    column_count = len(tableau[0]) - 1
    basis = [column_count + i for i in range(count)]
    gains = [sum(column) for column in zip(*tableau, strict=True)]
    while (entering := next((j for j in range(column_count) if gains[j] > 0), None)) is not None:
        candidates = [i for i in range(count) if tableau[i][entering] > 0]
        leaving = min(candidates, key=lambda i: (tableau[i][-1] / tableau[i][entering], basis[i]))
        pivot_row = [value / tableau[leaving][entering] for value in tableau[leaving]]
        for row in (*tableau, gains):
            if factor := row[entering]:
                row[:] = [a - factor * b if b else a for a, b in zip(row, pivot_row, strict=True)]
        tableau[leaving], basis[leaving] = pivot_row, entering
    return gains[-1] == 0


def is_separable(X, labels, class_count=2, bias=True, on_line="mistake"):
    """For exact rows and class indices. With more than two classes, it is about argmax."""
    matrix, targets = [], []
    for x, label in zip(X, labels, strict=True):
        row = [*x, int(bias)]
        for rival in set(range(class_count)) - {label}:
            signs = [(k == label) - (k == rival) for k in range(1, class_count)]
            matrix.append([sign * value for sign in signs for value in row])
            wins_tie = label > rival if on_line == "positive" else label < rival
            targets.append(int(on_line == "mistake" or not wins_tie))
    return is_feasible(matrix, targets)


def solve_exactly(matrix, values):
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for k in range(len(rows)):
        if rows[k][k] == 0:  # A Gram matrix has a zero pivot only when it is singular.
            return None
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for other in set(range(len(rows))) - {k}:
            rows[other] = [
                a - rows[other][k] * b for a, b in zip(rows[other], rows[k], strict=True)
            ]
    return [row[-1] for row in rows]


def find_best_margin(Z):
    """The largest min(Z·w) over unit w, or None: try every set of rows as the support."""
    for count in range(1, Z.shape[1] + 1):
        for support in map(np.array, combinations(Z, count)):
            alpha = solve_exactly(support @ support.T, [Fraction(1)] * count)
            if alpha and min(alpha) >= 0 and min(Z @ (w := np.array(alpha) @ support)) >= 1:
                squared_norm = w @ w
                return float((Decimal(squared_norm.denominator) / squared_norm.numerator).sqrt())
    return None


def find_margin(X, y, bias=True):
    """Novikoff's γ. Labels above zero are the positive class."""
    rows = np.array([[*map(Fraction, x), Fraction(bias)] for x in X])
    return find_best_margin(rows * np.where(np.array(y) > 0, 1, -1).astype(object)[:, None])


def find_widest_margin(X, y):
    """Half of the distance between the two classes' convex hulls."""
    rows, is_positive = np.array([[*map(Fraction, x)] for x in X]), np.array(y) > 0
    pairs = product(rows[is_positive], rows[~is_positive])
    return find_best_margin(np.array([(a - b) / 2 for a, b in pairs]))
