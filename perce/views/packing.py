"""A scene as bytes: a JSON header, then its arrays, which the browser reads without parsing."""

import json
from collections.abc import Mapping

import numpy as np

from perce.views.types import Numbers

WORTH_SCALING = 1000


def compact(array: Numbers) -> Numbers:
    """In the smallest type that holds the same numbers."""
    if array.size and (array.dtype.kind != "f" or (array == np.rint(array)).all()):
        low, high = float(array.min()), float(array.max())
        for kind in (np.uint8, np.uint16, np.int16, np.int32):
            if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max:
                return array.astype(kind, copy=False)
    return array.astype("<f8", copy=False)


def as_decimals(array: Numbers) -> tuple[Numbers, int]:
    """Whole numbers, and the power of ten to divide them by; or else the same array, and 1."""
    if array.dtype.kind == "f" and array.size >= WORTH_SCALING and np.abs(array).max() < 1e5:
        first = array.flat[:WORTH_SCALING]
        for scale in (10, 100, 1000, 10_000):
            if (np.rint(first * scale) / scale == first).all():
                whole = np.rint(array * scale)
                if (whole / scale == array).all():
                    return compact(whole), scale
    return array, 1


def pack(scene: Mapping[str, object]) -> bytes:
    """Four bytes of header length, the header, and each array at a multiple of eight bytes."""
    chunks: list[bytes] = []
    offset = 0

    def store(value: object) -> object:
        nonlocal offset
        if isinstance(value, np.generic):
            return value.item()
        array, scale = as_decimals(compact(np.asarray(value)))
        place = {"$array": array.dtype.name, "at": offset, "length": array.size}
        chunks.append(padded(array.tobytes()))
        offset += len(chunks[-1])
        return place | ({"scale": scale} if scale > 1 else {})

    header = json.dumps(scene, default=store, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([padded(len(header).to_bytes(4, "little") + header), *chunks])


def padded(chunk: bytes) -> bytes:
    return chunk + bytes(-len(chunk) % 8)
