"""The rate of a relative in the lab, the slider's previews, many runs, and the target line."""

import numpy as np
import pytest

from perce import repeat, train
from perce.lab.many_runs import many_runs
from perce.lab.presets import ADALINE, from_query
from perce.lab.rates import RateLab, slider_rates
from perce.lab.target import disagreement
from perce.session import drawing
from perce.session.bars import bar
from perce.session.sidebar import sidebar
from tests.prerequisites import requires_numba
from tests.samples import IRIS, iris
from tests.sessions import flat, opened, scene, send, use

CRITICAL = 0.000493888
CALTECH = "data=target&order=random_mistake&w=zeros&rho=1"


def ignore(*told):
    pass


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (iris("sepal_width", "petal_width"), {"order": "shuffled", "rho": 0.5, "seed": 7}),
        (iris(), {"order": "random_mistake", "max_epochs": 9}),  # Only some of these converge.
        (iris(), {"order": "shuffled", "variant": "pocket", "max_steps": 50}),
        ((IRIS.data, IRIS.target), {"order": "shuffled", "variant": "logistic", "max_epochs": 2}),
    ],
)
def test_repeat_is_one_run_for_each_seed(data, settings):
    found, first = repeat(*data, runs=31, **settings), settings.get("seed", 0)
    for k in range(31):
        run = train(*data, **settings | {"seed": first + k})
        ours = found.steps[k], found.epochs[k], found.errors[k], found.stop[k], found.w[k].tolist()
        assert ours == (run.steps, run.epochs, run.w_errors, run.stop, run.w.tolist())
    assert len(np.unique(found.w.reshape(31, -1), axis=0)) > 5
    with pytest.raises(ValueError, match="runs must be"):
        repeat(*data, runs=0)


@pytest.mark.parametrize(
    ("n", "steps", "area"), [(10, (8, 13), (0.09, 0.12)), (100, (90, 170), (0.012, 0.016))]
)
def test_caltechs_homework(n, steps, area):
    found = many_runs(from_query(f"{CALTECH}&n={n}"), RateLab(runs=1000, fresh=True), ignore)
    assert steps[0] < found.measured["steps"].mean() < steps[1]
    assert area[0] < found.measured["disagreement"].mean() < area[1]


def test_a_target_labels_its_points_but_for_the_noise():
    lone = 0
    for seed in range(30):
        clean = from_query(f"data=target&n=5&seed={seed}")
        lone += len(set(clean.table.labels)) == 1
        assert clean.changed(w="zeros", epochs=10**5).trial().run.stop == "converged"
    assert lone
    data = from_query("data=target&n=200&noise=0.1").table
    assert ((data.X @ data.target[:2] + data.target[2] > 0) != data.labels).sum() == 20
    assert np.abs(data.X).max() <= 1
    assert from_query("data=blobs").changed(data="target").noise == 0


@pytest.mark.parametrize("more", ["", "standardise=1", "lift=product", "variant=voted"])
def test_the_disagreement_is_the_share_of_the_square(more):
    trial = from_query(f"{CALTECH}&n=8&seed=3&{more}").trial()
    X, line = np.random.default_rng(0).uniform(-1, 1, (40_000, 2)), trial.data.target
    counted = (trial.run.predict(X) != np.sign(X @ line[:2] + line[2])).mean()
    assert disagreement(trial.run.model, line) == pytest.approx(counted, abs=0.01)
    assert counted > 0.03


@pytest.mark.parametrize(
    ("link", "measure"),
    [
        ("order=shuffled&x=sepal_width", "steps"),
        ("w=random&run_seed=5&holdout=0.4&neg=virginica&epochs=5", "held_out"),
        (f"{CALTECH}&n=12&seed=9&fresh=1", "disagreement"),
        ("data=blobs&noise=1&fresh=1&epochs=3&holdout=0.2&variant=kernel", "errors"),
    ],
)
def test_each_bar_opens_a_run_that_belongs_in_it(link, measure):
    session = opened(f"view=seeds&runs=60&measure={measure}&{link}", "rates")
    shown = scene(session)
    assert shown["panels"][0]["traces"][0]["y"].sum() == 60
    for changes, label in zip(shown["opens"], shown["clock"]["labels"], strict=True):
        trial = session.experiment.changed(**changes).trial()
        value = {"steps": trial.run.steps, "errors": trial.run.w_errors}.get(measure)
        if measure == "held_out":
            value = len(trial.held) - trial.held_right
        elif measure == "disagreement":
            value = float(f"{disagreement(trial.run.model, trial.data.target):.3g}")
        ends = [float(word) for word in label.partition(":")[0].split() if word[0].isdigit()]
        assert ends[0] <= value <= ends[-1]


def test_the_mean_and_the_median_leave_no_unconverged_run_unsaid():
    base = from_query("order=shuffled&x=sepal_length&y=sepal_width&epochs=40")
    runs = [base.changed(run_seed=k).trial().run for k in range(40)]
    steps = [run.steps for run in runs if run.stop == "converged"]
    shown = scene(
        opened("view=seeds&runs=40&order=shuffled&x=sepal_length&y=sepal_width&epochs=40", "rates")
    )
    assert 0 < len(steps) < 40
    assert (
        f"{len(steps)} runs converged, in {np.mean(steps):.4g} steps on average" in shown["finding"]
    )
    assert f"{40 - len(steps)} of the 40 runs did not converge" in shown["finding"]


@requires_numba
def test_the_slider_the_race_and_the_sweep_surround_the_critical_rate():
    rates = slider_rates(from_query(f"{ADALINE}&rho=0.01"))
    assert rates[0] < CRITICAL / 100 < CRITICAL * 10 < rates[-1]
    race = opened(ADALINE, "rates")
    assert [run["stop"] == "diverged" for run in scene(race)["runs"]] == [False] * 4 + [True] * 2
    assert flat(bar(race))["Up to six rates"].value.startswith("1.5e-06")
    shown = scene(opened(f"{ADALINE}&view=sweep", "rates"))
    layout = shown["panels"][0]["layout"]
    assert [note["text"] for note in layout["annotations"]] == [
        "too slow",
        "near the lowest loss",
        "diverges",
        "critical rate 0.000494",
    ]
    diverges, critical = layout["shapes"][-2:]
    assert diverges["x0"] == pytest.approx(critical["x0"], rel=0.04)
    assert critical["x0"] == pytest.approx(CRITICAL)


def test_each_remedy_for_divergence_was_tried():
    session = opened(f"{ADALINE}&rho=0.01&epochs=10")
    offers = drawing.offers(session, ignore)
    assert [offer["label"].partition(":")[0] for offer in offers] == ["ρ = 0.0002", "Standardise"]
    for offer in offers:
        run = session.experiment.changed(**offer["changes"]).trial().run
        assert f"loss {run.losses[-1]:.3g}" in offer["label"]
        assert run.losses[-1] < run.losses[0]


@pytest.mark.parametrize("variant", ["adaline_batch", "logistic", "passive_aggressive", "margin"])
def test_the_loss_view_is_the_rules_own_surface(variant):
    session = opened(f"view=loss&variant={variant}&rho=0.0003&epochs=5", "theory")
    run, surface = session.experiment.trial().run, scene(session)["panels"][-1]["traces"][0]
    start = [surface["x"][5], surface["y"][40], run.w[-1]]
    there = session.experiment.changed(w=start).trial().run
    assert surface["z"][40][5] ** 2 == pytest.approx(there.losses_at([0])[0])


@pytest.mark.parametrize(
    ("link", "curve"), [("", "errors"), (f"{ADALINE}&rho=1e-4&epochs=30", "loss")]
)
def test_each_stop_of_the_slider_previews_its_own_run(link, curve):
    session = opened(link)
    family = scene(session)["family"]
    assert drawing.previews(session, ignore) is None
    send(session, "preview", curve, False)
    live = drawing.previews(session, ignore)
    stops = flat(sidebar(session.experiment))["Learning rate ρ"].options
    assert [preview["rho"] for preview in live["previews"]] == list(stops)
    for preview, w in zip(live["previews"], live["runs"][0]["stills"]["weights"], strict=True):
        run, (line,) = session.experiment.changed(rho=preview["rho"]).trial().run, preview["lines"]
        assert (preview["steps"], preview["errors"], w.tolist()) == (
            run.steps,
            run.w_errors,
            run.w.tolist(),
        )
        assert line["y"] == pytest.approx(
            (run.losses if curve == "loss" else run.errors)[line["x"]]
        )
    send(session, "set", "rho", 0.002)
    assert scene(session)["family"] == family == live["family"]
    send(session, "set", "standardise", True)
    assert scene(session)["family"] != family


@pytest.mark.parametrize(
    "link", ["variant=adaline", "variant=logistic&classes=all&rho=0.25&epochs=100"]
)
def test_a_rate_that_is_too_large_row_by_row_gets_a_smaller_one(link):
    session = opened(link)
    assert "undo each other" in scene(session)["verdict"]
    assert drawing.offers(session, ignore)[0]["changes"]["rho"] < session.experiment.rho


def test_many_runs_tells_diverged_runs_from_unfinished_ones():
    link = "view=seeds&variant=adaline&order=shuffled&runs=9&epochs=5"
    assert "9 of the 9 runs diverged" in scene(opened(f"{link}&rho=1", "rates"))["finding"]
    assert "still moving" in scene(opened(f"{link}&rho=0.01&measure=loss", "rates"))["finding"]
    with pytest.warns(UserWarning, match="Every run will be the same"):
        repeat(*iris(), 2)


def test_a_heading_of_the_menu_gives_the_first_of_its_family():
    session = opened()
    use(session, sidebar(session.experiment), "Variant", "relatives")
    assert session.experiment.variant == "adaline"
