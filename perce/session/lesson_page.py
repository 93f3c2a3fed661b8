"""A lesson's controls, and what the player needs to present it."""

from perce.lessons import shelf
from perce.lessons.markup import as_html
from perce.session.controls import Control, Controls, declared
from perce.session.session import Session
from perce.text import _
from perce.views.types import LessonSpec


def neighbour(session: Session, direction: int) -> str:
    names = ["", *shelf.files(), ""]
    return names[names.index(session.view.lesson) + direction]


def picker(session: Session) -> Control | None:
    return declared(session.view, "lesson", ())


def column(session: Session) -> Controls:
    words, following = session.lesson.words, neighbour(session, 1)
    reveal = Control("button", _("Reveal"), ("set_view", "reveal", True))
    return [
        picker(session),
        Control("markdown", words.text),
        Control("question", _("**Predict.** {question}", question=words.question)),
        Control("markdown", words.answer) if session.view.reveal else reveal,
        Control("button", _("Next lesson"), ("lesson", following)) if following else None,
    ]


def bar(session: Session) -> Controls:
    """The names of the other runs could give the answer away, so they wait for Reveal."""
    lesson = session.lesson
    runs = lesson.runs if session.view.reveal else lesson.runs[:1]
    labels = {k: lesson.written(run.label) for k, run in enumerate(runs)}
    value = session.lesson_run
    return [
        declared(session.view, "run", ("set_view",), kind="tabs", options=labels, value=value),
        Control("button", _("Open in the playground"), ("open_run", {})),
    ]


def for_player(session: Session) -> LessonSpec:
    lesson = session.lesson
    text, question, answer = map(as_html, lesson.words)
    return {
        "name": session.view.lesson,
        "title": lesson.title or session.view.lesson,
        "text": text,
        "question": question,
        "answer": answer,
        "labels": [lesson.written(run.label) for run in lesson.runs],
        "run": session.lesson_run,
        "revealed": session.view.reveal,
        "previous": neighbour(session, -1),
        "next": neighbour(session, 1),
    }
