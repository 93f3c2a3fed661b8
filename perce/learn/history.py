"""The log of a run, and everything that is read off it.

Memory follows the log: weights are added up again from the nearest checkpoint when asked for. A
long run keeps only the end of its log and what its answer needs; runs are deterministic, so the
rest is rebuilt on demand.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property, partial

import numpy as np

from perce.learn.compiled import Floats, Ints
from perce.learn.counting import count_errors
from perce.learn.exact import (
    Decimals,
)
from perce.learn.exact_weights import ExactWeights
from perce.learn.model import Model
from perce.learn.plan import Plan
from perce.learn.pocket import Pocket
from perce.learn.progress import report
from perce.learn.replay import TOTAL, replay
from perce.learn.rivals import NOBODY
from perce.learn.rounding import ERROR, REACH, VALUE, tidied_copy
from perce.learn.rows import Rows
from perce.learn.step_log import StepLog, get_log_capacity

CHECKPOINT_INTERVAL = 2048
"""Steps between checkpoints, for each `CHECKPOINT_WEIGHT_COUNT` weights."""
CHECKPOINT_WEIGHT_COUNT = 1024
WEIGHTS_AT_ONCE = 250_000
NONE: Ints = np.empty(0, np.int64)
EMPTY_LOG = StepLog(0, NONE)


class History:
    """Step k adds c·direction to the weights: a signed row, or for a batch the sum of many.

    With three or more classes, the row is added to one class's weights and taken from another's.
    `sample_weights` is empty if the rows have none. `rebuild` repeats the run with its full log.
    """

    def __init__(
        self,
        rows: Rows,
        plan: Plan,
        start: Floats,
        visits_per_epoch: int,
        sample_weights: Floats,
        rebuild: Callable[[], History],
    ) -> None:
        self.rows = rows
        self.plan = plan
        self.start = start
        self.visits_per_epoch = visits_per_epoch
        self.sample_weights = sample_weights
        self._rebuild = rebuild
        self.tail = EMPTY_LOG
        """The steps that are in memory; all of them, unless the run is long."""
        self.visit_count = 0
        self.last: Floats | None = None
        """The tidied weights and their error bounds after the last step logged, if known."""
        self.stored_models: dict[int, Model] = {}
        """By step, those that are needed and whose log has been discarded."""
        self.pocket = Pocket()
        """Of the discarded steps."""
        # In one against the rest, each class has its own stop, last visit and pocket.
        self.stops: list[str] = []
        self.ends: Ints | None = None
        self.pockets: list[Ints] = []
        self.stored_answer: Model | None = None
        """The final answer, if the classes' logs were too long to merge."""

    @property
    def steps(self) -> int:
        return self.tail.last_step

    def get_log(self, start: int = 0, stop: int | None = None) -> StepLog:
        """Return steps `start` + 1 to `stop`, rebuilding the log if they have been discarded."""
        if start < self.tail.first_step:
            rebuilt = self._rebuild()
            self.pockets = rebuilt.pockets
            self.tail = rebuilt.get_log(0, self.steps)
        return self.tail.select(start, stop)

    @property
    def log(self) -> Ints:
        return self.get_log().entries

    @property
    def factors(self) -> Floats | None:
        return None if self.tail.factors is None else self.get_log().factors

    @property
    def totals(self) -> Floats | None:
        return None if self.tail.totals is None else self.get_log().totals

    @property
    def loses(self) -> Ints | None:
        return None if self.tail.loses is None else self.get_log().loses

    @property
    def units(self) -> Floats:
        return self.rows.for_each_vector(self.rows.units)

    def shaped(self, flat: Floats) -> Floats:
        """Weights with a row for each class, if there are more than two."""
        return flat.reshape(*flat.shape[:-1], self.rows.vectors, -1) if self.rows.many else flat

    def visits(self, a: int = 0, b: int | None = None) -> Ints:
        """How many visits came before each of steps a + 1 to b. A batch epoch is one visit."""
        return self.get_log(a, b).entries // self.visits_per_epoch

    def picked(self, a: int = 0, b: int | None = None) -> Ints:
        return self.get_log(a, b).entries % self.visits_per_epoch

    def epochs(self, a: int = 0, b: int | None = None) -> Ints:
        return self.get_log(a, b).entries // self.visits_per_epoch**2 + 1

    def changed(self, a: int = 0, b: int | None = None) -> tuple[Ints, Ints]:
        """The class that gains at each step, and the one that loses. In one against the rest, one
        of the two is `NOBODY`. Both are empty where a step changes all the weights."""
        loses = self.get_log(a, b).loses
        if loses is None:
            return NONE, NONE
        own = self.rows.labels[self.picked(a, b)]
        return np.where(loses == NOBODY, own, NOBODY) if self.stops else own, loses

    def rates_in(self, epochs: Ints | Floats) -> Floats:
        t = epochs.astype(np.float64)
        rates: Floats = self.plan.rho / (
            np.sqrt(t) if self.plan.decay == 0.5 else t**self.plan.decay
        )
        return rates

    def coefficients(self, a: int = 0, b: int | None = None) -> Floats:
        factors = self.get_log(a, b).factors
        return self.rates_in(self.epochs(a, b)) if factors is None else factors

    def visits_until(self, steps: Ints) -> Ints:
        """For the weights after each of these steps, the visits made before they change."""
        until, later = np.full(len(steps), self.visit_count), steps < self.steps
        log = self.get_log(int(steps.min(initial=self.steps)))
        until[later] = log.entries[steps[later] - log.first_step] // self.visits_per_epoch
        return until

    @property
    def last_visits(self) -> Ints:
        """Where the mean of the weights ends: one number, or one for each class."""
        return np.array([self.visit_count]) if self.ends is None else self.ends

    def visits_in_mean(self, steps: Ints) -> Ints:
        """(steps, weights)."""
        visits = np.minimum(self.visits_until(steps)[:, None], self.last_visits)
        return np.repeat(visits, self.start.shape[1] // visits.shape[1], axis=1)

    def alpha_at(self, step: int) -> Floats:
        sums = np.bincount(self.picked(0, step), self.coefficients(0, step), self.rows.count)
        return sums.astype(np.float64)

    @cached_property
    def _checkpoints(self) -> dict[int, Floats]:
        total = self.start[VALUE] * self.visits_in_mean(np.array([0]))
        return {0: np.vstack([self.start[:TOTAL], total])}

    @property
    def _checkpoint_interval(self) -> int:
        weight_count = self.start.shape[1]
        interval = CHECKPOINT_INTERVAL * (weight_count // CHECKPOINT_WEIGHT_COUNT + 1)
        capacity = get_log_capacity(weight_count, is_batch=self.tail.totals is not None)
        return min(interval, capacity // 4)

    def _replay(self, state: Floats, a: int, b: int, wanted: Ints) -> Floats:
        directions, picked = self.rows.Z, self.picked(a, b)
        if (totals := self.get_log(a, b).totals) is not None:
            directions, picked = totals * self.units, np.arange(b - a)
        until = self.visits_until(np.arange(a, b + 1))
        return replay(
            *(state, directions, picked, self.changed(a, b), self.coefficients(a, b)),
            *(until, self.last_visits, a, wanted, self.plan),
        )

    def states(self, steps: Ints) -> Iterator[Floats]:
        """What `replay` finds at these steps, which are in order, a block of them at a time."""
        state, at, done, interval = self.start, -1, 0, self._checkpoint_interval
        while done < len(steps):
            first = known = int(steps[done]) // interval * interval
            while known not in self._checkpoints:
                known -= interval
            if at < known:
                state, at = self._checkpoints[known].copy(), known
            for checkpoint in range(known + interval, first + 1, interval):
                self._replay(state, at, checkpoint, NONE)
                self._checkpoints[checkpoint], at = state.copy(), checkpoint
            wanted = steps[done : done + WEIGHTS_AT_ONCE // state.shape[1] + 1]
            wanted = wanted[: np.searchsorted(wanted, first + interval)]
            yield self._replay(state, at, int(wanted[-1]), wanted)
            report()
            at, done = int(wanted[-1]), done + len(wanted)

    def weights_at(self, steps: Ints) -> Floats:
        return self.shaped(np.concatenate([found[:, VALUE].copy() for found in self.states(steps)]))

    def errors_at(self, steps: Ints) -> Ints:
        rows = self.rows
        errors = np.concatenate(
            [count_errors(rows, s[:, VALUE], s[:, ERROR], self.plan) for s in self.states(steps)]
        )
        for k in np.flatnonzero(errors < 0):
            errors[k] = self.model_at(int(steps[k])).errors_on(rows)
        return errors

    def model_at(self, step: int) -> Model:
        if step in self.stored_models:
            return copy(self.stored_models[step])
        if step == self.steps and self.last is not None:
            state = self.last
        elif step == 0:
            state = tidied_copy(self.start, self.plan)
        else:
            state = next(self.states(np.array([step])))[0]
        return self.create_model(state, self.plan, partial(self.exact_at, step))

    def create_model(self, state: Floats, plan: Plan, exact_w: Callable[[], Decimals]) -> Model:
        return Model(
            w=self.shaped(state[VALUE].copy()),
            error=self.shaped(state[ERROR].copy()),
            plan=plan,
            scaling=self.rows.scaling,
            lift=self.rows.lift,
            exact_w=exact_w if plan.exact else None,
            column_names=self.rows.column_names,
            decimal_scales=self.rows.decimal_scales,
            is_decimal_column=self.rows.is_decimal_column,
        )

    def means(self, steps: Ints) -> Iterator[Floats]:
        """As `states`, for the mean of the weights after every visit until each step's change."""
        done = 0
        for found in self.states(steps):
            visits = self.visits_in_mean(steps[done : done + len(found)])
            w = np.where(visits > 0, found[:, 2] / np.maximum(visits, 1), found[:, VALUE])
            size = np.abs(w) + self.plan.rho * self.start[REACH]
            error = 16 * self.plan.rounding * size * (visits > 0)
            yield np.stack([np.where(np.abs(w) > error, w, 0.0), error], axis=1)
            done += len(found)

    def get_mean_plan(self) -> Plan:
        """Return the plan for a mean. Dividing by the visit count divides `tie_resolution` too."""
        if self.plan.decay:
            return self.plan
        divisor = float(max(self.visit_count, 1)) ** (1 if self.ends is None else 2)
        return self.plan._replace(tie_resolution=self.plan.tie_resolution / divisor)

    def mean_at(self, step: int) -> Model:
        steps = np.array([step])
        if not self.visits_until(steps)[0]:
            return self.model_at(step)
        exact_w = partial(self.exact.compute_mean, step)
        return self.create_model(next(self.means(steps))[0], self.get_mean_plan(), exact_w)

    @cached_property
    def exact(self) -> ExactWeights:
        """The weights in decimals, if `plan.exact`."""
        return ExactWeights(self)

    def exact_at(self, step: int) -> Decimals:
        return self.exact.compute_weights(step)

    def discard_log(self, answer: str, cycle_step: int) -> None:
        """During training, drop the log before the last checkpoint.

        What a final `answer` of "best" or "mean" needs of those steps is kept, and so are the exact
        weights at `cycle_step`, with which later weights are compared. A vote rebuilds the log.
        """
        self.visit_count = int(self.visits(self.steps - 1)[0]) + 1
        if answer == "best":
            new_steps = np.arange(self.pocket.next_step, self.steps + 1)
            self.pocket = self.pocket.extend(self.errors_at(new_steps))
            best_step = int(self.pocket.steps[-1])
            self.stored_models = {best_step: self.model_at(best_step).detach()}
        if self.plan.exact:
            self.exact.retain_sums(cycle_step, includes_mean=answer == "mean")
        first_step = (self.steps - 1) // self._checkpoint_interval * self._checkpoint_interval
        self._store_checkpoint(first_step, answer, cycle_step)
        self.tail = self.tail.select(first_step)

    def _store_checkpoint(self, step: int, answer: str, cycle_step: int) -> None:
        # The last weights are known without one, but a batch's last loss is compared with the one
        # before it.
        if answer in ("best", "mean") or self.tail.totals is not None:
            next(self.states(np.array([step])))
            self._checkpoints = {0: self._checkpoints[0], step: self._checkpoints[step]}

    def take_snapshot(self) -> History:
        """During training, return a copy that later steps do not change."""
        snapshot = copy(self)
        vars(snapshot).pop("exact", None)
        if "_checkpoints" in vars(self):
            snapshot._checkpoints = dict(self._checkpoints)
        return snapshot
