"""Frames per second while playing, beside the same browser's idle rate."""

from playwright.sync_api import Browser

from benchmarks.browser import chromium, opened
from benchmarks.measure import note
from perce.learn.rules import RULES
from tests.harness import Server

FRAME_RATE = """() => new Promise((done) => {
  const times = [];
  requestAnimationFrame(function frame(now) {
    times.push(now);
    if (now - times[0] < 2500) requestAnimationFrame(frame);
    else done((1000 * (times.length - 1)) / (now - times[0]));
  });
})"""
CROWD = "data=blobs&n=2000&noise=1"


def measure(browser: Browser, url: str, link: str, idle: float, key: str = "") -> None:
    with opened(browser, f"{url}{link}&step=0") as page:
        page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
        player, traffic = page.get_by_test_id("player"), []
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        for event in ("webSocketFrameSent", "webSocketFrameReceived", "requestWillBeSent"):
            network.on(f"Network.{event}", lambda message: traffic.append(message))
        for press in filter(None, (key, "Space")):
            player.press(press)
        page.wait_for_timeout(500)
        rate = page.evaluate(FRAME_RATE)
        assert player.get_attribute("data-playing") == "true"
        steps = int(player.get_attribute("data-steps") or 0)
    name = link.replace(CROWD, "CROWD") + (f", key {key}" if key else "")
    speed = f"{rate:.1f} frames/s, {rate / idle:.2f}× idle"
    note(name, f"{steps:>7,} steps, {speed}, {len(traffic)} messages")


def main() -> None:
    with chromium() as browser, Server() as server:
        with browser.new_page() as blank:
            idle = blank.evaluate(FRAME_RATE)
        print(f"idle: {idle:.1f} frames/s. CROWD is {CROWD}")
        links = [f"/?{CROWD}&variant={variant}" for variant in RULES if variant != "batch"]
        links += [
            f"/?{CROWD}&variant=kernel&kernel=polynomial",
            f"/?{CROWD}&variant=batch&epochs=100000",
        ]
        links += [
            f"/?data=blobs&n=50000&noise=1&variant={name}"
            for name, v in RULES.items()
            if v.mode != "dual"
        ]
        links += [
            "/rates?x=sepal_length&y=sepal_width",
            f"/rates?{CROWD}",
            f"/rates?{CROWD}&overlay=1",
        ]
        links += [f"/rates?{CROWD}&view={view}" for view in ("schedules", "sweep")]
        links += [
            f"/compare?{CROWD}&align=step&runs=~variant:pocket~variant:averaged~variant:kernel"
        ]
        links += [f"/theory?{CROWD}&view={view}" for view in ("weights", "loss", "proof")]
        for link in links:
            measure(browser, server.url, link, idle)
        for key in "ef":
            measure(browser, server.url, f"/?{CROWD}", idle, key)
