"""Each page's own settings, and how it makes its scene."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from perce.experiment.experiment import Experiment
from perce.experiment.links import Linked, flag
from perce.lab.comparison import Comparison
from perce.lab.rates import RateLab
from perce.learn.progress import Progress
from perce.lessons.lesson import Place
from perce.practice.page import Practice
from perce.text import N_
from perce.views.compare_scene import compare
from perce.views.rate_scenes import rate_lab
from perce.views.theory_scenes import Theory, theory
from perce.views.types import Scene


class Page(NamedTuple):
    title: str
    settings: type[Linked]
    draw: Callable[[Experiment, Any, Progress], Scene] | None = None
    """None for one run on one plot, or if the page draws from more than these."""
    own_runs: bool = False
    """Such a page leaves the playground's experiment alone, and has a column for a sidebar."""


@dataclass(frozen=True)
class Playground(Linked):
    wait: bool = flag("")
    """Whether the visitor has asked for the full answer about separability."""

    def link(self) -> dict[str, str]:
        return {}


PAGES = {
    "playground": Page(N_("Playground"), Playground),
    "rates": Page(N_("Learning rates"), RateLab, rate_lab),
    "compare": Page(N_("Compare"), Comparison, compare),
    "theory": Page(N_("Theory"), Theory, theory),
    "lessons": Page(N_("Lessons"), Place, own_runs=True),
    "practice": Page(N_("Practice"), Practice, own_runs=True),
}
