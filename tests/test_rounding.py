"""The error bounds hold, and typed decimals are told from other numbers."""

from fractions import Fraction

import numpy as np
import pytest

from perce import train
from perce.learn.rounding import column_scales
from tests import reference
from tests.samples import in_any_units


@pytest.mark.parametrize(
    ("column", "scale"),
    [
        ([1, -20, 0], 1),
        ([5.1, 3.25, 4], 100),
        ([3 * 0.1, 0.7 * 3], 10),
        ([1.2e-9, 3e-10], 1e10),
        ([2.0**53, 1], 1),
        ([1700000000000.25], 100),
        ([0.123456789012345], 1e15),
        ([1 / 3], 0),
        ([2.0**54], 0),
        ([1e14, 0.001], 0),
        ([1e-40], 0),
    ],
)
def test_the_decimal_places_of_a_column(column, scale):
    assert column_scales(np.array(column, float)[:, None]).tolist() == [scale]


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"rho": 0.003, "w_init": [0.5, 1e-9]}, True),
        ({"rho": 1 / 3}, False),
        ({"w_init": [0.5, 1 / 3]}, False),
        ({"variant": "margin", "margin": 1 / 3}, False),
        ({"standardise": True}, True),
        ({"sample_weight": [0.5, 2]}, True),
        ({"sample_weight": [1 / 3, 2]}, False),
        ({"variant": "kernel", "kernel": "polynomial"}, True),
        ({"variant": "kernel"}, False),
        ({"tolerance": 1e-6}, False),
        ({"tolerance": 0}, False),
    ],
)
def test_which_runs_are_exact(settings, exact):
    assert train([[0.1], [0.3]], [1, -1], **settings).plan.exact == exact


def test_a_wide_tolerance_puts_a_near_point_on_the_line():
    settings = {"w_init": [1, -1], "max_epochs": 0}
    errors = [
        train([[1.0000001], [0]], [1, -1], tolerance=t, **settings).w_errors for t in (1e-12, 1e-6)
    ]
    assert errors == [0, 1]


@pytest.mark.parametrize("variant", ["online", "batch"])
def test_each_weight_is_within_its_bound_of_the_exact_one(variant):
    for seed in range(30):
        X, y, settings = in_any_units(seed)
        run = train(X, y, variant, schedule="inverse", max_epochs=90, **settings)
        rule = {"batch": variant == "batch", "decay": True, "on_line": settings["on_line"]}
        exact = reference.primal(X, y, settings["w_init"], settings["rho"], run.epochs, **rule)[0]
        for w, bound, true in zip(run.w, run.model.error, exact[-1], strict=True):
            assert abs(Fraction(w) - true) <= bound + abs(w) * 2**-53, seed


def test_a_batch_is_exact_only_while_its_sums_fit_in_a_float():
    X, y = 1700000000000 + np.arange(6000)[:, None], np.arange(6000) % 2
    exact = [train(X[:n], y[:n], "batch", max_epochs=1).plan.exact for n in (5000, 6000)]
    assert (exact, train(X, y, max_epochs=1).plan.exact) == ([True, False], True)


def test_long_values_leave_no_noise_in_the_weights():
    run = train([[1700000000000], [1700000000010]], [1, -1], rho=0.1)
    assert run.w.tolist() == [-1000, 0]


def test_a_tie_survives_standardising_far_from_zero():
    # Standardised, the points are at −1 and 1, and the first step leaves the second on the line.
    for first in np.arange(500, 520) + 0.1:
        assert (
            train([[round(first, 1)], [round(first + 0.2, 1)]], [0, 1], standardise=True).steps == 2
        )
