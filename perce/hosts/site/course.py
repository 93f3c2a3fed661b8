"""A teacher's own part of the site: lessons, tables and the opening link."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from perce.data.dataset import Dataset
from perce.data.limits import check_bytes
from perce.experiment.experiment import SOURCES, Experiment, add_source
from perce.session.pages import PAGES
from perce.session.upload import Upload
from perce.text import UserError


def add_table(path: Path) -> None:
    """As the dialog would open it. `My penguins.csv` becomes `data=my_penguins`."""
    name = re.sub(r"\W+", "_", path.stem.lower())
    try:
        if name in SOURCES:
            raise UserError("there is already a set called {name}; rename the file.", name=name)
        check_bytes(path.stat().st_size)
        table = opened(Upload.of(path.read_bytes()))
    except UserError as error:
        raise UserError("{path}: {error}", path=path, error=error) from None
    title = path.stem.replace("_", " ")
    add_source(name, title[0].upper() + title[1:], lambda: table)


def opened(upload: Upload) -> Dataset:
    if upload.problem:
        raise UserError("{reason}", reason=upload.problem)
    experiment = upload.experiment(Experiment())
    if experiment.data != "points":
        raise UserError("this experiment has no table of its own.")
    return replace(experiment.changed(data="iris").points, origin="example")


def page_and_query(link: str) -> tuple[str, str]:
    """Of a whole address, of `rates/?view=sweep`, or of the fields alone."""
    parts = urlsplit(link if "?" in link or "=" not in link else f"?{link}")
    page = parts.path.rstrip("/").rpartition("/")[2]
    if page and page not in PAGES and not parts.netloc:
        raise UserError(
            "The opening link names no page; choose from {names}.", names=", ".join(PAGES)
        )
    query = parts.query + (f"#{parts.fragment}" if parts.fragment else "")
    return page if page in PAGES else "playground", query
