"""Read a lesson, and fill its text with numbers from its runs."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from perce.experiment.links import Linked, among, flag, number, read_notation, setting
from perce.lessons import shelf
from perce.lessons.facts import FACTS, checked
from perce.lessons.settings import Example, at, read_runs, read_settings
from perce.text import N_, UserError, _, rewritten
from perce.text.style import STYLE, Notation, Style

PARTS = re.compile(
    r"\s*\+\+\+(.*?)\+\+\+(.*?)^## Predict[ \t]*$(.*?)^## Reveal[ \t]*$(.*)", re.S | re.M
)
PLACEHOLDER = re.compile(r"\{\{\s*([\w-]*|[^{}\n]+?(?=\.))(?:\.([\w-]*))?\s*\}\}")


class Words(NamedTuple):
    """In Markdown."""

    text: str
    question: str
    answer: str


@dataclass(frozen=True)
class Lesson:
    title: str
    runs: list[Example]
    side: Literal["curve", "explain", "neuron"]
    """What stands beside the plot."""
    losses: bool
    notation: Notation | None
    parts: re.Match[str]
    ours: bool = False
    """Only our own text is rewritten into the visitor's notation. A teacher's is in theirs."""
    filled: dict[Style, Words] = field(default_factory=dict, init=False)

    @property
    def words(self) -> Words:
        if (style := STYLE.get()) not in self.filled:
            self.filled[style] = Words(*(self._fill(part).strip() for part in (2, 3, 4)))
        return self.filled[style]

    def written(self, text: str) -> str:
        return rewritten(text, STYLE.get()) if self.ours else text

    def _fill(self, part: int) -> str:
        runs, text = {run.name: run for run in self.runs}, self.written(self.parts[part])
        first_line = self.parts.string.count("\n", 0, self.parts.start(part)) + 1

        def fact(found: re.Match[str]) -> str:
            line = first_line + text.count("\n", 0, found.start())
            with at(_("line {n}, {placeholder}", n=line, placeholder=found[0])):
                with at(_("the run")):
                    example = runs[among(found[1], runs)]
                if found[2] == "book":
                    return checked(example.trial, example.book)
                if found[2] not in FACTS:
                    names = ", ".join([*FACTS, "book"])
                    raise UserError("the fact should be one of {names}", names=names)
                return FACTS[found[2]](example.trial)

        return PLACEHOLDER.sub(fact, text)


def split(source: str) -> tuple[re.Match[str], dict[str, Any]]:
    if not (parts := PARTS.fullmatch(source)):
        raise UserError("it needs settings between +++ lines, then ## Predict, then ## Reveal")
    return parts, read_settings(parts[1])


def parse(source: str) -> Lesson:
    parts, settings = split(source)
    side: Any = next((name for name in ("neuron", "explain") if settings.get(name)), "curve")
    with at("notation"):
        notation = read_notation(settings.get("notation", ""))
    title, runs = str(settings.get("title", "")), read_runs(settings.get("runs"))
    return Lesson(title, runs, side, bool(settings.get("losses")), notation, parts)


def in_translation(lesson: Lesson, source: str) -> Lesson:
    """A translation has only words: the title, `labels` by the name of each run, and the text."""
    parts, settings = split(source)
    labels = settings.get("labels", {})
    if not isinstance(labels, dict):
        raise UserError('write each label as labels.name = "…"')
    runs = [replace(run, label=str(labels.get(run.name, run.label))) for run in lesson.runs]
    return replace(lesson, title=str(settings.get("title", "")), runs=runs, parts=parts)


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("save it with the encoding UTF-8") from None


def read_lesson(name: str) -> Lesson:
    """In the visitor's language, if it has been translated."""
    files = shelf.files()
    path = reading = files[name]
    try:
        if (first := files[shelf.name_of(path)]) != path:
            raise UserError("{file} has the same name; rename this file", file=first.name)
        lesson = replace(parse(text_of(path)), ours=path.parent == shelf.OURS)
        if (reading := shelf.translation_of(path)) != path:
            lesson = in_translation(lesson, text_of(reading))
        _checked = lesson.words
    except UserError as error:
        file = reading.relative_to(path.parent).as_posix()
        raise UserError(
            "The lesson {name} cannot be read: {error}", name=file, error=error
        ) from None
    return lesson


def numbered_titles(place: Any) -> dict[str, str]:
    return {name: f"{k}. {title}" for k, (name, title) in enumerate(shelf.titles().items(), 1)}


@dataclass(frozen=True)
class Place(Linked):
    """The lessons page's link."""

    lesson: str = setting(
        *("", N_("Lesson")),
        lambda name, place: among(name, shelf.files()) if name else next(iter(shelf.files())),
        kind="select",
        options=numbered_titles,
    )
    run: int = number(0, N_("Run"), 0, 1000)
    reveal: bool = flag(N_("Reveal"))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "reveal", self.reveal or self.run > 0)
