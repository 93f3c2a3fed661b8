"""The declared controls: which are shown, and what they send."""

import pytest

from perce.experiment.experiment import Experiment
from perce.session.bars import bar
from perce.session.pages import PAGES
from perce.session.sidebar import FAMILIES, sidebar
from tests.sessions import flat, opened, scene, send, use


def test_only_settings_with_an_effect_are_shown():
    def shown(link):
        return flat(sidebar(opened(link).experiment)).keys()

    usual = shown("")
    assert shown("variant=margin") ^ usual >= {"Margin", "A point on the line is"}
    assert usual - shown("variant=kernel") >= {"Start weights", "w₁, w₂, b"}
    assert shown("variant=kernel&kernel=polynomial") ^ shown("variant=kernel") == {
        "Degree",
        "Gamma",
    }
    assert "Order of the points" not in shown("variant=batch")
    assert shown("order=1,2") - usual == {"Points to visit first"}
    assert shown("data=moons") - usual == {"Points", "Noise", "Seed"}
    assert shown("holdout=0.2") - usual == {
        "Seed of the held-out points",
        "✓ A line can separate the training points",
    }
    assert "✗ No line can separate these points" in shown("neg=virginica&pos=versicolor")


@pytest.mark.parametrize(
    ("link", "label", "value", "changes"),
    [
        ("", "x axis", "petal_width", {"x": "petal_width", "y": "petal_length"}),
        ("", "Class +1", "rest", {"pos": "rest"}),
        ("w=ones", "Start weights", "typed", {"w": (1, 1, 1)}),
        ("", "Start weights", "random", {"w": "random"}),
        ("", "w₁, w₂, b", "(2, −1, 0.5)", {"w": (2, -1, 0.5)}),
        ("", "Learning rate ρ", 3.0, {"rho": 3}),
        ("", "Order of the points", "listed", {"order": (0,)}),
        ("order=0", "Points to visit first", "3, 1", {"order": (2, 0)}),
        ("", "Points held out", 0.2, {"holdout": 0.2}),
    ],
)
def test_a_control_changes_its_setting_and_then_shows_it(link, label, value, changes):
    session = opened(link)
    expected = session.experiment.changed(**changes)
    use(session, sidebar(session.experiment), label, value)
    assert session.experiment == expected
    shown = flat(sidebar(expected))[label]
    assert shown.value == {"w₁, w₂, b": "2, -1, 0.5"}.get(label, value)
    assert not shown.options or shown.value in shown.options


def test_a_comparisons_runs_can_be_added_changed_and_removed():
    session = opened(page="compare")
    assert not flat(bar(session))["Remove this run"].enabled
    for _ in range(2):
        use(session, bar(session), "Add")
    assert "Add" not in flat(bar(session))
    use(session, flat(bar(session))["Run 3"].parts(), "Exact rho", "2")
    second = flat(bar(session))["Run 2"].parts()
    for _ in range(2):
        use(session, second, "Remove this run")
    use(session, bar(session), "Reference lines", ["widest"])
    assert session.link().endswith(
        "runs=~variant:pocket%3Brho:2~variant:averaged&align=epoch&references=widest"
    )
    use(session, bar(session), "Comparisons", 3)
    assert (session.experiment.data, scene(session)["runs"][1]["variant"]) == ("xor", "kernel")


def outline(controls):
    """The kinds of the controls, with what each holds in brackets."""
    return " ".join(
        control.kind + (f"({inner})" if (inner := outline(control.parts())) else "")
        for control in filter(None, controls)
    )


def test_the_layout_of_the_sidebar_and_the_bars():
    rule = "select group(note) row(slider text) row(select text) row(select number) toggle"
    rare = "group(pills) toggle toggle group(select) group(select) text"
    pairs = "popover(note" + " link" * 6 + ")"
    data = f"group(row(select select) row(select select) {pairs})"
    assert (
        outline(sidebar(Experiment()))
        == f"row(menu button) select {data} {rule} more({rare} select)"
    )
    assert outline(bar(opened(page="rates"))) == "tabs text toggle"
    assert (
        outline(bar(opened("view=sweep", "rates"))) == outline(bar(opened(page="theory"))) == "tabs"
    )
    assert outline(bar(opened(page="lessons"))) == "tabs button"
    online = f"popover(note {rule} {rare} button)"
    batch = online.replace("group(select) group", "group group")
    assert (
        outline(bar(opened(page="compare")))
        == f"menu {online} {batch} button tabs popover(pills select)"
    )


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    "link", ["", "rho=0.1053&holdout=0.25&order=1&w=ones", "data=moons&variant=kernel"]
)
def test_every_choice_on_offer_is_accepted_and_then_shown(page, link):
    def controls(session):
        return flat([*bar(session), *(sidebar(session.experiment) if page == "playground" else [])])

    for label, control in controls(opened(link, page)).items():
        if control.kind in ("select", "tabs", "slider"):
            assert control.value in control.options
            for value in [option for option in control.options if option not in FAMILIES][:4]:
                session = opened(link, page)
                send(session, *control.sends, value)
                assert (session.notice, controls(session)[label].value) == ("", value), label


def test_the_slider_gains_a_mark_for_a_typed_rate():
    usual, typed = (
        flat(sidebar(Experiment(rho=rho)))["Learning rate ρ"].options for rho in (1, 0.105)
    )
    assert (usual.keys() - typed.keys(), typed[0.105]) == ({0.1}, "0.105")
