"""The practice page's link."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from perce.experiment.experiment import RATES
from perce.experiment.links import Linked, choice, flag, number, setting
from perce.practice.problems import LEVELS, RULES, Problem, deal
from perce.text import N_

VIEWS = {"hand": N_("Practise by hand"), "check": N_("Check my work"), "sheets": N_("Worksheets")}
SOURCES = {"typed": N_("Typed below"), "playground": N_("The playground's points")}
MAX_LINKED = 3000
"""Characters of one pasted text. A longer one stays out of the address."""
AND_GATE = "0 0 0\n0 1 0\n1 0 0\n1 1 1"


def text(default: str, label: str, kind: str = "paste", **more: Any) -> Any:
    return setting(default, label, lambda value, page: str(value), kind=kind, **more)


def only(*views: str) -> dict[str, Any]:
    return {"applies": lambda page: page.view in views}


@dataclass(frozen=True)
class Practice(Linked):
    view: str = choice("hand", N_("View"), VIEWS, kind="tabs")
    rule: str = choice("online", N_("Rule"), RULES, **only("hand", "sheets"))
    level: str = choice("easy", N_("Difficulty"), LEVELS, **only("hand", "sheets"))
    problem: int = number(1, N_("Problem"), 1, 10**6, **only("hand"))
    done: int = number(0, "", 0, 1000, **only("hand"))
    """The questions that have been answered."""
    helped: int = number(0, "", 0, 1000, **only("hand"))
    """Those of them that needed a hint."""
    tries: int = number(0, "", 0, 1, **only("hand"))
    """The wrong answers to this one."""
    ties: bool = flag(N_("Include a point on the line"), **only("sheets"))
    source: str = choice("typed", N_("Data"), SOURCES, **only("check"))
    rows: str = text(
        AND_GATE,
        N_("One point on each line, with its label last"),
        applies=lambda page: page.view == "check" and page.source == "typed",
    )
    rate: float = number(1.0, N_("Learning rate ρ"), *RATES, kind="text", **only("check"))
    begin: str = text("", N_("Start, if not zeros"), "text", **only("check"))
    work: str = text("", N_("Your weights, as you wrote or printed them"), **only("check"))

    def link(self) -> dict[str, str]:
        fields = super().link()
        return {k: v for k, v in fields.items() if self.uses(k) and 0 < len(v) <= MAX_LINKED}

    @cached_property
    def dealt(self) -> Problem:
        return next(deal(self.rule, self.level, f"practice {self.problem}", self.level == "hard"))
