"""Columns of cells, named and turned into numbers or text."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from perce.data.reading.cells import GAP, MISSING, MISSING_NUMBER, fold, is_number, quote, to_number
from perce.data.reading.layout import Layout
from perce.text import UserError, _

SAMPLE_CELLS, SAMPLE_IN_ALL = 200, 20_000
CELLS_AT_ONCE = 100_000
MARKED = re.compile(r"(?<![^\0])[^\0.,]*+[.,][^\0]*")
"""A cell with a point or a comma."""


def joined_columns(layout: Layout) -> dict[str, str]:
    """Those that are not empty, each with `GAP` between its cells."""
    width, body = len(layout.header), layout.body
    parts: list[list[str]] = [[] for _name in layout.header]
    for start in range(0, len(body), step := CELLS_AT_ONCE // width):
        cells = GAP.join(row.joined for row in body[start : start + step]).split(GAP)
        for k, column in enumerate(parts):
            column.append(GAP.join(cells[k::width]))
    joined = (GAP.join(parts.pop(0)) for _name in layout.header)
    filled = [pair for pair in zip(layout.header, joined, strict=True) if pair[1].strip(GAP)]
    names, columns = zip(*filled, strict=True)
    return dict(zip(unique_names(names), columns, strict=True))


def unique_names(header: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {position}"
        while fold(name) in names:
            name += f" ({position})"
        names[fold(name)] = name
    return list(names.values())


def find_decimal(columns: Mapping[str, str], lines: Sequence[int], delimiter: str) -> str:
    """The mark that most numbers need. "1,234" reads both ways, so it has no vote."""
    votes: Counter[str] = Counter()
    doubtful: dict[str, str] = {}
    for name, column in columns.items():
        marked = MARKED.finditer(column if "." in column or "," in column else "")
        for found in islice(marked, min(SAMPLE_CELLS, SAMPLE_IN_ALL // len(columns))):
            marks = [mark for mark in ".," if to_number(found[0], mark) is not None]
            if len(marks) == 1:
                votes.update(marks)
            elif marks and (mark := "," if "," in found[0] else ".") not in doubtful:
                doubtful[mark] = locate(lines[column.count(GAP, 0, found.start())], name, found[0])

    decimal = "," if votes[","] > votes["."] else "."
    # Alone, 1.234 is what it seems; beside decimal commas, it may be in the thousands.
    doubt = doubtful.get(".") if decimal == "," else None if votes else doubtful.get(",")
    # Semicolons, or 950 among the 32.000s, suggest a country that marks thousands with a point.
    if not votes and not doubt and "." in doubtful and delimiter not in ("", ","):
        doubt = doubtful["."] if delimiter == ";" or any(map(is_mixed, columns.values())) else None
    if doubt:
        raise UserError(
            "{doubt} may be a decimal or in the thousands; choose the decimal mark.", doubt=doubt
        )
    return decimal


def is_mixed(column: str) -> bool:
    """Whether it has numbers with a point, and numbers without."""
    cells = column.split(GAP) if "." in column else []
    return any(is_number(cell) for cell in cells if "." not in cell) and any(
        is_number(cell) for cell in cells if "." in cell
    )


def locate(line: int, name: str, cell: str) -> str:
    return _("Line {line}, column {name}: {cell}", line=line, name=quote(name), cell=quote(cell))


def to_numbers(column: str, decimal: str) -> tuple[NDArray[np.float64], dict[int, str]]:
    """The values, NaN where there is none; and by row, the cells that hold something else."""
    # Python reads plain numbers quickly. It would also take "1_0" for ten, and any point as a mark.
    plain = column.replace("_", "?")
    if decimal == ",":
        plain = plain.replace(".", "?").replace(",", ".")
    values, rest = array("d"), iter(cells := plain.split(GAP))
    if not re.search(r"\d", plain):  # No cell is finite, so skip one ValueError for each.
        values = array("d", [math.nan]) * len(cells)
    while len(values) < len(cells):
        try:
            values.extend(map(float, rest))
        except ValueError:
            values.append(math.nan)
    found = np.array(values)
    rows = np.flatnonzero(~np.isfinite(found)).tolist()
    cells = column.split(GAP) if rows else []
    numbers = {cell: to_number(cell, decimal) for cell in {cells[row] for row in rows}}
    words = {cell for cell in numbers if numbers[cell] is None and fold(cell) not in MISSING_NUMBER}
    found[rows] = np.array([numbers[cells[row]] for row in rows], np.float64)
    return found, {row: cells[row] for row in rows if cells[row] in words}


def to_text(column: str) -> list[str | None]:
    cells = column.split(GAP)
    meanings = {cell: None if fold(cell) in MISSING else cell for cell in set(cells)}
    return [meanings[cell] for cell in cells]
