"""Carry out what the visitor asks for, on the plot or through a control."""

import io
import secrets
from collections.abc import Callable, Iterable
from typing import Any, NotRequired, TypedDict
from urllib.parse import parse_qsl

from perce.experiment import saved
from perce.experiment.choosing import PAIRS, PARTNERS, UNCHOSEN
from perce.experiment.experiment import Experiment
from perce.experiment.links import BadSetting, among, as_text, read_notation, words
from perce.experiment.points import NO_POINTS
from perce.experiment.sharing import NO_INCLUSIONS
from perce.experiment.start import from_written
from perce.lab.comparison import COMPARISONS
from perce.lab.editing import EDITS, copy, start_weights
from perce.lab.presets import PRESETS, from_query
from perce.learn.rules import RULES
from perce.lessons.lesson import Place
from perce.session import drawing, keeping, practising, sharing
from perce.session.data_controls import Count, recounted
from perce.session.session import Session
from perce.session.sidebar import FAMILIES, family
from perce.session.undo import Undo
from perce.session.upload import Upload
from perce.text import STOPS, UserError, _
from perce.text.catalogues import languages, nearest_language
from perce.text.style import notation
from perce.views.exports.script import script
from perce.views.exports.tables import points_csv, trace_csv, trace_latex
from perce.views.standalone import standalone_html

MAX_TRACE_BYTES = 400_000_000
"""An exported file is held in memory until the browser has it."""


class Message(TypedDict):
    do: str
    args: NotRequired[list[Any]]
    seq: NotRequired[int]
    """The player numbers its messages, and sends each until it is answered."""
    gesture: NotRequired[int]
    """Messages of one drag make one undo step."""
    after: NotRequired[list[str]]
    """The host's controls that were used before this message."""


def handle(session: Session, message: Message) -> None:
    """Apply a message, once. Bad input leaves everything as it was, and becomes the notice."""
    if message.get("seq", session.ack + 1) <= session.ack:
        return
    action, args, gesture = message["do"], message.get("args", []), message.get("gesture")
    merge = gesture is not None and gesture == session.gesture
    session.ack, session.gesture = message.get("seq", session.ack), gesture
    if action not in (
        "bring",
        "preview",
        "nothing",
        "browser_language",
    ):  # These change nothing of the user's.
        session.notice, session.step, session.download = "", None, None
    session.use_style()
    try:
        if action == "start_weights" and session.page == "lessons":
            session.by_hand = tuple(start_weights(session.shown, *args).start.tolist())
        elif action in EDITS:
            session.replace(EDITS[action](session.experiment, *args), edit=True, merge=merge)
        else:
            ACTIONS[action](session, *args)
    except UserError as error:
        session.notice = _("Not changed. {reason}.", reason=str(error).rstrip(STOPS))
    session.use_style()


def changes_for(experiment: Experiment, control: str, value: Any) -> dict[str, Any]:
    """What a control's new value means, where that is more than one setting's new value."""
    if isinstance(value, Count) or (control in PAIRS and not value):
        return recounted(experiment, control, value or Count.TWO)
    if control == "w":
        value = from_written(experiment, value)
        if problem := experiment.changed(w=value).start_problem:
            raise BadSetting("w", problem)
    if control in PARTNERS and value == getattr(experiment, PARTNERS[control]):
        return {control: value, PARTNERS[control]: getattr(experiment, control)}
    if control == "variant" and value in FAMILIES:
        return {control: family(value)[0]}
    if control == "start":
        return {"w": tuple(experiment.start.ravel().tolist()) if value == "typed" else value}
    if control == "order" and value == "listed":
        return {"order": experiment.picks or (0,)}
    if control == "picks":  # On screen, points count from 1.
        return {"order": [int(word) - 1 if word.isdecimal() else word for word in words(value)]}
    return {control: value}


def change(session: Session, changes: dict[str, Any]) -> None:
    """Settings of the experiment, or of the page."""
    own = {name: changes[name] for name in changes.keys() & session.view.declared()}
    session.change(**{name: value for name, value in changes.items() if name not in own})
    session.change_view(**own)


def set_run(session: Session, k: int, control: str, value: Any) -> None:
    runs = list(session.view.variations(session.experiment))
    if k < len(runs):
        experiment = session.experiment.changed(**runs[k])
        changes = changes_for(experiment, control, value)
        changed = experiment.changed(**changes)
        runs[k] = runs[k] | {name: as_text(getattr(changed, name)) for name in changes}
        session.change_view(runs=runs)


def add_run(session: Session) -> None:
    runs = session.view.variations(session.experiment)
    shown = {session.experiment.changed(**run).variant for run in runs}
    variant = next(name for name in ("pocket", "averaged", *RULES) if name not in shown)
    session.change_view(runs=[*runs, {"variant": variant}])


def remove_run(session: Session, k: int, count: int) -> None:
    runs = session.view.variations(session.experiment)
    if len(runs) == count:  # A second click on the same button removes nothing.
        session.change_view(runs=runs[:k] + runs[k + 1 :])


def example(session: Session, k: int) -> None:
    link = list(PRESETS.values())[k]
    session.offer(from_query(link), read_notation(dict(parse_qsl(link)).get("notation", "")))


def set_language(session: Session, language: str) -> None:
    session.language = among(language, languages())


def set_notation(session: Session, word: str) -> None:
    session.notation, session.book_notation = notation().changed(word), None


def browser_language(session: Session, tag: str) -> None:
    session.browser_language = nearest_language(tag)


def lesson(session: Session, name: str, at_its_end: bool = False) -> None:
    session.change_view(lesson=name, run=0, reveal=at_its_end)
    if at_its_end:
        session.change_view(run=len(session.lesson.runs) - 1)


def first_lesson(session: Session) -> None:
    session.views["lessons"], session.by_hand, session.going_to = Place(), (), "lessons"


def open_comparison(session: Session, k: int) -> None:
    base, runs = list(COMPARISONS.values())[k]
    session.adopt(from_query(base))
    session.change_view(runs=runs)


def open_run(session: Session, changes: dict[str, Any]) -> None:
    base = session.experiment
    in_lesson = session.page == "lessons" and not session.notation
    book = session.lesson.notation if in_lesson else session.book_notation
    session.offer(session.shown.changed(**changes), book)
    if session.page != "lessons":
        session.detour, session.going_to = (session.page, session.experiment, base), "playground"


def answer(session: Session, replace: bool) -> None:
    question, session.question = session.question, None
    if question and replace:
        session.accept(*question)


def restore(session: Session, link: str) -> None:
    """After a restart, the player hands back the experiment that it was showing."""
    session.read_link(dict(parse_qsl(link.replace("#", "&"))))
    session.undo = Undo()


def bring(session: Session, fragment: str, kept: str, seed: str = "") -> None:
    """The browser has state that the server has not seen: after the #, or in the tab's storage."""
    if seed and session.desk.seed is None:
        practising.set_seed(session, seed)
    experiment, awaited, session.awaiting = session.experiment, session.awaiting, False
    stored_table = keeping.kept_table(kept) if kept else NO_POINTS
    if linked_table := keeping.linked_table(fragment, experiment):
        experiment = keeping.on_table(experiment, linked_table)
    if len(stored_table):
        if not len(experiment.points) or keeping.is_linked_from(experiment, stored_table):
            experiment = keeping.on_table(experiment, stored_table)
        else:  # Undo returns the table that the link replaces.
            session.undo.past.append({"data": "points", "points": stored_table, **UNCHOSEN})
    if len(experiment.points):
        session.experiment = experiment
    elif awaited and session.uses_playground_data:
        session.notice = _("These points are not in the link. Open their file again.")


def undo(session: Session, redo: bool = False) -> None:
    session.experiment = session.undo.step(session.experiment, redo=redo)
    session.inclusions = NO_INCLUSIONS  # The step may bring back another table.


def export(session: Session, name: str, changes: dict[str, Any]) -> None:
    """`changes` picks one run of a page that shows several."""
    experiment = session.shown.changed(**changes).portable()
    is_users_table = session.page != "lessons" and session.experiment.data == "points"
    inclusions = session.inclusions if is_users_table else NO_INCLUSIONS
    files: dict[str, Callable[[], bytes | str]] = {
        "experiment.json": lambda: saved.save(experiment, inclusions),
        "points.csv": lambda: points_csv(experiment.split.data, experiment.split.held),
        "perceptron.html": lambda: standalone_html(
            drawing.with_curve(session, drawing.drawn(session, lambda *told: None).scene)
        ),
        "trace.csv": lambda: join_blocks(trace_csv(experiment.trial(), MAX_TRACE_BYTES)),
        "trace.tex": lambda: trace_latex(experiment.trial()),
        "run_perceptron.py": lambda: script(experiment),
    }
    download(session, name, files[name]())


def join_blocks(blocks: Iterable[bytes]) -> bytes:
    """As `b"".join`, at half the peak memory, since it does not first collect the blocks."""
    buffer = io.BytesIO()
    buffer.writelines(blocks)
    return buffer.getvalue()


def download(session: Session, name: str, content: bytes | str) -> None:
    session.download = name, content.encode() if isinstance(content, str) else content
    session.download_token = secrets.token_hex(4)


def preview(session: Session, curve: str, by_epoch: bool) -> None:
    """The pointer has come to the rate's slider."""
    session.previewing = curve, by_epoch


def show_upload(session: Session) -> None:
    session.upload = (
        session.used_upload.reopened(session.experiment) if session.used_upload else Upload()
    )


def read_upload(session: Session, content: bytes | str) -> None:
    session.upload = Upload.of(content)


def set_upload(session: Session, name: str, value: Any) -> None:
    session.upload = session.upload and session.upload.changed(name, value)


def use_upload(session: Session, token: str) -> None:
    """A click that also commits pasted text was meant for the file before it, and does nothing."""
    if (upload := session.upload) and upload.token == token:
        session.adopt(upload.experiment(session.experiment))
        session.used_upload, session.upload = upload, None
        session.uploaded = session.experiment.points


def close_upload(session: Session) -> None:
    session.upload = None


ACTIONS: dict[str, Callable[..., None]] = {
    "set": lambda s, control, value: s.change(**changes_for(s.experiment, control, value)),
    "set_view": lambda session, name, value: session.change_view(**{name: value}),
    "copy": lambda session: session.offer(copy(session.experiment), session.book_notation),
    "redo": lambda session: undo(session, redo=True),
    "enter": lambda session, page, link: session.enter(page, dict(parse_qsl(link))),
    "worksheet": lambda s, name: download(s, name, practising.worksheet_file(s, name)),
    **{name: getattr(practising, name) for name in ("choose", "reply", "set_names", "set_seed")},
    "set_inclusions": sharing.set_inclusions,
    "nothing": lambda session: None,
    "settle": lambda session: None,  # The end of a drag.
    **{
        act.__name__: act
        for act in (change, set_run, add_run, remove_run, open_comparison, open_run)
    },
    **{act.__name__: act for act in (set_language, set_notation, browser_language)},
    **{act.__name__: act for act in (example, lesson, first_lesson)},
    **{act.__name__: act for act in (show_upload, read_upload, set_upload, use_upload)},
    **{act.__name__: act for act in (preview, close_upload, answer, bring, restore, undo, export)},
}
