"""Let whoever waits for long work follow it, and stop it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Protocol


class Progress(Protocol):
    def __call__(self, share: float | None, so_far: Callable[[], Any] | None = None, /) -> None:
        """Told the share done, if that is known, and perhaps how to get the result so far.

        It may raise, to abandon the work for a newer request.
        """


WATCHER: ContextVar[Progress | None] = ContextVar("watcher", default=None)
MAY_PAUSE = ContextVar("may_pause", default=True)
"""False while the work holds something that others wait for, so a watcher must not hold it up."""


@contextmanager
def holding(lock: AbstractContextManager[Any]) -> Iterator[None]:
    with lock:
        token = MAY_PAUSE.set(False)
        try:
            yield
        finally:
            MAY_PAUSE.reset(token)


@contextmanager
def watched(progress: Progress | None) -> Iterator[None]:
    """Every run inside reports to `progress`, with itself as the result so far."""
    token = WATCHER.set(progress)
    try:
        yield
    finally:
        WATCHER.reset(token)


def shown_as(
    picture: Callable[[Any], Any] | None, progress: Progress, start: float = 0, end: float = 1
) -> Progress:
    """For the work from share `start` to `end`. Its result so far goes through `picture`."""

    def told(share: float | None, so_far: Callable[[], Any] | None = None) -> None:
        whole = None if share is None else start + share * (end - start)
        progress(whole, (lambda: picture(so_far())) if picture and so_far else None)

    return told


def still_working(progress: Progress) -> Progress:
    """For runs that are only part of the work, so that their share and result do not count."""
    return lambda share, so_far=None: progress(None)


def report(share: float | None = None, so_far: Callable[[], Any] | None = None) -> None:
    if progress := WATCHER.get():
        with watched(None):
            progress(share, so_far)
