"""A run as the player gets it: the log, the error curve, and what explains each step."""

import numpy as np

from perce.experiment.trial import Trial
from perce.learn.compiled import Floats, Ints
from perce.learn.lifting import lifted, terms
from perce.learn.plan import FIXED, RANDOM_MISTAKE, rows_visited
from perce.learn.replay import TOTAL
from perce.learn.run import Run
from perce.learn.scaling import Scaling
from perce.text import translated
from perce.views import types
from perce.views.curves import curves, loss_curve, shows_loss
from perce.views.packing import compact
from perce.views.pseudocode import pseudocode
from perce.views.types import Log, Recording

MAX_SHUFFLED_VISITS = 20_000
MAX_GRAM_SHOWN = 8


def recording(trial: Trial, name: str = "") -> Recording:
    run, plan, history = trial.run, trial.run.plan, trial.run.history
    recorded: Recording = {
        "name": name,
        "variant": translated(run.rule.label).lower(),
        "mode": run.rule.mode,
        "answer": run.rule.answer,
        "steps": run.steps,
        "epochs": run.epochs,
        "stop": run.stop,
        "plan": {
            "rho": plan.rho,
            "decay": plan.decay,
            "margin": plan.margin,
            "onLine": plan.on_line,
            "rounding": plan.rounding,
            "tidyMask": plan.tidy_mask,
            "exact": plan.exact,
            "tieResolution": plan.tie_resolution,
        },
        "log": log(run),
        "visitsPerEpoch": history.visits_per_epoch,
        "visitCount": history.visit_count,
        "curve": curves(trial),
        "loss": run.rule.loss,
        "bias": run.rows.bias,
        "multiclass": run.multiclass,
        "ends": history.last_visits,
    }
    if shows_loss(run):
        recorded["losses"] = loss_curve(run)
    if not run.rule.on_mistakes:
        recorded["formula"] = run.rule.code[0]
    if run.rule.answer == "best":
        recorded["pockets"] = run.pockets
    if lift := run.rows.lift:
        parts = [lifted(part.X, lift)[:, 2:] for part in (trial.data, trial.held) if part]
        names, added = zip(*terms(lift).items(), strict=True)
        recorded["lift"] = {"names": [*names], "terms": [*added], "values": np.vstack(parts)}
    if run.rows.scaling:
        recorded["scaling"] = describe_scaling(run.rows.scaling, plan.exact)
    if kernel := run.trainer.kernel:
        recorded["kernel"] = {
            "degree": kernel.degree,
            "gamma": kernel.gamma,
            "isShifted": kernel.is_shifted,
        }
    return recorded


def describe_scaling(scaling: Scaling, is_exact: bool) -> types.Scaling:
    description: types.Scaling = {
        "centre": scaling.centre,
        "spread": scaling.spread,
        "scales": scaling.grid.scales,
        "origins": scaling.grid.origins,
        "offsets": scaling.grid.offsets,
        "spreads": scaling.grid.spreads,
        "isDecimal": scaling.grid.is_decimal,
    }
    if is_exact and scaling.moments:
        feature_moments = zip(*scaling.moments, strict=True)
        description["moments"] = [list(map(str, moments)) for moments in feature_moments]
    return description


def log(run: Run) -> Log:
    history = run.history
    gaps = compact(np.diff(history.visits(), prepend=0))
    start = history.start[: 0 if run.settings.kernel else TOTAL]
    logged: Log = {"start": start, "units": run.rows.units, "gaps": gaps}
    if history.loses is not None:
        logged["loses"] = compact(history.loses)
    if history.totals is not None:
        logged["totals"] = compact(history.totals)
    elif run.plan.order != FIXED or not isinstance(run.settings.order, str):
        logged["picked"] = compact(history.picked())
    if history.factors is not None:
        logged["factors"] = history.factors
    if len(history.sample_weights):
        logged["sampleWeights"] = history.sample_weights
    return logged


def stills(trial: Trial, rhos: Floats, weights: Floats, errors: Ints) -> Recording:
    """The answers of many runs, which the player steps through as if they were one run.

    `trial` gives what they have in common, and need not have taken a step.
    """
    index = np.arange(len(weights))
    # Rates only scale α, so runs that differ in no other way are sent once.
    if trial.run.settings.kernel:
        shapes = [np.round(w / rho, 6).tobytes() for w, rho in zip(weights, rhos, strict=True)]
        firsts, index = np.unique([shapes.index(shape) for shape in shapes], return_inverse=True)
        weights = weights[firsts]
    recorded = recording(trial)
    recorded["steps"], recorded["answer"] = len(index) - 1, "last"
    recorded["stills"], recorded["curve"] = {"weights": weights, "index": index}, {"errors": errors}
    return recorded


def explained(trial: Trial) -> Recording:
    """With its pseudocode and its order of visits. Of a shuffled order, only the start is sent."""
    recorded, run, order = recording(trial), trial.run, trial.run.trainer.order
    recorded["code"] = pseudocode(run)
    if run.rows.count <= MAX_GRAM_SHOWN and (gram := run.gram) is not None:
        recorded["gram"] = gram
    if run.rule.mode != "batch" and run.plan.order != RANDOM_MISTAKE:
        repeats, visits = run.plan.order == FIXED, min(run.epochs * len(order), MAX_SHUFFLED_VISITS)
        rows = order if repeats else rows_visited(order.copy(), visits, run.plan)
        recorded["visited"] = {"repeats": repeats, "rows": rows}
    return recorded
