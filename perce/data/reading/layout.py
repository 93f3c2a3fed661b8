"""Where the header and the data lie, among titles, units and notes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

from perce.data.limits import MARGIN_ROWS, check_shape
from perce.data.reading.cells import (
    GAP,
    LABEL_NAMES,
    TRUTH,
    fold,
    is_number,
    is_word,
    quote,
    to_number,
)
from perce.text import UserError, _, plural

SAMPLE_ROWS = 100
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|合计|总计):?")


@dataclass(slots=True, init=False)
class Row:
    line: int
    joined: str
    """The cells, with `GAP` between them."""

    def __init__(self, line: int, cells: Iterable[str]) -> None:
        self.line, self.joined = line, GAP.join(cells)

    def __reduce__(self) -> tuple[type[Row], tuple[int, list[str]]]:
        """Several times faster than the default pickling of a class with slots."""
        return Row, (self.line, [self.joined])

    @property
    def cells(self) -> list[str]:
        return self.joined.split(GAP)


class Layout(NamedTuple):
    header: list[str]
    """A name for each column, empty where it has none."""
    body: list[Row]
    """Each row as wide as the header."""
    notes: list[str]


@dataclass(frozen=True)
class Pattern:
    """What a usual row of data looks like."""

    width: int
    numeric: list[int]
    """The columns that hold numbers."""
    repeated: set[tuple[int, str]]
    """The words, by column, that stand in several rows: class names, mostly."""

    @classmethod
    def of(cls, rows: list[Row]) -> Pattern:
        spread = (row.cells for row in rows[:: len(rows) // SAMPLE_ROWS + 1])
        sample = [cells for cells in spread if any(map(is_number, cells))]
        if not sample:
            raise UserError(
                "Found no numbers in lines like {cells}; a table needs rows of plain numbers, in "
                "a workbook or in text such as CSV.",
                cells=quote(" ".join(rows[-1].cells)),
            )
        width = mode(len(cells) for cells in reversed(sample))
        columns = list(zip(*(cells for cells in sample if len(cells) == width), strict=True))
        numeric, repeated = [], set()
        for index, column in enumerate(columns):
            words = Counter(fold(cell) for cell in column if is_word(cell))
            if sum(map(is_number, column)) > words.total():
                numeric.append(index)
            else:
                repeated |= {(index, word) for word, count in words.items() if count > 1}
        return cls(width, numeric, repeated)

    def numeric_cells(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self.numeric if index < len(cells)]

    def has_class(self, cells: list[str]) -> bool:
        return any(pair in self.repeated for pair in enumerate(map(fold, cells)))

    def is_typical(self, cells: list[str]) -> bool:
        numbers = sum(map(is_number, self.numeric_cells(cells)))
        return len(cells) == self.width and numbers > len(self.numeric) / 2

    def is_data(self, cells: list[str]) -> bool:
        """True also for a flawed row, which must be reported rather than skipped."""
        if self.has_class(cells) and len(cells) > 1:
            return True
        if _SUMMARY.fullmatch(fold(cells[0])):
            return False
        fits = len(cells) == self.width
        numbers = sum(map(is_number, self.numeric_cells(cells)))
        words = sum(map(is_word, self.numeric_cells(cells) if fits else cells))
        return numbers >= max(words, 1) if fits else numbers > words


def find_layout(rows: list[Row], header: bool | None) -> Layout:
    if not rows:
        raise UserError("The table is empty.")
    if not any(is_number(cell) for row in rows[:MARGIN_ROWS] for cell in row.cells):
        counted = [_as_digits(row) for row in rows]
        if counted != rows:  # A table of yes and no is laid out as one of 1 and 0 would be.
            return _in_own_words(find_layout(counted, header), rows)
    pattern = Pattern.of(rows)
    top = enumerate(rows[:MARGIN_ROWS])
    start = next((index for index, row in top if pattern.is_typical(row.cells)), 0)
    while start > 0 and pattern.is_data(rows[start - 1].cells):
        start -= 1
    end = len(rows)
    while end > start + 1 and not pattern.is_data(rows[end - 1].cells):
        end -= 1
    above, body, below = rows[:start], rows[start:end], rows[end:]

    names = _best_header(above, pattern.width)
    if header is False and names:
        cut = above.index(names)
        above, body, names = above[:cut], above[cut:] + body, None
    elif names:
        # Under the header, a line with a number in it is flawed data, not units.
        flawed = [r for r in above if r.line > names.line and any(map(is_number, r.cells))]
        above, body = [row for row in above if row not in (names, *flawed)], flawed + body
    elif header or (header is None and _is_numeric_header(body, pattern)):
        names = body.pop(0)
    if not body:
        raise UserError("The table has a header but no rows.")
    check_shape(rows=len(body), columns=pattern.width)

    notes = [
        _("Line {line} is the header.", line=names.line) if names else _("There is no header.")
    ]
    if above:
        notes.append(_("Skipped {lines} above the data, starting with {first}.", **_about(above)))
    if below:
        notes.append(_("Skipped {lines} below the data, starting with {first}.", **_about(below)))
    body = _same_width(body, pattern.width)
    return Layout(_align_header(names.cells if names else [], body[0].cells), body, notes)


def _about(skipped: list[Row]) -> dict[str, str]:
    first = quote(" ".join(filter(None, skipped[0].cells)))
    return {"lines": plural("{count} line", "{count} lines", len(skipped)), "first": first}


def _as_digits(row: Row) -> Row:
    """A header may have a column called y, so one such word alone is left as it is."""
    digits = [TRUTH.get(fold(cell), cell) for cell in row.cells]
    return Row(row.line, digits) if sum(map(is_number, digits)) > 1 else row


def _in_own_words(layout: Layout, rows: list[Row]) -> Layout:
    width, given = len(layout.header), {row.line: row for row in rows}
    body = [_resized(given[row.line], width) for row in layout.body]
    above = [row for row in rows if row.line < body[0].line and len(row.cells) == width]
    return Layout(above[-1].cells if above else layout.header, body, layout.notes)


def _resized(row: Row, width: int) -> Row:
    return Row(row.line, (row.cells + [""] * width)[:width])


def _best_header(above: list[Row], width: int) -> Row | None:
    """The row with the most distinct names; of equals, the one nearest the data."""

    def names(row: Row) -> list[str]:
        return [cell for cell in row.cells if cell and cell[0] not in "(["]  # Units: (cm), [g].

    fitting = [
        row for row in above if len(names(row)) > width / 2 and _used_width(row.cells) <= width
    ]
    return max(reversed(fitting), key=lambda row: len({*filter(is_word, names(row))}), default=None)


def _is_numeric_header(body: list[Row], pattern: Pattern) -> bool:
    """Names such as "400,450,class", or the "0,1,2" that pandas writes."""
    first, *others = (row.cells for row in body[:SAMPLE_ROWS])
    if not others or pattern.has_class(first):
        return False
    if LABEL_NAMES & set(map(fold, first)):
        return True
    numbers = [cell for cell in first if is_number(cell)]
    counts_up = len(numbers) > 1 and numbers == [str(n) for n in range(len(numbers))]
    has_fractions = any((to_number(cell) or 0) % 1 for cells in others for cell in cells)
    return counts_up and has_fractions and all(cells[-1] != first[-1] for cells in others)


def _used_width(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _same_width(body: list[Row], width: int) -> list[Row]:
    """Rows may differ only in empty cells at the end; otherwise values could be misplaced."""
    needed = min(width, mode(_used_width(row.cells) for row in body[:SAMPLE_ROWS]))
    for index, row in enumerate(body):
        if row.joined.count(GAP) + 1 == width:
            continue
        if len(cells := row.cells) < needed or _used_width(cells) > width:
            raise UserError(
                "Line {line} is split as {cells}, where most lines have {width} cells; correct or "
                "delete it, and put quotes around text that has a separator.",
                line=row.line,
                cells=quote(" | ".join(cells)),
                width=width,
            )
        body[index] = _resized(row, width)
    return body


def _align_header(names: list[str], first_row: list[str]) -> list[str]:
    width = len(first_row)
    # R writes no name over its column of row names.
    if len(names) == width - 1 and first_row[-1] and not (to_number(first_row[0]) or 0) % 1:
        names = ["", *names]
    return (names + [""] * width)[:width]
