"""The errors over a run: of its weights, of its answer, and on the held-out rows."""

import numpy as np

from perce.experiment.budget import counting_cost
from perce.experiment.trial import Trial
from perce.learn.compiled import WORK_SHARE, Ints
from perce.learn.run import Run
from perce.views.packing import compact
from perce.views.types import Curve, Series

EVERY_STEP_WORK = int(6e7 * WORK_SHARE)
"""Rows × steps × `counting_cost`. Beyond it the curves are sampled, and the player counts the
errors at the playhead."""
SAMPLED_WORK = int(2e8 * WORK_SHARE)
"""Rows × weights × samples."""
LOSS_WORK = 2_000_000
"""Rows × classes × samples."""
SAMPLES = (24, 600)


def counted_steps(run: Run) -> Ints:
    rows = run.rows
    width = 3 if run.settings.kernel else rows.features + 1
    samples = int(np.clip(SAMPLED_WORK // (rows.count * width * rows.vectors), *SAMPLES))
    work = run.steps * rows.count * counting_cost(width, rows.vectors)
    if not run.rule.on_mistakes:  # A relative's many small steps need fewer samples.
        work *= 20
    if run.steps <= samples or work <= EVERY_STEP_WORK or run.rule.answer in ("best", "vote"):
        return np.arange(run.steps + 1)
    return sampled_steps(run, samples)


def sampled_steps(run: Run, samples: int) -> Ints:
    """Evenly spaced steps, and the ends of evenly spaced epochs."""
    if run.steps <= samples:
        return np.arange(run.steps + 1)
    # Every epoch's end if that leaves room for other steps; or else a third of the samples.
    count = run.epochs if run.epochs <= samples * 2 // 3 else samples // 3
    epochs = np.linspace(1, run.epochs, count).round()
    ends = np.searchsorted(run.history.log, epochs * run.history.visits_per_epoch**2)
    spaced = np.linspace(0, run.steps, samples - len(ends)).astype(np.int64)
    return np.union1d(ends, spaced)


def curves(trial: Trial) -> Curve:
    run, steps = trial.run, counted_steps(trial.run)
    every_step = len(steps) > run.steps
    curve: Curve = {"errors": compact(run.errors if every_step else run.errors_at(steps))}
    if not every_step:
        curve["steps"] = steps
    if run.rule.answer == "best" and run.multiclass != "ovr":
        curve["answer"] = compact(np.minimum.accumulate(run.errors))
    elif run.rule.answer != "last":
        curve["answer"] = compact(run.answer_errors(steps))
    if trial.held:
        curve["held"] = compact(run.answer_errors(steps, trial.held.X, trial.held.labels))
    return curve


def shows_loss(run: Run) -> bool:
    return not run.rule.on_mistakes or run.rule.answer == "vote"


def loss_curve(run: Run) -> Series:
    samples = int(np.clip(LOSS_WORK // (run.rows.count * run.rows.vectors), *SAMPLES))
    steps = sampled_steps(run, samples)
    return {"x": steps, "y": run.losses_at(steps)}
