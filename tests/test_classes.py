"""Three or more classes, against exact arithmetic and against separate two-class runs."""

import itertools
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits

from perce import analyse, diagnose, sweep, train
from perce.learn.rules import RULES
from tests import reference
from tests.samples import IRIS, cases, many_classes

DIGITS = load_digits(return_X_y=True)
DATA = {"iris": (IRIS.data, IRIS.target), "digits": DIGITS}
IN_A_ROW = [[0], [1], [4], [5], [8], [9]], ["a", "a", "b", "b", "c", "c"]


@pytest.mark.parametrize("case", cases("family"), ids=lambda case: case["name"])
def test_right_values(case):
    names = {"variant", "rho", "w_init", "bias", "order", "on_line", "max_epochs", "stop_early"}
    X, y = DATA[case["data"]] if "data" in case else (case["X"], case["y"])
    run = train(X, y, **{name: case[name] for name in names & case.keys()})
    found = {"steps": run.steps, "epochs": run.epochs, "converged": run.stop == "converged"}
    found |= {"w": run.w.round(6).tolist(), "biases": run.w[..., -1].tolist()}
    found["picked"] = run.picked.tolist()
    checked = found.keys() & case.keys()
    assert {name: found[name] for name in checked} == {name: case[name] for name in checked}
    assert checked & {"w", "biases"}


def exact_run(X, y, settings, epochs, **more):
    given = settings["w_init"], settings["rho"], epochs
    first, bias = settings["on_line"] == "first", settings["bias"]
    return reference.argmax(X, y, *given, first=first, bias=bias, **more)


@pytest.mark.parametrize("schedule", ["constant", "inverse"])
@pytest.mark.parametrize("variant", ["online", "dual", "batch", "margin"])
def test_argmax_equals_exact_arithmetic_in_any_units(variant, schedule):
    for seed in range(84):
        X, y, settings = many_classes(seed)
        run = train(X, y, variant, schedule=schedule, max_epochs=6, **settings)
        history, steps = exact_run(
            *(X, y, settings, run.epochs),
            batch=variant == "batch",
            decay=schedule == "inverse",
            margin=variant == "margin" and 1,
        )
        assert run.steps == len(history) - 1, seed
        if variant != "batch":
            assert list(zip(run.picked, run.rivals, strict=True)) == steps, seed
        scale = np.abs(np.array(history, float)).max(axis=(0, 1)) + 1e-300
        assert_allclose(run.weights / scale, np.array(history, float) / scale, atol=1e-12)
        first = settings["on_line"] == "first"
        errors = [reference.class_errors(X, y, W, first) for W in history]
        assert (run.errors.tolist(), run.w_errors) == (errors, errors[-1]), seed
        scores = [[reference.dot(w, x) for w in history[-1]] for x in reference.appended(X)]
        assert run.predict(X).tolist() == [row.index(max(row)) for row in scores], seed


def test_the_answers_are_the_best_and_the_mean_of_those_weights():
    for seed in range(0, 120, 5):
        X, y, settings = many_classes(seed)
        settings |= {"max_epochs": 6, "stop_early": False}
        history, _ = exact_run(X, y, settings, 6)
        errors = [reference.class_errors(X, y, W, settings["on_line"] == "first") for W in history]
        pocket, mean = (train(X, y, variant, **settings) for variant in ("pocket", "averaged"))
        assert pocket.w.tolist() == pocket.weights[errors.index(min(errors))].tolist()
        done = np.searchsorted(mean.history.visits(), np.arange(6 * len(y)), "right")
        scale = np.abs(mean.weights).max(axis=(0, 1)) + 1e-300
        assert_allclose(
            mean.w / scale, np.array(history, float)[done].mean(axis=0) / scale, atol=1e-9
        )


def test_the_polynomial_kernel_is_argmax_on_its_features():
    """(a·b + 1) is the product of the rows with a 1 appended."""
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X, y = rng.integers(-3, 4, (8, 2)), [0, 1, 2, *rng.integers(3, size=5)]
        on_line = ["mistake", "first"][seed % 2]
        run = train(
            X, y, "kernel", 0.1, kernel="polynomial", degree=1, max_epochs=5, on_line=on_line
        )
        appended = np.column_stack([X, np.ones(8, int)]).tolist()
        history, steps = reference.argmax(
            appended, y, [[0] * 4] * 3, 0.1, run.epochs, first=seed % 2
        )
        assert list(zip(run.picked, run.rivals, strict=True)) == steps, seed
        assert run.errors.tolist() == [
            reference.class_errors(appended, y, W, seed % 2) for W in history
        ]
        assert (run.model.winners(X) != y).sum() == run.w_errors == run.errors[-1]


@pytest.mark.parametrize("variant", RULES)
@pytest.mark.parametrize("order", ["cyclic", "shuffled", "random_mistake"])
def test_one_against_the_rest_is_a_two_class_run_for_each_class(variant, order):
    X, y, settings = IRIS.data, IRIS.target, {"max_epochs": 12, "order": order, "rho": 1e-4}
    run = train(X, y, variant, multiclass="ovr", **settings)
    each = [train(X, y == label, variant, **settings) for label in run.classes]
    assert_allclose(run.w, [one.w for one in each], atol=1e-12)
    assert_allclose(run.answers_at(np.array([0, run.steps]))[1], run.w, atol=1e-12)
    steps = [one.steps for one in each]
    assert run.steps == (max(steps) if RULES[variant].mode == "batch" else sum(steps))
    assert run.updates_per_epoch.sum() == run.steps
    assert run.w_errors == (run.model.winners(X) != y).sum()


def test_one_against_the_rest_keeps_to_the_step_limit():
    whole, cut = (
        train(IRIS.data, IRIS.target, "pocket", multiclass="ovr", max_epochs=30, max_steps=most)
        for most in (None, 25)
    )
    assert (cut.steps, cut.stop) == (25, "limit")
    assert cut.weights.tolist() == whole.weights[:26].tolist()
    assert cut.w.tolist() == whole.answer_at(25).w.tolist()


def test_the_diagnosis_is_about_the_problem_that_was_trained():
    assert analyse(*IN_A_ROW).separable
    assert diagnose(train(*IN_A_ROW, max_epochs=2)).sentence.startswith("Separable, but")
    found = diagnose(train(*IN_A_ROW, multiclass="ovr"))
    assert found.separable is False
    assert found.sentence.startswith("No threshold can separate “b” from the other")
    assert diagnose(train(*DATA["iris"], max_epochs=20)).kind == "inseparable"
    assert diagnose(train(*DIGITS, max_epochs=2)).separable


def test_classes_that_are_separable_in_pairs_may_not_be_so_together():
    """Three long classes in a pinwheel: the three boundaries cannot meet in one point."""
    turns = np.exp(2j * np.pi * np.arange(3) / 3)
    places = np.outer(turns, [1 - 1.5j, 1 + 9j]).ravel()
    X, y = np.column_stack([places.real, places.imag]).round(2), np.repeat(range(3), 2)
    pairs = [np.isin(y, pair) for pair in itertools.combinations(range(3), 2)]
    assert all(analyse(X[rows], y[rows]).separable for rows in pairs)
    assert not analyse(X, y).separable


def test_separability_and_the_bound_agree_with_runs():
    verdicts = set()
    for seed in range(60):
        rng, bias = np.random.default_rng(seed), seed % 3 > 0
        X, y = rng.integers(-4, 5, (6, 2)), [0, 1, 2, *rng.integers(3, size=3)]
        facts, run = analyse(X, y, bias=bias), train(X, y, bias=bias, max_epochs=10**5)
        assert facts.separable == (run.stop == "converged"), seed
        verdicts.add(facts.separable)
        if facts.separable:
            assert run.steps <= facts.bound * (1 + 1e-9)
            rows = [[*map(Fraction, x), bias] for x in X.tolist()]
            leads = [
                reference.lead(facts.direction, x, own)[0] for x, own in zip(rows, y, strict=True)
            ]
            assert_allclose([min(leads), np.linalg.norm(facts.direction)], [facts.margin, 1])
    assert verdicts == {True, False}


def test_wide_rows_are_left_undecided_rather_than_guessed():
    rng = np.random.default_rng(0)
    run = train(rng.normal(size=(1500, 60)), rng.integers(4, size=1500), max_epochs=2)
    found = diagnose(run, seconds=1e-3)
    assert (found.separable, found.kind) == (None, "limit")
    assert "too much data" in found.sentence


def test_labels_frames_sweeps_and_pickles():
    X, y = [[2, 0], [0, 2], [-2, -2], [1, -1]], ["oak", "elm", "ash", "oak"]
    run = train(X, y)
    assert (run.classes.tolist(), run.w.shape, run.multiclass) == (
        ["ash", "elm", "oak"],
        (3, 3),
        "argmax",
    )
    assert run.predict(X).tolist() == pickle.loads(pickle.dumps(run)).predict(X).tolist() == y
    assert run.to_frame().loc[1, ["gains", "loses", "w1 (oak)", "b (ash)"]].tolist() == [
        "oak",
        "ash",
        2,
        -1,
    ]
    assert sweep(X, y, [1, 2]).w.tolist() == [run.w.tolist(), (2 * run.w).tolist()]
    assert train(X[:1], y[:1], classes=y).w.shape == (3, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"multiclass": "ovo"}, "multiclass must be one of"),
        ({"on_line": "positive"}, "'mistake' or 'first'"),
        ({"w_init": np.zeros((2, 2))}, r"shape \(3, 2\)"),
        ({"classes": ["a", "b"]}, "not among the classes"),
        ({"X": np.ones((40, 1)), "y": np.linspace(0, 1, 40)}, "looks like measurements"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        train(**dict(zip("Xy", IN_A_ROW, strict=True)) | arguments)


@pytest.mark.parametrize("variant", ["online", "batch"])
def test_wide_rows_which_are_scored_ahead_equal_exact_arithmetic(variant):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        X = np.tile(rng.integers(-2, 3, (21 + seed, 4)) / 10, 9).tolist()
        y = [*range(3 + seed % 2), *rng.integers(3, size=len(X) - 3 - seed % 2).tolist()]
        run = train(X, y, variant, 0.1, schedule="constant", max_epochs=7)
        start = np.zeros(run.w.shape).tolist()
        history = reference.argmax(X, y, start, 0.1, run.epochs, batch=variant == "batch")[0]
        assert run.weights.tolist() == np.array(history, float).tolist()


def test_changing_a_large_x_after_the_fit_changes_neither_the_model_nor_its_history():
    X = np.random.default_rng(0).integers(0, 256, (13_000, 784)).astype(float)
    y, settings = np.arange(len(X)) % 10, {"max_epochs": 1, "max_steps": 50}
    expected = train(X.copy(), y, "averaged", **settings)
    run = train(X, y, "averaged", **settings)
    X /= 255
    assert pickle.loads(pickle.dumps(run.model)).w.tolist() == expected.w.tolist()
    assert run.errors_at([25]) == expected.errors_at([25])


def test_a_data_frames_columns_are_matched_by_name():
    frame = pd.DataFrame(IRIS.data, columns=list("abcd"))
    run = train(frame, IRIS.target, max_epochs=5)
    assert run.predict(frame[list("dcba")]).tolist() == run.predict(IRIS.data).tolist()
    with pytest.raises(ValueError, match="lacks the column 'a'"):
        run.decision(frame.rename(columns={"a": "e"}))
