"""`perce site`: the whole app as files that any static host can serve."""

import glob
import gzip
import hashlib
import html
import json
import re
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from importlib.resources import files as package_files
from pathlib import Path

from perce.data.builtin import MEASURED
from perce.experiment.experiment import SOURCES
from perce.hosts.site import course, folder
from perce.hosts.site.bytecode import compiled, zipped
from perce.hosts.site.downloads import PINS, archive, files_in
from perce.hosts.site.recordings import Recorded, record, usual_links
from perce.lessons import shelf
from perce.session.pages import PAGES
from perce.text import UserError, _
from perce.text.catalogues import languages
from perce.views.assets import PLAYER, PLOTLY, SHELL_STYLE, STYLE, assets, imported_by
from perce.views.packing import pack

Files = dict[str, bytes]
PACKAGE = PLAYER.parent
UNUSED = re.compile(
    r"(_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|pdb|pydoc|doctest)\b|.*\.dist-info/"
    r"|numpy/(f2py|fft|testing|polynomial|distutils|_pyinstaller|.*(tests?/|_tests\.|include/))"
    r"|.*\.(pyi|pxd|pyx|h|c|a|yaml|typed)$|perce/(cli|estimator|hosts/(streamlit|notebook))"
)
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>perce</title>
<link rel="icon" href="{base}icon.svg">
<link rel="preload" href="{base}font.woff2" as="font" crossorigin>
<link rel="stylesheet" href="{base}site.css">
<script type="application/json" id="site">{facts}</script>
<script defer src="{base}{plotly}"></script>
{preloads}
<script type="module" src="{base}hosts/site.js"></script>
</head>
<body><noscript>{no_script}</noscript></body>
</html>
"""
FONT = b'@font-face { font-family: "Source Sans"; font-weight: 200 900; src: url(font.woff2); }\n'


def build(
    into: Path,
    cache: Path,
    tell: Callable[[str], None],
    lessons: Sequence[Path] = (),
    tables: Sequence[Path] = (),
    opening: str = "",
) -> None:
    """Nothing is written to `into` until everything else has gone well."""
    if blocking := next((path for path in into.parents if path.is_file()), None):
        raise UserError("{path} is a file, so no folder can be made in it.", path=blocking)
    for path in tables:
        course.add_table(path)
    for path in lessons:
        shelf.add_folder(path)
    first_page, first_query = course.page_and_query(opening)

    tell(_("Recording the first screens"))
    files: Files = {}
    recorded: dict[str, list[Recorded]] = {page: [] for page in PAGES}
    links = [(page, link) for page in PAGES for link in usual_links(page)]
    for k, (page, link) in enumerate(dict.fromkeys([(first_page, first_query), *links])):
        for language in languages():
            entry, content = copy_context().run(record, page, link, f"{k}.bin", language)
            files[f"screens/{language}/{k}.bin"] = squeezed(content)
        recorded[page].append(entry)

    cache.mkdir(parents=True, exist_ok=True)
    fetched = {name: files_in(archive(name, cache, tell)) for name in PINS}
    files |= scripts(fetched)
    files |= python(fetched, files[PLOTLY], cache, tell)

    # The folder's name changes with its files, so that no browser mixes two builds.
    base = f"perce-{hashlib.sha256(zipped(files)).hexdigest()[:10]}/"
    site = {base + name: content for name, content in files.items()} | {".nojekyll": b""}
    for page in PAGES:
        up, inside = ("./", "") if page == "playground" else ("../", f"{page}/")
        facts: dict[str, object] = {"page": page, "recorded": recorded[page]}
        facts["languages"] = list(languages())
        if opening and page == "playground":
            facts["opening"] = first_page, first_query
        site[f"{inside}index.html"] = index_page(up + base, facts)
    tell(_("Writing {folder}", folder=into))
    folder.write(into, site)


def squeezed(content: bytes) -> bytes:
    """Compressed here, since many hosts compress only text."""
    return gzip.compress(content, mtime=0)


def index_page(base: str, facts: Mapping[str, object]) -> bytes:
    modules = imported_by("hosts/site.js")
    return PAGE.format(
        base=base,
        plotly=PLOTLY,
        facts=json.dumps(facts).replace("<", "\\u003c"),
        preloads="\n".join(f'<link rel="modulepreload" href="{base}{name}">' for name in modules),
        no_script=html.escape(_("perce needs JavaScript.")),
    ).encode()


def scripts(fetched: Mapping[str, Files]) -> Files:
    """Modules end in .js, since older servers do not know .mjs."""
    pyodide, highs = fetched["pyodide"], fetched["highs"]
    fonts = Path(str(package_files("streamlit"))).rglob("SourceSansVF-Upright*.woff2")
    licences = [
        f"{name} {PINS[name].version}: {path}\n\n".encode() + content
        for name, package in fetched.items()
        for path, content in package.items()
        if re.search(r"(?i)(^|/)licen[cs]e[^/]*$", path)
    ]
    own = [*imported_by("hosts/site.js"), *imported_by("hosts/worker.js"), "icon.svg", "logo.svg"]
    own += [f"text/{code}.js" for code in languages()]
    return {name: assets()[name] for name in own} | {
        "site.css": FONT + assets()[STYLE] + assets()[SHELL_STYLE],
        "font.woff2": next(fonts).read_bytes(),
        PLOTLY: fetched["plotly.js-cartesian-dist-min"]["plotly-cartesian.min.js"],
        "solver/highs.js": highs["build/highs.mjs"],
        "solver/highs.wasm": highs["build/highs.wasm"],
        "pyodide/pyodide.js": pyodide["pyodide.mjs"],
        "pyodide/pyodide.asm.js": pyodide["pyodide.asm.mjs"],
        "pyodide/pyodide.asm.wasm": pyodide["pyodide.asm.wasm"],
        "licences.txt": b"\n\n\n".join(
            [Path(__file__).with_name("credits.txt").read_bytes(), *licences]
        ),
    }


def python(
    fetched: Mapping[str, Files], plotly: bytes, cache: Path, tell: Callable[[str], None]
) -> Files:
    """What starts at once, and what the worker's catalogue lets it download on first use."""
    pyodide = fetched["pyodide"]

    def ready(what: str, given: Files) -> Files:
        used = {name: content for name, content in given.items() if not UNUSED.match(name)}
        return compiled(what, used, pyodide, cache, tell)

    def bundle(given: Files) -> bytes:
        return squeezed(pack({name: memoryview(given[name]) for name in sorted(given)}))

    with tempfile.TemporaryDirectory() as name:
        (path := Path(name, "library.zip")).write_bytes(pyodide["python_stdlib.zip"])
        library = ready("Python", files_in(path))
    ours = {
        f"perce/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in [
            *PACKAGE.rglob("*.py"),
            *PACKAGE.glob("text/*.po"),
            PACKAGE / "data" / "iris.csv",
        ]
        if "_app" not in path.relative_to(PACKAGE).parts
    }
    for path in shelf.files().values():
        # worker.py names the second folder as a teacher's.
        into = "perce/lessons" if path.parent == shelf.OURS else "course"
        for version in [path, *path.parent.glob(f"*/{glob.escape(path.name)}")]:
            ours[f"{into}/{version.relative_to(path.parent).as_posix()}"] = version.read_bytes()
    # The offline player that Share writes holds both Plotly and our own scripts.
    player = {
        f"perce/player/{path.relative_to(PLAYER).as_posix()}": path.read_bytes()
        for path in PLAYER.rglob("*.*")
    }
    modules = {
        "chardet": ready("chardet", fetched["chardet"]),
        "polib": ready("polib", fetched["polib"]),
        "markdown_it": ready("Markdown", fetched["markdown-it-py"] | fetched["mdurl"]),
        "python_calamine": fetched["python-calamine"],
        "plotly": {"plotly/__init__.py": b"\n", f"plotly/package_data/{PLOTLY}": plotly} | player,
    }
    tables = {name: load() for name, load in MEASURED.items() if name != "iris"}
    catalogue = {"modules": [*modules], "tables": {name: SOURCES[name] for name in tables}}
    first = ready("NumPy", fetched["numpy"]) | ready("perce", ours)
    return {
        "pyodide/python_stdlib.zip": zipped(library, zipfile.ZIP_DEFLATED),
        "pyodide/pyodide-lock.json": json.dumps(
            json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
        ).encode(),
        "python/first.bin": bundle(first),
        "python/catalogue.json": json.dumps(catalogue).encode(),
        **{f"python/{name}.bin": bundle(given) for name, given in modules.items()},
        **{
            f"tables/{name}.bin": squeezed(
                json.dumps(vars(table), default=lambda array: array.tolist()).encode()
            )
            for name, table in tables.items()
        },
    }
