"""One sheet of an Excel or OpenDocument workbook, as rows of cells."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from perce.data.limits import MARGIN_ROWS, MAX_CELLS, check_text_bytes
from perce.data.reading.cells import GAP, is_number, listing, quote, spell
from perce.data.reading.isolation import read_isolated
from perce.data.reading.layout import Row
from perce.data.reading.sizes.archive import open_archive, read_members
from perce.data.reading.sizes.ods import measure_ods
from perce.data.reading.sizes.sheet_size import SheetSize, check_extent, check_sizes
from perce.data.reading.sizes.xls import measure_xls
from perce.data.reading.sizes.xlsb import measure_xlsb
from perce.data.reading.sizes.xlsx import measure_xlsx
from perce.text import UserError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

XLSX_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_TABLE_MEMBERS = frozenset({"xl/workbook.xml", "content.xml"})
"""An archive must have one of these members to be read as a table: it is .xlsx or .ods."""
_CLASS_LIST_MEMBERS = _TABLE_MEMBERS | {"xl/workbook.bin"}
_FORMAT_CACHE_SIZE = 1024
_FORMAT_CACHE_MIN_CELLS = 1_500_000
"""Larger sheets are mostly empty or repeated cells. On distinct values a cache only costs time."""


def is_workbook(content: bytes) -> bool:
    return content.startswith((XLSX_SIGNATURE, XLS_SIGNATURE))


def read_sheet(
    content: bytes, sheet: str | None, decimal: str
) -> tuple[list[Row], tuple[str, ...], str]:
    """The rows that are not blank, the names of all sheets, and the name of the one read."""
    return read_isolated(_load_table_sheet, content, sheet, decimal)


def read_first_sheet(content: bytes) -> list[Row]:
    """The rows of the first sheet that are not blank, whether or not they hold numbers."""
    return read_isolated(_load_first_sheet, content)


def _load_table_sheet(
    content: bytes, sheet: str | None, decimal: str
) -> tuple[list[Row], tuple[str, ...], str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    book = _open_workbook(content, _TABLE_MEMBERS)
    worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in worksheets)
    if sheet is not None and sheet not in names:
        raise UserError(
            "There is no sheet {sheet}; choose from {names}.",
            sheet=quote(sheet),
            names=listing(names),
        )

    visible = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
    for name in visible if sheet is None else [sheet]:
        rows = _load_rows(book, name, decimal)
        if sheet is not None or _holds_data(rows):
            return rows, names, name
    raise UserError("No sheet has rows of numbers; looked in {visible}.", visible=listing(visible))


def _load_first_sheet(content: bytes) -> list[Row]:
    book = _open_workbook(content, _CLASS_LIST_MEMBERS)
    return _load_rows(book, book.sheet_names[0], ".") if book.sheet_names else []


def _open_workbook(content: bytes, main_members: frozenset[str]) -> CalamineWorkbook:
    from python_calamine import CalamineWorkbook

    with _refusing_damage():
        check_sizes(_measure_sheets(content, main_members))
        return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _measure_sheets(content: bytes, main_members: frozenset[str]) -> Iterator[SheetSize]:
    if content.startswith(XLS_SIGNATURE):
        yield from measure_xls(content)
        return
    archive = open_archive(content)
    if main_members.isdisjoint(archive.namelist()):
        raise UserError(
            "The file is an archive but not an .xlsx or .ods workbook; save as CSV or .xlsx."
        )
    # calamine tries each format in turn, so the archive is measured as each of them.
    members = read_members(archive)
    yield from measure_xlsx(members)
    yield from measure_xlsb(members)
    for name, member_content in members:
        if name == "content.xml":
            yield from measure_ods(member_content)


def _load_rows(book: CalamineWorkbook, name: str, decimal: str) -> list[Row]:
    format_cell: Callable[[object], str] = partial(_format_cell, decimal)
    rows = []
    text_bytes = 0
    with _refusing_damage():
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        check_extent(cells.height, cells.width)
        if cells.height * cells.width > _FORMAT_CACHE_MIN_CELLS:
            format_cell = lru_cache(_FORMAT_CACHE_SIZE, typed=True)(format_cell)
        for line, values in _enumerate_rows(cells):
            if values.count("") == len(values):
                continue
            row = Row(line, map(format_cell, values))
            # One character outside the Basic Multilingual Plane widens its whole row to 4 bytes.
            text_bytes += max(len(row.joined) - len(values), sys.getsizeof(row.joined) // 2)
            check_text_bytes(text_bytes)
            if row.joined.strip(GAP):
                rows.append(row)
    return rows


def _enumerate_rows(cells: CalamineSheet) -> Iterable[tuple[int, Sequence[object]]]:
    """Each row's line number and values, from the first non-empty column."""
    if cells.start is None:
        return []
    first_row_index = cells.start[0]
    # iter_rows takes less memory than to_python, but also yields the empty rows above the table.
    if first_row_index * cells.width > MAX_CELLS:
        return enumerate(cells.to_python(), first_row_index + 1)
    return enumerate(cells.iter_rows(), 1)


def _format_cell(decimal: str, value: object) -> str:
    if isinstance(value, float):
        return spell(value).replace(".", decimal)
    return str(value).replace(GAP, "").strip()


def _holds_data(rows: list[Row]) -> bool:
    """False for a cover sheet, which has few numbers or a single column."""
    with_numbers = (row for row in rows[:MARGIN_ROWS] if any(map(is_number, set(row.cells))))
    return len(list(islice(with_numbers, 2))) > 1 and len(rows[0].cells) > 1


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt, SystemExit, UserError:
        raise
    except BaseException as error:  # A panic in the Rust reader is not an Exception.
        raise UserError(
            "The workbook is damaged or has a password; save it again as plain .xlsx or CSV."
        ) from error
