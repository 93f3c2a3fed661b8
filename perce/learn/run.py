"""A finished run. It keeps only the log; everything else is worked out when first asked for."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn import checks
from perce.learn.compiled import Floats, Ints
from perce.learn.counting import count_errors
from perce.learn.history import History
from perce.learn.kernel_history import KernelHistory
from perce.learn.kernels import similarity
from perce.learn.losses import total_loss
from perce.learn.model import Model, one_row_each
from perce.learn.rounding import ERROR, VALUE
from perce.learn.rows import Rows
from perce.learn.voting import Vote
from perce.text import UserError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from perce.learn.trainer import Trainer


class Run:
    """The history of one training run. Arrays of `steps + 1` entries begin before the first step.

    Weights are (w1, …, wd, b). The kernel variant has one weight per training row instead:
    (α1·y1, …, αn·yn, b). With three or more classes, there is one such row for each class.
    """

    def __init__(
        self, trainer: Trainer, history: History, stop: str, epochs: int, cycle_steps: int
    ) -> None:
        self.trainer, self.rows, self.settings = trainer, trainer.rows, trainer.settings
        self.history, self.plan, self.rule = history, history.plan, trainer.settings.rule
        self.stop = stop
        """"converged", "cycle" or "limit"; for a relative, also "settled" or "diverged"."""
        self.steps, self.epochs, self.cycle_steps = history.steps, epochs, cycle_steps
        self.classes, self.multiclass = self.rows.classes, trainer.multiclass
        """"argmax" or "ovr"; None for two classes."""

    @property
    def rivals(self) -> Ints | None:
        """With many classes, the place in `classes` of the one that loses at each step."""
        return self.history.loses

    @cached_property
    def picked(self) -> Ints | None:
        """The row behind each step; None for a batch rule, whose steps have many."""
        return None if self.rule.mode == "batch" else self.history.picked()

    @cached_property
    def step_epochs(self) -> Ints:
        """The epoch of each step, from 1."""
        return self.history.epochs()

    @cached_property
    def rates(self) -> Floats:
        """The rate at each step."""
        return self.history.rates_in(self.step_epochs)

    @cached_property
    def weights(self) -> Floats:
        """(steps + 1, d + 1); row 0 is `w_init`. For a long, wide run, use `model_at`."""
        return self.history.weights_at(np.arange(self.steps + 1))

    @cached_property
    def errors(self) -> Ints:
        """The errors of each row of `weights`. This takes time for rows × steps."""
        return self.history.errors_at(np.arange(self.steps + 1))

    def errors_at(self, steps: ArrayLike) -> Ints:
        """`errors[steps]`, without paying for the other steps."""
        wanted = np.asarray(steps, np.int64)
        if "errors" in vars(self) or not wanted.size:
            return self.errors[wanted] if wanted.size else wanted
        in_order, places = self._in_order(wanted)
        return self.history.errors_at(in_order)[places]

    def _in_order(self, steps: Ints) -> tuple[Ints, Ints]:
        if not -self.steps - 1 <= steps.min() <= steps.max() <= self.steps:
            raise UserError("steps must be from 0 to {last:,}", last=self.steps)
        return np.unique(steps % (self.steps + 1), return_inverse=True)

    @cached_property
    def losses(self) -> Floats:
        """The rule's loss for each row of `weights`, summed over the training rows."""
        return self.losses_at(np.arange(self.steps + 1))

    def losses_at(self, steps: ArrayLike) -> Floats:
        """`losses[steps]`, without paying for the other steps."""
        in_order, places = self._in_order(np.asarray(steps, np.int64))
        if {*in_order[:3].tolist()} <= {0, self.steps}:  # These need no replay.
            return self.loss_of(np.array([self.model_at(k).w.ravel() for k in in_order.tolist()]))[
                places
            ]
        blocks = self.history.states(in_order)
        return np.concatenate([self.loss_of(found[:, VALUE]) for found in blocks])[places]

    def loss_of(self, weights: Floats) -> Floats:
        """For each row of weights, with the classes' end to end."""
        if self.settings.kernel:
            raise UserError("the kernel variant has no loss to show")
        by_argmax = self.multiclass == "argmax"
        return total_loss(
            self.rule.loss, self.plan.margin, self.rows, weights, by_argmax, self.trainer.weights
        )

    @cached_property
    def updates_per_epoch(self) -> Ints:
        firsts = np.arange(self.epochs + 1, dtype=np.int64) * self.history.visits_per_epoch**2
        return np.diff(np.searchsorted(self.history.log, firsts))

    @cached_property
    def errors_per_epoch(self) -> Ints:
        """The errors of the weights at the end of each epoch."""
        return self.errors_at(np.cumsum(self.updates_per_epoch))

    @cached_property
    def alpha(self) -> Floats | None:
        """The sum of the rates of each row's steps; None for a batch rule."""
        return None if self.rule.mode == "batch" else self.history.alpha_at(self.steps)

    @property
    def gram(self) -> Floats | None:
        """K(x_i, x_j), for the dual and kernel variants."""
        X, kernel = self.rows.X, self.settings.kernel
        if self.rule.mode != "dual":
            return None
        return similarity(kernel, X, X.T.copy()) if kernel else X @ X.T

    def model_at(self, step: int) -> Model:
        """The weights after a step, which can score any rows."""
        return self.history.model_at(checks.whole("step", step, 0, self.steps))

    @cached_property
    def pockets(self) -> list[Ints]:
        """The steps that set a new low in errors; in one against the rest, for each class."""
        history, pocket = self.history, self.history.pocket
        if self.multiclass == "ovr" and self.rule.answer == "best":
            history.get_log()  # The classes' pockets are rebuilt with it.
            return history.pockets
        if not pocket.next_step:
            return [pocket.extend(self.errors).steps]
        remaining_steps = np.arange(pocket.next_step, self.steps + 1)
        if len(remaining_steps):
            pocket = pocket.extend(history.errors_at(remaining_steps))
        return [pocket.steps]

    def pocketed(self, steps: Ints) -> list[Ints]:
        """For each of `pockets`, the step whose weights it holds at each of these."""
        return [lows[np.searchsorted(lows, steps, "right") - 1] for lows in self.pockets]

    def answer_at(self, step: int) -> Model:
        """What the variant would answer if it stopped after this step."""
        if self.rule.answer == "vote":
            return Vote.from_history(self.history, step)
        if step == self.steps and self.history.stored_answer:
            return self.history.stored_answer
        if self.rule.answer != "best":
            return (self.history.mean_at if self.rule.answer == "mean" else self.model_at)(step)
        models = [self.model_at(int(held[0])) for held in self.pocketed(np.array([step]))]
        return one_row_each(models) if self.history.pockets else models[0]

    def answer_states(self, steps: Ints) -> Iterator[Floats]:
        """As `History.states`, for the answers at these steps."""
        history = self.history
        if self.rule.answer != "best":
            return history.means(steps) if self.rule.answer == "mean" else history.states(steps)
        held = self.pocketed(steps)
        if not history.pockets:
            return history.states(held[0])
        width = self.rows.features + 1
        parts = [
            np.concatenate(
                [s[..., k * width : (k + 1) * width].copy() for s in history.states(own)]
            )
            for k, own in enumerate(held)
        ]
        return iter([np.concatenate(parts, axis=2)])

    def answers_at(self, steps: Ints) -> Floats:
        """The weights of `answer_at`, for steps in order."""
        return self.history.shaped(np.concatenate([s[:, VALUE] for s in self.answer_states(steps)]))

    def answer_errors(self, steps: Ints, X: Floats | None = None, labels: Any = None) -> Ints:
        """The errors of the answer at each of these steps, which are in order: on the training
        rows, or on others, whose `labels` are places in `classes`."""
        rows = own = self.rows
        if X is not None:
            codes = np.arange(len(self.classes))
            rows = Rows(X, labels, own.scaling or False, own.bias, own.lift, codes)
        if isinstance(vote := self.rule.answer == "vote" and self.model, Vote):
            return vote.errors_by_step(rows)[steps]
        if isinstance(self.history, KernelHistory):
            errors = self.history.count_errors_on(rows, steps)
        else:
            plan = self.history.get_mean_plan() if self.rule.answer == "mean" else self.plan
            if not (rows.scales[0] and (rows.scales <= own.scales).all()):
                plan = plan._replace(tie_resolution=0.0)  # These rows have more decimal places.
            states = self.answer_states(steps)
            errors = np.concatenate(
                [count_errors(rows, s[:, VALUE], s[:, ERROR], plan) for s in states]
            )
        for k in np.flatnonzero(errors < 0):
            errors[k] = (self.answer_at(int(steps[k])).winners(rows.given) != rows.labels).sum()
        return errors

    @cached_property
    def model(self) -> Model:
        """The variant's answer."""
        return self.answer_at(self.steps)

    @property
    def w(self) -> Floats:
        return self.model.w

    @cached_property
    def w_errors(self) -> int:
        """The errors of `w`."""
        if self.stop == "converged" and self.rule.answer in ("last", "best"):
            return 0
        if isinstance(self.history, KernelHistory):
            return int(self.errors_at([self.steps])[0])
        return self.model.errors_on(self.rows)

    def decision(self, X: ArrayLike) -> Floats:
        """The answer's score for each row of X; exactly 0 for a row on the line.

        With three or more classes, it has a column for each.
        """
        return self.model.scores(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The answer's class for each row. A tie goes to the first, unless `on_line="positive"`."""
        return self.classes[self.model.predict(X)]

    def plot(self, step: int | None = None, ax: Axes | None = None) -> Axes:
        """Draw the answer, or the weights after a step, with Matplotlib."""
        from perce.views.exports.figure import plot

        drawn: Axes = plot(self, step, ax)
        return drawn

    def to_frame(self, *, errors: bool = True) -> pd.DataFrame:
        """One line per step, after a line for the start. The errors take time for rows × steps."""
        import pandas as pd

        table: dict[str, object] = {"epoch": np.append(0, self.step_epochs)}
        if self.picked is not None:
            table["row"] = pd.arrays.IntegerArray(
                np.append(0, self.picked), np.arange(self.steps + 1) == 0
            )
        table["rate"] = np.append(np.nan, self.rates)
        names = [f"w{j + 1}" for j in range(self.rows.features)] + ["b"]
        if isinstance(self.history, KernelHistory):
            names, weights = ["b"], self.history.biases()
        else:
            weights = self.weights.reshape(self.steps + 1, -1)
        if self.rows.many:
            names = [f"{name} ({label})" for label in self.classes for name in names]
        if self.rivals is not None:
            labels = np.array([*self.classes.tolist(), None], object)
            gains, loses = (labels[np.append(-1, side)] for side in self.history.changed())
            table |= {"gains": gains, "loses": loses}
        table |= dict(zip(names, weights.T, strict=True))
        return pd.DataFrame(table | ({"errors": self.errors} if errors else {})).rename_axis("step")

    def __repr__(self) -> str:
        w = np.array2string(self.w, precision=6, separator=", ", threshold=8, suppress_small=False)
        return (
            f"Run(variant={self.settings.variant!r}, stop={self.stop!r}, steps={self.steps}, "
            f"epochs={self.epochs}, errors={self.w_errors}, w={w})"
        )

    def _repr_html_(self) -> str | None:
        from perce.views.standalone import notebook_html

        return notebook_html(self)
