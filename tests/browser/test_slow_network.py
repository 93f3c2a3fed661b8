"""With a round trip of 300 ms, every change is applied once and in the order made."""

import re

import pytest
from playwright.sync_api import expect

from perce.lab.presets import from_query
from tests.browser.visitor import SEPALS

pytestmark = pytest.mark.host("app")


@pytest.fixture
def v(visit, far_away):
    visitor = visit("/?step=0", base=far_away)
    expect(visitor.page.get_by_text("More", exact=True)).to_be_visible()
    visitor.copy()
    visitor.idle()
    return visitor


def click_points(v, count, pause=0):
    for place in [v.pixel(1 + k / 2, 2.2) for k in range(count)]:
        v.page.mouse.click(*place)
        v.page.wait_for_timeout(pause)


def settled(v):
    """Long enough for any answer that is still on its way to undo something."""
    v.page.wait_for_timeout(1200)
    v.idle()


@pytest.mark.parametrize(
    ("clicks", "pause", "key_delay"), [(1, 0, 0), (2, 0, 120), (2, 120, 0), (3, 200, 120)]
)
def test_clicks_and_then_a_rho(v, clicks, pause, key_delay):
    click_points(v, clicks, pause)
    box = v.page.get_by_label("Exact rho")
    box.click(click_count=3)
    v.page.keyboard.type("0.4\n", delay=key_delay)
    settled(v)
    v.links(rho="0.4")
    v.shows(points=100 + clicks, steps=from_query(v.page.url).trial().run.steps)
    expect(box).to_have_value("0.4")


def test_clicks_and_a_rho_and_then_another_page(v):
    click_points(v, 3)
    v.type("Exact rho", "0.4")
    v.go("Theory")
    v.shows(layout="theory")
    settled(v)
    v.shows(points=103)
    v.links(rho="0.4")


@pytest.mark.parametrize("pause", [0, 200, 280, 1200])
def test_of_two_controls_for_one_setting_the_later_wins(v, pause):
    v.page.get_by_label("Exact rho").fill("0.4")
    v.press("Enter")
    v.page.wait_for_timeout(pause)
    v.type("Epoch limit", "7")
    v.page.get_by_role("slider", name="Learning rate").press("End")
    settled(v)
    v.links(rho="10", epochs="7")
    expect(v.page.get_by_label("Exact rho")).to_have_value("10")


def test_the_title_and_the_icon_are_sent_once_and_stay(v):
    v.go("Theory")
    v.shows(layout="theory")
    v.idle()
    expect(v.page).to_have_title("perce")
    expect(v.page.locator("link[rel*=icon]")).to_have_attribute("href", re.compile("^data:"))


def test_typing_outlives_the_answer_to_an_earlier_change(v):
    v.example("Examples", "AND gate")
    v.page.get_by_label("Exact rho").click(click_count=3)
    v.page.keyboard.type("0.4375\n", delay=120)
    settled(v)
    v.links(data="and", rho="0.4375")


def test_a_widget_between_two_clicks(v):
    first, second = v.pixel(1, 2), v.pixel(2, 2)
    v.page.mouse.click(*first)
    v.type("x axis", "length")
    v.page.mouse.click(*second)
    settled(v)
    for points, x in ((101, "length"), (101, "petal length (cm)"), (100, "petal length (cm)")):
        v.click("Undo")
        v.shows(points=points)
        v.links(x=x)


@pytest.mark.parametrize("key_delay", [0, 120])
def test_fast_typing_in_the_table(v, key_delay):
    v.click("Clear all points")
    v.shows(points=0)
    v.click("Table")
    v.page.get_by_label("New point class").select_option("positive")
    v.page.get_by_label("New point x").focus()
    for text, key in zip(["1", "2", "-4", "2,5", "−3", "0"], ["Tab", "Enter"] * 3, strict=True):
        v.page.keyboard.type(text, delay=key_delay)
        v.page.keyboard.press(key, delay=key_delay)
    settled(v)
    v.links(points="1_2_1~-4_2.5_1~-3_0_1")


def test_a_row_stays_under_the_keyboard_while_an_erasure_is_on_its_way(visit, far_away):
    v = visit("/?data=points&points=10_1_1~20_2_1~30_3_-1~40_4_-1", base=far_away)
    v.click("Table")
    v.click("Erase point 1")
    box = v.page.get_by_label("Point 2 x")
    assert box.input_value() == "30"
    box.click(click_count=3)
    v.page.keyboard.type("35\n", delay=300)
    v.links(points="20_2_1~35_3_-1~40_4_-1")


def test_playback_goes_on_after_a_change_that_changes_nothing(visit, far_away):
    v = visit(SEPALS, base=far_away)
    v.page.get_by_label("Exact rho").press("Enter")
    v.page.wait_for_timeout(300)
    expect(v.player).not_to_have_attribute("data-step", str(v.reads("step")))
    v.shows(playing=True)


@pytest.mark.parametrize("hold", [0, 700])
def test_a_drag_outlives_the_answer_to_a_typed_rate(v, hold):
    """To press the slider sends what was typed, and the answer replaces the slider."""
    box = v.page.get_by_label("Exact rho")
    box.fill("0.037")
    track = v.page.get_by_test_id("stSlider").locator("[data-orientation]").last.bounding_box()
    middle = track["y"] + track["height"] / 2
    v.page.mouse.move(track["x"] + 0.7 * track["width"], middle)
    v.page.mouse.down()
    v.page.wait_for_timeout(hold)
    v.page.mouse.move(track["x"] + track["width"] + 9, middle, steps=4)
    v.page.mouse.up()
    settled(v)
    v.links(rho="10")
    v.shows(dragging=False)
    expect(box).to_have_value("10")


def test_a_page_without_a_sidebar_keeps_no_room_for_it(v):
    v.go("Lessons")
    expect(v.page.get_by_test_id("stSidebar")).to_be_hidden()
