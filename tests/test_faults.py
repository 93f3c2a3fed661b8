"""The ways in which perceptron programs go wrong. The drawing faults are in browser/."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from perce import diagnose, perce, perce_fast, sweep, train
from perce.learn.rules import RULES
from tests.samples import AND, LI_HANG, XOR, iris

X, Y = LI_HANG
PAIR = [[1, 0], [-1, 0]], [1, -1]


def test_a_point_on_the_line_is_a_mistake():
    run = train(X, Y)
    assert (run.steps, run.epochs, run.w.tolist()) == (7, 6, [1, 1, -3])


@pytest.mark.parametrize(
    "y",
    [
        [1, 1, 0],
        [2, 2, 1],
        [True, True, False],
        np.array([1, 1, 0], np.uint8),
        ["yes", "yes", "no"],
        [[1], [1], [-1]],
        pd.Series([1, 1, -1], index=[2, 1, 0]),
        pd.Series(["b", "b", "a"], dtype="category"),
    ],
)
@pytest.mark.parametrize("rows", [X, pd.DataFrame(X), np.asfortranarray(X, np.float32)])
def test_any_two_labels_in_any_container(rows, y):
    assert train(rows, y).w.tolist() == [1, 1, -3]


@pytest.mark.parametrize("w", [[1, 1, 0], np.array([[1, 1, 0]]), np.float32([1, 1, 0])])
def test_any_shape_or_type_of_start(w):
    assert train(X, Y, w_init=w).w.tolist() == train(X, Y, w_init=[1.0, 1.0, 0.0]).w.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [2, 2, 2]}, "1 class, 2"),
        ({"y": ["a", "a", "a"]}, "1 class, a"),
        ({"X": np.empty((0, 2)), "y": []}, "no rows"),
        ({"X": [[1, 2], [np.nan, 1], [0, 0]]}, "X holds NaN in row 1"),
        ({"X": [[1, 2], [3, 1], [0, np.inf]]}, "X holds infinity in row 2"),
        ({"X": [[1, 2], [3], [0, 1]]}, "X must be"),
        ({"X": [["a", "b"]] * 3}, "X must be"),
        ({"X": [1, 2, 3]}, r"\(rows, features\)"),
        ({"X": np.array(X) * 1j}, "complex"),
        ({"X": np.array(X) * 1e200}, "overflow"),
        ({"y": [1, np.nan, -1]}, "y holds NaN in row 1"),
        ({"y": ["a", None, "b"]}, "missing"),
        ({"y": [1, -1]}, "y must hold 3 labels"),
        ({"rho": np.nan}, "rho must be"),
        ({"rho": np.inf}, "rho must be"),
        ({"rho": 0}, "greater than 0"),
        ({"rho": "1"}, "rho must be"),
        ({"rho": 9e307}, "overflow"),
        ({"w_init": [0, 0]}, "w_init must hold 3"),
        ({"w_init": [0, np.nan, 0]}, "w_init holds NaN"),
        ({"w_init": [1e308, -1e308, 0]}, "overflow"),
        ({"schedule": "fast"}, "schedule must be one of"),
        ({"order": "backwards"}, "order must be one of"),
        ({"order": [0, 3]}, "order"),
        ({"on_line": 1}, "on_line must be"),
        ({"tolerance": -1}, "tolerance must be"),
        ({"max_epochs": -1}, "max_epochs must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"margin": 1}, "margin applies only"),
        ({"speed": 1}, "no setting called speed"),
    ],
)
@pytest.mark.parametrize("variant", ["batch", "online", "dual"])
def test_bad_arguments_name_their_cause(arguments, message, variant):
    with pytest.raises(ValueError, match=message):
        train(**{"X": X, "y": Y, "variant": variant} | arguments)


def test_limits_of_the_gram_matrix_and_of_sweep():
    with pytest.raises(ValueError, match="at most 3,000 rows"):
        train(np.zeros((3001, 2)), np.arange(3001) % 2, "kernel")
    with pytest.raises(ValueError, match="overflow"):
        train(np.array(X) * 1e100, Y, "kernel", kernel="polynomial")
    with pytest.raises(ValueError, match="rhos"):
        sweep(X, Y, [1, 0])


@pytest.mark.parametrize("variant", RULES)
def test_inputs_are_never_changed_and_never_read_again(variant):
    rows, y, start = np.array(X, float), np.array(Y, float), np.zeros(3)
    run = train(rows, y, variant, w_init=start)
    assert (rows.tolist(), y.tolist(), start.tolist()) == (X, Y, [0, 0, 0])
    rows[:], y[:], start[:] = 9, 1, 9
    assert run.errors.tolist() == train(X, Y, variant).errors.tolist()


def test_the_lab_functions():
    w, iterations, errors = perce(*PAIR, [0, 0, 0], 1, max_iter=1)
    assert (w.tolist(), iterations, errors) == ([2, 0, 0], 1, 0)
    w, iterations, errors = perce(X, Y, [1, 1, 0], 1, max_iter=0)
    assert (w.tolist(), iterations, errors) == ([1, 1, 0], 0, 1)
    assert perce(X, Y, np.zeros(3), 1)[1:] == (84, 0)
    assert perce(*XOR, np.zeros(3), 1)[1:] == (1000, 4)
    assert perce_fast(*iris(), np.zeros(3), 1)[1:] == (10_000, 2)


def test_a_tie_does_not_depend_on_the_machine():
    w, iterations, _ = perce([[-0.1, 1.0], [-1.1, -0.3], [-0.2, -0.9]], [1, -1, 1], [0, 0, 0], 1)
    assert iterations == 4
    assert_allclose(w, [1.28333, 0.25, 0.83333], atol=1e-5)


def test_and_gate_takes_18_steps_at_any_rate():
    assert sweep(*AND, [0.01, 0.1, 1]).steps.tolist() == [18, 18, 18]


def test_updates_and_errors_are_named_apart():
    run = train(*iris(y="petal_length"))
    assert (run.updates_per_epoch[0], run.errors_per_epoch[0]) == (2, 50)


def test_a_start_that_swallows_the_updates_is_no_cycle():
    assert train(X, Y, rho=1e-3, w_init=[1e20, 1e20, 1e20]).stop == "limit"


PETALS = iris("petal_length", "petal_width", "versicolor", "virginica")


@pytest.mark.parametrize(
    ("data", "settings", "kind", "words"),
    [
        (iris(), {}, "converged", "Converged in 1,518 steps (701 epochs)."),
        (iris(), {"variant": "batch", "max_epochs": 10_000}, "decayed", "Separable, but the rate"),
        (iris(), {"max_epochs": 50}, "limit", "Separable, but the limit came first"),
        (iris(), {"max_steps": 9}, "limit", "after 9 steps"),
        (LI_HANG, {"variant": "batch", "max_epochs": 20}, "limit", "the limit came first"),
        (LI_HANG, {"max_epochs": 5}, "limit", "0 errors, before an epoch without mistakes"),
        (LI_HANG, {"max_epochs": 0}, "limit", "after 0 epochs with 3 errors"),
        (LI_HANG, {"variant": "averaged"}, "converged", "averaged weights make 1 error."),
        (LI_HANG, {"variant": "margin", "margin": 1e4}, "limit", "limit came first"),
        (XOR, {}, "cycle", "cycle of 4 steps: no line can separate"),
        (XOR, {"variant": "batch"}, "cancelled", "The mistakes cancel"),
        (XOR, {"variant": "kernel"}, "converged", "Converged"),
        (PETALS, {"max_epochs": 100}, "inseparable", "No line can separate"),
        (PETALS, {"variant": "kernel", "max_epochs": 5}, "inseparable", "at the same place"),
    ],
)
def test_every_stop_has_a_true_reason(data, settings, kind, words):
    diagnosis = diagnose(train(*data, **settings))
    assert diagnosis.kind == kind
    assert words in diagnosis.sentence


def test_a_run_describes_itself():
    run = train(X, Y)
    assert "stop='converged', steps=7, epochs=6, errors=0" in repr(run)
    frame = run.to_frame()
    assert frame.loc[4].tolist() == [3, 2, 1, 0, 0, -2, 2]
    assert list(frame) == ["epoch", "row", "rate", "w1", "w2", "b", "errors"]


def test_importing_the_library_loads_no_heavy_package():
    script = "import perce, sys; print({'streamlit', 'plotly', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
