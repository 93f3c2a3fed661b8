"""Measure the sheets of an .xlsx workbook.

Regular expressions scan the XML several times faster than a parser that calls back into Python.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from perce.data.limits import check_element_count
from perce.data.reading.sizes.sheet_size import VALUE_BYTES, SheetSize, count_span

MAX_SHARED_STRINGS = 1_500_000
MAX_ROWS_AND_CELLS = 3_600_000
"""Both are more than a sheet of values can have within MAX_BYTES."""
_MAX_COLUMN_NUMBER = 1 << 14
_CHUNK_BYTES = 1 << 20

_PREFIX = rb"(?:[\w.-]++:|)"
_ROW_OR_CELL = re.compile(
    rb"""<%b(?:
        c(?=[\s/>])(?:\s++(?:
            r\s*+=\s*+["']([A-Za-z]++)(\d++)["']      # column letters, row number
            | t\s*+=\s*+["'](s)["']                   # the shared string type
            | [^\s<>=]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')
        )){0,16}
        (?:\s*+(>)\s*+(?!</)                          # not an empty element
            (?:<%bv(?:\s[^<>]*+|)>\s*+(\d++)|)        # the shared string's index
        |)
        | (row)(?=[\s/>])(?:[^<>]*?\sr\s*+=\s*+["'](\d++)|)
    )"""
    % (_PREFIX, _PREFIX),
    re.VERBOSE,
)
_CHUNK_BOUNDARY = re.compile(rb"<%b(?:c|row)[\s/>]" % _PREFIX)
_STRING_ITEM = re.compile(rb"<%bsi(?:[\s/][^<>]*+|)>" % _PREFIX)
_TAG = re.compile(rb"<(?!!)[^<>]*+>")


def measure_xlsx(members: Sequence[tuple[str, bytes]]) -> Iterator[SheetSize]:
    """Members are recognised by content, since relationships can give them any name."""
    string_tables = [content for _name, content in members if b"sst" in content]
    string_sizes = _measure_strings(string_tables)
    max_string_size = max(string_sizes, default=0)
    for _name, content in members:
        if b"sheetData" not in content:
            continue
        row_count, column_count, reference_counts = _scan_cells(content)
        # A cell whose index was not captured may use any string.
        text_bytes = reference_counts.pop(b"", 0) * max_string_size
        for index, count in reference_counts.items():
            if int(index) < len(string_sizes):
                text_bytes += count * string_sizes[int(index)]
        yield SheetSize(row_count, column_count, text_bytes, row_count * column_count * VALUE_BYTES)


def _measure_strings(string_tables: Sequence[bytes]) -> list[int]:
    """The size in bytes of each shared string without markup: its maximum over the tables."""
    sizes: list[int] = []
    for table in string_tables:
        items = _STRING_ITEM.split(table, MAX_SHARED_STRINGS + 1)[1:]
        check_element_count(len(items), MAX_SHARED_STRINGS)
        table_sizes = (len(_TAG.sub(b"", item)) for item in items)
        sizes = list(map(max, zip_longest(sizes, table_sizes, fillvalue=0)))
    return sizes


def _scan_cells(xml: bytes) -> tuple[int, int, Counter[bytes]]:
    """The bounding box's height and width, and the number of uses of each shared string index."""
    rows: set[int] = set()
    columns: set[int] = set()
    string_indices: list[bytes] = []
    reference_counts = Counter[bytes]()
    # A row or cell without an `r` attribute follows the previous one.
    row = column = token_count = 0
    for tokens in _scan_tokens(xml):
        token_count += len(tokens)
        check_element_count(token_count, MAX_ROWS_AND_CELLS)
        for letters, cell_row, is_shared, has_value, string_index, is_row, row_number in tokens:
            if is_row:
                row = int(row_number) if row_number else row + 1
                column = 0
                continue
            column = _parse_column(letters) if letters else column + 1
            if has_value:
                rows.add(int(cell_row) if cell_row else row)
                columns.add(column)
                if is_shared:
                    string_indices.append(string_index)
        reference_counts.update(string_indices)
        string_indices.clear()
    return count_span(rows), count_span(columns), reference_counts


def _scan_tokens(xml: bytes) -> Iterator[list[tuple[bytes, ...]]]:
    """The groups of `_ROW_OR_CELL`, a chunk at a time to bound their memory."""
    start = 0
    while start < len(xml):
        boundary = _CHUNK_BOUNDARY.search(xml, start + _CHUNK_BYTES)
        end = boundary.start() if boundary else len(xml)
        yield _ROW_OR_CELL.findall(xml, start, end)
        start = end


@lru_cache(_MAX_COLUMN_NUMBER)
def _parse_column(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    if len(letters) > 7:
        raise ValueError(f"The column reference has {len(letters)} letters.")
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number
