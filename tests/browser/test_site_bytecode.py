"""The site's bytecode is for Pyodide's Python, whichever Python builds the site."""

import os
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from perce.hosts.site.bytecode import compiled
from perce.hosts.site.downloads import PYTHON, archive, files_in
from perce.text import UserError
from tests.prerequisites import require_site_builder

INSPECT_BYTECODE = """async () => {
  const base = new URL("../", document.querySelector("script[type=module]").src);
  const load = (path) => import(new URL(path, base));
  const { unpack } = await load("model/scene.js");
  const { download } = await load("hosts/download.js");
  const { loadPyodide } = await load("pyodide/pyodide.js");
  const { default: createPyodideModule } = await load("pyodide/pyodide.asm.js");
  const indexURL = new URL("pyodide/", base).href;
  const python = await loadPyodide({ indexURL, createPyodideModule });
  const bundle = unpack(await download(new URL("python/first.bin", base)));
  const modules = Object.entries(bundle).filter(([name]) => /[.]pyc?$/.test(name));
  const magic = python.runPython("import importlib.util as u; u.MAGIC_NUMBER").toJs().join();
  return {
    version: python.runPython("import platform; platform.python_version()"),
    names: modules.map(([name]) => name),
    invalid: modules.filter(([, code]) => code.slice(0, 4).join() !== magic).map(([name]) => name),
  };
}"""


@pytest.mark.host("site")
def test_every_module_has_the_magic_number_of_pyodide(visit):
    result = visit(live=False).page.evaluate(INSPECT_BYTECODE)
    assert result["version"].startswith(f"{PYTHON}.")
    assert {"perce/hosts/site/worker.pyc", "numpy/__init__.pyc"} <= set(result["names"])
    assert result["invalid"] == []


def test_the_build_rejects_syntax_that_pyodide_lacks(tmp_path):
    require_site_builder()
    cache_directory = Path(os.environ.get("PERCE_CACHE") or user_cache_path("perce"))
    cache_directory.mkdir(parents=True, exist_ok=True)
    pyodide = files_in(archive("pyodide", cache_directory, print))
    sources = {"perce/example.py": b"lazy import json\n"}
    with pytest.raises(UserError, match=r"perce/example\.py.*SyntaxError"):
        compiled("perce", sources, pyodide, tmp_path, print)
