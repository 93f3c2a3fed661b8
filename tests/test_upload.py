"""Opening a file, driven by messages alone."""

import json

import pytest

from perce.experiment.experiment import Experiment
from perce.experiment.points import NO_POINTS
from perce.session.dialogs import upload_controls
from perce.session.sidebar import sidebar
from tests.samples import FORMAT_1
from tests.sessions import TABLE, flat, opened, scene, send, use
from tests.test_reading import workbook


def uploading(content=TABLE):
    session = opened()
    use(session, sidebar(session.experiment), "Open a file")
    assert [c.kind for c in flat(upload_controls(session)).values()] == ["line", "file", "paste"]
    send(session, "read_upload", content)
    return session


def test_an_upload_is_kept_whole_and_gets_the_sidebar():
    session = uploading()
    for label, value in (("Class +1", "C"), ("x axis", "Maß"), ("y axis", "b")):
        use(session, upload_controls(session), label, value)
    assert session.experiment == Experiment()
    use(session, upload_controls(session), "Use these 20 rows")
    controls = flat(sidebar(session.experiment))
    assert (session.upload, len(session.experiment.points)) == (None, 31)
    assert list(controls["x axis"].options) == ["id", "Maß", "b", "c"]
    assert [controls[label].value for label in ("x axis", "y axis", "Class −1", "Class +1")] == [
        "Maß",
        "b",
        "A",
        "C",
    ]
    assert "1 row is left out for a missing value." in controls
    use(session, controls.values(), next(label for label in controls if label.startswith("Maß, c")))
    for data in ("iris", "points"):
        send(session, "set", "data", data)
    assert (session.experiment.y, session.experiment.pos, len(session.experiment.chosen)) == (
        "c",
        "C",
        21,
    )


def test_the_dialog_opens_again_with_every_choice():
    session = uploading(b"a\tb\tc\tclass\n1,234\t1\t0\tx\n2,345\t3\t1\ty\n3,456\t2\t5\tz\n")
    assert "choose the decimal mark" in upload_controls(session)[-1].label
    for label, value in (
        ("Decimal mark", ","),
        ("Class −1", "z"),
        ("Best pairs of features", ("a", "b")),
    ):
        use(session, upload_controls(session), label, value)
    send(session, "use_upload", session.upload.token)
    send(session, "set", "y", "c")
    # A file that cannot be read does not take the place of the one in use.
    for action in (("show_upload",), ("read_upload", b""), ("close_upload",), ("show_upload",)):
        send(session, *action)
    use(session, upload_controls(session), "x axis", "c")
    controls = flat(upload_controls(session))
    assert [
        controls[label].value for label in ("Decimal mark", "Class −1", "x axis", "y axis")
    ] == [
        ",",
        "z",
        "c",
        "a",
    ]
    send(session, "use_upload", session.upload.token)
    assert session.experiment.chosen.X.tolist() == [[1, 2.345], [5, 3.456]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b,class\n1,2,x\n2,3x,x\n3,1,x\n4o,5,y\n5,6,y\n6,4,y", "Line 5, column 'a'"),
        (b"a,b,class\n1,1,x\n2,1,x\n", "only the class"),
        (b"a,b,class\n1e20,1,x\n2,1,y\n", "coordinates"),
        (FORMAT_1[:50], "cut short"),
    ],
)
def test_a_file_that_cannot_be_used_gets_its_cause_and_no_button(content, cause):
    controls = flat(upload_controls(uploading(content))).values()
    assert [cause in control.label for control in controls if control.kind == "error"] == [True]
    assert "button" not in {control.kind for control in controls}


def test_a_column_with_a_typo_is_not_kept():
    session = uploading(TABLE.replace(b"\n4;4,5;1;", b"\n4;4,5;1x;"))
    send(session, "use_upload", session.upload.token)
    assert session.experiment.points.features == ("id", "Maß", "c")


def test_a_saved_experiment_opens_through_the_dialog():
    session = uploading(FORMAT_1)
    assert "A saved experiment with 3 points." in flat(upload_controls(session))
    use(session, upload_controls(session), "Open the experiment")
    send(session, "export", "experiment.json", {})
    assert json.loads(session.download[1])["settings"]["neg"] == "no"
    assert scene(session)["verdict"] == "Converged in 7 steps (6 epochs)."


@pytest.mark.parametrize("content", [TABLE, FORMAT_1])
def test_the_dialog_says_when_a_file_would_replace_own_points(content):
    session = opened("data=points&points=1_1_1~2_2_-1")
    send(session, "read_upload", content)
    assert "This will replace your 2 points." in flat(upload_controls(session))
    send(session, "use_upload", session.upload.token)
    assert "points=" not in session.link()
    send(session, "show_upload")
    assert "warning" not in {control.kind for control in upload_controls(session)}
    send(session, "add", 0, 0, 1)
    assert "warning" in {control.kind for control in upload_controls(session)}


def test_the_dialog_opens_on_the_best_pair_and_keeps_choices_that_still_stand():
    rows = [["id", "noise", "a", "b", "kind", "class"]]
    rows += [[k, k * 7 % 5, k % 2 + k / 50, k % 3, "pq"[k // 6], "xy"[k % 2]] for k in range(12)]
    session = uploading(workbook(first=rows, second=rows[:9]))

    def shown(*labels):
        return [flat(upload_controls(session))[label].value for label in labels]

    pairs = flat(upload_controls(session))["Best pairs of features"].options
    assert (tuple(shown("x axis", "y axis")), shown("Label column")) == (
        next(iter(pairs)),
        ["class"],
    )
    assert ("a" in shown("x axis", "y axis"), any("id" in pair for pair in pairs)) == (True, False)
    for label, value in (
        ("Label column", "kind"),
        ("x axis", "b"),
        ("y axis", "id"),
        ("Sheet", "second"),
    ):
        use(session, upload_controls(session), label, value)
    assert shown("Label column", "x axis", "y axis", "Class +1") == ["kind", "b", "id", "q"]
    use(session, upload_controls(session), "Use these 8 rows")

    session.change(points=NO_POINTS, x="", y="", neg="", pos="")
    send(session, "show_upload")
    assert shown("x axis", "Class +1") == ["b", "q"]


def test_a_click_meant_for_the_file_before_does_not_use_the_new_one():
    session = uploading()
    button = flat(upload_controls(session))["Use these 21 rows"]
    send(session, "read_upload", "a,b,c\n1,2,x\n3,4,y")
    send(session, *button.sends)
    assert (session.experiment, "Use these 2 rows" in flat(upload_controls(session))) == (
        Experiment(),
        True,
    )
