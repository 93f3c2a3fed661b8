"""What a person can do and see on a page."""

import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

LI_HANG = "/?data=points&points=3_3_1~4_3_1~1_1_-1&w=zeros&rho=1"
SEPALS = "/?data=iris&x=sepal_length&y=sepal_width&neg=setosa&pos=versicolor"

PIXEL = """(graph, [x, y]) => {
  const box = graph.getBoundingClientRect(), {xaxis, yaxis} = graph._fullLayout;
  return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
}"""
COLOUR = """async (canvas, [x, y]) => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const box = canvas.getBoundingClientRect();
  return [...canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data];
}"""
WAIT_FOR_LAYOUT = """async (root) => {
  const parts = () => [root, ...root.querySelectorAll(".side, .canvases, .graph")];
  const measure = () => JSON.stringify(parts().map((part) => part.getBoundingClientRect()));
  for (let stableFrames = 0, previous = ""; stableFrames < 8; ) {
    await new Promise(requestAnimationFrame);
    const current = measure();
    stableFrames = current === previous ? stableFrames + 1 : 0;
    previous = current;
  }
}"""


def noisy_table(rows):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    return "\n".join(f"{a},{b},{int(a + b > 0.5)}" for a, b in X).encode()


class Visitor:
    def __init__(self, page, base, link, live=True):
        self.page, self.faults, self.frames = page, [], []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("websocket", self._listen)
        page.on("console", lambda m: "PythonError" in m.text and self.faults.append(m.text))
        local = (base.rpartition(":")[0], "data:", "blob:", "about:")
        page.on("request", lambda r: r.url.startswith(local) or self.faults.append(r.url))
        self.player = page.get_by_test_id("player")
        self.caption = page.get_by_test_id("caption")
        self.plot = page.get_by_test_id("plot")
        page.goto(base + link)
        self.plot.first.wait_for()
        self.shell = page.locator(".shell")
        self.on_site = bool(self.shell.count())
        self.main = page.get_by_test_id(re.compile("^(stMain|main)$"))
        self.sidebar = page.get_by_test_id(re.compile("^(stSidebar|sidebar)$"))
        if live and self.on_site:
            self.shows(live=True)

    def _listen(self, socket):
        socket.on("framesent", lambda frame: self.frames.append(frame))
        socket.on("framereceived", lambda frame: self.frames.append(frame))

    def shows(self, **attributes):
        for name, value in attributes.items():
            expect(self.player).to_have_attribute(f"data-{name}", str(value).lower())

    def reads(self, name):
        """Waits for the attribute, since `data-steps` is absent until the run is complete."""
        expect(self.player).to_have_attribute(f"data-{name}", re.compile(r"\d"))
        return int(self.player.get_attribute(f"data-{name}"))

    def wait_for_step(self, min_step):
        """Playback can pass any one step between two polls, so this tests a lower bound."""
        self.page.wait_for_function(
            "minStep => document.querySelector('.perce').dataset.step >= minStep", arg=min_step
        )

    def wait_for_layout(self):
        """Wait until the player's geometry is unchanged for several frames."""
        self.player.evaluate(WAIT_FOR_LAYOUT)

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def links(self, **fields):
        """Wait for `fields` in the URL, and for their scene, which can arrive later."""
        self.wait_for_url_fields(**fields)
        expect(self.page.locator(".perce[data-outdated=true]")).to_have_count(0)

    def wait_for_url_fields(self, **fields):
        for field in fields.items():
            self.page.wait_for_function(
                "([name, value]) => new URLSearchParams(location.search).get(name) === value",
                arg=list(field),
            )

    def idle(self):
        if self.on_site:
            expect(self.shell).to_have_attribute("aria-busy", "false")
        else:
            state = "data-test-script-state"
            expect(self.page.get_by_test_id("stApp")).to_have_attribute(state, "notRunning")
        self.page.wait_for_timeout(100)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def end(self):
        self.player.focus()
        self.press("End")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str)).first

    def click(self, name):
        self.button(name).click()

    def tab(self, name):
        self.page.get_by_role("radio", name=name, exact=True).click()

    def go(self, page):
        self.page.get_by_role("link", name=page, exact=True).click()

    def menu(self, label, within=None):
        return (within or self.page).get_by_role("combobox", name=re.compile(re.escape(label)))

    def has_chosen(self, label, option, within=None):
        box = self.menu(label, within)
        if self.on_site:
            expect(box.locator(":checked")).to_have_text(option)
        else:
            expect(box).to_have_value(option)

    def choose(self, label, option, within=None):
        box = self.menu(label, within)
        if self.on_site:
            box.dispatch_event("pointerdown")
            box.focus()
            box.select_option(label=box.get_by_role("option", name=option).first.text_content())
            return
        # A scroll or a resize closes the list, so let the page settle first.
        box.hover()
        self.page.wait_for_timeout(200)
        box.click()
        self.page.get_by_role("listbox").get_by_role("option", name=option).first.click()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")

    def example(self, menu, name):
        self.click(re.compile(menu))
        self.page.get_by_role("menuitem", name=name).click()

    def copy(self):
        """Make the built-in set on show editable."""
        self.click("Edit a copy")
        self.links(data="points")

    def upload(self, content, name="table.csv"):
        if not self.page.get_by_role("dialog").count():
            self.click("Open a file")
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, label):
        with self.page.expect_download() as started:
            self.click(label)
        return started.value.path().read_bytes()

    def pixel(self, x, y, panel=0):
        return self.page.locator(".graph").nth(panel).evaluate(PIXEL, [x, y])

    def click_at(self, x, y, **options):
        self.page.mouse.click(*self.pixel(x, y), **options)

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()

    def swipe(self, first, *others):
        finger = self.page.context.new_cdp_session(self.page)
        for kind, places in (("Start", [first]), *(("Move", [p]) for p in others), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in places]
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    def painted(self, x, y, panel=0):
        """What the overlay holds at a place in data units: a class's shade, "ink", or None."""
        canvas = self.page.locator(".canvases > canvas:last-of-type").nth(panel)
        red, _, blue, alpha = canvas.evaluate(COLOUR, self.pixel(x, y, panel))
        if alpha > 150:
            return "ink"
        return None if not alpha else "pos" if red > blue else "neg"
