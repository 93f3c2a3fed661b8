"""The trace and the points as CSV, and the trace as a LaTeX table."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from perce.data.dataset import Dataset
from perce.data.names import shown_names
from perce.experiment.trial import Trial
from perce.learn.compiled import Floats, Ints
from perce.learn.history import WEIGHTS_AT_ONCE
from perce.learn.kernel_history import KernelHistory
from perce.learn.lifting import terms
from perce.learn.run import Run
from perce.learn.voting import votes
from perce.text import N_, UserError, _, counts, translated
from perce.text.style import notation
from perce.views.exports import latex

MAX_ERROR_WORK = 4_000_000_000
"""Rows × weights × steps. Beyond it, the CSV has errors only at evenly spaced steps."""
MAX_FLOAT_BYTES = len("-1.2345678901234567e-100,")
MAX_INTEGER_COLUMNS_BYTES = 50
"""The step, epoch, point, sign, errors and votes of one line."""
LATEX_HEAD, LATEX_TAIL = 20, 10
LATEX_WEIGHTS = 4

COLUMNS: tuple[str, ...] = (
    N_("step"),
    N_("epoch"),
    N_("point"),
    N_("rate"),
    N_("errors"),
    N_("class"),
)
COLUMNS += (N_("sign"), N_("loss"), N_("votes"))
BIAS_COLUMN = {"last": "b", "first": "w0", "threshold": "theta"}

NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
# Where a cell may begin: some locales split a CSV at semicolons, whatever the quotes say.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def trace(
    run: Run, blocks: Iterable[Ints], counted: Ints, with_answer: bool
) -> Iterator[dict[str, list[Any]]]:
    """The columns for each block of consecutive steps, with errors only at the counted steps.

    With many classes, a step has a line for each class that it changes.
    """
    history, errors, vectors = run.history, run.errors_at(counted), run.rows.vectors
    biases = history.biases() if isinstance(history, KernelHistory) else None
    with_votes = with_answer and run.rule.answer == "vote"
    with_answer &= run.rule.answer in ("best", "mean")
    for steps in blocks:
        a, b, start = max(steps[0] - 1, 0), steps[-1], [None] * int(steps[0] == 0)
        epochs, picked = history.epochs(a, b), history.picked(a, b)
        about = {"step": steps.tolist(), "epoch": [0] * len(start) + epochs.tolist()}
        if run.rule.mode != "batch":
            about["point"] = start + (picked + 1).tolist()
        about["rate"] = start + history.rates_in(epochs).tolist()
        if history.factors is not None:
            about["c"] = start + history.coefficients(a, b).tolist()
        if run.rule.mode == "dual":
            alpha, about["alpha"] = history.alpha_at(a), list(start)
            for row, c in zip(picked, history.coefficients(a, b), strict=True):
                alpha[row] += c
                about["alpha"].append(float(f"{alpha[row]:.12g}"))
        places = np.searchsorted(counted, steps)
        about["errors"] = np.where(
            counted[places] == steps, errors[places], np.array(None)
        ).tolist()

        # The last column takes what nobody gains or loses.
        change = np.zeros((len(steps), vectors + 1), int)
        for classes, sign in zip(history.changed(a, b), (1, -1), strict=True):
            change[np.arange(len(classes)) + len(start), classes] = sign
        change = change[:, :-1]
        at, vector = np.nonzero(
            change | ~change.any(axis=1, keepdims=True) | (with_answer or with_votes)
        )
        table = {name: [column[k] for k in at.tolist()] for name, column in about.items()}
        if run.rows.many:
            table["class"] = vector.tolist()
            table["sign"] = [sign or None for sign in change[at, vector].tolist()]
        weights = history.weights_at(steps) if biases is None else biases[steps]
        table |= by_weight(weights.reshape(len(steps), vectors, -1)[at, vector])
        table["errors"] = table.pop("errors")
        if not run.rule.on_mistakes:
            known = np.flatnonzero(counted[places] == steps)
            losses = (
                dict(zip(known.tolist(), run.losses_at(steps[known]).tolist(), strict=True))
                if len(known)
                else {}
            )
            table["loss"] = [losses.get(k) for k in at.tolist()]
        if with_votes:
            cast = votes(history, steps[0], b + 1)
            table["votes"] = cast[at, vector % cast.shape[1]].tolist()
        if with_answer:
            answers = by_weight(run.answers_at(steps).reshape(len(at), -1))
            table |= {f"answer {name}": w for name, w in answers.items()}
        yield table


def by_weight(weights: Floats) -> dict[str, list[float]]:
    """Its columns by name, in the visitor's notation. The bias's is called b in all of them."""
    names = [*(f"w{j}" for j in range(1, weights.shape[1])), "b"]
    columns = (column.tolist() for column in notation().ordered([*weights.T]))
    return dict(zip(notation().ordered(names), columns, strict=True))


def feature_names(trial: Trial) -> list[str]:
    return [*shown_names(trial.data, trial.data.features), *terms(trial.run.rows.lift)]


def estimate_trace_bytes(trial: Trial) -> int:
    """An upper bound on the size of the trace's CSV, without its header."""
    run, rows = trial.run, trial.run.rows
    float_count = 1 if run.settings.kernel else rows.features + 1
    if run.rule.answer in ("best", "mean"):
        float_count *= 2
    float_count += 4  # The rate, c, alpha and the loss.
    line_bytes = float_count * MAX_FLOAT_BYTES + MAX_INTEGER_COLUMNS_BYTES
    if rows.many:
        class_names = shown_names(trial.data, trial.data.classes)
        line_bytes += max(len(lines([[inert(name)]])) for name in class_names)
    lists_every_class = run.rule.mode == "batch" or run.rule.answer != "last"
    lines_per_step = rows.vectors if lists_every_class else min(rows.vectors, 2)
    return (rows.vectors + run.steps * lines_per_step) * line_bytes


def trace_csv(trial: Trial, max_bytes: float = math.inf) -> Iterator[bytes]:
    """The start and each step, at full precision, a block at a time."""
    run, rows = trial.run, trial.run.rows
    width = 1 if run.settings.kernel else rows.features + 1
    if estimate_trace_bytes(trial) > max_bytes:
        raise UserError(
            "This trace could be over {mb:,.0f} MB. Lower the epoch limit; or save the experiment, "
            "and run perce train experiment.json --csv trace.csv.",
            mb=max_bytes / 1e6,
        )
    most = min(run.steps + 1, max(2, MAX_ERROR_WORK // (rows.Z.size * rows.vectors)))
    counted = np.linspace(0, run.steps, most).round().astype(np.int64)
    share = min(WEIGHTS_AT_ONCE * 4 // (width * rows.vectors) + 1, 2048)
    firsts = range(0, run.steps + 1, share)
    blocks = (np.arange(a, min(a + share, run.steps + 1)) for a in firsts)
    names = {f"w{j}": f"w{j} ({name})" for j, name in enumerate(feature_names(trial), 1)}
    plain = {key: key for key in names} | {"b": BIAS_COLUMN[notation().bias]}
    names["b"] = plain["b"]
    if rows.scaling:
        names = {k: _("{weight} in standardised units", weight=name) for k, name in names.items()}
    names |= {f"answer {key}": _("answer {weight}", weight=name) for key, name in plain.items()}
    names |= {name: translated(name) for name in COLUMNS}
    names["alpha"] = "a" if notation().rate == "alpha" else "alpha"
    classes = list(map(inert, shown_names(trial.data, trial.data.classes)))
    for k, table in enumerate(trace(run, blocks, counted, with_answer=True)):
        if not k:
            yield header([names.get(column, column) for column in table])
        if rows.many:
            table["class"] = [classes[label] for label in table["class"]]
        yield lines(zip(*table.values(), strict=True))


def points_csv(data: Dataset, held: Dataset | None) -> bytes:
    """The training points as the plot numbers them, and then the held-out ones."""
    classes, parts = list(map(inert, data.classes)), [data, held] if held else [data]
    rows = [
        [k + 1 if part is data else None, *x, classes[label], *[int(part is held)] * bool(held)]
        for part in parts
        for k, (x, label) in enumerate(zip(part.X.tolist(), part.labels.tolist(), strict=True))
    ]
    return header(["point", *data.features, "class", *["held out"] * bool(held)]) + lines(rows)


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula. A class called −1 stays a number."""
    return text if NUMBER.fullmatch(text) else FORMULA.sub(r"\1'", text)


def header(names: list[str]) -> bytes:
    return "\ufeff".encode() + lines([map(inert, names)])  # Without a BOM, Excel guesses wrongly.


def lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def trace_latex(trial: Trial) -> str:
    """A document that holds one table: the first and the last steps, to six digits."""
    run, blocks = trial.run, [np.arange(trial.run.steps + 1)]
    # The lines that one step takes.
    each = run.rows.vectors if run.rule.mode == "batch" else min(run.rows.vectors, 2)
    head, tail = max(1, (LATEX_HEAD - run.rows.vectors) // each + 1), max(1, LATEX_TAIL // each)
    left_out = run.steps + 1 - head - tail
    if left_out > 1:
        blocks = [blocks[0][:head], blocks[0][-tail:]]
    tables = list(trace(run, blocks, np.concatenate(blocks), with_answer=False))
    weights = [column for column in tables[0] if re.fullmatch(r"w\d+", column)]

    headings = {
        "step": _("Step"),
        "epoch": _("Epoch"),
        "point": _("Point"),
        "rate": rf"$\{notation().rate}_t$",
    }
    headings |= {
        "alpha": latex.formula(translated("αᵢ")),
        "b": latex.formula(translated("b")),
        "errors": _("Errors"),
    }
    headings |= {"c": "$c$", "loss": _("Loss"), "class": _("Class"), "sign": r"$\pm$"}
    symbols: dict[str, Any] = {"point": "$x_{{{}}}$".format, "class": lambda k: f"$C_{{{k + 1}}}$"}
    symbols["sign"] = lambda sign: "$+$" if sign > 0 else "$-$"
    headings |= {column: f"$w_{{{column[1:]}}}$" for column in weights}
    hidden, columns = weights[LATEX_WEIGHTS - 1 : -1], []
    for name in (name for name in tables[0] if name not in hidden[1:]):
        write = symbols.get(name, latex.number)
        values = [value for table in tables for value in table[name]]
        cells = [headings[name], *("" if value is None else write(value) for value in values)]
        columns.append([r"$\cdots$"] * len(cells) if name in hidden else cells)

    rows = [" & ".join(cells) for cells in zip(*columns, strict=True)]
    if left_out > 1:
        gap = rf"$\vdots$\quad {_('{count:,} steps left out', count=left_out)} \quad$\vdots$"
        rows.insert(1 + len(tables[0]["step"]), rf"\multicolumn{{{len(columns)}}}{{c}}{{{gap}}}")
    features = zip(weights, feature_names(trial), strict=False)  # A kernel run has no weights.
    classes = shown_names(trial.data, trial.data.classes)
    labels = (latex.formula(translated(f"y = {label}")) for label in ("{NEG}", "{POS}"))
    meanings = dict(zip(labels, classes, strict=False))
    if run.rows.many:
        meanings = {symbols["class"](k): name for k, name in enumerate(classes)}
    meanings |= {headings[column]: name for column, name in features if column not in hidden}
    caption = [_("The {variant} rule, step by step.", variant=translated(run.rule.label).lower())]
    caption += [_("The weights are in standardised units.")] if run.rows.scaling else []
    if run.rule.answer == "vote" or (run.rule.answer != "last" and run.rows.many):
        caption.append(_("The answer makes {errors}.", errors=counts.errors(run.w_errors)))
    elif run.rule.answer != "last":
        w = [latex.number(weight) for weight in notation().ordered(run.w.tolist())]
        shown = ", ".join([*w[: LATEX_WEIGHTS - 1], r"$\ldots$", *w[-2:]] if hidden else w)
        caption.append(
            _("The answer is ({w}), with {errors}.", w=shown, errors=counts.errors(run.w_errors))
        )
    return latex.document(" ".join(caption), meanings, rows, len(columns))
