"""Declare a setting once: its check, its link field, its control and whether it applies."""

import csv
import dataclasses
import io
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self
from urllib.parse import urlencode

from perce.data.reading.cells import spell
from perce.text import UserError, _, all_translated
from perce.text.style import CHOICES, Notation

Options = Mapping[Any, str]
"""Each value, with its label."""


@dataclass(frozen=True)
class Setting:
    label: str
    read: Callable[[Any, Any], Any]
    """Takes a value or its text, and the settings before this one. Raises UserError."""
    kind: str = "text"
    """The kind of control that shows it."""
    options: Callable[[Any], Options] = lambda settings: {}
    step: float = 1
    applies: Callable[[Any], bool] = lambda settings: True
    """Whether it has any effect. One that has none is not shown."""


def setting(default: Any, label: str, read: Callable[[Any, Any], Any], **more: Any) -> Any:
    declared = {"setting": Setting(label, read, **more)}
    return dataclasses.field(default_factory=lambda: default, metadata=declared)


def choice(default: str, label: str, options: Options, **more: Any) -> Any:
    shown = {"kind": "select", "options": lambda settings: all_translated(options)} | more
    return setting(default, label, lambda value, settings: among(value, options), **shown)


def number(default: float, label: str, low: float, high: float, **more: Any) -> Any:
    """A whole number, if the default is an int."""

    def read(value: Any, settings: Any) -> float:
        return between(value, low, high, whole=isinstance(default, int))

    return setting(default, label, read, **{"kind": "number"} | more)


def flag(label: str, default: bool = False, **more: Any) -> Any:
    def read(value: Any, settings: Any) -> bool:
        word = str(value).lower()
        return word in ("true", "yes", "on") or (
            word not in ("false", "no", "off") and among(word, ("0", "1")) == "1"
        )

    return setting(default, label, read, kind="toggle", **more)


def some_of(label: str, options: Options, **more: Any) -> Any:
    """Any number of the options, kept in their order."""

    def read(names: Any, settings: Any) -> tuple[str, ...]:
        chosen = {among(name, options) for name in words(names)}
        return tuple(name for name in options if name in chosen)

    shown = {"kind": "pills", "options": lambda settings: all_translated(options)}
    return setting((), label, read, **shown | more)


def among(value: Any, options: Any) -> str:
    if not isinstance(value, str) or value not in options:
        shown = list(options)
        names = ", ".join(shown[:12]) + (", …" if len(shown) > 12 else "")
        raise UserError("should be one of {names}", names=names)
    return value


def between(value: Any, low: float, high: float, whole: bool = False) -> float:
    try:
        found = float(value.replace("−", "-") if isinstance(value, str) else value)
    except TypeError, ValueError, OverflowError:
        found = math.nan
    if low <= found <= high and (found.is_integer() or not whole):
        return int(found) if whole else found
    if whole:
        raise UserError("should be a whole number from {low:,} to {high:,}", low=low, high=high)
    raise UserError("should be a number from {low:g} to {high:g}", low=low, high=high)


def words(value: Any) -> list[Any]:
    """The items of `1,1,0`, or as people type it: `(1, 1, −3)`."""
    if isinstance(value, str):
        return value.strip("()[] ").replace(",", " ").replace(";", " ").split()
    return list(value) if isinstance(value, list | tuple) else [value]


def read_notation(value: Any) -> Notation | None:
    """`eta,first,01`, or any part of that."""
    found, known = Notation(), [word for part in CHOICES.values() for word in part]
    for word in words(value):
        found = found.changed(among(word, known))
    return found if words(value) else None


def names_in(value: Any) -> tuple[Any, ...]:
    """The items of `a,b c,"d,e"`. Names may hold spaces, so only commas separate them."""
    if isinstance(value, str):
        return tuple(next(csv.reader([value.replace("\r", " ").replace("\n", " ")[:100_000]])))
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def as_text(value: object) -> str:
    if isinstance(value, tuple):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(as_text, value))
        return line.getvalue()
    if isinstance(value, bool):
        return str(int(value))
    return spell(value) if isinstance(value, float) else str(value)


def query(fields: Mapping[str, str]) -> str:
    return urlencode(fields, safe=",:")


class BadSetting(UserError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__("{name}: {reason}", name=name, reason=reason)
        self.name, self.reason = name, reason


def ignored(name: str, given: object, reason: str) -> str:
    text = given if isinstance(given, str) else ""
    field = f"{name[:30]}={text[:30]}{'…' if len(text) > 30 else ''}"
    return _("Ignored {field} in the link: {reason}.", field=field, reason=reason)


@dataclass(frozen=True)
class Linked:
    """Settings that live in a link. Each is checked, in order, whenever they are made."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            try:
                object.__setattr__(self, name, declared.read(getattr(self, name), self))
            except UserError as error:
                raise BadSetting(name, str(error)) from None

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        return {field.name: field.metadata["setting"] for field in dataclasses.fields(cls)}

    @classmethod
    def checked(cls, fields: Mapping[str, Any]) -> Self:
        settings = cls(**{name: fields[name] for name in fields.keys() & cls.declared()})
        for name in fields:
            if name not in cls.declared():
                raise BadSetting(name, _("there is no such setting"))
        return settings

    @classmethod
    def from_link(cls, link: Mapping[str, Any]) -> tuple[Self, list[str]]:
        """A bad field gets a notice and its default, and the rest stand."""
        fields = dict(link)
        notices: list[str] = []
        while True:
            try:
                return cls.checked(fields), notices
            except BadSetting as error:
                notices.append(ignored(error.name, fields.pop(error.name), error.reason))

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    def changed(self, **changes: Any) -> Self:
        return self.checked(self.values() | changes)

    def uses(self, name: str) -> bool:
        return self.declared()[name].applies(self)

    def link(self) -> dict[str, str]:
        """Every setting, defaults too, so that a link means the same if a default changes."""
        return {name: as_text(value) for name, value in self.values().items()}
