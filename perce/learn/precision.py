"""Whether a run can equal exact arithmetic, and how much rounding its floats must allow for."""

from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Floats
from perce.learn.plan import Plan
from perce.learn.rounding import EPSILON, column_scales, compute_tie_resolution, find_value_scales
from perce.learn.rows import Rows
from perce.learn.settings import TOLERANCE, Settings

MAX_OFFSET_FACTOR = 1000


class Precision(NamedTuple):
    rounding: float
    """The relative error to allow for in one operation."""
    is_exact: bool = False
    """Whether the rows and their weights allow an exact run. ρ and the start must allow it too."""
    sample_weight_scale: float = 1.0


def choose_precision(rows: Rows, settings: Settings, sample_weights: Floats) -> Precision:
    """`sample_weights` is empty if the rows have none."""
    if not 0 < settings.tolerance <= TOLERANCE:
        return Precision(settings.tolerance / 10)
    weight_scale, largest_weight = 1.0, 1.0
    if len(sample_weights):
        weight_scale = float(column_scales(sample_weights[:, None].copy())[0])
        largest_weight = float(sample_weights.max()) * weight_scale
    is_exact = bool(rows.scales[0] and weight_scale) and settings.rule.on_mistakes

    if kernel := settings.kernel:
        rounding = settings.tolerance / 10
        is_exact = is_exact and kernel.degree > 0  # The RBF's values are irrational.
        if is_exact:
            rounding = max(TOLERANCE / 10, kernel.degree * (rows.features + 8) * EPSILON)
    elif rows.scaling and not rows.scaling.moments:
        # Taking the mean away magnifies the rounding of each value.
        offset = float(np.abs(rows.scaling.centre / rows.scaling.spread).max())
        rounding = 4 * EPSILON * min(1 + offset, MAX_OFFSET_FACTOR)
    elif not rows.scales[0]:
        rounding = 4 * EPSILON
    else:  # A square root or a sample weight adds roundings to each term.
        rounding = 2 * EPSILON if rows.scaling or len(sample_weights) else EPSILON

    if is_exact and settings.rule.mode == "batch":
        largest_sum = rows.count * float((rows.reach * rows.scales).max()) * largest_weight
        is_exact = largest_sum <= (2**53 if weight_scale == 1 else 2**51)
    return Precision(rounding, is_exact, weight_scale if is_exact else 1.0)


def compute_kernel_tie_resolution(rows: Rows, degree: int, rho: float, plan: Plan) -> float:
    """Return the tie resolution of an exact polynomial run; 0 if `rho` is not a typed decimal."""
    rate_scale = find_value_scales(np.array([rho]))[0] * plan.sample_weight_scale
    if not rate_scale:
        return 0.0
    denominator = plan.product_denominator if rows.scaling else rows.scales.max() ** 2
    with np.errstate(over="ignore"):
        return float(compute_tie_resolution(rate_scale * np.float64(denominator) ** degree, plan))
