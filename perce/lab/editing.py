"""Changes made on the plot. Each takes an experiment and returns a new one."""

from dataclasses import replace
from typing import Any

import numpy as np

from perce.data.dataset import ALL, Dataset, distinct
from perce.experiment.choosing import UNCHOSEN
from perce.experiment.experiment import Experiment
from perce.experiment.points import MAX_EDITABLE, NO_POINTS, in_range
from perce.learn.compiled import Ints
from perce.learn.run import Run
from perce.learn.scaling import Scaling
from perce.text import UserError, _

MAX_CLICKED_CLASSES = 10


def copy(experiment: Experiment) -> Experiment:
    """A built-in set's points as the user's own, which can be edited."""
    if experiment.data == "points":
        return experiment
    table = replace(experiment.chosen, origin="example", target=None)
    return experiment.changed(data="points", points=table, features=ALL, classes=ALL)


def owned(experiment: Experiment) -> Ints:
    """For each point on the plot, its row in the user's own table."""
    if experiment.data != "points":
        raise UserError("To change a built-in set, first choose “Edit a copy”.")
    if len(experiment.task.features) != 2:
        raise UserError("Points can be edited only on a plot of two features.")
    rows = experiment.points.choose(experiment.task.features, experiment.task.classes)[1]
    if len(rows) > MAX_EDITABLE:
        raise UserError("Sets of more than {most:,} points cannot be edited.", most=MAX_EDITABLE)
    return rows


def with_table(own: Experiment, table: Dataset) -> Experiment:
    origin = "own" if table.origin == "example" else table.origin
    classes, last = own.task.classes, len(table.classes) - 1
    # The newest class goes with its last point.
    if own.many and classes[-1] == table.classes[last] and not (table.labels == last).any():
        table, classes = replace(table, classes=table.classes[:-1]), classes[:-1]
    choice = {"classes": classes} if own.many else {}
    edited = own.changed(points=replace(table, origin=origin), **choice)
    if len(in_range(edited.chosen)) > MAX_EDITABLE:
        raise UserError("There is no room for more points. Erase some first.")
    return edited


def takes_a_new_class(experiment: Experiment) -> bool:
    classes = experiment.task.classes
    return len(classes) < MAX_CLICKED_CLASSES and {*classes} <= {*experiment.table.classes}


def with_class(own: Experiment, label: int) -> Experiment:
    """`label` counts the chosen classes from 0. One past them makes a new class."""
    classes = own.task.classes
    if 0 <= label < len(classes):
        return own
    if label != len(classes) or not takes_a_new_class(own):
        raise UserError("That class is no longer there.")
    names = distinct([*own.points.classes, _("class {number}", number=label + 1)])
    return own.changed(points=replace(own.points, classes=names), classes=(*classes, names[-1]))


def placed(own: Experiment, table: Dataset, row: int, x: float, y: float, label: int) -> Dataset:
    """One row at a new place. Of the classes that make up the rest, it keeps its own if it can."""
    X, labels, classes = table.X.copy(), table.labels.copy(), own.task.classes
    X[row, [table.features.index(name) for name in own.task.features]] = x, y
    if classes[label] in table.classes:
        labels[row] = table.classes.index(classes[label])
    elif table.classes[labels[row]] in classes:
        labels[row] = next(k for k, name in enumerate(table.classes) if name not in classes)
    return replace(table, X=X, labels=labels)


def add(own: Experiment, x: float, y: float, label: int) -> Experiment:
    owned(own)
    own = with_class(own, label)
    table = own.points
    X = np.vstack([table.X, np.full(len(table.features), np.nan)])
    longer = replace(table, X=X, labels=np.append(table.labels, 0))
    return with_table(own, placed(own, longer, len(table), x, y, label))


def move(own: Experiment, point: int, x: float, y: float, label: int) -> Experiment:
    row, own = existing(point, owned(own)), with_class(own, label)
    return with_table(own, placed(own, own.points, row, x, y, label))


def erase(own: Experiment, point: int) -> Experiment:
    gone = existing(point, owned(own))
    return with_table(own, own.points.take(np.arange(len(own.points)) != gone))


def rename(own: Experiment, kind: str, place: int, name: str) -> Experiment:
    """Give a new name to one of the chosen "features" or "classes"."""
    owned(own)
    names, chosen, name = getattr(own.points, kind), getattr(own.task, kind), " ".join(name.split())
    if place >= len(chosen) or not name or (name != chosen[place] and name in names):
        raise UserError("Each name must be filled in, and differ from the others.")

    def renamed(old: tuple[str, ...]) -> dict[str, Any]:
        return {kind: tuple(name if each == chosen[place] else each for each in old)}

    table = replace(own.points, opening={}, **renamed(names))
    return own.changed(points=table, order=own.order, **renamed(chosen))


def existing(point: int, rows: Ints) -> int:
    if not 0 <= point < len(rows):
        raise UserError("That point is no longer there.")
    return int(rows[point])


def clear(own: Experiment) -> Experiment:
    owned(own)
    return own.changed(points=NO_POINTS, **UNCHOSEN)


def start_line(experiment: Experiment, ends: list[float]) -> Experiment:
    """Start from the line through (x1, y1) and (x2, y2), with the positive side on its left.

    The weights keep their length, so that dragging the line does not change how much rho matters.
    """
    if experiment.shape != (1, 3):
        raise UserError("A starting line needs two features and two classes.")
    X, places = experiment.split.data.X, np.reshape(ends, (2, 2))
    a, b = Scaling.standard(X).apply(places) if experiment.standardise and len(X) else places
    normal = np.array([a[1] - b[1], b[0] - a[0]])
    if not normal.any():
        return experiment
    w = np.append(normal, -normal @ a if experiment.bias else 0.0)
    w = w * (np.linalg.norm(experiment.start) or 1) / np.linalg.norm(w)
    return experiment.changed(w=tuple(float(f"{weight:.3g}") for weight in w))


def start_weights(experiment: Experiment, w: list[float]) -> Experiment:
    """Start from the weights that the student has set with the sliders."""
    if experiment.shape != (1, 3):
        raise UserError("A starting line needs two features and two classes.")
    return experiment.changed(w=tuple(w))


def picks_taken(experiment: Experiment, run: Run) -> int:
    """How many listed rows in a row were steps. New settings can cut this short."""
    visits = run.history.visits(0, len(experiment.picks))
    return int((visits == np.arange(len(visits))).sum())


def pick(experiment: Experiment, row: int) -> Experiment:
    """Make this training row the next step, after those already picked."""

    def taken(candidate: Experiment) -> tuple[int, ...]:
        return candidate.picks[: picks_taken(candidate, candidate.changed(epochs=1).trial().run)]

    chosen = experiment.changed(order=(*taken(experiment), row))
    if taken(chosen) != chosen.picks:
        raise UserError(
            "Point {number} is classified correctly, so it changes nothing. Pick another.",
            number=row + 1,
        )
    return chosen


EDITS = {
    edit.__name__: edit
    for edit in (add, move, erase, rename, clear, start_line, start_weights, pick)
}
