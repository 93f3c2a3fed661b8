"""Charts of many runs, beside the final boundary of whichever one the pointer is on."""

from collections.abc import Callable

import numpy as np

from perce.experiment.experiment import Experiment
from perce.lab.remedies import Changes
from perce.learn.compiled import Floats, Ints
from perce.learn.sweeping import Sweep
from perce.text import N_, _, counts, translated
from perce.views.figures import axis, chart, log_axis, marks
from perce.views.panels import data_panel
from perce.views.recording import stills
from perce.views.scene import scene
from perce.views.types import PanelSpec, Plotly, Scene, Track

STUCK = N_("did not converge")
LAST_VOTER = N_("The plot shows the last weights, and the errors are those of the vote.")


def rate_axis(rhos: Floats) -> Plotly:
    span = np.log10([rhos.min(), rhos.max()]) + np.array([-0.1, 0.1])
    return log_axis(_("learning rate ρ")) | {"range": span.tolist()}


def plotted(steps: Floats) -> Floats:
    """A gap in the line where a run did not converge."""
    return np.where(np.isinf(steps), np.nan, steps)


def steps_chart(traces: list[Plotly], rhos: Floats, steps: Floats) -> PanelSpec:
    """Runs that did not converge get crosses along the top, on no scale of steps."""
    stuck, known = np.isinf(steps), steps[np.isfinite(steps)]
    crosses = marks(rhos[stuck], np.ones(stuck.sum()), translated(STUCK), "error", "x", 6)
    logarithmic = len(known) and 0 < 10 * known.min() < known.max()
    y = log_axis(_("steps")) if logarithmic else axis(_("steps"), rangemode="tozero")
    layout = {"yaxis2": {"domain": [0.93, 1], "visible": False, "anchor": "x", "fixedrange": True}}
    if stuck.any():
        traces, y = [*traces, crosses | {"yaxis": "y2"}], y | {"domain": [0, 0.9]}
    y["showticklabels"] = bool(len(known))
    return chart(
        *(traces, rate_axis(rhos), y),
        title=_("Steps to converge (click to choose a rate)"),
        layout=layout,
        track=Track(x=rhos, y=plotted(steps)),
        browse="x",
    )


def gallery(
    base: Experiment,
    swept: Sweep,
    runs: Ints,
    charts: list[PanelSpec],
    changes: Callable[[int], Changes],
) -> Scene:
    """Tick k shows run `runs[k]`."""
    # Open on the playground's own rate; in the map, on the row of its own start.
    distance = np.abs(np.log(swept.rhos[runs] / base.rho))
    nearest = np.flatnonzero(np.isclose(distance, distance.min()))
    common = base.changed(epochs=1).trial()
    shown = scene(
        common,
        [stills(common, swept.rhos[runs], swept.w[runs], swept.errors[runs])],
        [*charts, data_panel(common) | {"opens": "tick"}],
        opens=[changes(k) for k in runs.tolist()],
        start=int(nearest[len(nearest) * 2 // 3]),
        finding=translated(LAST_VOTER) if base.rule.answer == "vote" else "",
    )
    labels = [ending(swept, k) for k in runs.tolist()]
    shown["layout"] = "gallery"
    shown["clock"] = {"unit": "run", "length": len(runs) - 1, "labels": labels}
    return shown


def ending(swept: Sweep, k: int) -> str:
    steps, errors = counts.steps(swept.steps[k]), counts.errors(swept.errors[k])
    values = {"rho": swept.rhos[k], "steps": steps, "errors": errors}
    if swept.stop[k] == "diverged":
        return _("ρ = {rho:.3g}: diverged", **values)
    if swept.stop[k] == "settled":
        return _("ρ = {rho:.3g}: settled in {steps}, {errors}", **values)
    if swept.stop[k] != "converged":
        return _("ρ = {rho:.3g}: not converged in {steps}, {errors}", **values)
    if swept.errors[k]:
        return _("ρ = {rho:.3g}: converged in {steps}, {errors}", **values)
    return _("ρ = {rho:.3g}: converged in {steps}", **values)
