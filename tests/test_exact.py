"""Runs equal exact arithmetic on the typed decimals, whatever the units."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

from perce import Perceptron, analyse, diagnose, train
from tests import reference
from tests.samples import XOR, in_any_units, iris, typed_decimals


def test_a_large_column_does_not_swamp_a_small_one():
    X, y = [[100000, 0.001], [100000, -0.001]], [1, -1]
    run = train(X, y)
    assert (run.stop, run.steps, run.w_errors, run.w.tolist()) == ("converged", 2, 0, [0, 0.002, 0])
    assert Perceptron().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("unit", [1, 1e-7, 1e-9])
@pytest.mark.parametrize("variant", ["online", "dual"])
def test_centred_petals_take_two_steps_in_tiny_units(unit, variant):
    X, y = iris("petal_length", "petal_width")
    assert train((X - X.mean(axis=0)) * unit, y, variant).steps == 2


@pytest.mark.parametrize("variant", ["online", "dual", "batch"])
def test_timestamps_neither_cycle_nor_cancel(variant):
    run = train([[1700000000000], [1700000000010]], [1, -1], variant)
    assert (run.stop, diagnose(run).separable) == ("limit", True)
    if variant == "batch":
        assert run.weights[1].tolist() == [-10, 0]


@pytest.mark.parametrize("variant", ["online", "dual", "batch", "margin"])
@pytest.mark.parametrize("schedule", ["constant", "inverse"])
def test_steps_errors_and_verdicts_in_any_units(variant, schedule):
    for seed in range(150):
        X, y, settings = in_any_units(seed)
        rule = {"on_line": settings["on_line"]} | ({"margin": 0.2} if variant == "margin" else {})
        run = train(X, y, variant, schedule=schedule, max_epochs=20, **settings | rule)
        history, picked, converged = reference.primal(
            *(X, y, settings["w_init"], settings["rho"], run.epochs),
            **rule | {"batch": variant == "batch", "decay": schedule == "inverse"},
        )
        errors = [reference.errors(X, y, w, rule["on_line"]) for w in history]
        assert (run.steps, run.stop == "converged") == (len(history) - 1, converged), seed
        assert run.picked is None or run.picked.tolist() == picked, seed
        assert (run.errors.tolist(), run.w_errors) == (errors, errors[-1]), seed
        if run.stop == "cycle":
            assert history[-1] == history[-1 - run.cycle_steps], seed

        signs = [np.sign(reference.dot(history[-1], x)) for x in reference.appended(X)]
        for model in (run.model, pickle.loads(pickle.dumps(run.model))):
            assert np.sign(model.scores(X)).tolist() == signs, seed


def test_separability_does_not_depend_on_the_units():
    for seed in range(150):
        X, y, _ = in_any_units(seed)
        whole = [[Fraction(str(value)) for value in column] for column in zip(*X, strict=True)]
        whole = [[v - column[0] for v in column] for column in whole]
        whole = [[float(v / (max(map(abs, column)) or 1)) for v in column] for column in whole]
        separable = analyse(np.transpose(whole), y).separable
        assert diagnose(train(X, y, max_epochs=20)).separable == separable, seed


def test_a_cycle_is_found_in_any_units():
    for power in range(-9, 10):
        X = [[float(f"{value * 3}e{power}") for value in row] for row in XOR[0]]
        run = train(X, XOR[1], rho=0.1)
        assert (run.stop, run.cycle_steps) == ("cycle", 4), power


def test_weights_are_the_decimals_that_a_student_gets():
    run = train(*iris(), rho=0.1, w_init=[1, 1, 0])
    history, _, _ = reference.primal(*iris(), [1, 1, 0], 0.1, 30)
    assert run.w.tolist() == [7.9, -10.03, -12.5]
    assert run.weights[: len(history)].tolist() == np.array(history, float).tolist()


def test_ties_survive_a_change_of_units_and_standardising():
    X, y = [[0.1, 5], [0.3, 5]], [-1, 1]
    # The first step leaves the second point exactly on the line.
    assert train(X, y, standardise=True).steps == 2
    for unit in (0.1, 1e-7):
        assert (
            train(np.multiply([[3, 1], [-1, 3]], unit), [1, -1], w_init=[1, -3, 0]).picked[0] == 0
        )
    assert train(np.array(XOR[0]) / 3, XOR[1]).cycle_steps == 4


def test_a_falling_square_root_rate_leaves_the_bias_to_decide():
    X, y = [[3e9, 3e9], [3e9, 3e9], [1e9, -1e9], [2e9, 2e9]], [1, -1, 1, -1]
    run = train(X, y, schedule="inverse_sqrt", max_epochs=30)
    # Each rate is a fraction of one 1/√m, so rates that should cancel do.
    Z = [[int(label * value) for value in [*x, 1]] for x, label in zip(X, y, strict=True)]
    w, picked = [Fraction(0)] * 3, []
    for t in range(1, run.epochs + 1):
        root = max(k for k in range(1, 6) if t % k**2 == 0)
        rate = Fraction((t // root**2) ** -0.5) / root
        for i, z in enumerate(Z):
            if reference.dot(w, z) <= 0:
                w = [old + rate * value for old, value in zip(w, z, strict=True)]
                picked.append(i)
    assert run.picked.tolist() == picked


@pytest.mark.parametrize("variant", ["online", "batch"])
@pytest.mark.parametrize("power", [-9, 0, 9])
def test_many_rows_with_many_ties(variant, power):
    """More rows than one block holds, on a grid so coarse that many lie on each line."""
    rng = np.random.default_rng(power + 9)
    X = [[float(f"{digit}e{power}") for digit in row] for row in rng.integers(-1, 2, (1100, 2))]
    y = rng.choice([-1, 1], len(X)).tolist()
    run = train(X, y, variant, 0.1, schedule="inverse", on_line="positive", max_epochs=3)
    rule = {"batch": variant == "batch", "decay": True, "on_line": "positive"}
    history, _, _ = reference.primal(X, y, [0, 0, 0], 0.1, run.epochs, **rule)
    steps = np.linspace(0, run.steps, 6).astype(int)
    assert run.steps == len(history) - 1
    assert run.errors_at(steps).tolist() == [
        reference.errors(X, y, history[k], "positive") for k in steps
    ]


@pytest.mark.parametrize("variant", ["online", "batch", "kernel"])
@pytest.mark.parametrize("most", [1, 1056, 1057, 5000])
def test_the_log_grows_and_stops_at_the_limit(variant, most):
    X, y = (
        ([[1e12], [1e12 + 1]], [1, -1])
        if variant == "batch"
        else ([[0.1], [0.2], [0.2]], [1, -1, 1])
    )
    settings = {"schedule": "inverse_sqrt", "max_epochs": 6000}
    whole, cut = (train(X, y, variant, max_steps=steps, **settings) for steps in (None, most))
    assert (cut.steps, cut.stop, cut.epochs) == (most, "limit", whole.step_epochs[most - 1])
    assert cut.w.tolist() == whole.model_at(most).w.tolist()
    assert cut.w_errors == whole.errors_at([most])[0] == whole.errors[most]


def test_mistakes_cancel_on_numbers_that_are_not_typed_decimals():
    X = np.array([[1], [2], [-3], [0]]) / 7 + np.pi
    run = train([*X[:3], *[X[3]] * 3], [1, 1, 1, -1, -1, -1], "batch")
    assert (run.stop, run.steps, run.cycle_steps) == ("cycle", 0, 0)


@pytest.mark.parametrize("on_line", ["mistake", "positive", "negative"])
def test_a_kernels_ties_are_not_decided_by_rounding(on_line):
    for seed in range(40):
        X, y = typed_decimals(seed)
        settings = {"kernel": "polynomial", "degree": 1, "on_line": on_line, "max_epochs": 15}
        run = train(X, y, "kernel", 0.1, **settings)
        # (a·b + 1) is the plain product of rows that have one more feature, which is always 1.
        plain = train(
            [[*x, 1] for x in X], y, "online", 0.1, on_line=on_line, max_epochs=run.epochs
        )
        assert run.picked.tolist() == plain.picked.tolist(), seed
        assert (
            run.errors_at([0, run.steps // 2, -1]).tolist()
            == plain.errors[[0, run.steps // 2, -1]].tolist()
        )
        assert run.w_errors == plain.w_errors == (run.model.sides(X) != y).sum()


@pytest.mark.parametrize("variant", ["online", "batch"])
def test_a_tiny_column_decides_where_huge_ones_cancel(variant):
    """The scores need more digits than a float has, or a decimal by default."""
    X, start = [[3e9, 3e9, 1e-9], [3e9, 3e9, -2e-9]], [7e9, -7e9, -1e-9, 0]
    run = train(X, [1, -1], variant, w_init=start, schedule="inverse", max_epochs=9)
    history, _, _ = reference.primal(X, [1, -1], start, 1, 9, batch=variant == "batch", decay=True)
    assert (run.stop, run.steps) == ("converged", len(history) - 1)
    for step, w in enumerate(history):
        scores = [float(reference.dot(w, x)) for x in reference.appended(X)]
        assert run.model_at(step).scores(X) == pytest.approx(scores, rel=1e-9, abs=0)
    # A row that is no typed decimal has no exact score, so within rounding is on the line.
    assert run.decision([[np.pi * 1e9, np.pi * 1e9, 1e-9]]).tolist() == [0]


@pytest.mark.parametrize(("gap", "stop"), [(0, "cycle"), (1, "limit")])
def test_a_cycle_is_checked_in_decimals_where_floats_cannot_tell(gap, stop):
    X = [[170000000000000], [170000000000000 + gap]]
    run = train(X, [1, -1], rho=0.3, w_init=[0.125, 0], max_epochs=20)
    assert run.stop == stop
