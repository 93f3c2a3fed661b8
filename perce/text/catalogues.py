"""The translations: one gettext file for each language, beside this one."""

import gettext
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Catalogue(NamedTuple):
    forms: dict[str, list[str]]
    """By the English message; for one with a count, by its singular."""
    form_for: Callable[[int], int]
    for_player: frozenset[str] = frozenset()


@cache
def languages() -> dict[str, str]:
    """Each one's code, with its own name for itself."""
    found = {"en": "English"}
    for path in sorted(FOLDER.glob("*.po")):
        with path.open(encoding="utf-8") as file:  # The rest is read only if someone wants it.
            name = next(line for line in file if line.startswith('"X-Name: '))
        found[path.stem] = name.removeprefix('"X-Name: ').partition("\\n")[0]
    return found


def nearest_language(tag: str | None) -> str:
    """For a browser's language, such as zh-CN."""
    code = (tag or "").lower().partition("-")[0]
    return code if code in languages() else "en"


@cache
def catalogue(language: str) -> Catalogue:
    if language == "en":
        return Catalogue({}, lambda count: int(count != 1))
    import polib

    file = polib.pofile((FOLDER / f"{language}.po").read_text("utf-8"))
    entries = file.translated_entries()
    rule = file.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; ")
    return Catalogue(
        {e.msgid: [*e.msgstr_plural.values()] or [e.msgstr] for e in entries},
        gettext.c2py(rule),
        frozenset(e.msgid for e in entries if any(".js" in place for place, _ in e.occurrences)),
    )
