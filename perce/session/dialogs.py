"""The controls of the dialogs: opening a file, and asking before points are replaced."""

from typing import Any

from perce.data import roles, selection
from perce.data.limits import MAX_BYTES
from perce.data.reading.cells import listing, spell
from perce.data.table import Table
from perce.experiment.experiment import Experiment
from perce.session.controls import Control, Controls, around
from perce.session.session import Session
from perce.session.upload import Upload, sides_of
from perce.text import UserError, _, counts, plural

ENCODINGS = ["utf-8", "utf-16", "gb18030", "cp1252", "cp1250", "cp1251", "big5", "cp950"]
ENCODINGS += ["shift_jis", "cp932", "euc_kr", "cp949"]
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 40


def question_controls(session: Session) -> Controls:
    text = plural(
        "This would replace your point. Undo can bring it back.",
        "This would replace your {count} points. Undo can bring them back.",
        len(session.experiment.points),
    )
    buttons = (
        Control("button", _("Keep my points"), ("answer", False)),
        Control("button", _("Replace them"), ("answer", True)),
    )
    return [Control("text_line", text), around("line", *buttons)]


def upload_controls(session: Session) -> Controls:
    """The button that uses the file comes with a warning if it would replace the user's points."""
    upload, used = session.upload or Upload(), session.used_upload
    controls, mine = file_controls(upload), session.experiment.points
    at_stake = len(mine) if mine.origin != "example" else 0
    if isinstance(upload.found, Experiment):
        at_stake = session.points_at_stake(upload.found)
    unedited = used and used.token == upload.token and session.uploaded == mine
    if upload.found is not None and at_stake and not unedited:
        warning = plural(
            "This will replace your point.", "This will replace your {count} points.", at_stake
        )
        controls.insert(-1, Control("warning", warning))
    about = _("A table (CSV, text, Excel, ARFF and more), or a saved experiment")
    file = Control("file", about, ("read_upload",), MAX_BYTES)
    paste = Control("paste", _("Or paste a table"), ("read_upload",))
    return [around("line", file, paste), *controls]


def file_controls(upload: Upload) -> Controls:
    if isinstance(upload.found, Experiment):
        count = len(upload.found.chosen)
        about = plural(
            "A saved experiment with {count} point.",
            "A saved experiment with {count} points.",
            count,
        )
        return [
            Control("text_line", about),
            Control("button", _("Open the experiment"), ("use_upload", upload.token)),
        ]
    if upload.content is None:
        return []
    automatic = {"": _("Automatic")}
    found: Controls = [
        around(
            "row",
            select(upload, "encoding", _("Encoding"), automatic | {n: n for n in ENCODINGS}),
            select(
                upload, "decimal", _("Decimal mark"), automatic | {".": _("Dot"), ",": _("Comma")}
            ),
            select(
                upload, "header", _("Header"), automatic | {True: _("First row"), False: _("None")}
            ),
            select(upload, "sheet", _("Sheet"), automatic | {n: n for n in upload.sheets})
            if upload.sheets
            else None,
        )
    ]
    if upload.problem or upload.found is None:
        return [*found, Control("error", upload.problem)]
    return found + choices(upload, upload.found)


def select(upload: Upload, name: str, label: str, options: Any) -> Control:
    labels = options if isinstance(options, dict) else {option: option for option in options}
    return Control("select", label, ("set_upload", name), upload.chosen.get(name, ""), labels)


def toggle(upload: Upload, name: str, label: str) -> Control:
    return Control("toggle", label, ("set_upload", name), upload.chosen.get(name, False))


def class_row(upload: Upload, table: Table) -> Control:
    sides, every = (
        sides_of(table, upload.chosen["label"]),
        toggle(upload, "all_classes", _("All classes")),
    )
    parts = [select(upload, "label", _("Label column"), roles.label_choices(table))]
    if not every.value:
        parts += [
            select(upload, "neg", _("Class {NEG}"), sides),
            select(upload, "pos", _("Class {POS}"), sides),
        ]
    return around("row", *parts, every if len(sides) > 3 or every.value else None)


def feature_row(upload: Upload, features: list[str]) -> Control | None:
    every = toggle(upload, "all_features", _("All features"))
    if every.value or len(features) < 2:
        return every if every.value else None
    pair = upload.chosen["x"], upload.chosen["y"]
    pairs = {(p.x, p.y): f"{p.x}, {p.y}: {p.verdict}" for p in upload.pairs}
    return around(
        "row",
        Control(
            "select", _("Best pairs of features"), ("set_upload", "pair"), pair, pairs, width=2
        ),
        select(upload, "x", _("x axis"), features),
        select(upload, "y", _("y axis"), features),
        every if len(features) > 2 else None,
    )


def cell_text(cell: float | str | None) -> str:
    return "" if cell is None or cell != cell else cell if isinstance(cell, str) else spell(cell)


def choices(upload: Upload, table: Table) -> Controls:
    label, shown = upload.chosen["label"], list(table.columns)[:PREVIEW_COLUMNS]
    size = _(
        "{rows} and {columns:,} columns.", rows=counts.rows(len(table)), columns=len(table.columns)
    )
    first_cells = (table.columns[name][:PREVIEW_ROWS] for name in shown)
    features = roles.feature_choices(table, label)
    notes = selection.about_words(table, features)
    if rivals := roles.rival_labels(table, label):
        notes.append(_("The label could also be {names}.", names=listing(rivals)))
    found: Controls = [
        Control("text_line", " ".join([size, *table.notes, *notes])),
        Control(
            "table",
            _("The first rows of the table"),
            value=[shown, *zip(*(map(cell_text, cells) for cells in first_cells), strict=True)],
        ),
        class_row(upload, table),
        feature_row(upload, features),
    ]
    try:
        picked = upload.selection_in(table)
    except UserError as error:
        return [*found, Control("error", str(error))]
    use = plural("Use this {count} row", "Use these {count} rows", len(picked.dataset))
    left = _(
        "{dropped} dropped for a missing value; {others:,} in other classes.",
        dropped=counts.rows(picked.dropped),
        others=picked.left_out,
    )
    return [
        *found,
        around(
            "line",
            Control("button", use, ("use_upload", upload.token)),
            Control("text_line", left) if picked.dropped or picked.left_out else None,
        ),
    ]
