"""Formats that are not delimited text. Each is read as rows of cells, or refused by name."""

import csv
import re
from collections.abc import Callable
from importlib.util import find_spec

from perce.data.limits import MAX_CELLS, check_shape
from perce.data.reading.layout import Row
from perce.text import N_, UserError, _, translated

READS_MATLAB = find_spec("scipy") is not None
UNREAD = {
    rb"%PDF": "PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8": N_("picture"),
    rb"PAR1": "Parquet",
    rb"ARROW1": "Arrow",
    rb"\x93NUMPY": "NumPy .npy",
    rb"\x80[\x02-\x05]": "pickle",
    rb"SQLite format": "SQLite",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ|7z\xbc|Rar!": N_("compressed"),
    rb"\x89HDF|MATLAB 7\.3": "HDF5 (MATLAB 7.3)",
    rb"\$FL[23]": "SPSS",
    rb"<stata_dta>": "Stata",
    rb"\{\\rtf": "RTF",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["\']': "JSON",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "XML/HTML",
    rb"(?s).*\\begin\{tabular": "LaTeX",
    rb"# Created by Octave": "Octave",
}
LIST_OPENING = re.compile(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\(\s*)?(?=[\[(]\s*[\[(])")
LIST_TOKEN = re.compile(r"""#.*|'[^'\n]*'|"[^"\n]*"|[\[\]()\n]|[^\s,\[\]()#]+""")
LIBSVM_LINE = re.compile(r"\S+(?:\s+\d+:[^\s:]+)+")
ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""")


def refuse_unread(content: bytes) -> None:
    for opening, name in UNREAD.items():
        if re.match(opening, content[:2000]):
            raise UserError(
                "This is a {name} file, which perce does not read; save the table as text (CSV).",
                name=translated(name),
            )


def recognise(text: str) -> tuple[Callable[[str], list[Row]], str] | None:
    """The reader for this text, and a note that names its format; None for delimited text."""
    lines = [line.partition("#")[0].strip() for line in text[:20_000].splitlines()[:50]]
    filled = [line for line in lines if line]
    if re.search(r"(?im)^\s*@attribute\s", text[:200_000]):
        return read_arff, _("This is Weka's ARFF format.")
    if LIST_OPENING.match("\n".join(lines)):
        return read_list, _("This is a Python list of rows.")
    # Times of day have colons too, but their numbers do not rise along a line from 0 or 1.
    sparse = [line for line in filled if LIBSVM_LINE.fullmatch(line)]
    if len(sparse) > len(filled) / 2 and any(re.search(r"\s\d:|\d:\S+\s+\d+:", s) for s in sparse):
        return read_libsvm, _("This is the libsvm format, where an absent value is 0.")
    return None


def read_arff(text: str) -> list[Row]:
    rows, names, in_data = [], [], False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("%"):
            continue
        if in_data and line.startswith("{"):
            raise UserError("This is sparse ARFF, which perce does not read; save it as CSV.")
        if in_data:
            quote = '"' if '"' in line else "'"
            cells = next(
                csv.reader([line.replace("\t", ",")], quotechar=quote, skipinitialspace=True)
            )
            rows.append(Row(number, [cell.strip() for cell in cells]))
        elif attribute := ATTRIBUTE.match(line):
            names.append(attribute[1].strip("'\""))
        elif in_data := line.lower().startswith("@data"):
            rows.append(Row(number, names))
    return rows


def read_list(text: str) -> list[Row]:
    """`[[0, 0, 1], …]`, `[([0, 0], 1), …]`, or as NumPy prints an array. Nothing is run."""
    text = re.sub(r"(?m)^\s*?#.*", "", text)
    opening = LIST_OPENING.match(text)
    start = opening.end() if opening else 0
    rows: list[tuple[int, list[str]]] = []
    depth, line = 0, 1 + text.count("\n", 0, start)
    for token in LIST_TOKEN.finditer(text, start):
        line += token[0] == "\n"
        depth += (token[0] in "[(") - (token[0] in "])")
        if token[0] in "[(" and depth == 2:
            rows.append((line, []))
            check_shape(rows=len(rows) - 1)
        elif depth == 0 and re.fullmatch(r"[\s);]*(,\s*dtype=[\w.]+\))?\s*", text[token.end() :]):
            return [Row(*row) for row in rows]
        elif depth == 0 or token[0] == "..." or (depth == 1 and token[0][0] not in "[]()\n#"):
            break
        elif token[0][0] not in "[]()\n#":
            rows[-1][1].append(token[0].strip("'\""))
    raise UserError(
        "Line {line}: this looks like Python, but is not one whole list of rows. Give one list, "
        "with each row's class beside its features.",
        line=line,
    )


def read_libsvm(text: str) -> list[Row]:
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.partition("#")[0].split():
            pairs = [re.fullmatch(r"(\d{1,9}):(\S+)", word) for word in words[1:]]
            if not all(pairs):
                raise UserError(
                    "Line {line} is not a class and then number:value pairs.", line=number
                )
            found.append((number, words[0], {int(pair[1]): pair[2] for pair in pairs if pair}))
    used = {column for _number, _label, values in found for column in values}
    columns = range(min(*used, 1), max(used) + 1)
    check_cells(len(found), len(columns))
    header = Row(0, [*(f"x{column}" for column in columns), "label"])
    return [
        header,
        *(Row(n, [*(values.get(c, "0") for c in columns), label]) for n, label, values in found),
    ]


def check_cells(rows: int, columns: int) -> None:
    check_shape(columns=columns)
    if rows * max(columns, 1) > MAX_CELLS:
        raise UserError("The table is over the limit of {most:,} cells; use fewer.", most=MAX_CELLS)
