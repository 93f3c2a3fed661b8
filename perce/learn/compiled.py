"""Numba's decorator with the project's options, typed so that callers stay checked.

A browser has no Numba. There the same functions run as Python: see elementwise.py.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

COMPILED = find_spec("numba") is not None
WORK_SHARE = 1 if COMPILED else 0.1
"""Of the usual limits on work, since without Numba all of it takes longer."""

# Numba's cache misses a change to a helper in another file, so the sources go into its key.
SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
STAMP = zlib.crc32(b"".join(SOURCES))


def compiled[Function: Callable[..., Any]](function: Function, **options: object) -> Function:
    """Compile once per machine, and release the GIL so that visitors and sweeps share cores."""
    if not COMPILED:
        return np.errstate(all="ignore")(function)
    from numba import njit

    function.__qualname__ += f"_{STAMP:x}"
    dispatcher = njit(**{"nogil": True, "error_model": "numpy"} | options)(function)
    with suppress(RuntimeError):  # With no folder to write to, each launch compiles again.
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def brief[Function: Callable[..., Any]](function: Function) -> Function:
    """As `compiled`, for work that takes less time than handing the GIL to another thread."""
    return compiled(function, nogil=False)


def helper[Function: Callable[..., Any]](function: Function, **options: object) -> Function:
    if not COMPILED:
        return function
    from numba.extending import register_jitable

    return cast(Function, register_jitable(**options)(function))


def inner[Function: Callable[..., Any]](function: Function, **options: object) -> Function:
    """Let compiled code call a helper. It may not allocate, so it skips reference counting."""
    return helper(function, _nrt=False, forceinline=True, error_model="numpy", **options)


def inner_view[Function: Callable[..., Any]](function: Function) -> Function:
    """As `inner`, for a helper that returns an array, which only inlined code may do."""
    return helper(function, inline="always", _nrt=True)


def inner_sum[Function: Callable[..., Any]](function: Function) -> Function:
    """As `inner`, and its terms may be added in any order, which lets the processor use SIMD."""
    return inner(function, fastmath={"reassoc"})


def inner_rough_sum[Function: Callable[..., Any]](function: Function) -> Function:
    """As `inner_sum`, and it may fuse multiplying and adding. For sums with an error bound."""
    return inner(function, fastmath={"reassoc", "contract"})
