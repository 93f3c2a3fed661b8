"""Worksheets and their key, as HTML to print, as LaTeX, and as a table of answers."""

import html
from collections.abc import Callable, Sequence
from typing import NamedTuple

from perce.practice import exercise
from perce.practice.batch import Batch
from perce.practice.problems import CLASSES, LEVELS, REACH, RULES, Problem, Visit
from perce.practice.roster import Sheet
from perce.practice.sentences import number, vector
from perce.text import _, translated
from perce.text.style import STYLE
from perce.views.exports import latex
from perce.views.exports.tables import header, inert, lines

EDGE = REACH + 1
Table = list[list[str]]
STYLE_SHEET = """@page { margin: 14mm }
body { max-width: 182mm; margin: auto; font: 10pt/1.3 system-ui, sans-serif }
section { padding-top: 2mm }
section + section { break-before: page }
h1 { margin: 0; font-size: 14pt; overflow-wrap: anywhere }
h2 { margin: 0 0 2mm; font-size: 11pt }
p { margin: 0 0 2mm }
.batch { float: right; margin-left: 4mm; font-size: 9pt }
.top { display: flex; gap: 6mm; margin-bottom: 3mm }
svg { flex: none; width: 62mm; height: 62mm; font-size: 5px }
table { border-collapse: collapse }
th, td { padding: 0 2mm; border: .2mm solid #777; text-align: center }
.work { width: 100% }
.work td { height: 5.7mm; padding: 0 1mm; font-size: 8pt; white-space: nowrap }
.work th:nth-child(-n+2) { width: 13mm }"""


class Page(NamedTuple):
    """What both forms print."""

    name: str
    title: str
    batch_label: str
    """The batch id; on a key, also the seed."""
    text: list[str]
    points: Table
    work: Table
    problem: Problem
    line: list[float]
    """The ends of the final line, on a key."""


def weights_after(problem: Problem, visit: Visit) -> str:
    def of(label: int) -> str:
        return vector(exercise.shown(problem, exercise.state(problem, visit.step + 1, label)))

    changed = sorted([problem.labels[visit.row], visit.rival])
    return "; ".join(f"{CLASSES[k]}: {of(k)}" for k in changed) if problem.many else of(0)


def final_line(problem: Problem) -> list[float]:
    a, b, c = problem.weights[-1, 0].tolist()
    ends = [(x, -(a * x + c) / b) for x in (-EDGE, EDGE) if b]
    ends += [(-(b * y + c) / a, y) for y in (-EDGE, EDGE) if a]
    inside = sorted(end for end in ends if max(map(abs, end)) <= EDGE + 1e-9)
    return [*inside[0], *inside[-1]]


def describe_settings(batch: Batch) -> str:
    """The settings that, with the rule and the seed, make the same batch again."""
    level = translated(LEVELS[batch.level])
    if batch.has_ties:
        return _("Difficulty: {level}, with a point on the line.", level=level)
    return _("Difficulty: {level}.", level=level)


def page_of(sheet: Sheet, batch: Batch, with_key: bool) -> Page:
    """A sheet has as many rows as any problem of its kind may need, to give nothing away."""
    problem, (count, _updates, epochs) = sheet.problem, sheet.problem.size
    rule = translated(RULES[problem.rule])
    task = _("Fill in one row for each visit. You may not need every row.")
    task += "" if problem.many else " " + _("Then draw the final line on the grid.")
    points = [[_("Point"), *(str(k + 1) for k in range(count))]]
    points += [
        [name, *(number(p[j]) for p in problem.points)] for j, name in enumerate(("x₁", "x₂"))
    ]
    points += [
        [
            _("Class") if problem.many else "y",
            *(exercise.class_of(problem, k) for k in range(count)),
        ]
    ]
    score = _("Scores of A, B, C") if problem.many else _("Score")
    work = [
        [
            _("Epoch"),
            _("Point"),
            score,
            _("Misclassified?"),
            _("New ({names})", names=exercise.weight_names(problem)),
        ]
    ]
    for k in range(len(problem.visits) if with_key else count * epochs):
        work.append([str(k // count + 1), str(k % count + 1), "", "", ""])
        if with_key:
            visit = problem.visits[k]
            scores = (
                ", ".join(map(number, visit.scores))
                if problem.many
                else exercise.scoring(problem, visit)
            )
            after = weights_after(problem, visit) if visit.updates else ""
            work[-1][2:] = scores, _("yes") if visit.wrong else _("no"), after
    title = (
        _("Key: the perceptron by hand ({rule})", rule=rule)
        if with_key
        else _("The perceptron by hand ({rule})", rule=rule)
    )
    line = final_line(problem) if with_key and not problem.many else []
    batch_label = _("Batch {id}", id=batch.id)
    if with_key:
        batch_label = _("Batch {id}, seed {seed}", id=batch.id, seed=batch.seed)
    return Page(
        sheet.name,
        title,
        batch_label,
        [exercise.conventions(problem), describe_settings(batch) if with_key else task],
        points,
        work,
        problem,
        line,
    )


def html_table(rows: Table, kind: str) -> str:
    body = (
        "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
        for row, tag in zip(rows, ["th", *["td"] * len(rows)], strict=False)
    )
    return f'<table class="{kind}"><tr>{"</tr><tr>".join(body)}</tr></table>'


def html_grid(page: Page) -> str:
    """Ten units of the picture are one of the grid. Classes differ by shape, not by colour."""
    span, far = range(-EDGE, EDGE + 1), 10 * EDGE
    rules = "".join(f"M{10 * k} -{far}V{far}M-{far} {10 * k}H{far}" for k in span)
    parts = [f'<path d="{rules}" stroke="#bbb" stroke-width=".3"/>']
    parts.append(f'<path d="M0 -{far}V{far}M-{far} 0H{far}" stroke="#000" stroke-width=".5"/>')
    for k in span[1:-1]:
        parts.append(f'<text x="{10 * k}" y="{far + 6}" text-anchor="middle">{number(k)}</text>')
        parts.append(f'<text x="-{far + 2}" y="{2 - 10 * k}" text-anchor="end">{number(k)}</text>')
    parts.append(
        f'<text x="{far - 3}" y="{far + 6}">x₁</text><text x="-{far + 7}" y="-{far - 3}">x₂</text>'
    )
    shapes = (
        '<circle r="2" fill="#fff" stroke="#000" stroke-width=".7"/>',
        '<circle r="2.2"/>',
        '<path d="M-2-2h4v4h-4z" fill="#888"/>',
    )
    for k, ((x, y), label) in enumerate(
        zip(page.problem.points, page.problem.labels, strict=True), 1
    ):
        parts.append(
            f'<g transform="translate({10 * x} {-10 * y})">{shapes[label]}'
            f'<text x="2.5" y="-2">{k}</text></g>'
        )
    if page.line:
        ends = " ".join(f"{10 * value * (-1) ** k:.1f}" for k, value in enumerate(page.line))
        parts.append(f'<path d="M{ends}" stroke="#000" stroke-width=".9"/>')
    return (
        f'<svg viewBox="-{far + 9} -{far + 2} {2 * far + 12} {2 * far + 12}">{"".join(parts)}</svg>'
    )


def as_html(pages: Sequence[Page]) -> str:
    sections = (
        f"<section><h1>{html.escape(page.name)}</h1>"
        f'<span class="batch">{html.escape(page.batch_label)}</span>'
        f"<h2>{html.escape(page.title)}</h2>"
        f'<div class="top"><div>{"".join(f"<p>{html.escape(text)}</p>" for text in page.text)}'
        f"{html_table(page.points, 'points')}</div>{html_grid(page)}</div>"
        f"{html_table(page.work, 'work')}</section>\n"
        for page in pages
    )
    return (
        f'<!doctype html><html lang="{STYLE.get().language}"><meta charset="utf-8">'
        f"<title>{html.escape(pages[0].title)}</title><style>{STYLE_SHEET}</style>\n"
        f"{''.join(sections)}</html>"
    )


def latex_table(rows: Table, columns: str) -> str:
    body = "".join(" & ".join(map(latex.sentence, row)) + " \\\\ \\hline\n" for row in rows)
    return f"\\begin{{tabular}}{{{columns}}}\\hline\n{body}\\end{{tabular}}"


def latex_grid(page: Page) -> str:
    """In LaTeX's own picture environment, which needs no package."""
    side, parts = 2 * EDGE, []
    for across, up in ((1, 0), (0, 1)):
        rule = rf"\line({up},{across}){{{side}}}"
        parts.append(
            rf"\linethickness{{.1pt}}"
            rf"\multiput(-{EDGE},-{EDGE})({across},{up}){{{side + 1}}}{{{rule}}}"
        )
        parts.append(rf"\linethickness{{.7pt}}\put({-EDGE * up},{-EDGE * across}){{{rule}}}")
    for k in range(-REACH, REACH + 1):
        parts += [
            rf"\put({x},{y}){{\makebox(0,0){{\tiny${k}$}}}}"
            for x, y in ((k, -EDGE - 0.4), (-EDGE - 0.5, k))
        ]
    shapes = (r"\circle{.45}", r"\circle*{.45}", r"\makebox(0,0){\rule{2mm}{2mm}}")
    for k, ((x, y), label) in enumerate(
        zip(page.problem.points, page.problem.labels, strict=True), 1
    ):
        parts.append(
            rf"\put({x},{y}){{{shapes[label]}}}"
            rf"\put({x + 0.25},{y + 0.25}){{\scriptsize {k}}}"
        )
    if page.line:
        x0, y0, x1, y1 = page.line
        parts.append(
            rf"\qbezier({x0:.2f},{y0:.2f})"
            rf"({(x0 + x1) / 2:.2f},{(y0 + y1) / 2:.2f})({x1:.2f},{y1:.2f})"
        )
    begin = rf"\begin{{picture}}({side + 1},{side + 1})(-{EDGE + 1},-{EDGE + 1})"
    return "\n".join([r"\setlength{\unitlength}{5mm}", begin, *parts, r"\end{picture}"])


def as_latex(pages: Sequence[Page]) -> str:
    """A name in a script that the fonts lack becomes its place in the list, and a comment."""
    chinese = STYLE.get().language == "zh" or any(latex.CHINESE.search(page.name) for page in pages)
    parts = []
    for k, page in enumerate(pages, 1):
        name = (
            latex.escaped(page.name, chinese)
            or f"{latex.sentence(_('Student {n}', n=k))}% {page.name!r}\n"
        )
        text = "\n\n\\smallskip ".join(map(latex.sentence, page.text))
        parts.append(
            f"{{\\large\\bfseries {name}\\par}}\n\\textbf{{{latex.sentence(page.title)}}}"
            f"\\hfill {latex.sentence(page.batch_label)}\n\n"
            f"\\begin{{minipage}}[c]{{115mm}}{text}\n\n\\medskip\n"
            f"{latex_table(page.points, '|c' * len(page.points[0]) + '|')}"
            f"\\end{{minipage}}\\hfill\n"
            f"\\begin{{minipage}}[c]{{58mm}}{latex_grid(page)}\\end{{minipage}}\n\n\\medskip\n"
            f"{latex_table(page.work, '|c|c|p{74mm}|c|p{46mm}|')}\n"
        )
    layout = r"\usepackage[margin=14mm]{geometry}\pagestyle{empty}\setlength{\parindent}{0pt}"
    layout += r"\linespread{1}\renewcommand{\arraystretch}{1.25}"
    body = "\\newpage\n".join(parts)
    head = f"{latex.preamble(chinese)}\n{layout}"
    return f"{head}\n\\begin{{document}}\\small\n{body}\\end{{document}}\n"


def answers(batch: Batch) -> bytes:
    first = batch.sheets[0].problem
    names, labels = exercise.weight_names(first).split(", "), range(3 if first.many else 1)
    names = [f"{CLASSES[k]} {name}" if first.many else name for k in labels for name in names]
    rows = (
        [inert(name), run.steps, run.epochs]
        + [
            w
            for k in labels
            for w in exercise.shown(problem, exercise.state(problem, run.steps, k))
        ]
        for name, problem in batch.sheets
        for run in [problem.trial.run]
    )
    return header([_("Student"), _("Steps"), _("Epochs"), *names]) + lines(rows)


def printed(form: Callable[[Sequence[Page]], str], with_key: bool) -> Callable[[Batch], bytes]:
    return lambda batch: form([page_of(sheet, batch, with_key) for sheet in batch.sheets]).encode()


FILES: dict[str, Callable[[Batch], bytes]] = {
    "sheets.html": printed(as_html, False),
    "sheets.tex": printed(as_latex, False),
    "key.html": printed(as_html, True),
    "key.tex": printed(as_latex, True),
    "answers.csv": answers,
}
