"""How sentences for users are written: whole, with named values, so that each can be translated.

The language and the notation are those of the visitor being served: see style.py.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from perce.text.catalogues import catalogue
from perce.text.style import REWRITES, STYLE, Rewrites, Style

STOPS = ".。"


def N_(message: str) -> str:
    """Mark a message in a table that all visitors share. Whoever shows it calls `translated`."""
    return message


def rewrites(style: Style) -> Rewrites:
    found = [pair for word in style.notation for pair in REWRITES.get(word, ())]
    if style.notation.bias == "threshold":
        words = (N_("bias"), N_("threshold"))
        old, new = (catalogue(style.language).forms.get(word, [word])[0] for word in words)
        found += [(rf"(?<!\{{){old}", new), (old.title(), new.title())]
    return tuple(found)


@lru_cache(4096)
def rewritten(text: str, style: Style) -> str:
    for pattern, replacement in rewrites(style):
        text = re.sub(pattern, replacement, text)
    return text


def translated(message: str) -> str:
    """A marked message or a formula, as this visitor reads it. Never for the user's own text."""
    style = STYLE.get()
    return rewritten(catalogue(style.language).forms.get(message, [message])[0], style)


def all_translated[Key](messages: Mapping[Key, str]) -> dict[Key, str]:
    return {key: translated(message) for key, message in messages.items()}


def _(message: str, /, **values: object) -> str:
    """A whole sentence or label, with its `{name}` values filled in."""
    return translated(message).format(**values)


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """The form of a sentence that fits `{count}`."""
    style = STYLE.get()
    forms, form_for, _for_player = catalogue(style.language)
    form = forms[one][form_for(int(count))] if one in forms else one if count == 1 else many
    return rewritten(form, style).format(count=f"{count:,}", **values)


def as_sentence(reason: object) -> str:
    text = str(reason).rstrip(STOPS)
    return _("{reason}.", reason=text[:1].upper() + text[1:])


class UserError(ValueError):
    """Bad input, with its cause in words for the user. Any other exception is a fault of ours."""

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(_(message, **values) if values else translated(message))
