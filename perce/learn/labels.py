"""Check class labels, and encode them as indices into the sorted classes."""

from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perce.learn import checks
from perce.learn.compiled import Ints
from perce.text import UserError

MAX_CLASSES = 1000
MAX_LISTED_CLASSES = 10


def encode_labels(
    y: ArrayLike, row_count: int, declared_classes: ArrayLike | None
) -> tuple[Ints, NDArray[Any]]:
    """Return each row's class index, and the sorted classes. Of two classes, the first is −1."""
    labels = np.asarray(y)
    if labels.shape not in ((row_count,), (row_count, 1), (1, row_count)):
        raise UserError(
            "y must hold {rows} labels, one per row of X, got shape {shape}",
            rows=row_count,
            shape=labels.shape,
        )
    check_label_types("y", y)
    labels = labels.ravel()
    if labels.dtype.kind == "f":
        checks.finite("y", labels)
    if labels.dtype.kind in "biuf" and declared_classes is None:  # Ten times quicker than a sort.
        lowest, highest = labels.min(), labels.max()
        is_positive = labels == highest
        if lowest != highest and (is_positive | (labels == lowest)).all():
            return is_positive.astype(np.int64), np.array([lowest, highest])

    if declared_classes is None:
        classes = np.unique(labels)
    else:
        check_label_types("classes", declared_classes)
        classes = np.unique(declared_classes)
        if classes.dtype.kind == "f":
            checks.finite("classes", classes, "position")
        if not np.isin(labels, classes).all():
            raise UserError(
                "y has a label that is not among the classes {found}", found=format_classes(classes)
            )
    if len(classes) == 1:
        classes = add_opposite_class(classes)
    if len(classes) > MAX_CLASSES:
        raise UserError(
            "y looks like measurements, not like classes (at most {most:,}): it has {count:,} "
            "different values, {found}",
            most=MAX_CLASSES,
            count=len(classes),
            found=format_classes(classes),
        )
    if declared_classes is None and len(classes) > 2 and any(map(is_fractional, classes)):
        raise UserError(
            "y looks like measurements, not like classes: it has the continuous values {values}; "
            "label the classes with integers or text",
            values=format_classes(classes),
        )
    return np.searchsorted(classes, labels).astype(np.int64), classes


def check_label_types(name: str, raw_labels: ArrayLike) -> None:
    """Refuse a missing label, and a mix of types that NumPy would convert to text.

    NaN among numbers is left to the check for finite values.
    """
    if isinstance(raw_labels, np.ma.MaskedArray):
        raw_labels = np.ma.filled(raw_labels.astype(object), np.nan)
    kind = np.asarray(raw_labels).dtype.kind
    if kind in "biuf" or (kind in "SU" and isinstance(raw_labels, np.ndarray)):
        return
    labels = np.asarray(raw_labels, dtype=object).ravel().tolist()
    try:
        distinct_labels = dict.fromkeys(labels)
    except TypeError:
        raise UserError("{name} must hold one number or text for each label", name=name) from None
    for label in distinct_labels:
        if is_missing(label):
            raise UserError(
                "{name} has a missing label, {label}, in row {row}",
                name=name,
                label=label,
                row=next(index for index, other in enumerate(labels) if other is label),
            )
    examples = {get_label_type(label): label for label in distinct_labels}
    if len(examples) > 1:
        first, second, *_others = examples.values()
        raise UserError(
            "{name} mixes labels of different types, such as {first!r} and {second!r}",
            name=name,
            first=first,
            second=second,
        )


def is_missing(label: Any) -> bool:
    """True for None, NaN, NaT and pandas' NA, whose comparisons are neither true nor false."""
    is_reflexive = label == label
    return label is None or not (isinstance(is_reflexive, bool | np.bool_) and is_reflexive)


def get_label_type(label: Any) -> type:
    """Labels of one type can be sorted together."""
    if isinstance(label, Number | np.bool_):
        return Number
    return str if isinstance(label, str) else type(label)


def is_fractional(label: Any) -> bool:
    return isinstance(label, float | np.floating) and not label.is_integer()


def format_classes(classes: NDArray[Any]) -> str:
    listing = ", ".join(map(str, classes[:MAX_LISTED_CLASSES]))
    return f"{listing}, …" if len(classes) > MAX_LISTED_CLASSES else listing


def add_opposite_class(classes: NDArray[Any]) -> NDArray[Any]:
    """Complete a single class: 1 or True is +1, and 0, −1 or False is −1."""
    (label,) = classes.tolist()
    if label not in (-1, 0, 1):
        raise UserError(
            "y has only 1 class, {label}; add a row of another, or label these +1 or −1",
            label=label,
        )
    is_unsigned = label == 0 or isinstance(label, bool) or classes.dtype.kind == "u"
    return np.array([0 if is_unsigned else -1, 1]).astype(classes.dtype)
