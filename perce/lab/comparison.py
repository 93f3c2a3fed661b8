"""Two to four runs on the same rows, each the base experiment with some settings changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perce.experiment.experiment import (
    CURVE_FIELDS,
    DATA_FIELDS,
    KERNELS,
    MULTICLASS,
    ORDERS,
    Experiment,
)
from perce.experiment.links import Linked, as_text, choice, setting, some_of
from perce.experiment.start import STARTS, as_written
from perce.experiment.trial import Trial
from perce.lab.findings import SCHEDULE_NAMES
from perce.lab.presets import SEPALS
from perce.learn.compiled import Floats
from perce.learn.geometry import analyse
from perce.learn.lifting import terms
from perce.learn.scaling import Scaling
from perce.text import N_, UserError, _, translated

MIN_RUNS, MAX_RUNS = 2, 4
NEWTON_STEPS = 25
RUN_FIELDS = tuple(name for name in Experiment.declared() if name not in DATA_FIELDS + CURVE_FIELDS)
REFERENCES = {"widest": N_("Maximum margin"), "logistic": N_("Logistic regression")}


def read_runs(runs: Any, comparison: Any) -> tuple[dict[str, str], ...]:
    if isinstance(runs, str):
        runs = [
            dict(change.partition(":")[::2] for change in run.split(";") if change)
            for run in runs.split("~")
        ]
    if runs and not MIN_RUNS <= len(runs) <= MAX_RUNS:
        raise UserError("should list two to four runs, with ~ between them")
    for changes in runs:
        if unknown := set(changes) - set(RUN_FIELDS):
            raise UserError("a run cannot set {names}", names=", ".join(sorted(unknown)))
        Experiment.checked(changes)
    return tuple(runs)


@dataclass(frozen=True)
class Comparison(Linked):
    runs: tuple[dict[str, str], ...] = setting((), N_("Runs"), read_runs)
    """Each run's own settings. In a link: `variant:batch;rho:1~variant:online`."""
    align: str = choice(
        "epoch", N_("Align the runs"), {"epoch": N_("By epoch"), "step": N_("By step")}, kind="tabs"
    )
    references: tuple[str, ...] = some_of(N_("Reference lines"), REFERENCES)

    def link(self) -> dict[str, str]:
        runs = "~".join(";".join(map(":".join, changes.items())) for changes in self.runs)
        return {name: text for name, text in (super().link() | {"runs": runs}).items() if text}

    def variations(self, base: Experiment) -> tuple[dict[str, str], ...]:
        """Until others are chosen, the playground's run is set beside the other basic rule."""
        return self.runs or ({}, {"variant": "online" if base.rule.mode == "batch" else "batch"})


COMPARISONS = {
    N_("Batch against online"): ("x=sepal_length&y=petal_length", "variant:batch~variant:online"),
    N_("Last, pocket and averaged"): (
        "neg=versicolor&pos=virginica&epochs=100",
        "variant:online~variant:pocket~variant:averaged",
    ),
    N_("Raw against standardised"): (SEPALS, "standardise:0~standardise:1"),
    N_("Linear against kernel on XOR"): ("data=xor&w=zeros&rho=1", "variant:online~variant:kernel"),
    N_("Argmax against one against the rest"): (
        "classes=all&standardise=1&epochs=100",
        "multiclass:argmax~multiclass:ovr",
    ),
    N_("The perceptron and its relatives"): (
        "neg=versicolor&pos=virginica&standardise=1&w=zeros&rho=0.01&epochs=50&order=shuffled",
        "variant:online~variant:adaline~variant:logistic~variant:passive_aggressive",
    ),
    N_("Lifted features on circles"): ("data=circles&epochs=100", "~lift:product~lift:radius"),
}
"""Each is the base experiment's link, and its runs."""


def describe(experiment: Experiment, name: str) -> str:
    text = as_text(getattr(experiment, name))
    return {
        "standardise": _("standardised") if experiment.standardise else _("raw"),
        "schedule": translated(SCHEDULE_NAMES[experiment.schedule_name]),
        "order": translated(ORDERS.get(text, N_("listed order"))).lower(),
        "variant": translated(experiment.rule.label).lower(),
        "multiclass": translated(MULTICLASS[experiment.multiclass]).lower(),
        "lift": _("with {added}", added=", ".join(terms(experiment.lift))) if text else "",
        "bias": _("with a bias") if experiment.bias else _("no bias"),
        "stop_early": _("stops early") if experiment.stop_early else _("all epochs"),
        "kernel": translated(KERNELS[experiment.kernel]),
        "rho": _("ρ = {rho}", rho=text),
        "w": _(
            "from {w}",
            w=translated(STARTS.get(text, "")).lower() or as_text((*as_written(experiment),)),
        ),
    }.get(name, f"{translated(Experiment.declared()[name].label).lower()} {text}")


def names(experiments: Sequence[Experiment]) -> list[str]:
    """Each run's variant, and whatever else tells it from the others."""
    differing = [
        name
        for name in RUN_FIELDS
        if name == "variant" or len({describe(e, name) for e in experiments if e.uses(name)}) > 1
    ]
    return [
        ", ".join(filter(None, (describe(e, name) for name in differing if e.uses(name))))
        for e in experiments
    ]


def reference_line(name: str, trial: Trial) -> Floats | None:
    """Weights in the original units, from the training rows; None if there is no such line."""
    X, y = trial.data.X, trial.data.y
    if name == "widest":
        return analyse(X, y).widest
    scaling = Scaling.standard(X)
    return scaling.to_original_units(logistic_regression(scaling.apply(X), y))


def logistic_regression(X: Floats, y: Floats) -> Floats:
    """The weights of scikit-learn's default model, which a browser lacks, by Newton's method."""
    Z, w = np.column_stack([X, np.ones(len(X))]) * y[:, None], np.zeros(X.shape[1] + 1)
    penalty = np.diag(np.append(np.ones(X.shape[1]), 0.0))
    for _step in range(NEWTON_STEPS):
        wrong = np.exp(-np.logaddexp(0, Z @ w))
        curvature = penalty + Z.T @ (Z * (wrong * (1 - wrong))[:, None])
        w += np.linalg.lstsq(curvature, wrong @ Z - penalty @ w)[0]
    return w
