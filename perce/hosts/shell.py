"""Python's end of a page that our own JavaScript draws: the static site, or a notebook's widget.

player/shell/ is the other end. Messages come as JSON, and answers go as packed bytes.
"""

import json
from collections.abc import Callable, Mapping
from time import perf_counter

from perce.hosts.widgets import from_json, surround
from perce.learn.progress import still_working, watched
from perce.session import drawing, screen
from perce.session.messages import Message, handle
from perce.session.session import Session
from perce.views.packing import pack
from perce.views.types import Scene

PATIENCE = 0.3
"""Seconds of work before progress is shown."""
REPORT_EVERY = 0.1
DRAW_EVERY = 0.8
"""Seconds between two pictures of unfinished work, unless they take long to make."""


class Superseded(BaseException):
    """A newer change has come. No `except Exception` on the way may swallow this."""


def read_messages(text: str) -> list[Message]:
    messages: list[Message] = json.loads(text, object_hook=from_json)
    return messages


class Shell:
    def __init__(
        self,
        session: Session,
        post: Callable[[bytes], None],
        check: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        """`check` is told now and then how long the work has taken. It may raise, to stop it."""
        self.session, self._post, self._check = session, post, check
        self._opened: set[str] = set()
        self._page = ""
        """The page that the other end has laid out."""

    def post(self, answer: Mapping[str, object]) -> None:
        self._post(pack(answer))

    def take(self, message: Message) -> None:
        """To give way halfway would lose the change, so this only shows that it is busy."""
        session = self.session
        if message["do"] == "open":
            self._opened = set(message["args"])
            message = message | {"do": "nothing", "args": []}
        with watched(still_working(Reporter(self, lambda seconds: None))):
            handle(session, message)
        if session.going_to:
            session.enter(session.going_to, {})
            session.going_to = None

    def answer(self) -> None:
        """The picture goes first, and what takes longest goes last."""
        session, reporter = self.session, Reporter(self, self._check)
        if storage := drawing.prepare_early_storage(session):
            self.post(storage)
        with watched(still_working(reporter)):
            playable = not screen.problem_with(session)
            reporter.controls_due = True
            if session.page != self._page:
                reporter.post_controls()
                self._page = session.page
            if playable:
                reporter.notice_due = True
                self.post(drawing.scene(session, reporter))
                reporter.notice_due = False
            reporter.post_controls()
        self.post({"role": "done", "session": session.token, "ack": session.ack})
        reporter.quiet = True
        for extra in drawing.extras(session, reporter) if playable else ():
            self.post(extra)

    def post_controls(self) -> None:
        self.post(surround(self.session, self._opened))


class Reporter:
    """The `Progress` of one answer."""

    def __init__(self, shell: Shell, check: Callable[[float], None]) -> None:
        self.quiet = self.controls_due = self.notice_due = False
        self._shell, self._check, self._began = shell, check, perf_counter()
        self._next_report, self._next_picture = self._began, self._began + DRAW_EVERY
        self._share: float | None = None

    def post_controls(self) -> None:
        if self.controls_due:
            self.controls_due = False
            self._shell.post_controls()

    def __call__(self, share: float | None, so_far: Callable[[], Scene] | None = None) -> None:
        now, self._share = perf_counter(), self._share if share is None else share
        if now > self._next_report + REPORT_EVERY:
            self._next_report = now
            self._check(now - self._began)
            if now > self._began + PATIENCE and not self.quiet:
                if self.notice_due:
                    self.notice_due = False
                    self._shell.post(drawing.working(self._shell.session))
                self._shell.post({"role": "progress", "share": self._share})
                self.post_controls()
        # A lesson's answer refers to the end of its run, so lessons get only complete scenes.
        allows_partial = not self.quiet and self._shell.session.page != "lessons"
        if so_far and allows_partial and now > self._next_picture:
            self._shell.post(drawing.unfinished(self._shell.session, so_far()))
            spent = perf_counter() - now
            self._next_picture = now + max(DRAW_EVERY, 6 * spent)
