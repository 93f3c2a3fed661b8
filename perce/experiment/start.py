"""The start weights: a named kind, or typed numbers, for however many weights the run has."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from perce.data.dataset import ALL
from perce.experiment.budget import MAX_START_WEIGHTS
from perce.experiment.links import between, words
from perce.learn.compiled import Floats
from perce.text import N_, UserError, _
from perce.text.style import notation

if TYPE_CHECKING:
    from perce.experiment.experiment import Experiment

STARTS = {"zeros": N_("Zeros"), "ones": N_("Ones"), "random": N_("Random")}


def read_start(w: Any, e: Experiment) -> str | tuple[float, ...]:
    """Of any length, since the numbers are kept while other features are on show."""
    if isinstance(w, str) and w in STARTS:
        return w
    with suppress(UserError):
        if 0 < len(words(w)) <= MAX_START_WEIGHTS:
            return tuple(between(word, -1e15, 1e15) for word in words(w))
    raise UserError(
        "should be numbers, such as 1, 1, 0, or one of {names}", names=", ".join(STARTS)
    )


def typed(e: Experiment) -> Floats | None:
    """The typed weights, if they fit. They may leave out lifted features, or a bias that is off."""
    vectors, width = e.shape
    if isinstance(e.w, str) or len(e.w) % vectors:
        return None
    w = np.reshape(e.w, (vectors, -1))
    if w.shape[1] == width - 1 and not e.bias:
        return np.column_stack([w, np.zeros(vectors)])
    if w.shape[1] == len(e.task.features) + 1:
        return np.hstack([w[:, :-1], np.zeros((vectors, width - w.shape[1])), w[:, -1:]])
    return w if w.shape[1] == width else None


def start_problem(e: Experiment) -> str:
    """Why the typed weights do not fit, so that the run starts from zeros; or nothing."""
    awaited = not len(e.table) and ALL in (e.features, e.classes)
    if isinstance(e.w, str) or not e.uses("w") or awaited or typed(e) is not None:
        return ""
    vectors, width = e.shape
    values = {"count": vectors * width, "width": width}
    if notation().bias == "first":
        return _("should be {count} numbers: the bias, then one for each feature", **values)
    if e.many:
        return _("should be {count} numbers: {width} for each class, its bias last", **values)
    return _("should be {count} numbers: one for each feature, then the bias", **values)


def as_written(e: Experiment) -> list[float]:
    """The start weights as the visitor's notation has them."""
    rows = np.atleast_2d(e.start).tolist()
    return [w for row in rows for w in (notation().ordered(row) if e.bias else row[:-1])]


def from_written(e: Experiment, text: Any) -> Any:
    """The way back. What is not a list of numbers for each class is left for `read_start`."""
    with suppress(UserError, ValueError):
        if e.bias and not isinstance(w := read_start(text, e), str):
            rows = np.reshape(w, (e.shape[0], -1)).tolist()
            return tuple(weight for row in rows for weight in notation().stored(row))
    return text


def start_weights(e: Experiment, random: np.random.RandomState | None = None) -> Floats:
    """A random start comes from `random`, or else from the experiment's own seed."""
    w = np.zeros(e.shape)
    if e.uses("w") and e.w == "random":  # Two decimals, so that it can be done by hand.
        w = (random or np.random.RandomState(e.run_seed)).uniform(-1, 1, e.shape).round(2)
    elif e.uses("w"):
        w = w + (e.w == "ones") if (given := typed(e)) is None else given
    w[:, -1] = w[:, -1] * e.bias + 0.0
    return w if e.many else w[0]
