"""The first screen, playback, and what is drawn."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from perce.lab.presets import from_query
from tests.browser.visitor import LI_HANG, SEPALS

pytestmark = pytest.mark.player


@pytest.mark.smoke
def test_the_first_screen_plays_by_itself_and_fits(visit):
    v = visit(live=False)
    v.shows(points=100)
    assert 10 <= v.reads("steps") <= 30
    v.wait_for_step(2)
    for part in (
        v.plot,
        v.button("Go to the end"),
        v.caption,
        v.page.get_by_text("Standardise the"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    assert v.main.evaluate("e => e.scrollHeight <= e.clientHeight")
    shapes = v.page.locator(".scatterlayer .point").evaluate_all(
        "e => e.map(p => p.getAttribute('d'))"
    )
    assert (len(shapes), len(set(shapes))) == (100, 2)
    v.end()
    expect(v.caption).to_have_text("Converged in 12 steps (4 epochs).")


@pytest.mark.smoke
def test_keys_buttons_scrubber_and_curve_move_the_playhead(visit):
    v = visit(LI_HANG + "&step=2")
    v.shows(step=2, steps=7, playing=False, errors=1)
    moves = {"ArrowRight": 3, "PageDown": 4, "ArrowLeft": 3, "PageUp": 2, "End": 7, "Home": 0}
    for key, step in (*moves.items(), ("ArrowUp", 2), ("ArrowUp", 3), ("ArrowDown", 2)):
        v.press(key)
        v.shows(step=step)
    for name, step in (
        ("Step forward", 3),
        ("Next epoch", 4),
        ("Next epoch", 6),
        ("Previous epoch", 4),
    ):
        v.click(name)
        v.shows(step=step)
    v.page.get_by_label("Playhead").fill("1")
    v.shows(step=1)
    curve = v.page.get_by_test_id("curve")
    curve.click(position={"x": curve.bounding_box()["width"] * 0.7, "y": 20})
    v.shows(step=5)
    v.links(step="5")
    v.press("Space")
    v.shows(playing=True)
    v.shows(step=7, playing=False)


def test_a_clicker_works_while_a_control_has_the_focus(visit):
    v = visit(LI_HANG + "&step=0")
    v.page.get_by_label("Exact rho").focus()
    v.press("PageDown", "ArrowRight", "Space")
    v.shows(step=1, playing=False)


def test_playback_needs_no_server(visit):
    v = visit(SEPALS + "&step=0")
    expect(v.page.get_by_text("A line can separate these points")).to_be_visible()
    v.idle()
    v.frames.clear()
    v.page.get_by_label("Speed").select_option("1000")
    v.click("Play")
    v.shows(step=1539, errors=0, playing=False)
    assert v.frames == []


def test_zero_vertical_and_distant_boundaries(visit):
    v = visit(LI_HANG + "&step=0")
    assert v.painted(2, 2) is None
    expect(v.caption).to_contain_text("no line yet")
    v.page.get_by_label("Playhead").fill("4")
    expect(v.caption).to_contain_text("the bias alone makes the whole plane negative")
    assert {v.painted(*place) for place in ((0.3, 3.5), (4.5, 0.5))} == {"neg"}

    v = visit("/?data=points&points=1_0_1~-1_0_-1&w=zeros&rho=1&variant=batch&step=1")
    assert [v.painted(x, 1.2) for x in (-0.5, 0, 0.5)] == ["neg", "ink", "pos"]

    v = visit(SEPALS + "&step=0")
    assert {v.painted(7, 4.2), v.painted(4.2, 4.2)} == {"pos"}
    # The arrow lies on the way from the middle of the plot to the line x + y = 0.
    assert "ink" in {v.painted(5.65 - t, 3.2 - t) for t in np.arange(1.2, 1.45, 0.05)}


@pytest.mark.parametrize("settings", ["", "&standardise=1", "&w=-1,-1,4&step=0"])
def test_shading_follows_the_sign_of_the_score(visit, settings):
    v = visit(LI_HANG + "&step=99" + settings)
    expected = ["pos", "neg"] if "step=0" in settings else ["neg", "pos"]
    assert [v.painted(0.5, 0.6), v.painted(4.5, 3.5)] == expected
    assert (", standardised" in v.player.inner_text()) == ("standardise" in settings)


def test_features_of_very_different_spans_under_a_kernel(visit):
    points = "0_0_-1~100_3600_-1~0_3600_1~100_0_1"
    v = visit(f"/?data=points&points={points}&variant=kernel&standardise=1&step=999")
    v.shows(errors=0)
    assert [v.painted(25, 900), v.painted(75, 900)] == ["neg", "pos"]


@pytest.mark.parametrize(
    "query",
    [
        "data=blobs&n=2000&noise=1",
        "data=blobs&n=2000&noise=1&standardise=1&on_line=positive&w=zeros&variant=averaged",
    ],
)
def test_errors_at_the_playhead_are_exact_where_the_curve_is_thinned(visit, query):
    run = from_query(query).trial().run
    v = visit(f"/?{query}&step=0")
    v.shows(steps=run.steps)
    assert run.steps >= 100_000
    steps = np.array([0, 1, 777, 54_321, run.steps - 1])
    for step, errors in zip(steps, run.errors_at(steps), strict=True):
        v.page.get_by_label("Playhead").fill(str(step))
        v.shows(step=step, errors=errors)


def test_zoom_and_hover(visit):
    v = visit(LI_HANG + "&step=7")
    v.page.mouse.move(*v.pixel(4, 3))
    expect(v.page.locator(".hoverlayer")).to_contain_text("point 2")
    before = v.pixel(2, 2)
    v.click("Zoom")
    v.drag(v.pixel(0.5, 2.5), v.pixel(2.5, 0.5))
    expect(v.button("Reset zoom")).to_be_visible()
    assert v.pixel(2, 2) != before
    assert [v.painted(1.3, 1.4), v.painted(1.2, 1.8), v.painted(2.1, 2.2)] == ["neg", "ink", "pos"]
    v.shows(points=3)
    v.click("Reset zoom")
    assert v.pixel(2, 2) == pytest.approx(before, abs=1)


def test_every_variant_plays_to_its_verdict(visit):
    v = visit(LI_HANG)
    for variant in ("Batch", "Dual", "Kernel", "Margin", "Pocket", "Averaged"):
        v.choose("Variant", variant)
        v.links(variant=variant.lower())
        trial = from_query(f"{LI_HANG}&variant={variant.lower()}").trial()
        v.shows(steps=trial.run.steps)
        v.end()
        expect(v.caption).to_have_text(trial.diagnosis.sentence)
        expect(v.page.get_by_label("Margin", exact=True)).to_have_count(int(variant == "Margin"))
        expect(v.page.get_by_label("w₁, w₂, b")).to_have_count(int(variant != "Kernel"))


def test_a_remedy_is_one_click_and_keeps_its_promise(visit):
    v = visit(SEPALS + "&variant=batch&w=zeros&rho=1&epochs=10000&step=10000")
    expect(v.caption).to_contain_text("Separable, but the rate became too small")
    v.click("Standardise: converges in 3 steps")
    v.shows(steps=3)
    expect(v.page.get_by_label("Standardise the features", exact=True)).to_be_checked()

    v = visit("/?data=xor&w=zeros&step=4")
    expect(v.caption).to_contain_text("cycle of 4 steps")
    v.click(re.compile("RBF kernel: converges"))
    v.links(variant="kernel")
    v.end()
    v.shows(errors=0)


def test_keys_work_after_a_choice_in_the_sidebar(visit):
    v = visit(LI_HANG)
    v.choose("Variant", "Dual")
    v.links(variant="dual")
    v.press("Home", "ArrowRight", "e")
    v.shows(step=1, side="explain")
    v.type("Exact rho", "2")
    v.links(rho="2")
    v.press("End")
    v.shows(step=7)


def test_the_readout_agrees_with_the_arithmetic_at_the_last_step(visit):
    v = visit("/?variant=batch&step=99")
    v.press("e")
    expect(v.page.get_by_test_id("working")).to_contain_text("+ 0.02 × Σ")
    expect(v.page.locator(".readout")).to_contain_text(re.compile("Epoch5 of 6.*Rate0.02"))


def test_the_line_tool_gives_a_verdict_and_gives_way_to_a_kernel(visit):
    v = visit(LI_HANG + "&step=0")
    v.click("Drag the starting line")
    v.drag(v.pixel(0.5, 2), v.pixel(4, 2))
    expect(v.caption).to_contain_text("Converged in 0 steps")
    v.choose("Variant", "Kernel")
    v.links(variant="kernel")
    v.click_at(2, 4)
    v.shows(points=4)


def test_redo_on_a_mac_whose_key_arrives_in_lower_case(visit):
    v = visit(LI_HANG)
    v.click_at(2, 4)
    v.shows(points=4)
    for shift, points in ((False, 3), (True, 4)):
        v.player.dispatch_event("keydown", {"key": "z", "metaKey": True, "shiftKey": shift})
        v.shows(points=points)


def test_the_curve_stays_still_while_long_weights_play(visit):
    v = visit("/?data=blobs&n=2000&noise=1&rho=0.1121")
    heights = v.page.get_by_test_id("curve").evaluate(
        """(curve) => new Promise((done) => {
          const seen = [];
          new ResizeObserver(() => seen.push(curve.clientHeight)).observe(curve);
          setTimeout(done, 1500, seen);
        })"""
    )
    assert heights == sorted(heights, reverse=True)
