"""How large a table may be."""

from perce.text import UserError

MAX_BYTES = 50 * 1024 * 1024
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
"""For formats that can describe more cells than they have bytes."""
MARGIN_ROWS = 1_000
"""Room for a header, titles and notes, while they are not yet told from the data."""
MAX_EXPANSION_BYTES = 340 * 1024 * 1024
"""The estimated memory of a workbook's sheets, with their empty and repeated cells expanded."""
MAX_ARCHIVE_MEMBERS = 10_000
MAX_MATLAB_BYTES = 2 * MAX_BYTES
"""Once decompressed. MAX_CELLS float64 values take 80 MB."""


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(
            "The file is over the limit of {mb} MB; use fewer rows.", mb=MAX_BYTES >> 20
        )


def check_shape(*, rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise UserError("The table is over the limit of {most:,} rows; use fewer.", most=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise UserError(
            "The table is over the limit of {most:,} columns; use fewer.", most=MAX_COLUMNS
        )


def check_text_bytes(text_bytes: int) -> None:
    if text_bytes > MAX_BYTES:
        raise UserError(
            "With its repeated text expanded, the workbook is over the limit of {mb} MB; delete "
            "the columns of long text, or use fewer rows.",
            mb=MAX_BYTES >> 20,
        )


def check_element_count(element_count: int, max_elements: int) -> None:
    """Bounds the time spent on XML that is padded with empty elements."""
    if element_count > max_elements:
        raise UserError(
            "The workbook is over the limit of {max_elements:,} XML elements; save the table as "
            "CSV.",
            max_elements=max_elements,
        )
