"""Go on learning from rows that arrive a batch at a time, an epoch for each."""

from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike

from perce.learn.compiled import Floats
from perce.learn.model import Model
from perce.learn.rows import Rows
from perce.learn.run import Run
from perce.learn.scaling import Scaling
from perce.learn.settings import Settings
from perce.learn.trainer import Trainer


@dataclass(frozen=True)
class Stream:
    """What has to be remembered from one batch to the next. It holds no rows."""

    w: Floats | None = None
    answer: Floats | None = None
    scaling: Scaling | None = None
    """That of the first batch, since weights mean nothing under another."""
    epochs: int = 0
    visits: int = 0

    @classmethod
    def after(cls, run: Run) -> Stream:
        w = run.model_at(run.steps).w
        return cls(w, run.w, run.rows.scaling, run.epochs, run.history.visit_count)

    def restarted(self, line: Floats) -> Stream:
        """From these weights, which are in the original units."""
        w = self.scaling.to_standard_units(line) if self.scaling else line
        return replace(self, w=w, answer=w, visits=0)

    def advanced(
        self, X: ArrayLike, y: ArrayLike, given: dict[str, Any]
    ) -> tuple[Stream, Run, Model]:
        """The stream after an epoch on these rows, that epoch's run, and the answer so far."""
        plan = Settings(**given).plan
        now: dict[str, Any] = {"max_epochs": 1, "seed": (plan.seed + self.epochs) % 2**32}
        now |= {} if self.w is None else {"w_init": self.w}
        settings = Settings(**given | now)
        standardise = settings.standardise and (self.scaling or self.w is None)
        rows = Rows(X, y, standardise, settings.bias, classes=settings.classes)
        is_rounded = self.epochs > 0 and bool(rows.scaling or plan.decay)
        run = Trainer(rows, settings, is_rounded=is_rounded).run(
            plan.rho / (self.epochs + 1) ** plan.decay
        )

        model, visits = run.model, self.visits + run.history.visit_count
        if self.answer is not None and run.rule.answer != "last":
            earlier = replace(Model.of(self.answer, plan, settings.tolerance), scaling=rows.scaling)
            if run.rule.answer == "mean":
                model = replace(earlier, w=run.w + (self.answer - run.w) * self.visits / visits)
            elif earlier.errors_on(rows) <= run.w_errors:  # The old rows are gone, so these judge.
                model = earlier
        stream = replace(Stream.after(run), answer=model.w, epochs=self.epochs + 1, visits=visits)
        return stream, run, model
