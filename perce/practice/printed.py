"""Find the weights in what a student's program printed. Only numbers are read; nothing is run."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from perce.text import UserError

Rows = list[list[Decimal]]
MAX_TEXT = 2_000_000
NUMBER = r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?|nan\b|inf\b)"
NOISE = re.compile(
    r"(?:np|numpy)\.\w+\(([^()]{0,40})\)|,?\s{0,3}(?:dtype|shape|grad_fn)=(?:\([^)]*\)|[\w.<>]+)"
)
INDEXED = re.compile(r"(?<=[A-Za-z])(?:\[|\((?=\d+\) ?[=:]))(\d+)[])]")
TOKEN = re.compile(
    rf"(?P<number>{NUMBER})|(?P<word>[^\W\d]\w*)|(?P<open>[\[(])|(?P<close>[\])])", re.A
)
WEIGHTS = re.compile(r"(?:new_?)?(?:w|weights?|coef\w*|thetas?)_?(?:new|t)?", re.I)
WEIGHT = re.compile(r"(?:w|weight|theta)_?\d+", re.I)
BIAS = re.compile(r"b|bias|intercept_?|theta|threshold|w_?0", re.I)
ENGLISH = {"权值": " w ", "权重": " w ", "偏置": " b ", "阈值": " theta ", "θ": " theta "}
NOT_WEIGHTS = re.compile(
    r"[xy]_?\w{0,5}|(?:label|pred|point|target|input|sample|error|output)\w*", re.I
)
FRACTION = re.compile(r"(?<![\w./])(\d{1,9})/([1-9]\d{0,8})(?![\w./])")
COLUMN = re.compile(r"\[(?:\s*\[ *[^][,\s]{1,40} *\],?){2,1000}\s*\]")
MOST_TABLES = 6


class Item(NamedTuple):
    """A number or a bracketed list of numbers, with the word before it."""

    name: str
    numbers: list[Decimal]
    bracketed: bool


def cleaned(text: str, most: int = 0) -> str:
    """`most` numbers may stand on a line, before a comma is taken as a decimal mark."""
    if len(text) > MAX_TEXT:
        raise UserError("The text is too long; the first steps are enough.")
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    text = re.sub(r"([,(\[=:;] ?)- +(?=\d)", r"\1-", text)
    text = FRACTION.sub(lambda found: repr(int(found[1]) / int(found[2])), text)
    for word, english in ENGLISH.items():
        text = text.replace(word, english)
    text = INDEXED.sub(r"\1", NOISE.sub(lambda found: found[1] or "", text))
    text = re.sub(r"\b(?:array|tensor|matrix)(?=\()", "", text)
    if re.search(r"[\[\s,]\.\.\.[\s,]+[-\d\[(]", text):
        raise UserError("The list has a gap, marked with three dots. Print all of it.")
    commas_are_decimal = re.search(r"\d,\d+(?:[;\t]| +-?\d)", text) and not re.search(
        r"\d\.|, ", text
    )
    if (
        commas_are_decimal
        and max(len(re.findall(NUMBER, line)) for line in text.splitlines()) > most
    ):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    return text


def items_in(line: str) -> list[Item]:
    found: list[Item] = []
    name, group, depth = "", False, 0
    for token in TOKEN.finditer(line):
        if token["number"] and group:
            found[-1].numbers.append(Decimal(token[0]))
        elif token["number"]:
            group = depth > 0 and line[: token.start()].rstrip()[-1:] in "[("
            found.append(Item(name, [Decimal(token[0])], group))
            name = ""
        else:
            name, group = token["word"] or name, False
            depth += bool(token["open"]) - bool(token["close"])
    return found


def named_vector(items: list[Item], features: int, only_named: bool) -> list[Decimal] | None:
    """Of a line that marks its weights with brackets or with names."""
    lists = [
        k
        for k, item in enumerate(items)
        if item.bracketed and len(item.numbers) - features in (0, 1)
    ]
    lists = [k for k in lists if not NOT_WEIGHTS.fullmatch(items[k].name)]
    named = [
        k
        for k, item in enumerate(items)
        if WEIGHTS.fullmatch(item.name) and len(item.numbers) == features == 1
    ]
    named += [k for k in lists if WEIGHTS.fullmatch(items[k].name)]
    biases = [
        k for k, item in enumerate(items) if BIAS.fullmatch(item.name) and len(item.numbers) == 1
    ]
    if not (named or (lists and not only_named)):
        singles = [
            i.numbers[0] for i in items if WEIGHT.fullmatch(i.name) or BIAS.fullmatch(i.name)
        ]
        return singles[-features - 1 :] if len(singles) >= features else None
    k = (named or lists)[-1]
    if len(items[k].numbers) > features:
        return items[k].numbers
    if (
        not biases
        and items[k + 1 : k + 2]
        and not items[k + 1].name
        and len(items[k + 1].numbers) == 1
    ):
        biases = [k + 1]
    return [n for place in sorted({k, *biases[-1:]}) for n in items[place].numbers]


def read_vectors(text: str, features: int) -> list[Rows]:
    """The ways to read it. There are several only for a table whose columns have no names."""
    text = cleaned(text, features + 1)
    if features > 1:  # A column vector.
        text = COLUMN.sub(lambda found: f"[{' '.join(re.findall(NUMBER, found[0]))}]", text)
    if nested := re.search(r"\[[\s(]*[\[(]", text):  # One list of lists, however it is wrapped.
        items = items_in(text[nested.start() : text.rindex("]") + 1] if "]" in text else text)
        lists = sum(item.bracketed and len(item.numbers) >= features for item in items)
        numbers = [n for item in items for n in item.numbers]
        if lists and not any(item.name for item in items) and not len(numbers) % lists:
            width = len(numbers) // lists
            return tables(
                [numbers[k : k + width] for k in range(0, len(numbers), width)], [], features
            )
    text = re.sub(r"\[[^\[\]]*\]", lambda found: found[0].replace("\n", " "), text)
    lines = [(line, items_in(line)) for line in text.splitlines()]
    only_named = any(
        WEIGHTS.fullmatch(item.name) and item.bracketed for _line, items in lines for item in items
    )
    found = [named_vector(items, features, only_named) for _line, items in lines]
    vectors = [vector for vector in found if vector]
    biases = [
        items[-1].numbers
        for (_line, items), vector in zip(lines, found, strict=True)
        if items and not vector and BIAS.fullmatch(items[-1].name)
    ]
    if len(biases) == len(vectors):  # Each on a line of its own, before or after.
        vectors = [w + b * (len(w) == features) for w, b in zip(vectors, biases, strict=True)]
    plain = [
        [n for i in items for n in i.numbers]
        for _line, items in lines
        if not any(i.bracketed for i in items)
    ]
    widths = Counter(len(row) for row in plain if len(row) >= features)
    if vectors and len(vectors) >= max(widths.values(), default=0) - 1:
        return [vectors]
    if not widths:
        raise UserError("Found no weights. Give one vector on each line, such as 3, 3, 1.")
    width = max(widths, key=lambda count: (widths[count], count))
    for k, (line, items) in enumerate(lines, 1):
        count = sum(len(item.numbers) for item in items)
        if features <= count != width and not re.search(r"[^\W\d]{2}", line):
            raise UserError(
                "Line {line} has {found} numbers, but most lines have {count}.",
                line=k,
                found=count,
                count=width,
            )
    headings = [re.findall(r"[^\s,;|]+", line) for line, items in lines if not items]
    heading = next((words for words in headings if len(words) == width), [])
    return tables([row for row in plain if len(row) == width], heading, features)


def tables(rows: Rows, heading: list[str], features: int) -> list[Rows]:
    named = [k for k, name in enumerate(heading) if WEIGHT.fullmatch(name) or BIAS.fullmatch(name)]
    if len(named) - features in (0, 1):
        return [[[row[k] for k in named] for row in rows]]
    width = len(rows[0])
    counts = [row[0] - rows[0][0] for row in rows] == list(range(len(rows))) and len(rows) > 2
    if width <= features + 1:
        return [[row[1:] for row in rows]] * (counts and width > features) + [rows]
    firsts = range(width - features - 1, -1, -1)
    return [[row[k : k + features + 1] for row in rows] for k in firsts][:MOST_TABLES]


def read_rows(text: str) -> Rows:
    """Typed data: one point on each line."""
    lines = [items_in(line) for line in re.split(r"[\n~]", cleaned(text))]
    rows = [(k, [n for i in items for n in i.numbers]) for k, items in enumerate(lines, 1) if items]
    for k, row in rows:
        if len(row) < 2 or len(row) != len(rows[0][1]) or not all(n.is_finite() for n in row):
            raise UserError(
                "Line {line} of the data should be a point's features and then its label, as on "
                "the other lines.",
                line=k,
            )
    if not rows:
        raise UserError("Type the data: one point on each line, with its label last.")
    return [row for _line, row in rows]
