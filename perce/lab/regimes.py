"""What the rate does to a relative of the perceptron: too small crawls, and too large diverges."""

import numpy as np
from numpy.typing import NDArray

from perce.experiment.experiment import Experiment
from perce.lab.rates import rate_limit
from perce.learn.sweeping import Sweep
from perce.text import N_, _

REGIMES = {"slow": N_("too slow"), "good": N_("near the lowest loss")}
REGIMES |= {"rough": N_("overshoots"), "diverged": N_("diverges")}
NEAR = 0.02
"""Of the way from the lowest loss to the loss of zero weights."""


def regimes(swept: Sweep, loss_at_zero: float) -> NDArray[np.str_]:
    """For each run, one of `REGIMES`, by its loss beside the lowest of all."""
    loss = np.where(swept.stop == "diverged", np.inf, swept.loss)
    if np.isinf(loss).all():
        return np.full(len(loss), "diverged")
    good = loss <= loss.min() + NEAR * abs(loss_at_zero - loss.min())
    slow = swept.rhos < swept.rhos[loss.argmin()]
    return np.select([np.isinf(loss), good, slow], ["diverged", "good", "slow"], "rough")


def limit_label(experiment: Experiment) -> tuple[float, str] | None:
    limit = rate_limit(experiment)
    if not limit or experiment.rule.loss != "squared":
        return None
    if experiment.schedule_name != "constant":  # A falling rate can start above it.
        return None
    if experiment.rule.mode == "batch":
        return limit, _("critical rate {rate:.3g}", rate=limit)
    return limit, _("safe below {rate:.3g}", rate=limit)


def about_regimes(experiment: Experiment, swept: Sweep, kinds: NDArray[np.str_]) -> str:
    found = []
    if (slow := swept.rhos[kinds == "slow"]).size:
        found.append(_("At ρ = {rho:g} and below, learning is too slow.", rho=slow.max()))
    if (good := np.flatnonzero(kinds == "good")).size:
        best = good[swept.loss[good].argmin()]
        values = {"rho": swept.rhos[best], "loss": swept.loss[best]}
        found.append(_("The lowest loss, {loss:.3g}, is reached at ρ = {rho:g}.", **values))
    if (diverged := swept.rhos[kinds == "diverged"]).size:
        found.append(_("The smallest rate here that diverges is {rho:g}.", rho=diverged.min()))
    else:
        found.append(_("None of these rates diverges."))
    if (limit := limit_label(experiment)) and experiment.rule.mode == "batch":
        found.append(_("The critical rate is {rate:.3g}.", rate=limit[0]))
    return " ".join(found)
