"""Everything around the player, as every host should show it."""

from typing import NamedTuple

from perce.session import bars, dialogs, lesson_page, practice_page
from perce.session.controls import Control, Controls
from perce.session.hiding import shown
from perce.session.pages import PAGES
from perce.session.session import Session
from perce.session.sidebar import sidebar
from perce.text import UserError, _


class Dialog(NamedTuple):
    title: str
    closing: tuple[object, ...]
    """The message to send if it is dismissed."""
    wide: bool
    controls: Controls


def sidebar_of(session: Session) -> Controls:
    if PAGES[session.page].own_runs or "sidebar" in session.hidden:
        return []
    return shown(sidebar(session.experiment), session.hidden)


def problem_with(session: Session) -> str:
    """Why the page can have no player: a lesson that cannot be read."""
    try:
        _experiment = session.shown
    except UserError as error:
        return str(error)
    return ""


def bar_of(session: Session) -> Controls:
    return [] if problem_with(session) else shown(bars.bar(session), session.hidden)


def column_of(session: Session) -> Controls:
    """The words beside the player."""
    if session.page == "practice":
        return shown(practice_page.column(session), session.hidden)
    if session.page != "lessons":
        return []
    if problem := problem_with(session):
        return [lesson_page.picker(session), Control("error", problem)]
    return shown(lesson_page.column(session), session.hidden)


def dialog_of(session: Session) -> Dialog | None:
    if session.question:
        controls = dialogs.question_controls(session)
        return Dialog(_("Replace your points?"), ("answer", False), False, controls)
    if session.upload:
        return Dialog(_("Open a file"), ("close_upload",), True, dialogs.upload_controls(session))
    return None
