"""Links and exports hold the data in use, and other data only if the user ticks it."""

import base64
import gzip
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from perce.data.dataset import Dataset
from perce.experiment.experiment import Experiment
from perce.experiment.saved import load
from perce.hosts.shell import Shell
from perce.session import drawing
from perce.views.exports.tables import estimate_trace_bytes, trace_csv
from tests.sessions import opened, scene, send

EXPORT_NAMES = ("experiment.json", "points.csv", "trace.csv", "trace.tex", "run_perceptron.py")
PRIVATE_DATA = re.compile(r"salary|hidden|98765|5432\.5|7777")
TABLE = Dataset(
    np.array(
        [
            [98765, 3, 3, 1],
            [np.nan, 4, 3, 0],
            [98765, 1, 1, 2],
            [98765, 5432.5, 0, 0],
            [98765, np.nan, 7777, 0],
        ]
    ),
    np.array([1, 1, 0, 2, 0]),
    ("salary", "a", "b", "c"),
    ("no", "yes", "hidden"),
    opening={"x": "salary", "y": "a", "neg": "hidden", "pos": "no"},
)
PAIR = {"x": "b", "y": "a", "neg": "yes", "pos": "no"}
CHOICES = [
    PAIR,
    PAIR | {"neg": "rest"},
    {"features": ("c", "a", "b"), "neg": "no", "pos": "yes"},
    {"features": ("a",), "neg": "yes", "pos": "no"},
]


def create_session(choice=PAIR, origin="file", page="playground", table=TABLE):
    session = opened(page=page)
    session.experiment = Experiment(
        data="points", points=replace(table, origin=origin), epochs=20, w="zeros", **choice
    )
    return session


def export_file(session, name):
    send(session, "export", name, {})
    return session.download[1]


def open_link(link, stored_text="", page="playground"):
    query, _, fragment = link.partition("#")
    session = opened(query, page)
    send(session, "bring", fragment, stored_text)
    assert session.notice == ""
    return session


def get_shared_link(session):
    return scene(session)["shared"] or session.link()


def collect_outputs(session):
    outputs = {name: export_file(session, name).decode() for name in EXPORT_NAMES}
    packed_scene = re.search(rb'id="scene">([^<]*)', export_file(session, "perceptron.html"))[1]
    outputs["offline player"] = gzip.decompress(base64.b64decode(packed_scene)).decode("latin-1")
    return outputs | {"address bar": session.link(), "link": get_shared_link(session)}


@pytest.mark.parametrize("page", ["playground", "rates", "compare", "theory", "lessons"])
@pytest.mark.parametrize("origin", ["file", "own"])
def test_no_output_holds_unused_columns_classes_or_rows(origin, page):
    for name, text in collect_outputs(create_session(origin=origin, page=page)).items():
        assert not PRIVATE_DATA.search(text), name


def test_no_output_holds_a_table_that_is_not_on_show():
    session = create_session({"x": "salary", "y": "a", "neg": "hidden", "pos": "no"})
    send(session, "set_inclusions", [0, 1], True)
    send(session, "set", "data", "iris")
    for name, text in collect_outputs(session).items():
        assert not re.search("salary|hidden|98765", text), name
    assert len(load(export_file(session, "experiment.json")).points) == 0


def test_the_classes_behind_rest_are_not_named():
    outputs = collect_outputs(create_session(PAIR | {"neg": "rest"}))
    assert "5432.5" in outputs["link"]
    assert not [name for name, text in outputs.items() if "hidden" in text]


@pytest.mark.parametrize("unused_rows", [False, True])
@pytest.mark.parametrize("column_indices", [[], [0]])
@pytest.mark.parametrize("choice", CHOICES)
@pytest.mark.parametrize("repeat_count", [1, 200])
def test_a_link_and_a_file_give_the_run_and_the_checked_data(
    repeat_count, choice, column_indices, unused_rows
):
    table = TABLE.take(np.tile(np.arange(5), repeat_count))
    session = create_session(choice | {"holdout": 0.3}, table=table)
    send(session, "set_inclusions", column_indices, unused_rows)
    original = session.experiment
    expected_columns = {*original.task.features, *(["salary"] if column_indices else [])}
    from_link = open_link(get_shared_link(session)).experiment
    for received in (from_link, load(export_file(session, "experiment.json"))):
        assert received.split.data == original.split.data
        assert received.split.held == original.split.held
        assert {*received.points.features} == expected_columns
        assert len(received.points) == len(table if unused_rows else original.chosen)
        assert ("hidden" in received.points.classes) == unused_rows
    in_the_same_tab = open_link(get_shared_link(session), drawing.kept(session)["text"])
    assert in_the_same_tab.experiment.points == table
    assert in_the_same_tab.experiment.split.data == original.split.data


def test_share_lists_the_unused_data_and_its_checkboxes():
    session = create_session(origin="own")
    send(session, "set_inclusions", [1], False)
    assert scene(session)["unusedData"] == {
        "columns": ["salary", "c"],
        "columnsChecked": [False, True],
        "rowCount": 2,
        "hasOtherClasses": True,
        "rowsChecked": False,
    }
    assert "table=" in get_shared_link(session)
    assert "table=" not in session.link()
    assert "unusedData" not in scene(opened("data=points&points=1_1_1~2_2_-1"))


def test_checkboxes_do_not_carry_over_to_another_table():
    session = create_session()
    send(session, "set_inclusions", [0], True)
    send(session, "read_upload", "salary,a,b,class\n98765,1,1,no\n98765,2,3,yes\n9,3,2,yes\n")
    send(session, "set_upload", "pair", ("a", "b"))
    send(session, "use_upload", session.upload.token)
    assert scene(session)["unusedData"]["columnsChecked"] == [False]


def test_checked_data_that_is_too_long_for_a_link_is_not_silently_dropped():
    session = create_session(table=TABLE.take(np.tile(np.arange(5), 1000)))
    assert "shared" in scene(session)
    send(session, "set_inclusions", [0, 1], True)
    assert "shared" not in scene(session)


@pytest.mark.parametrize("page", ["playground", "lessons", "practice"])
@pytest.mark.parametrize("origin", ["file", "own"])
@pytest.mark.parametrize("choice", CHOICES)
@pytest.mark.parametrize("repeat_count", [1, 400])
def test_a_reload_and_back_keep_the_whole_table_and_the_choice(repeat_count, choice, origin, page):
    session = create_session(choice, origin, page, TABLE.take(np.tile(np.arange(5), repeat_count)))
    expected, link = session.experiment, session.link()
    reloaded = open_link(link, drawing.kept(session)["text"], page)
    assert reloaded.experiment == expected
    assert not reloaded.undo.past
    link = session.link(any_page=True)
    session.enter("theory", dict(parse_qsl(link.partition("#")[0])))
    assert session.experiment == expected


@pytest.mark.parametrize("page", ["lessons", "practice"])
def test_the_url_of_a_page_with_its_own_runs_lacks_the_users_points(page):
    session = opened("data=points&points=3_3_1~1_1_-1")
    session.enter(page, {})
    assert "3_3_1" not in session.link()
    assert not open_link(session.link(), page=page).notice
    reloaded = open_link(session.link(), drawing.kept(session)["text"], page)
    assert reloaded.experiment == session.experiment


def test_points_are_stored_before_the_url_drops_them():
    session = opened("data=points&points=3_3_1~1_1_-1")
    assert drawing.working(session)["storage"] is None
    session.enter("lessons", {})
    answers = []
    Shell(session, answers.append).answer()
    assert b'"role":"kept"' in answers[0]
    working = drawing.working(session)
    reloaded = open_link(working["link"], working["storage"]["text"], "lessons")
    assert reloaded.experiment == session.experiment


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "breast_cancer", "features": "all", "variant": "averaged"},
        {"classes": "all", "variant": "averaged"},
        {"classes": "all", "variant": "voted"},
        {"classes": "all", "variant": "logistic", "standardise": True},
        {"classes": "all", "variant": "batch"},
        {"data": "moons", "variant": "kernel"},
    ],
)
def test_the_trace_size_estimate_is_an_upper_bound(settings):
    trial = Experiment(epochs=5, schedule="inverse_sqrt", w="zeros", **settings).trial()
    _header, *blocks = trace_csv(trial)
    assert sum(map(len, blocks)) <= estimate_trace_bytes(trial)


def test_an_oversized_trace_is_refused_before_its_first_line(monkeypatch):
    monkeypatch.setattr("perce.session.messages.MAX_TRACE_BYTES", 100)
    monkeypatch.delattr("perce.views.exports.tables.trace")
    session = opened()
    send(session, "export", "trace.csv", {})
    assert session.download is None
    assert "perce train experiment.json --csv" in session.notice
