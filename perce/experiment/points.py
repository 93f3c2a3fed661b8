"""The user's own table, as rows of numbers and as the text of a link."""

import json
from collections.abc import Mapping, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.data.dataset import Dataset, distinct
from perce.data.generated import AXES, SIDES
from perce.data.limits import MAX_ROWS
from perce.data.reading.cells import spell
from perce.experiment.bounded_json import UnparsedRows
from perce.text import UserError

NAMING = ("x", "y", "neg", "pos")
NAMES = (*AXES, *SIDES)
MAX_EDITABLE = 3000
MAX_COORDINATE = 1e15
MAX_LINK_TEXT = 56_000
"""Servers refuse an address much longer than this."""


def from_rows(rows: Any, features: Any, classes: Any, codes: Sequence[int] = ()) -> Dataset:
    """Each row is its features, then its class: a place in `classes`, or one of `codes`."""
    for names, few in ((features, 1), (classes, 2)):
        if not isinstance(names, list | tuple) or len(names) < few or {*map(type, names)} != {str}:
            raise UserError("the names should list one or more features, and two or more classes")
    if len(classes) > MAX_ROWS:
        raise UserError("there can be at most {most:,} classes", most=MAX_ROWS)
    X, class_codes = parse_rows(rows, len(features))
    known = codes or range(len(classes))
    if not np.isin(class_codes, known).all():
        raise UserError("each point's class must be from {a} to {b}", a=known[0], b=known[-1])
    return Dataset(X, np.searchsorted(known, class_codes), distinct(features), distinct(classes))


def parse_rows(rows: Any, feature_count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the features, of shape (rows, `feature_count`), and the last column."""
    column_count = feature_count + 1
    if isinstance(rows, Sized) and len(rows) > MAX_ROWS:
        raise UserError("there can be at most {most:,} points", most=MAX_ROWS)
    try:
        if isinstance(rows, UnparsedRows):
            return rows.parse(feature_count)
        table = np.array(rows, np.float64).reshape(len(rows), column_count)
    except TypeError, ValueError, OverflowError:
        raise UserError(
            "each point needs {count} numbers: its features and its class", count=column_count
        ) from None
    return table[:, :-1] + 0.0, table[:, -1]  # Adding 0.0 turns -0.0 into 0.0.


def from_points(rows: Any, names: Sequence[str] = NAMES) -> Dataset:
    """Rows of (x, y, ±1). The names are the two axes, then the negative and the positive class."""
    return in_range(from_rows(rows, names[:2], names[2:], (-1, 1)))


def in_range(data: Dataset) -> Dataset:
    if not -MAX_COORDINATE <= data.X.min(initial=0) <= data.X.max(initial=0) <= MAX_COORDINATE:
        raise UserError("coordinates must lie between ±{most:g}", most=MAX_COORDINATE)
    return data


NO_POINTS = from_points([])


def to_link(table: Dataset, *, allow_plain: bool = True) -> dict[str, str]:
    """`points=3_3_1~1_1_-1`, in characters that no link escapes; nothing if it would not fit.

    The plain form, for two features and two classes, names them in `x`, `y`, `neg` and `pos`, and
    so also chooses them. Otherwise the `table` field names them, and a class is its index there.
    """
    if 2 * (table.X.size + len(table)) > MAX_LINK_TEXT:
        return {}
    is_two_by_two = len(table.features) == len(table.classes) == 2
    plain = allow_plain and is_two_by_two and not np.isnan(table.X).any()
    rows = np.column_stack([table.X, table.y if plain else table.labels]).tolist()
    fields = {"points": "~".join("_".join(map(spell, row)) for row in rows)}
    if plain:
        fields |= dict(zip(NAMING, table.features + table.classes, strict=True))
    else:
        fields["table"] = json.dumps([table.features, table.classes], separators=(",", ":"))
    # An escaped character takes three.
    fits = len(fields["points"]) + 3 * len(fields.get("table", "")) <= MAX_LINK_TEXT
    return fields if fits else {}


def from_link(text: str, link: Mapping[str, str]) -> Dataset:
    if len(text) > MAX_LINK_TEXT:
        raise UserError("a link holds at most {most:,} characters of points", most=MAX_LINK_TEXT)
    rows = [point.split("_") for point in text.split("~")] if text else []
    if "table" not in link:
        return from_points(rows, [link.get(key) or NAMES[k] for k, key in enumerate(NAMING)])
    try:
        features, classes = json.loads(link["table"])
    except ValueError, TypeError, RecursionError:
        raise UserError("the table's names are damaged") from None
    return from_rows(rows, features, classes)
