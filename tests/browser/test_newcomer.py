"""The first minute, the neuron, the sliders, a course's notation, and Chinese."""

import re
import sys

import pytest
from playwright.sync_api import expect

from perce.lab.presets import from_query
from tests.browser.visitor import LI_HANG
from tests.harness import Server
from tests.test_lessons import OWN


def neuron_says(v, words):
    expect(v.page.get_by_test_id("neuron")).to_have_accessible_name(re.compile(re.escape(words)))


@pytest.mark.player
def test_the_first_screen_explains_itself_and_leads_to_the_sliders(visit):
    v = visit("/?step=3")
    expect(v.player).to_contain_text("A perceptron learns a line")
    for part in ("misclassified", "earlier lines", "predicted class"):
        expect(v.page.get_by_role("listitem").filter(has_text=part)).to_be_in_viewport(ratio=1)
    expect(v.page.get_by_test_id("neuron")).to_be_in_viewport(ratio=1)
    assert v.plot.bounding_box()["height"] >= 452
    v.click(re.compile("lesson 1"))
    v.links(lesson="the-line")
    v.shows(errors=3, side="neuron")
    for name, value in (("w₂", "1"), ("b", "-4")):
        v.page.get_by_role("slider", name=name, exact=True).fill(value)
    expect(v.caption).to_have_text("These weights classify every point correctly.")
    v.page.get_by_role("slider", name="b", exact=True).press("Home")
    v.shows(errors=3, step=0, playing=False)
    v.click("Let the rule go on from here")
    v.shows(playing=True)
    v.end()
    v.shows(errors=0)


@pytest.mark.player
def test_a_slider_takes_the_weights_on_show_as_the_start(visit):
    v = visit(LI_HANG + "&step=2&notation=threshold")
    v.click("Neuron")
    slider = v.page.get_by_role("slider", name="θ")
    box = slider.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    v.drag(middle, (box["x"] + box["width"], middle[1]))
    v.links(w="2,2,-10")
    v.shows(step=0, errors=0, playing=False)
    v.click("Undo")
    v.links(w="zeros")


@pytest.mark.parametrize("link", ["data=xor&lift=product", "classes=all&standardise=1", "data=and"])
def test_the_neuron_follows_the_playhead_and_the_pointer(visit, link):
    v = visit(f"/?{link}&w=zeros&epochs=9&step=4")
    v.click("Neuron")
    trial = from_query(f"{link}&w=zeros&epochs=9").trial()
    for step in (4, 5):
        v.shows(step=step)
        for place in (trial.data.X[trial.run.picked[step - 1]], None):
            if place is None:
                v.page.mouse.move(*v.pixel(*(place := (1.1, 0.6))))
                expect(v.player).to_contain_text("The neuron now, for (1.1, 0.6)")
            said = v.page.get_by_test_id("neuron").get_attribute("aria-label").replace("−", "-")
            sums = [float(n) for n in re.findall(r"-?\d[\d.]*", said.partition(", so")[0])]
            scores = trial.run.model_at(step).scores([place]).ravel()
            assert sums == pytest.approx(scores, rel=1e-4, abs=1e-12)
        v.page.mouse.move(0, 0)
        v.press("ArrowRight")
        expect(v.player).to_contain_text(f"The neuron now, for point {trial.run.picked[step] + 1}")


@pytest.mark.player
def test_the_notation_is_chosen_once_and_changes_no_step(visit):
    v = visit("/?data=and&w=zeros&rho=1&step=5")
    v.press("e")
    working = v.page.get_by_test_id("working")
    v.click("Language and notation")
    for label, value in (("Learning rate", "eta"), ("Weights", "first"), ("Labels", "01")):
        v.page.get_by_role("dialog").get_by_label(label, exact=True).select_option(value)
    v.links(notation="eta,first,01")
    v.press("Escape")
    v.shows(step=5, steps=18)
    expect(working).to_contain_text("w·x = −2 + 1×1 + 0×1 = −1")
    expect(working).to_contain_text("+ 1 × (1 − 0) × x")
    expect(working.locator("thead th")).to_have_text(["w₀", "w₁", "w₂"])
    expect(v.page.get_by_label("Exact eta")).to_be_visible()
    v.end()
    v.press("e")
    expect(v.player).to_contain_text("(−4, 3, 2)")
    assert "ρ" not in v.page.locator("body").inner_text()


def test_the_language_follows_the_browser_and_can_be_switched(visit, tmp_path):
    v = visit("/?step=12", locale="zh-CN")
    expect(v.caption).to_have_text("用 12 步（4 轮）收敛。")
    expect(v.page.get_by_role("link", name="课程")).to_be_visible()
    assert set(re.findall("[A-Za-z]{3,}", v.player.inner_text())) == set()
    expect(v.sidebar).to_contain_text("特征标准化")
    expect(visit("/?step=12").caption).to_contain_text("Converged")
    v.click("分享")
    (tmp_path / "player.html").write_bytes(v.download("离线播放器（HTML）"))
    offline = visit("/player.html", base=tmp_path.as_uri(), offline=True)
    offline.end()
    expect(offline.caption).to_contain_text("收敛")
    v.press("Escape")
    v.click("语言与记号")
    v.page.get_by_label("语言", exact=True).select_option("en")
    v.links(lang="en")
    expect(v.caption).to_have_text("Converged in 12 steps (4 epochs).")
    v.go("Theory")
    v.links(lang="en", view="weights")
    v.tab("Novikoff's proof")
    expect(v.player).to_contain_text(re.compile(r"w\* is the weight vector.*bound 410"))


@pytest.mark.host("app")
def test_a_teachers_folder_is_served(visit, tmp_path):
    (tmp_path / "20-mine.md").write_text(OWN, "utf-8")
    command = [sys.executable, "-m", "perce", "--no-browser", "--lessons", str(tmp_path), "--port"]
    with Server(command) as server:
        expect(visit("/lessons?lesson=mine", server.url).main).to_contain_text("It takes 18 steps")
