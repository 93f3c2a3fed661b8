"""What each column of a table is good for: the label, a feature, or neither."""

import re
from collections import Counter
from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from perce.data.reading.cells import (
    LABEL_NAMES,
    TRUTH,
    fold,
    listing,
    offered,
    quote,
    spell,
    to_number,
)
from perce.data.table import Table
from perce.text import UserError, _

MAX_CLASSES = 50
MIN_COUNTING_ROWS = 10
"""In a shorter table, 1, 2, 3, … may well be a measurement."""
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|idx|index|no\.?|nr\.?|#|unnamed: \d+|编号|序号|学号|rownames?|"
    r"(row|serial|sample|case|obs)[\W_]*(id|no\.?|num|number|code number))|.*[a-z](Id|ID)"
)


def _remembered[Answer](question: Callable[[Table, str], Answer]) -> Callable[[Table, str], Answer]:
    """A dialog asks the same of each column many times. The answers go when the table does."""

    def ask(table: Table, name: str) -> Answer:
        if (question, name) not in table.judged:
            table.judged[question, name] = question(table, name)
        return cast(Answer, table.judged[question, name])

    return ask


def label_choices(table: Table) -> list[str]:
    """The columns that are named like a label or have few values; failing that, all."""
    names = list(table.columns)
    return [
        name
        for name in names
        if fold(name) in LABEL_NAMES or 2 <= _count_classes(table, name) <= MAX_CLASSES
    ] or names


def default_label(table: Table) -> str:
    names, choices = list(table.columns), label_choices(table)

    def merit(name: str) -> tuple[bool, ...]:
        count, is_text = _count_classes(table, name), not is_numeric(table, name)
        repeats = count <= len(table) / 2
        # In order of weight. Of equals, the last column wins.
        return (
            fold(name) in LABEL_NAMES,
            count < len(table) or not _is_id(table, name),
            is_text or _is_whole(table, name) or count == 2,
            count < len(table),
            name in (names[0], names[-1]) and (count == 2 or repeats),
            name == names[-1] and count == 2 and (is_text or np.abs(table.filled(name)).max() < 10),
            is_text and repeats,
            is_text or count == 2,
        )

    label = max(reversed(choices), key=merit)
    count = _count_classes(table, label)
    measured = is_numeric(table, label) and not _is_whole(table, label)
    if count > MAX_CLASSES or (measured and count > max(2, len(table) / 2)):
        raise UserError(
            "No column holds classes: the likeliest, {name}, has {count:,} different values. "
            "Add a column that gives each row's class.",
            name=quote(label),
            count=count,
        )
    return label


def rival_labels(table: Table, label: str) -> list[str]:
    """The other columns that could as well be the label, unless its name settles the matter."""
    return [
        name
        for name in label_choices(table)
        if name != label
        and fold(label) not in LABEL_NAMES
        and _count_classes(table, name) <= max(2, min(10, len(table) / 2))
        and (_count_classes(table, name) == 2 or not is_numeric(table, name))
    ]


def feature_choices(table: Table, label: str) -> list[str]:
    label = find_column(table, label)
    return [
        name
        for name in table.columns
        if name != label and (is_numeric(table, name) or two_words(table, name))
    ]


def two_words(table: Table, name: str) -> list[str]:
    """For a column of two words, the one that counts as 0 and the one that counts as 1."""
    if is_numeric(table, name) or _count_classes(table, name) != 2:
        return []
    words = classify(table, name)[0]
    return words[::-1] if [TRUTH.get(fold(word)) for word in words] == ["1", "0"] else words


def numbers(table: Table, name: str) -> NDArray[np.float64]:
    if is_numeric(table, name):
        return table.columns[name]
    words, codes = classify(table, name)
    return np.where(codes < 0, np.nan, codes == words.index(two_words(table, name)[1]))


def left_out(table: Table, label: str) -> dict[str, str]:
    """The columns that are no default features, each with the reason."""
    reasons, words = {}, []
    label = find_column(table, label)
    for name in (name for name in table.columns if name != label):
        values = {"name": quote(name)}
        if _is_id(table, name):  # In a sorted file it gives the class away.
            reasons[name] = _("{name} is left out: it looks like an id or a row number.", **values)
        elif not is_numeric(table, name) and not two_words(table, name):
            reasons[name] = _("{name} is left out: it holds text.", **values)
        elif len(table.filled(name)) < len(table) / 2:
            reasons[name] = _("{name} is left out: most of its values are missing.", **values)
        elif {TRUTH.get(fold(word)) for word in two_words(table, name)} not in (set(), {"0", "1"}):
            words.append(name)
    # Words other than yes and no become numbers only where the table would lack two features.
    if len(table.columns) - 1 - len(reasons) - len(words) >= 2:
        for name in words:
            reasons[name] = _(
                "{name} is left out: it holds two words. Choose it to use them as 0 and 1.",
                name=quote(name),
            )
    return reasons


def default_features(table: Table, label: str) -> list[str]:
    unused = left_out(table, label)
    return [name for name in feature_choices(table, label) if name not in unused]


def classes(table: Table, label: str) -> list[str]:
    return list(classify(table, find_column(table, label))[0])


def commonest(table: Table, label: str) -> list[str]:
    """The two classes with the most rows, in sorted order."""
    names, codes = classify(table, find_column(table, label))
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    return [names[code] for code in sorted(np.argsort(-counts, kind="stable")[:2])]


def is_numeric(table: Table, name: str) -> bool:
    return name in table.numeric


@_remembered
def _is_whole(table: Table, name: str) -> bool:
    return not (np.floor(values := table.columns[name]) < values).any()


@_remembered
def _is_id(table: Table, name: str) -> bool:
    if _ID_NAME.fullmatch(name):
        return True
    if not is_numeric(table, name) or not _is_whole(table, name):
        return False
    values = table.filled(name)
    is_first = name == next(iter(table.columns))
    steps = np.diff(np.sort(values))
    if len(values) < MIN_COUNTING_ROWS:
        # Only an index leaves the first cell of a header empty.
        is_unnamed = name == "column 1" and "column 2" not in table.columns
        return is_unnamed and bool(steps.all())
    # Without a header, long numbers that seldom repeat or end in 00 are codes, not amounts.
    if name == "column 1" and values.min() >= 10_000 and (steps > 0).mean() > 0.85:
        return bool((values % 100 == 0).mean() < 0.3)
    # A first column may have gaps, where rows were deleted.
    counts_up = (steps == 1).mean() > 0.5 if is_first else (steps == 1).all()
    return bool(counts_up and steps.all())


def class_key(text: str) -> tuple[bool, float, str]:
    """Equal for spellings of one class. Sorts numbers first, by value."""
    number = to_number(text)
    return (True, 0, name_key(text).removesuffix(".")) if number is None else (False, number, "")


def name_key(text: str) -> str:
    return fold(text).replace(" ", "")


@_remembered
def _count_classes(table: Table, name: str) -> int:
    filled = table.filled(name)
    count = len(np.unique(filled) if is_numeric(table, name) else set(filled))
    # Folding is slow, and will not bring a thousand spellings down to a few classes.
    if is_numeric(table, name) or count > 20 * MAX_CLASSES:
        return count
    return len(classify(table, name)[0])


@_remembered
def classify(table: Table, label: str) -> tuple[list[str], NDArray[np.intp]]:
    """The sorted class names, and each row's index among them (−1 where it has none)."""
    column = table.columns[label]
    cells = np.where(column == column, column, np.array(None)).tolist()
    for row, (_line, word) in table.strays.get(label, {}).items():
        cells[row] = word
    values = [value for value in dict.fromkeys(cells) if value is not None]
    places = {None: -1} | {value: code for code, value in enumerate(values)}
    codes = np.array([places[cell] for cell in cells], np.intp)
    spellings = [" ".join(v.split()) if isinstance(v, str) else spell(v) for v in values]
    keys = [class_key(spelling) for spelling in spellings]
    # Each class goes by its commonest spelling.
    names: dict[tuple[bool, float, str], str] = {}
    for code, _count in Counter(codes[codes >= 0].tolist()).most_common():
        names.setdefault(keys[code], spellings[code])
    ranks = {key: rank for rank, key in enumerate(sorted(names))}
    return [names[key] for key in ranks], np.array([*(ranks[key] for key in keys), -1])[codes]


def find(given: str, names: list[str], key: Callable[[str], object]) -> int | None:
    if given in names:
        return names.index(given)
    spellings = ((name, offered(name)[1:-1]) for name in names)
    return next((k for k, pair in enumerate(spellings) if key(given) in map(key, pair)), None)


def find_column(table: Table, given: str) -> str:
    if given in table.columns:
        return given
    names = list(table.columns)
    place = find(given, names, name_key)
    if place is None and given.strip().isdecimal():  # By its number, counted from 1.
        numbered = {str(k + 1): k for k in range(len(names))}.get(given.strip())
        place = names.index(f"column {given}") if f"column {given}" in names else numbered
    if place is None:
        raise UserError(
            "There is no column {name}; choose from {names}.",
            name=quote(given),
            names=listing(names),
        )
    return names[place]
