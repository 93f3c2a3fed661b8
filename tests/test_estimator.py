import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perce import Perceptron
from perce.learn.rules import RULES
from tests.samples import IRIS, LI_HANG, iris

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
# scikit-learn's own Perceptron is excused from this too: the order of the rows matters.
ORDER_MATTERS = {"check_sample_weight_equivalence_on_dense_data": "a weight is not a repeat"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("variant", RULES)
def test_scikit_learns_own_checks(variant):
    scaled = {"rho": 0.001, "standardise": True} if variant.startswith("adaline") else {}
    results = check_estimator(
        Perceptron(variant, max_epochs=200, **scaled),
        expected_failed_checks=ORDER_MATTERS,
        on_fail=None,
    )
    assert [result["exception"] for result in results if result["status"] == "failed"] == []


def test_fitted_attributes():
    model = Perceptron().fit(LI_HANG[0], ["yes", "yes", "no"])
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[1, 1]], [-3])
    assert model.history_.steps == 7
    assert model.decision_function([[3, 3], [1.4, 1.6]]).tolist() == [3, 0]
    assert model.predict([[3, 3], [0, 0]]).tolist() == ["yes", "no"]


@pytest.mark.parametrize(("on_line", "label"), [("mistake", 0), ("negative", 0), ("positive", 1)])
def test_predict_follows_the_tie_rule(on_line, label):
    model = Perceptron(w_init=[1, 0, 0], on_line=on_line).fit([[1, 0], [-1, 0]], [1, 0])
    assert model.predict([[0, 5]]).tolist() == [label]


@pytest.mark.parametrize("variant", ["online", "batch", "averaged", "pocket", "logistic"])
def test_a_pickle_is_small_and_holds_no_rows(variant):
    X = np.random.default_rng(0).normal(size=(2000, 20)).round(2)
    y = X[:, 0] + X[:, 1] ** 2 > 1
    model = Perceptron(variant, max_epochs=5).fit(X, y)
    stored = pickle.dumps(model)
    assert len(stored) < 10_000
    assert np.array_equal(pickle.loads(stored).decision_function(X), model.decision_function(X))
    assert (model.history_.epochs, hasattr(pickle.loads(stored), "history_")) == (5, False)
    assert pickle.loads(pickle.dumps(model.history_)).errors_at([1]) == model.history_.errors_at(
        [1]
    )


def test_coefficients_are_in_the_units_of_x_when_standardising():
    X, y = iris()
    model = Perceptron(standardise=True).fit(X, y)
    assert np.allclose(X @ model.coef_[0] + model.intercept_, model.decision_function(X))


def test_in_a_pipeline_a_search_and_one_against_the_rest():
    grid = {"perceptron__variant": ["online", "batch"], "perceptron__rho": [0.1, 1]}
    search = GridSearchCV(make_pipeline(StandardScaler(), Perceptron()), grid)
    assert search.fit(*iris("petal_length", "petal_width")).best_score_ == 1
    model = OneVsRestClassifier(Perceptron("kernel")).fit(IRIS.data, IRIS.target)
    assert model.score(IRIS.data, IRIS.target) == 1


WEIGHTS = np.random.default_rng(0).integers(0, 4, 150) / 2


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("bias", [True, False])
def test_one_against_the_rest_equals_scikit_learn_under_the_documented_names(bias, weights):
    X = np.random.default_rng(1).normal(IRIS.data, 0.01)
    ours = Perceptron(rho=0.5, multiclass="ovr", bias=bias, max_epochs=7, stop_early=False)
    theirs = linear_model.Perceptron(
        eta0=0.5, fit_intercept=bias, max_iter=7, tol=None, shuffle=False
    )
    for model in (ours, theirs):
        model.fit(X, IRIS.target_names[IRIS.target], sample_weight=weights)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-9)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize("variant", ["online", "batch", "kernel"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_weight_of_two_doubles_each_update(variant, classes):
    X, y = IRIS.data[: 50 * classes], IRIS.target[: 50 * classes]
    weighted = Perceptron(variant, max_epochs=5).fit(X, y, sample_weight=np.full(len(y), 2))
    doubled = Perceptron(variant, rho=2, max_epochs=5).fit(X, y)
    assert_allclose(weighted.decision_function(X), doubled.decision_function(X), atol=1e-9)


@pytest.mark.parametrize("weights", [[1, -1, 1], [1, 1], [0, 0, 0], [1, np.nan, 1]])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        Perceptron().fit(*LI_HANG, sample_weight=weights)


@pytest.mark.parametrize("variant", ["online", "batch", "averaged", "margin", "dual"])
@pytest.mark.parametrize(
    "more", [{}, {"standardise": True, "schedule": "inverse"}, {"multiclass": "ovr"}]
)
def test_partial_fit_goes_on_where_it_stopped(variant, more):
    X, y = IRIS.data, IRIS.target
    whole = Perceptron(variant, max_epochs=6, stop_early=False, **more).fit(X, y)
    parts = Perceptron(variant, max_epochs=2, stop_early=False, **more).fit(X, y)
    fresh = Perceptron(variant, **more)
    for epoch in range(6):
        fresh = pickle.loads(pickle.dumps(fresh.partial_fit(X, y, classes=[0, 1, 2])))
        parts = parts.partial_fit(X, y) if epoch > 1 else parts
    assert_allclose(fresh.coef_, whole.coef_, atol=1e-9)
    assert_allclose(parts.intercept_, whole.intercept_, atol=1e-9)


def test_partial_fit_takes_one_row_at_a_time_and_checks_its_classes():
    model, names = Perceptron(), ["yes", "yes", "no"]
    with pytest.raises(ValueError, match="classes must be passed"):
        model.partial_fit(LI_HANG[0], names)
    for k in range(18):
        model.partial_fit([LI_HANG[0][k % 3]], [names[k % 3]], classes=["no", "yes"])
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[1, 1]], [-3])
    with pytest.raises(ValueError, match="not among the classes"):
        model.partial_fit([[0, 0]], ["maybe"])
    with pytest.raises(ValueError, match="classes must stay"):
        model.partial_fit([[0, 0]], ["no"], classes=["no", "maybe"])
    assert not hasattr(Perceptron("kernel"), "partial_fit")


def test_the_pocket_of_partial_fit_never_gets_worse_on_the_same_rows():
    X, y = iris(neg="versicolor", pos="virginica")
    model = Perceptron("pocket", order="shuffled")
    scores = [model.partial_fit(X, y, classes=[-1, 1]).score(X, y) for _ in range(20)]
    assert scores == sorted(scores)
    assert scores[-1] > scores[0]


@pytest.mark.parametrize("standardise", [False, True])
def test_predictions_and_further_learning_follow_assigned_weights(standardise):
    model = Perceptron(standardise=standardise).fit(*LI_HANG)
    model.coef_, model.intercept_ = np.array([[-1.0, 0.0]]), np.array([2.0])
    assert model.decision_function([[3, 3], [1, 1]]).tolist() == [-1, 1]
    model.coef_ *= -1
    model.intercept_[0] = -2
    assert model.predict([[3, 0], [1, 9]]).tolist() == [1, -1]
    assert_allclose(model.partial_fit(*LI_HANG).coef_, [[1, 0]], atol=1e-12)

    by_hand = Perceptron()
    by_hand.classes_, by_hand.coef_, by_hand.intercept_ = ["a", "b", "c"], np.eye(3), [0, 0, 0.5]
    assert by_hand.predict([[1, 0, 0], [0, 0.4, 0]]).tolist() == ["a", "c"]
    by_hand.coef_ = np.eye(2)
    with pytest.raises(ValueError, match="coef_ and intercept_ must have 3"):
        by_hand.predict([[1, 0]])


def test_only_a_run_that_was_meant_to_converge_warns():
    with pytest.warns(ConvergenceWarning, match="after 3 epochs"):
        Perceptron(max_epochs=3).fit(*LI_HANG)
    with warnings.catch_warnings(action="error"):
        Perceptron().fit(*LI_HANG)
        Perceptron(max_epochs=3, stop_early=False).fit(*LI_HANG)
