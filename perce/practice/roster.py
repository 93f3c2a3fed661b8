"""A class list, and one problem for each student on it."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from perce.data.limits import MAX_COLUMNS, check_bytes
from perce.data.reading.cells import GAP
from perce.data.reading.text import decode
from perce.data.reading.workbook import is_workbook, read_first_sheet
from perce.learn.progress import report
from perce.practice.problems import Problem, deal
from perce.text import UserError

MAX_STUDENTS, MAX_NAME = 2000, 120
MAX_FILLED_ROWS = 10 * MAX_STUDENTS
"""Includes the rows that have no name, which are skipped."""
MAX_ROSTER_CELLS = MAX_COLUMNS * (MAX_STUDENTS + 100)
MAX_LINES = 1 << 20
"""Includes blank lines: a spreadsheet program may export every row of its grid."""
LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
"""The characters at which `str.splitlines` splits."""
NAME = re.compile(
    r"(?:\S{2,12}[ _]?)?names?|students?|(?:pré|vor|nach)?n(?:om|ame)|姓名|名字|学生|学生姓名", re.I
)
NUMBER = re.compile(r"(?:student[ _]?)?(?:id|id number|number|no\.?)|学号", re.I)
NO_STUDENT = "Points Possible"
"""A row of Canvas's exports."""


class Sheet(NamedTuple):
    name: str
    problem: Problem


def rows_of(content: bytes | str) -> list[list[str]]:
    """The cells of each row. Blank rows may be omitted."""
    if isinstance(content, bytes):
        check_bytes(len(content))
        if is_workbook(content):
            rows = read_first_sheet(content)
            _check_size(len(rows), sum(row.joined.count(GAP) + 1 for row in rows))
            return [row.cells for row in rows]
        content = decode(content, None)[0]
    if re.search(r"[\x00-\x08]", content):
        raise UserError("The file is neither text nor an Excel workbook; save it as CSV or .xlsx.")
    if max(map(content.count, LINE_BREAKS)) > MAX_LINES:
        raise _create_count_error()
    lines = [line for line in content.splitlines() if line]
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in lines))
    lines = [line[:10_000] for line in lines if line.replace(delimiter, "").strip()]
    _check_size(len(lines), sum(line.count(delimiter) + 1 for line in lines))
    # Line by line, so that a stray quote in one name cannot swallow the next.
    return [next(csv.reader([line], delimiter=delimiter)) for line in lines]


def _check_size(row_count: int, cell_count: int) -> None:
    """Refuse an oversized list before the slower work on each of its cells."""
    if row_count > MAX_FILLED_ROWS:
        raise _create_count_error()
    if cell_count > MAX_ROSTER_CELLS:
        raise UserError(
            "The class list is over the limit of {max_cells:,} cells; keep only the columns of "
            "names and numbers.",
            max_cells=MAX_ROSTER_CELLS,
        )


def _create_count_error() -> UserError:
    return UserError(
        "The class list needs 1 to {most:,} students, one on each line.", most=MAX_STUDENTS
    )


def read_roster(content: bytes | str) -> list[str]:
    """One student on each line. Under a header, only the columns of names and numbers are used."""
    rows = [[" ".join(cell.split()) for cell in row] for row in rows_of(content)]
    rows = [row for row in rows if any(row) and row[0] != NO_STUDENT]
    for k, heading in enumerate(rows[:5]):
        if any(map(NAME.fullmatch, heading)) or (not k and NUMBER.fullmatch(heading[0])):
            used = [j for j, c in enumerate(heading) if NAME.fullmatch(c) or NUMBER.fullmatch(c)]
            rows = [[row[j] for j in used if j < len(row)] for row in rows[k + 1 :]]
            break
    names = [unicodedata.normalize("NFC", ", ".join(filter(None, row))) for row in rows if any(row)]
    if not 0 < len(names) <= MAX_STUDENTS:
        raise _create_count_error()
    if long := next((name for name in names if len(name) > MAX_NAME), None):
        raise UserError(
            "“{name}…” is too long for a name. Give only names and numbers.", name=long[:30]
        )
    return names


def sheets(names: Sequence[str], rule: str, level: str, seed: int, ties: bool) -> list[Sheet]:
    """A problem depends on the name and the seed, not on the other students."""
    found, taken, namesakes = [], set(), Counter[str]()
    for k, name in enumerate(names):
        report(k / len(names))
        namesakes[name] += 1
        problems = deal(rule, level, f"{seed} {namesakes[name]} {name}", ties)
        problem = next(problem for problem in problems if problem not in taken)
        taken.add(problem)
        found.append(Sheet(name, problem))
    return found
