"""Spare the batch rule the rows that cannot have changed side.

Only the direction u = w / max|w| decides a row's side, and u·z moves by at most max|Δu|·‖z‖₁.
So until u has moved by `radius`, rows further than radius·‖z‖₁ from the line are settled: their
mistakes are summed once, and each epoch scores only the shortlist of the others.
"""

from typing import NamedTuple

import numpy as np

from perce.learn.blocks import BLOCK, add_block, block_rows, copy_row, is_transposed, score_block
from perce.learn.compiled import COMPILED, Floats, Ints, inner
from perce.learn.elementwise import each

EPOCHS_AHEAD = 16
"""A shortlist is made wide enough for this many turns like the last one."""
WORTHWHILE = 4
"""A shortlist pays if it holds at most one row in this many."""


class Shortlist(NamedTuple):
    table: Floats
    settled_sum: Floats
    counts: Ints
    """The listed rows, and the settled mistakes."""
    anchor: Floats
    """u when the list was made."""
    radius: Floats
    """One number, 0 while there is no list."""
    previous: Floats
    """u one epoch ago."""
    block: Floats
    """Scratch space."""


def empty_shortlist(rows: int, width: int) -> Shortlist:
    room = rows // WORTHWHILE + 2 * BLOCK if rows > 4 * BLOCK and COMPILED else 0
    return Shortlist(
        np.empty((width, room) if is_transposed(width) else (room, width)),
        np.zeros(width),
        np.zeros(2, np.int64),
        np.zeros(width),
        np.zeros(1),
        np.zeros(width),
        np.zeros(block_rows(width)),
    )


@inner
def turn_since(u: Floats, w: Floats, norm: float) -> float:
    turn = 0.0
    for j in range(len(w)):
        turn = max(turn, abs(w[j] / norm - u[j]))
    return turn


@inner
def assign(target: Floats, factor: float, source: Floats) -> None:
    for j in each(len(target)):
        target[j] = factor * source[j]


@inner
def make_list(table: Floats, size: Floats, v: Floats, near: float, short: Shortlist) -> bool:
    """List the rows with |score| ≤ near·‖z‖₁ and settle the others; False if there are too many."""
    listed = wrong = 0
    assign(short.settled_sum, 0.0, v)
    for start in range(0, len(size), len(short.block)):
        if listed > start // WORTHWHILE + len(short.block) // 2:
            return False
        marks = short.block[: len(size) - start]
        score_block(table, start, v, marks)
        for i in range(len(marks)):
            if abs(marks[i]) <= near * size[start + i]:
                copy_row(table, start + i, short.table, listed, len(v))
                marks[i] = 0.0
                listed += 1
            wrong += marks[i] < 0
            marks[i] = marks[i] < 0
        add_block(table, start, marks, short.settled_sum)
    short.counts[0], short.counts[1] = listed, wrong
    return True


@inner
def is_current(
    table: Floats, size: Floats, w: Floats, v: Floats, doubt: float, short: Shortlist
) -> bool:
    """Whether the shortlist holds every row in doubt, making it again if need be."""
    norm = 0.0
    for j in range(len(w) if short.table.size else 0):
        norm = max(norm, abs(w[j]))
    if norm == 0:
        return False
    rounding = 1e-12 + doubt / norm
    radius = EPOCHS_AHEAD * (turn_since(short.previous, w, norm) + rounding)
    assign(short.previous, 1 / norm, w)
    if turn_since(short.anchor, w, norm) + 2 * rounding >= short.radius[0]:
        assign(short.anchor, 1 / norm, w)
        short.radius[0] = radius if make_list(table, size, v, radius * norm, short) else 0.0
    return bool(short.radius[0] > 0)
