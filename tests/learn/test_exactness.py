"""Standardised, weighted, averaged, voted and polynomial runs equal exact arithmetic."""

import pickle

import numpy as np
import pandas as pd
import pytest

from perce import Perceptron, sweep, train
from tests import reference
from tests.samples import in_any_units, iris, many_classes

SEED_COUNT = 60


def compute_reference(X, y, variant, settings, epoch_count):
    """Return the rows that the reference picks, and the sign that its answer gives each row."""
    rows = reference.standardise(X) if settings["standardise"] else X
    rows = reference.appended(rows)
    products = [[reference.dot(a, b) for b in rows] for a in rows]
    if variant == "kernel":
        products = [[product ** settings["degree"] + 1 for product in line] for line in products]
    start = list(map(reference.exact, settings["w_init"] or [0] * len(rows[0])))
    scores_by_visit, picked = reference.train_dual(
        *(products, y, settings["rho"], epoch_count, [reference.dot(start, x) for x in rows]),
        settings["sample_weight"] or [1] * len(X),
        batch=variant == "batch",
        decay=settings["schedule"] == "inverse",
        on_line=settings["on_line"],
    )
    tie_vote = {"mistake": 0, "positive": 1, "negative": -1}[settings["on_line"]]
    by_row = list(zip(*scores_by_visit, strict=True))
    if variant == "voted":
        scores = [sum(reference.get_sign(s) or tie_vote for s in row) for row in by_row]
    elif variant == "averaged":
        scores = list(map(sum, by_row))
    else:
        scores = scores_by_visit[-1]
    return picked, list(map(reference.get_sign, scores))


def assert_equals_reference(seed, variant, standardise, is_weighted):
    X, y, settings = in_any_units(seed)
    weights = np.random.default_rng(seed).choice([0.1, 0.5, 1, 2, 3], len(X)).tolist()
    settings |= {
        "standardise": standardise,
        "sample_weight": weights if is_weighted else None,
        "schedule": "inverse" if seed % 5 == 0 else "constant",
    }
    if variant == "kernel":
        settings |= {"kernel": "polynomial", "degree": 1 + seed % 3, "w_init": None}
    run = train(X, y, variant, max_epochs=8, **settings)
    picked, signs = compute_reference(X, y, variant, settings, run.epochs)
    error_count = sum(
        reference.wrong(*row, settings["on_line"]) for row in zip(signs, y, strict=True)
    )
    assert run.picked is None or run.picked.tolist() == picked, seed
    assert run.w_errors == error_count, seed
    last_step = np.array([run.steps])
    assert run.answer_errors(last_step, np.array(X), run.rows.labels) == error_count, seed
    for model in (run.model, pickle.loads(pickle.dumps(run.model))):
        assert np.sign(model.scores(X)).tolist() == signs, seed
    if run.stop == "cycle" and variant in ("online", "kernel"):
        later_picked = compute_reference(X, y, variant, settings, run.epochs + 8)[0]
        assert later_picked[run.steps :][: run.cycle_steps] == picked[-run.cycle_steps :], seed


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("variant", ["online", "batch", "averaged", "voted", "kernel"])
def test_run_in_any_units_equals_the_exact_reference(variant, standardise, is_weighted):
    for seed in range(SEED_COUNT):
        assert_equals_reference(seed, variant, standardise, is_weighted)


def test_polynomial_kernel_of_degree_one_on_many_classes_equals_the_primal_run():
    for seed in range(SEED_COUNT):
        X, y, settings = many_classes(seed)
        settings |= {"w_init": None, "max_epochs": 5, "stop_early": False}
        run = train(X, y, "kernel", kernel="polynomial", degree=1, **settings)
        expected = train([[*x, 1] for x in X], y, **settings)
        assert run.picked.tolist() == expected.picked.tolist(), seed
        assert run.rivals.tolist() == expected.rivals.tolist(), seed
        assert run.errors.tolist() == expected.errors.tolist(), seed


def test_vote_on_many_classes_equals_the_exact_count():
    for seed in range(SEED_COUNT):
        X, y, settings = many_classes(seed)
        run = train(X, y, "voted", max_epochs=4, **settings)
        is_first = settings["on_line"] == "first"
        weights, _steps = reference.argmax(
            *(X, y, settings["w_init"], settings["rho"], run.epochs),
            first=is_first,
            bias=settings["bias"],
        )
        vote_counts = np.diff([0, *run.history.visits(), run.epochs * len(X)])
        expected = np.zeros((len(X), len(run.classes)))
        for W, vote_count in zip(weights, vote_counts, strict=True):
            for i, x in enumerate(reference.appended(X)):
                scores = [reference.dot(w, x) for w in W]
                if is_first or scores.count(max(scores)) == 1:
                    expected[i, scores.index(max(scores))] += vote_count
        assert run.decision(X).tolist() == expected.tolist(), seed


@pytest.mark.parametrize("X", [[0.1, 0.4, 0.7], [1, 4, 7], [1000.1, 1000.4, 1000.7]])
@pytest.mark.parametrize("factor", [1, 1e-9, np.pi])
def test_standardised_row_at_the_mean_is_on_the_line_in_any_units(X, factor):
    run = train(np.c_[X] * factor, [-1, 1, 1], standardise=True)
    assert run.steps == 3
    assert run.w == pytest.approx([1.5**0.5, 1])


@pytest.mark.parametrize("factor", [1, np.pi])
def test_standardising_treats_rounding_noise_as_a_constant_column(factor):
    run = train(np.c_[[0.3, 3 * 0.1, 0.3]] * factor, [0, 1, 0], standardise=True)
    assert (run.stop, run.w[0]) == ("cycle", 0)


def test_standardised_outliers_leave_near_rows_distinct():
    X, y = [[1], [2], [1e13], [-1e13]], [-1, 1, 1, -1]
    settings = {"standardise": True, "rho": 1, "w_init": None, "sample_weight": None}
    settings |= {"schedule": "constant", "on_line": "mistake"}
    run = train(X, y, max_epochs=10, **settings)
    assert run.picked.tolist() == compute_reference(X, y, "online", settings, run.epochs)[0]


@pytest.mark.parametrize("unit", [1e-7, 1e-9, 1e-40])
def test_rbf_kernel_separates_two_near_points(unit):
    run = train([[0], [unit]], [0, 1], "kernel")
    assert (run.stop, run.steps, run.errors[-1]) == ("converged", 2, 0)
    assert run.predict([[0], [unit]]).tolist() == [0, 1]


def test_rbf_kernel_reports_a_cycle_only_for_coincident_points():
    assert train([[0], [0], [5]], [0, 1, 1], "kernel").stop == "cycle"
    assert train([[0], [1e-9], [50]], [0, 1, 1], "kernel").stop != "cycle"


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.float16),
        lambda X: list(X.astype(np.float32)),
        lambda X: pd.DataFrame(X).astype({0: "float32"}),
        lambda X: pd.DataFrame(X).astype("Float32"),
    ],
    ids=["float32", "float16", "list of rows", "mixed frame", "nullable frame"],
)
def test_short_decimals_in_a_narrow_type_are_those_decimals(convert):
    (X, y), settings = iris(), {"rho": np.float32(0.1), "w_init": np.float32([1, 1, 0])}
    run, model = train(convert(X), y, **settings), Perceptron(**settings).fit(convert(X), y)
    assert (run.steps, model.history_.steps, run.w.tolist()) == (1539, 1539, [7.9, -10.03, -12.5])
    assert model.decision_function(convert(X)).tolist() == run.decision(X).tolist()
    assert sweep(convert(X), y, np.float32([0.1]), w_init=[1, 1, 0]).steps.tolist() == [1539]


def test_long_float32_values_keep_their_binary_value():
    X = np.random.default_rng(0).normal(size=(500, 2)).astype(np.float32)
    run, expected = (train(rows, X[:, 0] > 0, max_epochs=3) for rows in (X, X.astype(float)))
    assert run.w.tolist() == expected.w.tolist()
    assert run.decision(X).tolist() == expected.decision(X.astype(float)).tolist()


def test_prediction_does_not_depend_on_a_row_that_is_not_typed():
    run = train([[3e8, 1e8], [1e8, 3e8]], [1, -1], w_init=[1e8, -1e8, 1])
    assert run.predict([[2e8, 2e8]]).tolist() == [1]
    assert run.predict([[2e8, 2e8], [1e8 + 1 / 3] * 2])[0] == 1


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"variant": "voted"},
        {"variant": "averaged"},
        {"standardise": True},
        {"variant": "kernel", "kernel": "polynomial"},
        {"lift": ["product", "squares"]},
    ],
    ids=str,
)
@pytest.mark.parametrize("class_count", [2, 3])
def test_each_row_is_predicted_as_it_is_alone(settings, class_count):
    for seed in range(12):
        X = np.array(in_any_units(seed, features=2)[0])
        run = train(X, np.arange(len(X)) % class_count, max_epochs=3, **settings)
        rows = np.vstack([X, X[:2] + 1 / 3, X[:2] * 1e-5, X[:2] / 2, [[1e14, 0.001]]])
        expected = [run.predict([row])[0] for row in rows]
        assert run.predict(rows).tolist() == expected, seed


def test_standardised_run_scores_new_rows_with_more_decimal_places_exactly():
    run = train([[1000.1], [1000.2]], [0, 1], standardise=True)
    scores = run.decision([[1000.15], [1000.150000001], [1000.149999999]])
    assert np.sign(scores).tolist() == [0, 1, -1]


def test_float32_column_with_a_long_value_is_predicted_as_it_was_learned():
    X = np.float32([[20000.1], [20000.201], [20000.201]])
    run = train(X, [0, 1, 1], standardise=True, on_line="negative")
    assert (run.w_errors, run.predict(X).tolist()) == (0, [0, 1, 1])


def test_rbf_kernel_does_not_converge_on_rounding_noise():
    assert train([[0.3], [3 * 0.1], [0.3]], [0, 1, 0], "kernel").stop == "cycle"


def test_repeated_partial_fit_keeps_a_standardised_tie():
    X, y, settings = [[0.3], [0.4], [0.1], [0.2]], [0, 1, 1, 1], {"standardise": True}
    expected = train(X, y, max_epochs=3, stop_early=False, **settings).model.line
    model = Perceptron(**settings)
    for _epoch in range(3):
        model.partial_fit(X, y, classes=[0, 1])
    assert [*model.coef_[0], *model.intercept_] == pytest.approx(expected)
