"""What the browser holds for a session: the address, and a copy of the points that it lacks."""

import json
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl

from perce.data.dataset import ALL, Dataset
from perce.experiment import points, saved
from perce.experiment.choosing import PAIRS, UNCHOSEN
from perce.experiment.experiment import Experiment
from perce.experiment.links import query
from perce.experiment.points import NAMING
from perce.experiment.sharing import NO_INCLUSIONS, Inclusions
from perce.text import UserError

MAX_QUERY_POINTS = 4000
"""Longer points go after #, which no server or proxy sees, and so none can refuse."""
MAX_KEPT_CELLS = 600_000
"""About as many as fit in a tab's storage."""
TABLE_FIELDS = ("table", "points")


def link(
    experiment: Experiment,
    own: dict[str, str],
    *,
    with_rows: bool,
    inclusions: Inclusions = NO_INCLUSIONS,
) -> str:
    """With a page's `own` fields. Without `with_rows`, the tab's storage must supply the rows."""
    fields = experiment.link(inclusions)
    table = query({name: fields.pop(name) for name in TABLE_FIELDS if name in fields})
    if not with_rows:
        table = ""
    if (
        experiment.data != "points"
        or not len(experiment.points)
        or 0 < len(table) <= MAX_QUERY_POINTS
    ):
        return "&".join(filter(None, [query(fields), table, query(own)]))
    return query(fields | {"unlinked": "1"} | own) + (f"#{table}" if table else "")


def table_to_keep(experiment: Experiment, *, url_has_rows: bool) -> Dataset | None:
    """The user's own table, unless the URL holds all of it."""
    table = experiment.points
    if url_has_rows and experiment.linked_points:
        linked_table = experiment.get_shared_table()
        if linked_table.X.shape == table.X.shape and {*linked_table.classes} == {*table.classes}:
            return None
    return table if len(table) else None


def is_linked_from(experiment: Experiment, table: Dataset) -> bool:
    """True if the points of `experiment`, read from a link, are `table` or a shared part of it."""
    if experiment.points == table:
        return True
    on_full_table, columns = on_table(experiment, table), frozenset(experiment.points.features)
    candidates = NO_INCLUSIONS, Inclusions(columns), Inclusions(columns, unused_rows=True)
    return any(on_full_table.get_shared_table(part) == experiment.points for part in candidates)


def kept_text(experiment: Experiment) -> tuple[str, bool]:
    """The text for the browser to keep, and whether that is the whole table."""
    table, whole = experiment.points, experiment.points.X.size <= MAX_KEPT_CELLS
    part = table if whole else experiment.changed(data="points").chosen
    if part.X.size > MAX_KEPT_CELLS:
        return "", False
    kept = {"format": saved.FORMAT, "data": saved.stored(part), "origin": table.origin}
    return json.dumps(kept, separators=(",", ":")), whole


def kept_table(text: str) -> Dataset:
    try:
        kept = json.loads(text)
        return replace(saved.table_in(kept, "data"), origin=kept["origin"])
    except ValueError, KeyError, TypeError, AttributeError:
        raise UserError("The copy of your points in this tab is damaged.") from None


def linked_table(fragment: str, experiment: Experiment) -> Dataset:
    """The points after a link's #, under the names that the rest of the link gave."""
    fields = dict(parse_qsl(fragment))
    names = {name: getattr(experiment, name) for name in NAMING if experiment.data == "points"}
    return points.from_link(fields.get("points", ""), names | fields)


def on_table(experiment: Experiment, table: Dataset) -> Experiment:
    """With the same choice of features and classes, if this table has them."""
    # A link's table may be a part of `table`, so `ALL` must not come to mean more names. Two names
    # under `ALL` are placeholders for a table that has not arrived.
    listed_names = {
        kind: getattr(experiment.task, kind)
        for kind in PAIRS
        if getattr(experiment, kind) == ALL and len(getattr(experiment.task, kind)) != 2
    }
    for choice in (listed_names if experiment.data == "points" else {}, {}):
        with suppress(UserError):
            return experiment.changed(points=table, order=experiment.order, **choice)
    return experiment.changed(points=table, **UNCHOSEN)
