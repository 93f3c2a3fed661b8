"""Many classes, any number of features, digits, lifting, no bias and the curves, on screen."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from perce.lab.presets import from_query
from perce.views.palette import PALETTE
from tests.browser.test_access import violations
from tests.browser.test_share import picture, share_and_compare
from tests.browser.visitor import COLOUR, LI_HANG

pytestmark = pytest.mark.player

BY_HAND = (
    '/?data=points&table=[["a","b"],["ash","elm","oak"]]&points=2_0_0~0_2_1~-2_-2_2~1_-1_0'
    "&classes=all&w=zeros&rho=1"
)
SPACE = "/?features=sepal_length,sepal_width,petal_length&w=zeros"
ORIGIN = "/?data=points&points=-1_-1_1~1_0_-1~-1_1.5_1&bias=0&w=zeros&rho=1"


def rgb(name):
    return np.array(list(bytes.fromhex(PALETTE["light"][name][1:])))


def colour_at(v, x, y):
    """The name of the palette's colour that the overlay holds at a place in data units."""
    canvas = v.page.locator(".canvases > canvas:last-of-type").first
    found = canvas.evaluate(COLOUR, v.pixel(x, y))[:3]
    names = ["class0", "class1", "class2", "class3", "accent", "muted", "line"]
    return min(names, key=lambda name: np.abs(rgb(name) - found).sum())


def drawn(v, kind):
    v.wait_for_layout()
    return np.asarray(picture(v.page.locator(f"[data-kind={kind}] .canvases").screenshot()), int)


def pixels_of(image, name, within=40):
    """(rows, columns) of the pixels that are near a colour of the palette."""
    return np.nonzero(np.abs(image - rgb(name)).sum(axis=2) < within)


def svg_texts(v):
    v.click("Share")
    svg = v.download(re.compile(r"\(SVG\)")).decode()
    v.press("Escape")
    return re.findall(r"<text[^>]*>([^<]*)</text>", svg)


def test_the_menus_lead_to_every_class_and_feature_and_back(visit):
    v = visit()
    v.choose("Class +1", "All 3 classes")
    v.links(classes="all")
    v.shows(points=150)
    v.choose("y axis", "All 4 features")
    v.shows(picture="bars")
    v.choose("Method", "One against the rest")
    v.links(features="all", multiclass="ovr")
    v.page.reload()
    v.shows(picture="bars", points=150)
    v.choose("Features", "Three features")
    v.shows(picture="space")
    v.page.get_by_role("button", name=re.compile("Remove petal width")).click()
    v.shows(picture="data")
    v.choose("Classes", "Two classes")
    v.shows(points=100)


def test_regions_take_the_winners_colour_and_a_step_names_who_gains_and_loses(visit):
    v = visit(BY_HAND + "&step=3")
    places = [(2.6, 0.5), (-1.5, 2), (-2.7, -1)]
    assert [colour_at(v, *place) for place in places] == ["class0", "class1", "class2"]
    v.press("ArrowLeft", "e")
    expect(v.caption).to_contain_text("So “elm” gains and “ash” loses.")
    working = v.page.get_by_test_id("working")
    expect(working.get_by_role("listitem")).to_have_text(
        [
            re.compile(r"ash 2×0 \+ 0×2 \+ 1 =\s1$"),
            re.compile(r"elm .*=\s−1$"),
            re.compile(r"oak .*=\s0$"),
        ]
    )
    expect(working).to_contain_text("elm gains: (−2, 0, −1) + 1×x = (−2, 2, 0)")
    expect(working).to_contain_text("ash loses: (2, 0, 1) − 1×x = (2, −2, 0)")


def test_one_against_the_rest_counts_the_points_claimed_twice_or_never(visit):
    link = "classes=all&multiclass=ovr&standardise=1&epochs=20"
    trial = from_query(link).trial()
    claims = (trial.run.model_at(60).scores(trial.data.X) > 0).sum(axis=1)
    v = visit(f"/?{link}&step=60")
    assert min((claims > 1).sum(), (claims == 0).sum()) > 0
    expect(v.player).to_contain_text(f"Positive for several lines{(claims > 1).sum()}")
    expect(v.player).to_contain_text(f"Positive for no line{(claims == 0).sum()}")
    assert "/// positive for no line" in svg_texts(v)


def test_points_of_a_further_class_can_be_clicked_even_on_a_slow_line(visit, far_away):
    v = visit(LI_HANG, far_away)
    v.click("Add a class")
    v.click_at(1, 3.5)
    v.click_at(1.5, 3.5)
    v.shows(points=5)
    v.links(classes="all")
    v.shows(errors=0)
    assert colour_at(v, 0.7, 3.6) == "class2"
    v.click("Undo")
    v.click("Undo")
    v.shows(points=3, steps=7)


@pytest.mark.parametrize("variant", ["online", "logistic"])
def test_one_feature_is_a_number_line_with_its_threshold(visit, variant):
    link = f"features=petal_length&w=zeros&rho=1&variant={variant}&epochs=30"
    w, b = from_query(link).trial().run.w
    v = visit(f"/?{link}")
    v.end()
    assert [v.painted(-b / w + gap, 0.7) for gap in (-0.3, 0, 0.3)] == ["neg", "ink", "pos"]
    assert any(text.startswith("threshold") and f"{-b / w:.4g}" in text for text in svg_texts(v))


def test_the_space_turns_by_mouse_touch_and_keys_without_moving_the_playhead(visit):
    v = visit(SPACE + "&step=9", has_touch=True)
    box = v.plot.bounding_box()
    x, y = box["x"] + 300, box["y"] + 200

    def by_arrows():
        v.button("Help").focus()
        v.press("Tab", "ArrowLeft")

    turns = [
        lambda: v.drag((x, y), (x + 60, y + 20)),
        lambda: v.swipe((x, y), (x - 30, y), (x - 90, y)),
        lambda: v.press("a"),
        by_arrows,
    ]
    for turn in turns:
        before = pixels_of(drawn(v, "space"), "class1")[1].mean()
        turn()
        assert abs(pixels_of(drawn(v, "space"), "class1")[1].mean() - before) > 0.2
    v.shows(step=9)


@pytest.mark.parametrize("link", [SPACE, "/?data=circles&lift=radius&w=zeros"])
def test_along_its_edge_the_plane_is_a_line_between_the_classes(visit, link):
    v = visit(link, reduced_motion="reduce")
    v.click("Look along the edge")
    v.page.add_style_tag(content=".edge { visibility: hidden }")
    image = drawn(v, "space")
    # The longest straight run of ink, among the black letters.
    ink, rng = np.transpose(pixels_of(image, "line", 12)), np.random.default_rng(0)
    ends = ink[rng.integers(len(ink), size=(300, 2))]
    lines = np.cross(*np.insert(ends, 2, 1, axis=2).transpose(1, 0, 2)).astype(float)
    lines /= np.maximum(np.linalg.norm(lines[:, :2], axis=1, keepdims=True), 1e-9)
    near = (np.abs(np.insert(ink, 2, 1, axis=1) @ lines.T) < 2) & lines.any(axis=1)
    line = lines[near.sum(axis=0).argmax()]
    sides = [
        np.sign(line[:2] @ pixels_of(image, name, 70) + line[2]).mean()
        for name in ("class0", "class1")
    ]
    assert sides[0] * sides[1] < -0.9


def test_by_score_no_point_is_on_the_wrong_side(visit):
    v = visit("/?data=wine&features=all&standardise=1")
    v.end()
    v.shows(errors=0)
    v.page.wait_for_timeout(500)
    image = drawn(v, "scores")[40:-60]
    boundary = np.median(pixels_of(image, "line", 12)[1])
    assert np.percentile(pixels_of(image, "class0", 70)[1], 98) < boundary
    assert np.percentile(pixels_of(image, "class1", 70)[1], 2) > boundary
    assert {"alcohol", "proline", "bias b"} <= set(svg_texts(v))


def test_digits_show_the_runs_confusion_matrix_and_read_a_drawn_digit(visit):
    trial = from_query("data=digits").trial()
    v = visit("/?data=digits&step=777")
    v.shows(steps=3867, errors=trial.run.errors_at([777])[0])
    leads, rivals = trial.run.model_at(777).leads(trial.run.rows)
    given = np.where(leads > 0, trial.data.labels, rivals)
    eights = " ".join(map(str, np.bincount(given[trial.data.labels == 8], minlength=10)))
    expect(v.page.get_by_role("img", name=re.compile(f"; 8: {eights};"))).to_be_visible()

    box = v.page.get_by_test_id("pad").bounding_box()
    angles = np.linspace(0, 2 * np.pi, 24)
    ring = np.column_stack(
        [box["x"] + 80 + 35 * np.sin(angles), box["y"] + 85 - 65 * np.cos(angles)]
    )
    v.page.mouse.move(*ring[0])
    v.page.mouse.down()
    for place in ring:
        v.page.mouse.move(*place)
    v.page.mouse.up()
    title = v.page.locator("[data-kind=pad] figcaption")
    expect(title).to_contain_text("read as “0”")
    v.press("Home")
    expect(title).to_contain_text("a tie")
    v.click("Clear")
    expect(title).to_contain_text("Draw a digit")


def test_the_remedy_lifts_xor_and_the_boundary_curves(visit):
    v = visit("/?data=xor&w=zeros&rho=1")
    v.end()
    v.click(re.compile("Add x₁·x₂"))
    v.links(lift="product")
    v.shows(picture="space")
    v.end()
    v.shows(errors=0)
    corners = [(-0.2, -0.2), (-0.2, 1.2), (1.2, -0.2), (1.2, 1.2)]
    assert [v.painted(*corner) for corner in corners] == ["neg", "pos", "pos", "neg"]


def test_without_a_bias_a_step_is_a_sum_of_vectors(visit):
    v = visit(ORIGIN + "&step=2")
    # Old w = (−1, −1), y·x = (−1, 1.5), and their sum is (−2, 0.5).
    middles = [(-0.4, -0.4), (-1.5, -0.25), (-1.2, 0.3)]
    assert [colour_at(v, *place) for place in middles] == ["muted", "class1", "accent"]
    assert v.painted(0.25, 1) == "ink"
    v.go("Theory")
    expect(v.player).to_contain_text("each place is one pair of weights. The path")


def test_the_curve_is_chosen_on_the_page_and_kept_in_the_link(visit):
    v = visit()
    v.example("Examples", "Raschka, chapter 2")
    curve = v.page.get_by_test_id("curve")
    expect(curve).to_have_attribute("aria-label", "Updates per epoch: 2, 2, 3, 2, 1, 0")
    v.page.get_by_label("Curve", exact=True).select_option("Training errors")
    v.page.get_by_label("Along", exact=True).select_option("by epoch")
    v.links(curve="errors", curve_by="epoch")
    v.page.reload()
    expect(curve).to_have_attribute(
        "aria-label", re.compile(r"Training errors: \d+, 50, 50, 50, 50, 0, 0")
    )
    v.page.get_by_label("Curve", exact=True).select_option("Held-out errors")
    v.links(holdout="0.2", curve="held_out")
    expect(curve).to_have_attribute("aria-label", re.compile("Held-out errors"))


def test_compare_draws_a_different_curve_for_each_answer(visit):
    v = visit(
        "/compare?neg=versicolor&pos=virginica&epochs=300&runs=~variant:pocket~variant:averaged&step=0"
    )
    image = np.asarray(picture(v.page.get_by_test_id("curve").screenshot()), int)
    heights = [pixels_of(image[:, 40:], f"run{k}", 90)[0].mean() for k in range(3)]
    assert np.diff(sorted(heights)).min() > 2


def test_a_view_that_cannot_apply_offers_one_that_can(visit):
    v = visit("/theory?features=all&classes=all&epochs=5")
    expect(v.caption).to_contain_text("This run has 15 weights")
    v.click("See Novikoff's proof")
    v.links(view="proof")
    v.shows(layout="theory")


@pytest.mark.parametrize(
    "link",
    ["/?data=digits", SPACE, "/?features=all&classes=all", "/?classes=all&multiclass=ovr&epochs=9"],
)
def test_each_new_picture_is_accessible_and_exports_as_it_is_on_screen(visit, link):
    v = visit(link + "&step=8")
    assert violations(v) is None
    v.click("Explain")
    assert violations(v) is None
    share_and_compare(v)
