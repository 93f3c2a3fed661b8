"""The session's controls as JSON, for the hosts in which our own JavaScript draws them."""

import base64
from collections.abc import Collection, Iterable
from typing import Any, NotRequired, TypedDict

from perce.lessons.markup import as_html
from perce.session import screen
from perce.session.controls import Control
from perce.session.data_controls import Count
from perce.session.pages import PAGES
from perce.session.session import Session
from perce.text import translated
from perce.views.types import Wording
from perce.views.wording import wording


class Widget(TypedDict):
    """As `Control`. Its `options` are each a value and its label."""

    kind: str
    key: str
    """Tells it from its neighbours, so that it keeps the focus."""
    label: str
    sends: list[Any]
    value: Any
    options: list[tuple[Any, str]]
    step: float
    help: str | None
    labelled: bool
    enabled: bool
    width: float
    slow: bool
    parts: list[Widget]


class DialogBox(TypedDict):
    title: str
    closing: list[Any]
    wide: bool
    widgets: list[Widget]


class Surround(TypedDict):
    """What is around the player."""

    role: str
    wording: Wording
    page: str
    link: str
    pages: dict[str, str]
    sidebar: list[Widget]
    bar: list[Widget]
    column: list[Widget]
    dialog: NotRequired[DialogBox]
    playable: bool
    notice: str
    ack: int


def surround(session: Session, opened: Collection[str] = ()) -> Surround:
    """A slow control gets its parts only if its key is among the `opened`."""

    def widgets(controls: Iterable[Control | None]) -> list[Widget]:
        return [widget(control, place) for place, control in enumerate(controls) if control]

    def widget(control: Control, place: int) -> Widget:
        key = f"{control.kind} {control.sends or place}"
        return {
            "kind": control.kind,
            "key": key,
            "label": as_html(control.label)
            if control.kind in ("markdown", "question")
            else control.label,
            "sends": list(control.sends),
            "value": control.value,
            "options": [(as_json(value), label) for value, label in control.options.items()],
            "step": control.step,
            "help": control.help,
            "labelled": control.labelled,
            "enabled": control.enabled,
            "width": control.width,
            "slow": control.slow,
            "parts": widgets(control.parts()) if key in opened or not control.slow else [],
        }

    titles = {name: translated(page.title) for name, page in PAGES.items()}
    found: Surround = {
        "role": "surround",
        "wording": wording(),
        "page": session.page,
        "link": session.link(),
        "pages": {} if "pages" in session.hidden else titles,
        "sidebar": widgets(screen.sidebar_of(session)),
        "bar": widgets(screen.bar_of(session)),
        "column": widgets(screen.column_of(session)),
        "playable": not screen.problem_with(session),
        "notice": session.notice,
        "ack": session.ack,
    }
    if dialog := screen.dialog_of(session):
        found["dialog"] = {
            "title": dialog.title,
            "closing": list(dialog.closing),
            "wide": dialog.wide,
            "widgets": widgets(dialog.controls),
        }
    return found


def as_json(value: object) -> object:
    return {"$count": value.value} if isinstance(value, Count) else value


def from_json(found: dict[str, Any]) -> object:
    """The way back, for an object in a message; a file's bytes come as one too."""
    if "$bytes" in found:
        return base64.b64decode(found["$bytes"])
    return Count(found["$count"]) if "$count" in found else found
