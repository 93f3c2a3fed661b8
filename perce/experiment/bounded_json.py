"""Parse a saved experiment's JSON in time and memory proportional to the size of its tables.

`json.loads` makes a Python object of every value, which takes up to 40 times the file's size. So
the `rows` arrays are cut out and parsed by NumPy in blocks, and the remaining JSON must be small.
"""

import io
import json
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.text import UserError

MAX_TABLES = 2
"""`data`, and the `own_points` of older files."""
MAX_METADATA_BYTES = 10_000_000
MAX_METADATA_VALUES = 500_000
"""Limits on the JSON outside `rows`. They allow a class name for every row of both tables."""
BLOCK_BYTES = 1 << 20

ROWS_ARRAY = re.compile(rb'"rows"(?<!\\"rows")\s*+:\s*+(\[\s*+\[[^"{}]*\]\s*+\])\s*+[,}]')
ROW_SEPARATOR = re.compile(rb"\]\s*+,\s*+\[")
LINE_BREAKS_TO_SPACES = bytes.maketrans(b"\r\n", b"  ")


@dataclass(frozen=True)
class UnparsedRows:
    """The JSON array of rows at `content[start:end]`."""

    content: bytes
    start: int
    end: int

    def __len__(self) -> int:
        return self.content.count(b"[", self.start, self.end) - 1

    def parse(self, feature_count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the features and the last column. Raise ValueError if a row is malformed."""
        row_count, column_count = len(self), feature_count + 1
        value_count = self.content.count(b",", self.start, self.end) + 1
        if value_count != row_count * column_count:
            raise ValueError(f"expected {column_count} values in each row")
        X = np.empty((row_count, feature_count))
        last_column = np.empty(row_count)
        start_row = 0
        for text in self._split_into_blocks():
            block = parse_block(text, column_count)
            end_row = start_row + len(block)
            X[start_row:end_row] = block[:, :-1] + 0.0  # Adding 0.0 turns -0.0 into 0.0.
            last_column[start_row:end_row] = block[:, -1]
            start_row = end_row
        return X, last_column

    def _split_into_blocks(self) -> Iterator[bytes]:
        """Yield whole rows, without the first one's `[` and the last one's `]`."""
        content = self.content
        start = content.index(b"[", self.start + 1) + 1
        while True:
            end = content.rindex(b"]", start, min(start + BLOCK_BYTES, self.end - 1))
            yield content[start:end]
            separator = ROW_SEPARATOR.match(content, end, self.end)
            if not separator:
                break
            start = separator.end()
        if content[end + 1 : self.end - 1].strip():
            raise ValueError("expected a comma between rows")


def parse_block(text: bytes, column_count: int) -> NDArray[np.float64]:
    """Parse `1, 2], [3, null` into an array of shape (2, `column_count`), with NaN for null."""
    if b"," not in text:
        raise ValueError(f"expected {column_count} values in each row")
    lines = ROW_SEPARATOR.sub(b"\n", text.translate(LINE_BREAKS_TO_SPACES))
    stream = io.BytesIO(lines.replace(b"null", b"nan"))
    block = np.loadtxt(stream, delimiter=",", comments=None, ndmin=2)
    if block.shape != (lines.count(b"\n") + 1, column_count):
        raise ValueError(f"expected {column_count} values in each row")
    return block


def parse_json(content: bytes) -> Any:
    """As `json.loads`, but a `rows` array of numeric arrays becomes `UnparsedRows`."""
    rows_by_placeholder: dict[str, UnparsedRows] = {}
    parts: list[bytes | memoryview] = []
    view, offset = memoryview(content), 0
    for match in islice(ROWS_ARRAY.finditer(content), MAX_TABLES):
        placeholder = secrets.token_hex(16)
        rows_by_placeholder[placeholder] = UnparsedRows(content, *match.span(1))
        parts += [view[offset : match.start(1)], f'"{placeholder}"'.encode()]
        offset = match.end(1)
    metadata = b"".join([*parts, view[offset:]]).strip()

    value_count = sum(map(metadata.count, (b",", b"[", b"{")))
    if len(metadata) > MAX_METADATA_BYTES or value_count > MAX_METADATA_VALUES:
        raise UserError("The file is damaged or cut short, or is not an experiment saved by perce.")

    def restore_rows(section: dict[str, Any]) -> dict[str, Any]:
        if isinstance(rows := section.get("rows"), str):
            section["rows"] = rows_by_placeholder.get(rows, rows)
        return section

    try:
        return json.loads(metadata, object_hook=restore_rows)
    except ValueError, RecursionError:
        raise UserError("The file is not valid JSON; it may be damaged or cut short.") from None
