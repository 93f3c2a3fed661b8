"""`analyse`, above all where the features are badly scaled."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

from perce import analyse
from tests.exact_solver import find_margin
from tests.samples import XOR, iris, typed_decimals


@pytest.mark.parametrize("scales", [(1, 1, 1, 1), (1e4, 1e-2, 1, 30), (1e-6, 1e6, 1e3, 1e-3)])
@pytest.mark.parametrize("shift", [0, 2000])
def test_margin_and_separability_match_exact_arithmetic(scales, shift):
    for seed in range(30):
        X, y = typed_decimals(seed)
        # Powers of two keep ties exact, so both sides are asked the same question.
        X = (np.round(np.array(X) * 10) + shift) * 2 ** np.round(np.log2(scales))[: len(X[0])]
        facts, expected = analyse(X, y), find_margin(X.tolist(), y)
        assert facts.separable == (expected is not None), seed
        assert facts.margin == (expected and pytest.approx(expected, rel=1e-6)), seed


def test_breast_cancer_is_separable_by_a_hair():
    X, y = load_breast_cancer(return_X_y=True)
    facts = analyse(X, y)
    scores = (X @ facts.direction[:-1] + facts.direction[-1]) * (2 * y - 1)
    assert facts.separable
    assert_allclose([scores.min(), np.linalg.norm(facts.direction)], [facts.margin, 1], rtol=1e-6)
    # At the optimum, w* is a mixture of the rows that touch the margin.
    Z = (np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None])[
        scores < facts.margin * 1.001
    ]
    assert (np.linalg.lstsq(Z.T, facts.direction)[0] > 0).all()


def test_the_widest_line_is_the_support_vector_machines():
    X, y = iris()
    facts, svm = analyse(X, y), SVC(kernel="linear", C=1e8, tol=1e-8).fit(X, y)
    assert facts.widest_margin == pytest.approx(0.1216, abs=1e-4)
    expected = np.append(svm.coef_, svm.intercept_) / np.linalg.norm(svm.coef_)
    assert_allclose(facts.widest, expected, rtol=1e-3)


def test_one_stray_row_among_many_decides():
    X = np.random.default_rng(0).normal(size=(30_000, 3))
    y = X.sum(axis=1) > 0.3
    assert analyse(X, y).separable
    y[12_345] ^= True
    assert not analyse(X, y).separable


def test_without_a_separator_there_is_no_bound():
    facts = analyse(*XOR)
    assert (facts.margin, facts.bound, facts.widest) == (None, None, None)
    assert facts.radius == pytest.approx(3**0.5)
