"""The settings that choose features and classes of a table.

Two features are `x` and `y`, and two classes `neg` and `pos`. Any other number of them is a list
in `features` or `classes`, which then stands in for that pair.
"""

import json
from typing import TYPE_CHECKING, Any

from perce.data.builtin import MEASURED
from perce.data.dataset import ALL, REST
from perce.data.names import shown_names
from perce.data.roles import MAX_CLASSES
from perce.experiment.links import Options, among, names_in, setting
from perce.experiment.points import NAMES, NAMING
from perce.text import UserError

if TYPE_CHECKING:
    from perce.experiment.experiment import Experiment

PAIRS = {"features": ("x", "y"), "classes": ("neg", "pos")}
PARTNERS = {"x": "y", "y": "x", "neg": "pos", "pos": "neg"}
CHOICE = (*PAIRS, *NAMING)
UNCHOSEN = dict.fromkeys(CHOICE, "")
"""The changes that leave the choice to the table."""


def has_names(e: Experiment) -> bool:
    return e.data in MEASURED or e.data == "points"


def labelled(e: Experiment, names: tuple[str, ...]) -> Options:
    spaced = (name.replace("_", " ") if e.data in MEASURED else name for name in names)
    return dict(zip(names, shown_names(e.table, spaced), strict=True))


def listed(kind: str, label: str) -> Any:
    """`ALL`, or names; or nothing while the pair is in use."""

    def read(value: Any, e: Experiment) -> str | tuple[str, ...]:
        if not has_names(e):
            return ()
        known = getattr(e.table, kind)
        if value in ("", (), []) and not any(getattr(e, name) for name in PAIRS[kind]):
            value = e.table.opening.get(kind, ())
        names = known if value == ALL else names_in(value)
        if kind == "classes" and len(names) > MAX_CLASSES:
            raise UserError("should be at most {most} classes", most=MAX_CLASSES)
        if value == ALL or len(known) == 1:
            return ALL
        allowed = dict.fromkeys(known)
        if len({among(name, allowed) for name in names}) < len(names):
            raise UserError("should name each only once")
        return ALL if names == known and len(known) > 2 else names

    def options(e: Experiment) -> Options:
        return labelled(e, getattr(e.table, kind))

    return setting((), label, read, kind="multi", options=options, applies=has_names)


def paired(name: str, label: str) -> Any:
    """One feature or class of the pair. Empty means the table's own choice."""
    kind = "features" if name in PAIRS["features"] else "classes"

    def options(e: Experiment) -> Options:
        names = getattr(e.table, kind)
        against_rest = len(names) > 2 or e.data in MEASURED or REST in e.table.opening.values()
        return labelled(e, (*names, REST) if kind == "classes" and against_rest else names)

    def read(value: Any, e: Experiment) -> str:
        if not e.uses(name):
            return ""
        partner, known = getattr(e, PARTNERS[name]), options(e)
        if value == "":
            usual = (*map(e.table.opening.get, PAIRS[kind]), *known)
            return str(next(n for n in usual if n in known and n != partner))
        if among(value, known) == partner and name in ("y", "pos"):
            raise UserError("should differ from {partner}", partner=PARTNERS[name])
        return str(value)

    def applies(e: Experiment) -> bool:
        return has_names(e) and not getattr(e, kind)

    return setting("", label, read, kind="select", options=options, applies=applies)


def chosen_names(e: Experiment, kind: str) -> tuple[str, ...]:
    names: tuple[str, ...] = getattr(e, kind)
    if getattr(e, kind) == ALL or not has_names(e):
        names = getattr(e.table, kind)
    return names or tuple(getattr(e, name) for name in PAIRS[kind])


def as_pairs(e: Experiment) -> dict[str, Any]:
    """The changes that turn a list of two into a pair, and one class into it against the rest."""
    changes: dict[str, Any] = {}
    for kind, pair in PAIRS.items():
        names = chosen_names(e, kind)
        names = (REST, *names) if kind == "classes" and len(names) == 1 else names
        # While a table's rows are on their way, it is not known how many `ALL` is.
        if getattr(e, kind) and len(names) == 2 and (len(e.table) or getattr(e, kind) != ALL):
            changes |= {kind: (), **dict(zip(pair, names, strict=True))}
    return changes


def names_of_table(fields: dict[str, Any], has_rows: bool) -> dict[str, str]:
    """Take the names of the user's table from a link's fields. Without a `table` field, the choice
    of features and classes is also their names."""
    if table := fields.pop("table", ""):
        return {"table": table}
    if fields.get("data") != "points":
        return {}
    names = {name: fields.pop(name) for name in NAMING if name in fields}
    lists = {kind: names_in(fields[kind]) for kind in PAIRS if fields.get(kind, ALL) != ALL}
    if has_rows or not lists:
        return names
    usual = dict(zip(NAMING, NAMES, strict=True)) | names
    both = [lists.get(kind) or [usual[name] for name in pair] for kind, pair in PAIRS.items()]
    return {"table": json.dumps(both)}
