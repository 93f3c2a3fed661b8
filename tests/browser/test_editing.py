"""Points, controls and the address bar."""

import re

import pytest
from playwright.sync_api import expect

from perce.lab.presets import from_query
from tests.browser.visitor import LI_HANG, SEPALS


@pytest.mark.smoke
def test_clicks_add_tidy_points_of_either_class(visit):
    v = visit("/?data=points")
    expect(v.caption).to_contain_text("Click on the plot")
    v.click_at(1.02, 0.99)
    expect(v.caption).to_contain_text("Add a point of the other class")
    area = v.plot.bounding_box()
    v.click_at(4, 4, button="right")
    v.shows(runs=1)
    assert v.plot.bounding_box() == pytest.approx(area, abs=1)
    v.page.keyboard.down("Shift")
    v.click_at(5, 3.5)
    v.page.keyboard.up("Shift")
    v.click("positive")
    v.click_at(3, 5)
    v.links(points="1_1_-1~4_4_1~5_3.5_1~3_5_1")
    v.shows(points=4, errors=0, playing=False)
    v.page.reload()
    v.shows(points=4)


def test_ten_quick_clicks_give_ten_points(visit):
    v = visit()
    v.copy()
    for k, place in enumerate([v.pixel(1 + k / 3, 2.2) for k in range(10)]):
        v.page.mouse.click(*place, button="right" if k % 2 else "left")
        v.page.wait_for_timeout(0 if k < 3 else 50)
    v.shows(points=110)
    v.has_chosen("Data", "My points")


def test_dragging_a_flower_moves_the_boundary_and_is_one_undo(visit):
    v = visit(SEPALS + "&step=0")
    v.copy()
    v.drag(v.pixel(4.5, 2.3), v.pixel(4.5, 4), release=False)
    expect(v.player).to_have_attribute("data-steps", re.compile(r"^(?!1539$)\d+$"))
    v.page.mouse.up()
    v.page.wait_for_function("location.search.includes('~4.5_4_-1~')")
    v.shows(points=100, errors=0)
    assert (v.link["data"], v.link["neg"]) == ("points", "setosa")
    v.click("Undo")
    v.page.wait_for_function("location.search.includes('~4.5_2.3_-1~')")
    v.click("Undo")
    v.links(data="iris", x="sepal_length")
    v.shows(steps=1539)
    expect(v.button("Undo")).to_be_disabled()


@pytest.mark.player
def test_erase_clear_undo_and_redo(visit):
    v = visit(LI_HANG + "&step=7")
    v.click("Erase points")
    for place in [v.pixel(3, 3), v.pixel(1, 1)]:
        v.page.mouse.click(*place)
    v.links(points="4_3_1")
    v.click("Clear all points")
    v.shows(points=0)
    v.press("Control+z", "Control+z", "Control+z")
    v.links(points="3_3_1~4_3_1~1_1_-1")
    v.click("Redo")
    v.shows(points=2)


@pytest.mark.player
def test_touch_adds_and_drags(visit):
    v = visit(LI_HANG + "&step=7", has_touch=True)
    v.page.touchscreen.tap(*v.pixel(0.5, 2))
    v.shows(points=4)
    v.swipe(*(v.pixel(*place) for place in [(1, 1), (1, 0.7), (2, 0.5)]))
    v.links(points="3_3_1~4_3_1~2_0.5_-1~0.5_2_-1")


@pytest.mark.player
def test_points_can_be_typed(visit):
    v = visit(LI_HANG)
    v.click("Table")
    v.type("Point 2 x", "4.25")
    v.links(points="3_3_1~4.25_3_1~1_1_-1")
    v.page.get_by_label("New point x").fill("-20")
    v.type("New point y", "0.5")
    v.shows(points=4)
    v.click("Erase point 1")
    v.links(points="4.25_3_1~1_1_-1~-20_0.5_-1")
    assert v.pixel(-20, 0.5)[0] > v.plot.bounding_box()["x"]


@pytest.mark.player
def test_the_starting_line_can_be_drawn_and_turned(visit):
    v = visit(LI_HANG + "&step=0")
    v.click("Drag the starting line")
    v.drag(v.pixel(0.5, 2), v.pixel(4, 2))
    v.page.wait_for_function("/w=0,0.4/.test(location.search)")
    v.shows(steps=0, errors=0)
    expect(v.page.get_by_label("w₁, w₂, b")).to_have_value(re.compile(r"0, 0\.4\d+, -0\.8\d+"))
    box, height = v.plot.bounding_box(), v.pixel(0, 2)[1]
    handle = box["x"] + 0.75 * box["width"]
    v.drag((handle, height), (handle, height + 40))
    v.page.wait_for_function("/w=0[.]/.test(location.search)")
    assert float(v.link["w"].split(",")[1]) > 0


def test_each_control_retrains_and_changes_nothing_else(visit):
    v = visit("/?data=blobs&w=random&order=shuffled&step=1")
    v.links(rho="0.1")
    v.page.get_by_text("More", exact=True).click()
    for act, change in (
        (lambda: v.type("Exact rho", "0.0123"), {"rho": "0.0123"}),
        (
            lambda: v.page.get_by_role("slider", name="Learning rate").press("ArrowRight"),
            {"rho": "0.015"},
        ),
        (lambda: v.type("Points", "60"), {"n": "60"}),
        (lambda: v.choose("Schedule", "ρ/√t"), {"schedule": "inverse_sqrt"}),
        (lambda: v.type("Epoch limit", "7"), {"epochs": "7"}),
        (lambda: v.type("w₁, w₂, b", "(2, −1, 0.5)"), {"w": "2,-1,0.5"}),
        (lambda: v.page.get_by_text("Standardise the features").click(), {"standardise": "1"}),
        (lambda: v.type("Tolerance", "0"), {"tolerance": "0"}),
        (lambda: v.choose("A point on the line", "Positive"), {"on_line": "positive"}),
    ):
        before = v.link
        act()
        v.links(**change)
        assert v.link | {"step": ""} == before | change | {"step": ""}
        link = "&".join(f"{name}={value}" for name, value in v.link.items() if name != "step")
        v.shows(steps=from_query(link).trial().run.steps)


def test_the_picker_says_which_choices_a_line_separates(visit):
    v = visit()
    v.choose("Class −1", "virginica")
    expect(v.page.get_by_text("No line can separate these points")).to_be_visible()
    v.choose("x axis", "petal width")
    v.links(x="petal_width", y="petal_length")
    v.choose("Class −1", "rest")
    v.shows(points=150)
    v.choose("Data", "Wine")
    v.links(data="wine")
    v.idle()
    v.click(re.compile("can separate these"))
    v.page.get_by_role("button", name=re.compile("right|separates them")).first.click()
    v.links(x="alcohol", y="proline")


def test_points_survive_other_data_and_other_pages(visit):
    v = visit(LI_HANG)
    v.choose("Data", "Moons")
    v.shows(points=100)
    v.choose("Data", "My points")
    v.shows(points=3)
    v.go("Lessons")
    v.links(lesson="the-line")
    v.go("Theory")
    v.links(view="weights", points="3_3_1~4_3_1~1_1_-1")
    v.go("Playground")
    expect(v.button("You pick")).to_be_visible()
    v.shows(points=3, steps=7)
    expect(v.page.get_by_label("Exact rho")).to_have_value("1")


def test_back_and_forward_keep_the_newest_points(visit):
    v = visit(LI_HANG)
    v.links(epochs="1000")
    v.go("Theory")
    v.links(view="weights")
    v.go("Playground")
    expect(v.button("You pick")).to_be_visible()
    v.click_at(2, 4)
    v.shows(points=4)
    v.page.go_back()
    v.shows(points=4, layout="theory")
    v.page.go_forward()
    v.shows(points=4, layout="single")


def test_bad_input_is_named_and_costs_nothing_else(visit):
    v = visit(SEPALS + "&rho=fast&epochs=999999999&vairant=<b>x</b>&step=12")
    notice = v.player.get_by_role("alert")
    expect(notice).to_contain_text(re.compile("rho=fast.*epochs=999999999.*vairant=<b>x</b>"))
    v.shows(steps=1539, step=12)
    v.type("w₁, w₂, b", "1, 2")
    expect(notice).to_contain_text("w: should be 3 numbers")
    expect(v.page.get_by_label("w₁, w₂, b")).to_have_value("1, 1, 0")
    v.shows(steps=1539, step=12)

    v = visit("/?data=blobs&n=5000&variant=kernel")
    expect(v.caption).to_contain_text("at most 3,000 rows")
    v.shows(points=5000)


def test_a_preset_asks_before_it_replaces_points_and_can_be_undone(visit):
    v = visit(LI_HANG.replace("4_3_1", "5_5_1"))
    v.example("Examples", "Li Hang 2.1, the second order")
    v.click("Keep my points")
    expect(v.page.get_by_role("dialog")).to_have_count(0)
    v.links(points="3_3_1~5_5_1~1_1_-1")
    v.example("Examples", "Li Hang 2.1, the second order")
    v.click("Replace them")
    v.shows(steps=11)
    v.click("Undo")
    v.links(points="3_3_1~5_5_1~1_1_-1", order="cyclic")
