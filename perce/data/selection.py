"""From a table to a Dataset: which label, which features, which classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perce.data import roles
from perce.data.dataset import REST, Dataset
from perce.data.reading.cells import is_number, listing, quote
from perce.data.reading.columns import locate
from perce.data.roles import class_key, classify, feature_choices, find_column, name_key
from perce.data.table import Table
from perce.text import UserError, _


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    """The chosen rows, in the order of the file."""
    label: str
    dropped: int
    """Rows with a missing value in the label or a chosen feature."""
    left_out: int
    """Rows of other classes."""
    notes: list[str]
    """What was guessed or left out, in sentences for the user."""


def select(
    table: Table,
    *,
    label: str | None = None,
    features: Sequence[str] | None = None,
    neg: str | None = None,
    pos: str | None = None,
    classes: Sequence[str] | None = None,
) -> Selection:
    """Take two classes, or one against REST, or the listed `classes`; by default, all."""
    guessed = label is None
    label = roles.default_label(table) if label is None else find_column(table, label)
    notes = _about_label(table, label) if guessed else []
    notes += roles.left_out(table, label).values() if features is None else []
    features = _choose_features(table, label, features)
    names, codes = classify(table, label)
    if classes is not None and (neg or pos):
        raise UserError("Give either a list of classes, or the classes for -1 and +1.")
    if classes is None and len(names) == 1 and not guessed and names[0] in ("-1", "0", "1"):
        sides: Sequence[int | None] = (None, 0) if names[0] == "1" else (0, None)
    else:
        sides = _choose_sides(names, label, classes or (neg, pos))
    rest = sides.index(None) if None in sides else -1
    places = np.array([*(sides.index(k) if k in sides else rest for k in range(len(names))), -1])
    labels = places[codes]
    _refuse_strays(table, features, labels >= 0)

    X = _matrix(table, features)
    kept = (labels >= 0) & ~np.isnan(X).any(axis=1)
    chosen = tuple(REST if side is None else names[side] for side in sides)
    for k in sorted({*labels[labels >= 0].tolist()} - {*labels[kept].tolist()}):
        raise UserError(
            "Every row of class {name} lacks a value in {features}; choose other features.",
            name=quote(chosen[k]),
            features=listing(features),
        )
    dataset = Dataset(X[kept], labels[kept], tuple(features), chosen)
    left_out = int(((codes >= 0) & (labels < 0)).sum())
    return Selection(
        dataset,
        label,
        len(codes) - len(dataset) - left_out,
        left_out,
        notes + about_words(table, features),
    )


def _about_label(table: Table, label: str) -> list[str]:
    rivals = roles.rival_labels(table, label)
    note = _(
        "The label is {name}, but could be {others}. To change it, choose the "
        "label column (--label).",
        name=quote(label),
        others=listing(rivals),
    )
    return [note] if rivals else []


def about_words(table: Table, features: Sequence[str]) -> list[str]:
    return [
        _(
            "In {name}, {one} counts as 1 and {zero} as 0.",
            name=quote(name),
            one=quote(words[1]),
            zero=quote(words[0]),
        )
        for name in features
        if (words := roles.two_words(table, name))
    ]


def _matrix(table: Table, features: Sequence[str]) -> NDArray[np.float64]:
    return np.array([roles.numbers(table, name) for name in features]).T


def whole_table(
    table: Table, label: str, features: Sequence[str] = (), chosen: Sequence[str] = ()
) -> Dataset:
    """Every class, and by default every column that could be a feature.

    A column with a typo stays out, unless it is `chosen`: to choose it later
    would drop that row unsaid.
    """
    features = features or feature_choices(table, label)
    features = [name for name in features if name in chosen or not table.strays.get(name)]
    names, codes = classify(table, label)
    X = _matrix(table, features)[codes >= 0]
    X += 0.0  # No −0.
    return Dataset(X, codes[codes >= 0], tuple(features), tuple(names))


def _choose_features(table: Table, label: str, given: Sequence[str] | None) -> list[str]:
    choices = feature_choices(table, label)
    features = roles.default_features(table, label) if given is None else given
    features = [find_column(table, name) for name in features]
    if not features and choices:
        raise UserError(
            "There are no features by default; choose from {names}.", names=listing(choices)
        )
    if not features:
        raise UserError(
            "There are no features: no column but the label {name} holds numbers.",
            name=quote(label),
        )
    if label in features:
        raise UserError("Column {name} is the label, so it cannot be a feature.", name=quote(label))
    for name in features:
        if name not in choices:
            raise UserError(
                "Column {name} holds text, so it cannot be a feature.", name=quote(name)
            )
    return features


def _choose_sides(
    names: list[str], label: str, wanted: Sequence[str | None]
) -> Sequence[int | None]:
    """The index of each wanted class, or None for the rest."""
    values = {"label": quote(label), "names": listing(names), "count": len(names)}
    if not names:
        raise UserError("Column {label} has no classes; choose another label column.", **values)
    if len(names) == 1:
        raise UserError(
            "Column {label} has only the class {names} (NA counts as missing); choose a label "
            "column with two or more.",
            **values,
        )

    def find(given: str | None) -> int | None:
        if given is None or (name_key(given) == REST and REST not in map(name_key, names)):
            return None
        if (place := roles.find(given, names, class_key)) is None:
            raise UserError(
                "Column {label} has no class {given}; choose from {names}.",
                given=quote(given),
                **values,
            )
        return place

    if len(wanted) > 2:
        places = list(dict.fromkeys(map(find, wanted)))
        if len(places) < len(wanted):
            raise UserError("A class is listed twice; list each once.")
        return places
    low, high = map(find, (None, *wanted)[-2:])
    if low is not None and low == high:
        raise UserError(
            "Both sides are the class {name}; choose two that differ.", name=quote(names[low])
        )
    if len(names) == 2:
        return (0, 1) if low != 1 and high != 0 else (1, 0)
    if low is not None or high is not None:
        return low, high
    if any(wanted) or len(names) > roles.MAX_CLASSES:
        raise UserError(
            "Column {label} has {count:,} classes ({names}); choose up to {most}, or one against "
            "the rest.",
            most=roles.MAX_CLASSES,
            **values,
        )
    return range(len(names))


def _refuse_strays(table: Table, features: list[str], wanted: NDArray[np.bool_]) -> None:
    """A typo is not a missing value: dropping every "(3.2)" would drop the negative numbers."""
    for name in features:
        for row, (line, word) in table.strays.get(name, {}).items():
            if wanted[row] and is_number(word):
                raise UserError(
                    "{place} has another decimal mark than the table's; correct it, or choose "
                    "the decimal mark.",
                    place=locate(line, name, word),
                )
            if wanted[row]:
                raise UserError(
                    "{place} is not a number; correct it, empty the cell, "
                    "or leave this feature out.",
                    place=locate(line, name, word),
                )
