"""The views of the learning-rate lab that vary the rate, the start or the schedule."""

import math
from functools import partial

import numpy as np

from perce.experiment.experiment import Experiment
from perce.experiment.links import as_text
from perce.lab import findings
from perce.lab.rates import (
    MAP_RATES,
    MAP_SIZES,
    SWEEP_RATES,
    RateLab,
    race_rates,
    start_sizes,
    steps_to_converge,
    suited,
    sweep_each,
    trials_of,
)
from perce.lab.regimes import REGIMES, about_regimes, limit_label, regimes
from perce.lab.remedies import Changes, back_to_the_plane, offer
from perce.learn.compiled import Floats
from perce.learn.losses import LOSSES
from perce.learn.progress import Progress, shown_as
from perce.learn.settings import SCHEDULES
from perce.learn.sweeping import Sweep
from perce.text import _, translated
from perce.views.figures import axis, chart, line, log_axis, marks, note, upright
from perce.views.gallery import STUCK, gallery, plotted, rate_axis, steps_chart
from perce.views.histogram_scene import many_runs_scene
from perce.views.scene import together, without_run
from perce.views.types import PanelSpec, Scene, Track

MAX_MAP_WEIGHTS = 100


def race(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    rates = race_rates(base, lab)
    variations = [{"rho": rho} for rho in rates]
    trials = trials_of(base, variations, progress)
    shown = together(
        trials, [_("ρ = {rho}", rho=as_text(rho)) for rho in rates], "step", opens=variations
    )
    swept = Sweep.of([Sweep.summary(trial.run) for trial in trials])
    shown = with_finding(shown, base, swept)
    if lab.overlay and shown["panels"][0]["kind"] == "data":
        shown["panels"] = [{"kind": "data", "runs": list(range(len(trials)))}]
    elif lab.overlay:
        why = _("With more than two features, each run needs its own plot.")
        shown["finding"] = findings.sentences(why, shown["finding"])
        shown["offers"] = [back_to_the_plane(base)]
    return shown


def with_finding(shown: Scene, base: Experiment, swept: Sweep) -> Scene:
    if not base.rule.on_mistakes:
        shown["finding"] = about_regimes(base, swept, regimes(swept, loss_at_zero(base)))
        return shown
    shown["finding"] = findings.sentences(
        findings.about_rates(base, swept), shown.get("finding", "")
    )
    shown["offers"] = findings.start_where_rho_matters(base)
    return shown


def rate_sweep(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    rates = suited(base, SWEEP_RATES)
    picture = partial(sweep_picture, base, rates)
    swept = sweep_each(base, [{}], rates, shown_as(picture, progress))
    return with_finding(picture(swept), base, swept)


def sweep_picture(base: Experiment, rates: Floats, swept: Sweep) -> Scene:
    """`swept` may hold only the first of the rates."""
    steps, errors = steps_to_converge(swept), swept.errors.astype(float)
    stuck, top = (
        np.isinf(steps) if base.rule.on_mistakes else swept.stop == "diverged",
        max(errors.max(), 4),
    )
    converged = line(swept.rhos, plotted(steps), _("converged"), "accent", mode="lines+markers")
    error_traces = [
        line(swept.rhos, errors, "", "muted", showlegend=False),
        marks(
            swept.rhos[stuck],
            errors[stuck],
            translated(STUCK if base.rule.on_mistakes else REGIMES["diverged"]),
            "error",
            "x",
            6,
        ),
    ]
    charts = [
        steps_chart([converged | {"marker": {"size": 3}}], swept.rhos, steps)
        if base.rule.on_mistakes
        else loss_chart(base, swept),
        chart(
            *(
                error_traces,
                rate_axis(swept.rhos),
                axis(_("errors"), range=[-0.08 * top, 1.1 * top]),
            ),
            title=_("Errors at the end"),
            track={"x": swept.rhos, "y": errors},
            browse="x",
        ),
    ]
    for panel in charts:
        panel["layout"]["xaxis"] = rate_axis(rates)
    return gallery(base, swept, np.arange(len(steps)), charts, lambda k: {"rho": swept.rhos[k]})


def loss_at_zero(base: Experiment) -> float:
    return float(LOSSES[base.rule.loss](np.zeros(1), 0)[0]) * len(base.split.data) * base.shape[0]


def loss_chart(base: Experiment, swept: Sweep) -> PanelSpec:
    """The loss at the end of each run, over a band for each regime, with the critical rate."""
    kinds, rhos = regimes(swept, loss_at_zero(base)), swept.rhos
    loss, bounds = np.where(kinds == "diverged", np.nan, swept.loss), edges(rhos)
    colours = {"slow": "muted", "good": "answer", "rough": "class1", "diverged": "error"}
    whole_height = {"yref": "paper", "y0": 0, "y1": 1}
    shapes, notes = [], []
    for stretch in np.split(np.arange(len(rhos)), np.flatnonzero(kinds[1:] != kinds[:-1]) + 1):
        kind, x0, x1 = kinds[stretch[0]], bounds[stretch[0]], bounds[stretch[-1] + 1]
        fill = {"fillcolor": f"${colours[kind]}", "opacity": 0.13, "line": {"width": 0}}
        shapes.append({"type": "rect", "x0": x0, "x1": x1, "layer": "below"} | fill | whole_height)
        if len(stretch) > len(rhos) / 8:
            notes.append(
                note(
                    math.log10(x0 * x1) / 2,
                    1,
                    translated(REGIMES[kind]),
                    colours[kind],
                    yanchor="top",
                )
            )
    if limit := limit_label(base):
        shapes.append(upright(limit[0], "error"))
        notes.append(note(math.log10(limit[0]), 1, limit[1], "error", yanchor="bottom"))
    # A run can end far above where it began without having diverged.
    known = loss[np.isfinite(loss)]
    top = 1.3 * min(known.max(initial=0), 3 * max(loss_at_zero(base), known[:1].sum())) or 1
    return chart(
        [line(rhos, loss, "", "accent", showlegend=False)],
        *(rate_axis(rhos), axis(_("loss"), range=[0, top])),
        title=_("Loss at the end (click to choose a rate)"),
        layout={"shapes": shapes, "annotations": notes, "headroom": True},
        track={"x": rhos, "y": loss},
        browse="x",
    )


def ratio_map(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    if not base.uses("w"):
        hint = _("The kernel rule always starts from zero, where ρ only scales the weights.")
        return without_run(base.split, hint=hint, offers=findings.start_where_rho_matters(base))
    if base.start.size > MAX_MAP_WEIGHTS:
        hint = _(
            "This map takes up to {most} weights, and here are {count:,}.",
            most=MAX_MAP_WEIGHTS,
            count=base.start.size,
        )
        offers = [offer(_("Sweep the rate alone"), view="sweep"), back_to_the_plane(base)]
        return without_run(base.split, hint=hint, offers=offers)
    starts = start_sizes(base)
    rates = suited(base, MAP_RATES)
    picture = partial(map_picture, base, starts, rates)
    swept = sweep_each(base, starts, rates, shown_as(picture, progress))
    shown = picture(swept)
    shown["finding"] = findings.sentences(findings.about_map(base, swept), shown.get("finding", ""))
    return shown


def map_picture(base: Experiment, starts: list[Changes], rates: Floats, swept: Sweep) -> Scene:
    """`swept` may hold only the first of the cells."""
    steps = plotted(steps_to_converge(swept))
    sizes = MAP_SIZES / MAP_SIZES[0] * np.linalg.norm(starts[0]["w"])
    cells = Track(x=swept.rhos, y=np.repeat(sizes, len(rates))[: len(steps)])
    stuck = np.isnan(steps)
    traces = [marks(cells["x"][stuck], cells["y"][stuck], translated(STUCK), "error", "x", 7)]
    if not stuck.all():
        ticks = np.unique(np.geomspace(np.nanmin(steps) + 1, np.nanmax(steps) + 1, 5).round() - 1)
        bar = {"tickvals": np.log1p(ticks), "ticktext": [f"{tick:,.0f}" for tick in ticks]}
        to_come = np.full(len(sizes) * len(rates) - len(steps), np.nan)
        heat = {
            "type": "heatmap",
            "x": edges(rates),
            "y": edges(sizes),
            "z": list(np.append(np.log1p(steps), to_come).reshape(len(sizes), -1)),
            "colorscale": "Viridis",
            "colorbar": bar | {"title": {"text": _("steps")}, "thickness": 14, "outlinewidth": 0},
            "showlegend": False,
        }
        traces.insert(0, heat)
    panel = chart(
        traces,
        rate_axis(rates),
        log_axis(_("size of the start weights, ‖w‖")),
        title=_("Steps to converge. Click a cell to play it"),
        track=cells,
        browse="xy",
    )

    def changes(k: int) -> Changes:
        return starts[k // len(MAP_RATES)] | {"rho": swept.rhos[k]}

    shown = gallery(base, swept, np.arange(len(steps)), [panel], changes)
    labels = zip(cells["y"], shown["clock"]["labels"], strict=True)
    shown["clock"]["labels"] = [f"‖w‖ = {size:.3g}, {label}" for size, label in labels]
    return shown


def edges(centres: Floats) -> Floats:
    ratio = (centres[-1] / centres[0]) ** (1 / (len(centres) - 1))
    return np.append(centres, centres[-1] * ratio) / math.sqrt(ratio)


def schedules(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    variations = [{"schedule": name} for name in SCHEDULES]
    trials = trials_of(base, variations, progress)
    names = [translated(findings.SCHEDULE_NAMES[name]) for name in SCHEDULES]
    shown = together(
        trials, names, "epoch", opens=variations, finding=findings.about_schedules(trials)
    )
    traces = []
    for k, (trial, name) in enumerate(zip(trials, names, strict=True)):
        epochs = np.unique(np.geomspace(1, trial.run.epochs, 200).round())
        dash = ("solid", "dash", "dot")[k]
        traces.append(line(epochs, trial.run.history.rates_in(epochs), name, f"run{k}", dash))
    ticks = np.arange(shown["clock"]["length"] + 1)
    x, y = axis(_("epoch t")), axis(_("rate"), rangemode="tozero")
    shown["panels"].append(chart(traces, x, y, title=_("The rate over time"), track={"x": ticks}))
    if base.rule.on_mistakes and all(trial.run.stop == "converged" for trial in trials):
        shown["offers"] = [offer(_("See ρ/t almost stop on the iris sepals"), **STALL)]
    return shown


STALL = {
    **{"data": "iris", "x": "sepal_length", "y": "sepal_width", "neg": "setosa"},
    **{"pos": "versicolor", "holdout": 0, "standardise": False, "variant": "batch", "w": "zeros"},
    **{"rho": 1, "epochs": 3000, "on_line": "mistake", "bias": True, "lift": ()},
}


def rate_lab(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    base.training_rows()
    views = {"race": race, "sweep": rate_sweep, "map": ratio_map, "schedules": schedules}
    return (views | {"seeds": many_runs_scene})[lab.view](base, lab, progress)
