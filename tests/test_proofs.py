"""Every claim of `analyse` and `diagnose` against exact solvers, at extreme scales too."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from perce import analyse, diagnose, train
from perce.lab.theory import broken_assumptions
from perce.learn import certificate, geometry, least_distance, margin, newton, separation, solver
from perce.learn.least_distance import WorkBudget
from perce.learn.problem import SeparationProblem
from perce.learn.rows import Rows
from tests.exact_solver import find_margin, find_widest_margin, is_separable
from tests.samples import LI_HANG, XOR

RELATIVES = ["adaline", "adaline_batch", "logistic", "passive_aggressive"]


@pytest.fixture(autouse=True)
def empty_verdict_cache(monkeypatch):
    monkeypatch.setattr(geometry, "VERDICTS", {})


def make_problem(seed, class_count=2, max_features=3):
    """Rows with many ties, as floats and as the exact numbers that they stand for; and labels."""
    rng = np.random.default_rng(seed)
    feature_count = int(rng.integers(1, max_features + 1))
    shape = int(rng.integers(class_count + 1, 2 * feature_count + 5)), feature_count
    digits = rng.integers(-2, 3, shape)
    powers = rng.integers(-1, 2, feature_count) * rng.choice([1, 9, 30, 130])
    powers = powers + rng.integers(2, size=shape) * rng.choice([0, 0, 13])
    pairs = zip(digits.ravel().tolist(), powers.ravel().tolist(), strict=True)
    if seed % 4:
        exact = [digit * Fraction(10) ** power for digit, power in pairs]
    else:  # Binary values that differ in their last bits.
        exact = [
            Fraction(math.pi + digit * 2**-51) * Fraction(8) ** power for digit, power in pairs
        ]
    exact = np.reshape(np.array(exact, object), shape)
    labels = [*range(class_count), *rng.integers(class_count, size=shape[0] - class_count).tolist()]
    return exact.astype(float), exact.tolist(), labels


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(("class_count", "max_features"), [(2, 3), (3, 2), (3, 5)])
def test_analyse_agrees_with_the_exact_solver(class_count, max_features, bias):
    verdicts = set()
    for seed in range(120 // max_features**2 + 20):
        X, exact, labels = make_problem(seed, class_count, max_features)
        expected = is_separable(exact, labels, class_count, bias)
        assert analyse(X, labels, bias).separable is expected, seed
        verdicts.add(expected)
    assert verdicts == {True, False}


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("variant", ["online", "batch"])
@pytest.mark.parametrize(
    ("on_line", "class_count"),
    [("mistake", 2), ("positive", 2), ("negative", 2), ("mistake", 3), ("first", 3)],
)
def test_diagnose_agrees_with_the_exact_solver(on_line, class_count, variant, bias):
    for seed in range(40):
        X, exact, labels = make_problem(seed, class_count, 2)
        settings = {"bias": bias, "on_line": on_line, "schedule": "constant"}
        diagnosis = diagnose(train(X, labels, variant, max_epochs=1 + seed % 3 * 9, **settings))
        expected = is_separable(exact, labels, class_count, bias, on_line)
        assert diagnosis.separable is expected, seed
        assert ("can separate" in diagnosis.sentence) is not expected, seed


@pytest.mark.parametrize("on_line", ["mistake", "positive", "first"])
def test_one_against_the_rest_applies_the_tie_rule_to_each_class(on_line):
    for seed in range(40):
        X, exact, labels = make_problem(seed, 3, 3)
        run = train(X, labels, bias=False, on_line=on_line, multiclass="ovr", max_epochs=3)
        sentence = diagnose(run).sentence
        for k in range(3):
            is_class = [int(label == k) for label in labels]
            assert (f"“{k}”" in sentence) is not is_separable(exact, is_class, 2, False, on_line)


def test_a_standardised_run_is_judged_on_the_rows_as_given():
    for seed in range(60):
        X, exact, labels = make_problem(seed)
        run = train(X, labels, standardise=True, max_epochs=3)
        assert diagnose(run).separable is is_separable(exact, labels), seed


def test_typed_decimals_stay_collinear_beside_a_column_of_long_floats():
    X = [[0.1, 1, math.pi], [0.2, 2, math.pi], [0.3, 3, math.pi]]
    assert is_separable([[*map(Fraction, x)] for x in X], [0, 1, 0])
    assert analyse(X, [0, 1, 0]).separable is False


def test_outliers_do_not_hide_a_separator():
    assert analyse([[1], [2], [1e13], [2e13], [3e13]], [0, 1, 1, 1, 1]).separable is True


def test_a_row_at_the_origin_is_classified_by_the_tie_rule():
    data, settings = ([[0, 0], [1, 1]], [1, -1]), {"bias": False, "max_epochs": 1}
    run = train(*data, on_line="positive", **settings)
    assert diagnose(run).sentence.startswith("Separable, but the limit")
    assert broken_assumptions(run, analyse(*data, bias=False)) == [
        "no weights give every point a margin above zero"
    ]
    assert diagnose(train(*data, on_line="negative", **settings)).separable is False
    assert diagnose(train(*data, "margin", on_line="positive", **settings)).separable is False


def test_an_exact_cycle_does_not_rule_out_weights_that_tie():
    X, y, settings = [[1, 0], [-1, 0], [0, 1]], [1, 1, -1], {"bias": False, "on_line": "positive"}
    diagnosis = diagnose(train(X, y, w_init=[0.5, -1, 0], **settings))
    assert (diagnosis.kind, diagnosis.separable) == ("cycle", True)
    assert train(X, y, w_init=[0, -1, 0], **settings).steps == 0


def test_one_against_the_rest_can_cycle_on_separable_rows():
    """The empty class 2 needs w1 = 0, to tie on two rows. Steps of 1 from 0.5 never reach it."""
    X, y = [[1, 0], [-1, 0]], [0, 1]
    settings = {"bias": False, "multiclass": "ovr", "on_line": "negative", "classes": [0, 1, 2]}
    diagnosis = diagnose(train(X, y, w_init=[[0.5, 0, 0]] * 3, **settings))
    assert (diagnosis.kind, diagnosis.separable) == ("cycle", True)
    assert diagnosis.sentence.startswith("At least one class is caught in a cycle")


def test_a_repetition_in_floats_is_not_called_a_cycle():
    X = [[math.pi], [math.pi + 1e-14]]
    for variant in ("online", "batch"):
        run = train(X, [0, 1], variant, tolerance=1e-6, schedule="constant")
        diagnosis = diagnose(run)
        assert (run.stop, diagnosis.kind, diagnosis.separable) == ("cycle", "stalled", True)
        assert "cycle" not in diagnosis.sentence


@pytest.mark.parametrize("variant", RELATIVES)
def test_the_relatives_say_that_no_line_separates_xor(variant):
    assert diagnose(train(*XOR, variant, 0.1)).sentence.endswith(
        "No line can separate these points."
    )


@pytest.mark.parametrize("variant", ["adaline", "adaline_batch"])
def test_a_run_without_steps_is_not_said_to_diverge_slowly(variant):
    run = train([[1.7e18], [1.8e18]], [0, 1], variant)
    assert run.steps == 0
    assert diagnose(run).sentence.startswith("Stopped before the first step")


@pytest.mark.parametrize("bias", [True, False])
def test_margins_agree_with_the_exact_solver(bias):
    for seed in range(60):
        X, exact, labels = make_problem(seed, max_features=2)
        analysis, expected = analyse(X, labels, bias), find_margin(exact, labels, bias)
        assert analysis.margin == (expected and pytest.approx(expected, rel=1e-12, abs=0)), seed
        if expected and bias:
            expected = find_widest_margin(exact, labels)
            assert analysis.widest_margin == pytest.approx(expected, rel=1e-12, abs=0), seed


@pytest.mark.parametrize("scale", [1e-200, 1e-16, 1e16, 1e100])
def test_li_hangs_points_in_any_unit(scale):
    analysis = analyse(np.multiply(LI_HANG[0], scale), LI_HANG[1])
    assert_allclose(analysis.margin, 0.5 if scale > 1 else 2**0.5 * scale)
    assert_allclose(analysis.radius, 5 * scale if scale > 1 else 1)
    assert_allclose(analysis.widest, [0.5**0.5, 0.5**0.5, -(8**0.5) * scale])
    assert_allclose(analysis.widest_margin, 2**0.5 * scale)
    assert (analysis.bound == math.inf) == (scale == 1e-200)


def make_separable_rows(unit):
    rng = np.random.default_rng(0)
    X = rng.integers(-99, 100, (80, 16)).astype(float)
    y = X @ rng.normal(size=16) > 5
    if unit == "timestamps":
        return np.column_stack([X, 1.7e12 + rng.integers(10**6, size=80)]), y
    return X * (10.0 ** rng.integers(-6, 7, 16) if unit == "mixed" else unit), y


@pytest.mark.parametrize("unit", [1, 1e-16, 1e12, "mixed", "timestamps"])
def test_float_margins_are_verified_and_equal_the_exact_ones(unit, monkeypatch):
    X, y = make_separable_rows(unit)
    with monkeypatch.context() as patch:
        patch.setattr(margin, "MAX_EXACT_WEIGHTS", math.inf)
        exact = analyse(X, y)
        expected = [exact.margin, exact.widest_margin]
    monkeypatch.setattr(margin, "find_exact_margin", lambda *arguments: None)
    assert_allclose([analyse(X, y).margin, analyse(X, y).widest_margin], expected, rtol=1e-6)


def test_a_timestamp_among_three_classes_needs_no_exact_solver(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 30))
    y = (X @ rng.normal(size=(30, 3))).argmax(axis=1)
    monkeypatch.delattr(margin, "find_exact_margin")
    with_timestamp = np.column_stack([X, 1.7e12 + rng.integers(10**6, size=300)])
    assert analyse(with_timestamp, y).margin > analyse(X, y).margin


def test_a_suboptimal_float_margin_is_replaced_or_refused(monkeypatch):
    X, y = make_separable_rows(1)
    expected, solve = analyse(X, y).margin, margin.solve_in_floats

    def solve_inaccurately(*arguments):
        solution = solve(*arguments)
        solution.weights[0, 0] *= 1.001
        return solution

    monkeypatch.setattr(margin, "solve_in_floats", solve_inaccurately)
    assert analyse(X, y).margin == pytest.approx(expected, rel=1e-9)
    monkeypatch.setattr(least_distance, "GUARANTEED_WORK", 0)
    monkeypatch.setattr(least_distance, "MAX_WORK", 0)
    with pytest.raises(ValueError, match="margin cannot be computed accurately"):
        _ = analyse(X, y).margin


@pytest.mark.parametrize("answer", ["zeros", "ones", "error"])
def test_a_wrong_float_solver_cannot_change_a_verdict(answer, monkeypatch):
    def minimise(cost, *arguments):
        if answer == "error":
            raise solver.undecided("unknown")
        return np.full(len(cost), float(answer == "ones"))

    monkeypatch.setattr(solver, "minimise", minimise)
    for seed in range(30):
        X, exact, labels = make_problem(seed)
        assert analyse(X, labels).separable is is_separable(exact, labels), seed


@pytest.mark.parametrize("gap", [0, 1e-14, 1e-9])
def test_approximate_multipliers_prove_nothing_about_a_thin_gap(gap):
    """Random labels, which a last feature separates by `gap` from a copy of the first."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(150, 20)), rng.choice([-1, 1], 150)
    support = newton.propose(Rows(X, y).Z, math.inf)
    X = np.column_stack([X, X[:, 0] + gap * y])
    problem = SeparationProblem.from_rows(Rows(X, y))
    assert certificate.prove_infeasible(problem, support, WorkBudget(), math.inf) is (gap == 0)
    assert analyse(X, y).separable is (gap > 0)


@pytest.mark.parametrize("extra", ["none", "one-hot", "rounded sum", "constant"])
@pytest.mark.parametrize("class_count", [2, 3])
def test_wide_inseparable_rows_are_proved_without_the_exact_solver(extra, class_count, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 45)), rng.integers(class_count, size=600)
    columns = {
        "none": X[:, :0],
        "one-hot": np.eye(5)[rng.integers(5, size=600)],
        "rounded sum": X[:, 0] + X[:, 1],
        "constant": np.full(600, math.e),
    }
    monkeypatch.delattr(separation, "solve_exactly")
    assert analyse(np.column_stack([X, columns[extra]]), y).separable is False


def test_without_a_proof_every_claim_is_undecided(monkeypatch):
    monkeypatch.setattr(least_distance, "GUARANTEED_WORK", 0)
    monkeypatch.setattr(least_distance, "MAX_WORK", 0)
    analysis = analyse(*XOR)
    assert analysis.separable is None
    assert "separable=None" in repr(analysis)
    with pytest.raises(ValueError, match="could not be decided"):
        _ = analysis.margin
    for variant, settings in (("online", {"schedule": "inverse"}), ("logistic", {})):
        run = train(*XOR, variant, max_epochs=3, **settings)
        diagnosis = diagnose(run)
        assert diagnosis.separable is None
        assert diagnosis.sentence.endswith("whether it can be separated.")
        assert "it is not known whether the data can be separated" in broken_assumptions(
            run, analysis
        )


def test_a_timeout_is_not_cached(monkeypatch):
    rng = np.random.default_rng(0)
    analysis = analyse(rng.normal(size=(400, 60)), np.arange(400) % 2)
    with monkeypatch.context() as patch:
        clock = iter(range(0, 10**9, 10**4))
        patch.setattr(separation, "perf_counter", lambda: next(clock))
        assert analysis.separable_within(1000) is None
    assert analysis.separable_within(1000) is False


def test_a_small_problem_is_decided_without_any_time():
    assert analyse(*XOR).separable_within(0) is False


@pytest.mark.parametrize("class_count", [2, 4])
def test_memory_follows_the_data_on_many_features(class_count):
    X, y = np.random.default_rng(0).normal(size=(40, 3000)), np.arange(40) % class_count
    repeated = X.copy()
    repeated[1] = repeated[0]
    run = train(repeated, y, max_epochs=2)
    diagnose(train(X[:, :50], y, max_epochs=1))  # Compilation and imports are not measured.
    tracemalloc.start()
    try:
        assert analyse(X, y).margin > 0
        assert diagnose(run).separable is False
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 30 * X.nbytes  # One features × features matrix is 75 times X.


def test_the_margin_on_many_features_is_that_of_the_rows_span():
    rng = np.random.default_rng(0)
    X, y = rng.integers(-9, 10, (6, 3)).astype(float), [0, 1, 0, 1, 1, 1]
    X[:, 0] = np.where(y, 1, -1) * np.abs(X[:, 0]) + y
    rotation = np.linalg.qr(rng.normal(size=(500, 3)))[0].T
    narrow, wide = analyse(X, y), analyse(X @ rotation, y)
    assert_allclose([wide.margin, wide.widest_margin], [narrow.margin, narrow.widest_margin])
    assert_allclose(wide.widest[:-1], narrow.widest[:-1] @ rotation, atol=1e-9)


def test_collinear_rows_stay_inseparable_when_standardised_without_a_bias():
    X = [[2e16, 6e16], [8e16, 24e16], [7e16, 21e16]]
    assert diagnose(train(X, [0, 1, 0], standardise=True, bias=False)).separable is False


def test_lifted_rows_are_judged_on_unrounded_products():
    X = [[1.7e9, 0], [1.7e9 + 1, 0], [1.7e9 + 2, 0]]
    assert diagnose(train(X, [0, 1, 0], lift="squares")).separable is True
    on_a_line = [[value, 2 * value] for value in (np.pi, 4.0, 5.5, 7.0)]
    assert diagnose(train(on_a_line, [0, 1, 0, 1], lift="squares")).separable is False


def test_neighbouring_floats_above_the_integer_range_are_distinct():
    assert analyse([[1.7e18], [1.7e18 + 512]], [0, 1]).separable is True


def test_critical_rate_in_a_diagnosis_includes_the_sample_weights():
    run = train([[1], [2]], [0, 1], "adaline_batch", 0.02, sample_weight=[14.62] * 2)
    limit = analyse([[1], [2]], [0, 1]).critical_rate / 14.62
    assert run.stop == "diverged"
    assert f"critical rate, {limit:.4g}" in str(diagnose(run))
