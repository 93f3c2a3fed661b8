"""One visitor's state. Every change to it is a message: see messages.py."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from perce.data.dataset import Dataset
from perce.experiment.experiment import Experiment
from perce.experiment.links import Linked, among, ignored, query, read_notation
from perce.experiment.sharing import NO_INCLUSIONS, Inclusions
from perce.lessons.lesson import Lesson, read_lesson
from perce.session import keeping
from perce.session.hiding import read_hidden
from perce.session.pages import PAGES
from perce.session.practising import Desk
from perce.session.undo import Undo
from perce.session.upload import Upload
from perce.text import UserError, _
from perce.text.catalogues import languages
from perce.text.style import STYLE, Notation, Style

NOT_OURS = ("utm_", "fbclid", "gclid", "embed")
"""Fields that mail and chat programs add to links, or that the host reads."""
MAX_NOTICES = 8


@dataclass
class Session:
    experiment: Experiment = field(default_factory=Experiment)
    page: str = ""
    views: dict[str, Linked] = field(default_factory=dict)
    """Each page's own settings."""
    hidden: tuple[str, ...] = ()
    """The controls that the link leaves out."""
    language: str = ""
    """The one that was chosen, if any."""
    browser_language: str = "en"
    notation: Notation | None = None
    """The one that was chosen, if any."""
    book_notation: Notation | None = None
    """That of the textbook example on show."""
    by_hand: tuple[float, ...] = ()
    """The start weights that the student has set for the lesson's run."""
    notice: str = ""
    step: int | None = None
    """Where the link said to open."""
    undo: Undo = field(default_factory=Undo)
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    """Tells the player when the server has been restarted."""
    ack: int = 0
    gesture: int | None = None
    """The drag in progress."""
    detour: tuple[str, Experiment, Experiment] | None = None
    """A page, the run opened from it, and the experiment to restore if that run is only watched."""
    awaiting: bool = False
    """The address lacked the points, and the browser has not yet said whether it has them."""
    question: tuple[Experiment, Notation | None] | None = None
    """An experiment that would replace the user's points, and waits for their answer."""
    going_to: str | None = None
    """A page that a message asked the host to open."""
    download: tuple[str, bytes] | None = None
    """A file that a message asked for, with its name."""
    download_token: str = ""
    """Tells the player a new file from one that is only sent again."""
    inclusions: Inclusions = NO_INCLUSIONS
    """The unused data of the user's table that is checked in Share."""
    upload: Upload | None = None
    """The file in the open dialog."""
    used_upload: Upload | None = None
    uploaded: Dataset | None = None
    """The table as that file gave it, before any edit."""
    previewing: tuple[str, bool] | None = None
    """The curve, and whether by epoch, for which the player wants every rate's ending."""
    lessons: dict[tuple[str, str], Lesson] = field(default_factory=dict)
    desk: Desk = field(default_factory=Desk)
    kept: Any = None
    """The last table that the browser was asked to keep, with its text."""
    drawn: Any = None
    """The last scene, with what it was made from: see drawing.py."""

    @property
    def view(self) -> Any:
        return self.views[self.page]

    def use_style(self) -> None:
        """From here on, write as this visitor reads."""
        language, notation = self.language or self.browser_language, self.notation
        STYLE.set(Style(language, self.book_notation or notation or Notation()))
        if self.page == "lessons":
            with suppress(UserError):  # The page says why it cannot be read.
                notation = notation or self.lesson.notation
            STYLE.set(Style(language, notation or Notation()))

    def enter(self, page: str, link: dict[str, str]) -> None:
        """Read the link on arriving at a page. From then on the player writes it."""
        if page == self.page:
            return
        self.notice, self.step, self.download = "", None, None
        self.question = self.upload = None
        self.views.setdefault(page, PAGES[page].settings())
        if self.detour and self.detour[0] == page:
            if self.detour[1] == self.experiment:
                self.experiment = self.detour[2]
            self.detour = None
        first, self.page = not self.page, page
        # Any later link comes from Back or Forward, and its points are older than the session's.
        self.read_link(link, keep_points=not first)
        if "w" not in link:
            self._prepare_proof()
        if first:
            self.undo = Undo()

    def _prepare_proof(self) -> None:
        """Novikoff's proof starts from zero. A start that the visitor has chosen is left alone."""
        proving = self.page == "theory" and self.view.view == "proof"
        if proving and self.experiment.w == Experiment().w:
            self.change(w="zeros")

    def _read_style(self, link: dict[str, str]) -> list[str]:
        notices = []
        for name in (name for name in ("lang", "notation") if name in link):
            try:
                if name == "lang":
                    self.language = among(link[name].lower().partition("-")[0], languages())
                elif (given := read_notation(link[name])) != self.book_notation:
                    self.notation, self.book_notation = given, None
            except UserError as error:
                notices.append(ignored(name, link[name], str(error)))
            del link[name]
        self.use_style()
        return notices

    def read_link(self, fields: dict[str, str], *, keep_points: bool = False) -> None:
        link = {name: text for name, text in fields.items() if not name.startswith(NOT_OURS)}
        own = {name: link.pop(name) for name in self.view.declared() if name in link}
        step, notices = link.pop("step", None), self._read_style(link)
        if step is not None and step.isdecimal() and len(step) < 10:
            self.step = int(step)
        elif step is not None:
            notices.append(ignored("step", step, _("should be a whole number")))
        if hide := link.pop("hide", ""):
            self.hidden, problems = read_hidden(hide)
            notices += [ignored("hide", *problem) for problem in problems.items()]
        if own:
            self.views[self.page], found = self.view.from_link(own)
            notices += found
            self.by_hand = ()
            self.use_style()
        unlinked = link.pop("unlinked", None) and "points" not in link
        self.awaiting = bool(unlinked) and not len(self.experiment.points)
        if link:
            order = link.pop("order", None) if unlinked else None
            experiment, found = Experiment.from_link(link)
            mine = self.experiment.changed(data="points").points
            if len(mine) and experiment.data == "points" and (unlinked or keep_points):
                experiment = keeping.on_table(experiment, mine)
            with suppress(UserError):  # An order of rows could not be checked without the rows.
                experiment = experiment.changed(order=order or experiment.order)
            self.adopt(experiment)
            notices += found
        self.notice = " ".join(notices[:MAX_NOTICES])

    def link(self, *, shared: bool = False, any_page: bool = False) -> str:
        notation = (self.page != "lessons" and self.book_notation) or self.notation
        extras = {"hide": ",".join(self.hidden), "lang": self.language}
        extras["notation"] = notation.link() if notation else ""
        own = {} if any_page else self.view.link()
        own |= {name: text for name, text in extras.items() if text}
        # Such an address carries the playground's experiment, so that a reload does not lose it.
        if PAGES[self.page].own_runs and (shared or self.experiment == Experiment()):
            return query(own)
        if shared:
            return keeping.link(self.experiment, own, with_rows=True, inclusions=self.inclusions)
        return keeping.link(self.experiment, own, with_rows=self.url_has_rows)

    @property
    def url_has_rows(self) -> bool:
        """Whether the address bar may hold the user's rows: they are on show, and not a file's."""
        return self.uses_playground_data and self.experiment.points.origin != "file"

    @property
    def uses_playground_data(self) -> bool:
        """False on a page that displays a run of its own."""
        if self.page == "practice":
            return bool(self.view.view == "check" and self.view.source == "playground")
        return self.page != "lessons"

    def points_at_stake(self, experiment: Experiment) -> int:
        """How many points of the user's own making this experiment would replace."""
        mine, theirs = self.experiment.points, experiment.points
        brings_its_own = experiment.data == "points" or len(theirs)
        return len(mine) if brings_its_own and theirs != mine and mine.origin != "example" else 0

    def offer(self, experiment: Experiment, book: Notation | None = None) -> None:
        """Switch to a new experiment, but ask first if that would replace the user's points."""
        if self.points_at_stake(experiment):
            self.question = experiment, book
        else:
            self.accept(experiment, book)

    def accept(self, experiment: Experiment, book: Notation | None) -> None:
        self.adopt(experiment)
        self.question, self.book_notation = None, book
        if self.page == "lessons":
            self.going_to = "playground"

    @property
    def lesson(self) -> Lesson:
        key = self.view.lesson, STYLE.get().language
        if key not in self.lessons:
            self.lessons = {key: read_lesson(self.view.lesson)}
        return self.lessons[key]

    @property
    def lesson_run(self) -> int:
        return min(int(self.view.run), len(self.lesson.runs) - 1)

    @property
    def shown(self) -> Experiment:
        """The experiment on this page. A lesson has its own, and leaves the playground's alone."""
        if self.page != "lessons":
            return self.experiment
        given = self.lesson.runs[self.lesson_run].experiment
        return given.changed(w=self.by_hand) if self.by_hand else given

    def change(self, **changes: Any) -> None:
        self.replace(self.experiment.changed(**changes))

    def change_view(self, **changes: Any) -> None:
        self.views[self.page] = self.view.changed(**changes)
        if changes.keys() & {"lesson", "run"}:
            self.by_hand = ()
        if "view" in changes:
            self._prepare_proof()

    def adopt(self, experiment: Experiment) -> None:
        """Switch to a whole new experiment. Own points stay unless it brings its own."""
        if experiment.data != "points" and not len(experiment.points):
            points = self.experiment.changed(data=experiment.data).points
            experiment = experiment.changed(points=points, order=experiment.order)
        self.replace(experiment)

    def replace(self, experiment: Experiment, *, edit: bool = False, merge: bool = False) -> None:
        self.undo.record(self.experiment, experiment, edit=edit, merge=merge)
        if not edit and experiment.points != self.experiment.points:
            self.inclusions = NO_INCLUSIONS
        self.experiment = experiment
