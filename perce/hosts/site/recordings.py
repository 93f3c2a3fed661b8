"""First screens, worked out when the site is built, so that a picture need not wait for Python."""

import re
from collections.abc import Iterator
from typing import TypedDict
from urllib.parse import parse_qsl

from perce.experiment.experiment import SOURCES
from perce.hosts.widgets import surround
from perce.lab.presets import PRESETS
from perce.lessons.lesson import read_lesson
from perce.lessons.shelf import files
from perce.session import drawing
from perce.session.pages import PAGES
from perce.session.session import Session
from perce.text import UserError
from perce.views.packing import pack


class Recorded(TypedDict):
    """It fits a link that has all the `needed` fields, and no others but the `allowed` ones."""

    needed: dict[str, str]
    allowed: dict[str, str]
    file: str


def usual_links(page: str) -> Iterator[str]:
    yield ""
    if page == "playground":
        yield from (*(f"data={name}" for name in SOURCES), *PRESETS.values())
    elif page == "lessons":
        for name in files():
            yield from (f"lesson={name}", f"lesson={name}&reveal=1")
            yield from (f"lesson={name}&run={k}" for k in range(1, len(read_lesson(name).runs)))
    elif view := PAGES[page].settings.declared().get("view"):
        yield from (f"view={name}" for name in view.options(None))


def record(page: str, link: str, file: str, language: str) -> tuple[Recorded, bytes]:
    session = Session(token="", browser_language=language)
    fields = dict(parse_qsl(link.replace("#", "&")))
    if "points" in fields:
        fields.pop("unlinked", None)
    session.enter(page, fields)
    if session.notice:
        raise UserError("The opening link is not right. {notice}", notice=session.notice)
    session.step = None  # The page reads that from its own address.
    shown = {"surround": surround(session), "scene": drawing.scene(session, lambda *told: None)}
    needed = {k: text for k, text in fields.items() if not re.match("step$|lang$|embed", k)}
    allowed = dict(parse_qsl(session.link().replace("#", "&")))
    return {"needed": needed, "allowed": allowed, "file": file}, pack(shown)
