"""What a finished run can be asked."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from perce import diagnose, train
from perce.learn.rules import RULES
from perce.learn.settings import Settings
from tests.samples import LI_HANG, PERCEPTRONS, XOR, iris

PETALS = iris("petal_length", "petal_width", "versicolor", "virginica")


@pytest.mark.parametrize("variant", RULES)
def test_every_step_is_the_end_of_a_shorter_run(variant):
    X, y = PETALS
    settings = {"standardise": True, "max_epochs": 40, "schedule": "inverse_sqrt"}
    settings |= {} if variant in PERCEPTRONS else {"rho": 0.005}
    run, scaled = train(X, y, variant, **settings), (X - X.mean(axis=0)) / X.std(axis=0)
    for step in (1, 2, 7, 30):
        short = train(scaled, y, variant, max_steps=step, **settings | {"standardise": False})
        assert_allclose(run.weights[step], short.weights[-1], atol=1e-9)
        assert_allclose(
            run.model_at(step).scores(X), short.model_at(step).scores(scaled), atol=1e-9
        )
        if variant not in ("averaged", "voted"):  # Their answers go on until the next step.
            assert_allclose(run.answer_at(step).scores(X), short.decision(scaled), atol=1e-9)
    assert_allclose(
        run.decision(X),
        train(scaled, y, variant, **settings | {"standardise": False}).decision(scaled),
        atol=1e-9,
    )


def test_scores_are_measured_from_the_line_and_not_from_the_margin():
    run = train([[2, 0], [-2, 0]], [1, -1], "margin", w_init=[1, 0, 0])
    assert run.decision([[1, 5], [0, 5], [1e-9, 0]]).tolist() == [1, 0, 1e-9]


def test_the_mean_before_any_visit_is_the_start():
    assert train(*LI_HANG, "averaged", w_init=[1, 2, 0], max_epochs=0).w.tolist() == [1, 2, 0]


def test_errors_at_takes_steps_in_any_order():
    asked = [7, 0, -1, -8, 4, 4]
    assert train(*LI_HANG).errors_at(asked).tolist() == train(*LI_HANG).errors[asked].tolist()
    assert train(*LI_HANG).errors_at([]).tolist() == []


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda run: run.errors_at([8]), "steps must be from 0 to 7"),
        (lambda run: run.errors_at([-9]), "steps must be from 0 to 7"),
        (lambda run: run.model_at(8), "step must be a whole number, from 0 to 7"),
        (lambda run: run.decision([[1, 2, 3]]), "X must have 2 features, got 3"),
        (lambda run: run.decision([[1, np.nan]]), "X holds NaN"),
        (lambda run: run.decision([[1e308, 1e308]]), "the scores overflow"),
    ],
)
def test_a_bad_question_names_its_cause(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(train(*LI_HANG))


def test_the_frames_first_line_is_the_start():
    frame = train(*XOR, "kernel").to_frame(errors=False)
    assert (frame.index.name, list(frame)) == ("step", ["epoch", "row", "rate", "b"])
    assert (frame["epoch"][0], frame["row"].isna().tolist()[:2]) == (0, [True, False])
    assert frame["b"].tolist()[:3] == [0, -1, 0]


SAME_SPOT = [[1, 1], [1, 1]], [1, -1]
WIDE = {"variant": "kernel", "gamma": 0.001}


@pytest.mark.parametrize(
    ("data", "settings", "sentence", "separable"),
    [
        (
            SAME_SPOT,
            {"variant": "kernel"},
            "Caught in a cycle of 2 steps: no boundary can separate",
            None,
        ),
        (XOR, {"variant": "kernel"}, "Converged in 4 steps (2 epochs).", None),
        (
            XOR,
            WIDE | {"max_steps": 2},
            "The limit came first: stopped after 2 steps with 2 errors.",
            None,
        ),
        (
            iris(),
            {"variant": "kernel", "gamma": 1e-6, "schedule": "inverse", "max_epochs": 4},
            "The rate became too small: after 4 epochs it is only 0.25,",
            None,
        ),
        (([[0], [1], [2]], [1, -1, 1]), {}, ": no threshold can separate these points.", False),
        (XOR, {"variant": "batch"}, "cannot move: no line can separate these points.", False),
        (XOR, {"variant": "pocket", "max_steps": 3}, "3 steps with 2 errors in the pocket.", False),
        (XOR, {"variant": "averaged", "max_steps": 3}, "errors for the averaged weights.", False),
        (
            ([[1], [-1]], [1, -1]),
            {"variant": "margin", "margin": 50, "max_epochs": 2},
            "0 errors, but points inside the margin.",
            True,
        ),
    ],
)
def test_each_sentence_of_the_diagnosis(data, settings, sentence, separable):
    diagnosis = diagnose(train(*data, **settings))
    assert sentence in diagnosis.sentence
    assert diagnosis.separable is separable


def test_the_documented_defaults():
    plan, kernel = Settings().plan, Settings(variant="kernel", kernel="polynomial").kernel
    assert (plan.rho, plan.max_epochs, plan.seed, plan.margin) == (1, 1000, 0, 0)
    assert (kernel.degree, Settings(variant="kernel").kernel.gamma) == (2, 1)


def test_a_list_comes_first_and_then_the_rows_that_it_leaves_out():
    assert Settings(order=[2, 0, 2]).visiting_order(4).tolist() == [2, 0, 2, 1, 3]
    for order in ([-1], [4], [0.5], [[0]], []):
        with pytest.raises(ValueError, match="from 0 to 3"):
            Settings(order=order).visiting_order(4)


def test_a_cycle_is_reported_only_where_it_would_go_on():
    stops = [
        train(*XOR, variant, schedule="constant", order="shuffled").stop
        for variant in ("online", "batch")
    ]
    assert (stops, train(*LI_HANG).cycle_steps) == (["limit", "cycle"], 0)


def test_a_mean_cut_short_counts_the_visits_that_were_made():
    # The weights after the first three visits are (3, 3, 1), the same, and (2, 2, 0).
    assert_allclose(train(*LI_HANG, "averaged", max_steps=2).w * 3, [8, 8, 2])
