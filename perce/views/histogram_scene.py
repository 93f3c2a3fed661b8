"""Many runs of one experiment, as a histogram with its mean and median."""

import math
from functools import partial

import numpy as np

from perce.experiment.experiment import Experiment
from perce.lab import findings
from perce.lab.many_runs import ManyRuns, draws_fresh_data, many_runs
from perce.lab.rates import (
    MEASURES,
    SEED_RATES,
    SEEDS,
    RateLab,
    steps_to_converge,
    suited,
    sweep_each,
)
from perce.lab.remedies import offer
from perce.learn.compiled import Floats
from perce.learn.progress import Progress, shown_as
from perce.text import _, plural, translated
from perce.views.figures import axis, chart, line, marks, note, upright
from perce.views.gallery import gallery, plotted, steps_chart
from perce.views.scene import scene, without_run
from perce.views.types import PanelSpec, Scene

BARS = 30


def many_runs_scene(base: Experiment, lab: RateLab, progress: Progress) -> Scene:
    if not base.uses("run_seed") and not draws_fresh_data(base, lab):
        offers = [offer(_("Shuffle the order"), order="shuffled")] if base.uses("order") else []
        offers += [offer(_("Start at random"), w="random")] if base.uses("w") else []
        offers += [offer(_("Draw fresh data each time"), fresh=True)] if base.uses("n") else []
        hint = _("Nothing here is random, so every seed gives the same run.")
        return without_run(base.split, hint=hint, offers=offers)

    found = many_runs(base, lab, shown_as(partial(picture, base, lab, None), progress, 0, 0.8))
    return picture(
        base,
        lab,
        by_rate(base, progress) if base.rule.on_mistakes and not found.fresh else None,
        found,
    )


def picture(
    base: Experiment, lab: RateLab, other_rates: tuple[PanelSpec, str] | None, found: ManyRuns
) -> Scene:
    measure = lab.measure if lab.measure in found.measured else "steps"
    lacking = np.isinf(found.measured[measure]).all()
    measure = "errors" if lacking else measure
    panel, runs, labels = histogram(found.measured[measure], measure)
    parts = [
        about(found, measure, lab.runs),
        _("So the bars show their errors.") if lacking else "",
    ]
    if found.fresh:  # Each run has its own points, so no one plot can show them.
        shown = scene(base.split, [], [panel], opens=[found.changes(base, k) for k in runs])
        shown["layout"] = "gallery"
    else:
        charts = [panel]
        if other_rates:
            charts.append(other_rates[0])
            parts.append(other_rates[1])
        shown = gallery(base, found.runs, np.array(runs), charts, lambda k: found.changes(base, k))
    shown["clock"] = {"unit": "run", "length": len(runs) - 1, "labels": labels}
    shown["start"] = int(np.argmax(panel["track"]["y"]))
    shown["finding"] = findings.sentences(*parts, shown.get("finding", ""))
    return shown


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.{4 if value >= 10 else 3}g}"


def histogram(values: Floats, measure: str) -> tuple[PanelSpec, list[int], list[str]]:
    """The chart; and for each bar, a run in it and a label. A long tail goes into the last bar."""
    whole, known = measure not in ("disagreement", "loss"), values[np.isfinite(values)]
    low, high = known.min(), np.quantile(known, 0.99, method="higher")
    rough = max((high - low) / BARS, 1 if whole else 1e-3 * high or 1e-4)
    power = 10.0 ** math.floor(math.log10(rough))
    width = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    bins = np.minimum(np.floor(values / width + 1e-9), np.floor(high / width + 1e-9) + 1)
    places, heights = np.unique(bins[np.isfinite(values)], return_counts=True)
    runs, labels = [], []
    for place, height in zip(places, heights.tolist(), strict=True):
        members = np.flatnonzero((bins == place) & np.isfinite(values))
        runs.append(int(members[np.argsort(values[members], kind="stable")[height // 2]]))
        ends = dict.fromkeys(map(figure, (values[members].min(), values[members].max())))
        about_bar = {"name": translated(MEASURES[measure]), "span": " – ".join(ends)}
        labels.append(
            plural("{name} {span}: {count} run", "{name} {span}: {count} runs", height, **about_bar)
        )
    middles = (places + 0.5) * width - 0.5 * whole
    bars = {"type": "bar", "x": middles, "y": heights, "width": 0.9 * width}
    bars |= {"marker": {"color": "$accent"}, "opacity": 0.6, "showlegend": False}

    shapes, notes, last = [], [], middles[-1] + width
    lines = [(_("mean {value}", value=figure(known.mean())), known.mean(), "error", "dash")]
    if math.isfinite(median := np.median(values)):
        lines.append((_("median {value}", value=figure(median)), median, "answer", "solid"))
    for k, (text, value, colour, dash) in enumerate(lines):
        shapes += [upright(value, colour, dash)] if value <= last else []
        side = "right" if value > (middles[0] + last) / 2 else "left"
        style = {
            "xanchor": side,
            "yanchor": "top",
            "bgcolor": "$background",
            "xshift": 4 if side == "left" else -4,
        }
        notes.append(note(min(value, last), 1 - 0.13 * k, text, colour, **style))
    if known.max() >= (places[-1] + 1) * width:
        tail = {"x": middles[-1], "y": heights[-1], "yanchor": "bottom", "showarrow": False}
        notes.append(tail | {"text": f"≥ {figure(places[-1] * width)}"})
    x = axis(translated(MEASURES[measure]).lower(), range=[middles[0] - width, last])
    x |= {"dtick": 1} if whole and last - middles[0] < 8 else {}
    y = axis(_("runs"), range=[0, 1.35 * heights.max()])
    panel = chart(
        *([bars], x, y),
        title=_("Click a bar to open such a run"),
        layout={"shapes": shapes, "annotations": notes},
        track={"x": middles, "y": heights},
        browse="bar",
    )
    return panel, runs, labels


def about(found: ManyRuns, measure: str, wanted: int) -> str:
    steps, count = found.measured["steps"], len(found.runs.steps)
    done, parts = steps[np.isfinite(steps)], []
    if count < wanted:
        parts.append(
            _(
                "These runs are long, so only {count:,} of the {wanted:,} were made.",
                count=count,
                wanted=wanted,
            )
        )
    if len(done):
        values = {"count": len(done), "mean": figure(done.mean()), "most": int(done.max())}
        converged = _(
            "{count:,} runs converged, in {mean} steps on average and {most:,} at most.", **values
        )
        settled = _(
            "{count:,} runs settled, in {mean} steps on average and {most:,} at most.", **values
        )
        parts.append(settled if (found.runs.stop == "settled").any() else converged)
    if math.isfinite(median := np.median(steps)):
        parts.append(_("The median of all is {median}.", median=figure(median)))
    diverged = int((found.runs.stop == "diverged").sum())
    if diverged:
        parts.append(_("{n:,} of the {count:,} runs diverged.", n=diverged, count=count))
    if (stuck := count - len(done) - diverged) and "loss" in found.measured:
        parts.append(
            _("{n:,} of the {count:,} runs were still moving at the limit.", n=stuck, count=count)
        )
    elif stuck:
        parts.append(_("{n:,} of the {count:,} runs did not converge.", n=stuck, count=count))
    means = {
        name: figure(found.measured[name].mean())
        for name in found.measured.keys() - {"steps", "loss"}
    }
    if measure == "errors":
        parts.append(_("On average they end with {errors} training errors.", **means))
    if measure == "held_out":
        parts.append(_("On average they make {held_out} held-out errors.", **means))
    if "disagreement" in means:
        parts.append(
            _(
                "On average they differ from the target on {disagreement} of the square "
                "({share:.1%}).",
                share=found.measured["disagreement"].mean(),
                **means,
            )
        )
    return " ".join(parts)


def by_rate(base: Experiment, progress: Progress) -> tuple[PanelSpec, str]:
    """The median and the quartiles of a few seeds, at each rate."""
    rates, seeds = suited(base, SEED_RATES), [{"run_seed": seed} for seed in range(SEEDS)]
    swept = sweep_each(base, seeds, rates, shown_as(None, progress, 0.8))
    low, median, high = findings.quartiles(swept)
    each = marks(swept.rhos, plotted(steps_to_converge(swept)), _("one seed"), "muted", "circle", 4)
    traces = [
        each | {"opacity": 0.5},
        line(rates, plotted(low), _("quartiles"), "accent", "dot"),
        line(rates, plotted(high), "", "accent", "dot", showlegend=False),
        line(rates, plotted(median), _("median"), "accent"),
    ]
    panel = steps_chart(traces, rates, median)
    del panel["track"], panel["browse"]
    panel["title"] = _("Steps at other rates, over {n} seeds", n=SEEDS)
    return panel, findings.about_seeds(rates, median)
