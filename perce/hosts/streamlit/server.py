"""The server's share: the player's files, and warming up while the browser starts."""

import gzip
import threading
import time
import webbrowser
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util

from perce.hosts.streamlit.downloads import DOWNLOADS_PATH, serve_download
from perce.views.assets import PLOTLY, STYLE, assets, joined

VERSION = zlib.crc32(b"".join(assets().values()))
ASSETS = f"perce-assets/{VERSION:x}/"
"""The address changes with the files, so browsers may keep them for good."""

SCRIPT = "hosts/streamlit.js"
FIRST_SCREEN_SECONDS = 2
"""How long the rest of the warm-up leaves the cores to the browser."""

imported = threading.Event()
"""Set once the trainer is imported. The server answers before that, so the browser can start."""
ready = threading.Event()
"""Set once the first screen's code is compiled."""


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(joined(name) if name == SCRIPT else assets()[name], compresslevel=4)


def asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets():
        return Response(status_code=404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(compressed(name), headers=headers, media_type=kind)


# Streamlit would ask an outside service for this machine's address, and wait for it.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def public_host() -> str:
    """Where a class reaches this machine, if it listens on every address."""
    everywhere = st.get_option("server.address") in ("0.0.0.0", "::")
    return (everywhere and net_util.get_internal_ip()) or ""


def base_path() -> str:
    return f"/{str(st.get_option('server.baseUrlPath')).strip('/')}/".replace("//", "/")


def announcing_assets(app: ASGIApp) -> ASGIApp:
    """Have the browser fetch the player's files while Streamlit's own page is still loading."""
    kinds = {PLOTLY: "preload; as=script", SCRIPT: "modulepreload", STYLE: "preload; as=style"}
    links = ", ".join(f"<{base_path()}{ASSETS}{name}>; rel={kind}" for name, kind in kinds.items())

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("Link", links)
            await send(message)

        await app(scope, receive, with_links)

    return serve


def routes() -> list[Route]:
    return [
        Route(f"{base_path()}{ASSETS}{{name:path}}", asset),
        Route(f"{base_path()}{DOWNLOADS_PATH}{{token}}", serve_download),
    ]


@asynccontextmanager
async def on_start(app: object) -> AsyncIterator[None]:
    for job in (warm_up, open_browser):
        threading.Thread(target=job, daemon=True).start()
    yield


def open_browser() -> None:
    """Streamlit does this for a plain script, but not for an `st.App`."""
    if not st.get_option("server.headless"):
        address = st.get_option("server.address")
        host = "localhost" if address in ("0.0.0.0", "::", "::1") else address
        webbrowser.open(f"http://{host}:{st.get_option('server.port')}{base_path()}")


def warm_up() -> None:
    """Run each rule once, the first screen's first, so that no visitor waits for Numba."""
    try:
        from perce.experiment.experiment import Experiment
        from perce.learn.sweeping import sweep
        from perce.views.scene import single

        imported.set()
        single(Experiment().trial())
    finally:
        imported.set()
        ready.set()
    time.sleep(FIRST_SCREEN_SECONDS)
    for variant in ("batch", "kernel", "online"):
        single(Experiment(data="xor", variant=variant, order="shuffled", epochs=2).trial())
        single(Experiment(classes="all", variant=variant, epochs=2).trial())
    for variant in ("margin", "online"):
        sweep([[0], [1]], [0, 1], [1], variant=variant)
    for variant in ("adaline", "adaline_batch", "logistic", "passive_aggressive", "voted"):
        single(Experiment(variant=variant, epochs=1).trial())
    import sklearn.datasets  # noqa: F401
