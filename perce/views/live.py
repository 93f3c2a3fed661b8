"""What the player shows while the rate's slider is dragged: how the run ends at each stop.

All are trained before the drag, so following it takes no round trip.
"""

from time import perf_counter

import numpy as np

from perce.experiment.experiment import Experiment
from perce.experiment.trial import Trial
from perce.lab.findings import sentences
from perce.lab.rates import slider_rates
from perce.learn.progress import Progress
from perce.learn.sweeping import Sweep
from perce.text import translated
from perce.views.curves import sampled_steps, shows_loss
from perce.views.gallery import LAST_VOTER, ending
from perce.views.panels import panels_for
from perce.views.recording import stills
from perce.views.scene import scene
from perce.views.types import Preview, Scene, Series

SECONDS = 1.5
"""On large data, only the stops nearest to the present rate are ready by then."""
SAMPLES = 150


def live(
    experiment: Experiment, trial: Trial, curve: str, by_epoch: bool, progress: Progress
) -> Scene:
    began, found = perf_counter(), {}
    for rho in sorted(slider_rates(experiment), key=lambda rho: abs(np.log(rho / experiment.rho))):
        run = trial.run.trainer.run(rho)
        preview = Preview(
            rho=rho,
            steps=run.steps,
            epochs=run.epochs,
            errors=run.w_errors,
            lines=lines(Trial(trial.data, run, trial.held), curve, by_epoch),
        )
        found[rho] = Sweep.summary(run), preview
        progress(1)
        if perf_counter() - began > SECONDS:
            break
    summaries, previews = zip(*(found[rho] for rho in sorted(found)), strict=True)
    swept, note = (
        Sweep.of(list(summaries)),
        translated(LAST_VOTER) if experiment.rule.answer == "vote" else "",
    )
    still = stills(experiment.changed(epochs=1).trial(), swept.rhos, swept.w, swept.errors)
    shown = scene(trial, [still], panels_for(trial), previews=list(previews))
    labels = [sentences(f"{ending(swept, k)}.", note) for k in range(len(previews))]
    shown["layout"] = "live"
    shown["clock"] = {"unit": "run", "length": len(previews) - 1, "labels": labels}
    return shown


def lines(trial: Trial, curve: str, by_epoch: bool) -> list[Series]:
    """The curve that the player has on show, from a sample of the steps."""
    run, held = trial.run, trial.held
    epochs = np.unique(np.linspace(0, run.epochs, SAMPLES).round()).astype(np.int64)
    if curve == "updates":
        return [{"x": epochs[1:], "y": run.updates_per_epoch[epochs[1:] - 1]}]
    x = steps = sampled_steps(run, SAMPLES)
    if by_epoch:
        x, steps = epochs, np.append(0, run.updates_per_epoch.cumsum())[epochs]
    if curve == "loss" and shows_loss(run):
        return [{"x": x, "y": run.losses_at(steps)}]
    on_held = curve in ("held_out", "both") and held
    found = [run.answer_errors(steps, held.X, held.labels)] if on_held and held else []
    if curve != "held_out" or not found:
        of_answer = curve != "errors" and run.rule.answer != "last"
        found.insert(0, run.answer_errors(steps) if of_answer else run.errors_at(steps))
    return [{"x": x, "y": errors} for errors in found]
