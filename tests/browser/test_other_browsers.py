"""A short pass in WebKit and Firefox, as Debian ships them, which Playwright cannot drive."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from itertools import count

import psutil
import pytest
from websockets.sync.client import connect

from tests.browser.visitor import LI_HANG
from tests.harness import TIMEOUT_SECONDS
from tests.prerequisites import require_tool


def eventually(look, seconds=TIMEOUT_SECONDS):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := look():
                return found
        time.sleep(0.1)
    raise AssertionError("It did not happen in time.")


@contextmanager
def running(*command, home):
    """Start a program on a free loopback port, which stands for {} in its arguments."""
    for word in command:
        if word[0].isalpha():
            require_tool(shutil.which(word), word)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    env = os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([word.format(port) for word in command], env=env, **quiet)
    try:
        yield port
    finally:
        for started in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                started.terminate()


@contextmanager
def webkit(home):
    """Yields functions to open an address, run a script, and perform input, by WebDriver."""
    with running("xvfb-run", "-a", "WebKitWebDriver", "--port={}", home=home) as port:
        local = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def post(path, **body):
            with local.open(
                f"http://127.0.0.1:{port}/session{path}", json.dumps(body).encode()
            ) as reply:
                return json.load(reply)["value"]

        session = "/" + eventually(lambda: post("", capabilities={}))["sessionId"]
        post(f"{session}/window/rect", width=1280, height=900)
        yield (
            lambda url: post(f"{session}/url", url=url),
            lambda script: post(f"{session}/execute/sync", script=f"return {script}", args=[]),
            lambda source: post(f"{session}/actions", actions=[source]),
        )


@contextmanager
def firefox(home):
    """The same, by WebDriver BiDi. A proxy that refuses everything keeps it from calling home."""
    dead_end = socket.socket()
    dead_end.bind(("127.0.0.1", 0))
    proxy_port = dead_end.getsockname()[1]
    prefs = {"network.proxy.type": 1, "network.proxy.socks_remote_dns": True}
    prefs |= {"network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": proxy_port}
    prefs |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    (home / "user.js").write_text(
        "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in prefs.items())
    )
    options = ("--headless", "--profile", str(home), "--remote-debugging-port={}")
    with (
        dead_end,
        running("firefox-esr", *options, home=home) as port,
        eventually(lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)) as link,
    ):
        ids = count()

        def call(method, **params):
            link.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            return json.loads(link.recv(TIMEOUT_SECONDS))["result"]

        call("session.new", capabilities={})
        tab = call("browsingContext.create", type="tab")["context"]

        def run(script):
            wanted = {"expression": f"JSON.stringify({script})", "target": {"context": tab}}
            return json.loads(
                call("script.evaluate", awaitPromise=False, **wanted)
                .get("result", {})
                .get("value", "null")
            )

        yield (
            lambda url: call("browsingContext.navigate", context=tab, url=url, wait="complete"),
            run,
            lambda source: call("input.performActions", context=tab, actions=[source]),
        )


@pytest.mark.parametrize("driver", [webkit, firefox])
def test_playing_keys_a_click_and_a_picture(server, tmp_path, driver):
    def part(name):
        return f"document.querySelector('[data-testid={name}]')?"

    with driver(tmp_path) as (go, run, perform):
        go(f"{server.url}{LI_HANG}&step=0")
        eventually(lambda: run(f"{part('caption')}.innerText.includes('no line yet')"))
        assert run(f"{part('caption')}.offsetHeight") > 10
        eventually(lambda: run("document.body.innerText.includes('Epoch limit')"))
        time.sleep(1)
        area = run(f"{part('plot')}.getBoundingClientRect().toJSON()")

        end = [{"type": kind, "value": "\ue010"} for kind in ("keyDown", "keyUp")]
        perform({"type": "key", "id": "keys", "actions": end})
        eventually(lambda: run(f"{part('caption')}.innerText.startsWith('Converged in 7 steps')"))
        assert run(f"{part('plot')}.getBoundingClientRect().toJSON()") == area

        click = [{"type": "pointerMove", "x": int(area["x"] + 40), "y": int(area["y"] + 40)}]
        click += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        perform({"type": "pointer", "id": "mouse", "actions": click})
        eventually(lambda: run(f"{part('player')}.dataset.points == 4"))

        run("(HTMLAnchorElement.prototype.click = () => {}) && 0")
        for name in ("Share", "PNG"):
            run(
                "[...document.querySelectorAll('button')]"
                f".find(b => b.innerText.includes('{name}')).click()"
            )
        eventually(lambda: run("document.querySelector('.share').innerText.includes('Saved as')"))
