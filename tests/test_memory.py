"""Memory follows the data and the log, never steps × features."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest

from perce import Perceptron, train
from perce.experiment.experiment import Experiment
from perce.experiment.trial import Trial
from perce.views.exports.tables import trace_csv
from tests.prerequisites import requires_numba

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(1000, 100)), RNG.integers(0, 2, 1000)


def allocated(job):
    """Megabytes at the peak, and those still held by the result."""
    job()
    tracemalloc.start()
    result = job()  # noqa: F841
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6, held / 1e6


@pytest.mark.parametrize(
    "job",
    [
        lambda: Perceptron("averaged").fit(X, Y),
        lambda: train(X, Y).errors_per_epoch,
        lambda: train(X, Y).model_at(300_000),
        lambda: sum(map(len, islice(trace_csv(Trial.of(train(X, Y))), 3))),
    ],
    ids=["averaged", "errors per epoch", "a late step", "the trace"],
)
@requires_numba
def test_a_long_wide_run(job):
    assert train(X, Y).steps * X.shape[1] * 8 > 300e6
    assert allocated(job)[0] < 60


def test_a_kernel_run_keeps_no_gram_matrix():
    def job():
        trial = Experiment(data="moons", n=3000, variant="kernel").trial()
        return trial, trial.run.errors

    assert allocated(job)[1] < 5
