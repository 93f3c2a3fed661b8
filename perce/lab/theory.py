"""The quantities in the perceptron's loss and in Novikoff's proof."""

import math

import numpy as np

from perce.lab.remedies import Offer, offer
from perce.learn.compiled import Floats
from perce.learn.geometry import Analysis
from perce.learn.run import Run
from perce.text import _

LOSS_GRID = 70
MAX_GRID_WORK = 10_000_000
"""Rows × places."""


def meeting_assumptions() -> Offer:
    label = _("Use the online rule from zero, at a constant rate")
    return offer(label, variant="online", w="zeros", schedule="constant", multiclass="argmax")


def loss_slice(Z: Floats, w1: Floats, w2: Floats, bias: float) -> Floats:
    """−Σ y·(w·x) over the mistakes, on the grid (w2, w1) at one bias. With one feature, the
    second weight is the bias itself.

    Along a line of the grid each row's loss is linear on one side of one place, so running sums
    give the whole line for about the cost of one pass over the rows.
    """
    loss = np.empty((len(w2), len(w1)))
    slope = Z[:, 0]
    rising, falling = slope > 0, slope < 0
    for line, weight in zip(loss, w2, strict=True):
        rest = Z[:, 1] * weight + Z[:, 2:].sum(axis=1) * bias
        line[:] = np.maximum(-rest[slope == 0], 0).sum()
        for side in (falling, rising):
            crossing = np.searchsorted(w1, -rest[side] / slope[side])
            sums = [
                np.bincount(crossing, part[side], len(w1) + 1).cumsum() for part in (slope, rest)
            ]
            slopes, rests = (s[:-1] if side is falling else s[-1] - s[:-1] for s in sums)
            line -= slopes * w1 + rests
    return np.maximum(loss, 0)


def loss_surface(
    run: Run, window: list[tuple[float, float]], bias: float
) -> tuple[Floats, Floats, Floats]:
    """The rule's own loss on a grid of the first two weights: w1, w2, and the loss by (w2, w1)."""
    quick = run.rule.on_mistakes and not run.plan.margin
    size = (
        LOSS_GRID if quick else int(np.clip((MAX_GRID_WORK / run.rows.count) ** 0.5, 15, LOSS_GRID))
    )
    w1, w2 = (np.linspace(low, high, size) for low, high in window)
    if quick:
        return w1, w2, loss_slice(run.rows.Z, w1, w2, bias)
    grid = np.reshape([*np.meshgrid(w1, w2), np.full((size, size), bias)], (3, -1)).T
    return w1, w2, run.loss_of(grid[:, : run.rows.features + 1]).reshape(size, size)


def lowest_point(run: Run, bias: float | None = None) -> Floats | None:
    """Where the squared loss is least: of all weights, or of (w1, w2) at one bias."""
    if run.rule.loss != "squared":
        return None
    Z = run.rows.Z
    if bias is None:
        return np.asarray(np.linalg.lstsq(Z, np.ones(len(Z)))[0])
    return np.asarray(np.linalg.lstsq(Z[:, :2], 1 - bias * Z[:, 2:].sum(axis=1))[0])


def whole_steps(bound: float) -> int:
    """The bound rounded down, but not to one less where rounding left it just under a whole."""
    return int(bound * (1 + 1e-9))


def broken_assumptions(run: Run, facts: Analysis) -> list[str]:
    """Why Novikoff's bound says nothing about this run; empty if it holds."""
    inseparable = _("no line separates the data")
    if not run.rows.bias and run.plan.on_line:  # The tie rule may still classify every point.
        inseparable = _("no weights give every point a margin above zero")
    elif run.rows.many or run.rows.features != 2:
        inseparable = _("no flat boundaries separate the data")
    separable = facts.separable
    reasons = {
        inseparable: separable is False,
        _("it is not known whether the data can be separated"): separable is None,
        _("the bound is too large to compute"): bool(separable) and facts.bound == math.inf,
        _("one against the rest is a separate run for each class"): run.multiclass == "ovr",
        _("the start is not zero"): bool(run.model_at(0).w.any()),
        _("the rate gets smaller"): run.plan.decay > 0,
        _("a batch step adds many points at once"): run.rule.mode == "batch",
        _("the rule also updates on points that are classified correctly, as with a margin"): (
            run.plan.margin > 0 or not run.rule.on_mistakes
        ),
    }
    return [reason for reason, broken in reasons.items() if broken]
