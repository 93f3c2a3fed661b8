"""A run whose log is too long to keep gives the same results, and rebuilds the log on demand."""

import pickle
import tracemalloc

import numpy as np
import pytest

from perce import Perceptron, diagnose, train
from perce.learn import step_log
from perce.learn.rules import RULES
from perce.learn.trainer import Trainer
from tests.prerequisites import requires_numba
from tests.samples import IRIS, iris

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SETTINGS = {
    "typed": {},
    "falling rate": {"schedule": "inverse", "order": "shuffled"},
    "standardised": {"standardise": True, "sample_weight": np.resize([0.5, 2, 1], 150)},
    "one-vs-rest": {"multiclass": "ovr", "schedule": "inverse_sqrt"},
}


def forbid_rebuilding(monkeypatch):
    def fail(*arguments):
        pytest.fail("the log was rebuilt")

    monkeypatch.setattr(Trainer, "_rebuild_history", fail)


def measure_peak_megabytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("variant", [name for name in RULES if name != "voted"])
def test_discarding_the_log_changes_no_result(variant, name, monkeypatch):
    X, y = IRIS.data[:, :2], IRIS.target
    settings = {"variant": variant, "rho": 0.0001, "max_epochs": 8} | SETTINGS[name]
    if RULES[variant].mode == "batch":
        settings["max_epochs"] = 40
    if variant == "kernel" and name != "falling rate":
        settings["kernel"] = "polynomial"
    expected = train(X, y, **settings)
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)

    with monkeypatch.context() as context:
        forbid_rebuilding(context)
        run = train(X, y, **settings)
        assert run.history.tail.first_step > 0
        assert (run.steps, run.epochs, run.stop) == (expected.steps, expected.epochs, expected.stop)
        assert run.w == pytest.approx(expected.w, rel=1e-12, abs=1e-18)
        assert run.w_errors == expected.w_errors
        model = pickle.loads(pickle.dumps(run.model))
        assert model.predict(X).tolist() == expected.model.predict(X).tolist()
        if run.plan.exact:
            assert np.abs(model.exact_w() - expected.model.exact_w()).max() < 1e-200

    run = pickle.loads(pickle.dumps(train(X, y, **settings)))
    assert run.errors.tolist() == expected.errors.tolist()
    assert run.history.log.tolist() == expected.history.log.tolist()
    assert run.answer_at(run.steps // 2).w.tolist() == expected.answer_at(run.steps // 2).w.tolist()


def test_cycle_is_checked_exactly_after_its_start_has_been_discarded(monkeypatch):
    X, y = [[170000000000000], [170000000000001]], [1, -1]
    settings = {"rho": 0.3, "w_init": [0.125, 0], "max_epochs": 200}
    expected = train(X, y, **settings)
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)
    forbid_rebuilding(monkeypatch)
    run = train(X, y, **settings)
    assert (run.stop, run.steps) == ("limit", expected.steps)


def test_diagnosis_of_a_long_run_needs_no_log(monkeypatch):
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)
    forbid_rebuilding(monkeypatch)
    model = Perceptron("adaline", 0.001, max_epochs=5).fit(*iris())
    assert diagnose(model.history_).separable is True


def test_later_changes_to_the_arguments_do_not_reach_a_rebuilt_log(monkeypatch):
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)
    order, weights = [5, 60, 120], np.resize([0.5, 2], 150)
    settings = {"multiclass": "ovr", "order": order, "sample_weight": weights, "max_epochs": 9}
    expected = train(IRIS.data, IRIS.target, **settings).weights
    run = train(IRIS.data, IRIS.target, **settings)
    order.reverse()
    weights[:] = 1
    assert run.weights.tolist() == expected.tolist()


@pytest.mark.parametrize("variant", ["adaline", "online", "averaged"])
@requires_numba
def test_memory_of_a_fit_does_not_grow_with_the_epochs(variant, monkeypatch):
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 4096)
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(2000, 3)).round(2), generator.integers(0, 2, 2000)

    def measure_fit(epoch_count):
        model = Perceptron(variant, 1e-4, max_epochs=epoch_count, stop_early=False)
        return measure_peak_megabytes(lambda: pickle.dumps(model.fit(X, y)))

    measure_fit(10)  # Compiles.
    assert measure_fit(100) < 1.2 * measure_fit(10)


def test_standardising_wide_data_builds_no_square_matrix():
    X, y = np.random.default_rng(0).normal(size=(40, 5000)).round(2), np.arange(40) % 2
    model = Perceptron(standardise=True)

    def fit_and_continue():
        model.fit(X, y).coef_ *= 2
        model.partial_fit(X, y)

    fit_and_continue()
    assert measure_peak_megabytes(fit_and_continue) < 15 * X.nbytes / 1e6


@pytest.mark.parametrize("multiclass", ["argmax", "ovr"])
def test_voted_fit_discards_its_log_and_rebuilds_it_to_predict(multiclass, monkeypatch):
    settings = {"multiclass": multiclass, "max_epochs": 20, "max_steps": 10**9}
    expected = Perceptron("voted", **settings).fit(IRIS.data, IRIS.target)
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)
    model = Perceptron("voted", **settings).fit(IRIS.data, IRIS.target)
    assert model.history_.history.tail.first_step > 0
    actual = model.decision_function(IRIS.data)
    assert actual.tolist() == expected.decision_function(IRIS.data).tolist()


def test_long_one_vs_rest_run_stops_at_max_steps(monkeypatch):
    settings = {"multiclass": "ovr", "max_epochs": 20, "max_steps": 40}
    expected = train(IRIS.data, IRIS.target, **settings)
    monkeypatch.setattr(step_log, "MAX_LOGGED_NUMBERS", 16)
    run = train(IRIS.data, IRIS.target, **settings)
    assert (run.steps, run.w.tolist()) == (40, expected.w.tolist())
