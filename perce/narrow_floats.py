"""Read a short decimal that was stored as float32 or float16 as that decimal.

Widening float32's 5.1 gives 5.099999904632568, which would move every tie. A decimal is short if
its type holds it without loss: 6 significant digits for float32, and 3 for float16.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

NARROW_TYPES: dict[str, Any] = {"float32": np.float32, "float16": np.float16}
SCREENED_ROW_COUNT = 16
"""Rows that are tested first, which spares a full pass over a column of long values."""


def restore_columns(values: Floats, source: Any) -> tuple[Floats, dict[int, bool]]:
    """Restore each column of `values`, the float64 form of `source`, that has only short decimals.

    Also returns, by the index of each column of a narrow type, whether it was restored.
    """
    is_restored: dict[int, bool] = {}
    for narrow_type, indices in find_narrow_columns(source, values).items():
        table = values.reshape(-1, values.shape[1] if values.ndim == 2 else 1)
        is_restored |= dict.fromkeys(indices.tolist(), False)
        first_rows = table[:SCREENED_ROW_COUNT, indices]
        candidates = indices[find_short_decimals(first_rows, narrow_type)[1].all(axis=0)]
        decimals, is_short = find_short_decimals(table.take(candidates, axis=1), narrow_type)
        is_all_short = is_short.all(axis=0)
        is_restored |= dict.fromkeys(candidates[is_all_short].tolist(), True)
        values = replace_values(table, candidates, decimals, is_all_short).reshape(values.shape)
    return values, is_restored


def restore_values(values: Floats, source: Any, is_selected: NDArray[np.bool_] | None) -> Floats:
    """Restore each short decimal alone, so that no row depends on the others.

    `values` is the (rows, columns) float64 form of `source`. Only the columns that `is_selected`
    marks are changed; None selects all.
    """
    for narrow_type, narrow_indices in find_narrow_columns(source, values).items():
        indices = narrow_indices
        if is_selected is not None:
            indices = narrow_indices[is_selected[narrow_indices]]
        decimals, is_short = find_short_decimals(values.take(indices, axis=1), narrow_type)
        values = replace_values(values, indices, decimals, is_short)
    return values


def replace_values(
    table: Floats, column_indices: NDArray[np.intp], decimals: Floats, mask: NDArray[np.bool_]
) -> Floats:
    """Return `table` with `decimals` in its `column_indices` where `mask` is true."""
    columns = table.take(column_indices, axis=1)
    if np.array_equal(decimals, columns):
        return table
    table = table.copy()
    table[:, column_indices] = np.where(mask, decimals, columns)
    return table


def find_narrow_columns(source: Any, values: Floats) -> dict[Any, NDArray[np.intp]]:
    """Return the column indices of each narrow type that an array or a data frame holds."""
    if not values.size:
        return {}
    if hasattr(source, "columns") and hasattr(source, "dtypes"):
        type_names = np.array([str(dtype).lower() for dtype in source.dtypes])
        names = NARROW_TYPES.keys() & set(type_names)
        return {NARROW_TYPES[name]: np.flatnonzero(type_names == name) for name in names}
    while isinstance(source, list | tuple):  # Converting a whole list again would be slow.
        source = source[0]
    dtype = np.asarray(source).dtype
    if dtype.kind != "f" or dtype.itemsize >= 8:
        return {}
    return {dtype.type: np.arange(values.shape[1] if values.ndim == 2 else 1)}


def find_short_decimals(columns: Floats, narrow_type: Any) -> tuple[Floats, NDArray[np.bool_]]:
    """Return each value's nearest short decimal, and whether `narrow_type` stores it as the value.

    An integer in the type's exact range counts as short.
    """
    type_info = np.finfo(narrow_type)
    magnitudes = np.abs(columns)
    is_integer = (columns == np.rint(columns)) & (magnitudes <= 2.0 ** (type_info.nmant + 1))
    if is_integer.all():
        return columns, is_integer
    with np.errstate(all="ignore"):
        # Most values have the decimal places of their column's largest, which saves a logarithm.
        decimals = round_to_digits(columns, magnitudes.max(axis=0), type_info.precision)
        is_open = decimals.astype(narrow_type) != columns
        decimals[is_open] = round_to_digits(
            columns[is_open], magnitudes[is_open], type_info.precision
        )
        decimals[is_integer] = columns[is_integer]
        return decimals, decimals.astype(narrow_type) == columns


def round_to_digits(values: Floats, magnitudes: Floats, digit_count: int) -> Floats:
    """Round `values` at the last of the first `digit_count` digits of `magnitudes`."""
    decimal_places = digit_count - 1 - np.floor(np.log10(magnitudes))
    # Only positive powers of ten are exact in binary.
    multiplier = 10.0 ** np.maximum(decimal_places, 0)
    divisor = 10.0 ** np.maximum(-decimal_places, 0)
    return np.asarray(np.rint(values * multiplier / divisor) * divisor / multiplier)
