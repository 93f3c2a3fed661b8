"""Perceptron learning with exact answers and a recorded history. See docs/library.md."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from perce.classic import perce, perce_fast
    from perce.estimator import Perceptron
    from perce.hosts.notebook import Playground
    from perce.learn.diagnosis import Diagnosis, diagnose
    from perce.learn.geometry import Analysis, analyse
    from perce.learn.run import Run
    from perce.learn.sweeping import Sweep, repeat, sweep
    from perce.learn.trainer import train
    from perce.practice.checking import Check, check

__all__ = [
    "Analysis",
    "Check",
    "Diagnosis",
    "Perceptron",
    "Run",
    "Sweep",
    "analyse",
    "check",
    "diagnose",
    "perce",
    "perce_fast",
    "playground",
    "repeat",
    "sweep",
    "train",
]


_HOMES = {
    "classic": ("perce", "perce_fast"),
    "estimator": ("Perceptron",),
    "learn.diagnosis": ("Diagnosis", "diagnose"),
    "learn.geometry": ("Analysis", "analyse"),
    "learn.run": ("Run",),
    "learn.sweeping": ("Sweep", "repeat", "sweep"),
    "learn.trainer": ("train",),
    "practice.checking": ("Check", "check"),
}


def __getattr__(name: str) -> Any:
    # Numba and scikit-learn are slow to import, so each name is imported when first used.
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"perce.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'perce' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def playground(
    X: ArrayLike | None = None, y: ArrayLike | None = None, **settings: Any
) -> Playground:
    """The playground as a live widget in a notebook, on these rows or else on iris.

    The settings are the fields of a link, such as `rho=1, w="zeros"`. `.run` is the run on show.
    """
    if not find_spec("anywidget"):
        raise ImportError('perce.playground needs the notebook extra: pip install ".[notebook]"')
    from perce.hosts.notebook import Playground

    return Playground(X, y, settings)
