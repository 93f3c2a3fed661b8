"""A MATLAB .mat file, as rows of cells."""

import io
import math
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.data.limits import MAX_BYTES, MAX_MATLAB_BYTES, check_shape
from perce.data.reading.cells import listing, spell
from perce.data.reading.formats import READS_MATLAB, check_cells
from perce.data.reading.isolation import read_isolated
from perce.data.reading.layout import Row
from perce.narrow_floats import restore_columns
from perce.text import UserError

_HEADER_BYTES = 128
_COMPRESSED_ELEMENT = 15
_CONTAINER_CLASSES = frozenset({"cell", "struct", "object", "function", "opaque", "sparse", "char"})
"""These are never the table, and can declare arrays of any size, so they are not loaded."""
_CELLS_PER_CHUNK = 100_000
_TEXT_BYTES_PER_FILE_BYTE = 6
"""A float32 takes 4 bytes in the file, and up to 24 as text."""


def read_mat(content: bytes) -> list[Row]:
    """One matrix; or a matrix of features, and a vector of classes as long as one of its sides."""
    if not READS_MATLAB:
        raise UserError("This is a MATLAB file, which this site cannot read; save it as CSV.")
    return read_isolated(_load_rows, content)


def _load_rows(content: bytes) -> list[Row]:
    names, numeric = _load_numeric_arrays(content)
    matrices = [name for name, array in numeric.items() if min(array.shape) > 1]
    vectors = [name for name in numeric if name not in matrices]
    if (
        len(matrices) != 1
        or len(vectors) > 1
        or any(numeric[v].size not in numeric[matrices[0]].shape for v in vectors)
    ):
        raise UserError(
            "The MATLAB file holds {names}; it needs one matrix, or a matrix and "
            "its vector of classes.",
            names=listing(names),
        )
    table, labels = numeric[matrices[0]], [numeric[name].ravel() for name in vectors]
    table = table.T if labels and len(labels[0]) != len(table) else table
    check_shape(rows=len(table), columns=table.shape[1] + len(labels))
    if table.dtype == np.float32:
        table = restore_columns(table.astype(np.float64, order="C"), table)[0]
    header = [f"{matrices[0]}{k + 1}" for k in range(table.shape[1])] + ["label"] * len(labels)
    max_text_bytes = MAX_BYTES + _TEXT_BYTES_PER_FILE_BYTE * len(content)
    return [Row(0, header), *_format_rows(np.column_stack([table, *labels]), max_text_bytes)]


def _load_numeric_arrays(content: bytes) -> tuple[list[str], dict[str, NDArray[Any]]]:
    """The names of all variables; and by name, the real matrices and vectors."""
    from scipy.io import loadmat, whosmat

    file: Any = io.BytesIO(content)  # The stubs allow only a path.
    try:
        _check_decompressed_size(content)
        variables = whosmat(file)
        for _name, shape, _class_name in variables:
            check_cells(math.prod(map(int, shape)), 0)
        candidates = [
            name for name, _shape, class_name in variables if class_name not in _CONTAINER_CLASSES
        ]
        loaded = loadmat(file, variable_names=candidates)
        arrays = {name: loaded[name] for name in candidates}
    except UserError:
        raise
    except Exception:  # SciPy has no one error for a damaged file.
        raise UserError("The MATLAB file is damaged; save it again, or as CSV.") from None
    numeric = {
        name: array
        for name, array in arrays.items()
        if isinstance(array, np.ndarray)
        and array.ndim == 2
        and array.size > 1
        and array.dtype.kind in "biuf"
    }
    return [name for name, _shape, _class_name in variables], numeric


def _check_decompressed_size(content: bytes) -> None:
    """SciPy decompresses as many bytes as an element declares, whatever its array's shape."""
    is_little_endian = content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM"
    tag = struct.Struct("<II" if is_little_endian else ">II")
    decompressed_bytes = 0
    offset = _HEADER_BYTES
    while offset + tag.size <= len(content):
        element_type, size = tag.unpack_from(content, offset)
        if size == 0:
            raise ValueError(f"The element at offset {offset} is empty.")
        offset += tag.size + size
        if element_type == _COMPRESSED_ELEMENT:
            max_length = MAX_MATLAB_BYTES - decompressed_bytes + 1
            element = content[offset - size : offset]
            decompressed_bytes += len(zlib.decompressobj().decompress(element, max_length))
        if decompressed_bytes > MAX_MATLAB_BYTES:
            raise UserError(
                "Decompressed, the MATLAB file is over the limit of {mb} MB; save only the table.",
                mb=MAX_MATLAB_BYTES >> 20,
            )


def _format_rows(table: NDArray[Any], max_text_bytes: int) -> list[Row]:
    """Lines are numbered from 1. Each distinct value in a chunk of rows is formatted once."""
    rows: list[Row] = []
    text_bytes = 0
    chunk_size = _CELLS_PER_CHUNK // table.shape[1]
    for start in range(0, len(table), chunk_size):
        chunk = table[start : start + chunk_size]
        values, indices = np.unique(chunk, return_inverse=True)
        texts = np.array([spell(value) for value in values.tolist()], dtype=object)
        for line, cells in enumerate(texts[indices].tolist(), start + 1):
            rows.append(Row(line, cells))
            text_bytes += len(rows[-1].joined)
        if text_bytes > max_text_bytes:
            raise UserError(
                "As text, the MATLAB table is over the limit of {mb} MB; use fewer rows.",
                mb=max_text_bytes >> 20,
            )
    return rows
