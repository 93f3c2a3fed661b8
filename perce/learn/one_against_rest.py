"""One against the rest: a two-class run for each class, merged into one log in order of visits."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from perce.learn.compiled import Ints
from perce.learn.history import History
from perce.learn.model import Model
from perce.learn.plan import Plan
from perce.learn.rivals import NOBODY
from perce.learn.run import Run
from perce.learn.step_log import StepLog


class ClassResult(NamedTuple):
    """What is kept of a class's run when the logs are too long to merge."""

    last_model: Model
    answer: Model


def merge(
    iter_runs: Callable[[], Iterator[Run]], history: History, capacity: int
) -> tuple[str, int]:
    """Fill in an empty history, and return its stop and its epochs.

    A step changes one class's weights; a batch step, those of every class that still learns.
    Beyond `capacity` steps only the results are kept, and the log is rebuilt on demand.
    """
    logs: list[StepLog] = []
    pockets: list[Ints] = []
    results: list[ClassResult] = []
    ends, step_count = [], 0
    for run in iter_runs():  # One at a time, since they share their signed copy of the rows.
        is_batch = run.rule.mode == "batch"
        step_count = max(step_count, run.steps) if is_batch else step_count + run.steps
        ends.append(run.history.visit_count)
        history.stops.append(run.stop)
        if step_count >= capacity:
            results.append(summarise_run(run))
            history.tail = run.history.tail.select(run.steps)._replace(first_step=step_count)
            continue
        logs.append(run.history.get_log())
        if run.rule.answer == "best":
            pockets += run.pockets
    history.visit_count, history.ends = max(ends), np.array(ends)
    stop = next(
        (s for s in ("diverged", "limit", "cycle", "settled") if s in history.stops), "converged"
    )

    if results:
        earlier_results = [summarise_run(run) for run in islice(iter_runs(), len(logs))]
        store_results(history, earlier_results + results)
    elif logs[0].totals is not None:
        totals = [log.totals for log in logs if log.totals is not None]
        padded = [np.pad(total, ((0, step_count - len(total)), (0, 0))) for total in totals]
        history.tail = StepLog(0, np.arange(step_count), totals=np.hstack(padded))
    else:
        merge_row_logs(history, logs, pockets)
        if history.steps == history.plan.max_steps:
            stop = "diverged" if stop == "diverged" else "limit"
            history.visit_count = int(history.visits(history.steps - 1)[0]) + 1
            history.ends = np.minimum(ends, history.visit_count)
    return stop, -(-history.visit_count // history.visits_per_epoch)


def merge_row_logs(history: History, logs: list[StepLog], pockets: list[Ints]) -> None:
    entries = np.concatenate([log.entries for log in logs])
    classes = np.repeat(np.arange(len(logs)), [len(log.entries) for log in logs])
    order = np.argsort(entries // history.visits_per_epoch, kind="stable")[: history.plan.max_steps]
    entries, classes = entries[order], classes[order]
    is_own_class = history.rows.labels[entries % history.visits_per_epoch] == classes
    factors = [log.factors for log in logs if log.factors is not None]
    history.tail = StepLog(
        first_step=0,
        entries=entries,
        factors=np.concatenate(factors)[order] if factors else None,
        loses=np.where(is_own_class, NOBODY, classes),
    )
    for class_index, pocket in enumerate(pockets):
        steps = np.flatnonzero(classes == class_index) + 1
        history.pockets.append(np.append(0, steps)[pocket[pocket <= len(steps)]])


def summarise_run(run: Run) -> ClassResult:
    last_model = run.model_at(run.steps).detach()
    has_other_weights = run.rule.answer in ("best", "mean")
    return ClassResult(last_model, run.model.detach() if has_other_weights else last_model)


def store_results(history: History, results: list[ClassResult]) -> None:
    last_models, answers = zip(*results, strict=True)
    history.stored_models = {history.steps: stack_models(last_models, history.plan)}
    history.stored_answer = stack_models(answers, history.plan)
    # An empty log of the right form, whose arrays hold no reference to a class's full log.
    history.tail = history.tail.resize(0)
    if history.tail.totals is None:
        history.tail = history.tail._replace(loses=history.tail.entries)


def stack_models(models: tuple[Model, ...], plan: Plan) -> Model:
    """Join detached two-class models as the rows of one, which follows `plan`."""
    exact_rows = [model.exact_w() for model in models if model.exact_w]
    return replace(
        models[0],
        w=np.array([model.w for model in models]),
        error=np.array([model.error for model in models]),
        plan=plan._replace(rounding=models[0].plan.rounding, tie_resolution=0.0),
        exact_w=np.array(exact_rows).copy if plan.exact else None,
    )
