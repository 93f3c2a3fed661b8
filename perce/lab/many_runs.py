"""One experiment again and again, with another seed each time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perce.data.generated import generate
from perce.experiment.experiment import Experiment
from perce.experiment.start import start_weights
from perce.lab.rates import RateLab, steps_to_converge
from perce.lab.target import disagreement
from perce.learn.compiled import COMPILED, Floats
from perce.learn.progress import Progress
from perce.learn.sweeping import Sweep, repeat
from perce.learn.trainer import train

MAX_WORK = 20_000_000_000 if COMPILED else 40_000_000
"""As in `work_of`: a few seconds, or in a browser about twenty."""


@dataclass(frozen=True, eq=False)
class ManyRuns:
    runs: Sweep
    measured: dict[str, Floats]
    """For each of `MEASURES` that applies, a value per run; infinite where it has none."""
    fresh: bool

    def changes(self, base: Experiment, k: int) -> dict[str, Any]:
        """What turns the experiment into run k."""
        seeds = {"run_seed": base.run_seed, **({"seed": base.seed} if self.fresh else {})}
        return {name: (seed + k) % 2**32 for name, seed in seeds.items()}


def draws_fresh_data(base: Experiment, lab: RateLab) -> bool:
    return lab.fresh and base.uses("n")


def work_of(base: Experiment, runs: Sweep) -> int:
    """About how many multiplications they took."""
    (vectors, width), rows = base.shape, len(base.split.data)
    per_step = 60 if base.rule.answer in ("last", "mean") and not base.uses("kernel") else 4 * rows
    return int(runs.epochs.sum()) * rows * (vectors * width + 17) + int(runs.steps.sum()) * per_step


def many_runs(base: Experiment, lab: RateLab, progress: Progress) -> ManyRuns:
    """As many as were asked for, or as fit into `MAX_WORK`."""
    fresh, data, settings = draws_fresh_data(base, lab), base.training_rows(), base.settings()
    # The library is quickest, but it varies only the order, and keeps only the weights.
    alike = not (fresh or base.w == "random" or base.holdout or data.target is not None)
    pieces: list[Sweep] = []
    extras: dict[str, list[float]] = {}
    done = work = 0

    def so_far() -> ManyRuns:
        runs = Sweep.joined(pieces)
        measured: dict[str, Floats] = {
            "steps": steps_to_converge(runs),
            "errors": runs.errors.astype(np.float64),
        }
        if not base.rule.on_mistakes:
            measured["loss"] = np.where(runs.stop == "diverged", np.inf, runs.loss)
        return ManyRuns(runs, measured | {k: np.array(found) for k, found in extras.items()}, fresh)

    while done < lab.runs and work < MAX_WORK:
        size = min(
            lab.runs - done, max(2, min(500 if alike else 200, done * MAX_WORK // (20 * work + 1)))
        )
        if alike:
            seed = (base.run_seed + done) % 2**32
            pieces.append(repeat(data.X, data.y, size, **settings | {"seed": seed}))
        else:
            pieces.append(one_by_one(base, range(done, done + size), fresh, extras))
        done, work = done + size, work + work_of(base, pieces[-1])
        progress(max(done / lab.runs, min(work / MAX_WORK, 1)), so_far)
    return so_far()


def one_by_one(
    base: Experiment, places: range, fresh: bool, extras: dict[str, list[float]]
) -> Sweep:
    """Each as `base.changed(…).trial()` would run it, which itself takes longer than a run."""
    random, split, settings, summaries = np.random.RandomState(), base.split, base.settings(), []
    for k in places:
        if fresh:
            random.seed(seed := (base.seed + k) % 2**32)
            table = generate(base.data, base.n, base.noise, random)
            split = (
                replace(base.task, seed=seed).split(table)
                if base.holdout
                else replace(split, data=table)
            )
        settings["seed"] = (base.run_seed + k) % 2**32
        if base.w == "random":
            random.seed(settings["seed"])
            settings["w_init"] = start_weights(base, random)
        data, held = split.data, split.held
        run = train(data.X, data.y, **settings)
        summary = Sweep.summary(run)
        # With fresh points a kernel's weights differ in number, and no plot shows them.
        summaries.append((*summary[:6], run.w[..., -1:], summary[7]) if fresh else summary)
        if base.split.held:
            errors = (run.model.winners(held.X) != held.labels).sum() if held else 0
            extras.setdefault("held_out", []).append(errors)
        if data.target is not None:
            extras.setdefault("disagreement", []).append(disagreement(run.model, data.target))
    return Sweep.of(summaries)
