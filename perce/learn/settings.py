"""The schedules and orders, and the checked settings of one run."""

import math
from collections.abc import Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from perce.learn import checks
from perce.learn.compiled import Ints
from perce.learn.kernels import KERNELS, Kernel
from perce.learn.lifting import LIFTS
from perce.learn.plan import FIXED, RANDOM_MISTAKE, SHUFFLED, Plan
from perce.learn.rows import Rows
from perce.learn.rules import RULES
from perce.text import UserError

SCHEDULES = {"constant": 0.0, "inverse": 1.0, "inverse_sqrt": 0.5}
"""The rate in epoch t is ρ / t^power."""
ORDERS = {"cyclic": FIXED, "shuffled": SHUFFLED, "random_mistake": RANDOM_MISTAKE}
ON_LINE = {"mistake": 0.0, "positive": 1.0, "negative": -1.0, "first": -1.0}
MULTICLASS = ("argmax", "ovr")
TOLERANCE = 1e-12
NO_STEP_LIMIT = 2**62


class Settings:
    """The keyword arguments of `train`, checked. docs/library.md describes each."""

    def __init__(
        self,
        *,
        variant: str = "online",
        rho: float = 1.0,
        w_init: ArrayLike | None = None,
        schedule: str | None = None,
        order: str | Sequence[int] | Ints = "cyclic",
        on_line: str = "mistake",
        tolerance: float = TOLERANCE,
        standardise: bool = False,
        max_epochs: int = 1000,
        max_steps: int | None = None,
        seed: int = 0,
        margin: float | None = None,
        kernel: str | None = None,
        degree: int | None = None,
        gamma: float | None = None,
        bias: bool = True,
        stop_early: bool = True,
        lift: str | Sequence[str] = (),
        multiclass: str | None = None,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        **unknown: object,
    ) -> None:
        if unknown:
            raise UserError("there is no setting called {names}", names=", ".join(unknown))
        self.variant = checks.choice("variant", variant, RULES)
        self.rule = rule = RULES[variant]
        self.schedule = checks.choice(
            "schedule", rule.schedule if schedule is None else schedule, SCHEDULES
        )
        self.w_init, self.order, self.standardise = w_init, copy(order), bool(standardise)
        self.bias, self.stop_early, self.on_line = bool(bias), bool(stop_early), on_line
        self.classes, self.sample_weight = classes, copy(sample_weight)
        usual = "argmax" if rule.argmax else "ovr"
        self.multiclass = checks.choice("multiclass", multiclass or usual, MULTICLASS)
        listed = lift if isinstance(lift, list | tuple) else [lift] if lift else []
        chosen = {checks.choice("lift", name, LIFTS) for name in listed}
        self.lift = tuple(name for name in LIFTS if name in chosen)
        self.tolerance = checks.number("tolerance", tolerance, zero_allowed=True)
        if "kernel" in rule.takes:
            kernel = checks.choice("kernel", "rbf" if kernel is None else kernel, KERNELS)

        for name, given, applies, needs in (
            ("margin", margin, "margin" in rule.takes, "variant='margin'"),
            ("kernel", kernel, "kernel" in rule.takes, "variant='kernel'"),
            ("lift", self.lift or None, "kernel" not in rule.takes, "variants without a kernel"),
            ("degree", degree, kernel == "polynomial", "kernel='polynomial'"),
            ("gamma", gamma, kernel == "rbf", "kernel='rbf'"),
        ):
            if given is not None and not applies:
                raise UserError("{name} applies only to {needs}", name=name, needs=needs)
        if not isinstance(order, str) and "order" not in rule.takes:
            raise UserError("a list as order applies only to rules that visit rows in turn")

        self.kernel = None
        if kernel:
            power = checks.whole("degree", 2 if degree is None else degree, 1, 20)
            width = checks.number("gamma", 1.0 if gamma is None else gamma)
            self.kernel = Kernel(power if kernel == "polynomial" else 0, width)
        mode = ORDERS[checks.choice("order", order, ORDERS)] if isinstance(order, str) else FIXED
        if margin is None:
            margin = 1.0 if "margin" in rule.takes else 0.0
        margin = checks.number("margin", margin, zero_allowed=True)
        if max_steps is None:
            max_steps = NO_STEP_LIMIT
        repeats = self.schedule == "constant" and (mode == FIXED or rule.mode == "batch")
        self.plan = Plan(
            rho=checks.number("rho", rho),
            decay=SCHEDULES[self.schedule],
            margin=margin,
            on_line=ON_LINE[checks.choice("on_line", on_line, ON_LINE)],
            order=mode,
            seed=checks.whole("seed", seed, 0, 2**32 - 1),
            max_epochs=checks.whole("max_epochs", max_epochs),
            max_steps=checks.whole("max_steps", max_steps, 1),
            can_cycle=repeats and self.stop_early and rule.on_mistakes,
            can_settle=self.stop_early and not rule.on_mistakes,
            skip_above=margin if rule.on_mistakes else math.inf,
        )

    def rows(self, X: ArrayLike, y: ArrayLike) -> Rows:
        return Rows(X, y, self.standardise, self.bias, self.lift, self.classes)

    def visiting_order(self, rows: int) -> Ints:
        """One epoch's visits. A list comes first, then the rows that it leaves out."""
        if isinstance(self.order, str):
            return np.arange(rows)
        listed = np.asarray(self.order)
        whole_numbers = listed.ndim == 1 and listed.size and listed.dtype.kind in "iu"
        if not whole_numbers or listed.min() < 0 or listed.max() >= rows:
            raise UserError(
                "order must be one of {orders}, or a list of row numbers from 0 to {last}",
                orders=", ".join(map(repr, ORDERS)),
                last=rows - 1,
            )
        return np.concatenate([listed.astype(np.int64), np.setdiff1d(np.arange(rows), listed)])
