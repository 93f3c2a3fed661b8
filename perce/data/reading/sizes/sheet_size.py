"""The size of one sheet in memory, and the limits on it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from perce.data.limits import (
    MARGIN_ROWS,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_EXPANSION_BYTES,
    MAX_ROWS,
    check_text_bytes,
)
from perce.text import UserError, _

VALUE_BYTES = 32
"""What calamine allocates for each cell of a bounding box, empty or not."""
FORMULA_BYTES = 24
"""The same for the bounding box of the formulas, which it also loads from .xls and .ods."""
STRING_BYTES = 32
"""The smallest heap allocation, which each copy of a string takes."""


class SheetSize(NamedTuple):
    row_count: int
    """The height of the bounding box of the non-empty cells."""
    column_count: int
    text_bytes: int
    """The size of the shared or repeated strings, counted once for each cell that uses them."""
    expansion_bytes: int
    """An estimate of the memory that calamine allocates in addition to `text_bytes`."""


def count_span(indices: Collection[int]) -> int:
    """The length of the smallest range that contains all of `indices`."""
    return max(indices) - min(indices) + 1 if indices else 0


def check_sizes(sizes: Iterable[SheetSize]) -> None:
    """Check each sheet, and the workbook's totals: all of its sheets may be loaded."""
    text_bytes = expansion_bytes = 0
    for size in sizes:
        check_extent(size.row_count, size.column_count)
        text_bytes += size.text_bytes
        expansion_bytes += size.expansion_bytes
        check_text_bytes(text_bytes)
        if expansion_bytes + text_bytes > MAX_EXPANSION_BYTES:
            raise UserError(
                "With its empty and repeated cells expanded, the workbook is over the memory "
                "limit of {mb} MB; delete unused sheets and cells far from the table, or save the "
                "table as CSV.",
                mb=MAX_EXPANSION_BYTES >> 20,
            )


def check_extent(row_count: int, column_count: int) -> None:
    if (
        row_count > MAX_ROWS + MARGIN_ROWS
        or column_count > MAX_COLUMNS
        or row_count * column_count > MAX_CELLS
    ):
        raise UserError(
            "A sheet spans {row_count:,} rows and {column_count:,} columns, over the limit of "
            "{limit}; delete any cells far from the table, or use a smaller table.",
            row_count=row_count,
            column_count=column_count,
            limit=_describe_exceeded_limit(row_count, column_count),
        )


def _describe_exceeded_limit(row_count: int, column_count: int) -> str:
    if row_count > MAX_ROWS + MARGIN_ROWS:
        return _("{max_rows:,} rows", max_rows=MAX_ROWS)
    if column_count > MAX_COLUMNS:
        return _("{max_columns:,} columns", max_columns=MAX_COLUMNS)
    return _("{max_cells:,} cells", max_cells=MAX_CELLS)
