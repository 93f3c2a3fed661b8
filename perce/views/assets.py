"""The files that the browser needs."""

import json
import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from perce.text.catalogues import catalogue, languages
from perce.views.palette import DARK, LIGHT

PLAYER = Path(__file__).parents[1] / "player"
PLOTLY, STYLE, SHELL_STYLE = "plotly.min.js", "player.css", "shell.css"
IMPORT = re.compile(r'(?<=from ")\.[^"]*')
NAMED_IMPORT = re.compile(r'(?m)^import (\{[^}]*\}) from "([^"]*)";')
EXPORT = re.compile(r"(?m)^export (?:async )?\w+\*? (\w+)")


@cache
def assets() -> dict[str, bytes]:
    """By name. Plotly is the installed package's copy, so that nothing comes from the internet."""
    return (
        {
            PLOTLY: (files("plotly") / "package_data" / PLOTLY).read_bytes(),
            STYLE: b"".join(path.read_bytes() for path in sorted(PLAYER.glob("style/*.css"))),
            SHELL_STYLE: palette_style()
            + b"".join(map(Path.read_bytes, sorted(PLAYER.glob("shell/*.css")))),
        }
        | {f"text/{code}.js": messages_module(code) for code in languages()}
        | {
            path.relative_to(PLAYER).as_posix(): path.read_bytes()
            for path in sorted([*PLAYER.rglob("*.js"), *PLAYER.glob("*.svg")])
        }
    )


def messages_module(language: str) -> bytes:
    """The player's share of a catalogue. Every language's plural rule repeats after 200."""
    forms, form_for, for_player = catalogue(language)
    found = {
        "forms": {message: forms[message] for message in sorted(for_player)},
        "formFor": [form_for(count) for count in range(200)],
    }
    return f"export default {json.dumps(found, ensure_ascii=False)};".encode()


def palette_style() -> bytes:
    colours = "".join(f"--{name}: light-dark({LIGHT[name]}, {DARK[name]});" for name in LIGHT)
    return f":root {{{colours}}}\n".encode()


def resolved(module: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(module), path))


def needs(module: str) -> list[str]:
    return [resolved(module, path) for path in IMPORT.findall(assets()[module].decode())]


def imported_by(entry: str) -> list[str]:
    """That module, and all that it needs."""
    found = [entry]
    for module in found:
        found += [name for name in dict.fromkeys(needs(module)) if name not in found]
    return found


def joined(entry: str) -> bytes:
    """That module and all that it needs as one, whose default export holds the entry's exports.

    A browser takes over a second to fetch them one by one. Each becomes a function that is called
    at once, so they may use only `import { … }` and named exports, and no cycles.
    """

    def as_function(module: str) -> str:
        source = assets()[module].decode()
        body = NAMED_IMPORT.sub(
            lambda found: f'const {found[1]} = modules["{resolved(module, found[2])}"];', source
        )
        body, names = re.sub("(?m)^export ", "", body), ", ".join(EXPORT.findall(source))
        return f'modules["{module}"] = (() => {{\n{body}\nreturn {{ {names} }};\n}})();'

    order = TopologicalSorter({name: needs(name) for name in imported_by(entry)}).static_order()
    parts = "const modules = {};", *map(as_function, order), f'export default modules["{entry}"];'
    return "\n".join(parts).encode()
