"""Why a run of Adaline, logistic regression or passive-aggressive stopped."""

import numpy as np

from perce.learn.geometry import compute_rate_limit
from perce.learn.plan import FIXED
from perce.learn.rows import Rows
from perce.learn.run import Run
from perce.text import _, counts

CRAWLING = 0.1
"""A share of the critical rate."""
JUST_ABOVE = 1.1
"""The largest multiple of the critical rate that is called just above it."""
RETRY_WORK = 50_000_000
"""Steps × weights, for a run that is made again at a smaller rate."""


def explain(run: Run, separable: bool | None) -> str:
    first, last = run.losses_at([0, run.steps])
    values = {"epochs": counts.epochs(run.epochs), "errors": counts.errors(run.w_errors)}
    values |= {"first": f"{first:.3g}", "last": f"{last:.3g}", "rho": f"{run.plan.rho:g}"}
    if run.stop == "diverged":
        return diverged(run, values, visibly=last > first)
    too_large = rate_is_too_large(run, last)
    if run.stop == "settled":
        settled = _("Settled after {epochs} with {errors}; the loss is {last}.", **values)
        why = _("The points can be separated, but this rule lowers its loss, not its errors.")
        return f"{settled} {too_large or (why if run.w_errors and separable else '')}".strip()
    if run.steps == run.plan.max_steps:
        values["epochs"] = counts.steps(run.steps)
    ending = _(
        "Stopped after {epochs} with {errors}; the loss went from {first} to {last}.", **values
    )
    return f"{ending} {too_large or why_moving(run, separable, values)}".strip()


def rate_is_too_large(run: Run, loss: float) -> str:
    """Row by row, large steps undo each other. That is the cause only if smaller ones do better."""
    if run.rule.mode == "batch" or run.steps * run.w.size > RETRY_WORK:
        return ""
    smaller = run.trainer.run(rho := run.plan.rho / 10)
    if smaller.stop == "diverged" or not (lower := smaller.losses_at([-1])[0]) < 0.8 * loss - 1e-6:
        return ""
    return _(
        "The steps are so large that they undo each other: at ρ = {rho:g} the loss is {loss:.3g}.",
        rho=rho,
        loss=lower,
    )


def compute_run_limit(run: Run, rows: Rows) -> float:
    """A sample weight acts on the rate limit as a factor of its square root on the row."""
    weights = run.trainer.weights
    Z = rows.Z * np.sqrt(weights)[:, None] if len(weights) else rows.Z
    return compute_rate_limit(Z, is_batch=run.rule.mode == "batch")


def format_below(limit: float, rho: float) -> str:
    """Format `limit` with three digits, or as many more as show that it is below `rho`."""
    texts = (f"{limit:.{digit_count}g}" for digit_count in range(3, 18))
    return next(text for text in texts if float(text) < rho)


def diverged(run: Run, values: dict[str, str], visibly: bool) -> str:
    rows, batch = run.rows, run.rule.mode == "batch"
    limit = compute_run_limit(run, rows)
    if run.rule.loss != "squared" or run.plan.rho <= limit:
        return _("Diverged: the next step would be too large to work with.")
    values["limit"] = format_below(limit, run.plan.rho)
    cause = _(
        "Diverged because ρ = {rho} is above {limit}, which is 2/‖x‖² for the longest point: "
        "steps overshoot, and the loss grows.",
        **values,
    )
    if batch:
        cause = _(
            "Diverged because ρ = {rho} is above the critical rate, {limit}: each step overshoots "
            "more than the last.",
            **values,
        )
    if not run.steps:
        cause = _(
            "Stopped before the first step, which would be too large to work with: ρ = {rho} is "
            "above {limit}, the rate below which it cannot diverge.",
            **values,
        )
    elif not visibly and not (batch and is_loss_rising(run)):
        cause = _("Diverged: the next step would be too large to work with.")
    elif not visibly and run.plan.rho <= JUST_ABOVE * limit:
        cause = _(
            "Diverging slowly: ρ = {rho} is just above the critical rate, {limit}, so the loss has "
            "begun to rise, and will go on rising.",
            **values,
        )
    if rows.scaling or not rows.bias:
        return cause
    scaled = Rows(rows.X, rows.labels, True, rows.bias, classes=range(len(rows.classes)))
    if (higher := compute_run_limit(run, scaled)) < 1.1 * limit:
        return cause
    remedy = _("Standardising lifts that limit to {limit:.3g}.", limit=higher)
    return f"{cause} {remedy}"


def is_loss_rising(run: Run) -> bool:
    before, last = run.losses_at([run.steps - 1, run.steps])
    return bool(last > before)


def why_moving(run: Run, separable: bool | None, values: dict[str, str]) -> str:
    batch = run.rule.mode == "batch"
    if not run.settings.stop_early:
        return ""
    if run.rule.loss == "log" and separable:
        return _("On points that can be separated, this loss has no minimum, so w keeps growing.")
    if run.plan.order != FIXED and not batch and not run.plan.decay and run.rule.loss != "hinge":
        return _("In a random order at a constant rate, the weights never come to rest.")
    if batch and run.plan.rho < CRAWLING * (limit := compute_run_limit(run, run.rows)):
        values["limit"] = f"{limit:.3g}"
        return _("It is slow because ρ = {rho} is far below the critical rate, {limit}.", **values)
    return _("The weights are still moving.")
