"""Any number of features and classes in the app: links, controls, files, pages and exports."""

import csv
import io
import json
import runpy
from urllib.parse import parse_qsl

import numpy as np
import pytest
from sklearn.datasets import load_digits

from perce.experiment import saved
from perce.experiment.experiment import Experiment
from perce.lab.presets import PRESETS, from_query
from perce.learn.compiled import COMPILED
from perce.session import drawing
from perce.session.data_controls import Count
from perce.session.dialogs import upload_controls
from perce.session.sidebar import sidebar
from perce.views.packing import pack
from tests.sessions import TABLE, flat, opened, scene, send, use
from tests.test_session import VIEWS

TREES = 'table=[["a","b"],["ash","elm","oak"]]'
THREE = f"data=points&{TREES}&points=2_0_0~0_2_1~-2_-2_2~1_-1_0&classes=all"
LINKS = {
    "features=petal_width": ["data"],
    "features=sepal_length,petal_length,petal_width&holdout=0.2&variant=averaged": ["space"],
    "features=all&classes=all&bias=0&stop_early=0": ["scores", "bars"],
    "features=all&variant=kernel&classes=all": ["scores"],
    "classes=virginica,setosa,versicolor&multiclass=ovr&variant=pocket&holdout=0.3": ["data"],
    "classes=all&variant=batch&standardise=1&w=random": ["data"],
    "classes=all&variant=logistic&bias=0": ["data"],
    "data=target&n=20&variant=voted&lift=radius&holdout=0.2": ["data", "space"],
    "variant=adaline_batch&rho=10": ["data"],
    "data=xor&lift=product": ["data", "space"],
    "data=circles&lift=product,squares&variant=dual": ["data"],
    "data=points&points=0_2_1&bias=0&w=zeros": ["data"],
    "data=digits&classes=1,7,8": ["pictures", "digit", "pad", "confusion"],
    f"{THREE}&on_line=first&curve=updates": ["data"],
}


def exported(session, name):
    send(session, "export", name, {})
    assert not session.notice
    return session.download[1]


@pytest.mark.parametrize("link", LINKS)
def test_the_picture_follows_the_choice_and_every_export_holds_the_run(link, tmp_path):
    session = opened(f"{link}&epochs=5")
    assert not session.notice
    assert [panel["kind"] for panel in scene(session)["panels"]] == LINKS[link]
    experiment = session.experiment
    run = experiment.trial().run
    again = Experiment.from_link(dict(parse_qsl(session.link(shared=True))))
    assert (again[0].trial().run.w.tolist(), again[1]) == (run.w.tolist(), [])
    assert again[0].link() == experiment.link()
    assert saved.load(exported(session, "experiment.json")) == experiment

    (tmp_path / "script.py").write_bytes(exported(session, "run_perceptron.py"))
    assert runpy.run_path(str(tmp_path / "script.py"))["run"].w.tolist() == run.w.tolist()
    lines = list(csv.DictReader(io.StringIO(exported(session, "trace.csv").decode("utf-8-sig"))))
    bias = next(name for name in lines[0] if name.split()[0] == "b")
    last = {line.get("class"): float(line[bias]) for line in lines}
    assert list(last.values()) == pytest.approx(np.ravel(run.weights[-1][..., -1]))
    assert int(lines[-1]["errors"]) == run.errors[-1]
    assert rb"\end{document}" in exported(session, "trace.tex")


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("page", "view"), [("compare", "references=widest"), ("rates", "overlay=1"), *VIEWS]
)
def test_every_view_draws_or_says_why_not_and_offers_one_that_does(link, page, view):
    runs = "&runs=5" * (page == "rates")
    session = opened(f"{link}&epochs=2&order=shuffled&{view}{runs}", page)
    shown = scene(session)
    assert pack(shown)
    refused = page == "theory" and shown["layout"] != "theory"
    if refused or not shown["runs"]:
        assert shown.get("finding") or shown["hint"]
        send(session, "change", shown["offers"][0]["changes"])
        assert not session.notice
        assert scene(session)["id"] != shown["id"] or scene(session)["layout"] == "theory"


def test_digits_open_whole_and_a_link_can_narrow_them():
    run = from_query("data=digits").trial().run
    assert (run.steps, run.w.shape) == (3867, (10, 65))
    assert from_query("data=digits&neg=3&pos=8").shape == (1, 65)
    assert from_query("data=digits&x=pixel_4_4&y=pixel_2_2").shape == (10, 3)


def test_a_list_of_two_is_the_pair_and_one_class_is_against_the_rest():
    assert from_query("features=sepal_length,sepal_width") == from_query(
        "x=sepal_length&y=sepal_width"
    )
    assert from_query("classes=setosa") == from_query("neg=rest&pos=setosa")


@pytest.mark.parametrize(
    "field",
    [
        "features=petal_width,nose",
        "classes=setosa,setosa",
        "lift=cube",
        "multiclass=ovo",
        "w=1,2",
        "curve=x",
    ],
)
def test_a_bad_field_is_named_and_the_others_stand(field):
    session = opened(f"{field}&rho=2")
    assert session.notice.startswith(f"Ignored {field}")
    assert session.experiment == Experiment(rho=2)


def test_the_sidebar_leads_to_more_and_back_and_keeps_the_typed_start():
    session = opened()

    def choose(label, value):
        use(session, sidebar(session.experiment), label, value)
        return session.experiment.shape

    assert choose("y axis", Count.THREE) == (1, 4)
    assert choose("Class +1", Count.EVERY) == (3, 4)
    assert flat(sidebar(session.experiment))["Start weights"].value == "zeros"
    choose("w₁, …, b by class", "1, 2, 3")
    assert "should be 12 numbers" in session.notice
    assert choose("Features", ["petal_length"]) == (3, 2)
    assert choose("Feature", ("sepal_width",)) == (3, 2)
    assert choose("Feature", Count.TWO) == (3, 3)
    choose("x axis", "petal_length")
    choose("y axis", "petal_width")
    assert choose("Classes", Count.TWO) == (1, 3)
    assert session.experiment == Experiment()


def test_a_further_class_comes_with_its_first_point_and_goes_with_its_last():
    session = opened("data=points&points=3_3_1~1_1_-1&w=zeros")
    for label in range(2, 11):
        send(session, "add", label, -label, label)
    assert (session.experiment.shape, "no longer there" in session.notice) == ((10, 3), True)
    use(session, sidebar(session.experiment), "Class 3", 'oak, "red"')
    assert opened(session.link()).experiment.task.classes[2] == 'oak, "red"'
    for point in range(9, 1, -1):
        send(session, "erase", point)
    assert session.experiment.task.classes == ("negative", "positive")
    send(session, "undo")
    assert session.experiment.task.classes[2] == 'oak, "red"'


def test_a_class_without_points_still_has_its_weights():
    session = opened(THREE)
    send(session, "erase", 1)
    assert session.experiment.trial().run.w.shape == (3, 3)


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("data=xor", "Add x₁·x₂: converges"),
        ("data=circles", "Add x₁² + x₂²: converges"),
        ("data=and&bias=0", "Learn a bias: converges"),
        (
            'data=points&table=[["a"],["p","q","r"]]&points=0_0~4_1~8_2&classes=all&multiclass=ovr',
            "Use argmax",
        ),
    ],
)
def test_the_smallest_remedy_comes_first(link, label):
    assert drawing.offers(opened(link), lambda *told: None)[0]["label"].startswith(label)


def test_the_curves_count_the_answer_and_the_held_out_rows():
    for variant in ("pocket", "averaged", "kernel"):
        trial = from_query(f"classes=all&holdout=0.3&epochs=6&variant={variant}").trial()
        curve = scene(opened(f"classes=all&holdout=0.3&epochs=6&variant={variant}"))["runs"][0][
            "curve"
        ]
        for name, rows in (("answer", trial.data), ("held", trial.held)):
            answers = map(trial.run.answer_at, range(trial.run.steps + 1))
            errors = [(model.winners(rows.X) != rows.labels).sum() for model in answers]
            assert curve.get(name, curve["errors"]).tolist() == errors
    raschka = from_query(PRESETS["Raschka, chapter 2"])
    assert (raschka.curve, raschka.trial().run.updates_per_epoch.tolist()) == (
        "updates",
        [2, 2, 3, 2, 1, 0],
    )


def test_choosing_a_curve_trains_nothing_and_keeps_the_playhead():
    session = opened()
    before = scene(session)
    send(session, "change", {"curve": "updates"})
    after = scene(session)
    assert (after["id"], after["curve"], after["runs"] is before["runs"]) == (
        before["id"],
        "updates",
        True,
    )
    assert "curve=updates" in after["link"]


def uploaded(content, *choices):
    session = opened()
    send(session, "show_upload")
    send(session, "read_upload", content)
    for label in choices:
        use(session, upload_controls(session), label, True)
    button = next(c for c in flat(upload_controls(session)).values() if c.kind == "button")
    send(session, *button.sends)
    return session


def test_a_file_can_be_taken_whole_and_outlives_a_reload():
    session = uploaded(TABLE, "All classes", "All features")
    assert session.experiment.task.features == ("Maß", "b", "c")
    reloaded = opened(session.link())
    send(reloaded, "bring", "", drawing.kept(session)["text"])
    assert reloaded.experiment.trial().run.w.tolist() == session.experiment.trial().run.w.tolist()
    assert uploaded("a,class\n1,x\n2,y\n").experiment.shape == (1, 2)


def test_a_file_of_784_pixels_opens_as_pictures():
    X, y = load_digits(return_X_y=True)
    large = np.pad(X[:60].reshape(-1, 8, 8).repeat(3, 1).repeat(3, 2), ((0, 0), (2, 2), (2, 2)))
    rows = np.column_stack([y[:60], 15 * large.reshape(60, -1)]).astype(int)
    shown = scene(uploaded("\n".join(",".join(map(str, row)) for row in rows)))
    assert (shown["points"]["side"], len(shown["points"]["classes"])) == (28, 10)
    assert shown["panels"][0]["kind"] == "pictures"


def test_a_format_2_file_opens_on_its_own_choice():
    table = {
        "features": ["a", "b", "c"],
        "classes": ["p", "q", "r"],
        "opening": ["c", "a", "r", "p"],
    }
    table["rows"] = [[1, 2, 3, 0], [4, None, 6, 1], [7, 8, 9, 2]]
    content = {"app": "perce", "format": 2, "settings": {"data": "points"}, "data": table}
    task = saved.load(json.dumps(content).encode()).task
    assert (task.features, task.classes) == (("c", "a"), ("r", "p"))


@pytest.mark.parametrize(
    ("link", "advice"),
    [
        (
            "data=blobs&n=50000&noise=0.2&epochs=9000&stop_early=0&variant=batch&schedule=inverse&rho=1e-9",
            f"at most {4000 if COMPILED else 400:,} epochs",
        ),
        ("bias=0&standardise=1", "moves the origin"),
    ],
)
def test_the_caption_explains_what_the_picture_would_seem_to_contradict(link, advice):
    assert advice in scene(opened(link))["advice"]
    assert not scene(opened()).get("advice")


def test_a_lift_stays_with_its_points():
    session = opened("data=xor&lift=product")
    send(session, "copy")
    assert session.experiment.lift == ("product",)
    send(session, "set", "data", "iris")
    assert session.experiment.lift == ()
    assert "lifting needs two features" in opened("features=all&lift=product").notice
