"""Explanations, picking, presenter mode, theory and lessons."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LI_HANG, SEPALS

pytestmark = pytest.mark.player


def test_a_step_is_explained_with_its_numbers(visit):
    v = visit(LI_HANG + "&step=2")
    v.click("Explain")
    working = v.page.get_by_test_id("working")
    expect(working).to_contain_text("w·x = 3×1 + 3×1 + 1 = 7")
    expect(working).to_contain_text("y·(w·x) = −7 < 0: a mistake")
    expect(working.locator("tbody td")).to_have_text(["3", "3", "1", *["−1"] * 3, "2", "2", "0"])
    expect(v.page.locator(".lit")).to_have_text("w ← w + ρ·y·x")
    v.page.get_by_test_id("trace").get_by_role("row").last.click()
    v.shows(step=4)

    v.page.get_by_label("Slow").check()
    v.press("Home", "ArrowRight", "ArrowRight")
    expect(working).to_contain_text("y·(w·x) = 22 > 0: correct")
    expect(v.page.locator(".lit")).to_have_text("if y·(w·x) ≤ 0:")
    v.shows(step=1)
    v.press("End")
    expect(v.page.get_by_text("visit 18 of 18", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("variant=batch&step=1", "Σ y·x = (6, 5, 1)"),
        ("variant=dual&step=3", "score = 1×6 + (−1)×2 + 0 = 4"),
        ("variant=kernel&kernel=polynomial&step=2", "score = 1×49 + 1 = 50"),
        ("variant=margin&margin=30&step=2", "22 < 30: too close"),
        ("variant=pocket&step=4", "2 errors, and the pocket's 1: the pocket stays"),
        ("variant=averaged&step=7", "first 18 visits ≈ (1.7222, 1.7222, −1.2778)"),
    ],
)
def test_every_variant_is_explained(visit, settings, words):
    v = visit(f"{LI_HANG}&{settings}")
    v.press("e")
    expect(v.page.get_by_test_id("working")).to_contain_text(words)
    if "dual" in settings:
        expect(v.page.get_by_label("Gram matrix").locator("tbody tr").first).to_have_text("118216")


@pytest.mark.parametrize("settings", ["", "&standardise=1&rho=0.003", "&variant=batch"])
def test_the_columns_add_up_by_hand(visit, settings):
    v = visit(SEPALS + "&step=0" + settings)
    v.press("e")
    for step in range(1, 9):
        v.press("ArrowRight")
        expect(v.page.locator("[aria-current=step] th")).to_have_text(str(step))
        cells = v.page.get_by_label("The update").locator("tbody td").all_inner_texts()
        numbers = [Decimal(cell.replace("−", "-")) for cell in cells]
        assert [numbers[j] + numbers[j + 3] for j in range(3)] == numbers[6:]


def test_the_class_can_be_the_perceptron(visit):
    v = visit(LI_HANG + "&step=3")
    v.click("You pick")
    v.shows(step=0)
    points = [(3, 3), (4, 3), (1, 1)]
    v.click_at(*points[0])
    v.shows(step=1)
    v.click_at(*points[1])
    expect(v.player.get_by_role("alert")).to_contain_text("Point 2 is classified correctly")
    for step, row in enumerate([2, 2, 2, 0], 2):
        v.click_at(*points[row])
        v.shows(step=step)
    v.click("Undo")
    v.shows(step=4)
    for step, row in enumerate([1, 2, 2, 2, 0, 2], 5):
        v.click_at(*points[row])
        v.shows(step=step)
    v.click("Let the trainer finish")
    v.shows(step=11, errors=0, points=3)
    expect(v.player).to_contain_text("(2, 1, −5)")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_presenter_mode_fills_the_screen_with_large_type(visit, width, height):
    v = visit(SEPALS + "&step=5", viewport={"width": width, "height": height})
    v.press("f")
    working = v.page.get_by_test_id("working")
    expect(working).to_be_in_viewport(ratio=1)
    expect(v.button("Share")).to_be_hidden()
    assert v.player.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
    assert working.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= height / 33
    v.press("PageDown", "?")
    expect(v.page.get_by_role("dialog", name="Help")).to_contain_text("Page Down")
    v.click("Close")
    v.press("f")
    expect(v.button("Share")).to_be_visible()
    v.links(step="6")


def test_embedding_leaves_only_the_player(visit):
    v = visit(LI_HANG + "&step=4&embed=true")
    v.press("ArrowRight")
    v.links(step="5", embed="true")
    expect(v.sidebar).to_be_hidden()
    expect(v.page.get_by_role("link", name="Lessons")).to_have_count(0)
    expect(v.caption).to_be_in_viewport(ratio=1)


def test_theory_shares_one_playhead_and_draws_only_a_true_bound(visit):
    v = visit("/theory" + LI_HANG[1:] + "&step=7")
    expect(v.player).to_contain_text("space at b = −3")
    # (1, 1.4, −3) separates the points and (2.5, 3, −3) does not.
    assert v.painted(0.4, 1.4, panel=1) is not None
    assert v.painted(2.5, 3.3, panel=1) is None
    v.press("ArrowLeft")
    v.tab("Loss")
    expect(v.player).to_contain_text("Loss = 2")
    v.tab("Novikoff's proof")
    expect(v.player).to_contain_text("‖w‖² = 12")
    expect(v.caption).to_contain_text("117")
    expect(v.player).to_contain_text("at least k·ρ·γ")
    v.choose("Start weights", "Ones")
    expect(v.caption).to_contain_text("the start is not zero")
    expect(v.player).not_to_contain_text(re.compile("at least|at most|bound 1"))
    v.click(re.compile("Use the online rule from zero"))
    expect(v.player).to_contain_text("bound 117")


def test_reveal_shows_the_answer_the_totals_and_the_other_runs(visit):
    v = visit("/lessons?lesson=xor-and-kernels")
    v.shows(step=0, playing=False)
    v.press("ArrowRight")
    expect(v.page.get_by_text("step 1", exact=True)).to_be_visible()
    expect(v.page.get_by_test_id("curve")).to_have_accessible_name("Training errors: 4, 2")
    assert not re.search("step 1 of|RBF|No line can", v.main.inner_text())
    v.click("Reveal")
    expect(v.main).to_contain_text("No line can")
    expect(v.page.get_by_text("step 1 of 4", exact=True)).to_be_visible()
    v.tab("RBF kernel")
    v.links(run="2")
    v.click("Open in the playground")
    v.links(data="xor", variant="kernel")


def test_arrows_step_after_a_click_elsewhere_and_a_reload_keeps_the_points(visit):
    v = visit(LI_HANG)
    v.go("Lessons")
    v.click("Next lesson")
    v.links(lesson="one-update")
    assert "points" not in v.link
    expect(v.page.get_by_test_id("trace").locator("tbody tr")).to_have_count(1)
    v.click("Reveal")
    v.press("ArrowRight")
    v.shows(step=1)
    v.page.reload()
    v.shows(live=True)
    v.go("Playground")
    v.links(points="3_3_1~4_3_1~1_1_-1")


def test_slow_mode_survives_a_run_with_no_steps(visit):
    v = visit(LI_HANG + "&step=3")
    v.press("e")
    v.page.get_by_label("Slow").check()
    v.type("w₁, w₂, b", "1,1,-3")
    expect(v.page.get_by_text("visit 0 of 3", exact=True)).to_be_visible()


def test_a_tiny_score_is_not_passed_off_as_zero(visit):
    v = visit("/?data=points&points=1e-6_2e-6_1~2e-6_1e-6_-1&w=-1e-7,0,0&step=1")
    v.press("e")
    expect(v.page.get_by_test_id("working")).to_contain_text("y·(w·x) = −1e−13 < 0")
