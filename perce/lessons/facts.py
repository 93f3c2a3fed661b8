"""What a lesson may quote from a run."""

from collections.abc import Callable
from functools import partial
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from perce.experiment.trial import Trial
from perce.lab.theory import whole_steps
from perce.learn.geometry import Analysis
from perce.text import UserError, _, counts, translated
from perce.text.style import notation

IN_BOOKS = ("weights", "w", "alpha", "gram")
SEPARATOR = ",\N{NO-BREAK SPACE}"


def written(value: Any) -> str:
    """A number or a nest of numbers, as a book would print it."""
    if np.ndim(value):
        return f"({SEPARATOR.join(map(written, value))})"
    return f"{float(value) + 0:,.7g}".replace("-", "−")


def vector(trial: Trial, value: Any) -> str:
    """One that ends with the bias's entry, or one such for each class."""
    if np.ndim(value) > 1:
        return f"({SEPARATOR.join(vector(trial, row) for row in value)})"
    plain = np.ndim(value) and len(value) and trial.run.rows.bias and not trial.run.settings.kernel
    return written(notation().ordered(value) if plain else value)


def first_row(trial: Trial) -> int:
    if trial.run.picked is None or not trial.run.steps:
        raise UserError("this run has no first point")
    return int(trial.run.picked[0])


def first_score(trial: Trial, step: int) -> float:
    row, model = first_row(trial), trial.run.model_at(step)
    (scores,), own = model.scores(trial.data.X[[row]]), trial.data.labels[row]
    if trial.run.rows.many:
        return float(scores[own] - np.delete(scores, own).max())
    return float(scores * trial.data.y[row])


def geometry(trial: Trial, name: str) -> float:
    value: float | None = getattr(Analysis(trial.run.rows), name)
    if value is None:
        raise UserError("no line separates this data, so it has no {name}", name=name)
    return value


def held_out_errors(trial: Trial) -> int:
    if not trial.held:
        raise UserError("this run holds no points out")
    return len(trial.held) - trial.held_right


FACTS: dict[str, Callable[[Trial], str]] = {
    "steps": lambda t: counts.steps(t.run.steps),
    "epochs": lambda t: counts.epochs(t.run.epochs),
    "errors": lambda t: counts.errors(t.run.w_errors),
    "rows": lambda t: written(len(t.data)),
    "classes": lambda t: written(len(t.data.classes)),
    "features": lambda t: written(len(t.data.features)),
    "held_out_errors": lambda t: counts.errors(held_out_errors(t)),
    "error_share": lambda t: f"{t.run.w_errors / len(t.data):.1%}",
    "held_out_share": lambda t: f"{held_out_errors(t) / len(t.held or ()):.1%}",
    "held_out_rows": lambda t: written(len(t.held or ())),
    "rho": lambda t: written(t.run.plan.rho),
    "verdict": lambda t: t.diagnosis.sentence,
    "w": lambda t: vector(t, t.run.w),
    "start": lambda t: vector(t, t.run.model_at(0).w),
    "start_errors": lambda t: counts.errors(t.run.errors_at([0])[0]),
    "first_point": lambda t: written(first_row(t) + 1),
    "first_x": lambda t: vector(t, [*t.run.rows.X[first_row(t)], t.run.rows.bias]),
    "first_y": lambda t: translated("{POS}" if t.run.rows.y[first_row(t)] > 0 else "{NEG}"),
    "first_score": lambda t: written(first_score(t, 0)),
    "second_score": lambda t: written(first_score(t, 1)),
    "second_w": lambda t: vector(t, t.run.model_at(1).w),
    "loss": lambda t: f"{t.run.losses_at([-1])[0]:.3g}",
    "start_loss": lambda t: f"{t.run.losses_at([0])[0]:.3g}",
    "critical_rate": lambda t: f"{Analysis(t.run.rows).critical_rate:.3g}",
    "largest_score": lambda t: f"{t.run.model.leads(t.run.rows)[0].max():.3g}",
    "radius": lambda t: f"{geometry(t, 'radius'):.3g}",
    "margin": lambda t: f"{geometry(t, 'margin'):.3g}",
    "bound": lambda t: counts.steps(whole_steps(geometry(t, "bound"))),
}


def checked(trial: Trial, book: dict[str, Any]) -> str:
    """A Markdown table of the book's figures, each checked against the run's."""
    lines = [f"| | {_('Book')} | {_('This run')} | |", "|---|---|---|---|"]
    for name, printed in book.items():
        found = getattr(trial.run, name)
        if found is None:
            raise UserError("only the dual and kernel variants have {name}", name=name)
        write = partial(vector, trial) if name in ("weights", "w") else written
        entries = [(translated("α") if name == "alpha" else name, printed, found)]
        if np.ndim(printed) > 1 and name != "w":
            labels = (
                _("step {n}", n=k) if name == "weights" else _("Gram {n}", n=k + 1) for k in count()
            )
            entries = list(zip(labels, printed, chain(found, repeat([])), strict=False))
        for label, expected, got in entries:
            mark = "✓" if write(expected) == write(got) else "✗"
            lines.append(f"| {label} | {write(expected)} | {write(got)} | {mark} |")
    return "\n".join(lines)
