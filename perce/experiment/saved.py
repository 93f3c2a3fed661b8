"""An experiment as a JSON file that carries its data. docs/exports.md gives the format."""

import json
import re
import textwrap
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from perce.data.dataset import ALL, Dataset
from perce.data.limits import MAX_BYTES, check_bytes
from perce.experiment.bounded_json import parse_json
from perce.experiment.choosing import CHOICE, UNCHOSEN
from perce.experiment.experiment import Experiment
from perce.experiment.links import as_text
from perce.experiment.points import NAMING, NO_POINTS, from_points, from_rows
from perce.experiment.sharing import NO_INCLUSIONS, Inclusions
from perce.text import UserError

FORMAT = 3
APP = "perce"
MAX_SETTINGS_CHARACTERS = 1_000_000
JSON_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*("[^"]*"\s*:|\}\s*$)|\[\s*\{)')


def save(experiment: Experiment, inclusions: Inclusions = NO_INCLUSIONS) -> bytes:
    """Serialise the settings, the data that the run uses, and `inclusions`."""
    settings = {name: value for name, value in experiment.values().items() if name != "points"}
    data = stored(experiment.get_shared_table(inclusions))
    document = {"app": APP, "format": FORMAT, "settings": settings, "data": data}
    content = json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()
    if len(content) > MAX_BYTES:
        raise UserError(
            "The saved experiment would be over {mb} MB, too large to open again; "
            "include fewer columns or rows.",
            mb=MAX_BYTES >> 20,
        )
    return content


def stored(table: Dataset) -> dict[str, Any]:
    rows = np.column_stack([table.X, table.labels])
    if (np.abs(rows) < 2**31).all() and (rows % 1 == 0).all():  # Pixels, at half the size.
        rows = rows.astype(np.int32)
    else:
        rows = np.column_stack([np.where(np.isnan(table.X), np.array(None), table.X), table.labels])
    names = {"features": table.features, "classes": table.classes, "opening": table.opening}
    return names | {"rows": rows.tolist()}


def is_saved(content: bytes) -> bool:
    """Whether a file begins like JSON rather than like a table."""
    return bool(JSON_OPENING.match(content[:1000]))


def load(content: bytes) -> Experiment:
    """The experiment in a file, or a UserError of one line."""
    check_bytes(len(content))
    found = parse_json(content)
    if not isinstance(found, dict) or found.get("app") != APP:
        raise UserError("The file is JSON, but not an experiment saved by perce.")
    version = found.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            "The file has the newer format {version}, and this perce reads up to format {known}; "
            "upgrade perce-lab.",
            version=version,
            known=FORMAT,
        )
    try:
        return restored(found)
    except RecursionError:
        raise UserError("The file is not valid JSON; it may be damaged or cut short.") from None
    except UserError as error:
        reason = textwrap.shorten(str(error), 200, placeholder="…")
        raise UserError("The saved experiment is damaged: {reason}.", reason=reason) from None


def restored(found: dict[str, Any]) -> Experiment:
    if found.get("format") not in range(1, FORMAT + 1):
        raise UserError("it has no format number")
    settings = section(found, "settings")
    if len(str(settings)) > MAX_SETTINGS_CHARACTERS:
        raise UserError("its settings are over {most:,} characters", most=MAX_SETTINGS_CHARACTERS)
    data = table_in(found, "data")
    if settings.get("data") == "points" and found["format"] > 1:
        return Experiment.checked(settings | {"points": data})
    whole = UNCHOSEN | {"features": ALL, "classes": ALL, "data": "points", "points": data}
    experiment = Experiment.checked(settings | whole)
    own = table_in(found, "own_points") if "own_points" in found else NO_POINTS
    # The stored rows stand in for a named set that has changed or gone since.
    with suppress(UserError):
        named = Experiment.checked(settings | {"points": own})
        same = replace(named.chosen, features=data.features, classes=data.classes) == data
        if named.data != "points" and same:
            return named
    return experiment


def section(found: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(part := found.get(name), dict):
        raise UserError("it has no “{name}” section", name=name)
    return part


def table_in(found: dict[str, Any], name: str) -> Dataset:
    part = section(found, name)
    names, opening = part.get("names"), part.get("opening")
    if found["format"] == 1:
        return from_points(part.get("rows"), names if isinstance(names, list) else [])
    table = from_rows(part.get("rows"), part.get("features"), part.get("classes"))
    if found["format"] == 2 and isinstance(opening, list):
        opening = dict(zip(NAMING, opening, strict=False))
    choice = opening.items() if isinstance(opening, dict) else ()
    texts = {k: as_text(tuple(v) if isinstance(v, list) else v) for k, v in choice if k in CHOICE}
    return replace(table, opening=texts)
