"""Seeded properties of the rules, against the exact reference."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from perce import analyse, sweep, train
from perce.learn.plan import rows_visited
from perce.learn.rules import RULES
from perce.learn.settings import ORDERS, SCHEDULES
from tests import reference
from tests.samples import PERCEPTRONS, XOR, in_any_units, iris, typed_decimals

SEEDS = range(120)


@pytest.mark.parametrize("variant", ["batch", "online", "dual", "margin"])
@pytest.mark.parametrize("schedule", ["constant", "inverse"])
def test_rules_match_exact_arithmetic(variant, schedule):
    for seed in SEEDS:
        X, y = typed_decimals(seed)
        rng = np.random.default_rng(seed)
        start = (rng.integers(-3, 4, len(X[0]) + 1) / 10 * (seed % 3 > 0)).tolist()
        rho, on_line = rng.choice([0.1, 0.3, 1]), rng.choice(["mistake", "positive", "negative"])
        extra = {"on_line": str(on_line)} | ({"margin": 0.2} if variant == "margin" else {})
        run = train(X, y, variant, rho, start, schedule=schedule, max_epochs=25, **extra)
        rule = {"batch": variant == "batch", "decay": schedule == "inverse"} | extra
        history, picked, converged = reference.primal(X, y, start, rho, run.epochs, **rule)

        assert_allclose(run.weights, np.array(history, float), atol=1e-10, err_msg=str(seed))
        assert run.picked is None or run.picked.tolist() == picked
        assert (run.stop == "converged") == converged
        assert run.errors.tolist() == [reference.errors(X, y, w, on_line) for w in history]
        assert_array_equal(run.w, run.weights[-1])
        if run.stop == "cycle":
            assert history[-1] == history[-1 - run.cycle_steps]
            assert not analyse(X, y).separable


@pytest.mark.parametrize("degree", [2, 3])
def test_polynomial_kernel_matches_exact_arithmetic(degree):
    for seed in range(40):
        X, y = typed_decimals(seed)
        run = train(X, y, "kernel", 0.1, kernel="polynomial", degree=degree, max_epochs=12)
        picked, alpha, b = reference.dual(
            X, y, 0.1, run.epochs, lambda p, q: (reference.dot(p, q) + 1) ** degree
        )
        assert run.picked.tolist() == picked
        assert_allclose(run.w, np.array([*np.multiply(alpha, y), b], float), atol=1e-12)
        assert_allclose(run.weights[-1], run.w, atol=1e-12)
        assert run.errors[-1] == (run.decision(X) * y <= 0).sum()


@pytest.mark.parametrize("variant", sorted(set(PERCEPTRONS) - {"margin"}))
@pytest.mark.parametrize("order", ORDERS)
def test_from_zero_rho_only_scales_the_weights(variant, order):
    for seed in range(30):
        X, y = typed_decimals(seed)
        settings = {"order": order, "max_epochs": 40, "schedule": list(SCHEDULES)[seed % 3]}
        one = train(X, y, variant, 1, **settings)
        for rho in (0.001, 0.3, 7):
            run = train(X, y, variant, rho, **settings)
            assert (run.steps, run.epochs, run.stop) == (one.steps, one.epochs, one.stop)
            assert_allclose(run.w / rho, one.w, atol=1e-9)


@pytest.mark.parametrize("order", ORDERS)
def test_dual_equals_primal_and_neither_passes_the_bound(order):
    for seed in SEEDS:
        X, y = typed_decimals(seed, separable=True)
        online, dual = (
            train(X, y, variant, 0.1, order=order, seed=seed, max_epochs=10**6)
            for variant in ("online", "dual")
        )
        assert online.stop == "converged"
        assert_array_equal(dual.weights, online.weights)
        assert online.steps <= analyse(X, y).bound


@pytest.mark.parametrize("order", ["shuffled", "random_mistake", [3, 3, 0]])
def test_every_order_steps_only_on_mistakes_and_sees_every_row(order):
    X, y = iris()
    run = train(X, y, order=order, seed=4)
    Z = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    assert (np.einsum("ij,ij->i", run.weights[:-1], Z[run.picked]) < 1e-9).all()
    assert (run.stop, (Z @ run.w > 0).all()) == ("converged", True)
    assert (np.diff(run.history.visits()) > 0).all()
    assert_array_equal(train(X, y, order=order, seed=4).picked, run.picked)


def test_shuffling_deals_each_row_once_an_epoch_and_follows_the_seed():
    run = train(*iris(), order="shuffled", seed=1)
    rows = rows_visited(np.arange(100), 100 * run.epochs, run.plan)
    assert_array_equal(rows[run.history.visits()], run.picked)
    assert (np.sort(rows.reshape(-1, 100)) == np.arange(100)).all()
    assert train(*iris(), order="shuffled", seed=2).picked.tolist() != run.picked.tolist()


def test_an_epoch_of_random_mistakes_is_one_pick_for_each_row():
    run = train(*XOR, order="random_mistake", max_epochs=5)
    assert (run.history.visits().tolist(), run.updates_per_epoch.tolist()) == (
        [*range(20)],
        [4] * 5,
    )


def test_random_mistake_is_fair():
    first = [train(*XOR, order="random_mistake", seed=s, max_steps=1).picked[0] for s in range(800)]
    assert_allclose(np.bincount(first), 200, atol=45)


def test_a_permutation_as_order_equals_reordering_the_rows():
    (X, y), order = iris(), np.random.default_rng(0).permutation(100)
    assert_array_equal(train(X, y, order=order).weights, train(X[order], y[order]).weights)


def test_pocket_and_averaged_are_read_off_the_online_run():
    for seed in range(60):
        X, y = typed_decimals(seed)
        online = train(X, y, max_epochs=15)
        pocket, averaged = (train(X, y, v, max_epochs=15) for v in ("pocket", "averaged"))
        assert_array_equal(pocket.w, online.weights[online.errors.argmin()])
        w, total = [0] * (len(X[0]) + 1), 0
        for x, label in list(zip(reference.appended(X), y, strict=True)) * online.epochs:
            if reference.wrong(reference.dot(w, x), label):
                w = np.add(w, np.multiply(x, label))
            total = total + np.array(w)
        assert_allclose(averaged.w, (total / (online.epochs * len(y))).astype(float), atol=1e-12)


@pytest.mark.parametrize("gamma", [0.05, 1, 30])
def test_rbf_kernel_matches_a_plain_loop(gamma):
    def rbf(p, q):
        return Fraction(math.exp(-gamma * sum((a - b) ** 2 for a, b in zip(p, q, strict=True))))

    for seed in range(30):
        X, y = typed_decimals(seed)
        run = train(X, y, "kernel", 0.1, gamma=gamma, max_epochs=8)
        picked, alpha, b = reference.dual(X, y, 0.1, run.epochs, rbf)
        assert run.picked.tolist() == picked, seed
        place = [0.35] * len(X[0])
        score = b + sum(a * label * rbf(x, place) for a, label, x in zip(alpha, y, X, strict=True))
        assert run.decision([place])[0] == pytest.approx(float(score), abs=1e-12)


def test_inverse_sqrt_schedule():
    run = train(*iris(), rho=2, schedule="inverse_sqrt", max_epochs=9)
    assert_allclose(run.rates, 2 / np.sqrt(run.step_epochs))
    assert run.step_epochs[-1] == 9


@pytest.mark.parametrize(
    ("features", "schedule"),
    [(2, "inverse"), (9, "inverse"), (3, "constant"), (20, "inverse"), (40, "constant")],
)
def test_large_batch_runs_match_a_plain_loop(features, schedule):
    """Past a few thousand rows the batch rule scores only a shortlist of them."""
    rng = np.random.default_rng(features)
    X = rng.integers(-50, 51, (9001, features)).astype(float)
    y = np.where(X.sum(axis=1) + rng.normal(5, 8, len(X)) > 0, 1, -1)
    run = train(X, y, "batch", schedule=schedule, max_epochs=300)
    Z, w = np.column_stack([X, np.ones(len(X))]) * y[:, None], np.zeros(features + 1)
    for t, recorded in enumerate(run.weights[1:], 1):
        w = w + Z[Z @ w <= 0].sum(axis=0) / (t if schedule == "inverse" else 1)
        assert_allclose(recorded, w, rtol=1e-12)
    assert run.steps == 300


@pytest.mark.parametrize("on_line", ["mistake", "positive", "negative"])
def test_wide_batch_runs_with_ties_match_exact_arithmetic(on_line):
    """Wide data is read by row. Sparse decimals put many rows on the line."""
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = (rng.integers(-3, 4, (60, 20)) / 10 * (rng.random((60, 20)) < 0.1)).tolist()
        y = rng.choice([-1, 1], 60).tolist()
        run = train(X, y, "batch", 0.3, schedule="constant", on_line=on_line, max_epochs=8)
        rule = {"batch": True, "on_line": on_line}
        history = reference.primal(X, y, [0] * 21, 0.3, run.epochs, **rule)[0]
        assert_allclose(run.weights, np.array(history, float), atol=1e-10)
        assert run.errors.tolist() == [reference.errors(X, y, w, on_line) for w in history]


@pytest.mark.parametrize("seed", range(40))
def test_a_sweep_that_is_cut_short_counts_ties_as_single_runs_do(seed):
    X, y, settings = in_any_units(seed, features=2)
    rhos = settings.pop("rho") * np.array([0.1, 1, 2])
    settings |= {"max_epochs": 2, "variant": ["online", "margin"][seed % 2]}
    swept, runs = sweep(X, y, rhos, **settings), [train(X, y, rho=r, **settings) for r in rhos]
    assert [*zip(swept.errors, swept.stop, strict=True)] == [(r.w_errors, r.stop) for r in runs]


@pytest.mark.parametrize("variant", RULES)
def test_sweep_gives_exactly_what_single_runs_give(variant):
    rhos = np.logspace(-3, 1, 9)
    settings = {"variant": variant, "w_init": None if variant == "kernel" else [1, 1, 0]}
    for (X, y), order in ((iris(), "cyclic"), (iris(neg="virginica"), "shuffled"), (XOR, "cyclic")):
        swept = sweep(X, y, rhos, order=order, max_epochs=200, **settings)
        runs = [train(X, y, rho=rho, order=order, max_epochs=200, **settings) for rho in rhos]
        for name in ("steps", "epochs", "stop", "w"):
            assert_array_equal(getattr(swept, name), [getattr(run, name) for run in runs])
        assert swept.errors.tolist() == [run.w_errors for run in runs]
