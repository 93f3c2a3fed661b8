"""Run the engine to its end: give it room for its log, and answer what floats leave open."""

import math
from collections.abc import Iterator
from decimal import localcontext
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perce.learn import checks, engine, forms
from perce.learn.batches import Sides
from perce.learn.compiled import Floats, Ints
from perce.learn.engine import (
    CYCLE_STEPS,
    DISCARDED,
    EPOCH,
    MEMORY,
    PLACE,
    REMEMBERED,
    RIVAL,
    STATE_ROWS,
    STEPS,
)
from perce.learn.exact import CONTEXT, ZERO
from perce.learn.history import NONE, History
from perce.learn.kernel_history import KernelHistory
from perce.learn.kernels import GRAM_TURNS, MAX_GRAM_ROWS, empty_gram, fit_kernel, kernel_errors
from perce.learn.mersenne_twister import create_generator
from perce.learn.one_against_rest import merge
from perce.learn.plan import FIXED, for_run
from perce.learn.precision import choose_precision, compute_kernel_tie_resolution
from perce.learn.progress import WATCHER, holding, report, still_working, watched
from perce.learn.rivals import Classes
from perce.learn.rounding import EPSILON, ERROR, NO_GRID, REACH, SCALE, VALUE, prepare, tidied_copy
from perce.learn.rows import Rows
from perce.learn.run import Run
from perce.learn.settings import NO_STEP_LIMIT, Settings
from perce.learn.shortlist import empty_shortlist
from perce.learn.step_log import StepLog, get_log_capacity
from perce.text import UserError

STOPS = {engine.CONVERGED: "converged", engine.CYCLE: "cycle"}
STOPS |= {engine.SETTLED: "settled", engine.DIVERGED: "diverged"}
LARGEST_CHANGE = 1e30
"""Of a score, in one step. It lets a diverging run be watched for a while, and keeps it finite."""
FIRST_LOG, FIRST_TOTALS = 1024, 32_768
"""Room to begin with: steps of a rule that goes by row, and numbers of a batch rule."""
FIRST_STRETCH, STRETCH_SECONDS = 32, 0.05
"""A run that is watched reports after so many steps, and then about so often."""
EMPTY = np.empty(0)


class Trainer:
    """Rows and settings made ready, so that runs at many rates can share the preparation."""

    def __init__(
        self, rows: Rows, settings: Settings, start: Floats | None = None, is_rounded: bool = False
    ) -> None:
        """`is_rounded` says that the start or the rate was computed, so that it is no typed decimal
        even if it has few digits."""
        self.rows, self.settings, self.order = rows, settings, settings.visiting_order(rows.count)
        if start is None:
            start = checks.start(settings.w_init, rows.features, rows.vectors, rows.bias)
        self.w_init, self.weights = start, EMPTY
        if settings.sample_weight is not None:
            weights = checks.row_weights(settings.sample_weight, rows.count)
            self.weights = EMPTY if (weights == 1).all() else weights
        self.kernel = settings.kernel
        self.multiclass = settings.multiclass if rows.many else None
        if self.multiclass == "argmax" and not settings.rule.argmax:
            raise UserError(
                "the {variant} variant has no argmax form; use multiclass='ovr'",
                variant=settings.variant,
            )
        if self.multiclass == "argmax" and settings.on_line not in ("mistake", "first"):
            raise UserError("with three or more classes, on_line must be 'mistake' or 'first'")
        if settings.rule.mode == "dual" and rows.count > MAX_GRAM_ROWS:
            raise UserError(
                "the {variant} variant has a Gram matrix, so it takes at most {most:,} rows, "
                "got {rows:,}",
                variant=settings.variant,
                most=MAX_GRAM_ROWS,
                rows=rows.count,
            )
        size = rows.vectors * (rows.count + 1) if settings.kernel else len(start)
        self.start = np.zeros((STATE_ROWS, size))
        if not settings.kernel:
            self.start[VALUE], self.start[MEMORY] = start, start
            self.start[REACH] = rows.for_each_vector(rows.reach)
        elif start.any():
            raise UserError("w_init must be zeros for the kernel variant, which learns α")
        elif settings.kernel.degree * math.log10(rows.size.max() + 1) > 150:
            raise UserError("the kernel's values overflow; rescale X or lower the degree")
        elif settings.tolerance:
            self.kernel = fit_kernel(settings.kernel, rows.X)

        rounding, is_exact, weight_scale = choose_precision(rows, settings, self.weights)
        self.is_exact = is_exact and not is_rounded
        self.scales = rows.for_each_vector(rows.scales) if self.is_exact else np.zeros(len(start))
        # Long values, such as timestamps, leave no digits for rounding errors to build up in.
        mask = 0 if (rows.reach * rows.scales).max() > 1e8 else 63
        longest = float(rows.reach @ rows.reach)
        per_step = (rows.features + 11) * rounding * longest * (1 + rows.many)
        # Only the squared loss lets c grow. The others can overflow only at an absurd rate.
        largest = LARGEST_CHANGE if settings.rule.loss == "squared" else 1e250
        product_denominator = 1.0
        if rows.scaling and self.is_exact:
            product_denominator = rows.scaling.product_denominator
        self.plan = settings.plan._replace(
            rounding=rounding,
            tidy_mask=mask,
            doubt_per_step=per_step,
            largest_c=largest / max(longest, 1),
            sample_weight_scale=weight_scale,
            is_standardised=rows.scaling is not None,
            product_denominator=product_denominator,
        )

    def run(
        self,
        rho: float,
        max_epochs: int | None = None,
        seed: int | None = None,
        keeps_log: bool = False,
    ) -> Run:
        """Train once. Unless `keeps_log`, a long run discards its earlier steps."""
        history = self._create_history(rho, max_epochs, seed)
        rows, rule, plan, state = self.rows, self.settings.rule, history.plan, history.start.copy()
        batch = rule.mode == "batch"
        capacity = NO_STEP_LIMIT if keeps_log else get_log_capacity(state.shape[1], batch)
        if self.multiclass == "ovr":
            # "positive" is a rule for each class's own line. It cannot settle a tie between two.
            history.plan = plan._replace(on_line=min(plan.on_line, 0.0))
            iter_runs = partial(self._iter_class_runs, rho, max_epochs, seed, keeps_log)
            stop, epochs = merge(iter_runs, history, capacity)
            if history.tail.first_step >= plan.max_steps and not batch:
                # Only the merged log shows where `max_steps` falls.
                return self.run(rho, max_epochs, seed, keeps_log=True)
            return Run(self, history, stop, epochs, 0)
        if isinstance(history, KernelHistory):
            with holding(GRAM_TURNS):
                gram = empty_gram(history.kernel, rows.X, rows.labels, rows.bias, plan)
                run = self._drive(history, state, gram, forms.KERNEL, capacity)
                history.last_errors = kernel_errors(gram, state, plan)
            return run
        if rows.many:
            classes = Classes.of(rows.Z, rows.labels, rows.vectors, rows.reach)
            return self._drive(history, state, classes, forms.ARGMAX, capacity)
        data = Sides(rows.table, rows.size, empty_shortlist(*rows.Z.shape)) if batch else rows.Z
        return self._drive(history, state, data, forms.PRIMAL, capacity)

    def _create_history(self, rho: float, max_epochs: int | None, seed: int | None) -> History:
        start, plan = self.start.copy(), self.plan
        if not self.kernel:
            tie_resolution = prepare(start, self.scales, rho, plan)
        else:
            start[SCALE], tie_resolution = NO_GRID, 0.0
            if self.is_exact:
                tie_resolution = compute_kernel_tie_resolution(
                    self.rows, self.kernel.degree, rho, plan
                )
        plan = for_run(plan, rho, plan.seed if seed is None else seed, tie_resolution)
        if max_epochs is not None:
            plan = plan._replace(max_epochs=max_epochs)
        visits_per_epoch = 1 if self.settings.rule.mode == "batch" else len(self.order)
        rebuild = partial(self._rebuild_history, rho, max_epochs, seed)
        if not self.kernel:
            return History(self.rows, plan, start, visits_per_epoch, self.weights, rebuild)
        history = KernelHistory(self.rows, plan, start, visits_per_epoch, self.weights, rebuild)
        history.kernel = self.kernel
        return history

    def _rebuild_history(self, rho: float, max_epochs: int | None, seed: int | None) -> History:
        watcher = WATCHER.get()
        with watched(still_working(watcher) if watcher else None):
            return self.run(rho, max_epochs, seed, keeps_log=True).history

    def _iter_class_runs(
        self, rho: float, max_epochs: int | None, seed: int | None, keeps_log: bool
    ) -> Iterator[Run]:
        starts = self.w_init.reshape(self.rows.vectors, -1)
        for rows, start in zip(self.rows.against_rest(), starts, strict=True):
            trainer = Trainer(rows, self.settings, start, is_rounded=not self.is_exact)
            yield trainer.run(rho, max_epochs, seed, keeps_log)

    def _create_log_buffer(self, weight_count: int, max_length: int) -> StepLog:
        rule = self.settings.rule
        if rule.mode == "batch":
            length = min(FIRST_TOTALS // weight_count + 1, max_length)
            return StepLog(0, np.arange(length), totals=np.empty((length, weight_count)))
        length = min(FIRST_LOG + 32 * len(self.order), max_length)
        has_factors = len(self.weights) or not rule.on_mistakes
        return StepLog(
            first_step=0,
            entries=np.empty(length, np.int64),
            factors=np.empty(length) if has_factors else None,
            loses=np.empty(length, np.int64) if self.rows.many else None,
        )

    def _drive(
        self, history: History, state: Floats, data: Any, form: forms.Form, capacity: int
    ) -> Run:
        """Call the engine until the run ends. The log holds at most `capacity` steps."""
        rows, rule, plan, weights = self.rows, self.settings.rule, history.plan, self.weights
        at, batch = engine.at_start(), rule.mode == "batch"
        order = self.order if plan.order == FIXED else self.order.copy()
        generator = NONE if plan.order == FIXED else create_generator(plan.seed)
        if batch and plan.sample_weight_scale != 1:
            weights = np.rint(weights * plan.sample_weight_scale)
        buffer = self._create_log_buffer(state.shape[1], min(capacity, plan.max_steps))
        exact_scores, exact_rivals = EMPTY, NONE
        steps, stretch = 0, FIRST_STRETCH if WATCHER.get() else plan.max_steps
        while True:
            began = perf_counter()
            free = slice(min(steps + stretch, plan.max_steps) - buffer.first_step)
            if buffer.totals is not None:
                totals = buffer.totals[free]
                stop = engine.by_batch(rule.c, rule.on_mistakes, rows.many)(
                    data,
                    history.units,
                    weights,
                    state,
                    at,
                    totals,
                    exact_scores,
                    exact_rivals,
                    plan,
                )
            else:
                score = exact_scores[0] if len(exact_scores) else math.nan
                factors = EMPTY if buffer.factors is None else buffer.factors
                rivals = NONE if buffer.loses is None else buffer.loses
                stop = engine.by_row(rule.c, rule.on_mistakes, form)(
                    *(data, rows.Z, order, generator, weights, state, at),
                    *(buffer.entries[free], factors, rivals, score, plan),
                )
            steps, exact_scores = int(at[STEPS]), EMPTY
            history.tail = buffer.select(buffer.first_step, steps)
            history.last = tidied_copy(state, plan)
            if not len(history.last) or (stop == engine.UNDECIDED and not (plan.exact or batch)):
                raise UserError("the scores overflow; make rho, w_init or the features smaller")

            if stop == engine.UNDECIDED:
                asked = None if batch else order[at[PLACE]][None]
                exact_scores, exact_rivals = history.model_at(steps).leads(rows, asked, plan.margin)
                at[RIVAL] = exact_rivals[0]
            elif stop == engine.CYCLE and (length := int(at[CYCLE_STEPS])):
                if really_repeats(history, history.last, length):
                    break
                if not plan.exact:
                    plan = plan._replace(can_cycle=False)
            elif stop != engine.LOG_FULL:
                break
            if steps == plan.max_steps:
                stop = engine.LOG_FULL
                break
            if steps == buffer.last_step:
                if len(buffer.entries) == capacity:
                    history.discard_log(rule.answer, cycle_step=int(at[REMEMBERED]))
                    at[DISCARDED] = history.tail.first_step
                buffer = history.tail.resize(min(4 * steps, capacity, plan.max_steps))
            if stop == engine.LOG_FULL and WATCHER.get():
                quick = perf_counter() - began < STRETCH_SECONDS
                stretch = min(2 * stretch, plan.max_steps) if quick else stretch // 2 + 1
                self._report(history, at)
        return self._ended(history, at, stop)

    def _report(self, history: History, at: Ints) -> None:
        def so_far() -> Run:
            return self._ended(history.take_snapshot(), at, engine.LOG_FULL)

        plan = history.plan
        share = max((at[EPOCH] - 1) / plan.max_epochs, history.steps / plan.max_steps)
        # To score a kernel run would take a second Gram matrix.
        report(float(share), None if self.settings.kernel else so_far)

    def _ended(self, history: History, at: Ints, stop: int) -> Run:
        rule, plan, steps = self.settings.rule, history.plan, history.steps
        batch = rule.mode == "batch"
        cut_short = stop in (engine.LOG_FULL, engine.DIVERGED) and not batch
        epochs = int(at[EPOCH]) - (not cut_short)
        if stop == engine.DIVERGED:
            epochs -= batch  # Its step was not taken.
        elif stop in STOPS and not self.settings.stop_early:
            epochs = plan.max_epochs  # No later epoch can change anything.
        history.visit_count = epochs * history.visits_per_epoch
        if cut_short:
            history.visit_count = int(history.visits(steps - 1)[0]) + 1 if steps else 0
        cycle_steps = int(at[CYCLE_STEPS]) if stop == engine.CYCLE else 0
        run = Run(self, history, STOPS.get(stop, "limit"), epochs, cycle_steps)
        if run.stop == "converged" and rule.loss in ("squared", "log"):
            run.stop = "settled"  # They have no mistakes to run out of.
        elif run.stop == "limit" and rule.loss == "squared" and is_diverging(run):
            run.stop = "diverged"
        return run


def is_diverging(run: Run) -> bool:
    """Whether a run that reached its limit was on its way out.

    Below the critical rate every batch step lowers the loss, and above it the loss grows for ever.
    """
    if not run.steps:
        return False
    if run.rule.mode == "batch" and not run.plan.decay:
        before, last = run.losses_at([run.steps - 1, run.steps])
        return bool(last > before * (1 + 1e-9))
    if (np.abs(run.w) @ run.rows.reach).max() < 1000:  # No score is large enough.
        return False
    first, last = run.losses_at([0, run.steps])
    return bool(last > 1e6 * max(first, run.rows.count))


def really_repeats(history: History, last: Floats, length: int) -> bool:
    """Floats could not tell the last weights from those `length` steps before. Are they equal?"""
    plan, steps = history.plan, history.steps
    if isinstance(history, KernelHistory):
        return history.has_same_scores(steps, steps - length)
    if plan.exact and not last[ERROR].any():
        return True
    if plan.exact:
        with localcontext(CONTEXT):
            change = history.exact_at(steps) - history.exact_at(steps - length)
        return bool((np.abs(change) <= ZERO).all())
    # Weights so large that they swallow an update stand still, but that is no cycle.
    blur = last[ERROR] + EPSILON * np.abs(last[VALUE])
    reach = history.start[REACH]
    return bool((blur <= 1e-3 * plan.rho * reach)[reach > 0].all())


def train(
    X: ArrayLike,
    y: ArrayLike,
    variant: str = "online",
    rho: float = 1.0,
    w_init: ArrayLike | None = None,
    **settings: Any,
) -> Run:
    """Train a perceptron, and record every step.

    X is (rows, features). Of two labels in y, the one that sorts first is −1; three or more get a
    weight vector each. `w_init` is (w1, …, wd, b), or one such row per class, or None for zeros.
    No input is changed, and bad input raises ValueError.

    Further settings, with their defaults:
        schedule=None      the variant's own, or "constant", "inverse", "inverse_sqrt"
        order="cyclic"     "shuffled", "random_mistake", or a list of rows
        on_line="mistake"  or the class of a row on the line: "positive", "negative", "first"
        tolerance=1e-12    exact on typed decimals; 0 gives the plain float comparison
        bias=True          False keeps b at 0, so the line goes through the origin
        multiclass=None    "argmax" where the rule has that form, or "ovr": one against the rest
        lift=()            features to add to two: "product", "squares", "radius"
        stop_early=True    False runs all max_epochs
        classes=None       every class, where y may lack some
        sample_weight=None  a factor on each row's updates
        standardise=False, max_epochs=1000, max_steps=None, seed=0
        margin=1.0         for variant="margin"
        kernel="rbf"       for variant="kernel", with gamma=1.0; or "polynomial", with degree=2

    >>> train([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).w
    array([ 1.,  1., -3.])
    """
    checked = Settings(variant=variant, rho=rho, w_init=w_init, **settings)
    return Trainer(checked.rows(X, y), checked).run(checked.plan.rho)
