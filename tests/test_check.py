"""`check` on students' work: never right called wrong, or wrong called right."""

import random
import re
from collections import Counter

import numpy as np
import pytest

from perce import analyse, check, train
from perce.practice.printed import read_vectors
from tests.samples import LI_HANG, iris
from tests.student_programs import FAULTY, RIGHT

AND = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
BOOK = [[0, 0, 0], [3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]


def problem(seed):
    """Separable, in whole numbers or tenths, with a zero or a typed start."""
    rng = np.random.default_rng(seed)
    while True:
        width, grain = rng.choice([2, 2, 2, 3]), rng.choice([1, 10])
        X = rng.integers(-5 * grain, 5 * grain + 1, (rng.integers(4, 13), width)) / grain
        y = (X @ rng.normal(size=width) + rng.normal() > 0).astype(int)
        if 0 < y.sum() < len(y) and analyse(X, y).bound < 300:
            start = rng.integers(-9, 10, width + 1) / 10 * (rng.random() < 0.3)
            return (
                X.tolist(),
                y.tolist(),
                float(rng.choice([1, 0.5, 0.1, 0.01])),
                (start + 0).tolist(),
            )


def separates(X, y, w):
    """With its bias or threshold at either end."""
    readings = [(w[:-1], w[-1]), (w[:-1], -w[-1]), (w[1:], w[0]), (w[1:], -w[0])]
    return any(((np.dot(X, v) + b) * (2 * np.array(y) - 1) > -1e-3).all() for v, b in readings)


def verdicts(program, mended, seeds):
    """How the check did on each problem. The first wrong vector is where the twins part."""
    for seed in seeds:
        X, y, rho, start = problem(seed)
        text, printed = program(X, y, rho, list(start), random.Random(seed))
        twin = mended and mended(X, y, rho, list(start), random.Random(seed))[1]
        if not printed or printed == twin:
            continue
        read = [np.array(rows, float).tolist() for rows in read_vectors(text, len(X[0]))]
        assert printed in read or printed + printed[-1:] in read, text
        found = check(X, y, text, rho, start)
        assert not (mended and found.ok) or separates(X, y, printed[-1]), text
        if not mended:
            yield {True: "accepted", None: "cannot tell", False: "rejected"}[found.ok], seed
            continue
        parting = next(
            (k for k, (a, b) in enumerate(zip(printed, twin, strict=False)) if a != b), None
        )
        if found.ok is not False or found.step is None:
            yield (
                "stops early"
                if found.slip == "early"
                else {True: "accepted"}.get(found.ok, "cannot tell"),
                seed,
            )
        else:
            early = parting is not None and found.step < parting
            yield "exact" if found.step == parting else "too early" if early else "later", seed


@pytest.mark.parametrize("program", RIGHT, ids=lambda program: program.__name__)
def test_no_right_program_is_called_wrong(program):
    found = Counter(verdict for verdict, _seed in verdicts(program, None, range(12)))
    assert found["accepted"] >= 9
    assert not found["rejected"]


@pytest.mark.parametrize(("program", "mended"), FAULTY, ids=lambda program: program.__name__)
def test_a_faulty_program_is_found_out_and_never_before_its_fault(program, mended):
    found = Counter(verdict for verdict, _seed in verdicts(program, mended, range(10)))
    assert not found["too early"]
    assert found["exact"] + found["later"] + found["stops early"] >= 1


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("variant", ["online", "batch"])
def test_our_own_runs_are_right_and_one_changed_number_is_found(seed, variant):
    X, y, rho, start = problem(seed)
    settings = {
        "on_line": ["mistake", "positive", "negative"][seed % 3],
        "tolerance": seed % 2 * 1e-12,
    }
    run = train(X, y, variant, rho, start, schedule="constant", **settings)
    weights, k = run.weights.copy(), seed % (run.steps + 1)
    assert check(X, y, weights, rho, start).ok
    assert check(X, y, run.w, rho, start).ok
    weights[k, 0] += 0.137
    assert check(X, y, weights, rho, start).step == k


@pytest.mark.parametrize(
    ("data", "weights", "words"),
    [
        (AND, [-3, 2, 1], "first number is the constant.*counts as positive.*final"),
        (LI_HANG, BOOK, "points in turn.*last number is the constant.*a mistake.*per update"),
        (LI_HANG, [(w[:2], w[2]) for w in BOOK[1:]], "per update"),
        (LI_HANG, np.multiply(BOOK, [2, 2, -2]), "threshold.*2·ρ"),
        (LI_HANG, train(*LI_HANG, order=[0, 2, 2, 2, 1, 2, 2, 2, 0, 2, 2]).weights, "free choice"),
        (LI_HANG, [BOOK[k] for k in (2, 3, 4, 6, 7, 7)], "per epoch"),
        (([[1, 2], [2, -1]], [1, 0]), [[1, 2], [-1, 3]], "no bias"),
        ((LI_HANG[0], ["a", "a", "b"]), BOOK, "sorts first"),
        (([*AND[0]], [0, 1, 1, 0]), [[0, 0, -1], [0, 1, 0], [1, 1, 1], [0, 0, 0]], "No line"),
    ],
)
def test_right_work_gets_its_convention_named(data, weights, words):
    found = check(*data, weights)
    assert (found.ok, found.step) == (True, None), str(found)
    assert re.search(words, str(found), re.S), str(found)


@pytest.mark.parametrize(
    ("weights", "rho", "step", "slip"),
    [
        ([[3, 3, 1], [2, 2, 1]], 1, 1, "bias"),
        ([[0, 0, 0], [3, 3, 0], [2, 2, 0], [1, 1, 0]], 1, 1, "bias"),
        ([[3, 3, 1], [4, 4, 2]], 1, 1, "sign"),
        (BOOK, 0.1, 1, "rate"),
        ([[3, 3, 1], [7, 6, 2]], 1, 1, "correct"),
        ([[3, 3, 1]] * 60, 1, 3, "labels"),
        (BOOK[:6], 1, None, "early"),
        ([*BOOK[:4], [0, 1, -2], *BOOK[5:]], 1, 4, None),
        ([5, 9, 1], 1, 0, None),
    ],
)
def test_wrong_work_gets_its_first_wrong_step_and_its_slip(weights, rho, step, slip):
    found = check(*LI_HANG, weights, rho)
    assert (found.ok, found.step, found.slip) == (False, step, slip), str(found)


def test_tenths_are_checked_as_strictly_as_whole_numbers():
    work = np.array([[0, 0, -1], [1, 1, 0], [1, 1, -1], [1, 0, -1]])
    for rho in (1, 0.1):
        found = check(*AND, (work * rho).round(1), rho)
        assert (found.step, found.slip) == (3, "bias")
        assert not check(*AND, (work[-1] * rho).round(1), rho).ok


def test_a_random_start_may_be_copied_with_fewer_digits():
    run = train(*AND, rho=0.1, w_init=[0.37454012, 0.95071431, 0.73199394])
    assert check(*AND, run.weights, 0.1, [0.3745, 0.9507, 0.732]).ok


def test_the_right_arithmetic_stands_beside_theirs():
    text = str(check(*LI_HANG, [[1, 3, 3], [0, 2, 2], [-1, 1, 2]]))
    assert "you have (−1, 1, 2), and it should be (−1, 1, 1)" in text
    assert "0×1 + 2×1 + 2×1 = 4" in text
    assert "(0, 2, 2) − 1×(1, 1, 1) = (−1, 1, 1)" in text


@pytest.mark.parametrize(
    ("weights", "rho"),
    [([[0, 0, 0], [0, 0, 0]], 0.001), (BOOK[:3], 1), ([0, 0, 0], 1), ([3, 3], 1)],
)
def test_thin_evidence_is_called_neither(weights, rho):
    found = check(*LI_HANG, weights, rho)
    assert (found.ok, found.step) == (None, None), str(found)


def test_a_long_run_rounded_or_in_float32():
    X, y = iris()
    run = train(X, y, rho=0.1, w_init=[1, 1, 0])
    for weights in (run.weights.round(2), run.weights.astype(np.float32), run.w):
        assert check(X, y, weights, 0.1, [1, 1, 0]).ok


@pytest.mark.parametrize(
    "text",
    [
        "[3. 3. 1.]\n[2. 2. 0.]",
        "[array([3., 3., 1.]),\n array([2., 2.,\n 0.])]",
        "[[np.float64(3.0), np.float64(3.0), 1], [2, 2, 0]]",
        "[(array([3, 3]), 1), (array([2, 2]), 0)]",
        "step 1: x=[3 3] y=1 w=[3 3], b=1, errors=1\nstep 2: x=[1 1] y=-1 w=[2 2], b=0, errors=1",
        "Weights: [3 3]\nBias: 1\nWeights: [2 2]\nBias: 0\nConverged after 2 epochs",
        "w1 = 3, w2 = 3, b = 1\r\nw1 = 2, w2 = 2, b = 0",
        "| k | w1 | w2 | b | errors |\n|--|--|--|--|--|\n| 1 | 3 | 3 | 1 | 1 |\n| 2 | 2 | 2 | 0 "
        "| 1 |",
        "Labels: [1, 1, -1]\nMisclassified point: [3, 3]\nw = [3 3] b = 1\nw = [2 2] b = 0",
        "b = 1\nw = [[3]\n [3]]\nb = 0\nw = [[2]\n [2]]",
        "(6/2,3;1)\n(2,2;0)",
        "3,0;3,0;1,0\n2,0;2,0;0,0",
        "第1次：权值（3，3），偏置 1\n第2次：权值（2，2），偏置 0",
        "tensor([3., 3., 1.], dtype=torch.float64)\ntensor([2., 2., 0.], dtype=torch.float64)",
    ],
)
def test_what_programs_print(text):
    assert np.array(read_vectors(text, 2), float).tolist() == [[[3, 3, 1], [2, 2, 0]]]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ("import os; os.abort()", "no weights"),
        ([], "no weights"),
        ([[1, 2, 3], [1, 2]], "Vector 2 has 2"),
        ([[1, 2, 3, 4]], "4 numbers"),
        ("3 3 1\n99 -77\n1 1 -1", "Line 2 has 2"),
        ("[nan 1 1]", "not finite"),
        ("[[3 3 1]\n ...\n [1 1 -3]]", "gap"),
        (5, "list of vectors"),
    ],
)
def test_bad_input_names_its_cause(weights, cause):
    with pytest.raises(ValueError, match=cause):
        check(*LI_HANG, weights)
