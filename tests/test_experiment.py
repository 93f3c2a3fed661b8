"""Links, limits, built-in data and edits."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from perce.data.builtin import iris
from perce.experiment.budget import MAX_STEPS
from perce.experiment.experiment import SOURCES, Experiment
from perce.experiment.links import query
from perce.experiment.points import from_points
from perce.experiment.sharing import Inclusions
from perce.lab import editing
from perce.lab.presets import LI_HANG, PRESETS, from_query
from perce.learn.compiled import COMPILED
from perce.learn.rules import RULES
from tests.samples import IRIS, cases, flowers


def test_the_bundled_iris_is_scikit_learns():
    assert_array_equal(iris().X, IRIS.data)
    assert_array_equal(iris().labels, IRIS.target)


def test_the_documented_link():
    run = (
        from_query(
            "/?data=iris&x=sepal_length&y=sepal_width&neg=setosa&pos=versicolor&variant=online"
            "&rho=0.1&w=1,1,0"
        )
        .trial()
        .run
    )
    assert (run.steps, run.epochs) == (1539, 712)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("variant", RULES)
def test_a_link_holds_the_whole_experiment(source, variant):
    if (source, variant) == ("digits", "kernel") and not COMPILED:
        pytest.skip("without Numba, this Gram matrix exceeds MAX_GRAM_WORK")
    points = from_points(
        [[0.1, 1e-7, 1], [-3e12, 2, -1], [1 / 3, 5, 1]], ("a&b=c", "密度", "+", "%2C #")
    )
    experiment = Experiment(
        data=source,
        variant=variant,
        points=points,
        rho=1 / 7,
        w="random",
        order="shuffled",
        run_seed=3,
        seed=5,
        noise=0.45,
        n=31,
        holdout=0.2,
        epochs=1 if source == "digits" else 20,
        standardise=True,
    )
    again, notices = Experiment.from_link(dict(parse_qsl(query(experiment.link()))))
    first, second = experiment.trial(), again.trial()
    assert notices == []
    assert_array_equal(second.run.history.log, first.run.history.log)
    assert_array_equal(second.run.w, first.run.w)
    assert (second.data.features, second.data.neg) == (first.data.features, first.data.neg)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *[("rho", text) for text in ("", "-1", "nan", "1e999", "1,5")],
        *[("w", text) for text in ("1,2", "a,b,c", "inf,0,0", "1e300,0,0")],
        *[("order", text) for text in ("up", "-1", "100", "0.5", "1," * 3000)],
        *[("points", text) for text in ("1_2", "1_2_3", "a_b_1", "nan_0_1", "0_0_1~" * 20_000)],
        ("n", "10000000"),
        ("epochs", "1e12"),
        ("degree", "500"),
        ("x", "petal"),
        ("pos", "rose"),
        ("data", "IRIS!"),
        ("seed", "-1"),
        ("colour", "red"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_field_is_named_and_falls_back_alone(name, text):
    experiment, (notice,) = Experiment.from_link({"variant": "dual", name: text})
    assert experiment == Experiment(variant="dual")
    assert name in notice
    assert len(notice) < 200


@pytest.mark.parametrize(
    ("link", "steps", "w"),
    [
        ("neg=virginica", 16, [-0.29, 0.08, 0.6]),
        ("neg=virginica&order=shuffled", 23, [-0.34, 0.01, 0.9]),
        ("neg=virginica&order=random_mistake", 15, [-0.21, 0.16, 0.5]),
    ],
)
def test_a_released_link_gives_the_run_that_it_gave(link, steps, w):
    run = from_query(link).trial().run
    assert (run.steps, run.w.tolist()) == (steps, w)


def test_a_feature_left_out_of_a_link_is_the_first_that_is_free():
    assert from_query("x=sepal_length").y == "petal_length"


def test_naming_only_one_of_a_pair_moves_the_others_default_aside():
    experiment, notices = Experiment.from_link({"y": "petal_length", "pos": "setosa"})
    assert (experiment.x, experiment.neg, notices) == ("petal_width", "versicolor", [])


@pytest.mark.parametrize(
    "settings", ["", "&variant=pocket", "&order=random_mistake", "&variant=batch"]
)
def test_the_heaviest_links_do_bounded_work(settings):
    run = from_query(f"data=circles&n=50000&epochs=100000{settings}").trial().run
    assert run.stop == "limit"
    assert run.steps <= MAX_STEPS
    assert run.epochs * 50_000 <= 200_000_000


def test_only_the_seed_changes_what_is_random():
    base = Experiment(data="moons", w="random")
    other = base.changed(rho=5, variant="batch", run_seed=0)
    assert_array_equal(other.chosen.X, base.chosen.X)
    assert_array_equal(other.start, base.start)
    assert_array_equal(base.changed(run_seed=1).chosen.X, base.chosen.X)
    assert not np.array_equal(base.changed(seed=1).chosen.X, base.chosen.X)


@pytest.mark.parametrize("source", ["xor", "circles", "moons"])
def test_kernels_solve_what_no_line_can(source):
    assert Experiment(data=source).trial().diagnosis.separable is False
    for kernel in ({"kernel": "rbf"}, {"kernel": "polynomial", "degree": 3}):
        assert Experiment(data=source, variant="kernel", **kernel).trial().run.stop == "converged"


def test_held_out_rows_reach_neither_training_nor_standardising():
    experiment = Experiment(data="blobs", noise=1, holdout=0.3, standardise=True, epochs=9)
    trial = experiment.trial()
    rows = np.column_stack([experiment.chosen.X, experiment.chosen.y])
    rows[experiment.split.positions[70:], :2] += 1000
    moved = experiment.changed(data="points", points=from_points(rows)).trial()
    assert (len(trial.data), len(trial.held)) == (70, 30)
    assert_array_equal(moved.run.weights, trial.run.weights)
    w = trial.run.model.line
    assert trial.held_right == (np.sign(trial.held.X @ w[:2] + w[2]) == trial.held.y).sum()


def test_the_margin_reached_is_in_the_plots_units():
    assert from_query(LI_HANG).trial().margin == pytest.approx(0.5**0.5)
    assert from_query("data=xor").trial().margin is None


def test_each_worked_case_is_a_preset():
    for case, link in zip(cases("worked"), PRESETS.values(), strict=False):
        run = from_query(link).trial().run
        assert run.settings.variant in case["variant"]
        assert run.weights[0].tolist() == case["w_init"]
        assert run.rows.X.tolist() == case.get("X", run.rows.X.tolist())
        if "w" in case:
            assert_allclose(run.w, case["w"], atol=1e-8)


@pytest.mark.parametrize("standardise", [False, True])
def test_a_dragged_start_line_passes_through_its_handles(standardise):
    trial = editing.start_line(Experiment(standardise=standardise), [1, 1, 4, 0.5]).trial()
    w = trial.run.model_at(0).line
    assert_allclose([w @ [1, 1, 1], w @ [4, 0.5, 1]], 0, atol=0.02)
    assert w @ [2, 2, 1] > 0


def test_only_so_many_points_can_be_edited():
    full = editing.add(editing.copy(Experiment(data="blobs", n=2999)), 0, 0, 1)
    with pytest.raises(ValueError, match="no room"):
        editing.add(full, 0, 0, 1)
    with pytest.raises(ValueError, match="cannot be edited"):
        editing.erase(editing.copy(Experiment(data="blobs", n=3001)), 0)


def test_a_held_out_tie_follows_the_tie_rule():
    rows = [[1, 0, 1], [-1, 0, -1]] * 2
    for on_line, right in (("mistake", 0), ("positive", 1), ("negative", 1)):
        settings = {"holdout": 0.5, "w": (1, 0, 0), "on_line": on_line}
        experiment = Experiment(data="points", points=from_points(rows), **settings)
        on_the_line = np.array(rows, float)
        on_the_line[experiment.split.positions[2:], 0] = 0
        trial = experiment.changed(points=from_points(on_the_line)).trial()
        assert (trial.run.steps, trial.held_right) == (0, right)


def test_the_margin_reached_undoes_standardising():
    points = from_points([[0, 0, -1], [40, 0, 1]])
    trial = Experiment(data="points", points=points, standardise=True, w=(1, 0, 0)).trial()
    assert trial.margin == pytest.approx(20)


def test_a_link_holds_a_whole_table_and_the_choice_within_it():
    own = Experiment(data="points", points=flowers(), x="d", y="a", neg="oak", pos="rest")
    inclusions = Inclusions(frozenset("bc"), unused_rows=True)
    again, notices = Experiment.from_link(dict(parse_qsl(query(own.link(inclusions)))))
    assert (again, notices, len(again.chosen)) == (own, [], 149)


def test_a_link_holds_only_the_chosen_part_by_default():
    long = flowers().take(np.arange(3600) % 150)
    own = Experiment(data="points", points=long, x="d", y="c", neg="oak", pos="ash")
    assert Experiment.from_link(own.link())[0].points == own.chosen


def test_an_old_link_may_give_two_things_one_name():
    link = {"data": "points", "points": "1_2_1~2_1_-1", "x": "a", "y": "a", "neg": "rest"}
    experiment, notices = Experiment.from_link(link)
    assert (experiment.chosen.X.tolist(), experiment.chosen.y.tolist()) == (
        [[1, 2], [2, 1]],
        [1, -1],
    )
    assert (experiment.y, experiment.neg, notices) == ("a (2)", "rest", [])


def test_edits_keep_the_rest_of_a_table():
    own = Experiment(data="points", points=flowers(), x="c", y="d", neg="elm", pos="rest")
    moved = editing.move(own, 149, 9, 8, 1).points
    assert (moved.X[149].tolist(), moved.labels[149]) == ([5.9, 3, 9, 8], 2)
    assert editing.move(own, 60, 9, 8, 1).points.labels[60] == 0
    added = editing.add(own, 1, 2, 0)
    assert (added.chosen.X[-1].tolist(), added.chosen.y[-1]) == ([1, 2], -1)
    assert (len(added.chosen), len(added.changed(x="b").chosen)) == (151, 150)
    erased = editing.erase(own.changed(pos="oak"), 0).points
    assert np.bincount(erased.labels).tolist() == [50, 49, 50]


def test_picks_that_new_settings_undo_are_dropped():
    picked = Experiment(order=(44, 22, 24)).changed(rho=1)
    assert editing.picks_taken(picked, picked.trial().run) == 1
    assert editing.pick(picked, 50).picks == (44, 50)


def test_a_link_keeps_a_changed_setting_that_only_another_run_uses():
    assert Experiment(variant="kernel", w="zeros").link()["w"] == "zeros"
    assert "w" not in Experiment(variant="kernel").link()


def test_adding_a_point_leaves_the_held_out_ones_alone():
    before = Experiment(data="blobs", holdout=0.3)
    held = [
        set(e.split.positions[-30:]) for e in (before, editing.add(editing.copy(before), 0, 0, 1))
    ]
    assert len(held[0] - held[1]) <= 1


def test_a_typed_order_is_refused_in_the_screens_numbering():
    with pytest.raises(ValueError, match="lists point 5, but there are only 4"):
        Experiment(data="and", order=(4,)).trial()
