"""Measure the sheets of an .ods workbook, in which cells, rows and spaces have repeat counts."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from perce.data.limits import check_element_count
from perce.data.reading.sizes.sheet_size import (
    FORMULA_BYTES,
    STRING_BYTES,
    VALUE_BYTES,
    SheetSize,
    count_span,
)

MAX_TABLE_ELEMENTS = 1_000_000
MAX_ELEMENTS = 3_000_000
"""Both are more than LibreOffice writes within MAX_BYTES."""
_CELL_TAGS = frozenset({"table:table-cell", "table:covered-table-cell"})
_TEXT_VALUE_ATTRIBUTES = ("office:string-value", "office:date-value", "office:time-value")
_VALUE_ATTRIBUTES = frozenset({"office:value", "office:boolean-value", *_TEXT_VALUE_ATTRIBUTES})
_STRING_ATTRIBUTES = ("table:formula", *_TEXT_VALUE_ATTRIBUTES)
_MAX_DEPTH = 1_000
_NUMBER_CELL_RUN = re.compile(
    rb"""(?:
        <table:table-cell(?:\ table:style-name="[^"]*+"|)
        \ office:value-type="float"\ office:value="[^"]*+"(?:\ calcext:value-type="float"|)
        (?:/>|><text:p>[^<]*+</text:p></table:table-cell>)
    ){2,1000}+""",
    re.VERBOSE,
)


def measure_ods(xml: bytes) -> list[SheetSize]:
    xml = _NUMBER_CELL_RUN.sub(_collapse_run, xml)
    check_element_count(xml.count(b"<table:"), MAX_TABLE_ELEMENTS)
    check_element_count(xml.count(b"<") - xml.count(b"</"), MAX_ELEMENTS)
    scanner = _Scanner()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = scanner.start_element
    parser.EndElementHandler = scanner.end_element
    parser.CharacterDataHandler = scanner.add_text
    parser.EntityDeclHandler = _reject_entity
    parser.Parse(xml, True)
    return scanner.sizes


def _collapse_run(run: re.Match[bytes]) -> bytes:
    """One repeated cell with the same size as a run of numbers, which saves most parser calls."""
    cell_count = run[0].count(b"<table:table-cell")
    return b'<table:table-cell office:value="0" table:number-columns-repeated="%d"/>' % cell_count


def _reject_entity(name: str, *declaration: object) -> None:
    raise ValueError(f"The XML declares the entity {name!r}.")


def _parse_count(attributes: dict[str, str], name: str) -> int:
    if name not in attributes:
        return 1
    count = int(attributes[name])
    if count < 0:
        raise ValueError(f"{name}={count} is negative.")
    return count


@dataclass(slots=True)
class _Cell:
    depth: int
    repeat_count: int
    has_value: bool
    has_text_content: bool
    """True if the value is the element's content, rather than an attribute."""
    has_formula: bool
    string_count: int
    text_bytes: int


@dataclass(slots=True)
class _Row:
    repeat_count: int = 1
    next_column: int = 0
    first_column: int | None = None
    last_column: int = -1
    """With `first_column`, the bounds of the non-empty cells."""
    buffered_count: int = 0
    """calamine expands every cell element of a row, except a last one that is empty."""
    string_count: int = 0
    text_bytes: int = 0

    def add_cell(self, cell: _Cell) -> None:
        if cell.has_value or cell.has_formula:
            if self.first_column is None:
                self.first_column = self.next_column
            self.last_column = self.next_column + cell.repeat_count - 1
            self.string_count += cell.string_count * cell.repeat_count
            self.text_bytes += cell.text_bytes * cell.repeat_count
        self.buffered_count = max(self.next_column, self.last_column + 1)
        self.next_column += cell.repeat_count


@dataclass(slots=True)
class _Sheet:
    next_row: int = 0
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    """With `rows`, the indices of the bounds of each non-empty row."""
    has_formulas: bool = False
    text_bytes: int = 0
    buffer_bytes: int = 0
    """calamine first stores each row element once, and then expands the repeated rows."""
    string_count: int = 0

    def add_row(self, row: _Row) -> None:
        if row.first_column is not None:
            self.rows.update((self.next_row, self.next_row + row.repeat_count - 1))
            self.columns.update((row.first_column, row.last_column))
            self.string_count += row.string_count * max(row.repeat_count, 1)
            self.text_bytes += row.text_bytes * max(row.repeat_count, 1)
        self.buffer_bytes += row.buffered_count * (VALUE_BYTES + FORMULA_BYTES)
        self.next_row += row.repeat_count

    def get_size(self) -> SheetSize:
        row_count = count_span(self.rows)
        # The empty rows inside the bounding box are allocated from column A.
        allocated_cells = row_count * (max(self.columns, default=-1) + 1)
        value_bytes = allocated_cells * VALUE_BYTES
        formula_bytes = allocated_cells * FORMULA_BYTES if self.has_formulas else 0
        # The peak is beside either the buffer or, later, the copy of the sheet that is read.
        peak_bytes = value_bytes + formula_bytes + max(self.buffer_bytes, value_bytes)
        expansion_bytes = peak_bytes + 2 * self.string_count * STRING_BYTES + self.text_bytes
        return SheetSize(row_count, count_span(self.columns), self.text_bytes, expansion_bytes)


class _Scanner:
    """The handlers for expat. Like calamine, they match qualified names and not namespaces."""

    def __init__(self) -> None:
        self.sizes: list[SheetSize] = []
        self._depth = 0
        self._sheet = _Sheet()
        self._row = _Row()
        self._cell: _Cell | None = None

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise ValueError(f"The XML is nested over {_MAX_DEPTH} elements deep.")
        if self._cell is not None:
            if self._cell.has_text_content:
                # A paragraph, tab or line break is one character; text:s is text:c spaces.
                self._cell.text_bytes += _parse_count(attributes, "text:c")
        elif tag in _CELL_TAGS:
            self._cell = self._parse_cell(attributes)
        elif tag == "table:table-row":
            self._row = _Row(_parse_count(attributes, "table:number-rows-repeated"))

    def end_element(self, tag: str) -> None:
        if self._cell is not None:
            if self._cell.depth == self._depth:
                self._row.add_cell(self._cell)
                self._sheet.has_formulas |= self._cell.has_formula
                self._cell = None
        elif tag == "table:table-row":
            self._sheet.add_row(self._row)
        elif tag == "table:table":
            self.sizes.append(self._sheet.get_size())
            self._sheet = _Sheet()
        self._depth -= 1

    def add_text(self, text: str) -> None:
        if self._cell is not None and self._cell.has_text_content:
            self._cell.text_bytes += len(text.encode())

    def _parse_cell(self, attributes: dict[str, str]) -> _Cell:
        strings = [attributes[name] for name in _STRING_ATTRIBUTES if name in attributes]
        has_attribute_value = not _VALUE_ATTRIBUTES.isdisjoint(attributes)
        has_text_content = (
            not has_attribute_value and attributes.get("office:value-type") == "string"
        )
        return _Cell(
            depth=self._depth,
            repeat_count=_parse_count(attributes, "table:number-columns-repeated"),
            has_value=has_attribute_value or has_text_content,
            has_text_content=has_text_content,
            has_formula="table:formula" in attributes,
            string_count=len(strings) + has_text_content,
            text_bytes=len("".join(strings).encode()),
        )
