"""Measure the sheets of an .xls workbook. Record types are those of [MS-XLS]."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from perce.data.reading.sizes.compound_file import read_streams
from perce.data.reading.sizes.sheet_size import (
    FORMULA_BYTES,
    VALUE_BYTES,
    SheetSize,
    count_span,
)

_FORMULA = 0x0006
_EOF = 0x000A
_FILE_PASS = 0x002F
_CONTINUE = 0x003C
_BOUND_SHEET = 0x0085
_MUL_RK = 0x00BD
_SST = 0x00FC
_LABEL_SST = 0x00FD
_DIMENSIONS = 0x0200
_BOF = 0x0809
_VALUE_CELLS = frozenset({_FORMULA, _MUL_RK, _LABEL_SST, 0x00D6, 0x0203, 0x0204, 0x0205, 0x027E})
"""Also RString, Number, Label, BoolErr and RK. Each starts with its row and column."""

_IS_UTF16 = 0x01
_HAS_PHONETICS = 0x04
_HAS_FORMAT_RUNS = 0x08
_MAX_DECLARED_CELLS = 2 * 65_536 * 256
"""Twice the format's grid, since some writers' Dimensions records are slightly too large."""

_UINT16_PAIR = struct.Struct("<HH")
_UINT32 = struct.Struct("<I")


def measure_xls(content: bytes) -> Iterator[SheetSize]:
    scanned_bytes = 0
    for stream in read_streams(content, {"workbook", "book"}):
        sheet_offsets, string_sizes, end = _scan_globals(stream)
        scanned_bytes += end
        for offset in sheet_offsets:
            size, end = _measure_sheet(stream, offset, string_sizes)
            scanned_bytes += end - offset
            if scanned_bytes > len(content):
                raise ValueError(f"The sheet at offset {offset} overlaps another.")
            yield size
    if not scanned_bytes:
        raise ValueError("The compound file has no Workbook stream.")


def _iterate_records(stream: bytes, offset: int) -> Iterator[tuple[int, bytes, int]]:
    """Each record's type and data, and the offset after it."""
    while offset < len(stream):
        record_type, size = _UINT16_PAIR.unpack_from(stream, offset)
        offset += 4 + size
        yield record_type, stream[offset - size : offset], offset


def _scan_globals(stream: bytes) -> tuple[list[int], list[int], int]:
    """The offset of each sheet, the size of each shared string, and the offset of the end."""
    sheet_offsets: list[int] = []
    string_records: list[bytes] = []
    continued_type = None
    for record_type, record, end in _iterate_records(stream, 0):
        if record_type == _EOF:
            return sheet_offsets, _measure_strings(string_records), end
        if record_type != _CONTINUE:
            continued_type = record_type
        if record_type == _FILE_PASS:
            raise ValueError("The workbook is encrypted.")
        if record_type == _BOUND_SHEET:
            sheet_offsets.append(_UINT32.unpack_from(record)[0])
        elif record_type == _SST:
            string_records = [record]
        elif continued_type == _SST:
            string_records.append(record)
    raise ValueError("The workbook globals have no EOF record.")


def _measure_strings(records: Sequence[bytes]) -> list[int]:
    """The size in bytes of each string in an SST record and its Continue records."""
    table = b"".join(records)
    record_ends = list(accumulate(map(len, records)))
    sizes = []
    offset = 8
    while offset + 3 <= len(table):
        character_count, flags = struct.unpack_from("<HB", table, offset)
        offset += 3
        trailer_bytes = 0
        if flags & _HAS_FORMAT_RUNS:
            trailer_bytes += 4 * int.from_bytes(table[offset : offset + 2], "little")
            offset += 2
        if flags & _HAS_PHONETICS:
            trailer_bytes += int.from_bytes(table[offset : offset + 4], "little")
            offset += 4
        start = offset
        # Characters that continue in the next record start there with a new byte of flags.
        record_index = bisect_right(record_ends, offset - 1)
        while record_index < len(record_ends):
            character_bytes = 2 if flags & _IS_UTF16 else 1
            record_end = record_ends[record_index]
            if offset + character_count * character_bytes <= record_end:
                offset += character_count * character_bytes
                break
            character_count -= (record_end - offset) // character_bytes
            flags = int.from_bytes(table[record_end : record_end + 1])
            offset = record_end + 1
            record_index += 1
        sizes.append(offset - start)
        offset += trailer_bytes
    return sizes


def _measure_sheet(stream: bytes, start: int, string_sizes: Sequence[int]) -> tuple[SheetSize, int]:
    """The size of the sheet at offset `start`, and the offset of its end."""
    rows: set[int] = set()
    columns: set[int] = set()
    value_count = text_bytes = depth = 0
    has_formulas = False
    end = start
    for record_type, record, end in _iterate_records(stream, start):  # noqa: B007
        # An embedded chart has cell records of its own, between a nested BOF and EOF.
        if record_type in _VALUE_CELLS and depth <= 1:
            row, column = _UINT16_PAIR.unpack_from(record)
            rows.add(row)
            columns.add(column)
            value_count += 1
            if record_type == _MUL_RK:
                following_count = len(record) // 6 - 2
                columns.add(column + following_count)
                value_count += following_count
            elif record_type == _FORMULA:
                has_formulas = True
            elif record_type == _LABEL_SST:
                index = _UINT32.unpack_from(record, 6)[0]
                text_bytes += string_sizes[index] if index < len(string_sizes) else 0
        elif record_type == _DIMENSIONS and depth <= 1:
            _check_dimensions(record)
        elif record_type == _BOF:
            depth += 1
        elif record_type == _EOF:
            depth -= 1
            if depth <= 0:
                break
    row_count, column_count = count_span(rows), count_span(columns)
    # The format is not compressed, so only the empty cells are expansion. calamine keeps every
    # sheet, and copies the one that is read.
    empty_count = max(row_count * column_count - value_count, 0)
    cell_bytes = 2 * VALUE_BYTES + FORMULA_BYTES if has_formulas else 2 * VALUE_BYTES
    return SheetSize(row_count, column_count, text_bytes, empty_count * cell_bytes), end


def _check_dimensions(record: bytes) -> None:
    """calamine reserves memory for as many cells as this record declares."""
    layout = "<4H" if len(record) == 10 else "<2I2H"
    first_row, end_row, _first_column, end_column = struct.unpack_from(layout, record)
    if end_row and not 0 <= (end_row - first_row) * end_column <= _MAX_DECLARED_CELLS:
        raise ValueError(f"Dimensions declares rows {first_row} to {end_row}.")
