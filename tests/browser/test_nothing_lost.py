"""The user's points are never lost or changed by accident."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LI_HANG, noisy_table

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("rows", [30, 1500, 20_000])
def test_an_upload_stays_out_of_the_address_and_outlives_a_reload(visit, rows):
    v = visit()
    v.upload(noisy_table(rows))
    v.click(f"Use these {rows:,} rows")
    v.shows(points=rows, runs=1)
    steps = v.reads("steps")
    v.idle()
    assert "points" not in v.link
    assert "#" not in v.page.url
    for _ in range(2):
        v.page.reload()
        v.shows(points=rows, steps=steps)
    # Another tab of the same browser, as the next person would open, has nothing.
    assert (
        v.page.context.new_page().goto(v.page.url).frame.evaluate("sessionStorage['perce:table']")
        is None
    )


@pytest.mark.smoke
def test_own_points_outlive_a_reload_while_iris_is_on_show(visit):
    v = visit(LI_HANG)
    v.choose("Data", "Iris")
    v.shows(points=100)
    v.idle()
    v.page.reload()
    v.shows(points=100)
    v.choose("Data", "My points")
    v.links(points="3_3_1~4_3_1~1_1_-1")


def test_leaving_is_questioned_only_if_the_tab_cannot_keep_the_points(visit):
    v, asked = visit(), []
    v.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for full in (False, True):
        if full:
            v.page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
        v.upload(noisy_table(40 + full))
        v.click(f"Use these {40 + full} rows")
        v.shows(points=40 + full)
        v.idle()
        v.page.reload()
        v.plot.wait_for()
    assert asked == ["beforeunload"]


def test_a_shared_link_carries_long_points_after_the_hash(visit, server):
    v = visit()
    v.upload(noisy_table(600))
    v.click("Use these 600 rows")
    v.shows(points=600)
    v.page.get_by_label("Playhead").fill("3")
    v.click("Share")
    link = v.page.get_by_label("Link", exact=True).input_value().removeprefix(server.url)
    assert link.index("#") < 400 < 16_000 < len(link)
    other = visit(link)
    for _ in range(2):
        other.shows(points=600, step=3, steps=v.reads("steps"))
        other.page.wait_for_function("location.hash.length > 16000")
        other.page.reload()
    other.shows(points=600)
    other.idle()
    other.go("Theory")
    other.shows(layout="theory", points=600)


@pytest.mark.player
def test_a_click_on_a_built_in_set_changes_nothing(visit):
    v = visit(LI_HANG)
    v.choose("Data", "Iris")
    v.shows(points=100)
    v.click_at(2, 2)
    v.drag(v.pixel(1.4, 0.2), v.pixel(2, 2))
    v.click("Edit a copy")
    expect(v.page.get_by_role("dialog")).to_contain_text("replace your 3 points")
    v.press("Escape")
    v.choose("Data", "My points")
    v.shows(points=3)


@pytest.mark.player
def test_stray_clicks_on_own_points(visit):
    v = visit(LI_HANG + "&step=3")
    v.press("f")
    v.page.wait_for_function("document.fullscreenElement")
    v.wait_for_layout()
    v.click_at(2, 2)
    v.press("f")
    v.click(re.compile("Examples"))
    expect(v.page.get_by_role("menu")).to_be_visible()
    v.click_at(4, 1)
    expect(v.page.get_by_role("menu")).to_have_count(0)
    place = v.pixel(3, 1)
    v.page.mouse.move(*place)
    # The press that brings the window back to the front.
    # The event's time is in the future, so that the press is within the limit on any machine.
    v.page.evaluate(
        "dispatchEvent(Object.defineProperty(new Event('focus'), 'timeStamp', {value: 1e12}))"
    )
    v.page.mouse.click(place[0] + 1, place[1])
    v.page.evaluate("dispatchEvent(new Event('focus'))")
    v.page.wait_for_timeout(200)
    v.click_at(2, 4)
    v.links(points="3_3_1~4_3_1~1_1_-1~2_4_-1")


def test_on_a_phone_a_swipe_or_a_tap_beside_the_sidebar_adds_nothing(visit):
    v = visit(LI_HANG + "&step=3", **PHONE)
    x, y = v.pixel(2, 1)
    v.swipe(*((x, y - up) for up in (0, 20, 40, 41)))
    v.page.get_by_test_id("stExpandSidebarButton").or_(v.button("Show the controls")).tap()
    v.type("Exact rho", "fast")
    expect(v.sidebar.get_by_role("alert")).to_be_in_viewport()
    box = v.plot.bounding_box()
    v.page.touchscreen.tap(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
    v.idle()
    v.shows(points=3)


@pytest.mark.player
def test_a_double_click_erases_one_point(visit):
    v = visit(LI_HANG.replace("4_3_1", "3_3_1~3_3_1~4_3_1") + "&step=0")
    v.click("Erase points")
    v.page.mouse.dblclick(*v.pixel(3, 3), delay=90)
    v.shows(points=4)
    v.click("Table")
    v.button("Erase point 1").dblclick(delay=90)
    v.page.wait_for_timeout(500)
    v.links(points="3_3_1~4_3_1~1_1_-1")


@pytest.mark.player
def test_a_refused_cell_says_why_and_does_not_block_its_row(visit):
    v = visit(LI_HANG)
    v.click("Table")
    v.type("Point 2 x", "four")
    expect(v.player).to_contain_text("Type a number")
    v.type("Point 2 y", "2,5")
    v.links(points="3_3_1~4_2.5_1~1_1_-1")
    v.page.get_by_label("New point x").fill("1,234")
    v.type("New point y", "3")
    v.press("5", "Enter")
    v.links(points="3_3_1~4_2.5_1~1_1_-1~5_3_-1")


def test_an_empty_file_is_named_and_leaves_the_kept_table(visit):
    v = visit()
    v.upload(noisy_table(30))
    v.click("Use these 30 rows")
    v.shows(points=30)
    v.upload(b"", "empty.csv")
    expect(v.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("empty")
    expect(v.button(re.compile("Use these"))).to_have_count(0)
    v.press("Escape")
    expect(v.page.get_by_role("dialog")).to_have_count(0)
    v.click("Open a file")
    expect(v.button("Use these 30 rows")).to_be_visible()


def test_the_address_holds_the_points_while_the_next_page_is_still_training(visit):
    v = visit(LI_HANG)
    v.idle()
    v.page.evaluate("""() => navigation.addEventListener("currententrychange", () => {
      if (/rates.*points=3_3_1/.test(location.href))
        window.urlPrecededScene ??= !document.querySelector(".perce[data-layout=grid]");
    })""")
    v.go("Learning rates")
    v.shows(layout="grid")
    assert v.page.evaluate("window.urlPrecededScene") is True


def test_a_slow_change_is_in_the_address_at_once_and_the_old_picture_fades(visit):
    v = visit("/rates?data=circles&n=300&epochs=1&view=sweep&variant=pocket")
    v.idle()
    v.player.evaluate("""(root) => new MutationObserver(() => {
      window.faded ||= root.dataset.outdated === "true";
    }).observe(root, { attributes: true })""")
    v.type("Epoch limit", "5000")
    v.wait_for_url_fields(epochs="5000")
    assert v.page.evaluate("window.faded")
    v.type("Epoch limit", "1")
    v.links(epochs="1")
    v.shows(outdated=False, unfinished=False)
