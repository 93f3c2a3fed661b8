"""The relatives on screen, a dragged rate, many runs, and the target line."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from perce.lab.presets import ADALINE, from_query
from perce.lab.target import disagreement
from tests.browser.test_access import violations
from tests.browser.test_beyond import svg_texts
from tests.browser.visitor import COLOUR, LI_HANG

pytestmark = pytest.mark.player

CALTECH = "data=target&n=10&order=random_mistake&w=zeros&rho=1"


def grab_slider(v):
    """Press the thumb, and return a function that drags it to a share of the track."""
    v.idle()
    slider = v.page.get_by_role("slider", name="Learning rate")
    thumb = v.page.get_by_test_id("stSliderThumbValue").locator("..")
    track = (slider if v.on_site else thumb.locator("..")).bounding_box()
    box = track if v.on_site else thumb.bounding_box()
    y = box["y"] + box["height"] / 2
    v.page.mouse.move(box["x"] + box["width"] / 2, y)
    v.page.mouse.down()

    def drag(share):
        v.page.mouse.move(track["x"] + share * track["width"], y, steps=3)
        return slider.get_attribute("aria-valuetext") if v.on_site else thumb.inner_text()

    return drag


@pytest.mark.host("app", "site")
def test_the_boundary_and_the_curve_follow_the_slider_without_the_server(visit, far_away):
    v = visit("/?step=3", far_away)
    drag, curves = grab_slider(v), set()
    drag(0.6)
    v.shows(dragging=True)
    v.idle()
    sent = len(v.frames)
    for share in (0.1, 0.3, 0.8):
        run = from_query(f"rho={drag(share)}").trial().run
        v.shows(steps=run.steps, errors=0)
        expect(v.caption).to_contain_text(f"converged in {run.steps} steps")
        a, b, c = run.w
        assert v.painted(3, -(3 * a + c) / b) == "ink"
        curves.add(v.page.get_by_test_id("curve").screenshot())
    assert (len(curves), len(v.frames), v.link["rho"]) == (3, sent, "0.1")
    v.page.mouse.up()
    v.links(rho=f"{run.plan.rho:g}")
    v.shows(dragging=False, step=run.steps, playing=False)


@pytest.mark.host("app", "site")
def test_a_drag_that_ends_where_it_began_changes_nothing(visit):
    v = visit("/?step=3")
    drag = grab_slider(v)
    drag(0.9)
    v.shows(dragging=True)
    assert drag(0.5) == "0.1"
    v.page.mouse.up()
    v.shows(dragging=False, step=3, steps=12)


def test_divergence_is_watched_explained_and_remedied(visit):
    v = visit()
    v.example("Examples", "ρ too large")
    v.shows(steps=10)
    v.end()
    expect(v.caption).to_contain_text("η = 0.01 is above the critical rate, 0.000494")
    expect(v.player).to_contain_text("log scale")
    assert not re.search("NaN|Infinity|undefined", v.player.inner_text())
    v.click(re.compile("Standardise: loss"))
    v.links(standardise="1")
    v.end()
    v.shows(errors=0)
    expect(v.player).not_to_contain_text("log scale")


@pytest.mark.parametrize(
    ("variant", "working"),
    [
        ("adaline", "c = 0.1×(1 − 2.2) = −0.12"),
        ("logistic", "c ≈ 0.1 / (1 + exp(1.1)) ≈ 0.024974"),
        ("passive_aggressive", "c ≈ min(0.1, max(0, 1 − (−0.36842)) / 3) ≈ 0.1"),
        ("adaline_batch", "point 1: s = 3.4, 1 − s = −2.4"),
        ("voted", "so they get that many votes"),
    ],
)
def test_explain_shows_each_rules_own_arithmetic(visit, variant, working):
    v = visit(LI_HANG.replace("rho=1", "rho=0.1") + f"&variant={variant}&epochs=2&step=2")
    v.press("e")
    expect(v.page.get_by_test_id("working")).to_contain_text(working)
    assert violations(v) is None


def test_the_menu_reaches_the_relatives_and_the_slider_their_rates(visit):
    v = visit()
    if not v.on_site:  # Streamlit lists only the options in view.
        v.menu("Variant").fill("Batch Ada")
        v.page.get_by_role("option", name="Batch Adaline").click()
    else:
        v.choose("Variant", "Batch Adaline")
    v.links(variant="adaline_batch")
    expect(v.sidebar).to_contain_text("1e-05")


def test_logistic_is_shaded_by_its_probability(visit):
    link = "variant=logistic&w=zeros&epochs=5&order=shuffled"
    v = visit(f"/?{link}&step=500")
    places = [(0.5, -0.5), (1.2, 1.3), (5.2, 0.2)]
    canvas = v.page.locator(".canvases > canvas:last-of-type").first
    strengths = [canvas.evaluate(COLOUR, v.pixel(*place))[3] for place in places]
    sureness = np.abs(np.tanh(from_query(link).trial().run.decision(places) / 2))
    assert strengths == pytest.approx(0.32 * 255 * sureness, abs=4)


def test_the_loss_view_shows_the_surface_and_each_points_loss(visit):
    link = f"{ADALINE}&rho=0.0004&epochs=9"
    v = visit(f"/theory?view=loss&{link}&step=4")
    expect(v.player).to_contain_text(f"Loss ≈ {from_query(link).trial().run.losses[4]:.5g}")
    assert {"Adaline", "perceptron", "score y·(w·x)"} <= set(svg_texts(v))


def test_a_bar_opens_its_run_with_its_own_target(visit):
    v = visit(f"/rates?view=seeds&{CALTECH}")
    v.page.get_by_text("Fresh data").click()
    v.links(fresh="1")
    v.idle()  # The link comes first, and the bars change until the last run has ended.
    v.shows(outdated=False, unfinished=False)
    expect(v.caption).to_contain_text("differ from the target on 0.1")
    assert violations(v) is None
    v.page.mouse.move(*v.pixel(22, 200))
    expect(v.player).to_contain_text(re.compile(r"Steps 20 – 24: \d+ runs"))
    v.click_at(22, 200)
    expect(v.button("You pick")).to_be_visible()
    v.links(data="target")
    v.end()
    assert 20 <= v.reads("steps") <= 24
    trial = from_query(v.page.evaluate("location.search")).trial()
    assert f"disagreement {disagreement(trial.run.model, trial.data.target):.1%}" in svg_texts(v)
