"""Many runs on the same rows: at many rates, or with many seeds."""

import math
import os
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn import checks
from perce.learn.compiled import COMPILED, Floats, Ints, compiled, inner
from perce.learn.engine import CONVERGED, EPOCH, STEPS, at_start, row_loop
from perce.learn.forms import PRIMAL
from perce.learn.mersenne_twister import create_generator
from perce.learn.plan import FIXED, Plan, for_run
from perce.learn.rounding import VALUE, prepare, tidy
from perce.learn.rules import Coefficient
from perce.learn.run import Run
from perce.learn.settings import Settings
from perce.learn.trainer import Trainer
from perce.text import UserError, _

Summary = tuple[float, int, int, int, int, str, Floats, float]
SHORT_RUN = 1_000_000
"""Visits × features. A longer run takes so much longer than its setting up that it can go alone."""
MAX_RUNS = 10_000_000


@dataclass(frozen=True, eq=False)
class Sweep:
    """One entry per run. `errors` are those of the answer, `w`."""

    rhos: Floats
    seeds: Ints
    steps: Ints
    epochs: Ints
    errors: Ints
    stop: NDArray[np.str_]
    w: Floats
    loss: Floats
    """Of the last weights, for the perceptron's relatives; otherwise NaN."""

    @staticmethod
    def summary(run: Run) -> Summary:
        loss = math.nan if run.rule.on_mistakes else float(run.loss_of(run.w.reshape(1, -1))[0])
        return (
            run.plan.rho,
            run.plan.seed,
            run.steps,
            run.epochs,
            run.w_errors,
            run.stop,
            run.w,
            loss,
        )

    @classmethod
    def of(cls, summaries: list[Summary]) -> Self:
        return cls(*map(np.array, zip(*summaries, strict=True)))

    @classmethod
    def joined(cls, pieces: list[Self], order: Ints | slice = slice(None)) -> Self:
        columns = zip(*(vars(piece).values() for piece in pieces), strict=True)
        return cls(*(np.concatenate(column)[order] for column in columns))


def sweep(X: ArrayLike, y: ArrayLike, rhos: ArrayLike, **settings: Any) -> Sweep:
    """What `train(X, y, rho=rho, **settings)` ends with, for each rho, on every core."""
    if "rho" in settings:
        raise UserError("sweep takes its rates from rhos, so leave rho out")
    rates = checks.finite("rhos", checks.numbers("rhos", rhos).copy(), "position")
    if rates.ndim != 1 or not rates.size or rates.min() <= 0:
        raise UserError("rhos must be a list of one or more numbers, each greater than 0")
    checked = Settings(**settings)
    trainer = Trainer(checked.rows(X, y), checked)
    return run_all(trainer, rates, np.full(len(rates), checked.plan.seed))


def repeat(X: ArrayLike, y: ArrayLike, runs: int = 2000, **settings: Any) -> Sweep:
    """What `train(X, y, seed=seed + k, **settings)` ends with, for each k below `runs`.

    Seeds matter only to a random order: "shuffled" or "random_mistake".
    """
    count, checked = checks.whole("runs", runs, 1, MAX_RUNS), Settings(**settings)
    if checked.plan.order == FIXED or checked.rule.mode == "batch":
        warning = _(
            "Every run will be the same. Use order='shuffled', on a rule that is not batch."
        )
        warnings.warn(warning, stacklevel=2)
    seeds = (checked.plan.seed + np.arange(count, dtype=np.int64)) % 2**32
    return run_all(Trainer(checked.rows(X, y), checked), np.full(count, checked.plan.rho), seeds)


def run_all(trainer: Trainer, rates: Floats, seeds: Ints) -> Sweep:
    if not COMPILED:  # Threads would only take turns, and a browser has none.
        return run_some(trainer, rates, seeds)
    # One task per core, each with every so many runs: a task per run would cost more than the run.
    # From the last, since a sweep's runs mostly get longer as the rate falls.
    cores = min(os.cpu_count() or 1, len(rates))
    shares = [np.arange(k, len(rates), cores)[::-1] for k in range(cores)]
    with ThreadPoolExecutor(cores) as pool:
        found = list(pool.map(lambda share: run_some(trainer, rates[share], seeds[share]), shares))
    return Sweep.joined(found, np.argsort(np.concatenate(shares)))


def run_some(trainer: Trainer, rates: Floats, seeds: Ints) -> Sweep:
    rule, rows, done, pieces = trainer.settings.rule, trainer.rows, np.zeros(len(rates), bool), []
    plain = COMPILED and trainer.settings.stop_early and not (rows.many or len(trainer.weights))
    if plain and rule.mode == "row" and rule.answer == "last" and rule.on_mistakes:
        plan = trainer.plan._replace(
            max_epochs=min(trainer.plan.max_epochs, SHORT_RUN // rows.Z.size)
        )
        counts, w = while_converging(rule.c)(
            rows.Z, trainer.order, trainer.start, trainer.scales, rates, seeds, plan
        )
        done = counts[:, 1] > 0
        errors, stop, loss = (np.full(done.sum(), same) for same in (0, "converged", math.nan))
        steps, epochs = counts[done].T
        pieces.append(Sweep(rates[done], seeds[done], steps, epochs, errors, stop, w[done], loss))
    if not done.all():
        rest = zip(rates[~done].tolist(), seeds[~done].tolist(), strict=True)
        pieces.append(Sweep.of([Sweep.summary(trainer.run(rho, seed=seed)) for rho, seed in rest]))
    return Sweep.joined(pieces, np.argsort(np.argsort(~done, kind="stable")))


@cache
def while_converging(coefficient: Coefficient) -> Callable[..., tuple[Ints, Floats]]:
    """Short runs, one after another in compiled code. One that needs more than the engine is left
    with 0 epochs; and after several of those in a row, so are all the others."""
    loop, first = inner(row_loop(coefficient, True, PRIMAL)), at_start()

    def run_each(
        Z: Floats,
        order: Ints,
        start: Floats,
        scales: Floats,
        rates: Floats,
        seeds: Ints,
        shared: Plan,
    ) -> tuple[Ints, Floats]:
        counts, w = np.zeros((len(rates), 2), np.int64), np.empty((len(rates), Z.shape[1]))
        log = np.empty(min(shared.max_steps, shared.max_epochs * len(order) + 1), np.int64)
        misses = 0
        for k in range(len(rates)):
            state, at = start.copy(), first.copy()
            tie_resolution = prepare(state, scales, rates[k], shared)
            plan, none = for_run(shared, rates[k], seeds[k], tie_resolution), w[k, :0]
            generator = log[:0] if plan.order == FIXED else create_generator(plan.seed)
            stop = loop(
                Z, Z, order.copy(), generator, none, state, at, log, none, log[:0], math.nan, plan
            )
            tidy(state, state, plan)
            misses = 0 if stop == CONVERGED and np.abs(state[VALUE]).max() < 1e150 else misses + 1
            if misses == 3:
                break
            if not misses:
                counts[k, 0], counts[k, 1] = at[STEPS], at[EPOCH] - 1
                for j in range(Z.shape[1]):
                    w[k, j] = state[VALUE, j]
        return counts, w

    run_each.__qualname__ = f"while_converging_{coefficient.__name__}"
    return compiled(run_each)
