"""Files in and out."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import perce
from tests.browser.visitor import LI_HANG, SEPALS
from tests.samples import LI_HANG as POINTS

AXIS = "<b>a</b> &amp; $x$ %{y}"
NEG, POS = "</script><img src=x onerror=alert(1)>", "[no](http://127.0.0.1) :smile: **`"


@pytest.mark.smoke
def test_a_messy_file_is_previewed_and_used(visit):
    v = visit()
    rows = "".join(f"{k};{k % 5},5;{k % 3};{k // 10};{'AB'[k // 10]}\r\n" for k in range(20))
    v.upload(f"Größen\r\n\r\nId;Maß;Zufall;Höhe;Art\r\n{rows}20;1,5;1;NA;b\r\n".encode("cp1252"))
    dialog = v.page.get_by_role("dialog")
    expect(dialog).to_contain_text("decimal commas")
    expect(dialog).to_contain_text("1 row dropped")
    v.click("Use these 20 rows")
    v.links(x="Maß", y="Höhe", neg="A", pos="B")
    v.end()
    v.shows(points=20, errors=0)
    visit().shows(points=100)


def test_an_upload_gets_the_sidebar_and_its_choices_last(visit):
    v = visit()
    rows = "".join(f"{k % 7},{k % 5}00;{k % 3};{k // 10};{'ABC'[k // 10]}\n" for k in range(30))
    v.upload(f"a;b;c;kind\n{rows}".encode())
    dialog = v.page.get_by_role("dialog")
    v.choose("Decimal mark", "Comma", dialog)
    v.choose("Class +1", "C", dialog)
    v.click("Use these 20 rows")
    v.links(pos="C", x="a", y="c")
    v.choose("x axis", "b")
    v.links(x="b")

    v.click("Open a file")
    for label, value in (("Decimal mark", "Comma"), ("Class +1", "C"), ("x axis", "b")):
        v.has_chosen(label, value, dialog)
    v.choose("y axis", "a", dialog)
    v.click("Use these 20 rows")
    v.links(x="b", y="a", pos="C")
    v.page.reload()
    v.choose("Class −1", "rest")
    v.shows(points=30)
    v.click(re.compile("can separate these"))
    v.click(re.compile("b, c: a line separates them"))
    v.links(x="b", y="c")


def test_a_failed_upload_leaves_the_work_alone(visit):
    v = visit(LI_HANG + "&step=3")
    v.upload(bytes(range(256)) * 9)
    expect(v.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("text")
    v.press("Escape")
    v.shows(points=3, step=3)


def test_names_stay_text_on_the_page_and_in_the_offline_file(visit, tmp_path):
    v = visit()
    v.click("Open a file")
    v.page.get_by_label("Or paste a table").fill(
        f"{AXIS}\tb\tclass\n1\t1\t{NEG}\n2\t1\t{NEG}\n3\t4\t{POS}\n4\t3\t{POS}"
    )
    v.press("Control+Enter")
    v.click("Use these 4 rows")
    v.shows(points=4)
    v.click("Share")
    (tmp_path / "player.html").write_bytes(v.download("Offline player (HTML)"))
    offline = visit("/player.html", base=tmp_path.as_uri(), offline=True)
    offline.shows(steps=v.reads("steps"))
    offline.wait_for_step(1)
    for page in (v, offline):
        expect(page.page.locator(".xtitle")).to_have_text(AXIS)
        expect(page.page.locator(".chip:visible")).to_have_text([NEG, POS])
    offline.press("End", "e")
    offline.shows(errors=0)
    expect(offline.page.get_by_test_id("working")).to_contain_text("new w")


def test_an_error_quotes_the_file_as_text(visit):
    v = visit()
    v.upload(f"a\tb\tclass\n1\t1\t{POS}\n2\t1\t{POS}\n".encode())
    alert = v.page.get_by_role("dialog").get_by_role("alert")
    expect(alert).to_contain_text(POS[:25])
    expect(alert.locator("a, strong")).to_have_count(0)


def test_every_export_downloads_and_the_saved_one_opens_again(visit):
    v = visit(SEPALS + "&variant=pocket&step=12")
    v.click("Share")
    expect(v.page.get_by_label("Link", exact=True)).to_have_value(
        re.compile("x=sepal_length.*&step=12")
    )
    for label, mark in {
        "Animation (GIF)": b"GIF89a",
        "Step 12 (PNG)": b"\x89PNG",
        "Step 12 (SVG)": b"<svg",
        "Trace (CSV)": b"1539,711,",
        "Trace (LaTeX)": b"tabular",
        "Points (CSV)": b"5.1,3.5,setosa",
        "Python script": b"from perce import train",
    }.items():
        assert mark in v.download(label), label
    other = visit()
    other.upload(v.download("Saved experiment (JSON)"), "experiment.json")
    other.click("Open the experiment")
    other.links(variant="pocket", x="sepal_length")
    other.shows(steps=1539)


def test_a_large_file_plays_but_is_shared_as_a_file(visit, server):
    X = np.random.default_rng(0).normal(size=(50_000, 2))
    v = visit()
    v.upload("\n".join(f"{a:.5f},{b:.5f},{int(a + b > 0.5)}" for a, b in X).encode())
    v.click("Use these 50,000 rows")
    v.shows(points=50_000, playing=True)
    v.go("Theory")
    v.links(view="weights")
    v.page.go_back()
    v.click("Share")
    expect(v.page.get_by_role("dialog")).to_contain_text("too many for a link")
    v.shows(points=50_000)
    expect(visit(v.page.url.removeprefix(server.url)).player.get_by_role("alert")).to_contain_text(
        "Open their file again"
    )


@pytest.mark.host("app")
def test_a_notebook_shows_the_same_player(visit, tmp_path):
    cell = perce.train(*POINTS)._repr_html_()
    (tmp_path / "cell.html").write_text(f'<p data-testid="plot">Out:</p>{cell}', "utf-8")
    v = visit("/cell.html", base=tmp_path.as_uri(), offline=True)
    player = v.page.frame_locator("iframe").get_by_test_id("player")
    expect(player).to_have_attribute("data-step", "2")
    assert "<iframe" in perce.train(np.eye(3), [0, 1, 2])._repr_html_()
    assert perce.train(np.eye(1000), np.arange(1000) % 2)._repr_html_() is None
