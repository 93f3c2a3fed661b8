"""Delimited text, split into rows of cells."""

import csv
import re
from collections import Counter
from itertools import islice

from perce.data.limits import MARGIN_ROWS, MAX_ROWS, check_shape
from perce.data.reading.cells import GAP, is_number, quote
from perce.data.reading.layout import Row
from perce.text import N_, UserError

DELIMITERS = {
    ",": N_("Columns are separated by commas."),
    ";": N_("Columns are separated by semicolons."),
    "\t": N_("Columns are separated by tabs."),
    "|": N_("Columns are separated by bars."),
    "，": N_("Columns are separated by full-width commas."),
    " ": N_("Columns are separated by spaces."),
}
BRACKETED = re.compile(r".*[\[({]\s*[-+]?[\d.]+|[-+]?[\d.]+\s*[\])}]+[,;]?")
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 20_000


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    from chardet import EncodingEra, detect

    name = (
        encoding
        or detect(
            content,
            max_bytes=len(content) + 1,
            encoding_era=EncodingEra.MODERN_WEB,
            compat_names=False,
        )["encoding"]
        or "utf-8"
    )
    try:
        return content.decode(name).lstrip("\ufeff").replace(GAP, ""), name
    except UnicodeError, LookupError:
        raise UserError(
            "The file is not text in {name}; choose its encoding, or save it as UTF-8.",
            name=quote(name),
        ) from None


def split_text(text: str) -> tuple[list[Row], str]:
    """The rows that are not blank, and the delimiter."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"[\x01-\x08]", text[:SAMPLE_CHARACTERS]):
        raise UserError("The file is neither text nor an Excel workbook; save it as CSV or .xlsx.")
    filled_lines = islice(re.finditer(r"[^\s,;].*", text), 2 * MAX_ROWS)
    check_shape(rows=sum(1 for line in filled_lines) - MARGIN_ROWS)
    lines = text.split("\n")
    delimiter = _find_delimiter(lines)
    if delimiter == " ":
        lines = [" ".join(line.split()).removeprefix("# ") for line in lines]
    rows = _parse(lines, delimiter)
    _refuse_brackets(rows[:SAMPLE_LINES])
    return rows, delimiter


def _refuse_brackets(rows: list[Row]) -> None:
    """`[0` and `1];` are the syntax of some program, and not a word and a class."""
    bracketed = [row for row in rows if any(map(BRACKETED.fullmatch, row.cells))]
    if len(bracketed) > len(rows) / 2:
        raise UserError(
            "Line {line} has brackets around its numbers, in a syntax that perce does not know; "
            "remove them, or give a Python list of rows.",
            line=bracketed[0].line,
        )


def _find_delimiter(lines: list[str]) -> str:
    # Data has digits; titles and notes, which would mislead, mostly have none.
    with_digits = (line for line in filter(None, lines) if re.search(r"\d", line))
    sample = "\n".join(islice(with_digits, SAMPLE_LINES))[:SAMPLE_CHARACTERS]
    delimiter = max(DELIMITERS, key=lambda delimiter: _fit(sample.split("\n"), delimiter))

    # In "0.9 0.1<tab>1" and "0,9 0,1 1", the spaces do the separating.
    cells = re.split(f"[\n{delimiter}]", sample)
    fused = sum(not is_number(cell) and _count_numbers(cell.split()) > 1 for cell in cells)
    spaces_find_more = _count_numbers(sample.split()) > _count_numbers(cells)
    return " " if spaces_find_more and fused > sample.count("\n") / 2 else delimiter


def _fit(lines: list[str], delimiter: str) -> float:
    """How well a delimiter gives equal rows, whose cells hold no other delimiter."""
    rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
    width, equal = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell.strip() for row in rows for cell in row]
    plain = sum(is_number(cell) or not re.search(r"[;\t|]|\d,|,\d", cell) for cell in cells)
    return (width > 1) * equal * (plain / max(len(cells), 1) + 1e-3)


def _count_numbers(cells: list[str]) -> int:
    return sum(map(is_number, cells))


def _parse(lines: list[str], delimiter: str) -> list[Row]:
    sample, cut = "\n".join(lines[:SAMPLE_LINES]), re.escape(delimiter)
    single = '"' not in sample and re.search(rf"(?m)(^|{cut}) *'[^'\n]+' *($|{cut})", sample)
    style = {"delimiter": delimiter, "skipinitialspace": True, "quotechar": "'" if single else '"'}
    dialect = type("Dialect", (csv.excel,), style)
    reader = csv.reader((line + "\n" for line in lines), dialect)
    rows, done = [], 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # A stray quote would swallow the rows below it; the strict reader notices.
                list(csv.reader(lines[done : reader.line_num], dialect, strict=True))
            if any(map(str.strip, cells)):
                check_shape(columns=len(cells) - (cells[-1] == ""))
                rows.append(Row(done + 1, map(str.strip, cells)))
            done = reader.line_num
    except csv.Error:
        raise UserError(
            'Line {done} has a quote (") that is not closed, or a huge cell; remove it.',
            done=done + 1,
        ) from None
    return rows
