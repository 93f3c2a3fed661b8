"""One problem as a list of questions, each with its answer and the hints for the usual slips."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perce.practice import sentences
from perce.practice.problems import CLASSES, Problem, Visit
from perce.practice.sentences import number, products, vector
from perce.text import _, translated
from perce.text.style import notation

SUBSCRIPTS = "₁₂₃₄₅₆"


class Question(NamedTuple):
    visit: Visit
    text: str
    solution: str
    hint: str
    names: str = ""
    """Of the numbers to type. Without them, it asks whether the point is misclassified."""
    answer: tuple[int, ...] = ()
    slips: tuple[tuple[tuple[int, ...], str], ...] = ()
    """Wrong answers, each with its own hint."""


def conventions(problem: Problem) -> str:
    """All that is needed to get the same numbers."""
    start = _(
        "Start from all weights 0, with ρ = 1. Visit the points in turn, until a whole epoch "
        "has no mistakes."
    )
    row = _(
        "Write w = {w} and x = {x}.",
        w=f"({weight_names(problem)})",
        x=f"({', '.join(inputs(problem))})",
    )
    test = _("A point is misclassified if y·(w·x) ≤ 0, so a score of 0 is a mistake.")
    if problem.many:
        rule = _(
            "Each class has its own w. A point is misclassified unless its own class has the "
            "highest score alone. Then add x to that class's w, and subtract x from the w of the "
            "other class with the highest score (of equals, the first)."
        )
        return f"{start} {row} {rule}"
    if problem.rule == "dual":
        rule = _(
            "The score of point i is Σ αⱼ·yⱼ·(xⱼ·xᵢ) + b. It is misclassified if yᵢ·score ≤ 0. "
            "Then αᵢ ← αᵢ + 1, and b ← b + yᵢ."
        )
        return f"{start} {rule}"
    if problem.rule == "batch":
        rule = _(
            "Keep w during an epoch. At its end, w ← w + Σ y·x, over its misclassified points."
        )
        return f"{start} {row} {test} {rule}"
    return f"{start} {row} {test} {_('Then w ← w + y·x.')}"


def inputs(problem: Problem) -> list[str]:
    return notation().ordered(["x₁", "x₂", translated("{ONE}")]) if problem.bias else ["x₁", "x₂"]


def weight_names(problem: Problem) -> str:
    if problem.rule == "dual":
        counts = [translated(f"α{digit}") for digit in SUBSCRIPTS[: len(problem.points)]]
        return ", ".join([*counts, translated("b")])
    return ", ".join(
        notation().ordered(["w₁", "w₂", translated("b")]) if problem.bias else ["w₁", "w₂"]
    )


def shown(problem: Problem, entries: object) -> tuple[int, ...]:
    """A vector that ends with the bias's entry, in the visitor's notation."""
    values = [int(value) for value in np.ravel(entries)]  # type: ignore[call-overload]
    if problem.rule == "dual":
        return (*values[:-1], int(notation().bias_value(values[-1])))
    return (*(notation().ordered(values) if problem.bias else values[:-1]),)


def state(problem: Problem, step: int, label: int = 0) -> list[int]:
    """What the student keeps: one class's weights; or the counts α, and b."""
    w: list[int] = problem.weights[step, label].tolist()
    return [*problem.alpha(step), w[-1]] if problem.rule == "dual" else w


def class_of(problem: Problem, row: int) -> str:
    label = problem.labels[row]
    return CLASSES[label] if problem.many else translated("{POS}" if label else "{NEG}")


def scoring(problem: Problem, visit: Visit) -> str:
    """The arithmetic of a visit's scores."""
    x, w = problem.x(visit.row), problem.weights[visit.step]
    if problem.rule == "dual":
        used = [(j, count) for j, count in enumerate(problem.alpha(visit.step)) if count]
        counts = [count * problem.y(j) for j, count in used]
        dots = [int(np.dot(problem.points[j], x[:-1])) for j, _count in used]
        bias = notation().bias_value
        return (
            f"{products([*counts, bias(w[0, -1])], [*dots, bias(1)])} = {number(visit.scores[0])}"
        )
    sums = [
        f"{products(shown(problem, own), shown(problem, x))} = {number(score)}"
        for own, score in zip(w, visit.scores, strict=True)
    ]
    return (
        "; ".join(f"{k}: {s}" for k, s in zip(CLASSES, sums, strict=True))
        if problem.many
        else sums[0]
    )


def verdict_question(problem: Problem, visit: Visit) -> Question:
    point = {
        "n": visit.row + 1,
        "x": vector(problem.points[visit.row]),
        "label": class_of(problem, visit.row),
    }
    text = _(
        "Epoch {epoch}. Point {n} is {x}, of the class {label}. Is it misclassified?",
        epoch=visit.epoch,
        **point,
    )
    values = {"n": visit.row + 1, "sum": scoring(problem, visit)}
    solution = _("Point {n} is classified correctly. Score: {sum}.", **values)
    if visit.wrong:
        solution = _("Point {n} is misclassified. Score: {sum}.", **values)
    hint = _(
        "Work out its score with the current weights. The class {POS} needs a score above 0, "
        "and the class {NEG} one below 0."
    )
    if problem.many:
        hint = _("Work out all three scores. The point's own class must have the highest.")
    if visit.tied:
        hint = _("There is a tie here, and a tie counts as a mistake.")
    return Question(visit, text, solution, hint)


def update_questions(problem: Problem, visit: Visit) -> Iterator[Question]:
    own, names = problem.labels[visit.row], weight_names(problem)
    for label in (own, visit.rival) if problem.many else (0,):
        old, new = (np.array(state(problem, visit.step + k, label)) for k in (0, 1))
        change, last = new - old, np.arange(len(old)) == len(old) - 1
        slips = [
            (old - change, sentences.SLIPS["sign"]),
            (old + change * ~last, sentences.SLIPS["bias"]),
            (old + np.where(last, -change, change), sentences.SLIPS["bias_sign"]),
            (old, sentences.SLIPS["missed"]),
        ]
        hints = [(shown(problem, w), translated(hint)) for w, hint in slips]
        hints.append(
            (shown(problem, change), _("That is only the change. Add it to the old weights."))
        )
        text = _("What are the new weights?")
        if problem.many:
            hints[0] = hints[0][0], _("The point's own class adds x, and its rival subtracts x.")
            text = _("What are the new weights of the class {label}?", label=CLASSES[label])
        elif problem.rule == "dual":
            hints[0] = hints[0][0], _("A count α only grows, whatever the class of its point.")
            text = _("What are the new counts α, and the new bias?")
        elif problem.rule == "batch":
            only_last = old + problem.y(visit.row) * np.array(problem.x(visit.row))
            hints.append(
                (shown(problem, only_last), _("Add up all the misclassified points of this epoch."))
            )
            text = _("The epoch is over. What are the new weights?")
        a, b, c = (vector(shown(problem, w)) for w in (old, change, new))
        solution = _("The update is {sum}.", sum=f"{a} + {b} = {c}")
        yield Question(visit, text, solution, "", names, shown(problem, new), (*hints,))


def questions(problem: Problem) -> list[Question]:
    found = []
    for visit in problem.visits:
        found.append(verdict_question(problem, visit))
        found += update_questions(problem, visit) if visit.updates else []
    return found


def hint_for(question: Question, given: tuple[float, ...]) -> str:
    if known := next((hint for wrong, hint in question.slips if wrong == given), None):
        return known
    names = question.names.split(", ")
    off = [name for name, a, b in zip(names, given, question.answer, strict=True) if a != b]
    return _("Work out {names} again.", names=", ".join(off))
