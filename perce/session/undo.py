"""Undo and redo."""

from collections import deque
from typing import Any

from perce.experiment.experiment import DATA_FIELDS, Experiment

MAX_STEPS = 100
MAX_BYTES = 20_000_000


class Undo:
    def __init__(self) -> None:
        self.past: deque[dict[str, Any]] = deque(maxlen=MAX_STEPS)
        """For each change that can be undone, the old values of what it changed."""
        self.future: list[dict[str, Any]] = []

    def record(self, old: Experiment, new: Experiment, *, edit: bool, merge: bool) -> None:
        """An edit can be undone, and so can any change to the rows, so no slip loses points."""
        before = {
            name: value for name, value in old.values().items() if getattr(new, name) != value
        }
        if before.keys() & DATA_FIELDS:
            # A list of rows to visit belongs with those rows.
            with_rows = (*DATA_FIELDS, "order") if old.picks or new.picks else DATA_FIELDS
            before |= {name: getattr(old, name) for name in with_rows}
        elif not (edit and before):
            return
        self.future.clear()
        self.past.append(before | self.past.pop() if merge and self.past else before)
        while len(self.past) > 1 and self._bytes() > MAX_BYTES:
            self.past.popleft()

    def _bytes(self) -> int:
        tables = (entry["points"].X for entry in self.past if "points" in entry)
        return sum({id(X): X.nbytes for X in tables}.values())

    def step(self, experiment: Experiment, *, redo: bool) -> Experiment:
        source, target = (self.future, self.past) if redo else (self.past, self.future)
        if not source:
            return experiment
        values = source.pop()
        target.append({name: getattr(experiment, name) for name in values})
        return experiment.changed(**values)
