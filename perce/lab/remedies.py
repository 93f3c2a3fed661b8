"""Ways out of a run that did not converge. Each is tried before it is offered."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np

from perce.data.dataset import ALL
from perce.experiment.budget import MAX_EPOCHS
from perce.experiment.experiment import Experiment
from perce.experiment.trial import Trial
from perce.lab.pairs import rank_pairs
from perce.learn.lifting import terms
from perce.learn.run import Run
from perce.text import UserError, _, counts

Changes = dict[str, Any]
MOST_WORK = 5_000_000
"""Rows × weights. On more, the attempts would keep the server busy for too long."""


class Offer(TypedDict):
    """A button that changes some settings."""

    label: str
    changes: Changes


def offer(label: str, **changes: Any) -> Offer:
    return {"label": label, "changes": changes}


def back_to_the_plane(experiment: Experiment) -> Offer:
    """The first two classes, on the best pair of features if there is no pair yet."""
    features, (neg, pos, *_others) = experiment.task.features, experiment.task.classes
    if len(features) > 2:
        columns = [experiment.table.features.index(name) for name in features]
        table = replace(
            experiment.table, X=experiment.table.X[:, columns], features=features, titles=()
        )
        features = next((pair[:2] for pair in rank_pairs(table, (neg, pos))), features[:2])
    elif len(features) == 1:
        features = tuple(dict.fromkeys(features + experiment.table.features))[:2]
    label = _("Use two features and two classes")
    if experiment.lift and not experiment.many and experiment.uses("lift"):
        label = _("Leave out the added features")
    return offer(label, features=features, neg=neg, pos=pos, lift=())


def attempt(experiment: Experiment, changes: Changes) -> Run | None:
    try:
        return experiment.changed(**changes).trial().run
    except UserError:  # Too many rows for a Gram matrix, say: then it is no remedy.
        return None


def first_that_converges(experiment: Experiment, *options: Offer) -> Iterator[Offer | None]:
    for option in options:
        run = attempt(experiment, option["changes"])
        if run and run.stop == "converged" and not run.w_errors:
            values = {"remedy": option["label"], "steps": counts.steps(run.steps)}
            yield offer(_("{remedy}: converges in {steps}", **values), **option["changes"])
            return
        yield None


def remedies(experiment: Experiment, trial: Trial) -> Iterator[Offer | None]:
    """None after each attempt that fails, so that the caller can give way to newer work."""
    if trial.run.rows.Z.size * trial.run.rows.vectors > MOST_WORK:
        return
    if not trial.run.rule.on_mistakes:
        yield from for_relatives(experiment, trial)
    elif trial.run.stop == "converged":
        return
    elif trial.diagnosis.kind in ("decayed", "limit") or trial.diagnosis.separable:
        yield from for_slow_runs(experiment, trial.run)
    else:
        yield from for_inseparable_data(experiment, trial.run)


def for_relatives(experiment: Experiment, trial: Trial) -> Iterator[Offer | None]:
    """The best other rate; standardising; and failing those, a rule that counts errors."""
    run, helped = trial.run, False
    loss = math.inf if run.stop == "diverged" else run.losses_at([-1])[0]
    if run.stop == "converged" or (
        run.stop != "diverged" and not run.w_errors and run.rule.loss != "squared"
    ):
        return
    for options in (other_rates(experiment), standardised(experiment)):
        best, lowest = None, 0.8 * loss - 1e-6
        for option in options:
            tried = attempt(experiment, option["changes"])
            # A diverged run's errors are chance, so to equal them is no gain.
            fair = (
                tried
                and tried.stop != "diverged"
                and tried.w_errors <= run.w_errors - math.isinf(loss)
            )
            if tried and fair and (lower := tried.losses_at([-1])[0]) < lowest:
                values = {"remedy": option["label"], "errors": counts.errors(tried.w_errors)}
                label = _("{remedy}: loss {loss:.3g}, {errors}", loss=lower, **values)
                best, lowest = offer(label, **option["changes"]), 0.8 * lower
            yield None
        helped |= best is not None
        yield best
    if not helped and run.w_errors and trial.diagnosis.separable:
        yield from first_that_converges(experiment, offer(_("Online perceptron"), variant="online"))


def safe_rate(experiment: Experiment) -> float | None:
    limit = experiment.rate_limit if experiment.rule.loss == "squared" else None
    return limit and float(f"{limit * (0.5 if experiment.rule.mode == 'batch' else 0.1):.1g}")


def other_rates(experiment: Experiment) -> Iterator[Offer]:
    tenfold = [float(f"{experiment.rho * factor:.3g}") for factor in (0.1, 10)]
    for rho in filter(None, [safe_rate(experiment), *tenfold]):
        yield offer(_("ρ = {rho:g}", rho=rho), rho=rho)


def standardised(experiment: Experiment) -> Iterator[Offer]:
    if experiment.bias and not experiment.standardise:
        yield offer(_("Standardise"), standardise=True)
        if rho := safe_rate(experiment.changed(standardise=True)):
            yield offer(_("Standardise, with ρ = {rho:g}", rho=rho), standardise=True, rho=rho)


def for_slow_runs(experiment: Experiment, run: Run) -> Iterator[Offer | None]:
    limits = sorted({min(experiment.epochs * factor, MAX_EPOCHS) for factor in (10, 100, 10**5)})
    if experiment.bias and not experiment.standardise:
        yield from first_that_converges(experiment, offer(_("Standardise"), standardise=True))
    if run.plan.decay:
        yield from first_that_converges(
            experiment,
            offer(_("Constant rate"), schedule="constant"),
            *(
                offer(_("Constant rate, more epochs"), schedule="constant", epochs=n)
                for n in limits
            ),
        )
    if run.steps != run.plan.max_steps:
        longer = [offer(_("Allow {epochs}", epochs=counts.epochs(n)), epochs=n) for n in limits]
        yield from first_that_converges(experiment, *longer)


def more_freedom(experiment: Experiment) -> Iterator[Offer]:
    """The smallest change first."""
    if not experiment.bias:
        yield offer(_("Learn a bias"), bias=True)
    if experiment.many and experiment.multiclass == "ovr":
        yield offer(_("Use argmax"), multiclass="argmax")
    lifts = (["product"], ["radius"], ["squares"], ["product", "squares"])
    for lift in lifts if experiment.uses("lift") else ():
        yield offer(_("Add {added}", added=", ".join(terms(lift))), lift=lift)
    if len(experiment.task.features) < len(experiment.table.features):
        yield offer(_("Use all the features"), features=ALL)


def for_inseparable_data(experiment: Experiment, run: Run) -> Iterator[Offer | None]:
    """More freedom for a flat boundary; the pocket, standardised only if that more than halves its
    errors; and a kernel."""
    yield from first_that_converges(experiment, *more_freedom(experiment))
    best = None
    # A line must beat the answer on show, and calling every point the largest class.
    fewest = min(run.w_errors, run.rows.count - int(np.bincount(run.rows.labels).max()))
    for option in (
        offer(_("Pocket"), variant="pocket"),
        offer(_("Pocket, standardised"), variant="pocket", standardise=True),
    ):
        changes = option["changes"]
        # Standardising moves the origin, which would be a bias by another name.
        fair = experiment.bias or "standardise" not in changes
        pocket = (
            fair and experiment.changed(**changes) != experiment and attempt(experiment, changes)
        )
        if pocket and pocket.w_errors < fewest:
            values = {"remedy": option["label"], "errors": counts.errors(pocket.w_errors)}
            best = offer(_("{remedy}: keeps weights with {errors}", **values), **changes)
            fewest = pocket.w_errors // 2
        yield None
    yield best
    if not experiment.uses("gamma"):
        yield from first_that_converges(
            experiment,
            offer(_("RBF kernel"), variant="kernel", kernel="rbf"),
            offer(
                _("Narrow RBF kernel"), variant="kernel", kernel="rbf", standardise=True, gamma=30
            ),
        )
