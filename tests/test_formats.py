"""Small made-up files, each with the fault of a real one."""

import io
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from perce.data.selection import select, whole_table
from perce.data.table import read_table
from perce.lab.pairs import rank_pairs
from tests.samples import AND, SQUARE, iris

FILES = Path(__file__).with_name("files")


def chosen(source, **choices):
    is_name = isinstance(source, str) and "\n" not in source
    content = (FILES / source).read_bytes() if is_name else source
    return select(read_table(content.encode() if isinstance(content, str) else content), **choices)


def mat(**arrays):
    file = io.BytesIO()
    savemat(file, arrays)
    return file.getvalue()


def gate(no, yes):
    rows = [[*x, y > 0] for x, y in zip(*AND, strict=True)]
    return "".join(",".join([no, yes][value] for value in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "source",
    [
        *("and.mat", "and.ods", "and_tf.csv", gate("n", "y")),
        *("a,b,y\n" + gate(*words) for words in [("FALSE", "TRUE"), ("no", "Yes"), ("n", "y")]),
        "# The gate\ndata = np.array([[0, 0, 0], [0, 1, 0],  # note\n [1, 0, 0], [1, 1, 1]])\n",
        "[([0, 0], 'a'), ([0, 1], 'a'),\n ([1, 0], 'a'), ([1, 1], 'b')]",
        "[[0. 0. 0.]\n [0. 1. 0.]\n [1. 0. 0.]\n [1. 1. 1.]]\n",
        "-1\n-1 2:1\n-1 1:1 # note\n1 1:1 2:1\n",
        "@RELATION g\n@ATTRIBUTE 'a b' REAL\n@attribute c real\n@attribute k {x,'y z'}\n@DATA\n"
        "0, 0, x\n0,1,x\n%\n1,0,x\n1,1,'y z'\n",
        mat(data=np.column_stack(AND)),
        mat(X=np.transpose(SQUARE), t=AND[1], eta=0.1),
    ],
    ids=lambda source: ascii(source[:16]),
)
def test_the_and_gate_in_many_forms(source):
    data = chosen(source).dataset
    assert (data.X.tolist(), data.y.tolist()) == AND


@pytest.mark.parametrize(
    ("name", "features", "label", "rows", "first", "note"),
    [
        ("or_list.txt", ["column 1", "column 2"], "column 3", 4, [0, 0], ""),
        ("comment_header.arff", ["width", "height"], "class", 4, [1, 1.5], ""),
        ("comment_inside.arff", ["width", "height"], "class", 4, [1, 1.5], ""),
        ("sparse.libsvm", ["x1", "x2", "x3"], "label", 4, [0.5, 1, 0.25], ""),
        ("yesno_feature.csv", ["hours", "member"], "passed", 6, [1, 0], "'yes' counts as 1"),
        ("percentages.tsv", ["attendance", "mark"], "result", 4, [45, 31], ""),
        ("single_quotes.csv", ["column 1", "column 2"], "column 3", 4, [1, 2], ""),
        ("headless_id.data", ["column 2", "column 3"], "column 4", 12, [7, 6], "like an id"),
        ("mostly_missing.csv", ["column 1", "column 2"], "column 4", 12, [1.5, 1.5], "missing"),
        ("first_column_category.csv", ["column 2", "column 3"], "column 4", 12, [7, 6], "text"),
        ("big5.csv", ["長度", "寬度"], "類別", 8, [1, 2], ""),
        ("cp1251.csv", ["длина", "ширина"], "класс", 8, [1, 2], ""),
    ],
)
def test_right_readings(name, features, label, rows, first, note):
    found = chosen(name)
    data = found.dataset
    assert (list(data.features), found.label, len(data)) == (features, label, rows)
    assert (data.X[0].tolist(), note in " ".join(found.notes)) == (first, True)


def test_a_doubtful_label_is_named_with_its_rivals_and_how_to_choose():
    for name, pos, other in (
        ("label_not_last.csv", "X", "Survived"),
        ("two_binary_columns.csv", None, "default"),
    ):
        found = chosen(name, pos=pos)
        assert all(word in found.notes[0] for word in (repr(found.label), repr(other), "--label"))
        assert not any("could be" in note for note in chosen(name, label=other).notes)
    assert chosen("label_not_last.csv", label="2", features=["3", "4"]).dataset.features == (
        "Age",
        "Fare",
    )


def test_other_two_words_are_a_feature_only_if_needed_or_chosen():
    table = "a,b,sex,class\n1,5,m,x\n2,3,f,x\n4,4,m,y\n6,1,f,y\n"
    assert "two words" in chosen(table).notes[0]
    assert chosen(table, features=["sex"]).dataset.X.ravel().tolist() == [1, 0, 1, 0]
    assert chosen("a,sex,class\n1,m,x\n2,f,x\n4,m,y\n").dataset.features == ("a", "sex")


@pytest.mark.parametrize("length", [46, 300])
def test_whatever_a_message_offers_is_accepted(length):
    table = f"a,b,kind\n1,1,Short\n2,1,Short\n5,5,{'A' * length}\n6,5,{'A' * length}\n9,1,Other\n"
    with pytest.raises(ValueError, match="choose from") as raised:
        chosen(table, pos="B")
    assert chosen(table, pos=str(raised.value).split("'")[5]).dataset.pos == "A" * length


def test_a_pair_is_judged_on_every_row_that_it_will_use():
    table = whole_table(read_table((FILES / "ranking.csv").read_bytes()), "label")
    verdicts = {(pair.x, pair.y): pair.accuracy for pair in rank_pairs(table, ("a", "b"))}
    assert verdicts["len", "wid"] == 0.9


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("german_thousands.csv", "'32.000' may be a decimal"),
        ("a,b\n" + "".join(f"{k}.5,-3.{k}6\n" for k in range(30)), "No column holds classes"),
        ("X = [[0, 0], [1, 1]]\ny = [0, 1]\n", "not one whole list"),
        ("[[0 0 0]\n ...\n [1 1 1]]", "Line 2: this looks like Python"),
        ("{0, 0, 0},\n{0, 1, 1},\n{1, 1, 1}\n", "brackets"),
        ("@attribute a real\n@attribute b real\n@data\n{0 1, 1 2}\n", "sparse ARFF"),
        ("1 1:1\n1 2:1\n-1 1:0 qid\n", "Line 3"),
        ("1 1:1 99999999:1\n-1 1:2\n", "1,000 columns"),
        (mat(a=np.eye(3), b=np.eye(3)), "holds 'a', 'b'"),
        (b"MATLAB 5.0 cut short", "damaged"),
        (b"\x93NUMPY\x01\x00", "NumPy .npy"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"<html><td>1,2,3</td>", "HTML"),
    ],
    ids=lambda source: ascii(source[:16]),
)
def test_what_cannot_be_read_is_refused_by_name(source, cause):
    with pytest.raises(ValueError, match=cause):
        chosen(source)


def test_single_precision_matlab_matrix_reads_as_its_short_decimals():
    X, y = iris()
    assert chosen(mat(X=X.astype(np.float32), y=y)).dataset.X.tolist() == X.tolist()
