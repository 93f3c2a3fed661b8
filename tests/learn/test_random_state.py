"""Each run owns its random generator."""

import subprocess
import sys

import numpy as np
import pytest

from perce.learn.mersenne_twister import create_generator, draw_uniform
from tests.harness import ROOT

NESTED_RUNS = """
import sys
if sys.argv[1] == "numpy":
    sys.modules["numba"] = None
import numpy as np
from perce import train
from perce.learn.progress import watched
from tests.samples import XOR, iris

def train_nested(*arguments):
    nested_runs.append(train(*XOR, order="shuffled", seed=7, max_epochs=3))

np.random.seed(1)
X, y = iris(neg="versicolor", pos="virginica")
for order in ("shuffled", "random_mistake"):
    nested_runs = []
    expected = train(X, y, order=order, max_epochs=20)
    with watched(train_nested):
        actual = train(X, y, order=order, max_epochs=20)
    assert nested_runs
    assert actual.picked.tolist() == expected.picked.tolist()
assert np.random.random() == np.random.RandomState(1).random_sample()
"""


@pytest.mark.parametrize("seed", [0, 1, 12345, 2**32 - 1])
def test_generator_gives_the_sequence_of_numpy_random_state(seed):
    generator = create_generator(seed)
    actual = [draw_uniform(generator) for _ in range(1000)]
    assert actual == np.random.RandomState(seed).random_sample(1000).tolist()


@pytest.mark.parametrize("backend", ["numpy", "default"])
def test_run_is_independent_of_nested_runs_and_of_the_global_generator(backend):
    subprocess.run([sys.executable, "-c", NESTED_RUNS, backend], cwd=ROOT, check=True)
