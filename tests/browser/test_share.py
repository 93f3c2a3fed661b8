"""Share is on every page, and exports what is on screen."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from perce.lab.presets import from_query
from tests.browser.visitor import LI_HANG, SEPALS

pytestmark = pytest.mark.player

WINE = "/?data=wine&x=alcohol&y=proline&variant=kernel"


def picture(content):
    return Image.open(io.BytesIO(content)).convert("RGB")


def warmth(image):
    """Red less blue on a coarse grid: above 0 on the positive side, and below on the negative."""
    red, _, blue = np.asarray(image.resize((30, 24), Image.Resampling.BICUBIC), float).T
    return red - blue


def stage_in(image, on_screen):
    """The part of an export that holds the plots. See `STAGE` in share/picture.js."""
    scale = min(980 / on_screen.width, 610 / on_screen.height)
    centre, half = np.array([506, 321]), np.multiply(on_screen.size, scale / 2)
    return image.crop(tuple(np.r_[centre - half, centre + half] * image.width / 1280))


def share_and_compare(v):
    v.page.mouse.move(0, 0)
    v.page.add_style_tag(content=".fit, figcaption button { visibility: hidden }")
    v.wait_for_layout()
    screen = picture(v.page.locator(".stage").screenshot())
    v.click("Share")
    png, svg = (v.download(re.compile(rf"\({kind}\)")) for kind in ("PNG", "SVG"))
    viewer = v.page.context.new_page()
    viewer.set_content(f'<body style="margin:0">{svg.decode()}')
    assert picture(png).size == (1280, 720)
    for exported in (png, viewer.screenshot()):
        gaps = np.abs(warmth(stage_in(picture(exported), screen)) - warmth(screen))
        assert np.percentile(gaps, 97) < 10  # The rest is coloured text, whose font differs.
    assert np.ptp(warmth(screen)) > 28
    return " ".join(ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (WINE + "&step=99999", "proline"),
        ("/?data=moons&variant=kernel&step=99", "Converged in"),
        ("/?data=blobs&n=6000&noise=1&variant=pocket&epochs=2&step=50", "Result (pocket)"),
        ("/rates?step=3", "ρ = 0.03"),
        ("/rates?view=map", "size of the start"),
        ("/compare?references=widest&holdout=0.2&step=2", "Maximum margin"),
        ("/theory?step=5", "space at b"),
        ("/lessons?lesson=li-hang&step=2", "Point 3 (negative)"),
    ],
)
def test_the_pictures_are_the_screen(visit, link, words):
    assert words in share_and_compare(visit(link))


def test_the_pictures_follow_the_zoom_and_the_theme(visit):
    v = visit(LI_HANG + "&step=7", color_scheme="dark")
    v.click("Zoom")
    v.drag(v.pixel(0.5, 2.5), v.pixel(2.5, 0.5))
    expect(v.button("Reset zoom")).to_be_visible()
    share_and_compare(v)
    assert max(picture(v.download("Step 7 (PNG)")).getpixel((2, 2))) < 40


def test_share_stops_on_the_step_that_it_offers(visit, server):
    v = visit(SEPALS)
    v.wait_for_step(21)
    v.click("Share")
    v.shows(playing=False)
    step = v.reads("step")
    expect(v.button(f"Step {step} (PNG)")).to_be_visible()
    v.click("Copy the link")
    expect(v.page.get_by_role("dialog")).to_contain_text("The link is copied")
    other = visit(v.page.get_by_label("Link", exact=True).input_value().removeprefix(server.url))
    other.shows(step=step, steps=1539, playing=False)


@pytest.mark.smoke
def test_the_gif_loops_and_ends_on_the_answer(visit):
    v = visit(LI_HANG + "&step=7")
    v.click("Share")
    last = picture(v.download("Step 7 (PNG)"))
    image = Image.open(io.BytesIO(v.download("Animation (GIF)")))
    assert (image.size, image.info["loop"]) == ((960, 540), 0)
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(image)]
    assert (sum(ms > 500 for ms in durations), durations[-1]) == (8, max(durations))
    assert np.abs(warmth(image.convert("RGB")) - warmth(last)).max() < 10


def test_the_files_are_of_the_chosen_run_and_the_offline_player_is_the_page(visit, tmp_path):
    v = visit("/compare")
    v.click("Share")
    v.page.get_by_role("dialog").get_by_role("combobox").select_option(index=1)
    assert b"variant='batch'" in v.download("Python script")
    (tmp_path / "player.html").write_bytes(v.download("Offline player (HTML)"))
    offline = visit("/player.html", base=tmp_path.as_uri(), offline=True)
    expect(offline.plot).to_have_count(2)
    offline.click("Share")
    assert offline.download(re.compile("PNG")).startswith(b"\x89PNG")
    expect(offline.button("Trace (CSV)")).to_have_count(0)


def test_names_stay_text_in_the_svg(visit):
    names = {"x": "<b>a</b>%26amp;", "y": "a%00]]>", "neg": "</svg>%22", "pos": "长度"}
    v = visit(LI_HANG + "".join(f"&{key}={name}" for key, name in names.items()) + "&step=1")
    words = share_and_compare(v)
    assert all(name in words for name in ("<b>a</b>&amp;", "a ]]>", '</svg>"', "长度"))


def test_a_seed_of_a_kernel_is_drawn_as_its_own_run(visit):
    link = "data=moons&variant=kernel&order=shuffled"
    v = visit(f"/rates?{link}&view=seeds")
    places = np.mgrid[-4:4.1:1, -2:2.1:1].reshape(2, -1).T
    v.click("Share")
    scope = {}
    exec(v.download("Python script"), scope)
    v.press("Escape")
    own, of_seed_0 = (run.decision(places) for run in (scope["run"], from_query(link).trial().run))
    clear = np.flatnonzero((own * of_seed_0 < 0) & (np.abs(own) > 0.01))
    assert len(clear)
    for k in clear:
        assert v.painted(*places[k], panel=2) == ("pos" if own[k] > 0 else "neg")
