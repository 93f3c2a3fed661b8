"""A short Python script that repeats an experiment with the library."""

import inspect
import textwrap
from collections.abc import Sequence
from typing import Any

from perce.data.builtin import MEASURED
from perce.data.dataset import REST, Dataset
from perce.data.reading.cells import spell
from perce.experiment.experiment import Experiment
from perce.learn.run import Run
from perce.learn.settings import Settings
from perce.text import _
from perce.text.style import notation

POINTS_PER_LINE = 4
MOST_NAMES = 10

HOLD_OUT = """\
held = np.zeros(len(y), bool)
by_lot = np.random.RandomState({seed}).uniform(size=len(y)).argsort()
for label in np.unique(y):
    rows = by_lot[y[by_lot] == label]
    held[rows[: int({share} * len(rows) + 1e-9)]] = True
X, y, X_held, y_held = X[~held], y[~held], X[held], y[held]"""


def script(experiment: Experiment) -> str:
    """Source that leaves the same run in the variable `run`."""
    trial = experiment.trial()
    data, measured = trial.data, experiment.data in MEASURED
    loader = f"from sklearn.datasets import load_{experiment.data}\n" if measured else ""
    parts = [
        f'"""{_("Repeat a perceptron run. Needs the package perce-lab.")}"""\n\n'
        f"import numpy as np\n{loader}\nfrom perce import train",
        # A repr cannot break out of its line.
        comment(_("Features: {names}.", names=listing(data.features)))
        + comment(_("Classes: {names}.", names=about_classes(data)))
        + (load_measured(experiment) if measured else inline(experiment.chosen)),
    ]
    if trial.held:
        parts.append(
            comment(_("Hold out the same share of each class."))
            + HOLD_OUT.format(seed=experiment.seed, share=experiment.holdout)
        )
    settings = [f"{name}={value!r}" for name, value in chosen(experiment, trial.run).items()]
    call = f"run = train({', '.join(['X', 'y', *settings])})"
    parts.append(textwrap.fill(call, 100, subsequent_indent=" " * 12) + "\nprint(run)")
    if notation().bias != "last" and trial.run.rows.bias and not trial.run.settings.kernel:
        w = "np.roll(run.w, 1, axis=-1)"
        if notation().bias == "threshold":
            w = "np.concatenate([run.w[..., :-1], -run.w[..., -1:]], axis=-1)"
        parts.append(comment(_("The weights in your notation.")) + f"print({w})")
    return "\n\n".join(parts) + "\n"


def comment(text: str) -> str:
    return f"# {text}\n"


def listing(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:MOST_NAMES])) + (", ..." if names[MOST_NAMES:] else "")


def about_classes(data: Dataset) -> str:
    if len(data.classes) == 2:
        return _("{first} is -1 and {second} is +1", first=repr(data.neg), second=repr(data.pos))
    return _("{names}, counted from 0", names=listing(data.classes))


def load_measured(experiment: Experiment) -> str:
    measured, task = MEASURED[experiment.data](), experiment.task
    columns = [measured.features.index(name) for name in task.features]
    codes = range(len(task.classes)) if experiment.many else (-1, 1)
    sides = zip(codes, task.classes, strict=True)
    targets = {side: measured.classes.index(name) for side, name in sides if name != REST}
    lines = [f"X, target = load_{experiment.data}(return_X_y=True)"]
    if 2 <= len(targets) < len(measured.classes):
        lines.append(f"keep = np.isin(target, {list(targets.values())})")
        lines.append("X, target = X[keep], target[keep]")
    if task.features != measured.features:
        lines.append(f"X = X[:, {columns}]")
    if experiment.many:
        lines.append(f"y = np.array([{list(targets.values())}.index(code) for code in target])")
    else:
        side, target = targets.popitem()
        lines.append(f"y = np.where(target == {target}, {side}, {-side})")
    return "\n".join(lines)


def inline(data: Dataset) -> str:
    """The rows as text, since Python is slow to compile a list of many thousands."""
    columns = (map(spell, column.tolist()) for column in (*data.X.T, data.y))
    points = list(map(" ".join, zip(*columns, strict=True)))
    width = max(map(len, points)) + 4
    count, share = len(data.features), POINTS_PER_LINE if len(data.features) < 3 else 1
    lines = "\n".join(
        "".join(point.ljust(width) for point in points[start : start + share]).rstrip()
        for start in range(0, len(points), share)
    )
    return (
        comment(_("Each point is its features, then its class.")) + f'POINTS = """\n{lines}\n"""\n'
        f"points = np.array(POINTS.split(), float).reshape(-1, {count + 1})\n"
        "X, y = points[:, :-1], points[:, -1]"
    )


def chosen(experiment: Experiment, run: Run) -> dict[str, Any]:
    """The arguments of `train` that differ from its defaults and bear on this run."""
    settings = experiment.settings() | {"w_init": experiment.start.tolist()}
    if not experiment.start.any():
        del settings["w_init"]
    if run.steps < settings["max_steps"]:
        del settings["max_steps"]
    if not experiment.uses("run_seed"):
        del settings["seed"]
    arguments = inspect.signature(Settings).parameters
    defaults = {name: given.default for name, given in arguments.items()}
    defaults |= {"schedule": run.rule.schedule, "multiclass": "argmax"}
    return {name: value for name, value in settings.items() if value not in (None, defaults[name])}
