"""No bias, a lone class, all the epochs, and lifted features."""

from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from perce import analyse, diagnose, sweep, train
from perce.learn.rules import RULES
from tests import reference
from tests.samples import AND, IRIS, LI_HANG, XOR, in_any_units, typed_decimals


@pytest.mark.parametrize("variant", ["online", "batch"])
def test_no_bias_equals_exact_arithmetic(variant, monkeypatch):
    monkeypatch.setattr(reference, "appended", lambda X: [[*map(reference.exact, x), 0] for x in X])
    for seed in range(200):
        X, y, settings = in_any_units(seed)
        settings["w_init"][-1] = 0
        run = train(X, y, variant, bias=False, schedule="constant", max_epochs=8, **settings)
        if not all(map(any, X)):  # A row at the origin makes a step that changes nothing.
            continue
        rule = {"on_line": settings["on_line"], "batch": variant == "batch"}
        history = reference.primal(X, y, settings["w_init"], settings["rho"], run.epochs, **rule)[0]
        assert run.weights.tolist() == np.array(history, float).tolist(), seed
        errors = [reference.errors(X, y, w, settings["on_line"]) for w in history]
        assert run.errors.tolist() == errors, seed


@pytest.mark.parametrize("variant", RULES)
def test_without_a_bias_it_stays_zero(variant):
    for y in (IRIS.target == 0, IRIS.target):
        run = train(IRIS.data, y, variant, bias=False, max_epochs=4)
        assert not run.weights[..., -1].any()
        assert run.w[..., :-1].any()


def test_separability_and_the_bound_are_then_about_lines_through_the_origin():
    facts = analyse([[-1, -1], [1, 0], [-1, 1.5]], [1, -1, 1], bias=False)
    assert_allclose(
        [facts.radius**2, facts.margin, *facts.direction], [3.25, 1, -1, 0, 0], atol=1e-12
    )
    assert facts.widest[-1] == 0
    assert analyse(*LI_HANG).separable
    assert not analyse(*LI_HANG, bias=False).separable
    assert not analyse([[0, 0], [1, 1]], [0, 1], bias=False).separable
    assert "no line through the origin" in str(diagnose(train(*LI_HANG, bias=False))).lower()


def test_a_start_may_leave_out_the_bias_but_not_set_it():
    assert train([[1, 0]], [1], w_init=[1, 2], bias=False).w.tolist() == [1, 2, 0]
    with pytest.raises(ValueError, match="must be 0"):
        train(*AND, w_init=[1, 1, 1], bias=False)


@pytest.mark.parametrize(
    ("label", "sign"), [(1, 1), (True, 1), (1.0, 1), (0, -1), (-1, -1), (False, -1)]
)
@pytest.mark.parametrize("variant", ["online", "batch", "pocket"])
def test_a_lone_class(label, sign, variant):
    run = train([[0, 2]], [label], variant)
    assert (run.w.tolist(), run.stop) == ([0, 2 * sign, sign], "converged")
    assert (run.predict([[0, 2], [0, -2]]) == label).tolist() == [True, False]
    assert analyse([[0, 2]], [label]).bound == pytest.approx(1)


def test_all_the_epochs_are_run_even_after_convergence_or_a_cycle():
    run = train(*LI_HANG, max_epochs=10, stop_early=False)
    assert (run.stop, run.updates_per_epoch.tolist()) == (
        "converged",
        [2, 1, 1, 2, 1, 0, 0, 0, 0, 0],
    )
    assert "(6 epochs), and went on to epoch 10" in str(diagnose(run))
    run = train(*XOR, max_epochs=50, stop_early=False)
    assert (run.stop, run.epochs, run.steps) == ("limit", 50, 200)
    assert sweep(*LI_HANG, [1], max_epochs=10, stop_early=False).epochs.tolist() == [10]


def test_lifted_runs_equal_exact_arithmetic_on_the_added_features():
    for seed in range(60):
        X, y = typed_decimals(seed)
        X = [[x[0], x[-1] * 3 // 0.1 / 10] for x in X]
        exact = [[Fraction(str(value)) for value in x] for x in X]
        added = [[a, b, a * b, a * a + b * b] for a, b in exact]
        run = train(X, y, rho=0.1, lift=["radius", "product"], max_epochs=8)
        history = reference.primal(added, y, [0] * 5, 0.1, run.epochs)[0]
        assert run.weights.tolist() == np.array(history, float).tolist(), seed
        assert (run.model.sides(X) != y).sum() == reference.errors(added, y, history[-1])


def test_what_lifting_can_and_cannot_do():
    assert train(*XOR, lift="product").predict(XOR[0]).tolist() == XOR[1]
    assert "no curve of this kind" in str(diagnose(train(*XOR, lift="squares")))
    with pytest.raises(ValueError, match="lift needs two features"):
        train(IRIS.data, IRIS.target, lift="product")
    with pytest.raises(ValueError, match="lift applies only"):
        train(*XOR, "kernel", lift="product")


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("variant", ["pocket", "kernel"])
def test_plot_rings_the_errors_and_puts_no_point_on_the_wrong_side(features, classes, variant):
    rows = slice(150 - 50 * classes, None)
    run = train(IRIS.data[rows, :features], IRIS.target[rows], variant, max_epochs=3)
    axes = run.plot(step=4, ax=Figure().add_subplot())
    assert len(axes.lines[-1].get_xdata()) == run.errors[4] > 0
    assert axes.get_title("left").endswith(f"{run.errors[4]} errors")
    assert sum(len(line.get_xdata()) for line in axes.lines[:classes]) == 50 * classes
    if features == 4 and classes == 3:
        assert sum((line.get_xdata() <= 0).sum() for line in axes.lines[:3]) == run.errors[4]
    assert f": {run.w_errors} error" in run.plot(ax=Figure().add_subplot()).get_title("left")
