"""The part of the user's table that goes into a link or a saved experiment."""

from dataclasses import dataclass, replace

import numpy as np

from perce.data.dataset import Dataset
from perce.experiment.task import Task


@dataclass(frozen=True)
class Inclusions:
    """Data that the run does not use, and that the user has checked in Share."""

    columns: frozenset[str] = frozenset()
    unused_rows: bool = False
    """Rows of other classes or with a missing value, and the class names behind `REST`."""

    def __bool__(self) -> bool:
        return bool(self.columns) or self.unused_rows


NO_INCLUSIONS = Inclusions()


def get_unused_columns(table: Dataset, task: Task) -> list[str]:
    used_columns = set(task.features)
    return [name for name in table.features if name not in used_columns]


def count_unused_rows(table: Dataset, task: Task) -> int:
    return len(table) - len(table.choose(task.features, task.classes)[1])


def restrict_table(table: Dataset, task: Task, inclusions: Inclusions) -> Dataset:
    """Return the columns, rows and class names that `task` uses, plus `inclusions`."""
    used_data, row_indices, _dropped_count = table.choose(task.features, task.classes)
    if not inclusions:
        return replace(used_data, features=task.features)
    shared_columns = inclusions.columns.union(task.features)
    column_indices = [index for index, name in enumerate(table.features) if name in shared_columns]
    features = tuple(table.features[index] for index in column_indices)
    if inclusions.unused_rows:
        X = table.X[:, column_indices]
        return Dataset(X, table.labels, features, table.classes, origin=table.origin)
    return replace(used_data, X=table.X[np.ix_(row_indices, column_indices)], features=features)
