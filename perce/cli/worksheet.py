"""`perce worksheet`."""

from pathlib import Path
from typing import Any

import click

from perce.cli.paths import check_output_paths
from perce.data.limits import check_bytes
from perce.experiment.links import BadSetting, read_notation
from perce.hosts.terminal import progress_shown
from perce.practice import problems, roster
from perce.practice.batch import create_batch, generate_seed, parse_seed
from perce.text import UserError, _, plural
from perce.text.catalogues import languages
from perce.text.style import STYLE, Notation, Style
from perce.views.exports.worksheets import FILES

SEED_FILE = "seed.txt"


@click.command("worksheet")
@click.option(
    "--students",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    required=True,
    help="The class list: one student on each line, as text, CSV or Excel.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write to.",
)
@click.option(
    "--rule", type=click.Choice(list(problems.RULES)), default="online", show_default=True
)
@click.option(
    "--level", type=click.Choice(list(problems.LEVELS)), default="medium", show_default=True
)
@click.option(
    "--seed",
    type=int,
    help=f"By default, the one in {SEED_FILE} under --out, or else a secret random one.",
)
@click.option("--ties", is_flag=True, help="Put a point on the line after the start.")
@click.option("--lang", type=click.Choice(list(languages())), default="en", show_default=True)
@click.option("--notation", default="", help="Such as eta,first,01.")
def worksheet(
    students: Path, out: Path, lang: str, notation: str, seed: int | None, **kind: Any
) -> None:
    """Write a different problem for each student, with a key and a table of answers."""
    check_bytes(students.stat().st_size)
    try:
        style = Style(lang, read_notation(notation) or Notation())
    except UserError as error:
        raise BadSetting("--notation", str(error)) from None
    check_output_paths(students, {name: out / name for name in (*FILES, SEED_FILE)})
    if seed is None:
        seed = get_default_seed(out)
    with progress_shown(_("Making the sheets")):
        batch = create_batch(roster.read_roster(students.read_bytes()), seed=seed, **kind)
        token = STYLE.set(style)
        # The seed is written first, so that no sheets exist without it.
        files = {SEED_FILE: f"{seed}\n".encode()}
        files |= {name: write(batch) for name, write in FILES.items()}
        STYLE.reset(token)
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / name).write_bytes(content)
    count = plural("{count} student", "{count} students", len(batch.sheets))
    click.echo(
        _(
            "Wrote {files} to {directory}: batch {id}, for {count}. Hand out only the sheets.",
            id=batch.id,
            files=", ".join(files),
            directory=out,
            count=count,
        )
    )


def get_default_seed(output_directory: Path) -> int:
    """Return the seed recorded in `output_directory`, or a random one for a new directory."""
    seed_path = output_directory / SEED_FILE
    if seed_path.exists():
        try:
            return parse_seed(seed_path.read_text("utf-8-sig", errors="replace"))
        except UserError as error:
            raise BadSetting(str(seed_path), str(error)) from None
    if any((output_directory / name).exists() for name in FILES):
        raise UserError(
            "{directory} holds worksheets but no {file}, so a new key would not match them. Give "
            "their --seed (it is on the key; 0 if none was given or printed), or another --out.",
            directory=output_directory,
            file=SEED_FILE,
        )
    return generate_seed()
