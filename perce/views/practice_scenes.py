"""The pictures of the practice page. None holds a step that the student has yet to find."""

import numpy as np

from perce.data.dataset import Dataset
from perce.experiment.task import Split
from perce.experiment.trial import Trial
from perce.learn.compiled import Floats
from perce.learn.trainer import train
from perce.practice.checking import Check
from perce.practice.exercise import conventions
from perce.practice.problems import Problem
from perce.text import _
from perce.views.panels import data_panel
from perce.views.recording import stills
from perce.views.scene import scene, without_run
from perce.views.types import Recording, Scene


def given_weights(
    data: Dataset, weights: Floats, bias: bool, name: str = ""
) -> tuple[Trial, Recording]:
    """A run that is only to be looked at, with no steps of its own."""
    run = train(data.X, data.y, bias=bias, max_epochs=1, max_steps=1)
    trial, flat = Trial(data, run), weights.reshape(len(weights), -1)
    errors = np.zeros(len(weights), np.int64)  # These pictures show no counts.
    return trial, stills(trial, np.ones(len(flat)), flat, errors) | {"name": name}


def by_hand(problem: Problem, step: int, row: int | None) -> Scene:
    """After so many steps, with the point that is being asked about."""
    weights = problem.weights[: step + 1].astype(float)
    trial, run = given_weights(
        problem.trial.data, weights if problem.many else weights[:, 0], problem.bias
    )
    shown = scene(trial, [run], [data_panel(trial)], start=step, finding=conventions(problem))
    shown["layout"], shown["asked"] = "gallery", -1 if row is None else row
    return shown


def compared(data: Dataset, check: Check) -> Scene:
    """Their line and the right one, from the start up to the first wrong vector."""
    names = {_("Correct weights"): check.right, _("Your weights"): check.theirs}
    made = [given_weights(data, w, True, name) for name, w in names.items()]
    trial, runs = made[0][0], [run for _trial, run in made]
    panel = data_panel(trial)
    panels = [panel | {"runs": [k], "title": name} for k, name in enumerate(names)]
    together = [panel | {"runs": [0, 1]}] if panel["kind"] == "data" else panels
    shown = scene(trial, runs, together, start=len(check.right) - 1, finding=check.lines[0])
    shown["layout"], shown["asked"] = "gallery", -1
    return shown


def points_only(data: Dataset, hint: str) -> Scene:
    shown = without_run(Split(data, None, np.arange(len(data))), hint=hint)
    shown["layout"] = "gallery"
    return shown
