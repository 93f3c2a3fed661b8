"""A run together with the data it ran on: all that a picture or an export needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perce.data.dataset import Dataset
from perce.data.names import shown_names
from perce.learn.diagnosis import Diagnosis, diagnose
from perce.learn.run import Run


@dataclass(frozen=True, eq=False)
class Trial:
    data: Dataset
    """The training rows, in their original units."""
    run: Run
    held: Dataset | None = None
    """Rows kept out of training and standardising."""
    patience: float = 1.5
    """The seconds that the diagnosis may spend on wide rows, deciding if they can be separated."""

    @classmethod
    def of(cls, run: Run) -> Trial:
        rows, classes = run.rows, tuple(map(str, run.rows.classes))
        return cls(Dataset(rows.given, rows.labels, rows.names, classes), run)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.run, shown_names(self.data, self.data.classes), self.patience)

    @property
    def undecided(self) -> bool:
        """True if the run did not converge, and separability was not decided in time."""
        if self.run.settings.kernel or self.run.stop == "converged":
            return False
        return self.diagnosis.separable is None

    @property
    def held_right(self) -> int:
        """The held-out rows that the answer gets right, under the run's tie rule."""
        return (
            int((self.run.model.winners(held.X) == held.labels).sum()) if (held := self.held) else 0
        )

    @property
    def margin(self) -> float | None:
        """From the answer's boundary to the nearest training row, in the original units.

        None unless the answer is flat and has no errors.
        """
        model, labels = self.run.model, self.data.labels
        if model.kernel or model.lift or self.run.rule.answer == "vote" or self.run.w_errors:
            return None
        scores, normals = model.scores(self.data.X), model.line[..., :-1]
        gaps, lengths = np.abs(scores), np.asarray(np.linalg.norm(normals))
        if self.run.rows.many:
            gaps = np.take_along_axis(scores, labels[:, None], axis=1) - scores
            lengths = np.linalg.norm(normals[:, None] - normals, axis=2)[labels]
        # Classes with the same weights have no boundary between them.
        distances = np.divide(gaps, lengths, out=np.full(gaps.shape, np.inf), where=lengths > 0)
        return float(distances.min()) if np.isfinite(distances.min()) else None
