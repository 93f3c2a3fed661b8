"""One visitor's language and notation. They change how everything is written, and never a run."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple


class Notation(NamedTuple):
    rate: str = "rho"
    bias: str = "last"
    labels: str = "signs"

    def changed(self, word: str) -> Notation:
        return self._replace(**{part: word for part, words in CHOICES.items() if word in words})

    def link(self) -> str:
        """Only what differs from the usual, but never nothing."""
        return ",".join(word for word in self if word not in Notation()) or self.rate

    def ordered[Entry](self, entries: Sequence[Entry]) -> list[Entry]:
        """A vector that ends with the bias's entry, as it is written. With a threshold, w ends
        with θ = −b and x with −1, so that w·x and the update stay as they are."""
        others: list[Any] = list(entries)
        last = others.pop()
        if self.bias == "threshold" and not isinstance(last, str):
            last = 0 - last
        return [last, *others] if self.bias == "first" else [*others, last]

    def stored(self, entries: Sequence[float]) -> list[float]:
        """The way back from `ordered`."""
        return [*entries[1:], entries[0]] if self.bias == "first" else self.ordered(entries)

    def bias_value(self, b: float) -> float:
        return self.ordered([b])[0]


CHOICES = {
    "rate": ("rho", "eta", "alpha"),
    "bias": ("last", "first", "threshold"),
    "labels": ("signs", "01"),
}


def alone(symbol: str) -> str:
    """A pattern for a letter that is not part of a word, or of a placeholder."""
    return rf"(?<![A-Za-z_{{']){symbol}(?![A-Za-z_}}])"


Rewrites = tuple[tuple[str, str], ...]
REWRITES: dict[str, Rewrites] = {
    "eta": (("ρ", "η"),),
    "alpha": (("α", "a"), ("ρ", "α")),  # The dual form's α must give way.
    "last": ((r"\{ONE\}", "1"),),
    "first": ((r"\{ONE\}", "1"), (alone("b"), "w₀")),
    "threshold": (
        *((r"\{ONE\}", "−1"), (r"b ← b \+", "θ ← θ −")),
        *((r"\+ " + alone("b"), "− θ"), (alone("b"), "θ")),
    ),
    "signs": ((r"\{NEG\}", "−1"), (r"\{POS\}", "+1")),
    "01": (
        *((r"\{NEG\}", "0"), (r"\{POS\}", "1")),
        *((rf"(?<![A-Za-z{{]){y}(?=·| − w| ×)", f"(2{y}−1)") for y in ("y", "yⱼ")),
        (r"yᵢ", "(2yᵢ−1)"),
    ),
}
"""Messages are written with ρ, b and y = ±1. These patterns, which the player gets too, turn them
into another notation before any value is filled in. {NEG} and {POS} are the two labels, and {ONE}
is the entry of x that the bias multiplies."""


class Style(NamedTuple):
    language: str = "en"
    notation: Notation = Notation()


STYLE = ContextVar("style", default=Style())  # noqa: B039 (a tuple cannot change)


def notation() -> Notation:
    return STYLE.get().notation


def axis_of_bias() -> str:
    """The name for an axis or a bar that shows b itself."""
    return {"last": "b", "first": "w₀", "threshold": "−θ"}[notation().bias]
