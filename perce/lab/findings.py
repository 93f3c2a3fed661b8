"""What the rate lab's runs show, in a sentence or two computed from those runs."""

from collections.abc import Sequence

import numpy as np

from perce.experiment.experiment import SCHEDULES, Experiment
from perce.experiment.trial import Trial
from perce.lab.rates import MAP_RATES, MAP_SIZES, SEED_RATES, SEEDS, finished, steps_to_converge
from perce.lab.remedies import Offer, attempt, offer
from perce.learn.compiled import Floats
from perce.learn.sweeping import Sweep
from perce.text import N_, _, counts, translated
from perce.text.style import notation

SCHEDULE_NAMES = SCHEDULES | {"constant": N_("constant ρ")}


def only_scales(experiment: Experiment) -> bool:
    """From zero, every score is proportional to rho. A margin is a fixed size to compare with."""
    has_margin = experiment.uses("margin") and experiment.margin
    return experiment.rule.on_mistakes and not experiment.start.any() and not has_margin


def about_rates(experiment: Experiment, swept: Sweep) -> str:
    steps = steps_to_converge(swept)
    alike = len(set(zip(swept.steps.tolist(), swept.errors.tolist(), swept.stop, strict=True))) == 1
    if alike and only_scales(experiment):
        taken = counts.steps(swept.steps[0])
        ending = _(
            "Every rate draws the same lines and stops after {n}, without converging.", n=taken
        )
        if np.isfinite(steps[0]):
            ending = _("Every rate draws the same lines and converges in {n}.", n=taken)
        return sentences(_("From a zero start, ρ only scales the weights."), ending)
    if np.isinf(steps).all():
        low, errors = swept.errors.min(), counts.errors(int(swept.errors.max()))
        if low == swept.errors.max():
            return _("No rate converges here; the runs end with {errors}.", errors=errors)
        return _(
            "No rate converges here; the runs end with {low:,} to {most}.", low=low, most=errors
        )
    return sentences(extremes(swept.rhos, steps), not_faster(swept.rhos, steps), stuck(swept))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def extremes(rhos: Floats, steps: Floats) -> str:
    fewest, most = int(steps.min()), int(steps[np.isfinite(steps)].max())
    if fewest == most:
        return _("Every rate here that converges takes {steps}.", steps=counts.steps(fewest))

    def rates_taking(count: int) -> str:
        found = [f"{rho:g}" for rho in rhos[steps == count]]
        if len(found) > 3:
            return _("{first} and {count} other rates", first=found[0], count=len(found) - 1)
        return ", ".join([*found[:-2], _(" and ").join(found[-2:])])

    return _(
        "Fastest is ρ = {quick}, with {fewest}; slowest is ρ = {slow}, with {most:,}.",
        quick=rates_taking(fewest),
        fewest=counts.steps(fewest),
        slow=rates_taking(most),
        most=most,
    )


def not_faster(rhos: Floats, steps: Floats) -> str:
    by_rate = [k for k in np.argsort(rhos) if np.isfinite(steps[k])]
    rises = np.diff(steps[by_rate])
    if not (rises > 0).any():
        return ""
    low, high = by_rate[rises.argmax() :][:2]
    return _(
        "A higher rate is not always faster: ρ = {high:g} takes {more}, "
        "and ρ = {low:g} takes {fewer:,}.",
        high=rhos[high],
        more=counts.steps(int(steps[high])),
        low=rhos[low],
        fewer=int(steps[low]),
    )


def stuck(swept: Sweep) -> str:
    values = {"count": int((~finished(swept)).sum()), "runs": len(swept.stop)}
    return _("{count} of the {runs} runs did not converge.", **values) if values["count"] else ""


def start_where_rho_matters(experiment: Experiment) -> list[Offer]:
    rule = {} if experiment.uses("w") else {"variant": "online"}
    if experiment.changed(w=(1, 1, 0), **rule).start_problem:
        label = _("Start at random, where ρ can matter")
        return [offer(label, w="random", **rule)] if only_scales(experiment) else []
    for w in ((1, 1, 0), (-1, 1, 0), (-1, -1, 1)) if only_scales(experiment) else ():
        runs = [attempt(experiment, rule | {"w": w, "rho": rho}) for rho in (0.001, 10)]
        if len({run and (run.steps, run.w_errors) for run in runs}) > 1:
            shown = tuple(notation().ordered(w))
            if rule:
                return [
                    offer(
                        _("Start the online rule from {w}, where ρ matters", w=shown), w=w, **rule
                    )
                ]
            return [offer(_("Start from {w}, where ρ matters", w=shown), w=w)]
    return []


def about_map(experiment: Experiment, swept: Sweep) -> str:
    stand_in = _(
        "Zero weights cannot be made larger, so this map starts from multiples of "
        "w₁ = w₂ = 1, b = 0."
    )
    if experiment.changed(w=(1, 1, 0)).start_problem:
        stand_in = _(
            "Zero weights cannot be made larger, so this map uses multiples of a random start."
        )
    return sentences("" if experiment.start.any() else stand_in, about_diagonals(experiment, swept))


def about_diagonals(experiment: Experiment, swept: Sweep) -> str:
    grid = steps_to_converge(swept).reshape(len(MAP_SIZES), len(MAP_RATES))
    if np.isinf(grid).all():
        return _(
            "None of these {n} runs converges or settles, whatever the rate and the start.",
            n=grid.size,
        )
    if not experiment.rule.on_mistakes:
        return sentences(
            _(
                "This rule aims at scores of a fixed size, so both ρ and the size of the start "
                "matter."
            ),
            stuck(swept),
        )
    diagonals = [grid.diagonal(k) for k in range(2 - len(MAP_SIZES), len(MAP_RATES) - 1)]
    level = sum(len(set(diagonal.tolist())) == 1 for diagonal in diagonals)
    if level == len(diagonals):
        return _(
            "Only the ratio of ρ to the size of the start matters: along each of the {level} "
            "diagonals, where that ratio is fixed, all runs end the same way.",
            level=level,
        )
    return sentences(
        _("Here ρ is also compared with the margin.")
        if experiment.uses("margin")
        else _("Rounding decides some ties here."),
        _(
            "So runs end the same way along only {level} of the {count} diagonals, where ρ over "
            "the size "
            "of the start is fixed.",
            level=level,
            count=len(diagonals),
        ),
    )


def about_schedules(trials: Sequence[Trial]) -> str:
    def ending(trial: Trial) -> str:
        run = trial.run
        values = {
            "name": translated(SCHEDULE_NAMES[run.settings.schedule]),
            "epochs": counts.epochs(run.epochs),
        }
        if run.stop == "converged":
            return _("{name} converges in {epochs}", **values)
        if run.stop == "settled":
            return _("{name} settles in {epochs}", **values)
        if run.stop == "diverged":
            return _("{name} diverges", **values)
        values["errors"] = counts.errors(run.w_errors)
        if trial.diagnosis.kind != "decayed":
            return _("{name} has {errors} after {epochs}", **values)
        values["rate"] = f"{run.rates[-1]:.3g}"
        return _(
            "{name} almost stops: it has {errors} after {epochs}, at a rate of {rate}", **values
        )

    return _("Here {endings}.", endings="; ".join(map(ending, trials)))


def quartiles(swept: Sweep) -> Floats:
    """(3, rates): steps at the quartiles over seeds. Each is a real run's, and may be infinite."""
    steps = np.sort(steps_to_converge(swept).reshape(SEEDS, len(SEED_RATES)), axis=0)
    return steps[[SEEDS // 4, SEEDS // 2, SEEDS - 1 - SEEDS // 4]]


def about_seeds(rates: Floats, median: Floats) -> str:
    if np.isinf(median).all():
        return _("At no rate do half of the {n} seeds converge.", n=SEEDS)
    best = median.argmin()
    values = {"seeds": SEEDS, "rho": rates[best], "steps": counts.steps(int(median[best]))}
    if len(set(median.tolist())) == 1:
        return _("Over {seeds} seeds every rate has the same median: {steps}.", **values)
    return _("Over {seeds} seeds the lowest median is at ρ = {rho:g}: {steps}.", **values)
