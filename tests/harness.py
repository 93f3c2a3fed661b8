"""A real server and a real browser, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import environ
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
PERCE = (sys.executable, "-m", "perce", "--no-browser", "--port")
TIMEOUT_SECONDS = 180
"""The limit on any wait. Only a failing test reaches it, so it allows for a very slow machine."""
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def static_host(folder: Path) -> list[str]:
    return [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(folder)]


def build_site(into: Path, *options: object) -> None:
    command = [sys.executable, "-m", "perce", "site", into, *options]
    subprocess.run(list(map(str, command)), cwd=ROOT, check=True, capture_output=True)


class Server:
    """Runs `command PORT` on a free loopback port, for the length of a `with` block."""

    def __init__(
        self,
        command: Sequence[str] = PERCE,
        folder: Path = ROOT,
        env: Mapping[str, str] | None = None,
        prefix: str = "",
    ) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        self._command, self._folder = [*command, str(self.port)], folder
        self._env = environ | dict(env or {})

    def start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `stop`)
        self.process = subprocess.Popen(
            self._command, cwd=self._folder, env=self._env, stdout=self._log, stderr=self._log
        )
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                urllib.request.urlopen(f"{self.url}/", timeout=5).close()
                return
            except OSError:
                time.sleep(0.02)
        raise RuntimeError(f"The server did not start:\n{self.stop()}")

    def stop(self) -> str:
        """Returns what the server printed."""
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.wait()
        with self._log:
            self._log.seek(0)
            return self._log.read().decode(errors="replace")

    def __enter__(self) -> Server:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.output = self.stop()
