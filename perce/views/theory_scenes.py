"""The three views of the theory page. Each stands beside the data, on the same playhead."""

from dataclasses import dataclass

import numpy as np

from perce.experiment.experiment import Experiment
from perce.experiment.links import Linked, choice
from perce.lab.remedies import back_to_the_plane, offer
from perce.lab.theory import (
    broken_assumptions,
    loss_surface,
    lowest_point,
    meeting_assumptions,
    whole_steps,
)
from perce.learn.compiled import Floats
from perce.learn.constraints import Constraints
from perce.learn.geometry import Analysis
from perce.learn.progress import Progress
from perce.learn.run import Run
from perce.text import N_, _, counts, translated
from perce.text.style import axis_of_bias, notation
from perce.views.figures import axis, chart, line, marks
from perce.views.panels import data_panel
from perce.views.scene import single
from perce.views.types import Extras, PanelSpec, Plotly, Scene, Track

MAX_MARKS = 1000
MAX_PROOF_WEIGHTS = 70
MAX_PROOF_NUMBERS = 3_000_000
"""Rows × rivals × weights."""


def weight_window(run: Run) -> list[tuple[float, float]]:
    """Ranges of w1 and w2 that hold the path and the origin, with room around them. For Adaline
    they hold the lowest point too; and of a path that flies out, only its beginning."""
    places, lowest = np.vstack([run.weights[:, :2], [0, 0]]), lowest_point(run)
    if lowest is not None:
        near = 6 * max(np.abs(lowest[:2]).max(), np.abs(places[0]).max())
        kept = np.abs(places).max(axis=1) <= near if run.stop == "diverged" else slice(None)
        places = np.vstack([places[kept], lowest[:2]])
    low, high = places.min(axis=0), places.max(axis=0)
    room = 0.25 * np.where(high > low, high - low, (high - low).max() or run.plan.rho)
    return [(float(a), float(b)) for a, b in zip(low - room, high + room, strict=True)]


def is_flat(run: Run) -> bool:
    """Whether there are just two weights to learn."""
    return run.rows.features + run.rows.bias <= 2


def weight_space(run: Run) -> tuple[list[PanelSpec], Extras]:
    finding = _(
        "A data point is a line there: on one side of it, the weights classify that point "
        "correctly. In the green area they classify all points correctly."
    )
    lead = _(
        "In weight space, each place is one pair of weights (w₁, w₂), at the current bias b. "
        "The path shows how they have changed."
    )
    if is_flat(run):
        lead = _(
            "In weight space, each place is one pair of weights. The path shows how they change."
        )
    panel = PanelSpec(kind="weights", window=weight_window(run))
    return [panel], {"finding": finding, "lead": lead}


def landscape(run: Run) -> tuple[list[PanelSpec], Extras]:
    window = weight_window(run)
    lowest = lowest_point(run)
    at_lowest = lowest is not None and run.stop == "diverged"
    bias = float(lowest[-1] if lowest is not None and at_lowest else run.weights[-1, -1])
    w1, w2, loss = loss_surface(run, window, bias)
    # The square root spreads out the low ground, where the path spends its time.
    height = np.sqrt(loss)
    levels = [float(f"{level**2:.2g}") for level in np.linspace(0, 0.95 * height.max(), 5)]
    bar = {"tickvals": np.sqrt(levels), "ticktext": [f"{level:,g}" for level in levels]}
    contour: Plotly = {
        "type": "contour",
        "x": w1,
        "y": w2,
        "z": list(height),
        "zmin": 0,
        "zmax": height.max(),
        "ncontours": 16,
        "colorscale": [[0, "$background"], [1, "$accent"]],
        "line": {"color": "$border", "width": 0.8},
        "colorbar": bar | {"title": {"text": _("loss")}, "thickness": 14, "outlinewidth": 0},
        "showlegend": False,
    }
    x, y = (
        axis("w₁", range=window[0]),
        axis("w₂" if run.rows.features > 1 else axis_of_bias(), range=window[1]),
    )
    track = Track(x=run.weights[:, 0], y=run.weights[:, 1], trail=True)
    values = {
        "loss": loss_name(run),
        "value": f"{notation().bias_value(bias):.6g}".replace("-", "−"),
    }
    where = _("The colours show the loss, {loss}, at the final bias b = {value}.", **values)
    if at_lowest:
        where = _("The colours show the loss, {loss}, at the best bias b = {value}.", **values)
    path = _("The path shows only w₁ and w₂. The number above it uses each step's own bias.")
    finding = f"{where} {path}"
    if is_flat(run):
        finding = _("The colours show the loss, {loss}, at every pair of weights.", **values)
    lead = _("The loss says how badly the weights fit the points. Learning tries to lower it.")
    traces = [contour]
    if (lowest := lowest_point(run, bias)) is not None:
        traces.append(
            marks(lowest[:1], lowest[1:2], _("lowest here"), "answer", "x", 11)
            | {"showlegend": True}
        )
    panel = chart(traces, x, y, title=_("Loss"), track=track, reading="loss")
    return [PanelSpec(kind="losses", runs=[0]), panel], {"finding": finding, "lead": lead}


def loss_name(run: Run) -> str:
    return {
        "perceptron": _("Σ max(0, margin − y·(w·x))")
        if run.plan.margin
        else _("−Σ y·(w·x) over the mistakes"),
        "hinge": translated("Σ max(0, 1 − y·(w·x))"),
        "squared": translated("½·Σ (y − w·x)²"),
        "log": translated("Σ ln(1 + exp(−y·(w·x)))"),
    }[run.rule.loss]


def proof(run: Run) -> tuple[list[PanelSpec], Extras]:
    facts = Analysis(run.rows)
    broken, rho = broken_assumptions(run, facts), run.plan.rho
    panels, weights = [], run.weights.reshape(run.steps + 1, -1)
    progress = facts.direction if facts.separable else None
    if progress is not None and facts.margin:
        floor = None if broken else (_("at least k·ρ·γ"), rho * facts.margin)
        panels += [rows_around(run, facts.radius, facts.margin, progress.ravel())]
        panels += [growth("w·w*", weights @ progress.ravel(), floor)]
    ceiling = None if broken else (_("at most k·ρ²·R²"), (rho * facts.radius) ** 2)
    panels.append(growth("‖w‖²", (weights**2).sum(axis=1), ceiling))

    lead = _(
        "w* is the weight vector of length 1 that separates the points best. The margin γ is "
        "the smallest y·(w*·x), and R is the length of the longest x."
    )
    if run.rows.many:
        lead = _(
            "w* holds the weights, of total length 1, that separate the classes best. The margin "
            "γ is their smallest lead over a rival class, and R is the length of the longest "
            "update."
        )
    if broken or facts.bound is None:
        finding = _(
            "Novikoff's bound does not cover this run, so none is drawn: {reasons}.",
            reasons="; ".join(broken),
        )
        offers = [meeting_assumptions()] if facts.separable else []
        return panels, {"finding": finding, "lead": lead, "offers": offers}
    argument = _(
        "From w = 0, after k steps w·w* ≥ k·ρ·γ and ‖w‖² ≤ k·ρ²·R². Since w·w* ≤ ‖w‖, k is at most "
        "(R/γ)² = {bound:,.1f}.",
        bound=facts.bound,
    )
    ending = _("This run converged in {steps}.", steps=counts.steps(run.steps))
    if run.stop != "converged":
        ending = _("This run reached its limit after {steps}.", steps=counts.steps(run.steps))
    bound = float(whole_steps(facts.bound))
    return panels, {"finding": f"{argument} {ending}", "lead": lead, "bound": bound}


def rows_around(run: Run, radius: float, margin: float, direction: Floats) -> PanelSpec:
    """Each y·x by its parts along and across w*, which keeps both its length and its margin."""
    rows = run.rows
    constraints = Constraints(rows.Z, rows.labels, rows.vectors)
    along = constraints.compute_scores(direction).reshape(rows.count, -1).min(axis=1)
    across = np.sqrt(np.maximum((rows.Z**2).sum(axis=1) * (1 + rows.many) - along**2, 0))
    shown = np.arange(len(along)) % -(-len(along) // MAX_MARKS) == 0
    shown[[along.argmin(), (along**2 + across**2).argmax()]] = True
    angle = np.linspace(0, np.pi / 2, 60)
    traces = [
        line(radius * np.cos(angle), radius * np.sin(angle), f"R = {radius:.4g}", "muted", "dash"),
        line(np.full(2, margin), np.array([0, radius]), f"γ = {margin:.4g}", "answer"),
        *(
            {"x": along[own], "y": across[own], "class": k}
            for k in range(len(rows.classes))
            for own in [shown & (rows.labels == k)]
        ),
    ]
    x, y = (
        axis(_("along w*"), rangemode="tozero"),
        axis(_("perpendicular to w*"), rangemode="tozero"),
    )
    title = _("Each y·x is between γ and R")
    if rows.many:
        title = _("Each update is between γ and R")
    return chart(traces, x, y, title=title)


def growth(name: str, values: Floats, limit: tuple[str, float] | None) -> PanelSpec:
    """A quantity at each step, against the straight line that the proof gives for it."""
    last = max(len(values) - 1, 1)
    traces, ends = [], np.array([0.0, last])
    low, high = min(float(values.min()), 0), float(values.max())
    if limit:
        traces.append(line(ends, ends * limit[1], limit[0], "answer", "dash"))
        high = max(high, min(last * limit[1], 4 * high))
    room = 0.08 * ((high - low) or 1)
    x = axis(_("step k"), range=[0, last * 1.02])
    y = axis(name, range=[low - room, high + room])
    track = Track(x=np.arange(len(values)), y=values, trail=True)
    return chart(traces, x, y, title=name, layout={"showlegend": True}, track=track, reading="y")


VIEWS = {"weights": N_("Weight space"), "loss": N_("Loss"), "proof": N_("Novikoff's proof")}


NO_SOLUTION = {
    "weights": N_(
        "No line separates these points. So there is no green area, at any bias b: no weights "
        "classify every point correctly. Each line in weight space belongs to one data point."
    ),
    "loss": N_(
        "No line separates these points, at any bias b. The loss, −Σ y·(w·x) over the mistakes, "
        "can still be 0: a point on the line is a mistake that adds 0. "
        "The colours are for the final b."
    ),
}


@dataclass(frozen=True)
class Theory(Linked):
    view: str = choice("weights", N_("View"), VIEWS, kind="tabs")


def obstacle(experiment: Experiment, view: str, rows: int) -> Extras | None:
    """Why this view cannot show the run, with the nearest things that can be shown."""
    if experiment.uses("kernel"):
        finding = _("The kernel rule has one weight per point, so no plane can show its weights.")
        return {"finding": finding, "offers": [offer(_("Use the online rule"), variant="online")]}
    vectors, width = experiment.shape
    count = vectors * (width - (not experiment.bias))
    provable = count <= MAX_PROOF_WEIGHTS and rows * vectors * count <= MAX_PROOF_NUMBERS
    if provable if view == "proof" else vectors == 1 and width <= 3:
        return None
    offers = [offer(_("See Novikoff's proof"), view="proof")] if provable else []
    finding = _(
        "This run has {count:,} weights, and a plane can show only two or three.", count=count
    )
    if view == "proof":
        finding = _("This run has {count:,} weights. Finding γ would take too long.", count=count)
    return {"finding": finding, "offers": [*offers, back_to_the_plane(experiment)]}


def theory(experiment: Experiment, page: Theory, progress: Progress) -> Scene:
    trial = experiment.trial()
    if why := obstacle(experiment, page.view, len(trial.data)):
        shown = single(trial, **why)
        if page.view == "loss" and not trial.run.settings.kernel:  # This plot needs no plane.
            shown["panels"] = [data_panel(trial), PanelSpec(kind="losses", runs=[0])]
        return shown
    view = {"weights": weight_space, "loss": landscape, "proof": proof}[page.view]
    panels, extras = view(trial.run)
    perceptrons = trial.run.rule.on_mistakes and not trial.run.plan.margin
    if trial.diagnosis.separable is False and (
        page.view == "weights" or (page.view == "loss" and perceptrons)
    ):
        none = _("No weights classify all of these points correctly.")
        extras["finding"] = (
            f"{none} {extras['finding']}"
            if is_flat(trial.run)
            else translated(NO_SOLUTION[page.view])
        )
    shown = single(trial, **extras)
    first = shown["panels"][0] if shown["panels"][0]["kind"] != "pictures" else data_panel(trial)
    shown["layout"], shown["panels"] = "theory", [first | {"title": _("Data space")}, *panels]
    return shown
