"""The controls that choose the data's features and classes."""

from enum import Enum
from functools import partial
from typing import Any

from perce.data.dataset import ALL
from perce.data.names import shown_names
from perce.experiment.choosing import PAIRS
from perce.experiment.experiment import Experiment
from perce.lab.pairs import rank_pairs, separable
from perce.session.controls import Control, Controls, around, declared
from perce.text import UserError, _, plural, translated

SET = ("set",)
MOST_CHIPS = 12
"""More names than this would fill the sidebar."""


class Count(Enum):
    """The entries of a menu of names that ask for another number of them."""

    ONE, TWO, THREE, EVERY = 1, 2, 3, 0


def recounted(e: Experiment, control: str, count: Count) -> dict[str, Any]:
    """Keep the first of the chosen names, and add the table's next ones as needed."""
    kind = next(kind for kind, pair in PAIRS.items() if control in (kind, *pair))
    known, chosen = getattr(e.table, kind), getattr(e.task, kind)
    usual = [e.table.opening.get(name) for name in PAIRS[kind]] if chosen == known else []
    names = [name for name in dict.fromkeys([*usual, *chosen, *known]) if name in known]
    return {kind: tuple(names[: count.value]) if count.value else ALL}


def data_controls(e: Experiment) -> Controls:
    if e.uses("n"):
        flips = {"label": _("Label noise"), "step": 0.05} if e.data == "target" else {}
        noise = declared(e, "noise", SET, **flips)
        return [around("row", declared(e, "n", SET), noise, declared(e, "seed", SET))]
    if not e.uses("features"):
        return []
    features, classes = e.task.features, e.task.classes
    shown_whole = len(e.table.features) == 2 == len(features) and {*classes} == {*e.table.classes}
    if e.data == "points" and shown_whole and not (e.many and e.points.origin == "file"):
        return [*names_to_type(e), declared(e, "multiclass", SET)]
    dropped = e.table.choose(features, classes)[2] if e.data == "points" else 0
    lacking = plural(
        "{count} row is left out for a missing value.",
        "{count} rows are left out for a missing value.",
        dropped,
    )
    return [
        chooser(e, "features"),
        with_method(e, chooser(e, "classes")),
        pair_picker(e) if len(features) == 2 else None,
        Control("note", lacking) if dropped else None,
    ]


def with_method(e: Experiment, classes: Control | None) -> Control | None:
    """Beside a short menu of the classes there is room for how they are learned."""
    method = declared(e, "multiclass", SET, width=1.6)
    if not method or not classes:
        return classes
    return around("row" if classes.kind == "select" else "group", classes, method)


def names_to_type(e: Experiment) -> Controls:
    def box(kind: str, place: int, label: str) -> Control:
        return Control(
            "text",
            label,
            ("rename", kind, place),
            shown_names(e.table, getattr(e.task, kind))[place],
        )

    def pair(kind: str) -> Control:
        labels = (translated(e.declared()[name].label) for name in PAIRS[kind])
        return around("row", *(box(kind, k, label) for k, label in enumerate(labels)))

    def class_boxes() -> Controls:
        return [box("classes", k, _("Class {n}", n=k + 1)) for k in range(len(e.task.classes))]

    listed = Control("popover", _("Name the classes"), ("names",), parts=class_boxes)
    return [pair("features"), listed if e.many else pair("classes")]


def count_labels(kind: str, total: int) -> dict[Count, str]:
    if kind == "classes":
        labels = {Count.TWO: _("Two classes"), Count.THREE: _("Three classes")}
        return labels | {Count.EVERY: _("All {n} classes", n=total)}
    labels = {Count.ONE: _("One feature"), Count.TWO: _("Two features")}
    return labels | {Count.THREE: _("Three features"), Count.EVERY: _("All {n} features", n=total)}


def chooser(e: Experiment, kind: str) -> Control | None:
    """Two menus, whose second also leads to other numbers; or a list to pick from."""
    control, known = partial(declared, e, to=SET), getattr(e.table, kind)
    chosen, counts = getattr(e.task, kind), count_labels(kind, len(known))
    counts = {
        count: label
        for count, label in counts.items()
        if count.value < len(known) and (count.value or len(known)) != len(chosen)
    }
    if not getattr(e, kind):
        first, second = PAIRS[kind]
        names = e.declared()[second].options(e)
        options = {**counts, **names} if len(names) > 6 else {**names, **counts}
        return around("row", control(first), control(second, options=options))
    if len(chosen) == 1:
        names = {(name,): label for name, label in e.declared()[kind].options(e).items()}
        return control(
            kind, kind="select", label=_("Feature"), value=chosen, options={**names, **counts}
        )
    if chosen != known and len(chosen) <= MOST_CHIPS:
        return control(kind, value=list(chosen))
    now = _("All {n}", n=len(known)) if chosen == known else _("{n} chosen", n=len(chosen))
    return control(
        kind, kind="select", value=getattr(e, kind), options={getattr(e, kind): now, **counts}
    )


def verdict(e: Experiment) -> str:
    """Whether the two features can separate the classes, unless the run asks something else."""
    data = e.training_rows()
    if (e.many and (e.multiclass == "ovr" or not e.rule.argmax)) or (e.lift and e.uses("lift")):
        return _("Best pairs of features")
    on_line = e.on_line if e.uses("on_line") else "mistake"
    apart = separable(data, bias=e.bias, standardise=e.standardise and not e.bias, on_line=on_line)
    if apart is None:
        return _("Best pairs of features")
    if e.many:
        return (
            _("✓ Argmax can separate the classes")
            if apart
            else _("✗ Argmax cannot separate the classes")
        )
    if not e.bias:
        return _("✓ Separable without a bias") if apart else _("✗ Not separable without a bias")
    if e.holdout:
        return (
            _("✓ A line can separate the training points")
            if apart
            else _("✗ No line can separate the training points")
        )
    return (
        _("✓ A line can separate these points")
        if apart
        else _("✗ No line can separate these points")
    )


def pair_picker(e: Experiment) -> Control | None:
    try:
        label = verdict(e)
    except UserError:  # The caption under the plot says what is missing.
        return None

    def pairs() -> Controls:
        names = e.declared()["x"].options(e)
        found: Controls = [Control("note", _("The best pairs of features for these classes"))]
        for pair in rank_pairs(e.table, e.task.classes):
            label = f"{names[pair.x]}, {names[pair.y]}: {pair.verdict}"
            found.append(Control("link", label, ("change", {"x": pair.x, "y": pair.y})))
        return found

    return Control("popover", label, ("pairs", e.x, e.y), labelled=False, parts=pairs, slow=True)
