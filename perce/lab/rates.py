"""The learning-rate lab's runs: many rates, start sizes and seeds on one experiment."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perce.experiment.experiment import RATES, Experiment
from perce.experiment.links import Linked, between, choice, flag, number, setting, words
from perce.experiment.trial import Trial
from perce.learn.compiled import Floats
from perce.learn.progress import Progress
from perce.learn.sweeping import Sweep, sweep
from perce.text import N_, UserError

VIEWS = {
    **{"race": N_("Race"), "sweep": N_("Sweep"), "map": N_("Rate and start")},
    **{"schedules": N_("Schedules"), "seeds": N_("Many runs")},
}
MEASURES = {"steps": N_("Steps"), "errors": N_("Training errors")}
MEASURES |= {"held_out": N_("Held-out errors"), "disagreement": N_("Disagreement")}
MEASURES["loss"] = N_("Loss")


def tidy(values: Floats, digits: int = 3) -> Floats:
    """A few significant digits, so that the label on screen is the very rate that ran."""
    return np.array([float(f"{value:.{digits}g}") for value in values])


RACE_RATES = (0.01, 0.03, 0.1, 0.3, 1.0, 10.0)
AROUND_CRITICAL = (0.003, 0.03, 0.4, 0.93, 1.07, 4)
SWEEP_RATES = tidy(np.logspace(-3, 1, 241))
SEED_RATES = SWEEP_RATES[::10]
SLIDER_RATES = tidy(
    np.append(np.outer(10.0 ** np.arange(-3, 1), (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)), 10)
)
SEEDS = 15
# Equal, unrounded log steps on both axes put equal ratios on the diagonals.
MAP_RATES = 10.0 ** (np.arange(-15, 6) / 5)
MAP_SIZES = 10.0 ** (np.arange(-10, 6) / 5)


def read_rates(rates: Any, lab: Any) -> tuple[float, ...]:
    """None leaves the choice to `race_rates`."""
    if len(words(rates)) > len(RACE_RATES):
        raise UserError("should be one to six rates")
    return tuple(between(rate, *RATES) for rate in words(rates))


def racing(lab: RateLab) -> bool:
    return lab.view == "race"


def repeating(lab: RateLab) -> bool:
    return lab.view == "seeds"


@dataclass(frozen=True)
class RateLab(Linked):
    view: str = choice("race", N_("View"), VIEWS, kind="tabs")
    rates: tuple[float, ...] = setting((), N_("Up to six rates"), read_rates, applies=racing)
    overlay: bool = flag(N_("One plot"), applies=racing)
    runs: int = number(1000, N_("Runs"), 2, 2000, applies=repeating)
    measure: str = choice("steps", N_("Measure"), MEASURES, applies=repeating)
    fresh: bool = flag(N_("Fresh data for each run"), applies=repeating)

    def link(self) -> dict[str, str]:
        usual = RateLab().values()
        fields = super().link()
        return {
            k: text
            for k, text in fields.items()
            if text and (self.uses(k) or getattr(self, k) != usual[k])
        }


def rate_limit(experiment: Experiment) -> float | None:
    with suppress(UserError):  # The page says what is wrong with the data.
        if (limit := experiment.rate_limit) and math.isfinite(limit):
            return limit
    return None


def suited(experiment: Experiment, rates: Floats) -> Floats:
    """Rates from 0.001 to 10, moved by a power of ten to where this rule's rate matters."""
    if not (limit := rate_limit(experiment)):
        return rates
    power = int(np.clip(math.ceil(math.log10(limit)), -12, 5))
    power = power if experiment.rule.loss == "squared" else min(power + 1, 0)
    return np.array([float(f"{rate * 10.0**power:.12g}") for rate in rates])


def slider_rates(experiment: Experiment) -> list[float]:
    """The slider's stops. A typed rate takes the place of the nearest, or extends the range."""
    rates, rho = suited(experiment, SLIDER_RATES).tolist(), experiment.rho
    nearest = min(rates, key=lambda rate: abs(math.log(rate / rho)))
    replaced = nearest if rates[0] < rho < rates[-1] else None
    return sorted({rho, *(rate for rate in rates if rate != replaced)})


def race_rates(experiment: Experiment, lab: RateLab) -> tuple[float, ...]:
    """Those that were typed; or for Adaline, from far below the critical rate to above it."""
    limit = rate_limit(experiment)
    rates = suited(experiment, np.array(RACE_RATES))
    if limit and experiment.rule.loss == "squared":
        rates = np.clip(tidy(limit * np.array(AROUND_CRITICAL), 2), *RATES)
    return lab.rates or tuple(rates.tolist())


def trials_of(
    base: Experiment, variations: list[dict[str, Any]], progress: Progress
) -> list[Trial]:
    trials = []
    for changes in variations:
        trials.append(base.changed(**changes).trial())
        progress(len(trials) / len(variations))
    return trials


def sweep_each(
    experiment: Experiment, variations: Sequence[dict[str, Any]], rates: Floats, progress: Progress
) -> Sweep:
    """Every rate under each variation of the settings in turn, end to end.

    The work goes in pieces of about a tenth of a second, with `progress` told between them.
    """
    data, pieces, size, done = experiment.training_rows(), [], 4, 0
    for changes in variations:
        settings = experiment.changed(**changes).settings()
        del settings["rho"]
        left = rates
        while len(left):
            now, left, began = left[:size], left[size:], perf_counter()
            pieces.append(sweep(data.X, data.y, now, **settings))
            size = int(np.clip(0.1 * len(now) / (perf_counter() - began), 2, len(rates)))
            done += len(now)
            progress(done / (len(variations) * len(rates)), lambda: Sweep.joined(pieces))
    return Sweep.joined(pieces)


def start_sizes(experiment: Experiment) -> list[dict[str, Any]]:
    """The map's rows: the start weights at each size. A zero start has no size, so another stands
    in for it: (1, 1, 0) where that fits, and else a random one."""
    starts = (experiment.changed(w=w).start for w in (experiment.w, Experiment().w, "random"))
    start = next(w for w in starts if w.any()).ravel()
    return [{"w": tuple((size * start).tolist())} for size in MAP_SIZES]


def finished(swept: Sweep) -> NDArray[np.bool_]:
    return np.isin(swept.stop, ("converged", "settled"))


def steps_to_converge(swept: Sweep) -> Floats:
    """Infinite for a run that did not converge, so that it can never pass for a quick one."""
    return np.where(finished(swept), swept.steps, np.inf)
