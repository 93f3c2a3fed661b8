"""The experiment's controls, which every page but the lessons shares."""

from functools import partial
from typing import Any

from perce.experiment.experiment import ORDERS, SCHEDULES, Experiment
from perce.experiment.links import as_text
from perce.experiment.start import STARTS, as_written
from perce.lab.presets import PRESETS
from perce.lab.rates import slider_rates
from perce.learn.rules import RULES
from perce.session.controls import Control, Controls, around, declared
from perce.session.data_controls import SET, data_controls
from perce.session.explanations import explanation
from perce.text import N_, _, all_translated, translated
from perce.text.style import STYLE, notation

FAMILIES = {"perceptrons": N_("── Perceptrons ──"), "relatives": N_("── Relatives ──")}
MOST_TYPED = 40
"""More start weights than this are not shown in a box."""


def sidebar(experiment: Experiment) -> Controls:
    def rare() -> Controls:
        return [*rare_controls(experiment, SET), *holdout_controls(experiment)]

    titles = dict(enumerate(map(translated, PRESETS)))
    examples = Control("menu", _("Examples"), ("example",), options=titles)
    return [
        around("row", examples, Control("button", _("Open a file"), ("show_upload",))),
        declared(experiment, "data", SET),
        around("group", *data_controls(experiment)),
        *main_controls(experiment, SET),
        Control("more", _("More"), ("more",), parts=rare),
    ]


def family(name: str) -> list[str]:
    return [k for k, rule in RULES.items() if rule.on_mistakes == (name == "perceptrons")]


def variant_menu() -> dict[str, str]:
    """Each family under its heading. Choosing a heading gives the first of its family."""
    menu: dict[str, str] = {}
    for name, heading in FAMILIES.items():
        menu |= {name: heading} | {variant: RULES[variant].label for variant in family(name)}
    return all_translated(menu)


def main_controls(e: Experiment, to: tuple[Any, ...]) -> Controls:
    """`to` is where their messages go: to the experiment, or to one run of a comparison."""
    control = partial(declared, e, to=to)
    rates = {rate: as_text(rate) for rate in slider_rates(e)}
    slider = Control(
        "slider",
        _("Learning rate ρ"),
        (*to, "rho"),
        e.rho,
        rates,
        width=2.1,
        help=explanation("rho"),
    )
    exact = _(
        "Exact {name}", name=notation().rate if STYLE.get().language == "en" else translated("ρ")
    )
    start = Control(
        *("select", _("Start weights"), (*to, "start")),
        value="zeros" if e.start_problem else e.w if e.w in STARTS else "typed",
        options=all_translated(STARTS) | {"typed": _("Typed")},
        help=explanation("start"),
    )
    weights = as_written(e)
    names = ["w₁", *([] if e.shape[1] == 2 else ["w₂"] if e.shape[1] == 3 else ["…"])]
    label = ", ".join(notation().ordered([*names, translated("b")]) if e.bias else names)
    label = _("{names} by class", names=label) if e.many else label
    typed = None
    if len(weights) <= MOST_TYPED:
        typed = control("w", label=label, value=", ".join(map(as_text, weights)))
    return [
        control("variant", options=variant_menu()),
        around(
            "group", Control("note", translated(e.rule.summary), ("variant",)), control("margin")
        ),
        around("row", slider, control("rho", label=exact, help=None)),
        around(
            "row",
            start if e.uses("w") else None,
            typed,
            *map(control, ("kernel", "degree", "gamma")),
        ),
        around(
            "row",
            control("schedule", value=e.schedule_name, options=all_translated(SCHEDULES)),
            control("epochs"),
        ),
        control("standardise"),
    ]


def rare_controls(e: Experiment, to: tuple[Any, ...]) -> Controls:
    control = partial(declared, e, to=to)
    orders = all_translated(ORDERS) | {"listed": _("As listed")}
    order = control("order", kind="select", value="listed" if e.picks else e.order, options=orders)
    numbers = ", ".join(str(row + 1) for row in e.picks)
    picks = Control("text", _("Points to visit first"), (*to, "picks"), numbers)
    return [
        around("group", control("lift", value=list(e.lift))),
        control("bias"),
        control("stop_early"),
        around("group", order, picks if order and e.picks else None, control("run_seed")),
        around("group", control("on_line", label=_("A tie is")) if e.many else control("on_line")),
        control("tolerance"),
    ]


def holdout_controls(e: Experiment) -> Controls:
    shares = sorted({0.0, 0.1, 0.2, 0.3, 0.4, 0.5, e.holdout})
    options = {share: f"{share * 100:g}%" if share else _("None") for share in shares}
    label = _("Seed of the held-out points")
    return [
        declared(e, "holdout", SET, kind="select", options=options),
        None if e.uses("n") else declared(e, "seed", SET, label=label),
    ]
