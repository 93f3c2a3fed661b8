"""The learning rules. Start reading here.

A row x gets a 1 appended, its label is y = ±1, and its score s = y·(w·x) is positive when the
weights get it right. Every rule is

    w += c·y·x

and differs only in c. To add a rule, write its c as a function and give it a row in `RULES`.

With three or more classes, each has its own weights. Then s is the score of the row's class less
that of its best rival, and the first gains c·x while the second loses it: see rivals.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from perce.text import N_


def perceptron(s: float, rate: float, margin: float, x_squared: float) -> float:
    return rate if s <= 0 else 0.0


def with_margin(s: float, rate: float, margin: float, x_squared: float) -> float:
    return rate if s <= margin else 0.0


def adaline(s: float, rate: float, margin: float, x_squared: float) -> float:
    return rate * (1 - s)


def logistic(s: float, rate: float, margin: float, x_squared: float) -> float:
    return rate / (1 + float(np.exp(s)))


def passive_aggressive(s: float, rate: float, margin: float, x_squared: float) -> float:
    # Scores creep up to 1, and rounding must not decide when they have reached it.
    return min(rate, (1 - s) / x_squared) if s < 1 - 1e-9 else 0.0


Coefficient = Callable[[float, float, float, float], float]


@dataclass(frozen=True)
class Rule:
    label: str
    summary: str
    c: Coefficient
    mode: Literal["row", "batch", "dual"] = "row"
    """Update after each row; add up all the rows once per epoch; or keep one α for each row."""
    answer: Literal["last", "best", "mean", "vote"] = "last"
    """Which of the weights that the run went through are its result."""
    takes: tuple[str, ...] = ("w_init", "order", "on_line")
    """The settings that have an effect, beside those that every rule has."""
    schedule: str = "constant"
    on_mistakes: bool = True
    """c is the rate up to the margin and 0 above it, so the engine may pass over the other rows."""
    code: tuple[str, str] = ("y·(w·x) {wrong}", "w ← w + {rate}·y·x")
    """The test and the update, as the pseudocode shows them. A relative has c, and no test."""
    loss: str = "perceptron"
    """Its name in losses.py."""
    argmax: bool = True
    """Whether it has an argmax form. If not, many classes go one against the rest."""


def relative(
    label: str, summary: str, c: Coefficient, formula: str, loss: str, **more: Any
) -> Rule:
    """A rule that also updates on rows that are right."""
    code = formula, "w ← w + c·y·x"
    return Rule(label, summary, c, on_mistakes=False, code=code, loss=loss, **more)


RULES = {
    "online": Rule(N_("Online"), N_("Updates at once on each mistake."), perceptron),
    "batch": Rule(
        N_("Batch"),
        N_("Adds up all mistakes, once per epoch."),
        perceptron,
        mode="batch",
        takes=("w_init", "on_line"),
        schedule="inverse",
        code=("y·(w·x) {wrong}", "w ← w + {rate}·Σ y·x"),
    ),
    "dual": Rule(
        N_("Dual"),
        N_("As Online, but counts each point's mistakes (α)."),
        perceptron,
        mode="dual",
        code=("yᵢ·({start}Σ αⱼ·yⱼ·Gⱼᵢ + b) {wrong}", "αᵢ ← αᵢ + {rate},  b ← b + {rate}·yᵢ"),
    ),
    "kernel": Rule(
        N_("Kernel"),
        N_("As Dual, with a boundary that can curve."),
        perceptron,
        mode="dual",
        takes=("kernel", "order", "on_line"),
        code=("yᵢ·(Σ αⱼ·yⱼ·K(xⱼ, xᵢ) + b) {wrong}", "αᵢ ← αᵢ + {rate},  b ← b + {rate}·yᵢ"),
    ),
    "margin": Rule(
        N_("Margin"),
        N_("Also updates on points near the line."),
        with_margin,
        takes=("w_init", "order", "margin"),
        code=(N_("y·(w·x) ≤ margin"), "w ← w + {rate}·y·x"),
    ),
    "pocket": Rule(
        N_("Pocket"), N_("As Online, but keeps the best weights so far."), perceptron, answer="best"
    ),
    "averaged": Rule(
        N_("Averaged"),
        N_("As Online, but the result is the mean weights."),
        perceptron,
        answer="mean",
    ),
    "voted": Rule(
        N_("Voted"), N_("As Online, but all the weights so far vote."), perceptron, answer="vote"
    ),
    "adaline": relative(
        N_("Adaline"),
        N_("Moves each point's score towards its label."),
        adaline,
        formula="{rate}·(1 − {s})",
        loss="squared",
        argmax=False,
    ),
    "adaline_batch": relative(
        N_("Batch Adaline"),
        N_("Gradient descent on the squared error."),
        adaline,
        formula="{rate}·(1 − {s})",
        loss="squared",
        argmax=False,
        mode="batch",
        takes=("w_init", "on_line"),
    ),
    "logistic": relative(
        N_("Logistic"),
        N_("Learns the probability of each class."),
        logistic,
        formula="{rate} / (1 + exp({s}))",
        loss="log",
        argmax=False,
    ),
    "passive_aggressive": relative(
        N_("Passive-aggressive"),
        N_("The smallest step to a score of 1, up to ρ."),
        passive_aggressive,
        formula="min({rate}, max(0, 1 − {s}) / {x_squared})",
        loss="hinge",
    ),
}
