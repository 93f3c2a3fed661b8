"""Controls as plain values, which any host can draw. Using one sends its message."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from perce.experiment.links import Linked, Options, as_text
from perce.session.explanations import explanation
from perce.text import translated


@dataclass(frozen=True)
class Control:
    kind: str
    """With a value: select, tabs, pills, multi, slider, number, text, toggle, menu, file, paste.
    Without: button, link, note, text_line, success, warning, error, table, markdown,
    question. Around others: group, row, line, popover, more."""
    label: str = ""
    sends: tuple[Any, ...] = ()
    """The message's action and first arguments. The control's new value is the last one."""
    value: Any = None
    options: Options = field(default_factory=dict)
    step: float = 1
    help: str | None = None
    labelled: bool = True
    enabled: bool = True
    width: float = 1
    """Its share of a row."""
    parts: Callable[[], Sequence[Control | None]] = tuple
    """What it holds."""
    slow: bool = False
    """Whether its parts should be worked out only while it is open."""


Controls = list[Control | None]


def around(kind: str, *parts: Control | None) -> Control:
    """A group keeps its place when it is empty, so that the controls after it are not remade."""
    return Control(kind, parts=lambda: parts)


def declared(settings: Linked, name: str, to: tuple[Any, ...], **own: Any) -> Control | None:
    """A setting's control, as it was declared; None if the setting has no effect."""
    setting, value = settings.declared()[name], getattr(settings, name)
    if not settings.uses(name):
        return None
    usual: dict[str, Any] = {
        **{
            "kind": setting.kind,
            "label": translated(setting.label),
            "sends": (*to, name),
            "step": setting.step,
        },
        "value": re.sub(", ?", ", ", as_text(value)) if setting.kind == "text" else value,
        "options": setting.options(settings),
        "help": explanation(name),
    }
    return Control(**usual | own)
