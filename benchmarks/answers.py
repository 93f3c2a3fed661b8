"""From a control or a click to the new picture, and the bytes sent for it."""

from collections.abc import Callable
from functools import partial
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium, opened, peer
from benchmarks.measure import note, report
from perce.lab.presets import SEPALS
from tests.harness import Server

ROUNDS = 11
STOPWATCH = """([event, condition]) => {
  const holds = new Function(`return ${condition}`);
  window.stopwatch = new Promise((done) => addEventListener(event, ({ timeStamp }) => {
    const watcher = new MutationObserver(() => {
      if (!holds()) return;
      watcher.disconnect();
      requestAnimationFrame(() => done((performance.now() - timeStamp) / 1000));
    });
    watcher.observe(document, { subtree: true, attributes: true, childList: true });
  }, { once: true, capture: true }));
}"""


def timed(page: Page, event: str, condition: str, act: Callable[[], None]) -> float:
    """Seconds from the input event to the first frame after the condition holds."""
    page.evaluate(STOPWATCH, [event, condition])
    act()
    seconds = float(page.evaluate("window.stopwatch"))
    page.wait_for_timeout(450)
    return seconds


def changing_rho(browser: Browser, url: str, shown_in: str, ready: str) -> tuple[float, float]:
    """The median seconds, and the median bytes received."""
    times, sizes = [], []
    with opened(browser, url, ready) as page:
        received: list[int] = []
        page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda f: received.append(len(f))),
        )
        page.reload()
        page.wait_for_selector(ready)
        page.wait_for_selector("[data-live=false]", state="detached")
        for k in range(ROUNDS):
            box = page.get_by_label("Exact rho").first
            box.fill(rho := f"0.1{k + 1}1")
            received.clear()
            condition = f"{shown_in}.includes('rho={rho}&')"
            times.append(timed(page, "keydown", condition, partial(box.press, "Enter")))
            sizes.append(sum(received))
    return median(times), median(sizes)


def clicking(browser: Browser, url: str) -> float:
    times, count = [], "document.querySelector('[data-points]').dataset.points"
    with opened(browser, url) as page:
        if (copy := page.get_by_role("button", name="Edit a copy")).count():
            copy.click()
            page.wait_for_timeout(1000)
        for k in range(2 * ROUNDS):
            condition = f"{count} == {int(page.evaluate(count)) + 1}"
            click = partial(page.get_by_test_id("plot").click, position={"x": 20 + 4 * k, "y": 30})
            times.append(timed(page, "pointerup", condition, click))
    return median(times)


def main() -> None:
    with chromium() as browser, Server() as ours:

        def our_page(link: str) -> tuple[float, float]:
            return changing_rho(browser, ours.url + link, "location.search", "[data-testid=plot]")

        paused, size = our_page(f"/?{SEPALS}&variant=batch&step=500")
        playing, _ = our_page(f"/?{SEPALS}&variant=batch")
        with peer("frames.py") as frames:
            title = "document.querySelector('.gtitle')?.textContent?"
            slow, large = changing_rho(browser, frames.url, title, ".gtitle")
        report("control to picture, 1,000 steps, both paused", paused, slow, "12×")
        report("the same, while ours is playing", playing, slow, "12×")
        note(
            "bytes sent for that run",
            f"{size:,.0f} against {large:,.0f}: {large / size:.1f}× fewer",
        )

        for name, options in (
            ("Streamlit's defaults", []),
            ("our server settings", ["--runner.postScriptGC=false"]),
        ):
            with peer("echo.py", *options) as echo:
                bare = clicking(browser, echo.url)
            report(
                f"click, against an echo with {name}",
                clicking(browser, ours.url),
                bare,
                "within 1.5×",
            )
        crowded = clicking(browser, f"{ours.url}/?data=blobs&n=2000")
        note("click among 2,000 points", f"{crowded * 1000:.0f} ms")

        for link in (
            "/",
            "/?data=blobs&n=2000&noise=1",
            "/?data=blobs&n=50000&noise=1",
            "/?data=moons&n=2000&variant=kernel",
            *(f"/rates?view={view}&{SEPALS}&order=shuffled" for view in ("race", "seeds")),
            *(f"/rates?view={view}&{SEPALS}" for view in ("sweep", "map", "schedules")),
            f"/compare?{SEPALS}&references=widest,logistic",
            *(f"/theory?view={view}&{SEPALS}" for view in ("weights", "loss", "proof")),
        ):
            note(
                link.replace(SEPALS, "SEPALS"), f"{our_page(link)[0] * 1000:.0f} ms from a control"
            )
