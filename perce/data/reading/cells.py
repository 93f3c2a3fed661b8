"""What the text of one cell means: a number, a name, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable

from perce.text import _

GAP = "\0"
"""Rows and columns are kept as one text each. A string per cell would take ten times the memory."""
MISSING = {"", "na", "n/a", "nan", "-nan", "null", "?", "#n/a", "<na>"}
# In a column of text these can be classes: "+" against "-", or "none" against "some".
MISSING_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none", "#div/0!", "#value!", "#num!"}
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "是"), "1") | dict.fromkeys(
    ("false", "f", "no", "n", "否"), "0"
)
LABEL_NAMES = {"label", "labels", "class", "target", "species", "outcome", "diagnosis"}


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+"
    return re.compile(
        rf"[+-]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?"
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = re.compile(r"-?\d{1,99}(?:[.,]\d*)?")
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def fold(text: str) -> str:
    """The text without its differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())


def to_number(cell: str, decimal: str = ".") -> float | None:
    """The finite number that a cell spells with this decimal mark, if it spells one."""
    cell = fold(cell).removesuffix("%").rstrip()
    if not _NUMBER[decimal].fullmatch(cell):
        return None
    number = float(cell.translate(_TO_PYTHON[decimal]))
    return number if math.isfinite(number) else None


def is_number(cell: str) -> bool:
    return (
        bool(_PLAIN.fullmatch(cell))
        or to_number(cell, ".") is not None
        or to_number(cell, ",") is not None
    )


def is_word(cell: str) -> bool:
    return not is_number(cell) and fold(cell) not in MISSING_NUMBER


def spell(number: float) -> str:
    """The shortest exact spelling: "1", not "1.0"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def quote(text: str, most: int = 40) -> str:
    """The user's text, kept to one short line for a message."""
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def offered(name: str) -> str:
    """A name as a message offers it. The user may give it back in this form."""
    return quote(name, 120)


def listing(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    more = len(names) - most
    shown = ", ".join(map(offered, names[:most]))
    return _("{names} and {more:,} more", names=shown, more=more) if more > 0 else shown
