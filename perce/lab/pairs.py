"""Rank pairs of features by how well a line separates the classes."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from perce.data.dataset import Dataset
from perce.learn.compiled import COMPILED
from perce.learn.diagnosis import decide_after_run
from perce.learn.run import Run
from perce.learn.scaling import Scaling
from perce.learn.trainer import train
from perce.text import _

MAX_FEATURES = 30 if COMPILED else 8
"""Of a wider table, only the features whose class means differ most are paired; with more than
two classes, only eight."""
SAMPLE_ROWS = 1000
SHOWN = 10
TIMEOUT_SECONDS = 1.5
"""For the proof of one verdict, if it needs long exact arithmetic."""


class Pair(NamedTuple):
    x: str
    y: str
    accuracy: float
    """Of the best line found, on every row; 1 if a line separates them."""

    many: bool
    separable: bool | None
    """None if neither answer was proved."""

    @property
    def verdict(self) -> str:
        share = np.floor(self.accuracy * 1000) / 10
        if self.many and self.separable:
            return _("straight boundaries separate them")
        if self.many:
            return _("best boundaries found: {share:g}% right", share=share)
        if self.separable:
            return _("a line separates them")
        return _("best line found: {share:g}% right", share=share)


def separable(data: Dataset, **settings: Any) -> bool | None:
    """The proved verdict, or None. A short run often settles it, without the solver's import."""
    limits: dict[str, Any] = {"max_epochs": 20, "max_steps": 1000}
    run = train(data.X, data.y, **limits | settings)
    return decide_after_run(run, run.rows, run.stop, run.w, TIMEOUT_SECONDS)


def rank_pairs(table: Dataset, classes: Sequence[str]) -> list[Pair]:
    """The best pairs, best first. The pocket rule screens them, and the programme confirms.

    Screening uses the rows that have every feature. A verdict uses all that have the two.
    """
    filled = np.isnan(table.X).mean(axis=0) < 0.5
    features = [name for name, kept in zip(table.features, filled, strict=True) if kept]
    data = table.choose(features, classes)[0]
    if len(present := np.unique(data.labels)) < len(classes):
        return []
    scaling = Scaling.standard(data.X)
    means = [data.X.mean(axis=0, where=(data.labels == label)[:, None]) for label in present]
    contrast = np.std(scaling.apply(np.array(means)), axis=0)
    candidates = np.sort(np.argsort(-contrast)[: MAX_FEATURES if len(classes) == 2 else 8]).tolist()
    every = -(-len(data) // SAMPLE_ROWS)
    rows = np.concatenate([np.flatnonzero(data.labels == label)[::every] for label in present])
    sample = data.take(rows)
    scaled_sample, labels = scaling.apply(sample.X), sample.y

    def pocket(pair: tuple[int, int], steps: int) -> Run:
        limits = {"max_steps": steps, "max_epochs": steps // 20}
        return train(scaled_sample[:, pair], labels, "pocket", order="shuffled", **limits)

    def confirmed(pair: tuple[int, int]) -> Pair:
        x, y = (features[column] for column in pair)
        used = table.choose((x, y), classes)[0]
        verdict = True if every == 1 else separable(sample.choose((x, y), sample.classes)[0])
        if verdict is not False:
            verdict = separable(used)
        if verdict:
            return Pair(x, y, 1.0, len(classes) > 2, verdict)
        scaled = (used.X - scaling.centre[[*pair]]) / scaling.spread[[*pair]]
        right = pocket(pair, 4000).model.winners(scaled) == used.labels
        return Pair(x, y, float(right.mean()), len(classes) > 2, verdict)

    screened = sorted(combinations(candidates, 2), key=lambda pair: pocket(pair, 300).w_errors)
    return sorted(
        map(confirmed, screened[:SHOWN]), key=lambda pair: (-pair.accuracy, not pair.separable)
    )
