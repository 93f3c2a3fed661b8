"""The controls above the player: each page's own settings."""

from functools import partial

from perce.experiment.links import as_text
from perce.lab.comparison import COMPARISONS, MAX_RUNS, MIN_RUNS
from perce.lab.rates import MEASURES, race_rates
from perce.session import lesson_page
from perce.session.controls import Control, Controls, declared
from perce.session.session import Session
from perce.session.sidebar import holdout_controls, main_controls, rare_controls
from perce.text import _, translated

SET_VIEW = ("set_view",)


def bar(session: Session) -> Controls:
    if session.page == "compare":
        return comparison_bar(session)
    if session.page == "lessons":
        return lesson_page.bar(session)
    if session.page == "practice":
        return [declared(session.view, "view", ("choose",))]
    if session.page == "rates":
        return rates_bar(session)
    return [declared(session.view, "view", SET_VIEW)] if session.page == "theory" else []


def rates_bar(session: Session) -> Controls:
    e, lab = session.experiment, session.view
    control = partial(declared, lab, to=SET_VIEW)
    runs = {n: _("{n:,} runs", n=n) for n in sorted({100, 500, 1000, 2000, lab.runs})}
    lacking = {"held_out": not e.holdout, "disagreement": e.data != "target"}
    lacking["loss"] = e.rule.on_mistakes
    measures = {
        name: translated(label) for name, label in MEASURES.items() if not lacking.get(name)
    }
    return [
        control("view"),
        control("rates", value=as_text(race_rates(e, lab)).replace(",", ", ")),
        control("overlay"),
        control("runs", kind="select", options=runs),
        control(
            "measure", options=measures, value=lab.measure if lab.measure in measures else "steps"
        ),
        control("fresh", label=_("Fresh data")) if e.uses("n") else None,
    ]


def comparison_bar(session: Session) -> Controls:
    view, runs = session.view, session.view.variations(session.experiment)

    def run_controls(k: int) -> Controls:
        experiment, to = session.experiment.changed(**runs[k]), ("set_run", k)
        return [
            Control(
                "note", _("What you change here belongs to this run. The rest follows the sidebar.")
            ),
            *main_controls(experiment, to),
            *rare_controls(experiment, to),
            Control(
                "button",
                _("Remove this run"),
                ("remove_run", k, len(runs)),
                enabled=len(runs) > MIN_RUNS,
            ),
        ]

    def extras() -> Controls:
        references = declared(view, "references", SET_VIEW, value=list(view.references))
        return [references, *holdout_controls(session.experiment)]

    return [
        Control(
            "menu",
            _("Comparisons"),
            ("open_comparison",),
            options=dict(enumerate(map(translated, COMPARISONS))),
        ),
        *(
            Control(
                "popover",
                _("Run {k}", k=k + 1),
                ("run", k, len(runs)),
                parts=partial(run_controls, k),
            )
            for k in range(len(runs))
        ),
        Control("button", _("Add"), ("add_run",)) if len(runs) < MAX_RUNS else None,
        declared(view, "align", SET_VIEW),
        Control("popover", _("Also show"), ("extras",), parts=extras),
    ]
