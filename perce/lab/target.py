"""How much of the square [−1, 1]² a learned boundary labels otherwise than the target line."""

import numpy as np

from perce.learn.compiled import Floats
from perce.learn.model import Model
from perce.learn.voting import Vote

Polygon = list[tuple[float, float]]
SQUARE: Polygon = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
GRID = 60


def disagreement(model: Model, target: Floats) -> float:
    """Exact for a line. For any other boundary, counted on a grid."""
    if model.kernel or model.lift or isinstance(model, Vote):
        middles = (np.arange(GRID) + 0.5) * 2 / GRID - 1
        X = np.reshape(np.meshgrid(middles, middles), (2, -1)).T
        return float((model.predict(X) != (X @ target[:2] + target[2] > 0)).mean())
    ours, theirs = (positive_part(SQUARE, line.tolist()) for line in (model.line, target))
    return max(0.0, area(ours) + area(theirs) - 2 * area(positive_part(ours, target.tolist()))) / 4


def positive_part(polygon: Polygon, line: list[float]) -> Polygon:
    (a, b, c), kept = line, []
    for (x, y), (u, v) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        here, there = a * x + b * y + c, a * u + b * v + c
        if here > 0:
            kept.append((x, y))
        if (here > 0) != (there > 0):
            share = here / (here - there)
            kept.append((x + share * (u - x), y + share * (v - y)))
    return kept


def area(polygon: Polygon) -> float:
    edges = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return abs(sum(x * v - u * y for (x, y), (u, v) in edges)) / 2
