"""The parts of a scene: points, recorded runs and panels. The player draws only what is here."""

import zlib
from collections.abc import Sequence
from typing import Literal, Unpack

import numpy as np

from perce.data.dataset import Dataset
from perce.data.names import shown_names
from perce.experiment.points import MAX_EDITABLE
from perce.experiment.task import Split
from perce.experiment.trial import Trial
from perce.text import _
from perce.views.packing import compact
from perce.views.palette import PALETTE
from perce.views.panels import kind_for, panels_for, small_panel
from perce.views.recording import explained, recording
from perce.views.types import Extras, PanelSpec, Points, Recording, Scene
from perce.views.wording import wording


def scene(
    rows: Split | Trial, runs: list[Recording], panels: list[PanelSpec], **extras: Unpack[Extras]
) -> Scene:
    """A whole scene, whose clock counts the steps of the longest run."""
    data = rows.data
    lone = runs and len(data.classes) == 2 and np.ptp(data.labels) == 0
    if lone and runs[0]["bias"] and data.target is None:
        missing = shown_names(data, data.classes)[1 - data.labels[0]]
        extras["advice"] = _("Add a point of the other class, “{name}”.", name=missing)
    return {
        "layout": "single",
        "palette": PALETTE,
        "wording": wording(),
        "points": points(rows.data, rows.held),
        "runs": runs,
        "panels": panels,
        "clock": {"unit": "step", "length": max((run["steps"] for run in runs), default=0)},
        **extras,
    }


def points(data: Dataset, held: Dataset | None) -> Points:
    """The training rows, and after them the held-out ones."""
    X, labels = data.X, data.labels
    if held is not None:
        X, labels = np.vstack([X, held.X]), np.append(labels, held.labels)
    values, names = compact(X), (data.features, data.classes, len(data))
    return {
        "id": zlib.crc32(values.tobytes() + compact(labels).tobytes() + ascii(names).encode()),
        "X": values,
        "labels": labels,
        "training": len(data),
        "few": len(X) <= MAX_EDITABLE and len(data.features) == 2,
        "features": shown_names(data, data.features),
        "classes": shown_names(data, data.classes),
        "side": data.image_side,
        "target": data.target,
    }


def single(trial: Trial, **extras: Unpack[Extras]) -> Scene:
    """One run, with all that explains it."""
    extras["verdict"] = trial.diagnosis.sentence
    return scene(trial, [explained(trial)], panels_for(trial), **extras)


def start_of(trial: Trial) -> Scene:
    """The start of a run that is still being trained."""
    return scene(trial, [recording(trial)], panels_for(trial, finished=False))


def together(
    trials: Sequence[Trial],
    names: Sequence[str],
    unit: Literal["step", "epoch"],
    **extras: Unpack[Extras],
) -> Scene:
    """Several runs under one clock, each on its own plot."""
    runs = [recording(trial, name) for trial, name in zip(trials, names, strict=True)]
    panels: list[PanelSpec] = [
        small_panel(trials[k]) | {"runs": [k], "title": name, "opens": k}
        for k, name in enumerate(names)
    ]
    shown = scene(trials[0], runs, panels, **extras)
    shown["layout"] = "grid"
    if unit == "epoch":
        shown["clock"] = {"unit": unit, "length": max(run["epochs"] for run in runs)}
    return shown


def without_run(split: Split, **extras: Unpack[Extras]) -> Scene:
    """The points alone. The `hint` says why there is no run to show."""
    return scene(split, [], [{"kind": kind_for(len(split.data.features)), "runs": []}], **extras)
