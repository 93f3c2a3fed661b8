"""Small files that expand in memory are refused by cause; their ordinary relatives still open."""

import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from perce.data.reading.sizes.xls import measure_xls
from perce.data.table import read_table
from perce.practice import roster
from perce.practice.roster import read_roster
from tests.test_reading import assert_clean
from tests.workbooks import (
    build_archive,
    build_ods,
    build_ods_cell,
    build_ods_row,
    build_xls,
    build_xls_cell,
    build_xls_record,
    build_xlsb,
    build_xlsx,
)

FILES = Path(__file__).with_name("files")
LONG_TEXT = "a" * 32_000
NUMBER_CELL = "<c><v>1</v></c>"
XLSX_ROWS = f"<row>{NUMBER_CELL * 2}</row>" * 2
XLS_CELLS = b"".join(build_xls_cell(row, column) for row in (0, 1) for column in (0, 1))
ODS_ROWS = build_ods_row(build_ods_cell(1, 2), repeat_count=2)
LIBREOFFICE_CELL = (
    '<table:table-cell office:value-type="float" office:value="1" calcext:value-type="float">'
    "<text:p>1</text:p></table:table-cell>"
)
TEXT_LIMIT = "repeated text expanded.*50 MB"
MEMORY_LIMIT = "empty and repeated cells expanded.*340 MB"


def build_shared_string_xlsx(cell='<c t="s"><v>0</v></c>', **options):
    rows = f"<row>{NUMBER_CELL}{cell}</row>" * 20_000
    return build_xlsx(rows, strings=[f"<t>{LONG_TEXT}</t>"], **options)


def build_repeated_ods(*cells, row_count=1):
    return build_ods(build_ods_row(*cells, repeat_count=row_count))


def build_mat(**variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


OVERSIZE_WORKBOOKS = {
    "xlsx stray cell": (
        lambda: build_xlsx(XLSX_ROWS + '<row><c r="AZ1000000"><v>1</v></c></row>'),
        "spans 1,000,000 rows and 52 columns.*200,000 rows.*far from the table",
    ),
    "xlsx stray cell without a reference": (
        lambda: build_xlsx(XLSX_ROWS + f'<row r="150000">{"<c/>" * 499}{NUMBER_CELL}</row>'),
        "spans 150,000 rows and 500 columns.*10,000,000 cells",
    ),
    "xlsx stray cell with spaced attributes": (
        lambda: build_xlsx(XLSX_ROWS + "<row><c s='0'\nr = 'xfd9000'><v>1</v></c></row>"),
        "spans 9,000 rows and 16,384 columns.*1,000 columns",
    ),
    "xlsx sparse sheets": (
        lambda: build_xlsx(*[XLSX_ROWS + '<row><c r="AX150000"><v>1</v></c></row>'] * 9),
        MEMORY_LIMIT,
    ),
    "xlsx shared string": (build_shared_string_xlsx, TEXT_LIMIT),
    "xlsx shared string with a prefix": (lambda: build_shared_string_xlsx(prefix="x"), TEXT_LIMIT),
    "xlsx shared string after a formula": (
        lambda: build_shared_string_xlsx('<c t="s"><f>A1</f><v>0</v></c>'),
        TEXT_LIMIT,
    ),
    "xlsx shared string of 4-byte characters": (
        lambda: build_xlsx(
            '<row><c t="s"><v>0</v></c></row>' * 1_500, strings=[f"<t>😀{LONG_TEXT}</t>"]
        ),
        TEXT_LIMIT,
    ),
    "xlsx empty elements": (lambda: build_xlsx("<c/>" * 4_000_000), "3,600,000 XML elements"),
    "ods repeated cells": (
        lambda: build_repeated_ods(build_ods_cell(1, 1_000), row_count=90_000),
        "spans 90,000 rows and 1,000 columns",
    ),
    "ods repeated row of written cells": (
        lambda: build_repeated_ods(LIBREOFFICE_CELL * 700, row_count=90_000),
        "spans 90,000 rows and 700 columns",
    ),
    "ods repeated text": (
        lambda: build_repeated_ods(build_ods_cell(LONG_TEXT, 100), row_count=100),
        TEXT_LIMIT,
    ),
    "ods repeated spaces": (
        lambda: build_repeated_ods(build_ods_cell('<text:s text:c="2000000000"/>')),
        TEXT_LIMIT,
    ),
    "ods stray cell": (
        lambda: build_ods(ODS_ROWS + build_ods_row(repeat_count=999_996) + ODS_ROWS),
        "spans 1,000,000 rows and 2 columns",
    ),
    "ods empty cells that calamine expands": (
        lambda: build_ods(build_ods_row(build_ods_cell(None, 16_000), build_ods_cell()) * 2_000),
        MEMORY_LIMIT,
    ),
    "ods repeated sheets": (
        lambda: build_ods(*[build_ods_row(build_ods_cell(1, 1_000), repeat_count=2_000)] * 20),
        MEMORY_LIMIT,
    ),
    "ods truncated": (lambda: build_ods(ODS_ROWS, is_truncated=True), "damaged or has a password"),
    "xls stray cell": (
        lambda: build_xls(XLS_CELLS + build_xls_cell(65_535, 255)),
        "spans 65,536 rows and 256 columns",
    ),
    "xls sparse sheets": (
        lambda: build_xls(*[XLS_CELLS + build_xls_cell(65_535, 40)] * 20),
        MEMORY_LIMIT,
    ),
    "xls shared string": (
        lambda: build_xls(
            b"".join(build_xls_cell(row, 0, string_index=1) for row in range(60_000)),
            strings=["short", LONG_TEXT],
        ),
        TEXT_LIMIT,
    ),
    "xls declared dimensions": (
        lambda: build_xls(build_xls_record(0x200, struct.pack("<IIHH2x", 0, 2**31, 0, 256))),
        "damaged or has a password",
    ),
    "archive of many files": (
        lambda: build_archive({str(index): "" for index in range(10_001)}),
        "10,000 files",
    ),
}


@pytest.mark.parametrize("name", OVERSIZE_WORKBOOKS)
def test_an_oversize_workbook_is_refused_by_cause_as_a_table_and_as_a_class_list(name):
    """Each cause is found by the measurement, which is all that the static site has."""
    build_content, expected_message = OVERSIZE_WORKBOOKS[name]
    content = build_content()
    for read in (read_table, read_roster):
        with pytest.raises(ValueError, match=expected_message):
            read(content)


def test_an_xlsb_class_list_is_measured_and_read():
    assert read_roster(build_xlsb([(0, 0, 0), (1, 0, 1)], ["Ann", "Bo"])) == ["Ann", "Bo"]
    with pytest.raises(ValueError, match="spans 1,000,000 rows and 100 columns"):
        read_roster(build_xlsb([(0, 0, 0), (999_999, 99, 0)], ["Ann"]))
    with pytest.raises(ValueError, match=TEXT_LIMIT):
        read_roster(build_xlsb([(row, 0, 0) for row in range(20_000)], [LONG_TEXT]))


def test_a_member_that_understates_its_size_is_refused():
    content = io.BytesIO(build_xlsx(XLSX_ROWS))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", bytes(1_000))
        member = archive.getinfo("padding.xml")
        member.file_size = 10
        member.CRC = zipfile.crc32(bytes(10))
    with pytest.raises(ValueError, match="damaged or has a password"):
        read_table(content.getvalue())


@pytest.mark.parametrize("name", ["libreoffice.ods", "libreoffice.xls"])
def test_a_workbook_saved_by_libreoffice_opens(name):
    assert_clean(read_table((FILES / name).read_bytes()))


@pytest.mark.parametrize(
    "content",
    [
        build_ods(
            build_ods_row(build_ods_cell(1, 2), build_ods_cell(None, 16_382), repeat_count=2)
            + build_ods_row(build_ods_cell(None, 16_384), repeat_count=1_048_574)
        ),
        build_xlsx(XLSX_ROWS + '<row r="1048576"><c r="XFD1048576" s="0"/></row>'),
        build_xlsx(XLSX_ROWS + '<row r="1048576"><c r="XFD1048576" s="0"></c></row>'),
        build_xlsx(XLSX_ROWS, prefix="x"),
        build_xls(XLS_CELLS + build_xls_record(0x201, struct.pack("<HHH", 65_535, 255, 0))),
    ],
    ids=["ods", "xlsx", "xlsx with end tags", "xlsx with a prefix", "xls"],
)
def test_trailing_empty_cells_do_not_count(content):
    assert [column.tolist() for column in read_table(content).columns.values()] == [[1, 1], [1, 1]]


def test_shared_strings_count_by_use_and_without_markup():
    rich_text = f"<r><rPr>{'<b/>' * 1_000}</rPr><t>oak</t></r>"
    rows = f'<row>{NUMBER_CELL}<c t="s"><v>1</v></c></row>' * 20_000
    table = read_table(build_xlsx(rows, strings=[f"<t>{LONG_TEXT}</t>", rich_text]))
    assert table.columns["column 2"].tolist() == ["oak"] * 20_000


def test_xls_strings_are_measured_across_records():
    cells = [build_xls_cell(0, 0, string_index=index) for index in range(3)]
    sizes = measure_xls(build_xls(*cells, strings=["ab", "c" * 20_000, "def"]))
    assert [size.text_bytes for size in sizes] == [2, pytest.approx(20_000, abs=2), 3]


@pytest.mark.parametrize("first_line", [5, 1_000_000])
def test_a_table_far_from_the_origin_keeps_its_line_numbers(first_line):
    header = "".join(f'<c t="inlineStr"><is><t>x{index}</t></is></c>' for index in range(20))
    rows = f'<row r="{first_line}"><c/>{header}</row>' + f"<row><c/>{NUMBER_CELL * 20}</row>" * 2
    table = read_table(build_xlsx(rows))
    assert (len(table), len(table.columns)) == (2, 20)
    assert f"Line {first_line} is the header." in table.notes


@pytest.mark.parametrize(
    ("create_variables", "expected_message"),
    [
        (lambda: {"s": {"a": np.zeros((11_000, 10_000), np.uint8)}}, "Decompressed.*100 MB"),
        (lambda: {"X": np.zeros((4_000_000, 2), np.uint8)}, "200,000 rows"),
        (lambda: {"X": np.full((4_000, 1_000), 1 / 3)}, "As text.*50 MB"),
    ],
    ids=["nested array", "rows", "text"],
)
def test_an_oversize_matlab_file_is_refused_by_cause(create_variables, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        read_table(build_mat(**create_variables()))


def test_a_matlab_file_may_hold_other_variables():
    table = read_table(build_mat(X=[[1.5, 2], [3, -0.0]], note="text", options={"rate": 1}))
    assert [column.tolist() for column in table.columns.values()] == [[1.5, 3], [2, 0]]


@pytest.mark.parametrize(
    ("line", "line_count", "expected_message"),
    [
        ("a\n", 2_500_000, "1 to 2,000 students"),
        ("A One,17\n", 500_000, "1 to 2,000 students"),
        ("a," * 2_000 + "\n", 1_250, "2,100,000 cells"),
    ],
    ids=["lines", "students", "cells"],
)
def test_an_oversize_class_list_is_refused_before_its_lines_are_parsed(
    monkeypatch, line, line_count, expected_message
):
    monkeypatch.setattr(roster, "csv", None)
    with pytest.raises(ValueError, match=expected_message):
        read_roster((line * line_count).encode())


def test_a_class_list_may_end_with_blank_rows():
    assert read_roster("Name,ID\r\nAnn,1\r\n" + ",\r\n" * 1_000_000) == ["Ann, 1"]
