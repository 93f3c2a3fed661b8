"""A partial scene, sent while a run is still training, is never treated as the result.

A stub replaces the site's worker, so each test decides when each scene arrives.
"""

import re

import pytest
from playwright.sync_api import expect

from perce.hosts.shell import Shell, read_messages
from perce.session import drawing
from perce.session.session import Session
from perce.views.scene import start_of
from tests.browser.visitor import SEPALS

pytestmark = pytest.mark.host("site")

# The epoch limit keeps this link from matching a recorded first screen.
LINK = SEPALS + "&rho=0.1&epochs=999"
STEP_COUNT = 1539
STUB_WORKER = """
window.sentMessages = [];
window.Worker = class {
  constructor() { window.worker = this; }
  postMessage({ messages }) { sentMessages.push(messages); }
};"""
DELIVER = """async (bytes) => {
  worker.onmessage({ data: Uint8Array.fromHex(bytes) });
  await new Promise((resolve) => setTimeout(resolve));
}"""


class StubWorker:
    """Answers the page's messages with a `Shell` in the test's own process."""

    def __init__(self, page):
        self.page = page
        self.session = Session(token="")
        self.shell = Shell(self.session, self.deliver)
        page.add_init_script(STUB_WORKER)

    def deliver(self, answer):
        self.page.evaluate(DELIVER, answer.hex())

    def handle_messages(self):
        self.page.wait_for_function("window.worker")
        for batch in self.page.evaluate("sentMessages.splice(0)"):
            for message in read_messages(batch):
                self.shell.take(message)

    def send_partial(self, epoch_count):
        """Send the run's first `epoch_count` epochs, and return their step count."""
        self.handle_messages()
        trial = self.session.shown.changed(epochs=epoch_count).trial()
        self.shell.post_controls()
        self.shell.post(drawing.unfinished(self.session, start_of(trial)))
        return trial.run.steps

    def send_complete(self):
        self.handle_messages()
        self.shell.answer()


@pytest.fixture
def open_stubbed(visit, server):
    """Returns a function that opens a link, and returns the visitor and the stub."""

    def open_link(link, reduced_motion="no-preference"):
        visitor = visit(live=False, reduced_motion=reduced_motion)
        worker = StubWorker(visitor.page)
        visitor.page.goto(server.url + link)
        return visitor, worker

    return open_link


def test_the_step_in_a_link_is_reached_when_training_reaches_it(open_stubbed):
    visitor, worker = open_stubbed(LINK + "&step=1400")
    for epoch_count in (100, 300):
        visitor.shows(step=worker.send_partial(epoch_count), unfinished=True)
        visitor.links(step="1400")
    worker.send_complete()
    visitor.shows(step=1400, steps=STEP_COUNT, playing=False)
    visitor.links(step="1400")


@pytest.mark.parametrize("cause", ["End key", "button", "reduced motion"])
def test_a_seek_to_the_end_follows_training_to_the_last_step(open_stubbed, cause):
    motion = "reduce" if cause == "reduced motion" else "no-preference"
    visitor, worker = open_stubbed(LINK, motion)
    worker.send_partial(100)
    if cause == "End key":
        visitor.end()
    elif cause == "button":
        visitor.click("Go to the end")
    step_count = worker.send_partial(300)
    expect(visitor.page.get_by_label("Playhead")).to_have_attribute("max", str(step_count))
    assert visitor.reads("step") == step_count
    expect(visitor.caption).to_contain_text("Still working")
    worker.send_complete()
    visitor.shows(step=STEP_COUNT, errors=0, playing=False)


def test_playback_waits_for_training_and_a_pause_stays_on_its_step(open_stubbed):
    visitor, worker = open_stubbed(LINK)
    step_count = worker.send_partial(10)
    visitor.page.get_by_label("Speed").select_option("10000")
    visitor.shows(step=step_count, playing=True)
    step_count = worker.send_partial(100)
    visitor.shows(step=step_count, playing=True)
    visitor.click("Pause")
    worker.send_complete()
    visitor.shows(step=step_count, steps=STEP_COUNT, playing=False)


def test_no_total_and_no_export_is_offered_until_the_run_is_complete(open_stubbed):
    visitor, worker = open_stubbed(LINK + "&step=5")
    position = visitor.player.locator(".position")
    worker.send_partial(100)
    visitor.shows(step=5, unfinished=True)
    assert visitor.player.get_attribute("data-steps") is None
    expect(position).to_have_text("step 5")
    epoch_tile = visitor.player.get_by_text("Epoch", exact=True).locator("..")
    expect(epoch_tile).to_have_text(re.compile(r"^Epoch\s*\d+\s*$"))
    expect(visitor.button("Share")).to_be_disabled()
    expect(visitor.button("You pick")).to_be_disabled()
    worker.send_complete()
    expect(position).to_have_text("step 5 of 1,539")
    expect(epoch_tile).to_contain_text("of ")
    expect(visitor.button("You pick")).to_be_enabled()
    visitor.click("Share")
    expect(visitor.button("Slides 5–304 (HTML)")).to_be_visible()


def test_an_open_share_dialog_skips_partial_scenes_and_follows_the_complete_one(open_stubbed):
    visitor, worker = open_stubbed(SEPALS + "&rho=0.1&epochs=2&step=0")
    worker.send_complete()
    previous_step_count = visitor.reads("steps")
    visitor.type("Epoch limit", "999")
    visitor.click("Share")
    worker.send_partial(100)
    visitor.shows(steps=previous_step_count, unfinished=False)
    worker.send_complete()
    visitor.shows(steps=STEP_COUNT)
    expect(visitor.button("Slides 0–299 (HTML)")).to_be_visible()


def test_a_restart_of_training_does_not_shorten_the_run_on_screen(open_stubbed):
    visitor, worker = open_stubbed(LINK + "&step=9999")
    step_count = worker.send_partial(300)
    worker.send_partial(100)
    visitor.shows(step=step_count)


def test_a_partial_scene_does_not_replace_a_recorded_run(open_stubbed):
    """The export's message makes Python train the recorded run again."""
    visitor, worker = open_stubbed("/?step=12")
    visitor.click("Share")
    visitor.click("Points (CSV)")
    visitor.press("Escape")
    worker.send_partial(1)
    visitor.shows(step=12, steps=12, unfinished=False)
    expect(visitor.caption).to_have_text(re.compile("^Converged in 12 steps"))


def test_a_sweep_opens_on_the_start_of_its_complete_scene(open_stubbed):
    visitor, worker = open_stubbed("/rates/?view=sweep&epochs=3")
    worker.handle_messages()
    scene = drawing.scene(worker.session, lambda *report: None)
    worker.shell.post_controls()
    worker.shell.post(drawing.unfinished(worker.session, scene | {"start": 3}))
    visitor.shows(step=3)
    worker.send_complete()
    assert scene["start"] != 3
    visitor.shows(step=scene["start"], unfinished=False)
