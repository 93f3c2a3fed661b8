"""One true sentence on why a run stopped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from perce.learn import relatives
from perce.learn.compiled import Floats
from perce.learn.geometry import check_separable
from perce.learn.rows import Rows
from perce.learn.run import Run
from perce.text import _, counts

Kind = Literal[
    "converged",
    "cycle",
    "cancelled",
    "stalled",
    "inseparable",
    "decayed",
    "limit",
    "settled",
    "diverged",
]


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    sentence: str
    separable: bool | None
    """Whether some weights get every row right under the run's tie rule; in one against the rest,
    for every class's line. None without a proof, and for the kernel variant, which has no line."""

    def __str__(self) -> str:
        return self.sentence


def diagnose(run: Run, names: Sequence[str] = (), seconds: float = math.inf) -> Diagnosis:
    """Why the run stopped. A run that reached its limit proves nothing, so this asks the data,
    for up to `seconds`. `names` are the classes', where the labels are only codes."""
    failing = ""
    if run.settings.kernel:
        separable = None
    elif run.multiclass == "ovr":
        verdicts = decide_each_against_rest(run, seconds)
        shown = [str(name) for name in names or run.classes]
        failing = _(" or ").join(
            f"“{shown[k]}”" for k, verdict in enumerate(verdicts) if verdict is False
        )
        separable = False if failing else None if None in verdicts else True
    else:
        separable = decide_after_run(run, run.rows, run.stop, run.model_at(run.steps).w, seconds)
    if run.stop == "converged":
        return Diagnosis("converged", converged(run), separable)
    if not run.rule.on_mistakes:
        sentences = [relatives.explain(run, separable), describe_verdict(run, separable, failing)]
        return Diagnosis(cast(Kind, run.stop), " ".join(filter(None, sentences)), separable)
    blocked = classes_share_a_spot(run) if run.settings.kernel else separable is False
    is_cycle = run.stop == "cycle" and run.multiclass != "ovr"
    if is_cycle and run.plan.exact:
        sentence = cycled(run, blocked)
        if separable:  # Without a bias, a tie rule can allow weights that the run never reaches.
            sentence += " " + _("Yet some weights classify every point correctly.")
        return Diagnosis("cycle" if run.cycle_steps else "cancelled", sentence, separable)
    if is_cycle and blocked:
        sentence = (
            cycled(run, blocked) + " " + _("The repetition is only to within rounding error.")
        )
        return Diagnosis("cycle" if run.cycle_steps else "cancelled", sentence, separable)

    out_of_steps = run.steps == run.plan.max_steps
    values = {
        "limit": counts.steps(run.steps) if out_of_steps else counts.epochs(run.epochs),
        "errors": {
            "last": counts.errors(run.w_errors),
            "best": _("{errors} in the pocket", errors=counts.errors(run.w_errors)),
            "vote": _("{errors} for the vote", errors=counts.errors(run.w_errors)),
            "mean": _("{errors} for the averaged weights", errors=counts.errors(run.w_errors)),
        }[run.rule.answer],
    }
    if blocked:
        return Diagnosis("inseparable", inseparable(run, values, failing), separable)
    if run.stop == "cycle" and run.plan.exact:
        sentence = _(
            "At least one class is caught in a cycle; stopped after {limit} with {errors}.",
            **values,
        )
        return Diagnosis("cycle", sentence, separable)
    if run.stop == "cycle":
        return Diagnosis("stalled", describe_stall(run, separable, values), separable)
    is_undecided = separable is None and not run.settings.kernel
    may_have_decayed = run.plan.decay and run.epochs > 1 and not out_of_steps and not is_undecided
    if may_have_decayed and not converges_later(run):
        values["rate"] = f"{run.history.coefficients(run.steps - 1)[0]:.3g}"
        return Diagnosis("decayed", decayed(bool(separable), values), separable)
    return Diagnosis("limit", limited(run, separable, values), separable)


def get_tie_rule(run: Run) -> float:
    """The `on_line` code that applies in training. A margin rule updates on every tie."""
    return 0.0 if run.plan.margin else run.settings.plan.on_line


def decide_after_run(
    run: Run, rows: Rows, stop: str, last_weights: Floats, seconds: float
) -> bool | None:
    """Whether `rows` are separable, given that `run` ended on them with `stop`."""
    on_line = get_tie_rule(run)
    if run.plan.exact and stop == "converged":
        return True
    # The updates of an exact cycle, or of a batch that cancels, are a certificate: Σ c·y·x = 0 with
    # c > 0. It rules out only strict separators, and without a bias a tie rule admits others.
    if run.plan.exact and stop == "cycle" and (rows.bias or not on_line):
        return False
    return check_separable(rows, seconds, on_line, last_weights if stop == "converged" else None)


def decide_each_against_rest(run: Run, seconds: float) -> list[bool | None]:
    stops = run.history.stops
    seconds_per_class = seconds / max(1, sum(stop != "converged" for stop in stops))
    weights = run.model_at(run.steps).w
    return [
        decide_after_run(run, rows, stop, last_weights, seconds_per_class)
        for rows, stop, last_weights in zip(run.rows.against_rest(), stops, weights, strict=True)
    ]


def describe_verdict(run: Run, separable: bool | None, failing: str) -> str:
    """A sentence for rows that are inseparable or undecided; empty for others."""
    if separable or run.settings.kernel:
        return ""
    if separable is None:
        return _("There is too much data to check quickly whether it can be separated.")
    if failing:
        return _(
            "No {line} can separate {classes} from the other classes.",
            line=boundary(run),
            classes=failing,
        )
    return _("No {line} can separate these points.", line=boundary(run))


def describe_stall(run: Run, separable: bool | None, values: dict[str, str]) -> str:
    """For a run that seemed to cycle on rows that are not proved inseparable."""
    if separable:
        return _(
            "Separable, but the updates cancel to within rounding error: stopped after {limit} "
            "with {errors}.",
            **values,
        )
    sentence = _(
        "The updates cancel to within rounding error: stopped after {limit} with {errors}.",
        **values,
    )
    return f"{sentence} {describe_verdict(run, separable, '')}".strip()


def converged(run: Run) -> str:
    clean = int(run.history.epochs(run.steps - 1)[0]) + 1 if run.steps else 1
    values = {"steps": counts.steps(run.steps), "epochs": counts.epochs(min(clean, run.epochs))}
    if clean < run.epochs:
        return _(
            "Converged in {steps} ({epochs}), and went on to epoch {last:,}, ending with {errors}.",
            last=run.epochs,
            errors=counts.errors(run.w_errors),
            **values,
        )
    if not run.w_errors:
        return _("Converged in {steps} ({epochs}).", **values)
    values["errors"] = counts.errors(run.w_errors)
    if run.rule.answer == "vote":
        return _("Converged in {steps} ({epochs}), but the vote makes {errors}.", **values)
    return _("Converged in {steps} ({epochs}), but the averaged weights make {errors}.", **values)


def boundary(run: Run) -> str:
    """What cannot separate the points."""
    rows, several = run.rows, run.multiclass == "argmax"
    if rows.lift:
        return _("set of curves of this kind") if several else _("curve of this kind")
    names = {1: _("threshold"), 2: _("line"), 3: _("plane")}
    name = names.get(rows.features, _("hyperplane"))
    if several:
        name = _("set of straight boundaries") if rows.features < 3 else _("set of flat boundaries")
    return name if rows.bias else _("{boundary} through the origin", boundary=name)


def cycled(run: Run, blocked: bool) -> str:
    values = {"steps": counts.steps(run.cycle_steps), "line": boundary(run)}
    if not run.cycle_steps:
        if not blocked:
            return _("The mistakes cancel (Σ y·x = 0), so the weights cannot move.")
        return _(
            "The mistakes cancel (Σ y·x = 0), so the weights cannot move: "
            "no {line} can separate these points.",
            **values,
        )
    if not blocked:
        return _("Caught in a cycle of {steps}.", **values)
    if run.settings.kernel:
        return _(
            "Caught in a cycle of {steps}: no boundary can separate two classes at the same place.",
            **values,
        )
    return _("Caught in a cycle of {steps}: no {line} can separate these points.", **values)


def inseparable(run: Run, values: dict[str, str], failing: str) -> str:
    if run.settings.kernel:
        return _(
            "No boundary can separate two classes at the same place; "
            "stopped after {limit} with {errors}.",
            **values,
        )
    values["line"] = boundary(run)
    if failing:
        return _(
            "No {line} can separate {classes} from the other classes; stopped after {limit} with "
            "{errors}.",
            classes=failing,
            **values,
        )
    return _("No {line} can separate these points; stopped after {limit} with {errors}.", **values)


def decayed(separable: bool, values: dict[str, str]) -> str:
    if not separable:
        return _(
            "The rate became too small: after {limit} it is only {rate}, with {errors}.", **values
        )
    return _(
        "Separable, but the rate became too small: after {limit} it is only {rate}, with {errors}.",
        **values,
    )


def limited(run: Run, separable: bool | None, values: dict[str, str]) -> str:
    if run.w_errors:
        values["ending"] = values["errors"]
    elif run.multiclass == "ovr":
        values["ending"] = _("{errors}, before every class had an epoch without mistakes", **values)
    elif run.plan.margin and run.model.leads(run.rows)[0].min() <= run.plan.margin:
        values["ending"] = _("{errors}, but points inside the margin", **values)
    else:
        values["ending"] = _("{errors}, before an epoch without mistakes", **values)
    if separable:
        return _(
            "Separable, but the limit came first: stopped after {limit} with {ending}.", **values
        )
    if not run.settings.kernel:
        return _(
            "The limit came first: stopped after {limit} with {ending}. There is too much data to "
            "check quickly whether it can be separated.",
            **values,
        )
    return _("The limit came first: stopped after {limit} with {ending}.", **values)


def classes_share_a_spot(run: Run) -> bool:
    X = run.rows.given  # Standardising can round distinct rows to the same floats.
    labelled = np.column_stack([X, run.rows.labels])
    return len(np.unique(X, axis=0)) < len(np.unique(labelled, axis=0))


def converges_later(run: Run) -> bool:
    """Whether more epochs alone would do, in which case the decay is not to blame."""
    affordable = 50_000_000 // (run.rows.Z.size * run.rows.vectors)
    epochs = max(2 * run.epochs, min(max(10 * run.epochs, 1000), affordable))
    return run.trainer.run(run.plan.rho, epochs).stop == "converged"
