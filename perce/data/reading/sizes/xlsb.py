"""Measure the sheets of an .xlsb workbook. Record types are those of [MS-XLSB]."""

import struct
from collections.abc import Iterator, Sequence

from perce.data.reading.sizes.sheet_size import VALUE_BYTES, SheetSize, count_span

_ROW_HEADER = 0
_VALUE_CELLS = range(2, 12)
_SHARED_STRING_CELL = 7
_STRING_ITEM = 19
_END_SHEET_DATA = 146
_BEGIN_SHEET = b"\x81\x01"
"""The encoded type of a sheet's first record."""
_UINT32 = struct.Struct("<I")


def measure_xlsb(members: Sequence[tuple[str, bytes]]) -> Iterator[SheetSize]:
    string_sizes = [
        _UINT32.unpack_from(record, 1)[0]
        for name, content in members
        if name.endswith("sharedstrings.bin")
        for record_type, record in _iterate_records(content)
        if record_type == _STRING_ITEM
    ]
    for name, content in members:
        if content.startswith(_BEGIN_SHEET) or ("sheets/sheet" in name and name.endswith(".bin")):
            yield _measure_sheet(content, string_sizes)


def _measure_sheet(content: bytes, string_sizes: Sequence[int]) -> SheetSize:
    rows: set[int] = set()
    columns: set[int] = set()
    row = text_bytes = 0
    for record_type, record in _iterate_records(content):
        if record_type == _END_SHEET_DATA:
            break
        if record_type == _ROW_HEADER:
            row = _UINT32.unpack_from(record)[0]
        elif record_type in _VALUE_CELLS:
            rows.add(row)
            columns.add(_UINT32.unpack_from(record)[0])
            if record_type == _SHARED_STRING_CELL:
                text_bytes += string_sizes[_UINT32.unpack_from(record, 8)[0]]
    row_count, column_count = count_span(rows), count_span(columns)
    return SheetSize(row_count, column_count, text_bytes, row_count * column_count * VALUE_BYTES)


def _iterate_records(content: bytes) -> Iterator[tuple[int, bytes]]:
    offset = 0
    while offset < len(content):
        record_type, offset = _read_varint(content, offset, max_bytes=2)
        size, offset = _read_varint(content, offset, max_bytes=4)
        if offset + size > len(content):
            raise ValueError(f"The record at offset {offset} is shorter than its size, {size}.")
        yield record_type, content[offset : offset + size]
        offset += size


def _read_varint(content: bytes, offset: int, max_bytes: int) -> tuple[int, int]:
    """The integer at `offset`, in seven bits to a byte, and the offset after it."""
    value = 0
    for index in range(max_bytes):
        byte = content[offset + index]
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            break
    return value, offset + index + 1
