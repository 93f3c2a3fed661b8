"""Every case in cases/: published traces, and figures worked in exact arithmetic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from perce import analyse, train
from perce.learn.scaling import Scaling
from tests.samples import cases, iris

WORKED = cases("worked")


def worked(name):
    (case,) = (case for case in WORKED if name in case["name"])
    return case


def run_of(case, data=None, **settings):
    X, y = data or (case["X"], case["y"])
    return train(X, y, **{key: case[key] for key in ("variant", "rho", "w_init")} | settings)


@pytest.mark.parametrize("case", cases("iris"), ids=lambda case: "-".join(list(case.values())[:4]))
def test_every_iris_pair(case):
    X, y = iris(case["x"], case["y"], case["neg"], case["pos"])
    facts = analyse(X, y)
    assert facts.separable is case["separable"]
    assert facts.bound == pytest.approx(case["bound"], abs=0.006)

    run = train(X, y, "batch", max_epochs=100)
    assert (run.epochs, run.errors[-1]) == (case["batch"]["epochs"], case["batch"]["errors_of_w"])
    assert_allclose(run.w, case["batch"]["w"], atol=1e-8)
    if case["separable"]:
        run = train(X, y, "online", 0.1, [1, 1, 0])
        assert (run.steps, run.epochs) == (case["online"]["steps"], case["online"]["epochs"])
        assert_allclose(run.w, case["online"]["w"], atol=1e-9)


def test_li_hang_2_1():
    case = worked("Methods, example 2.1")
    run, facts = run_of(case), analyse(case["X"], case["y"])
    assert run.picked.tolist() == case["picked"]
    assert run.weights.tolist() == case["weights"]
    assert run.epochs == case["epochs"]
    assert run.errors_per_epoch.tolist() == case["errors_after_each_epoch"]
    assert_allclose(
        [facts.radius**2, facts.margin, facts.bound],
        [case["radius_squared"], case["margin"], case["bound"]],
        atol=1e-6,
    )


def test_li_hang_second_order():
    case = worked("second order")
    run = run_of(case, order=case["order"])
    assert (run.picked.tolist(), run.w.tolist()) == (case["order"], case["w"])
    assert run.stop == "converged"


def test_li_hang_2_2():
    case = worked("example 2.2")
    run = run_of(case)
    for name in ("gram", "alpha", "w"):
        assert getattr(run, name).tolist() == case[name]


def test_li_hang_averaged():
    case = worked("averaged")
    run = run_of(case)
    assert_allclose(run.w * 18, case["w_times_18"])
    assert run.w_errors == case["errors_of_w"]


def test_li_hang_batch():
    case = worked("batch with rho/t")
    run = run_of(case)
    assert run.epochs == case["epochs"]
    assert_allclose(run.w, case["w"], atol=1e-9)


def test_iris_notebook():
    case = worked("iris notebook")
    for expected, tolerance in ((case, 1e-12), (case["with_tolerance_0"], 0)):
        run = run_of(case, iris(), tolerance=tolerance)
        assert (run.steps, run.epochs) == (expected["steps"], expected["epochs"])
        assert_allclose(run.w, expected["w"])
    facts = analyse(*iris())
    assert_allclose([facts.radius**2, facts.margin], [case["radius_squared"], case["margin"]], 1e-5)


@pytest.mark.parametrize("variant", ["online", "dual"])
def test_iris_from_zero(variant):
    case = worked("from zero")
    for rho in case["rho"]:
        run = run_of(case, iris(), variant=variant, rho=rho)
        assert (run.steps, run.epochs) == (case["steps"], case["epochs"])
        assert_allclose(run.w / rho, case["w_over_rho"])


def test_iris_batch():
    case, (X, y) = worked("The same data, batch"), iris()
    run = run_of(case, (X, y), max_epochs=10_000)
    ending = {"epochs": run.epochs, "stop": run.stop, "errors_of_w": run.w_errors}
    assert ending == case["inverse_schedule"]
    run = run_of(case, (X, y), max_epochs=10_000, schedule="constant")
    assert run.epochs == case["constant_schedule"]["epochs"]
    run = run_of(case, (Scaling.standard(X).apply(X), y))
    assert run.epochs == case["inverse_schedule_standardised"]["epochs"]


def test_raschka():
    case = worked("Raschka")
    run = run_of(case, iris(y="petal_length"))
    assert run.updates_per_epoch.tolist() == case["updates_in_each_epoch"]
    assert run.errors_per_epoch.tolist() == case["errors_after_each_epoch"]
    assert_allclose(run.w, case["w"], atol=1e-9)


@pytest.mark.parametrize("gate", ["AND gate", "OR gate"])
@pytest.mark.parametrize("variant", ["online", "dual"])
def test_tie_rules_on_gates(gate, variant):
    case = next(case for case in WORKED if case["name"] == gate)
    for on_line, expected in case["on_line"].items():
        run = run_of(case, on_line=on_line, variant=variant)
        assert {"w": run.w.tolist(), "steps": run.steps} == expected
        assert run.errors[-1] == 0


def test_xor():
    case = worked("XOR")
    run = run_of(case)
    assert (run.stop, run.cycle_steps) == (case["stop"], case["cycle_steps"])
    assert analyse(case["X"], case["y"]).separable is case["separable"]
    assert np.array_equal(run.weights[-1], run.weights[0])
