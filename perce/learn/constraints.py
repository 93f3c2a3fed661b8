"""The linear inequalities that weights must satisfy to classify every row correctly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.learn.compiled import Floats, Ints

CHUNK_SIZE = 1_000_000
"""The most entries of Z whose absolute values are held at once."""


class Constraints:
    """Inequalities z·v > 0 on the weights v.

    Two classes have one z per row. More have one per row and rival class, with x at the row's
    class and −x at the rival's (Kesler's construction). `Z` holds floats or Python integers.
    """

    def __init__(self, Z: NDArray[Any], labels: Ints, vector_count: int) -> None:
        self.Z = Z
        self.labels = labels
        self.vector_count = vector_count
        self.rival_count = max(vector_count - 1, 1)
        self.weight_count: int = vector_count * Z.shape[1]
        self.count = len(Z) * self.rival_count

    def with_rows(self, Z: NDArray[Any]) -> Constraints:
        """The same constraints on a transformed `Z`."""
        return Constraints(Z, self.labels, self.vector_count)

    def select_rows(self, row_indices: Ints) -> Constraints:
        return Constraints(self.Z[row_indices], self.labels[row_indices], self.vector_count)

    def get_indices(self, row_indices: Ints) -> Ints:
        """The indices of all the constraints of these rows."""
        return (row_indices[:, None] * self.rival_count + np.arange(self.rival_count)).ravel()

    def split_indices(self, indices: Ints) -> tuple[Ints, Ints]:
        """The rows of these constraints, and each constraint's index in `select_rows` of them."""
        row_indices, offsets = np.divmod(indices, self.rival_count)
        unique_rows, positions = np.unique(row_indices, return_inverse=True)
        return unique_rows, positions * self.rival_count + offsets

    def get_classes(self, indices: Ints) -> tuple[Ints, Ints, Ints]:
        """The row, the true class and the rival class of each multiclass constraint."""
        row_indices, offsets = np.divmod(indices, self.rival_count)
        true_classes = self.labels[row_indices]
        return row_indices, true_classes, offsets + (offsets >= true_classes)

    def compute_scores(self, weights: NDArray[Any]) -> NDArray[Any]:
        """z·weights for every constraint."""
        if self.vector_count == 1:
            return np.asarray(self.Z @ weights)
        scores = self.Z @ weights.reshape(self.vector_count, -1).T
        row_indices, true_classes, rivals = self.get_classes(np.arange(self.count))
        return np.asarray(scores[row_indices, true_classes] - scores[row_indices, rivals])

    def compute_magnitudes(self, weights: Floats) -> Floats:
        """|z|·|weights| for every constraint, which scales the rounding error of its score."""
        columns = np.abs(weights).reshape(self.vector_count, -1).T
        chunks = np.array_split(self.Z, self.Z.size // CHUNK_SIZE + 1)
        sums = np.concatenate([np.abs(chunk) @ columns for chunk in chunks])
        if self.vector_count == 1:
            return sums.ravel()
        row_indices, true_classes, rivals = self.get_classes(np.arange(self.count))
        return np.asarray(sums[row_indices, true_classes] + sums[row_indices, rivals])

    def get_coefficients(self, indices: Ints, multipliers: NDArray[Any]) -> NDArray[Any]:
        """C of shape (vectors, rows), such that C·Z is Σ multiplier·z over these constraints."""
        coefficients = np.zeros((self.vector_count, len(self.Z)), multipliers.dtype)
        if self.vector_count == 1:
            np.add.at(coefficients[0], indices, multipliers)
            return coefficients
        row_indices, true_classes, rivals = self.get_classes(indices)
        np.add.at(coefficients, (true_classes, row_indices), multipliers)
        np.subtract.at(coefficients, (rivals, row_indices), multipliers)
        return coefficients

    def get_entries(self, indices: Ints) -> tuple[NDArray[Any], Ints]:
        """For each of these constraints, the values that can be nonzero, and their columns."""
        width = self.Z.shape[1]
        if self.vector_count == 1:
            return self.Z[indices], np.tile(np.arange(width), (len(indices), 1))
        row_indices, *classes = self.get_classes(indices)
        columns = np.hstack([k[:, None] * width + np.arange(width) for k in classes])
        return np.hstack([self.Z[row_indices], -self.Z[row_indices]]), columns

    def build_matrix(self, indices: Ints | None = None) -> NDArray[Any]:
        """The dense z of these constraints, or of all."""
        indices = np.arange(self.count) if indices is None else indices
        if self.vector_count == 1:
            return self.Z[indices]
        values, columns = self.get_entries(indices)
        matrix = np.zeros((len(indices), self.weight_count), self.Z.dtype)
        np.put_along_axis(matrix, columns, values, axis=1)
        return matrix
