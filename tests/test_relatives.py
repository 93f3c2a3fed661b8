"""Adaline, logistic regression, passive-aggressive and the voted perceptron."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import SGDClassifier

from perce import Perceptron, analyse, diagnose, sweep, train
from perce.learn.rules import RULES
from tests import reference
from tests.prerequisites import requires_numba
from tests.samples import IRIS, LI_HANG, XOR, iris, typed_decimals

LENGTHS = iris("sepal_length", "petal_length")
RELATIVES = [name for name, rule in RULES.items() if not rule.on_mistakes]


@pytest.mark.parametrize(
    ("variant", "rho", "epochs", "w"),
    [
        ("adaline", 0.01, 5, [-0.059292, 0.359162, -0.0702]),
        ("logistic", 0.01, 5, [-0.220152, 1.103891, -0.147613]),
        ("passive_aggressive", 1, 5, [-0.08518, 0.5039, -0.077283]),
        ("adaline_batch", 0.0001, 10, [-0.021247, 0.096501, -0.011747]),
    ],
)
def test_right_values(variant, rho, epochs, w):
    assert_allclose(train(*LENGTHS, variant, rho, max_epochs=epochs).w, w, atol=1e-6)


@pytest.mark.parametrize(
    ("standardise", "rho", "epochs", "critical", "losses", "stop"),
    [
        (False, 0.01, 10, 0.000493888, [50, 2232.17, 3477150], "diverged"),
        (False, 0.0001, 10, 0.000493888, [50, 48.0665, 46.7514], "limit"),
        (True, 0.01, 15, 0.0110347, [50, 33.8304, 23.1571], "limit"),
    ],
)
def test_raschkas_three_experiments(standardise, rho, epochs, critical, losses, stop):
    run = train(*LENGTHS, "adaline_batch", rho, standardise=standardise, max_epochs=epochs)
    assert (run.stop, run.steps) == (stop, epochs)
    assert_allclose(run.losses[:3], losses, rtol=1e-5)
    assert_allclose(analyse(run.rows.X, LENGTHS[1]).critical_rate, critical, rtol=1e-5)


@pytest.mark.parametrize(
    ("variant", "loss"), [("adaline", "squared_error"), ("logistic", "log_loss")]
)
@pytest.mark.parametrize("classes", [2, 4])
def test_they_equal_scikit_learns_sgd(variant, loss, classes):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X, y, weights = rng.normal(size=(40, 5)), np.arange(40) % classes, rng.uniform(0.5, 2, 40)
        peer = SGDClassifier(loss, penalty=None, learning_rate="constant", eta0=0.02, max_iter=6)
        peer.set_params(tol=None, shuffle=False).fit(X, y, sample_weight=weights)
        run = train(X, y, variant, 0.02, max_epochs=6, sample_weight=weights)
        assert_allclose(run.decision(X), peer.decision_function(X), atol=1e-9)


def test_batch_adaline_and_mira_equal_plain_loops():
    X, y = np.column_stack([IRIS.data, np.ones(150)]), IRIS.target
    W, targets = np.zeros((3, 5)), np.where(y == np.arange(3)[:, None], 1, -1)
    for t in range(1, 9):
        W += 1e-4 / t * (targets - W @ X.T) @ X
    run = train(IRIS.data, y, "adaline_batch", 1e-4, max_epochs=8, schedule="inverse")
    assert_allclose(
        [run.losses[-1], *run.w.ravel()], [((targets - W @ X.T) ** 2).sum() / 2, *W.ravel()]
    )

    start = W = np.random.default_rng(0).normal(size=(3, 5))
    for x, own in list(zip(X, y, strict=True)) * 3:
        s, rival = reference.lead(W, x, own)
        W = W + min(0.01, max(0, 1 - s) / (2 * x @ x)) * np.outer(
            np.eye(3)[own] - np.eye(3)[rival], x
        )
    run = train(IRIS.data, y, "passive_aggressive", 0.01, start, max_epochs=3)
    assert_allclose(run.w, W)
    assert_allclose(
        run.losses[-1],
        sum(max(0, 1 - reference.lead(W, *row)[0]) for row in zip(X, y, strict=True)),
    )


def test_the_vote_equals_a_count_in_exact_arithmetic():
    for seed in range(60):
        X, y = typed_decimals(seed)
        run = train(X, y, "voted", 0.1, max_epochs=5)
        history = reference.primal(X, y, [0] * len(run.w), 0.1, run.epochs)[0]
        in_place = np.searchsorted(run.history.visits(), np.arange(run.epochs * len(y)), "right")
        sides = np.array(
            [[np.sign(reference.dot(w, x)) for x in reference.appended(X)] for w in history]
        )
        votes = sides[in_place].sum(axis=0)
        assert run.decision(X).tolist() == votes.tolist(), seed
        assert run.w_errors == (votes * y <= 0).sum()
        assert pickle.loads(pickle.dumps(run.model)).scores(X).tolist() == votes.tolist()


def test_with_many_classes_each_set_of_weights_votes_for_its_winner():
    for seed in range(12):
        X, y = np.random.default_rng(seed).integers(-4, 5, (9, 2)) / 10, np.arange(9) % 3
        run = train(X, y, "voted", 0.1, max_epochs=4, on_line=["mistake", "first"][seed % 2])
        votes = np.zeros((len(y), len(run.classes) + 1))
        for step in np.searchsorted(run.history.visits(), np.arange(run.epochs * len(y)), "right"):
            votes[np.arange(len(y)), run.model_at(int(step)).winners(X)] += 1
        assert run.decision(X).tolist() == votes[:, :-1].tolist(), seed
    model = Perceptron("voted").fit(*LI_HANG)
    assert (hasattr(model, "coef_"), model.predict([[9, 9]]).tolist()) == (False, [1])


@pytest.mark.parametrize("variant", RELATIVES)
def test_no_rate_and_no_units_give_an_exception_or_a_nan(variant):
    for rho in (1e-12, 0.05, 3, 1e6, 1e300):
        for scale in (1e-9, 1, 1e12, 1e100):
            for y in (IRIS.target, IRIS.target == 1):
                with warnings.catch_warnings(action="error"):
                    run = train(IRIS.data[::7] * scale, y[::7], variant, rho, max_epochs=40)
                    figures = [run.weights, run.losses, run.errors, run.decision(IRIS.data * scale)]
                    assert all(np.isfinite(figure).all() for figure in figures), (rho, scale)
                    assert "nan" not in str(diagnose(run))


@requires_numba
def test_the_critical_rate_divides_settling_from_diverging():
    for seed in range(20):
        X, y = typed_decimals(seed)
        rates = analyse(X, y).critical_rate * np.array([1e-9, 0.6, 1.001, 1.5])
        swept = sweep(
            X, y, rates, variant="adaline_batch", max_epochs=20_000, w_init=np.ones(len(X[0]) + 1)
        )
        assert swept.stop[[0, 2, 3]].tolist() == ["limit", "diverged", "diverged"], seed
        rows = np.column_stack([X, np.ones(len(y))])
        best = np.linalg.lstsq(rows, y)[0]
        assert_allclose(swept.loss[1], ((rows @ best - y) ** 2).sum() / 2, atol=1e-3)


@pytest.mark.parametrize(
    ("data", "variant", "settings", "stop", "words"),
    [
        (
            LENGTHS,
            "adaline_batch",
            {"rho": 0.01},
            "diverged",
            "0.01 is above the critical rate, 0.000494",
        ),
        (LENGTHS, "adaline_batch", {"rho": 0.01}, "diverged", "lifts that limit to 0.011."),
        (LENGTHS, "adaline_batch", {"rho": 1e-6}, "limit", "far below the critical rate"),
        (LENGTHS, "adaline", {"rho": 0.1}, "diverged", "2/‖x‖² for the longest point"),
        (LENGTHS, "adaline", {"rho": 0.01, "standardise": True}, "settled", "Settled after"),
        (LENGTHS, "adaline", {"rho": 0.001, "order": "shuffled"}, "limit", "never come to rest"),
        (LENGTHS, "adaline", {"rho": 0.01, "stop_early": False}, "limit", "after 1,000 epochs"),
        (LENGTHS, "logistic", {}, "limit", "has no minimum"),
        (
            iris("petal_length", "petal_width"),
            "adaline",
            {"rho": 0.1},
            "settled",
            "at ρ = 0.01 the loss is",
        ),
        (
            LENGTHS,
            "adaline_batch",
            {"rho": 0.0004941, "max_epochs": 100},
            "diverged",
            "Diverging slowly",
        ),
        (XOR, "adaline_batch", {"rho": 0.1}, "settled", "with 4 errors; the loss is 2."),
        (
            ([[0], [1], [2], [3], [40]], [0, 0, 1, 1, 1]),
            "adaline_batch",
            {"rho": 0.1, "standardise": True},
            "settled",
            "not its errors",
        ),
        (([[1], [-1]], [1, 0]), "passive_aggressive", {}, "converged", "Converged in 2 steps"),
    ],
)
def test_the_diagnosis_gives_the_cause(data, variant, settings, stop, words):
    run = train(*data, variant, **settings)
    assert (run.stop, diagnose(run).kind) == (stop, stop)
    assert words in str(diagnose(run))


def test_a_diverged_batch_run_has_an_epoch_for_each_step():
    run = train(*LENGTHS, "adaline_batch", 0.01)
    assert run.epochs == run.steps < 30


@pytest.mark.parametrize("y", [IRIS.target == 0, IRIS.target])
def test_logistic_gives_scikit_learns_probabilities(y):
    peer = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.01, max_iter=3)
    peer.set_params(tol=None, shuffle=False).fit(IRIS.data, y)
    ours = Perceptron("logistic", 0.01, max_epochs=3, stop_early=False).fit(IRIS.data, y)
    assert_allclose(ours.predict_proba(IRIS.data), peer.predict_proba(IRIS.data))


def test_those_without_an_argmax_form_go_one_against_the_rest():
    assert train(IRIS.data, IRIS.target, "logistic", max_epochs=1).multiclass == "ovr"
    with pytest.raises(ValueError, match="no argmax form"):
        train(IRIS.data, IRIS.target, "adaline", multiclass="argmax")
