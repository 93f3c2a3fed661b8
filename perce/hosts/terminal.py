"""Say on standard error what the command is doing, once that takes a while."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from perce.learn.progress import watched

PATIENCE = 2.0
"""Seconds before anything is shown."""


class Status:
    """A terminal gets one line that is rewritten; a pipe or a file gets one for each stage."""

    def __init__(self) -> None:
        self._doing, self._share, self._shown = "", 0.0, ""
        self.ended = threading.Event()

    def stage(self, doing: str) -> None:
        self._doing, self._share = doing, 0.0

    def __call__(self, share: float | None, so_far: object = None) -> None:
        self._share = self._share if share is None else share

    def show(self) -> None:
        began, terminal = perf_counter(), sys.stderr.isatty()
        self.ended.wait(PATIENCE)
        while not self.ended.is_set():
            share = f" {self._share:.0%}" * bool(self._share)
            line = f"{self._doing}…" + f"{share} ({perf_counter() - began:.0f} s)" * terminal
            if line != self._shown:
                text = f"\r{line:<{len(self._shown)}}" if terminal else f"{line}\n"
                print(text, end="", file=sys.stderr, flush=True)
            self._shown = line
            self.ended.wait(0.2)
        if terminal and self._shown:
            print(f"\r{'':<{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def progress_shown(doing: str) -> Iterator[Status]:
    status = Status()
    status.stage(doing)
    thread = threading.Thread(target=status.show, daemon=True)
    thread.start()
    try:
        with watched(status):
            yield status
    finally:
        status.ended.set()
        thread.join()
