"""Check what stands between a lesson's +++ lines. A mistake names its place and the choices."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np

from perce.experiment.experiment import Experiment
from perce.experiment.links import among
from perce.experiment.trial import Trial
from perce.lab.presets import from_query
from perce.lessons.facts import IN_BOOKS
from perce.text import UserError, _

KEYS = ("title", "explain", "neuron", "losses", "notation", "runs", "labels")
RUN_KEYS = ("name", "label", "link", "book")


@dataclass(frozen=True)
class Example:
    name: str
    label: str
    experiment: Experiment
    book: dict[str, Any]
    """Published figures, to be checked off against the run."""

    @cached_property
    def trial(self) -> Trial:
        return self.experiment.trial()


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError("{name}: {reason}", name=place, reason=error) from None


def read_settings(text: str) -> dict[str, Any]:
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            'between the +++ lines, write each setting as name = "value" ({error})', error=error
        ) from None
    check_keys(settings, KEYS)
    return settings


def check_keys(given: dict[str, Any], known: tuple[str, ...]) -> None:
    """Other keys may be the teacher's own notes, so only a near miss is a mistake."""
    for key in given.keys() - known:
        if get_close_matches(key.lower(), known, cutoff=0.75):
            with at(key):
                among(key, known)


def read_runs(runs: object) -> list[Example]:
    if not isinstance(runs, list) or not runs or {*map(type, runs)} != {dict}:
        raise UserError("it needs one or more [[runs]], each with a name, a label and a link")
    found: dict[str, Example] = {}
    for k, run in enumerate(runs, 1):
        with at(_("run {n}", n=k)):
            example = read_run(run)
            if example.name in found:
                raise UserError("another run is already called “{name}”", name=example.name)
        found[example.name] = example
    return list(found.values())


def read_run(run: dict[str, Any]) -> Example:
    check_keys(run, RUN_KEYS)
    for key in RUN_KEYS[:3]:
        if not isinstance(run.get(key), str):
            raise UserError('it needs {key} = "…", in quotes', key=key)
    with at("link"):
        experiment = from_query(checked_link(run["link"]))
    with at("book"):
        book = checked_book(run.get("book", {}))
    return Example(run["name"], run["label"], experiment, book)


def checked_link(link: str) -> str:
    """A field without its = would be passed over, and the lesson would show another run."""
    address_alone = "?" not in link and re.match("/|https?:", link)
    fields = [] if address_alone else re.split("[&#]", link.rpartition("?")[2])
    for field in filter(None, fields):
        if "=" not in field:
            raise UserError(
                "“{field}” has no =. Write a link as data=and&rho=1, with any of {names}",
                field=field[:40],
                names=", ".join(Experiment.declared()),
            )
    return "&".join(fields)


def checked_book(book: object) -> dict[str, Any]:
    if not isinstance(book, dict):
        raise UserError(
            "write it as book.w = [3, 2, -4], with any of {names}", names=", ".join(IN_BOOKS)
        )
    for name, figures in book.items():
        with at(name):
            among(name, IN_BOOKS)
            try:
                np.array(figures, float)
            except ValueError, TypeError:
                raise UserError("should be numbers, in rows of one length") from None
    return book
