"""Where the lessons are: ours, and a teacher's own."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

from perce.text import UserError
from perce.text.style import STYLE

OURS = Path(__file__).parent
VARIABLE = "PERCE_LESSONS"
"""It lists a teacher's folders, as PATH does."""
NO_LESSON = re.compile(r"\.|readme\b", re.I)
"""A Mac leaves ._ files on other disks."""
SETTINGS = re.compile(r"\s*\+\+\+(.*?)\+\+\+", re.S)


def add_folder(folder: Path) -> None:
    if not any(folder.glob("*.md")):
        raise UserError("{folder} holds no lesson files (.md).", folder=folder)
    known = os.environ.get(VARIABLE, "")
    os.environ[VARIABLE] = os.pathsep.join(filter(None, [known, str(folder.resolve())]))


def name_of(path: Path) -> str:
    """`03-li-hang.md` is `li-hang`, so that links outlive a change of order."""
    return re.sub(r"^\d+-", "", path.stem)


def files() -> dict[str, Path]:
    """By name, in the order of the files. One whose name is taken is listed under another."""
    found: dict[str, Path] = {}
    folders = [OURS, *map(Path, filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))]
    for path in (path for folder in dict.fromkeys(folders) for path in sorted(folder.glob("*.md"))):
        name = name_of(path)
        while name in found:
            name += "-2"
        if not NO_LESSON.match(path.name):
            found[name] = path
    return dict(sorted(found.items(), key=lambda entry: entry[1].name))


def translation_of(path: Path) -> Path:
    """In the visitor's language: the same name, in a folder beside it. Or else itself."""
    other = path.parent / STYLE.get().language / path.name
    return other if other.is_file() else path


def titles() -> dict[str, str]:
    """One broken lesson must not take the list with it."""
    found = {}
    for name, path in files().items():
        found[name] = name
        with suppress(ValueError, KeyError, OSError):
            if settings := SETTINGS.match(translation_of(path).read_text("utf-8-sig")):
                found[name] = str(tomllib.loads(settings[1])["title"])
    return found
