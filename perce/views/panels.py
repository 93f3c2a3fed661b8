"""Which pictures show a run. That follows from its features."""

from typing import Literal

import numpy as np

from perce.experiment.trial import Trial
from perce.learn.compiled import Floats
from perce.views.types import PanelSpec

DIRECTIONS = 8
SAMPLE_ROWS = 2000


def kind_for(features: int) -> Literal["data", "space", "scores"]:
    return "data" if features < 3 else "space" if features == 3 else "scores"


def data_panel(trial: Trial) -> PanelSpec:
    """The points with the boundary, as one panel."""
    kind = kind_for(len(trial.data.features))
    if kind == "data" or (kind == "space" and not trial.run.settings.kernel):
        return {"kind": kind, "runs": [0]}
    return {"kind": "scores", "runs": [0], "directions": list(main_directions(trial.run.rows.X))}


def small_panel(trial: Trial) -> PanelSpec:
    """For one of several runs on a page. Pictures stay readable where a few points would not."""
    if trial.data.image_side and not trial.run.settings.kernel:
        return {"kind": "pictures", "runs": [0]}
    return data_panel(trial)


def panels_for(trial: Trial, finished: bool = True) -> list[PanelSpec]:
    data, rows, kernel = trial.data, trial.run.rows, trial.run.settings.kernel
    if data.image_side:
        first: PanelSpec = data_panel(trial) if kernel else {"kind": "pictures", "runs": [0]}
        return [first, *(PanelSpec(kind=k, runs=[0]) for k in ("digit", "pad", "confusion"))]
    panel = data_panel(trial)
    if panel["kind"] == "scores" and not kernel:
        return [panel, {"kind": "bars", "runs": [0]}]
    if rows.lift and rows.features == 3:
        return [panel, {"kind": "space", "runs": [0]}]
    # Hulls that overlap show why no line will do.
    plain = rows.features == 2 and rows.bias and not rows.many and np.ptp(data.labels)
    if plain and finished and trial.diagnosis.separable is False:
        panel["hulls"] = [hull(data.X[data.labels == label]) for label in (0, 1)]
    return [panel]


def main_directions(X: Floats) -> Floats:
    """The first principal components, each as long as the rows' deviation along it."""
    sample = X[:: -(-len(X) // SAMPLE_ROWS)]
    variances, vectors = np.linalg.eigh(np.atleast_2d(np.cov(sample.T, bias=True)))
    directions = (vectors * np.sqrt(np.maximum(variances, 0))).T[::-1][:DIRECTIONS]
    return np.asarray(directions * np.copysign(1, directions.sum(axis=1, keepdims=True)))


def hull(X: Floats) -> Floats:
    """The corners of the convex hull, in order (quickhull). Points in line give their two ends."""
    places = X[:, 1] + 1j * X[:, 0]  # Complex numbers compare by one part, and then the other.
    first, last = X[places.argmin()], X[places.argmax()]
    corners, edges = [], [(first, last, X), (last, first, X)]
    while edges:
        a, b, points = edges.pop()
        beyond = (b[1] - a[1]) * (points[:, 0] - a[0]) - (b[0] - a[0]) * (points[:, 1] - a[1])
        if beyond.max() > 0:
            furthest, outside = points[beyond.argmax()], points[beyond > 0]
            edges += [(furthest, b, outside), (a, furthest, outside)]
        else:
            corners.append(a)
    return np.array(corners)
