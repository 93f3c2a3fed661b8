"""`perce train`."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
from click.core import ParameterSource

from perce.cli.paths import check_output_paths
from perce.data.dataset import ALL
from perce.data.limits import check_bytes
from perce.data.selection import select
from perce.data.table import read_table
from perce.experiment import saved
from perce.experiment.choosing import CHOICE
from perce.experiment.trial import Trial
from perce.hosts.terminal import Status, progress_shown
from perce.learn import trainer
from perce.learn.geometry import Analysis
from perce.learn.lifting import LIFTS, terms
from perce.learn.rules import RULES
from perce.learn.settings import MULTICLASS
from perce.text import UserError, _, counts

MAX_STEPS = 20_000_000
"""Keeps the history of a large, inseparable file within a few hundred megabytes."""
SETTINGS = ("variant", "rho", "standardise", "multiclass", "bias", "stop_early", "lift")
MOST_PRINTED = 500
OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("train")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--features", help="A,B,...; by default every numeric column but ids.")
@click.option("--label", help="The column of classes, by name or number.")
@click.option("--neg", help="The class for -1, or 'rest'.")
@click.option("--pos", help="The class for +1, or 'rest'.")
@click.option("--classes", help="A,B,C,...; by default every class.")
@click.option(
    "--multiclass", type=click.Choice(MULTICLASS), help="By default argmax, if the rule has it."
)
@click.option("--variant", type=click.Choice(list(RULES)), default="online", show_default=True)
@click.option("--rho", default=1.0, show_default=True)
@click.option("--max-epochs", default=1000, show_default=True)
@click.option("--standardise", is_flag=True, help="Train on features of mean 0 and deviation 1.")
@click.option("--bias/--no-bias", default=True, help="Without it, b stays 0.")
@click.option("--stop-early/--no-stop-early", default=True, help="Without it, run all epochs.")
@click.option("--lift", type=click.Choice(list(LIFTS)), multiple=True, help="Add to two features.")
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--encoding", help="The file's encoding, if it is misread.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if ambiguous.")
@click.option("--header/--no-header", default=None, help="Whether the first row holds names.")
@click.option(
    "--wait",
    default=20.0,
    type=click.FloatRange(0),
    show_default=True,
    help="Seconds for deciding whether wide data can be separated; inf for the full answer.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the summary.")
@click.option("--html", type=OUTPUT, help="Write the offline player.")
@click.option("--gif", type=OUTPUT, help="Write the animation.")
@click.option("--csv", type=OUTPUT, help="Write the trace.")
def train(file: Path, as_json: bool, wait: float, **options: Any) -> None:
    """Train from zero on a table, or run a saved experiment."""
    outputs = {kind: options[kind] for kind in ("html", "gif", "csv") if options[kind]}
    check_output_paths(file, {f"--{kind}": path for kind, path in outputs.items()})
    if math.isnan(wait):
        raise UserError("--wait must be a number of seconds, or inf.")
    check_bytes(file.stat().st_size)
    with progress_shown(_("Reading the file")) as status:
        content = file.read_bytes()
        opened = from_saved if saved.is_saved(content) else from_table
        trial, about = opened(content, options, status)
        trial = replace(trial, patience=wait)
        status.stage(_("Checking whether the classes can be separated"))
        text = as_object(trial, about) if as_json else "\n".join(summary(trial, about))
        for kind, path in outputs.items():
            status.stage(_("Writing {folder}", folder=path))
            blocks = exported(kind, trial)
            with path.open("wb") as output:
                output.writelines(blocks)
    click.echo(text)


def as_object(trial: Trial, about: dict[str, Any]) -> str:
    data, run, separable = trial.data, trial.run, trial.diagnosis.separable
    if run.settings.kernel:
        separable = Analysis(run.rows).separable_within(trial.patience)
    result = {"rows": len(data), "features": data.features, "classes": data.classes} | about
    result |= {"neg": None, "pos": None} if run.rows.many else {"neg": data.neg, "pos": data.pos}
    result |= {"multiclass": run.multiclass, "w": run.w.tolist(), "steps": run.steps}
    result |= {"epochs": run.epochs, "errors": run.w_errors, "stop": run.stop}
    result["separable"] = separable
    result |= {} if run.rule.on_mistakes else {"loss": run.losses_at([-1])[0]}
    return json.dumps(result)


def summary(trial: Trial, about: dict[str, Any]) -> Iterator[str]:
    data, run = trial.data, trial.run
    yield from about["notes"]
    yield _("{rows}, {dropped:,} dropped for a missing value", rows=counts.rows(len(data)), **about)
    if run.rows.many:
        values = {
            "count": len(data.classes),
            "names": ", ".join(data.classes),
            "how": run.multiclass,
        }
        yield _("Label {label}: {count} classes ({names}), by {how}", **values, **about)
    else:
        yield _("Label {label}: {neg} (-1) against {pos} (+1)", neg=data.neg, pos=data.pos, **about)
    yield _("Features: {names}", names=", ".join([*data.features, *terms(run.rows.lift)]))
    if run.rows.many and run.w.size > MOST_PRINTED and not run.settings.kernel:
        yield _("There are {count:,} weights; --json prints them.", count=run.w.size)
    elif not run.settings.kernel:
        lines = [", ".join(f"{weight:.6g}" for weight in w) for w in np.atleast_2d(run.w)]
        text = f" {lines[0]}"
        if run.rows.many:
            text = "".join(f"\n  {name}: {w}" for name, w in zip(data.classes, lines, strict=True))
        if run.rows.scaling:
            yield _("Weights, bias last, standardised:{w}", w=text)
        else:
            yield _("Weights, bias last:{w}", w=text)
    yield trial.diagnosis.sentence
    if trial.undecided:
        yield _("For the full answer, add --wait inf.")


def from_table(
    content: bytes, options: dict[str, Any], status: Status
) -> tuple[Trial, dict[str, Any]]:
    def some(*names: str) -> dict[str, Any]:
        return {name: options[name] for name in names}

    table = read_table(content, **some("sheet", "encoding", "decimal", "header"))
    lists = {k: text.split(",") for k, text in some("features", "classes").items() if text}
    lists = {k: names for k, names in lists.items() if names != [ALL] or ALL in table.columns}
    chosen = select(table, **lists, **some("label", "neg", "pos"))
    data, most_steps = chosen.dataset, MAX_STEPS
    if RULES[options["variant"]].answer in ("best", "vote"):  # Every row is scored at every step.
        most_steps = min(
            MAX_STEPS // 100, 20_000_000_000 // (data.X.size * min(len(data.classes) - 1, 2))
        )
    status.stage(_("Training"))
    settings = some("max_epochs", *SETTINGS)
    trial = Trial(data, trainer.train(data.X, data.y, max_steps=most_steps, **settings))
    return trial, {
        "dropped": chosen.dropped,
        "label": chosen.label,
        "notes": [*table.notes, *chosen.notes],
    }


def from_saved(
    content: bytes, options: dict[str, Any], status: Status
) -> tuple[Trial, dict[str, Any]]:
    """With its own settings, but for those that the command line gives."""
    source = click.get_current_context().get_parameter_source
    given = {name: options[name] for name in options if source(name) != ParameterSource.DEFAULT}
    if unused := given.keys() & {"label", "sheet", "encoding", "decimal", "header"}:
        raise UserError(
            "--{option} is for a table, not for a saved experiment.", option=min(unused)
        )
    changes = {name: given[name] for name in given.keys() & {*CHOICE, *SETTINGS}}
    if "max_epochs" in given:
        changes["epochs"] = given["max_epochs"]
    experiment = saved.load(content).changed(**changes)
    dropped = experiment.table.choose(experiment.task.features, experiment.task.classes)[2]
    notes = [_("This is a saved experiment, run with its own settings.")]
    status.stage(_("Training"))
    return experiment.trial(), {"dropped": dropped, "label": "class", "notes": notes}


def exported(kind: str, trial: Trial) -> Iterable[bytes]:
    """Each imports its libraries only when it is asked for."""
    if kind == "gif":
        from perce.views.exports.animation import gif

        return [gif(trial)]
    if kind == "csv":
        from perce.views.exports.tables import trace_csv

        return trace_csv(trial)
    from perce.views.scene import single
    from perce.views.standalone import standalone_html

    return [standalone_html(single(trial)).encode()]
