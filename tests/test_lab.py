"""Remedies, rankings, findings and the theory's quantities."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perce import analyse
from perce.data.builtin import MEASURED, iris
from perce.experiment.experiment import Experiment
from perce.lab.comparison import Comparison, reference_line
from perce.lab.pairs import rank_pairs
from perce.lab.presets import PRESETS, SEPALS, from_query
from perce.lab.rates import VIEWS, RateLab
from perce.lab.remedies import remedies
from perce.lab.theory import loss_slice
from perce.learn.compiled import COMPILED
from perce.learn.rules import RULES
from perce.views import theory_scenes
from perce.views.compare_scene import compare
from perce.views.panels import hull
from perce.views.rate_scenes import rate_lab
from tests.prerequisites import requires_numba
from tests.samples import PERCEPTRONS


def view(name, query):
    return rate_lab(from_query(query), RateLab(view=name), lambda *told: None)


def theory(query, name):
    return theory_scenes.theory(from_query(query), theory_scenes.Theory(view=name), None)


def numbers_in(part):
    """Every float in a scene, wherever it stands."""
    if isinstance(part, dict | list | tuple):
        parts = part.values() if isinstance(part, dict) else part
        return np.concatenate([[], *map(numbers_in, parts)])
    return np.ravel(part) if isinstance(part, np.ndarray | float) else []


@pytest.mark.parametrize(
    ("query", "changed"),
    [
        (PRESETS["Iris sepals, batch with ρ/t"], [{"standardise"}, {"schedule"}]),
        (f"{SEPALS}&variant=batch&w=zeros", [{"standardise"}, {"schedule", "epochs"}]),
        (f"{SEPALS}&epochs=100", [{"standardise"}, {"epochs"}]),
        ("data=xor&w=zeros", [{"lift"}, {"variant", "standardise"}, {"variant", "kernel"}]),
        # Two flowers of different classes share a spot, so no kernel is offered.
        ("neg=versicolor&pos=virginica", [{"variant"}]),
        # Without standardising, the pocket is no better than calling every flower the same.
        (f"{SEPALS}&neg=versicolor&pos=virginica", [{"variant", "standardise"}]),
        ("data=and", []),
    ],
)
def test_only_remedies_that_work_are_offered(query, changed):
    experiment = from_query(query)
    offers = list(filter(None, remedies(experiment, experiment.trial())))
    assert [set(offer["changes"]) for offer in offers] == changed
    for label, changes in map(dict.values, offers):
        run = experiment.changed(**changes).trial().run
        promise = f"with {run.w_errors} error" if "Pocket" in label else f"in {run.steps:,} step"
        assert promise in label
        assert run.stop == "converged" or "Pocket" in label


@pytest.mark.parametrize("classes", [("setosa", "rest"), ("versicolor", "virginica")])
def test_pairs_are_called_separable_only_when_they_are(classes):
    ranked = rank_pairs(iris(), classes)
    chosen = {pair: iris().choose(pair, classes)[0] for pair in combinations(iris().features, 2)}
    truth = {pair for pair, data in chosen.items() if analyse(data.X, data.y).separable}
    assert {(pair.x, pair.y) for pair in ranked if pair.accuracy == 1} == truth
    assert len(ranked) == 6
    assert truth or (ranked[-1].x, ranked[-1].y) == iris().features[:2]


def test_a_wide_set_gets_a_short_ranking():
    cancer = MEASURED["breast_cancer"]()
    ranked = rank_pairs(cancer, cancer.classes)
    assert len(ranked) == 10
    assert 0.95 < ranked[0].accuracy < 1


@pytest.mark.parametrize("variant", RULES)
@pytest.mark.parametrize("data", ["data=iris", "data=xor&w=zeros&order=shuffled&epochs=30"])
def test_every_view_builds_for_every_variant(variant, data):
    if not COMPILED:  # A relative's sweep at the default epoch limit takes minutes in Python.
        data += "&epochs=3"
    scenes = [view(name, f"{data}&variant={variant}") for name in VIEWS]
    scenes += [theory(f"{data}&variant={variant}", name) for name in theory_scenes.VIEWS]
    for scene in scenes:
        assert scene.get("finding") or scene["hint"]
        assert np.isfinite(numbers_in([scene["runs"], scene["points"]])).all()
        # In a chart of steps, NaN is the gap for a run that did not converge.
        assert not np.isinf(numbers_in(scene["panels"])).any()
        assert scene["layout"] == "gallery" or np.isfinite(numbers_in(scene["panels"])).all()


@pytest.mark.parametrize("variant", RULES)
@requires_numba
def test_the_zero_start_finding_is_made_only_where_it_is_true(variant):
    scene = view("sweep", f"w=zeros&variant={variant}")
    assert ("only scales" in scene["finding"]) == (variant in set(PERCEPTRONS) - {"margin"})
    assert len(scene.get("offers", [])) == (variant in set(PERCEPTRONS) - {"margin"})


def test_unconverged_runs_are_never_plotted_as_converged():
    scene = view("sweep", "epochs=5")
    line, crosses = scene["panels"][0]["traces"]
    stuck = [
        rho for rho in line["x"] if Experiment(epochs=5, rho=rho).trial().run.stop != "converged"
    ]
    assert 0 < len(stuck) < len(line["x"]) >= 200
    assert line["x"][np.isnan(line["y"])].tolist() == crosses["x"].tolist() == stuck
    assert f"{len(stuck)} of the 241 runs did not converge" in scene["finding"]


@requires_numba
def test_the_map_claims_the_ratio_only_where_it_holds():
    assert view("map", SEPALS)["finding"].startswith("Only the ratio")
    assert view("map", "variant=margin")["finding"].startswith("Here ρ is also compared")


def test_the_median_over_seeds_is_a_real_runs():
    scene = view("seeds", "order=shuffled")
    base = Experiment(order="shuffled", rho=0.1)
    steps = [base.changed(run_seed=seed).trial().run.steps for seed in range(15)]
    assert scene["panels"][1]["traces"][3]["y"][12] == np.median(steps)


def test_each_seed_of_a_kernel_shows_its_own_run():
    query = "data=moons&variant=kernel&order=shuffled"
    scene = view("seeds", query)
    stills = scene["runs"][0]["stills"]
    for k, changes in enumerate(scene["opens"]):
        w, shown = (
            from_query(query).changed(**changes).trial().run.w,
            stills["weights"][stills["index"][k]],
        )
        assert_allclose(shown / np.abs(shown).max(), w / np.abs(w).max(), atol=1e-12)
    assert scene["opens"][0]["run_seed"] != 0


def test_a_race_names_every_rate_that_ties_for_quickest():
    scene = rate_lab(Experiment(), RateLab(rates=(0.01, 20, 30)), lambda *told: None)
    assert "Fastest is ρ = 20 and 30, with" in scene["finding"]


@pytest.mark.parametrize("name", ["weights", "loss"])
def test_theory_says_when_no_bias_has_a_solution(name):
    assert "at any bias b" in theory("data=xor&w=zeros", name)["finding"]
    assert "at any bias b" not in theory("data=and&w=zeros", name)["finding"]


def test_reference_lines():
    trial = Experiment().trial()
    for name in ("widest", "logistic"):
        w = reference_line(name, trial)
        assert (np.sign(trial.data.X @ w[:2] + w[2]) == trial.data.y).all()
    scene = compare(Experiment(data="xor"), Comparison(references=("widest",)), lambda *told: None)
    assert "no maximum-margin line" in scene["finding"]


@pytest.mark.parametrize("runs", ["rho:0~", "data:xor~", "variant:batch", "~" * 5, "a~b"])
def test_bad_runs_in_a_comparison_link(runs):
    comparison, (notice,) = Comparison.from_link({"runs": runs, "align": "step"})
    assert (comparison.runs, comparison.align) == ((), "step")
    assert "runs" in notice


def test_the_loss_landscape_equals_its_definition():
    Z = np.random.default_rng(0).integers(-3, 4, (40, 3)).astype(float)
    w1, w2 = np.linspace(-2, 2, 9), np.linspace(-1, 3, 5)
    expected = [[np.maximum(-Z @ [a, b, 0.5], 0).sum() for a in w1] for b in w2]
    assert_allclose(loss_slice(Z, w1, w2, 0.5), expected, atol=1e-10)


def test_the_proofs_lines_hold_at_every_step():
    scene = theory(f"{SEPALS}&w=zeros&rho=0.3", "proof")
    for panel, sign in zip(scene["panels"][2:], (1, -1), strict=True):
        (limit,), track = panel["traces"], panel["track"]
        assert (sign * (track["y"] - np.interp(track["x"], limit["x"], limit["y"])) >= -1e-9).all()
    assert scene["bound"] == 22_133


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("w=ones", "start is not zero"),
        ("w=zeros&schedule=inverse", "rate gets smaller"),
        ("w=zeros&variant=batch&schedule=constant", "batch"),
        ("w=zeros&variant=margin", "margin"),
        ("w=zeros&data=xor", "no line separates"),
    ],
)
def test_no_bound_is_drawn_where_an_assumption_fails(query, reason):
    scene = theory(query, "proof")
    assert reason in scene["finding"]
    assert "bound" not in scene
    assert [panel["traces"] for panel in scene["panels"] if "track" in panel][-1] == []


def test_the_logistic_line_is_scikit_learns():
    trial = from_query("data=blobs&noise=1&seed=4").trial()
    X, y = trial.data.X, trial.data.y
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)).fit(X, y)
    w = reference_line("logistic", trial)
    assert X @ w[:2] + w[2] == pytest.approx(model.decision_function(X), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_hull_is_scipys(seed):
    X = np.random.default_rng(seed).normal(size=(10 ** (seed + 1) // 2, 2))
    assert sorted(hull(X).tolist()) == sorted(X[ConvexHull(X).vertices].tolist())
