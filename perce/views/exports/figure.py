"""A run on Matplotlib axes, for `run.plot()` and the terminal's GIF. All of it comes from the
model's own scores."""

from typing import Any

import numpy as np

from perce.experiment.trial import Trial
from perce.learn.compiled import Floats
from perce.learn.model import Model
from perce.learn.run import Run
from perce.text import _, counts
from perce.views.exports.lettering import fitted, fonts_for
from perce.views.palette import PALETTE
from perce.views.panels import main_directions

COLOURS = PALETTE["light"]
MARKERS = "o^sDPXvp*h"
MAX_RINGS = 300
GRID = 150


def colour(label: int) -> str:
    return COLOURS[f"class{label % len(MARKERS)}"]


class Drawing:
    """One or two features are drawn as they are. With more, each point is placed by its score."""

    def __init__(self, trial: Trial, axes: Any, size: float = 11) -> None:
        self.data, self.run, self.axes = data, run, axes = trial.data, trial.run, axes
        self.flat = len(data.features) < 3
        names = [fitted(name, 30) for name in (*data.features[:2], *data.classes)]
        fonts, self.missing_letters = fonts_for("".join(names))
        self.text = {"family": fonts, "size": size, "parse_math": False}
        self.marker_size = float(np.clip(40 / len(data) ** (1 / 3), 2, 12))
        labels = [*names[: len(data.features)], ""]
        if not self.flat:
            self.directions = main_directions(run.rows.X)
            lead = _("own class's score less its best rival's")
            labels = [lead if run.rows.many else _("score w·x"), _("main remaining direction")]
        axes.set_xlabel(labels[0], **self.text)
        axes.set_ylabel(labels[1], **self.text)
        self.classes = [
            axes.plot([], [], MARKERS[(k + k // 10) % 10], color=colour(k), ms=self.marker_size)[0]
            for k in range(len(data.classes))
        ]
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        font = {"family": fonts, "size": size}
        key = axes.legend(self.classes, names[-len(data.classes) :], prop=font, **place)
        for entry in key.get_texts():
            entry.set_parse_math(False)
        if len(data.features) == 1:
            axes.set_yticks([])
        self._place(run.model)

    def _place(self, model: Model) -> Floats:
        """Put the points where these weights have them."""
        data, rows = self.data, self.run.rows
        places = data.X if len(data.features) == 2 else np.column_stack([data.X[:, 0], data.labels])
        if not self.flat:
            across, directions = model.scores(data.X), self.directions
            if rows.many:
                own = np.eye(rows.vectors, dtype=bool)[data.labels]
                across = across[own] - np.where(own, -np.inf, across).max(axis=1)
            elif not model.kernel and (w := model.w[:-1]).any():
                directions = directions - np.outer(directions @ w, w) / (w @ w)
            up = np.linalg.svd(directions, full_matrices=False)[2][0]
            places = np.column_stack(
                [across, (rows.X - rows.X.mean(axis=0)) @ (up * np.sign(up.sum()))]
            )
        for k, line in enumerate(self.classes):
            line.set_data(*places[data.labels == k].T)
        shown = places if self.flat and rows.bias else np.vstack([places, [0, 0]])
        low, high = shown.min(axis=0), shown.max(axis=0)
        room = np.where(high > low, 0.15 * (high - low), 1)
        self.axes.set(
            xlim=(low[0] - room[0], high[0] + room[0]), ylim=(low[1] - room[1], high[1] + room[1])
        )
        return places

    def _scores(self, model: Model) -> tuple[Any, Floats]:
        """A grid over the plot, and every class's score on it."""
        ranges = self.axes.get_xlim(), self.axes.get_ylim()
        grid = np.meshgrid(*(np.linspace(a, b, GRID) for a, b in ranges))
        places = np.column_stack([part.ravel() for part in grid])[:, : len(self.data.features)]
        scores = model.scores(places).reshape(GRID, GRID, -1)
        return grid, scores if self.run.rows.many else np.dstack([0 * scores, scores])

    def boundaries(self, model: Model, shaded: bool, **style: Any) -> list[Any]:
        (grid, scores), drawn = self._scores(model), []
        for k in range(scores.shape[2]):
            lead = scores[..., k] - np.delete(scores, k, axis=2).max(axis=2)
            if lead.max() > 0 and shaded:
                drawn.append(
                    self.axes.contourf(
                        *grid, lead, [1e-300, lead.max()], colors=[colour(k)], alpha=0.13
                    )
                )
            if lead.max() > 0 > lead.min() and (k or self.run.rows.many):
                drawn.append(self.axes.contour(*grid, lead, [0], **style))
        return drawn

    def show(self, model: Model) -> tuple[list[Any], str]:
        """Draw these weights. Returns what that added, and their errors in words."""
        places, axes = self._place(model), self.axes
        if self.flat:
            drawn = self.boundaries(model, True, colors=COLOURS["line"], linewidths=2.5)
        else:
            drawn = [axes.axvline(0, color=COLOURS["line"], lw=2.5)]
        wrong = places[model.winners(self.data.X) != self.data.labels]
        rings = wrong[:: len(wrong) // MAX_RINGS + 1].T
        drawn += axes.plot(*rings, "o", mfc="none", mec=COLOURS["error"], ms=self.marker_size + 6)
        return drawn, counts.errors(len(wrong))


def plot(run: Run, step: int | None, axes: Any) -> Any:
    model = run.model if step is None else run.model_at(step)
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.figure(layout="constrained").add_subplot()
    drawing = Drawing(Trial.of(run), axes)
    values = {"errors": drawing.show(model)[1], "steps": run.steps, "step": step}
    title = _("The answer after {steps}: {errors}", **values | {"steps": counts.steps(run.steps)})
    if step is not None:
        title = _("Step {step:,} of {steps:,}: {errors}", **values)
    axes.set_title(title, loc="left", **drawing.text)
    return axes
