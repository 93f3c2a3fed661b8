"""Find every message in the source. `python -m tests.messages zh` updates that catalogue."""

import ast
import json
import re
import sys
from typing import NamedTuple

import polib

from tests.harness import ROOT

WRITERS = {"_": 1, "N_": 1, "UserError": 1, "plural": 2}
"""Each with the number of messages that it takes."""
STRING = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
IN_SCRIPT = re.compile(rf"(?<!\w)(?:N?_\(\s*{STRING}|plural\(\s*{STRING},\s*{STRING})")


class Message(NamedTuple):
    file: str
    texts: tuple[str, ...]


def calls(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in WRITERS:
            yield node


def messages():
    for path in sorted([*ROOT.glob("perce/**/*.py"), *ROOT.glob("perce/player/**/*.js")]):
        file, source = path.relative_to(ROOT).as_posix(), path.read_text("utf-8")
        if path.suffix == ".js":
            for found in IN_SCRIPT.findall(source):
                yield Message(file, tuple(json.loads(f'"{text[1:-1]}"') for text in found if text))
        for call in (
            sorted(calls(ast.parse(source)), key=lambda c: c.lineno) if path.suffix == ".py" else ()
        ):
            given = call.args[: WRITERS[call.func.id]]
            if all(isinstance(text, ast.Constant) for text in given):
                yield Message(file, tuple(text.value for text in given))


def template():
    entries = {}
    for file, (one, *many) in messages():
        entry = entries.setdefault(
            one, polib.POEntry(msgid=one, flags=["python-brace-format"] * ("{" in one))
        )
        if many:
            entry.msgid_plural, entry.msgstr_plural = many[0], {0: ""}
        if (file, "") not in entry.occurrences:
            entry.occurrences.append((file, ""))
    found = polib.POFile()
    found.extend(entries.values())
    return found


if __name__ == "__main__":
    path = ROOT / "perce" / "text" / f"{sys.argv[1]}.po"
    catalogue = polib.pofile(path, wrapwidth=0)
    catalogue.merge(template())
    catalogue[:] = [entry for entry in catalogue if not entry.obsolete]
    catalogue.save()
    print(f"{len(catalogue.untranslated_entries())} of {len(catalogue)} messages need translating.")
