"""Screen readers, contrast, reduced motion and phones."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visitor import LI_HANG

PAGES = [
    "/rates?view=race",
    "/rates?view=sweep",
    "/compare?align=step",
    "/theory?view=proof",
    "/lessons?run=2",
]


def violations(v):
    results = Axe().run(v.page, context=".shell" if v.on_site else ".perce")
    return results.generate_report() if results.violations_count else None


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_our_markup(visit, server, scheme):
    v = visit("/?data=xor&variant=dual&w=zeros&rho=bad&step=4", color_scheme=scheme)
    v.shows(theme=scheme)
    expect(v.page.locator(".offers button")).to_have_count(3)
    assert violations(v) is None
    for name in ("Explain", "Neuron", "Table", "Help"):
        v.click(name)
        assert violations(v) is None
    for link in PAGES:
        v.page.goto(server.url + link + "&step=1")
        v.shows(step=1)
        assert violations(v) is None


@pytest.mark.player
def test_the_paused_step_is_announced(visit):
    v = visit(LI_HANG + "&step=1")
    v.press("ArrowRight")
    expect(v.player.get_by_role("status")).to_contain_text(
        "Paused at step 2 of 7: weights (2, 2, 0) with 1 error."
    )


@pytest.mark.player
def test_with_reduced_motion_nothing_plays_unasked(visit):
    visit(reduced_motion="reduce").shows(playing=False, step=12)


@pytest.mark.player
def test_the_keyboard_alone_can_pick_a_point(visit):
    v = visit(LI_HANG + "&step=3")
    for name in ("Table", "You pick", "Pick point 2"):
        v.button(name).press("Enter")
    v.links(order="1")
    v.shows(step=1)


@pytest.mark.parametrize("link", ["/", *PAGES])
def test_pages_fit_a_phone(visit, link):
    v = visit(link, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert v.main.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert min(plot.bounding_box()["width"] for plot in v.plot.all()) > 110
    expect(v.plot).to_have_count(v.reads("panels"))
    v.button("Go to the end").tap()
    v.shows(step=v.reads("steps"))


@pytest.mark.player
def test_a_points_label_can_be_read_in_the_dark(visit):
    v = visit(LI_HANG + "&step=7", color_scheme="dark")
    v.page.mouse.move(*v.pixel(4, 3))
    expect(v.page.locator(".hovertext text").first).to_have_css("fill", "rgb(238, 240, 248)")
    expect(v.page.locator(".hovertext path")).to_have_css("fill", "rgb(28, 31, 45)")


@pytest.mark.player
def test_a_points_label_goes_when_a_finger_moves_the_point(visit):
    v = visit(LI_HANG + "&step=7", has_touch=True)
    v.swipe(*(v.pixel(*place) for place in [(1, 1), (1, 0.7), (2, 0.5)]))
    v.links(points="3_3_1~4_3_1~2_0.5_-1")
    v.page.wait_for_timeout(400)
    expect(v.page.locator(".hovertext")).to_have_count(0)


@pytest.mark.parametrize(("width", "height", "key"), [(820, 1180, "e"), (390, 844, "f")])
def test_the_plot_and_the_text_keep_their_size_on_upright_screens(visit, width, height, key):
    v = visit(LI_HANG + "&step=3", viewport={"width": width, "height": height})
    v.press(key)
    working = v.page.get_by_test_id("working")
    expect(working).to_contain_text("new w")
    v.wait_for_layout()
    assert v.plot.bounding_box()["width"] > 280
    assert working.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 14


@pytest.mark.host("app")
def test_no_name_is_clipped_in_the_sidebar_of_a_large_screen(visit):
    v = visit(viewport={"width": 1920, "height": 1080})
    box = v.page.get_by_role("combobox", name="x axis")
    expect(box).to_have_value("petal length")
    assert box.evaluate("e => e.scrollWidth <= e.clientWidth")
