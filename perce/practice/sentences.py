"""What a check says to the student. Vectors are written with the bias where they put it."""

from typing import Any

import numpy as np

from perce.practice.conventions import State
from perce.practice.fitting import Fit
from perce.practice.work import written
from perce.text import N_, _, counts, translated

MOST_TERMS = 8
LAYOUTS = {
    "last": N_("the last number is the constant term"),
    "first": N_("the first number is the constant term"),
    "threshold": N_("the last number is a threshold θ, which is subtracted"),
    "threshold_first": N_("the first number is a threshold θ, which is subtracted"),
    "absent": N_("there is no bias"),
    "unprinted": N_("the bias is not in the list, so it is checked only through the other weights"),
}
ORDERS = {
    "cyclic": N_("online, with the points in turn"),
    "restart": N_("online, restarting from the first row after each update"),
    "free": N_("online, with a free choice among the misclassified points"),
    "batch": N_("batch"),
    "batch_decay": N_("batch, at the rate ρ/t"),
    "batch_mean": N_("batch, divided by the number of points"),
}
TIES = {
    "mistake": N_("a point on the line is a mistake"),
    "positive": N_("a point on the line counts as positive"),
    "negative": N_("a point on the line counts as negative"),
    "half": N_("a point on the line is predicted as 0, which gives half a step"),
}
GRAINS = {
    "update": N_("one vector per update"),
    "visit": N_("one vector per visit"),
    "epoch": N_("one vector per epoch"),
    "final": N_("only the final vector"),
}
SLIPS = {
    "bias": N_("The bias was not updated. It changes at every update, like the other weights."),
    "sign": N_(
        "The sign of the update is flipped. Add a positive point, and subtract a negative one."
    ),
    "rate": N_("The learning rate ρ was left out of the update."),
    "bias_sign": N_("The sign of the bias's update is flipped."),
    "bias_rate": N_("The learning rate ρ was left out of the bias's update."),
    "labels": N_(
        "The labels 0 and 1 seem to be used as y, so a point of the class 0 changes nothing. "
        "In the update, that class needs the factor −1."
    ),
    "correct": N_("The weights were updated on a point that is already classified correctly."),
    "missed": N_("A misclassified point caused no update."),
}


def number(value: float) -> str:
    return f"{float(f'{value:.12f}') + 0:.7g}".replace("-", "−")


def factor(value: float) -> str:
    return f"({number(value)})" if number(value).startswith("−") else number(value)


def vector(values: Any) -> str:
    shown = [*map(number, values)]
    if len(shown) > MOST_TERMS:
        shown[3:-1] = ["…"]
    return f"({', '.join(shown)})"


def products(w: Any, x: Any) -> str:
    terms = [f"{factor(a)}×{factor(b)}" for a, b in zip(w, x, strict=True)]
    return " + ".join(terms if len(terms) <= MOST_TERMS else [*terms[:3], "…", terms[-1]])


def convention(fit: Fit) -> str:
    found = fit.program.convention
    parts = [ORDERS[found.order], LAYOUTS[fit.reading.layout], TIES[found.tie], GRAINS[fit.grain]]
    parts += [N_("each step is 2·ρ, as the form (y − ŷ) gives with labels ±1")] * (
        found.factor == 2
    )
    parts += [N_("the class that sorts first is the positive one")] * found.swapped
    ends_on_a_tie = fit.finished and fit.program.shares(fit.path[-1])[0].any()
    parts += [N_("rounding in plain floats decides a tie")] * bool(
        fit.path[-1].rounded or ends_on_a_tie
    )
    return _("Convention: {parts}.", parts=_("; ").join(map(translated, parts)))


def right(fit: Fit) -> list[str]:
    lines = [_("Your work is right."), convention(fit)]
    if not fit.finished and not fit.program.convention.bias:
        lines.append(
            _("No line through the origin separates these points, so this run never ends.")
        )
    elif not fit.finished:
        lines.append(_("No line separates these points, so the run has to be stopped somewhere."))
    return lines


def stopped_early(fit: Fit, at_a_limit: bool) -> list[str]:
    errors = counts.errors(fit.program.mistakes(fit.path[-1]))
    first = _(
        "Every step is right, but the run stops early: its last weights make {errors}.",
        errors=errors,
    )
    advice = _("Go on until a whole epoch has no mistakes.")
    if at_a_limit:
        advice = _(
            "That is right if the task sets a limit on the epochs, which these numbers cannot "
            "tell. If not, go on until a whole epoch has no mistakes."
        )
    return [first, advice, convention(fit)]


def only_the_start() -> list[str]:
    return [_("There is too little to tell: the weights never change from the start.")]


def too_rounded() -> list[str]:
    return [_("There is too little to tell: the rounding hides the steps. Print more digits.")]


def order_unknown() -> list[str]:
    return [
        _(
            "This cannot be told: no fixed order of the points gives these weights, but a "
            "random one may."
        ),
        _("Print the weights after every update."),
    ]


def final_unknown(separates: bool) -> list[str]:
    lines = [
        _(
            "This cannot be told from the final weights alone: no usual run was found that ends "
            "there."
        )
    ]
    lines += [_("They do separate the points.")] * separates
    return [*lines, _("Print the weights after every update.")]


def about_the_start() -> str:
    return _("This check starts from zeros. If you started from other weights, give them too.")


def wrong(fit: Fit, expected: State, slip: str | None) -> list[str]:
    layout, k = fit.reading.layout, fit.count
    theirs, ours = (vector(written(w, layout)) for w in (fit.reading.vectors[k], expected.w))
    if fit.grain == "final":
        lines = [
            _("Your final weights, {theirs}, are not the end of any usual run.", theirs=theirs)
        ]
        if not fit.program.mistakes(expected):
            lines.append(_("With the convention below, the run ends at {ours}.", ours=ours))
    else:
        first = _(
            "Vector {n} of your list is the first wrong one: you have {theirs}, and it should "
            "be {ours}.",
            n=k + 1,
            theirs=theirs,
            ours=ours,
        )
        lines = [first, *arithmetic(fit, expected)]
    if slip:
        lines.append(_("Likely cause: {slip}", slip=translated(SLIPS[slip])))
    return [*lines, convention(fit)]


def arithmetic(fit: Fit, expected: State) -> list[str]:
    """The work from the last right vector; for a whole epoch, of its first update."""
    program, state = fit.program, fit.path[-1]
    layout = fit.reading.layout if fit.reading.layout != "unprinted" else "last"
    if fit.grain == "epoch":
        expected = next(program.after_update(state), state)
    old, new = written(state.w, layout), written(expected.w, layout)
    moved = expected.w is not state.w
    if not moved and (fit.grain != "visit" or fit.lenient):
        return [
            _("The weights {w} classify every point correctly, so nothing changes.", w=vector(old))
        ]
    update = f"{vector(old)} + {vector(new - old)} = {vector(new)}"
    if program.convention.batch:
        numbers = vector(np.add(expected.rows, 1))
        return [
            _(
                "The misclassified points are {numbers}, so: {update}.",
                numbers=numbers,
                update=update,
            )
        ]
    i = expected.rows[0] if moved else state.place
    x = written(program.Z[i] * program.y[i], layout)
    values = {"n": i + 1, "x": vector(x), "sum": f"{products(old, x)} = {number(float(old @ x))}"}
    point = _("Point {n} is in the negative class, with x = {x}. Its score is {sum}.", **values)
    if program.y[i] > 0:
        point = _("Point {n} is in the positive class, with x = {x}. Its score is {sum}.", **values)
    if not moved:
        return [point, _("It is classified correctly, so nothing changes.")]
    size = number(np.abs(new - old).max() / (np.abs(x).max() or 1))
    update = f"{vector(old)} {'+' if program.y[i] > 0 else '−'} {size}×{vector(x)} = {vector(new)}"
    lines = [point, _("It is misclassified, so: {update}.", update=update)]
    return lines + [_("That is the first update of this epoch.")] * (fit.grain == "epoch")
