"""A new rule is one function and one row."""

from numpy.testing import assert_allclose
from sklearn.linear_model import SGDClassifier

from perce import sweep, train
from perce.experiment.trial import Trial
from perce.learn.rules import RULES, Rule, relative, with_margin
from perce.views.scene import single
from tests import reference
from tests.samples import iris, typed_decimals


def hinge(s, rate, margin, x_squared):
    return rate if s <= 1 else 0.0


def test_one_function_and_one_row(monkeypatch):
    monkeypatch.setitem(RULES, "new", relative("New", "", hinge, "{rate} if {s} ≤ 1", "hinge"))
    X, y = iris()
    run = train(X, y, "new", 0.0123, max_epochs=5)
    peer = SGDClassifier(
        penalty=None, learning_rate="constant", eta0=0.0123, max_iter=5, tol=None, shuffle=False
    )
    assert_allclose(run.decision(X), peer.fit(X, y).decision_function(X))
    assert sweep(X, y, [0.0123], variant="new", max_epochs=5).w.tolist() == [run.w.tolist()]
    assert single(Trial.of(run))["runs"][0]["steps"] == run.steps


def test_a_new_mix_of_the_old_parts(monkeypatch):
    monkeypatch.setitem(RULES, "new", Rule("New", "", with_margin, "batch", takes=("margin",)))
    for seed in range(40):
        X, y = typed_decimals(seed)
        run = train(X, y, "new", margin=1, max_epochs=8)
        history = reference.primal(X, y, [0] * len(run.w), 1, run.epochs, batch=True, margin=1)[0]
        assert run.weights.tolist() == [list(map(float, w)) for w in history], seed
