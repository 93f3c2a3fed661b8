"""Score every row with the same weights, a block of rows at a time, in SIMD-friendly loops.

`table` is `Rows.table`, v is the weights in its units, and `scores` holds one block. The loops run
along the table's columns if it has few, and along its rows if it has many.
"""

from perce.learn.compiled import COMPILED, Floats, inner
from perce.learn.elementwise import each
from perce.learn.rounding import dot, dot_in_any_order

BLOCK = 512
"""The most rows in a block."""
BLOCK_NUMBERS = 8192
"""Few enough that a block is still in the cache when its updates are summed."""
FEW_COLUMNS = 14


@inner
def is_transposed(width: int) -> bool:
    return width <= FEW_COLUMNS or not COMPILED


def block_rows(width: int) -> int:
    return BLOCK if is_transposed(width) else min(BLOCK, BLOCK_NUMBERS // width + 1)


@inner
def add(w: Floats, factor: float, z: Floats) -> None:
    for j in each(len(w)):
        w[j] += factor * z[j]


@inner
def score_block(table: Floats, start: int, v: Floats, scores: Floats) -> None:
    end = start + len(scores)
    if not is_transposed(len(v)):
        rows = table[start:end]
        for i in range(len(scores)):
            scores[i] = dot_in_any_order(v, rows[i])
        return
    first = table[0, start:end]
    if len(v) == 3:  # Two features, the usual case, take one pass in place of three.
        second, y = table[1, start:end], table[2, start:end]
        for i in each(len(scores)):
            scores[i] = v[0] * first[i] + v[1] * second[i] + v[2] * y[i]
        return
    for i in each(len(scores)):
        scores[i] = v[0] * first[i]
    for j in range(1, len(v)):
        add(scores, v[j], table[j, start:end])


@inner
def add_block(table: Floats, start: int, factors: Floats, total: Floats) -> None:
    """total += Σ factor·z over the block."""
    if is_transposed(len(total)):
        for j in range(len(total)):
            total[j] += dot(table[j, start : start + len(factors)], factors)
        return
    rows = table[start:]
    for i in range(len(factors)):
        if factors[i]:
            add(total, factors[i], rows[i])


@inner
def copy_row(table: Floats, i: int, target: Floats, place: int, width: int) -> None:
    for j in range(width):
        if is_transposed(width):
            target[j, place] = table[j, i]
        else:
            target[place, j] = table[i, j]
