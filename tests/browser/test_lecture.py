"""A lecture from a clicker: beats, large type, and slides."""

import html
import re

import pytest
from playwright.sync_api import expect

from perce.lessons.lesson import read_lesson
from perce.lessons.markup import as_html
from perce.lessons.shelf import files
from tests.browser.visitor import LI_HANG, SEPALS

NOTE_FONTS = """() => {
  const pen = CanvasRenderingContext2D.prototype, fill = pen.fillText;
  window.painted = new Map();
  pen.fillText = function (text, ...more) {
    painted.set(text, Number(/([\\d.]+)px/.exec(this.font)[1]));
    fill.call(this, text, ...more);
  };
}"""
FAULTS = """(root) => {
  const found = [...painted].filter(([, size]) => size < 24).map(String);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: holder, data } = walker.currentNode;
    if (!data.trim() || holder.closest(".unseen") || !holder.checkVisibility()) continue;
    if (parseFloat(getComputedStyle(holder).fontSize) < 24) found.push(`small: ${data}`);
    if (holder.getBoundingClientRect().bottom > innerHeight + 1) found.push(`low: ${data}`);
  }
  for (const box of [root, ...root.querySelectorAll(".side, .words")])
    if (box.scrollHeight > box.clientHeight + 2) found.push(`scrolls: ${box.className}`);
  for (const plot of root.querySelectorAll(".stage .canvases"))
    if (plot.checkVisibility() && plot.clientHeight < 120)
      found.push(`a plot of ${plot.clientHeight} px`);
  return found;
}"""
STATE = """(root) => new Promise((done) => requestAnimationFrame(() => done({
  ...root.dataset,
  title: root.querySelector(".lesson-title").textContent,
  words: root.querySelector(".slide .words").textContent,
  page: root.querySelector(".slide .words").scrollLeft,
})))"""


def present(v):
    v.press("f")
    v.page.wait_for_function("document.fullscreenElement")
    v.wait_for_layout()
    v.page.evaluate(NOTE_FONTS)


def click(v, key):
    """Press `key`, and return the state once Python has answered; None if nothing changed."""
    before = v.player.evaluate(STATE)
    v.press(key)
    v.shows(unanswered=0)
    after = v.player.evaluate(STATE)
    return None if after == before else after


def plain(markdown):
    return html.unescape(re.sub("<[^>]+>", "", as_html(markdown))).split()


def test_a_clicker_alone_goes_through_every_lesson(visit, host):
    """The app gives them in English, and the site in Chinese, so that both must fit."""
    v = visit("/lessons" if host == "app" else "/lessons?lang=zh")
    present(v)
    seen = [v.player.evaluate(STATE)]
    while now := click(v, "PageDown"):
        seen.append(now)
        assert v.player.evaluate(FAULTS) == [], (now["title"], now["beat"], now["step"])
    assert len(seen) < 330
    lessons = {}
    for state in seen:
        lessons.setdefault(state["title"].partition(" · ")[0], []).append(state)
    for name, states in zip(files(), lessons.values(), strict=True):
        lesson, beats = read_lesson(name), [state["beat"] for state in states]
        assert list(dict.fromkeys(beats)) == ["text", "question", "run", "answer"]
        answered = beats.index("answer")
        assert {state["suspense"] for state in states[:answered]} == {"true"}
        assert int(states[answered]["step"]) == lesson.runs[0].trial.run.steps
        assert int(states[-1]["step"]) == lesson.runs[-1].trial.run.steps
        if host == "app":
            assert states[answered]["words"].split() == plain(lesson.words.answer)
    while (now := click(v, "PageUp"))["title"].startswith(seen[-1]["title"].partition(" · ")[0]):
        assert now["beat"]
    assert (now["beat"], now["step"]) == ("run", now["steps"])


@pytest.mark.player
def test_a_lesson_sets_its_own_view(visit):
    v = visit("/lessons?lesson=one-update")
    v.shows(side="explain")
    v.choose("Lesson", "7.")
    v.shows(side="curve")


def test_every_page_can_be_presented(visit):
    v = visit(LI_HANG + "&step=3")
    for page, views in {
        "Playground": ["Explain", "Neuron", "Neuron", "You pick"],
        "Learning rates": ["Race", "Sweep", "Rate and start", "Schedules"],
        "Theory": ["Weight space", "Loss", "Novikoff's proof"],
        "Compare": [None],
    }.items():
        v.go(page)
        v.shows(layout={"Playground": "single", "Theory": "theory"}.get(page, "grid"))
        v.idle()
        present(v)
        for view in filter(None, views):
            if page == "Playground":
                v.click(view)
            else:
                v.player.get_by_label("View").select_option(label=view)
                v.shows(unanswered=0, unfinished=False)
                v.idle()
            v.wait_for_layout()
            assert v.player.evaluate(FAULTS) == [], view
        assert v.player.evaluate(FAULTS) == [], page
        if page == "Playground":
            assert v.page.evaluate("['1', '2', '3'].every((n) => painted.has(n))")
            v.press("3")
            v.links(order="2")
        v.player.focus()
        v.press("f")


@pytest.mark.parametrize(("link", "pages"), [(LI_HANG, 8), (SEPALS + "&step=1400", 300)])
def test_slides_print_as_one_page_for_each_step(visit, tmp_path, link, pages):
    v = visit(link)
    v.click("Share")
    (tmp_path / "slides.html").write_bytes(v.download(re.compile("^Slides")))
    v.page.goto((tmp_path / "slides.html").as_uri())
    v.faults.clear()  # The file's own address.
    sections = v.page.locator("section")
    expect(sections).to_have_count(pages)
    if pages == 8:
        expect(sections.nth(2)).to_contain_text("w·x = 3×1 + 3×1 + 1 = 7")
        pdf = v.page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 8
    else:
        expect(sections.last).to_contain_text("step 1,539")
