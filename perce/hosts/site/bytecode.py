"""Compile Python for the browser beforehand, which halves the time that the site takes to start."""

import hashlib
import io
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from perce.hosts.site.downloads import files_in, find_node_command, run
from perce.text import _

SCRIPT = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync("sources.zip")), "zip", { extractDir: "/code" });
const errors = python.runPython(`
import pathlib, py_compile, zipfile
errors = []
with zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for path in sorted(pathlib.Path("/code").rglob("*.py")):
        name = str(path.relative_to("/code"))
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        try:
            made = py_compile.compile(path, "/one.pyc", name, True, 2, unchecked)
        except py_compile.PyCompileError as error:
            errors.append(f"{name}: {error.exc_type_name}: {error.exc_value}")
        else:
            compiled.write(made, name + "c")
"; ".join(errors)
`);
if (errors) {
  console.error(errors);
  process.exit(1);
}
writeFileSync("compiled.zip", python.FS.readFile("/compiled.zip"));
"""


def zipped(files: Mapping[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    """The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], compression)
    return content.getvalue()


def compiled(
    what: str,
    files: Mapping[str, bytes],
    pyodide: Mapping[str, bytes],
    cache: Path,
    tell: Callable[[str], None],
) -> dict[str, bytes]:
    """The files, with each .py as a .pyc. Only Pyodide itself can write those, here under Node."""
    sources = zipped({name: content for name, content in files.items() if name.endswith(".py")})
    key = hashlib.sha256(sources + pyodide["package.json"] + SCRIPT.encode()).hexdigest()[:16]
    path = cache / f"{what}-{key}.zip"
    if not zipfile.is_zipfile(path):
        tell(doing := _("Compiling {what} for the browser", what=what))
        with tempfile.TemporaryDirectory(dir=cache) as name:
            folder = Path(name)
            given = {**pyodide, "sources.zip": sources, "compile.mjs": SCRIPT.encode()}
            for file, content in given.items():
                (folder / file).write_bytes(content)
            run([*find_node_command("node"), "compile.mjs"], folder, doing)
            (folder / "compiled.zip").replace(path)
    return {name: data for name, data in files.items() if not name.endswith(".py")} | files_in(path)
