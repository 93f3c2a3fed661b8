"""Turn arguments into clean values, or raise a ValueError that names the cause."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from perce.learn.compiled import Floats
from perce.narrow_floats import restore_columns
from perce.text import UserError


def numbers(name: str, values: ArrayLike, *, is_widened_as_is: bool = False) -> Floats:
    """Convert to float64. Short decimals in float32 are restored, unless `is_widened_as_is`."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("these are complex")
        if np.ma.is_masked(values):
            raise TypeError("some are masked")
        widened = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as cause:
        raise UserError(
            "{name} must be a dense array of real numbers: {cause}", name=name, cause=cause
        ) from None
    return widened if is_widened_as_is else restore_columns(widened, values)[0]


def finite(name: str, values: Floats, unit: str = "row") -> Floats:
    if not np.isfinite(values).all():
        where = tuple(np.argwhere(~np.isfinite(values))[0])
        kind = "NaN" if np.isnan(values[where]) else "infinity"
        raise UserError(
            "{name} holds {kind} in {unit} {where}; every value must be finite",
            name=name,
            kind=kind,
            unit=unit,
            where=where[0],
        )
    return values


def matrix(X: ArrayLike, *, is_widened_as_is: bool = False) -> Floats:
    rows = numbers("X", X, is_widened_as_is=is_widened_as_is)
    if rows.ndim and not len(rows):
        raise UserError("X has no rows, so there are no classes; expected one row or more")
    if rows.ndim != 2 or not rows.shape[1]:
        raise UserError("X must have the shape (rows, features), got {shape}", shape=rows.shape)
    return rows


def start(w_init: ArrayLike | None, features: int, vectors: int, bias: bool) -> Floats:
    """Every class's weights, end to end. One vector is every class's start."""
    if w_init is None:
        return np.zeros(vectors * (features + 1))
    given = numbers("w_init", w_init)
    w = np.atleast_1d(np.squeeze(given))
    if not bias and w.shape[-1] == features:
        w = np.concatenate([w, np.zeros((*w.shape[:-1], 1))], axis=-1)
    if w.shape not in ((features + 1,), (vectors, features + 1)):
        values = {"features": features + 1, "shape": given.shape, "classes": vectors}
        if vectors > 1:
            raise UserError(
                "w_init must have the shape ({classes}, {features}): for each class, one number "
                "per feature and then the bias; got shape {shape}",
                **values,
            )
        raise UserError(
            "w_init must hold {features} numbers (one per feature, then the bias), got shape "
            "{shape}",
            **values,
        )
    flat = finite("w_init", np.resize(w, vectors * (features + 1)), "position")
    if not bias and w[..., -1].any():
        raise UserError("with bias=False, the bias in w_init must be 0")
    return flat


def row_weights(given: ArrayLike, rows: int) -> Floats:
    weights = numbers("sample_weight", given).copy()
    if weights.shape != (rows,) or not (finite("sample_weight", weights) > 0).all():
        raise UserError("sample_weight must hold {rows} numbers, each greater than 0", rows=rows)
    return weights


def number(name: str, value: object, *, zero_allowed: bool = False) -> float:
    if isinstance(value, np.float32 | np.float16):
        value = float(numbers(name, value))
    real = isinstance(value, (float, int, Real)) and not isinstance(value, bool)
    result = float(value) if real and abs(value) < 1e308 else math.nan  # type: ignore[arg-type]
    if result > 0 or (zero_allowed and result == 0):
        return result
    expected = "0 or more" if zero_allowed else "greater than 0"
    raise UserError(
        "{name} must be a finite number, {expected}, got {value!r}",
        name=name,
        expected=expected,
        value=value,
    )


def whole(name: str, value: object, least: int = 0, most: int = 2**62) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        isinstance(value, (int, Integral))
        and not isinstance(value, bool)
        and least <= int(value) <= most
    ):
        return int(value)
    span = f"{least} or more" if most == 2**62 else f"from {least} to {most}"
    raise UserError(
        "{name} must be a whole number, {span}, got {value!r}", name=name, span=span, value=value
    )


def choice(name: str, value: object, options: Collection[str]) -> str:
    if isinstance(value, str) and value in options:
        return value
    raise UserError(
        "{name} must be one of {options}, got {value!r}",
        name=name,
        options=", ".join(map(repr, options)),
        value=value,
    )
