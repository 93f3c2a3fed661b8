"""Runs side by side, with a table of how each ended."""

import numpy as np

from perce.experiment.experiment import Experiment
from perce.experiment.trial import Trial
from perce.lab.comparison import REFERENCES, Comparison, names, reference_line
from perce.lab.rates import trials_of
from perce.lab.remedies import back_to_the_plane
from perce.lab.target import disagreement
from perce.learn.progress import Progress
from perce.text import N_, _, translated
from perce.views.scene import together
from perce.views.types import Reference, Scene

STOPS = {"converged": N_("converged"), "cycle": N_("cycle"), "limit": N_("limit")}
STOPS |= {"settled": N_("settled"), "diverged": N_("diverged")}


def compare(base: Experiment, comparison: Comparison, progress: Progress) -> Scene:
    variations = list(comparison.variations(base))
    trials = trials_of(base, variations, progress)
    labels = names([base.changed(**changes) for changes in variations])
    shown = together(trials, labels, "step" if comparison.align == "step" else "epoch")

    plane = len(base.task.features) == 2 and not base.many
    if comparison.references and not plane:
        shown["finding"] = _("Reference lines need two features and two classes.")
        shown["offers"] = [back_to_the_plane(base)]
    elif comparison.references and np.ptp(trials[0].data.labels):
        lines = {name: reference_line(name, trials[0]) for name in comparison.references}
        drawn = [
            Reference(name=translated(REFERENCES[k]), w=w)
            for k, w in lines.items()
            if w is not None
        ]
        for panel in shown["panels"]:
            panel["references"] = drawn
        if len(drawn) < len(lines):
            shown["finding"] = _(
                "No line separates these points, so there is no maximum-margin line."
            )

    rows = [{_("Run"): label} | summary(trial) for label, trial in zip(labels, trials, strict=True)]
    shown["opens"], shown["table"] = variations, [list(rows[0]), *(list(r.values()) for r in rows)]
    return shown


def summary(trial: Trial) -> dict[str, str]:
    run, margin = trial.run, trial.margin
    cells = {
        _("Steps"): f"{run.steps:,}",
        _("Epochs"): f"{run.epochs:,}",
        _("Stop"): translated(STOPS[run.stop]),
        _("Training errors"): _("{part:,} of {all:,}", part=run.w_errors, all=len(trial.data)),
        _("Margin reached"): _("none") if margin is None else f"{margin:.3g}",
    }
    if trial.data.target is not None:
        cells[_("Differs from the target")] = f"{disagreement(run.model, trial.data.target):.1%}"
    if trial.held:
        right, held = trial.held_right, len(trial.held)
        accuracy = _("{share:.1%} ({part:,} of {all:,})", share=right / held, part=right, all=held)
        cells[_("Held-out accuracy")] = accuracy
    return cells
