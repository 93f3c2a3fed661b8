"""Users' files give the same data as a clean one, or a message that names the cause."""

import io
import random
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from perce.data.dataset import REST
from perce.data.roles import (
    classes,
    default_features,
    default_label,
    feature_choices,
    label_choices,
)
from perce.data.selection import select
from perce.data.table import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, read_table

HEADER = "length,width,kind\n"
BODY = "5.1,3.5,ash\n4.9,-3.0,ash\n7.0,3.25,oak\n6.4,0.2,oak\n"
CLEAN = HEADER + BODY
X = [[5.1, 3.5], [4.9, -3.0], [7.0, 3.25], [6.4, 0.2]]
Y = [-1, -1, 1, 1]
CELLS = [["length", "width", "kind"]] + [
    [*x, kind] for x, kind in zip(X, ["ash", "ash", "oak", "oak"], strict=True)
]
THREE = "x,kind\n1.5,ash\n2.5,oak\n3.5,elm\n4.5,ash\nNA,oak\n6.5,\n"


def read(text, **options):
    return read_table(text.encode(), **options)


def workbook(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def assert_clean(table):
    selection = select(table)
    assert selection.dataset.X.tolist() == X
    assert selection.dataset.y.tolist() == Y
    assert (selection.dropped, selection.left_out) == (0, 0)


NAMED_FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": "  " + CLEAN.replace(",", "   ").replace("\n", "\n "),
    "commented header": "# " + CLEAN.replace(",", " "),
    "space after comma": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing commas": HEADER + BODY.replace("\n", ",\n"),
    "title and notes": f"Trees, measured in 2020\n\n{CLEAN}\nSource: Smith, 1999\nThanks!",
    "padded title": f"Trees,,\nRows,4,\n{CLEAN}Total,23.4,3.95\n",
    "units": HEADER + "(m),(cm),(name)\n" + BODY,
    "dashes for units": HEADER + "-,-,\n" + BODY,
    "label spellings": CLEAN.replace("3.5,ash", "3.5, ASH ").replace("0.2,oak", "0.2,Oak"),
    "labels 0 and 1": CLEAN.replace("ash", "0").replace("oak", "1"),
    "labels 1 and 2": CLEAN.replace("ash", "1.0").replace("oak", "2"),
    "labels ±1": CLEAN.replace("ash", "-1").replace("oak", "+1"),
    "minus sign": CLEAN.replace("-", "−"),
    "row names from R": HEADER + "".join(f'"{n}",{x}\n' for n, x in enumerate(BODY.split(), 1)),
    "pandas index": "," + HEADER + "".join(f"{n},{x}\n" for n, x in enumerate(BODY.split())),
}


@pytest.mark.parametrize("form", NAMED_FORMS)
def test_forms_read_like_the_clean_file(form):
    table = read(NAMED_FORMS[form])
    assert_clean(table)
    assert select(table).dataset.features == ("length", "width")


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Some trees\n" + BODY,
        BODY.replace(",", ";").replace(".", ","),
        "5.1 3.5\t-1\r\n4.9 -3 \t-1\r\n7 3.25\t1\r\n6.4 .2\t1\r\n",
        " 1.0e+00 5.1e+00 3.5\n 1.0e+00 4.9 -3\n 2.0e+00 7 3.25\n 2.0e+00 6.4 2.0e-01\n",
    ],
)
def test_columns_without_a_header_are_numbered(text):
    table = read(text)
    assert_clean(table)
    assert list(table.columns) == ["column 1", "column 2", "column 3"]


@pytest.mark.parametrize("header", ["0,1,2", "0,1,kind", "400,450,class"])
def test_a_header_of_numbers_is_not_data(header):
    table = read(f"{header}\n{BODY}")
    assert_clean(table)
    assert list(table.columns) == header.split(",")


def test_the_header_option_overrides():
    assert list(read(BODY, header=True).columns) == ["5.1", "3.5", "ash"]
    assert len(read("0,1,2\n" + BODY, header=False)) == 5
    assert len(read(CLEAN, header=False)) == 5


def test_notes_say_what_was_understood():
    assert read("Trees\n" + NAMED_FORMS["decimal commas"] + "The end\n").notes == (
        "The encoding is ascii.",
        "Columns are separated by semicolons.",
        "Line 2 is the header.",
        "Skipped 1 line above the data, starting with 'Trees'.",
        "Skipped 1 line below the data, starting with 'The end'.",
        "Numbers have decimal commas.",
    )


def test_repeated_names_become_unique():
    assert list(read("x,x,x\n" + BODY).columns) == ["x", "x (2)", "x (3)"]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *(("Länge,宽度,Art", name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
        ("密度,含糖率,好瓜", "gbk"),
        ("Größe,Höhe,Art", "cp1252"),
    ],
)
def test_encodings(header, encoding):
    content = f"{header}\n{BODY}".encode(encoding)
    table = read_table(content)
    assert_clean(table)
    for named in None, encoding, table.encoding:
        assert list(read_table(content, encoding=named).columns) == header.split(",")


def test_the_encoding_option_overrides():
    content = f"длина,ширина,вид\n{BODY}".encode("cp1251")
    assert default_label(read_table(content, encoding="windows-1251")) == "вид"
    for wrong in "utf-8", "no such encoding":
        with pytest.raises(ValueError, match=wrong):
            read_table(content, encoding=wrong)


@pytest.mark.parametrize("decimal", [".", ","])
@pytest.mark.parametrize("last_row", ["", "NA;a"])
def test_numbers_are_correctly_rounded(decimal, last_row):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500)).tolist()
    text = "".join(f"{value!r};a\n" for value in values).replace(".", decimal) + last_row
    assert read(text).columns["column 1"].tolist()[:500] == values


def test_thousands_or_decimals_is_never_guessed():
    text = "x;kind\n1,234;a\n2,500;b\n"
    with pytest.raises(ValueError, match=r"Line 2, column 'x': '1,234'.*decimal mark"):
        read(text)
    assert read(text, decimal=",").columns["x"].tolist() == [1.234, 2.5]
    assert read(text, decimal=".").columns["x"].tolist() == [1234, 2500]
    assert read(text + "0,5;b").columns["x"].tolist() == [1.234, 2.5, 0.5]
    assert read(text + "0.5;b").columns["x"].tolist() == [1234, 2500, 0.5]


@pytest.mark.parametrize("stray", ["4.9x", "(4.9)", "inf", "1e999", "4_9"])
@pytest.mark.parametrize("header", [HEADER, "\n"])
@pytest.mark.parametrize(("value", "line"), [("5.1", 2), ("6.4", 5)])
def test_a_stray_word_is_named_and_its_feature_stays(stray, header, value, line):
    table = read(header + BODY.replace(value, stray))
    first, second, label = table.columns
    assert default_features(table, label) == [first, second]
    with pytest.raises(ValueError, match=f"Line {line}, column '{first}'.*not a number"):
        select(table)
    assert len(select(table, features=[second]).dataset) == 4


def test_a_first_row_of_words_does_not_replace_the_header():
    table = read(HEADER + "tall,thin,0\n" + BODY.replace("ash", "0").replace("oak", "1"))
    with pytest.raises(ValueError, match="Line 2, column 'length': 'tall'"):
        select(table)


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "?", "NaN", "-", "#DIV/0!"])
def test_missing_values_drop_rows_only_in_chosen_columns(missing):
    table = read(CLEAN.replace("5.1", missing))
    assert select(table).dataset.X.tolist() == X[1:]
    assert select(table).dropped == 1
    assert select(table, features=["width"]).dropped == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (HEADER.encode(), "no numbers"),
        (CLEAN.replace("4.9,", "").encode(), "Line 3 is split.*3 cells"),
        (CLEAN.replace("0.2", "0,2").encode(), r"Line 5 is split as .6.4 \| 0 \| 2 \| oak"),
        (CLEAN.replace("-3.0,", '-3.0,"').encode(), "Line 3.*quote"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02", "text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
    ],
)
def test_unreadable_files_name_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(content)


def test_corrupted_files_fail_only_with_one_line_value_errors():
    rng = random.Random(0)
    originals = [form.encode() for form in NAMED_FORMS.values()] + [workbook(trees=CELLS)]
    messages = []
    for _ in range(300):
        content = bytearray(rng.choice(originals))
        for _ in range(3):
            at = rng.randrange(len(content))
            content[at : at + rng.randrange(6)] = rng.choices(b',;"\n\t 1.e-\xff', k=2)
        try:
            select(read_table(bytes(content)))
        except ValueError as error:
            messages.append(str(error))
    assert messages
    assert all(message.endswith(".") and "\n" not in message for message in messages)


def test_a_workbook_opens_on_its_first_sheet_of_data():
    content = workbook(cover=[["Trees", 2020]], trees=[["Title"], [], *CELLS], few=CELLS[:3])
    table = read_table(content)
    assert_clean(table)
    assert_clean(read_table(content, decimal=","))
    assert (table.sheets, table.sheet, table.encoding) == (("cover", "trees", "few"), "trees", None)
    assert "Line 3 is the header." in table.notes
    assert len(read_table(content, sheet="few")) == 2
    with pytest.raises(ValueError, match=r"no sheet 'x'.*'cover', 'trees', 'few'"):
        read_table(content, sheet="x")


def test_limits_on_text():
    assert len(read("1,2\n" * MAX_ROWS)) == MAX_ROWS
    with pytest.raises(ValueError, match="200,000 rows"):
        read("1,2\n" * (MAX_ROWS + 1))
    with pytest.raises(ValueError, match="1,000 columns"):
        read(("1," * MAX_COLUMNS + "1\n") * 2)
    with pytest.raises(ValueError, match="50 MB"):
        read_table(bytes(MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("far_cell", "limit"),
    [("XFD1048576", "200,000 rows"), ("XFD1", "1,000 columns"), ("ZZ150000", "10,000,000 cells")],
)
def test_a_sparse_workbook_is_refused(far_cell, limit):
    with pytest.raises(ValueError, match=limit):
        read_table(workbook(far_cell, trees=CELLS))


def test_a_workbook_is_measured_unpacked():
    content = io.BytesIO(workbook(trees=CELLS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(MAX_BYTES))
    with pytest.raises(ValueError, match=r"Unpacked.*50 MB"):
        read_table(content.getvalue())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("x1,x2,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n", "y"),
        ("bird,x,sex,year\nA,1.5,m,2007\nA,2.5,f,2007\nB,3.5,m,2008\nB,4.5,f,2008\n", "bird"),
        ("x,Class,smoker\n1.5,1,yes\n2.5,2,no\n3.5,3,no\n4.5,1,yes\n", "Class"),
        ("name,x,passed\nAl,1.5,0\nBo,2.5,1\nCy,3.5,1\nDi,4.5,0\n", "passed"),
    ],
)
def test_default_label(text, label):
    assert default_label(read(text)) == label


def test_ids_are_choices_but_not_defaults():
    rows = (f"{n + n // 9},{n * 37 % 101},{60 - n},{n * n},{n // 30}\n" for n in range(60))
    table = read("first,PatientID,countdown,acid,sick\n" + "".join(rows))
    assert label_choices(table) == ["sick"]
    assert feature_choices(table, "sick") == ["first", "PatientID", "countdown", "acid"]
    assert default_features(table, "sick") == ["acid"]


def test_a_tiny_table_keeps_a_feature_that_counts_up():
    table = read("hours,id,passed\n1,1,no\n2,2,no\n3,3,yes\n4,4,yes\n")
    assert default_features(table, "passed") == ["hours"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["10", "2.0", "+2", "-1"], ["-1", "2", "10"]),
        (["OAK", "Red ash", "oak", "oak", "red  ash"], ["oak", "Red ash"]),
        (["+", "-", "none", "NA"], ["+", "-", "none"]),
        (["1", "2", "2", "other"], ["1", "2", "other"]),
    ],
)
def test_classes(labels, expected):
    table = read("x,kind\n" + "".join(f"0.5,{label}\n" for label in labels))
    assert classes(table, "kind") == expected


@pytest.mark.parametrize(
    ("sides", "names", "y", "left_out"),
    [
        ({"neg": " OAK", "pos": "ash"}, ("oak", "ash"), [1, -1, 1], 1),
        ({"pos": "elm"}, (REST, "elm"), [-1, -1, 1, -1], 0),
        ({"neg": "elm", "pos": REST}, ("elm", REST), [1, 1, -1, 1], 0),
    ],
)
def test_choosing_among_many_classes(sides, names, y, left_out):
    selection = select(read(THREE), **sides)
    assert (selection.dataset.neg, selection.dataset.pos) == names
    assert selection.dataset.y.tolist() == y
    assert (selection.dropped, selection.left_out) == (2, left_out)


def test_a_real_class_named_rest_wins():
    table = read(THREE.replace("oak", "Rest"))
    selection = select(table, neg=REST, pos="ash")
    assert (selection.dataset.neg, selection.left_out) == ("Rest", 1)


@pytest.mark.parametrize("name", ["1", "+1", "1.0"])
def test_naming_one_of_two_classes_gives_the_other_its_side(name):
    dataset = select(read(NAMED_FORMS["labels ±1"]), neg=name).dataset
    assert (dataset.neg, dataset.pos, dataset.y.tolist()) == ("1", "-1", [1, 1, -1, -1])


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"pos": "rest"}, "3 classes.*'ash', 'elm', 'oak'.*choose"),
        ({"classes": ["ash", "elm", "Ash"]}, "listed twice"),
        ({"pos": "fir"}, "no class 'fir'"),
        ({"neg": "ash", "pos": "Ash"}, "Both sides"),
        ({"label": "sort"}, "no column 'sort'"),
        ({"features": ["kind"]}, "is the label"),
        ({"label": "x", "features": ["kind"]}, "holds text"),
        ({"features": []}, "no features"),
    ],
)
def test_wrong_choices_name_the_cause(choices, cause):
    with pytest.raises(ValueError, match=cause):
        select(read(THREE), **choices)


def test_importing_the_reader_loads_no_heavy_library():
    code = "import sys, perce.data.selection; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "clevercsv", "charset_normalizer", "python_calamine"} & set(loaded)


def test_valid_utf_8_is_never_taken_for_another_encoding():
    rows = "".join(
        f"5.{k},3.{k},{'Voë Bâlö-Nuçgöbî' if k < 3 else 'versicolor'}\n" for k in range(6)
    )
    assert read_table(f"a,b,label\n{rows}".encode()).columns["label"][0] == "Voë Bâlö-Nuçgöbî"


def test_a_final_full_stop_makes_no_new_class():
    table = read_table(b"a,b,kind\n1,2,ash.\n2,3,ash\n3,3,ash\n4,1,elm\n5,1,elm")
    assert select(table).dataset.classes == ("ash", "elm")


def test_full_width_commas_separate_columns():
    table = read_table("长，宽，类\n5.5，2.3，甲\n1.5，0.3，乙\n".encode())
    assert select(table).dataset.X.tolist() == [[5.5, 2.3], [1.5, 0.3]]


def test_one_other_decimal_mark_is_named():
    table = read_table(b"a;b;kind\n1,5;2;x\n4.9;3;x\n3,5;3;y\n4,5;1;y")
    with pytest.raises(ValueError, match=r"Line 3.*another decimal mark"):
        select(table)
