"""The `perce` command."""

import io
import shlex
import sys
from importlib import import_module
from pathlib import Path

import click
from platformdirs import user_cache_path

from perce.lessons import shelf
from perce.text import UserError, _

PACKAGE = Path(__file__).parents[1]
OWN_FILES = ("train", "worksheet")


LESSONS = click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    help="A folder of your own lesson files.",
)


class Commands(click.Group):
    """Those that train are imported only when asked for, so that the server starts sooner."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *OWN_FILES})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in OWN_FILES:
            self.add_command(getattr(import_module(f"perce.cli.{cmd_name}"), cmd_name))
        return self.commands.get(cmd_name)


@click.group(cls=Commands, invoke_without_command=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves a class.")
@click.option("--port", type=click.IntRange(1, 65535), help="By default, the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@LESSONS
@click.version_option(package_name="perce-lab")
@click.pass_context
def perce(
    context: click.Context, host: str, port: int | None, no_browser: bool, lessons: list[Path]
) -> None:
    """Serve the perceptron visualiser."""
    for path in lessons:
        shelf.add_folder(path)
    if context.invoked_subcommand:
        return
    from streamlit.web.cli import main as streamlit

    # A wheel carries the app inside the package; a checkout has it beside the package.
    folder = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
    options = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    options += [f"--server.port={port}"] if port else []
    options += ["--server.headless=true"] if no_browser else []
    streamlit(["run", str(folder / "app.py"), *options], prog_name="perce")


@perce.command("site")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@LESSONS
@click.option(
    "--data",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A table for the Data menu. penguins.csv becomes data=penguins. May be repeated.",
)
@click.option("--link", default="", help="What the site opens on, such as 'rates/?view=sweep'.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_cache_path("perce"),
    envvar="PERCE_CACHE",
    help="Where downloads are kept. By default, your account's cache folder.",
)
def build_site(folder: Path, lessons: list[Path], data: list[Path], link: str, cache: Path) -> None:
    """Write the app as a static site, which needs no Python on its host."""
    from perce.hosts.site.build import build

    build(folder, cache.resolve(), lambda doing: click.echo(f"{doing}…"), lessons, data, link)
    command = shlex.join(["python", "-m", "http.server", "-b", "127.0.0.1", "-d", str(folder)])
    click.echo(_("Done. Publish the folder, or try it with: {command}", command=command))


def main() -> None:
    """Bad input is one line and a non-zero exit."""
    for stream in (sys.stdout, sys.stderr):  # A Windows pipe cannot take every letter.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        perce(standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except (click.ClickException, UserError, OSError) as error:
        reason = error.format_message() if isinstance(error, click.ClickException) else str(error)
        sys.exit(f"perce: {' '.join(reason.split())}")
