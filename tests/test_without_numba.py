"""A browser has no Numba, and runs the same source as plain Python and NumPy."""

import json
import subprocess
import sys

import numpy as np
import pytest

from tests.harness import ROOT
from tests.prerequisites import requires_numba

RUNS = """
import json, sys
import numpy as np
if sys.argv[1] == "plain":
    sys.modules["numba"] = None
import perce
from perce.learn.compiled import COMPILED
from perce.learn.rules import RULES

assert COMPILED == (sys.argv[1] != "plain")
found = {}
for seed in range(20):
    rng = np.random.default_rng(seed)
    rows, width, classes = rng.integers(4, 150), rng.choice([1, 2, 2, 6]), rng.choice([2, 2, 3])
    X, y = rng.integers(-4, 5, (rows, width)) / 10, np.arange(rows) % classes
    order = ["cyclic", "shuffled", "random_mistake"][seed % 3]
    for rule in RULES:
        run = perce.train(X, y, rule, 0.1, order=order, seed=seed, max_epochs=3, bias=seed % 5)
        exact = run.steps, run.epochs, run.stop, run.w_errors, run.errors.tolist()
        found[f"{rule} {seed}"] = exact, run.w.ravel().tolist()
print(json.dumps(found, default=int))
"""


@requires_numba
def test_every_rule_takes_the_same_steps():
    plain, compiled = (
        json.loads(subprocess.check_output([sys.executable, "-c", RUNS, how], cwd=ROOT))
        for how in ("plain", "compiled")
    )
    assert len(plain) == 240
    for name, (exact, w) in compiled.items():
        assert plain[name][0] == exact, name
        assert np.array(plain[name][1]) == pytest.approx(w, rel=1e-9, abs=1e-12), name
