"""A saved experiment opens again whole."""

import json
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from perce.data.dataset import Dataset
from perce.data.limits import MAX_BYTES, MAX_ROWS
from perce.experiment.experiment import SOURCES, Experiment
from perce.experiment.points import NO_POINTS, from_points
from perce.experiment.saved import FORMAT, is_saved, load, save
from perce.experiment.sharing import Inclusions
from tests.samples import FORMAT_1, flowers
from tests.sessions import opened as opened_session

NAMES = ('"}, \\u0000 \\', "長さ\n\t\x00", "</script>", "null")
OWN = from_points([[0.1 + 0.2, 3, 1], [4, 1e-300, 1], [1 / 3, -1e15, -1]], NAMES)
SAVED_FILES = Path(__file__).with_name("files") / "saved"
OLD_TABLE = Dataset(
    np.array([[3, 0.5, 3], [4, np.nan, 3], [1, 2, 1], [9, 9, 9]]),
    np.array([1, 1, 0, 2]),
    ("a", "b", "c"),
    ("no", "yes", "maybe"),
)


def edited(content, section=None, **changes):
    found = json.loads(content)
    (found[section] if section else found).update(changes)
    return json.dumps(found).encode()


def test_a_format_1_file_opens():
    trial = load(FORMAT_1).trial()
    assert (trial.run.steps, trial.run.w.tolist()) == (7, [1, 1, -3])
    assert (*trial.data.features, trial.data.neg, trial.data.pos) == ("a", "b", "no", "yes")


@pytest.mark.parametrize("data", SOURCES)
def test_every_set_comes_back(data):
    experiment = Experiment(data=data, points=OWN, order=(1, 0), w=(0.1, 1 / 3, -2), epochs=20)
    opened = load(save(experiment))
    assert opened == replace(experiment, points=OWN if data == "points" else NO_POINTS)
    assert np.array_equal(opened.trial().run.weights, experiment.trial().run.weights)


def test_a_format_1_file_of_a_built_in_set_keeps_the_users_points():
    content = json.loads(FORMAT_1)
    content["own_points"] = content["data"]
    gate = [[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, 1]]
    content["data"] = {"names": ["x₁", "x₂", "false", "true"], "rows": gate}
    content["settings"]["data"] = "and"
    opened = load(json.dumps(content).encode())
    assert (opened.data, opened.trial().run.steps) == ("and", 18)
    assert opened.points == load(FORMAT_1).points


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(("name", "data"), [("table", "points"), ("gate", "and")])
def test_a_file_of_each_earlier_release_opens_whole(version, name, data):
    """Each fixture was written by the release that introduced its format."""
    opened = load((SAVED_FILES / f"format-{version}-{name}.json").read_bytes())
    assert opened.data == data
    opened = opened.changed(data="points")
    assert (opened.task.features, opened.task.classes) == (("c", "a"), ("no", "yes"))
    assert opened.trial().run.w.tolist() == [1, 1, -3]
    if version > 1:
        assert opened.points == OLD_TABLE


def test_a_link_of_an_earlier_release_opens_whole():
    session = opened_session(
        "data=points&x=c&y=a&neg=no&pos=yes&holdout=0&variant=online&rho=1&w=zeros"
        "&schedule=default&epochs=1000&standardise=0&order=cyclic&on_line=mistake&tolerance=1e-12"
        "&bias=1&stop_early=1&points=3_0.5_3_1~4_nan_3_1~1_2_1_0~9_9_9_2"
        "&table=%5B%5B%22a%22,%22b%22,%22c%22%5D,%5B%22no%22,%22yes%22,%22maybe%22%5D%5D"
    )
    assert (session.experiment.points, session.notice) == (OLD_TABLE, "")
    assert session.experiment.trial().run.w.tolist() == [1, 1, -3]


def test_a_whole_table_comes_back_with_its_choice():
    own = Experiment(data="points", points=flowers(), x="d", y="a", neg="rest", pos="elm")
    assert load(save(own, Inclusions(frozenset("bc"), unused_rows=True))) == own


def test_a_file_too_large_to_open_is_not_saved(monkeypatch):
    own = Experiment(data="points", points=flowers())
    monkeypatch.setattr("perce.experiment.saved.MAX_BYTES", len(save(own)))
    with pytest.raises(ValueError, match="include fewer columns"):
        save(own, Inclusions(frozenset("c")))


@pytest.mark.parametrize("variant", ["batch", "online"])
def test_whatever_saves_opens(variant):
    experiment = Experiment(data="points", points=OWN, variant=variant, order=(5,))
    assert load(save(experiment)) == experiment


def test_an_empty_canvas_comes_back():
    assert load(save(Experiment(data="points"))) == Experiment(data="points")


def test_the_most_points_come_back():
    rows = np.random.RandomState(0).standard_normal((MAX_ROWS, 3))
    rows[:, 2] = np.sign(rows[:, 2])
    experiment = Experiment(data="points", points=from_points(rows))
    assert load(save(experiment)) == experiment


@pytest.mark.parametrize("change", [{"x": "sepal_width"}, {"x": "renamed"}, {"data": "gone"}])
def test_the_stored_rows_stand_in_for_a_set_that_changed(change):
    experiment = Experiment(holdout=0.3, seed=4, standardise=True)
    opened = load(edited(save(experiment), "settings", **change))
    assert opened.data == "points"
    assert opened.points.features + opened.points.classes == (
        "petal length (cm)",
        "petal width (cm)",
        "setosa",
        "versicolor",
    )
    assert np.array_equal(opened.trial().run.weights, experiment.trial().run.weights)


BAD_FILES = {
    "cut short": FORMAT_1[:-30],
    "not valid JSON": b"\xff\xfe\xfa",
    "damaged or cut": b"[" * 100_000,
    "not an experiment": b'{"cells": []}',
    "JSON, but not": b"[[1, 2]]",
    "newer format 4": edited(FORMAT_1, format=FORMAT + 1),
    "no format number": edited(FORMAT_1, format="one"),
    "no “settings”": edited(FORMAT_1, settings=[]),
    "no “data”": edited(FORMAT_1, data=None),
    "rho: ": edited(FORMAT_1, "settings", rho=-1),
    "no such setting": edited(FORMAT_1, "settings", **{"two\nlines": 1}),
    "names should list": edited(FORMAT_1, "data", names=["a", 2]),
    "3 numbers": edited(FORMAT_1, "data", rows=[[1, 2]]),
    "coordinates": edited(FORMAT_1, "data", rows=[[float("nan"), 2, 1]]),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_one_line_with_the_cause(cause):
    with pytest.raises(ValueError, match=cause) as raised:
        load(BAD_FILES[cause])
    assert "\n" not in str(raised.value)


def create_file(rows=b"[[1,2,0]]", settings=b"", features=b'"a","b"', classes=b'"n","p"'):
    return (
        b'{"app":"perce","format":3,"settings":{"data":"points"%b},'
        b'"data":{"features":[%b],"classes":[%b],"rows":%b}}' % (settings, features, classes, rows)
    )


def create_wide_file(last_row):
    """200,000 rows of 59 features: 24 MB."""
    features = b",".join(b'"f%d"' % index for index in range(59))
    row = b"[" + b"7," * 59 + b"1]"
    return create_file(b"[" + (row + b",") * 199_999 + (last_row or row) + b"]", features=features)


LARGE_DAMAGED_FILES = {
    "empty rows": lambda: create_file(b"[" + b"[]," * 8_000_000 + b"[]]"),
    "objects for rows": lambda: create_file(b"[" + b"{}," * 8_000_000 + b"{}]"),
    "one long row": lambda: create_file(b"[[" + b"1e1," * 6_000_000 + b"0]]"),
    "nested rows": lambda: create_file(b"[" * 12_000_000 + b"]" * 12_000_000),
    "many tables": lambda: create_file(b'[[1]],"rows":' * 2_000_000 + b"[[1]]"),
    "many names": lambda: create_file(features=b'"ab",' * 5_000_000 + b'"c"'),
    "list in a setting": lambda: create_file(settings=b',"w":[' + b"[]," * 8_000_000 + b"0]"),
    "text in a setting": lambda: create_file(settings=b',"w":"' + b"11 " * 3_000_000 + b'"'),
    "truncated": lambda: create_wide_file(None)[:-9],
    "bad last row": lambda: create_wide_file(b"[" + b"7," * 59 + b"x]"),
}


@pytest.fixture
def get_peak_bytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.mark.parametrize("damage", LARGE_DAMAGED_FILES)
def test_a_large_damaged_file_is_refused_in_bounded_memory(damage, get_peak_bytes):
    with pytest.raises(ValueError, match="damaged"):
        load(LARGE_DAMAGED_FILES[damage]())
    assert get_peak_bytes() < 160e6


def test_a_large_file_opens_without_a_second_copy_of_its_table(get_peak_bytes):
    X = load(create_wide_file(None)).points.X
    assert get_peak_bytes() < 1.7 * X.nbytes
    assert X.shape == (200_000, 59)
    assert (X == 7).all()


@pytest.mark.parametrize("block_bytes", [200, 1 << 20])
def test_an_indented_file_opens_in_any_block_size(block_bytes, monkeypatch):
    monkeypatch.setattr("perce.experiment.bounded_json.BLOCK_BYTES", block_bytes)
    own = Experiment(data="points", points=flowers(), features="all", classes="all")
    document = json.loads(save(own, Inclusions(unused_rows=True)))
    content = json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n").encode()
    assert load(content) == own


@pytest.mark.parametrize(
    "rows",
    [
        *(b"[[1,2,0,1],[2,0]]", b"[[1,2,0][1,2,,0]]", b"[[1 1,2,0]]", b"[[1,,0]]", b"[[,,]]"),
        *(b"[[1,2,0],[],[1,2,0,1,2]]", b"[[1,2,0]]]", b"[[[1,2,0]],,,]]", b"[[1,2,0#]]", b"[[]]"),
    ],
)
def test_malformed_rows_are_refused(rows):
    with pytest.raises(ValueError, match="each point needs 3 numbers"):
        load(create_file(rows))


def test_a_name_that_looks_like_rows_stays_a_name():
    names = ('"rows":[[1]],', "rows", "no", "yes")
    own = Experiment(data="points", points=from_points([[1, 2, 1]], names))
    assert load(save(own)).points.features == names[:2]


def test_a_huge_file_is_refused():
    with pytest.raises(ValueError, match="50 MB"):
        load(FORMAT_1 + b" " * MAX_BYTES)


def test_json_is_told_from_tables():
    with_bom = b"\xef\xbb\xbf\r\n " + FORMAT_1
    assert load(with_bom) == load(FORMAT_1)
    assert all(map(is_saved, [FORMAT_1, with_bom, FORMAT_1[:30], b'[{"a": 1}]', b"{}"]))
    assert not any(map(is_saved, [b"", b"a,b\n1,2", b"{a},{b}\n1,2", b"[cm];[kg]", b"PK\x03\x04"]))
