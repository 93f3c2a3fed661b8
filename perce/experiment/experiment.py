"""Every setting of an experiment, declared once, and the run that they describe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from perce.data.builtin import BUILT_IN, MEASURED
from perce.data.dataset import Dataset
from perce.data.generated import GATES, GENERATED, gate, seeded
from perce.experiment import budget, choosing
from perce.experiment import points as own
from perce.experiment.budget import MAX_EPOCHS, MAX_PICKS
from perce.experiment.choosing import CHOICE, PAIRS, UNCHOSEN, chosen_names, listed, paired
from perce.experiment.links import (
    Linked,
    Options,
    among,
    as_text,
    between,
    choice,
    flag,
    ignored,
    number,
    setting,
    some_of,
    words,
)
from perce.experiment.sharing import NO_INCLUSIONS, Inclusions, restrict_table
from perce.experiment.start import read_start, start_problem, start_weights
from perce.experiment.task import Split, Task
from perce.experiment.trial import Trial
from perce.learn.compiled import Floats
from perce.learn.geometry import Analysis
from perce.learn.kernels import MAX_GRAM_ROWS
from perce.learn.lifting import LIFTS, terms
from perce.learn.rows import Rows
from perce.learn.rules import RULES, Rule
from perce.learn.settings import TOLERANCE
from perce.learn.trainer import train
from perce.text import N_, UserError, _, all_translated

SOURCES = {
    **{"iris": N_("Iris"), "wine": N_("Wine"), "breast_cancer": N_("Breast cancer")},
    "digits": N_("Digits"),
    **{
        "points": N_("My points"),
        "and": N_("AND gate"),
        "or": N_("OR gate"),
        "xor": N_("XOR gate"),
    },
    **{"blobs": N_("Blobs"), "moons": N_("Moons"), "circles": N_("Circles")},
    "target": N_("Random target line"),
}
SCHEDULES = {"constant": N_("Constant"), "inverse": "ρ/t", "inverse_sqrt": "ρ/√t"}
ORDERS = {
    "cyclic": N_("In turn"),
    "shuffled": N_("Shuffled each epoch"),
    "random_mistake": N_("A random mistake"),
}
ON_LINE = {"mistake": N_("A mistake"), "positive": N_("Positive"), "negative": N_("Negative")}
TIES = {"mistake": N_("A mistake"), "first": N_("Won by the first class")}
MULTICLASS = {"argmax": N_("Argmax"), "ovr": N_("One against the rest")}
KERNELS = {"rbf": N_("RBF"), "polynomial": N_("Polynomial")}
CURVES = dict.fromkeys(("", "errors", "held_out", "both", "answer", "updates", "loss"), "")
DATA_FIELDS = ("data", "points", *CHOICE, "n", "noise", "seed", "holdout")
CURVE_FIELDS = ("curve", "curve_by")
"""They say how a run is shown, and change nothing in it."""
RATES = (1e-15, 1e6)


def add_source(name: str, title: str, load: Callable[[], Dataset]) -> None:
    SOURCES[name], MEASURED[name] = title, load


def read_points(points: Any, e: Experiment) -> Dataset:
    if not isinstance(points, Dataset):
        raise UserError("should be a table")
    return points


def read_noise(noise: Any, e: Experiment) -> float:
    """For a target line it is the share of labels that are flipped, and else a deviation."""
    usual, most = (0.0, 0.5) if e.data == "target" else (0.3, 5)
    return usual if noise == "" else between(noise, 0, most)


def tie_rules(e: Experiment) -> Options:
    return all_translated(TIES if e.many else ON_LINE)


def read_tie_rule(rule: Any, e: Experiment) -> str:
    """The negative class is the first, so that rule carries over between two classes and many."""
    nearest = {"negative": "first", "positive": "mistake"} if e.many else {"first": "negative"}
    return nearest.get(among(rule, ON_LINE | TIES), rule)


def read_order(order: Any, e: Experiment) -> str | tuple[int, ...]:
    if isinstance(order, str) and order in ORDERS:
        return order
    if 0 < len(rows := words(order)) <= MAX_PICKS and all(str(row).isdecimal() for row in rows):
        return tuple(int(between(row, 0, 10**9, whole=True)) for row in rows)
    raise UserError(
        "should be one of {names}, or up to {most:,} rows", names=", ".join(ORDERS), most=MAX_PICKS
    )


def taken(name: str) -> Callable[[Experiment], bool]:
    return lambda e: name in e.rule.takes


def generated(e: Experiment) -> bool:
    return e.data in GENERATED


def can_lift(e: Experiment) -> bool:
    return len(e.task.features) == 2 and not e.uses("kernel")


def with_kernel(name: str) -> Callable[[Experiment], bool]:
    return lambda e: e.uses("kernel") and e.kernel == name


def has_chance(e: Experiment) -> bool:
    random_order = e.uses("order") and e.order in ("shuffled", "random_mistake")
    return random_order or (e.uses("w") and e.w == "random")


@dataclass(frozen=True)
class Experiment(Linked):
    data: str = choice("iris", N_("Data"), SOURCES)
    points: Dataset = setting(own.NO_POINTS, N_("My points"), read_points)  # noqa: RUF009
    """The user's own table. It is kept while another set is shown."""
    features: str | tuple[str, ...] = listed("features", N_("Features"))
    classes: str | tuple[str, ...] = listed("classes", N_("Classes"))
    x: str = paired("x", N_("x axis"))
    y: str = paired("y", N_("y axis"))
    neg: str = paired("neg", N_("Class {NEG}"))
    pos: str = paired("pos", N_("Class {POS}"))
    n: int = number(100, N_("Points"), 2, 50_000, step=50, applies=generated)
    noise: float = setting("", N_("Noise"), read_noise, kind="number", step=0.1, applies=generated)
    seed: int = number(0, N_("Seed"), 0, 2**32 - 1, applies=lambda e: generated(e) or e.holdout > 0)
    """For the generated points and the held-out share."""
    holdout: float = number(0.0, N_("Points held out"), 0, 0.5)

    variant: str = choice("online", N_("Variant"), {name: r.label for name, r in RULES.items()})
    rho: float = number(0.1, N_("Exact rho"), *RATES, kind="text")
    w: str | tuple[float, ...] = setting(
        (1.0, 1.0, 0.0), N_("Weights"), read_start, applies=taken("w_init")
    )
    schedule: str = choice("default", N_("Schedule"), {"default": "", **SCHEDULES})
    epochs: int = number(1000, N_("Epoch limit"), 1, MAX_EPOCHS, step=100)
    standardise: bool = flag(N_("Standardise the features"))
    order: str | tuple[int, ...] = setting(
        "cyclic", N_("Order of the points"), read_order, applies=taken("order")
    )
    run_seed: int = number(
        0, N_("Seed of the order and the start"), 0, 2**32 - 1, applies=has_chance
    )
    on_line: str = setting(
        *("mistake", N_("A point on the line is"), read_tie_rule),
        kind="select",
        options=tie_rules,
        applies=taken("on_line"),
    )
    tolerance: float = number(*(TOLERANCE, N_("Tolerance"), 0, 1e-6), kind="text")
    margin: float = number(1.0, N_("Margin"), 0, 1e6, step=0.5, applies=taken("margin"))
    kernel: str = choice("rbf", N_("Kernel"), KERNELS, applies=taken("kernel"))
    degree: int = number(2, N_("Degree"), 1, 8, applies=with_kernel("polynomial"))
    gamma: float = number(1.0, N_("Gamma"), 1e-6, 1e6, step=0.5, applies=with_kernel("rbf"))
    multiclass: str = choice(
        *("argmax", N_("Method"), MULTICLASS), applies=lambda e: e.many and e.rule.argmax
    )
    lift: tuple[str, ...] = some_of(
        N_("Add features (lifting)"),
        {name: ", ".join(added) for name, added in LIFTS.items()},
        applies=can_lift,
    )
    bias: bool = flag(N_("Learn a bias b"), True)
    stop_early: bool = flag(N_("Stop when nothing changes"), True)
    curve: str = choice("", N_("Curve"), CURVES)
    curve_by: str = choice("", N_("By"), dict.fromkeys(("", "step", "epoch"), ""))

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in choosing.as_pairs(self).items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_link(cls, link: Mapping[str, Any]) -> tuple[Self, list[str]]:
        fields, notices = dict(link), []
        text = fields.pop("points", "")
        names = choosing.names_of_table(fields, bool(text))
        try:
            fields["points"] = own.from_link(text, names)
        except UserError as error:
            notices.append(ignored("points", text, str(error)))
        experiment, found = super().from_link(fields)
        if experiment.lists_a_missing_row:
            found.append(ignored("order", link["order"], _("the data has no such row")))
            experiment = experiment.changed(order="cyclic")
        if experiment.lift and len(experiment.task.features) != 2:
            found.append(ignored("lift", link["lift"], _("lifting needs two features")))
            experiment = experiment.changed(lift=())
        if "w" in link and (problem := experiment.start_problem):
            found.append(ignored("w", link["w"], problem))
            experiment = experiment.changed(w=cls().w)
        return experiment, notices + found

    def link(self, inclusions: Inclusions = NO_INCLUSIONS) -> dict[str, str]:
        """The settings that matter to this run, and any others that were changed."""
        usual = Experiment().values()
        fields = {
            name: as_text(value)
            for name, value in self.values().items()
            if name != "points" and (self.uses(name) or value != usual[name])
        }
        fields |= {"lift": ""} if len(self.task.features) != 2 else {}
        fields |= {"w": "zeros"} if self.start_problem else {}
        fields |= self.encode_points(inclusions) if inclusions else self.linked_points
        return {name: text for name, text in fields.items() if text}

    @cached_property
    def linked_points(self) -> dict[str, str]:
        """The link fields for the user's data in use; empty if they are too long for a link."""
        return self.encode_points(NO_INCLUSIONS)

    def encode_points(self, inclusions: Inclusions) -> dict[str, str]:
        if self.data != "points":
            return {}
        return own.to_link(self.get_shared_table(inclusions), allow_plain=not inclusions)

    def get_shared_table(self, inclusions: Inclusions = NO_INCLUSIONS) -> Dataset:
        """The only data that a link or a saved file may hold."""
        if self.data != "points":
            return self.chosen
        return restrict_table(self.points, self.task, inclusions)

    def changed(self, **changes: Any) -> Self:
        """A checked copy. What referred to the old rows goes when the rows change."""
        if changes.get("data", self.data) != self.data:
            if self.data == "points":  # Coming back finds the same choice.
                choice_made = {name: getattr(self, name) for name in CHOICE if getattr(self, name)}
                changes = {"points": replace(self.points, opening=choice_made)} | changes
            reset: dict[str, Any] = dict(UNCHOSEN)
            reset |= {"noise": ""} if "target" in (self.data, changes["data"]) else {}
            reset |= {} if changes["data"] == "points" else {"lift": ()}  # A copy stays lifted.
            changes = reset | changes
        for kind, pair in PAIRS.items():
            if any(map(changes.get, pair)):
                changes = {kind: ()} | changes
        if self.picks and any(changes[k] != getattr(self, k) for k in DATA_FIELDS if k in changes):
            changes = {"order": "cyclic"} | changes
        return super().changed(**changes)

    def portable(self) -> Self:
        """The same run, with a table that only one site has as the user's own points."""
        if self.data not in MEASURED or self.data in BUILT_IN:
            return self
        same = {name: getattr(self, name) for name in (*CHOICE, "order")}
        return self.changed(data="points", points=self.table, **same)

    @property
    def rule(self) -> Rule:
        return RULES[self.variant]

    @property
    def picks(self) -> tuple[int, ...]:
        return () if isinstance(self.order, str) else self.order

    @property
    def lists_a_missing_row(self) -> bool:
        listed = bool(self.picks) and self.uses("order")
        return listed and max(self.picks) >= len(self.split.data)

    @property
    def schedule_name(self) -> str:
        return self.rule.schedule if self.schedule == "default" else self.schedule

    @property
    def many(self) -> bool:
        return len(chosen_names(self, "classes")) > 2

    @property
    def shape(self) -> tuple[int, int]:
        """How many weight vectors there are, and how many weights each has."""
        added = len(terms(self.lift)) if self.uses("lift") else 0
        return len(self.task.classes) if self.many else 1, len(self.task.features) + added + 1

    @property
    def start_problem(self) -> str:
        return start_problem(self)

    @property
    def start(self) -> Floats:
        return start_weights(self)

    @cached_property
    def table(self) -> Dataset:
        if self.data in MEASURED:
            return MEASURED[self.data]()
        if self.data in GENERATED:
            return seeded(self.data, self.n, self.noise, self.seed)
        return gate(self.data) if self.data in GATES else self.points

    @property
    def task(self) -> Task:
        features, classes = (chosen_names(self, kind) for kind in PAIRS)
        return Task(features, classes, self.holdout, self.seed)

    @property
    def chosen(self) -> Dataset:
        """The rows on the plot, held-out ones too."""
        return self.table.choose(self.task.features, self.task.classes)[0]

    @cached_property
    def split(self) -> Split:
        return self.task.split(self.table)

    def training_rows(self) -> Dataset:
        """Or a UserError that says why there is nothing to train on."""
        data = own.in_range(self.split.data)
        if not len(data):
            raise UserError("There are no points yet. Add some in the playground.")
        gram_work = min(len(data), MAX_GRAM_ROWS) ** 2 * len(data.features)
        if self.uses("kernel") and gram_work > budget.MAX_GRAM_WORK:
            raise UserError("There are too many points and features for a kernel. Choose fewer.")
        if self.lists_a_missing_row:
            raise UserError(
                "The order lists point {last:,}, but there are only {count:,}.",
                last=max(self.picks) + 1,
                count=len(data),
            )
        return data

    def settings(self) -> dict[str, Any]:
        """The arguments of `train`, with the limits cut to what a shared server can afford."""
        data, (vectors, width) = self.split.data, self.shape
        order = self.order if self.uses("order") else "cyclic"
        width = 3 if self.uses("kernel") else width  # There a visit is a look-up.
        epochs, steps = budget.limits(self.rule, len(data) + len(self.picks), width, vectors, order)
        passed_on = ["variant", "rho", "standardise", "order", "on_line", "tolerance", "margin"]
        passed_on += ["kernel", "degree", "gamma", "multiclass", "lift", "bias", "stop_early"]
        lacking = self.many and not np.bincount(data.labels, minlength=vectors).all()
        return {name: getattr(self, name) for name in passed_on if self.uses(name)} | {
            "w_init": self.start,
            "schedule": self.schedule_name,
            "max_epochs": min(self.epochs, epochs),
            "max_steps": steps,
            "seed": self.run_seed,
            "classes": list(range(vectors)) if lacking else None,
        }

    @cached_property
    def rate_limit(self) -> float | None:
        """The rate below which Adaline cannot diverge. It sets the scale for logistic too."""
        if self.rule.loss not in ("squared", "log") or not len(self.split.data):
            return None
        data, lift = self.training_rows(), self.lift if self.uses("lift") else ()
        rows = Rows(
            data.X, data.labels, self.standardise, self.bias, lift, range(len(data.classes))
        )
        return Analysis(rows).rate_limit(self.rule.mode == "batch")

    def trial(self) -> Trial:
        data = self.training_rows()
        return Trial(data, train(data.X, data.y, **self.settings()), self.split.held)
