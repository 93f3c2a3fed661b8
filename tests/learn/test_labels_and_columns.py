"""Labels that are not classes are refused, and a data frame's columns are matched by name."""

import pickle

import numpy as np
import pandas as pd
import pytest

from perce import Perceptron, playground, train
from tests.samples import FEATURES, IRIS

FRAME = pd.DataFrame(IRIS.data, columns=FEATURES)
REVERSED_FRAME = FRAME[FEATURES[::-1]]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", np.nan, "b"], "y has a missing label, nan, in row 1"),
        (["a", "b", None], "y has a missing label, None, in row 2"),
        (pd.Series(["a", None, "b"]), "y has a missing label, nan, in row 1"),
        (pd.Series(["a", None, "b"], dtype="string"), "y has a missing label, <NA>, in row 1"),
        (pd.Categorical(["a", None, "b"]), "y has a missing label, nan, in row 1"),
        ([1, "1", 2], "y mixes labels of different types, such as 2 and '1'"),
        (np.array([1, "1", 2], object), "y mixes labels"),
        ([b"a", "a", "b"], "y mixes labels"),
        ([0.5, 1, 4, 5, 6, 9], "continuous"),
        (np.array([0.5, 1, 4], object), "continuous|Unknown label type"),
    ],
    ids=str,
)
@pytest.mark.parametrize("fit", [train, Perceptron().fit], ids=["train", "estimator"])
def test_labels_that_are_not_classes_are_refused_by_name(fit, y, message):
    with pytest.raises(ValueError, match=message):
        fit(np.c_[: len(y)], y)


def test_masked_and_declared_labels_are_checked_too():
    with pytest.raises(ValueError, match="y has a missing label"):
        train([[0], [1], [2]], np.ma.array([0, 1, 1], mask=[0, 0, 1]))
    with pytest.raises(ValueError, match="classes mixes labels"):
        train([[0], [1]], ["1", "2"], classes=[1, "2"])


@pytest.mark.parametrize(
    ("y", "classes"),
    [([-0.5, 0.5, 0.5], None), ([1.0, 2.0, 3.0], None), ([0.5, 1.5, 2.5], [0.5, 1.5, 2.5])],
)
def test_two_values_integers_and_declared_classes_are_labels(y, classes):
    assert train([[0], [1], [2]], y, classes=classes).predict([[0], [1], [2]]).tolist() == y


@pytest.mark.parametrize("variant", ["online", "voted", "kernel"])
def test_history_of_the_estimator_matches_columns_by_name(variant):
    model = Perceptron(variant, max_epochs=20, stop_early=False)
    weights = np.resize([1, 0, 1], len(FRAME))
    run = model.fit(FRAME, IRIS.target, sample_weight=weights).history_
    assert run.predict(REVERSED_FRAME).tolist() == model.predict(FRAME).tolist()
    assert (
        run.model_at(5).scores(REVERSED_FRAME).tolist()
        == run.model_at(5).scores(IRIS.data).tolist()
    )


def test_history_of_partial_fit_matches_columns_by_name():
    run = Perceptron().partial_fit(FRAME, IRIS.target, classes=[0, 1, 2]).history_
    assert run.decision(REVERSED_FRAME).tolist() == run.decision(IRIS.data).tolist()


@pytest.mark.parametrize("frame", [FRAME, pd.DataFrame(IRIS.data)], ids=["text", "integers"])
def test_run_of_the_widget_matches_columns_by_name(frame):
    run = playground(frame, IRIS.target, epochs=20).run
    assert run.decision(frame[frame.columns[::-1]]).tolist() == run.decision(IRIS.data).tolist()


def test_run_of_the_widget_selects_its_features_from_a_wider_frame():
    run = playground(features="petal_width,sepal_width").run
    frame = pd.DataFrame(IRIS.data, columns=IRIS.feature_names)
    assert run.decision(frame).tolist() == run.decision(IRIS.data[:, [3, 1]]).tolist()


def test_run_of_the_widget_on_an_array_takes_any_frame_by_position():
    run = playground(IRIS.data, IRIS.target, epochs=20).run
    assert run.decision(FRAME).tolist() == run.decision(IRIS.data).tolist()


def test_pickled_estimator_predicts_on_a_frame():
    model = Perceptron(max_epochs=20, stop_early=False).fit(FRAME, IRIS.target)
    assert (
        pickle.loads(pickle.dumps(model)).predict(FRAME).tolist() == model.predict(FRAME).tolist()
    )


def test_partial_fit_matches_integer_column_names():
    frame = pd.DataFrame(IRIS.data)
    model, expected = (Perceptron().partial_fit(frame, IRIS.target, [0, 1, 2]) for _ in range(2))
    model.partial_fit(frame[[3, 2, 1, 0]], IRIS.target)
    assert model.coef_.tolist() == expected.partial_fit(frame, IRIS.target).coef_.tolist()
