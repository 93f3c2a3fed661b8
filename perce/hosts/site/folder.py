"""Write the site into a folder, and touch nothing there that an earlier build did not write."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from perce.text import UserError

MANIFEST = ".perce-site.json"
"""Each file that the last build wrote, with its checksum."""


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def written_before(folder: Path) -> set[str]:
    """The files that are still as a build left them. One that was edited is no longer ours."""
    try:
        listed = dict(json.loads((folder / MANIFEST).read_bytes()))
    except OSError, ValueError, TypeError:
        return set()
    paths = {name: (folder / name).resolve() for name in listed}
    return {
        name
        for name, path in paths.items()
        if path.is_relative_to(folder.resolve())
        and path.is_file()
        and checksum(path.read_bytes()) == listed[name]
    }


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    ours = written_before(folder)
    new = {}
    for name in sorted(files):
        path = folder / name
        if name in ours or not (path.exists() or path.is_symlink()):
            new[name] = files[name]
        elif files[name] and not (path.is_file() and path.read_bytes() == files[name]):
            raise UserError(
                "{path} would be overwritten, and is not as perce wrote it; move it away, or "
                "choose another folder.",
                path=path,
            )
    for name, content in new.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in ours - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # The first folder that still holds something ends this.
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    listed = {name: checksum(content) for name, content in new.items()}
    (folder / MANIFEST).write_text(json.dumps(listed, indent=0), "utf-8")
