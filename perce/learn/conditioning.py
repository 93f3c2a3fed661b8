"""Coordinates in which float solvers are accurate, whatever the units of the features."""

import numpy as np

from perce.learn.compiled import Floats, Ints

MAX_SPREAD_RATIO = 1e100
"""Conditioned values stay below this, so that their squares do not overflow."""


def get_median_indices(X: Floats) -> Ints:
    """The row of each column's upper median, with shape (1, columns)."""
    middle = len(X) // 2
    return np.argpartition(X.T, middle, axis=1)[:, middle][None]


def get_centre(Z: Floats) -> Floats:
    """A median of each feature of the signed rows; zeros if they have no bias."""
    X = Z[:, :-1] * Z[:, -1:]
    return np.take_along_axis(X, get_median_indices(X), axis=0).ravel()


class Conditioning:
    """Signed rows with each feature centred and divided by its median absolute deviation, which
    one outlier cannot dominate. Without a bias they are not centred."""

    def __init__(self, Z: Floats) -> None:
        self._centre = get_centre(Z)
        centred = Z[:, :-1] - Z[:, -1:] * self._centre
        deviations = np.abs(centred.T, order="C")
        deviations.sort(axis=1)
        zero_counts = (deviations == 0).sum(axis=1)
        middles = np.minimum((zero_counts + len(Z)) // 2, len(Z) - 1)
        spread = deviations[np.arange(len(deviations)), middles]
        spread = np.maximum(spread, deviations[:, -1] / MAX_SPREAD_RATIO)
        self._spread = np.where(spread > 0, spread, np.maximum(np.abs(self._centre), 1))
        self.Z = np.column_stack([centred / self._spread, Z[:, -1]])

    def restore_weights(self, weights: Floats) -> Floats:
        """From weights on `self.Z` to weights on the original rows, along the last axis."""
        normal = weights[..., :-1] / self._spread
        bias = weights[..., -1] - normal @ self._centre
        return np.concatenate([normal, bias[..., None]], axis=-1)


class RowSpace:
    """Signed rows in an orthonormal basis of the span of their features, if they have more features
    than there are rows. Lengths and scores are unchanged, and solvers need only rows² numbers."""

    def __init__(self, Z: Floats) -> None:
        self._basis: Floats | None = None
        self.Z = Z
        if Z.shape[1] - 1 > len(Z):
            # Householder QR is accurate in every feature if the largest come first.
            order = np.argsort(-np.abs(Z[:, :-1]).max(axis=0))
            basis, triangle = np.linalg.qr(Z.T[order])
            self._basis = basis[np.argsort(order)]
            self.Z = np.column_stack([triangle.T, Z[:, -1]])

    def restore_weights(self, weights: Floats) -> Floats:
        """From weights on `self.Z` to weights on the original rows, along the last axis."""
        if self._basis is None:
            return weights
        return np.concatenate([weights[..., :-1] @ self._basis.T, weights[..., -1:]], axis=-1)
