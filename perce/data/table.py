"""A user's file, read into named columns of numbers and text."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.data.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, check_bytes
from perce.data.reading.cells import quote
from perce.data.reading.columns import find_decimal, joined_columns, locate, to_numbers, to_text
from perce.data.reading.formats import recognise, refuse_unread
from perce.data.reading.layout import find_layout
from perce.data.reading.matlab import read_mat
from perce.data.reading.text import DELIMITERS, decode, split_text
from perce.data.reading.workbook import is_workbook, read_sheet
from perce.text import UserError, _, translated

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "MAX_ROWS", "Table", "read_table"]

MAX_STRAY_SHARE = 0.2
"""A column with more words than this among its numbers is text."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, NDArray[Any]]
    """Numeric columns are float64, with NaN for no number; the others hold text or None."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    """What was understood, in sentences for the user."""
    strays: dict[str, dict[int, tuple[int, str]]] = field(default_factory=dict)
    """The words in numeric columns: column, then row, then (line, word)."""
    judged: dict[tuple[object, str], Any] = field(default_factory=dict)
    """What roles.py has worked out so far, by question and column."""

    @cached_property
    def numeric(self) -> frozenset[str]:
        return frozenset(name for name, cells in self.columns.items() if cells.dtype == np.float64)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def filled(self, name: str) -> NDArray[Any]:
        """A column without its missing values."""
        cells = self.columns[name]
        return np.compress(
            cells == cells if name in self.numeric else cells != np.array(None), cells
        )


def read_table(
    content: bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a table in any of the formats of docs/files.md. Each option overrides what is inferred.

    Raises ValueError, with one line for the user, if the content cannot be read safely.
    """
    check_bytes(len(content))
    if decimal not in (None, ".", ","):
        raise UserError("The decimal mark must be '.' or ',', not {decimal!r}.", decimal=decimal)
    sheets: tuple[str, ...] = ()
    refuse_unread(content)
    delimiter = ""
    if content.startswith(b"MATLAB"):
        rows, notes, sheet, header = read_mat(content), [_("This is a MATLAB file.")], None, True
    elif is_workbook(content):
        rows, sheets, sheet = read_sheet(content, sheet, decimal or ".")
        encoding, notes = None, [_("Read the sheet {name}.", name=quote(sheet))]
    else:
        text, encoding = decode(content, encoding)
        sheet, notes = None, [_("The encoding is {name}.", name=encoding)]
        if known := recognise(text):
            rows, decimal = known[0](text), "."
        else:
            rows, delimiter = split_text(text)
        notes.append(known[1] if known else translated(DELIMITERS[delimiter]))
        del text

    layout = find_layout(rows, header)
    notes += layout.notes
    lines, columns = [row.line for row in layout.body], joined_columns(layout)
    del rows, layout  # Each form of a large table takes as much memory as the file.
    decimal = decimal or find_decimal(columns, lines, delimiter)
    if decimal == ",":
        notes.append(_("Numbers have decimal commas."))

    typed: dict[str, NDArray[Any]] = {}
    strays = {}
    for name in list(columns):
        values, words = to_numbers(column := columns.pop(name), decimal)
        numbers, count = np.isfinite(values).sum(), len(words)
        if count < numbers and count <= max(1, MAX_STRAY_SHARE * (numbers + count)):
            typed[name] = values
            strays[name] = {row: (lines[row], word) for row, word in words.items()}
        else:
            typed[name] = np.array(to_text(column), object)
        if 0 < count <= numbers:
            place = locate(lines[first := min(words)], name, words[first])
            notes.append(_("{place} is not a number.", place=place))
    return Table(typed, sheets, sheet, encoding, tuple(notes), strays)
