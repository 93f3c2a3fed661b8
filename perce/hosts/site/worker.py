"""The site's Python, inside the browser's worker. player/hosts/worker.js starts it."""

import gzip
import json
import os
import sys
from collections import deque
from contextlib import suppress
from functools import cache, partial
from importlib import invalidate_caches
from typing import Any, Protocol

import numpy as np

from perce.data.dataset import Dataset
from perce.experiment.experiment import add_source
from perce.hosts.shell import PATIENCE, Shell, Superseded, read_messages
from perce.learn import solver
from perce.learn.compiled import Floats, Ints
from perce.lessons import shelf
from perce.session.messages import Message
from perce.session.session import Session
from perce.text import UserError
from perce.views.packing import pack


class Browser(Protocol):
    """What worker.js lends."""

    def post(self, answer: bytes) -> None: ...
    def superseded(self) -> bool: ...
    def download(self, name: str) -> Any: ...
    def install(self, files: bytes) -> None: ...
    def solverState(self) -> str: ...
    def minimise(self, programme: bytes) -> str: ...


class SolverMissing(BaseException):
    """It can only be loaded between two answers, so this one starts again after that."""


def not_downloaded() -> UserError:
    return UserError("A part of this site could not be downloaded; check the connection.")


class Worker:
    def __init__(self, browser: Browser, catalogue: str) -> None:
        """The catalogue names the tables and the modules that are downloaded on first use."""
        self._browser, self._waiting = browser, deque[Message]()
        self._shell = Shell(Session(token=""), browser.post, self._check)
        found = json.loads(catalogue)
        self._modules = set(found["modules"])
        for name, title in found["tables"].items():
            add_source(name, title, cache(partial(self._table, name)))
        os.environ[shelf.VARIABLE] = str(shelf.OURS.parents[1] / "course")
        sys.meta_path.insert(0, self)
        solver.minimise = self._minimise

    def work(self, messages: str) -> bool:
        """False if it must be called again once the solver has been loaded."""
        self._waiting += read_messages(messages)
        try:
            while self._waiting:
                self._take_next()
            with suppress(Superseded):
                self._shell.answer()
        except SolverMissing:
            return False
        return True

    def _take_next(self) -> None:
        message, ack = self._waiting.popleft(), self._shell.session.ack
        try:
            self._shell.take(message)
        except SolverMissing:
            self._waiting.appendleft(message)
            self._shell.session.ack = ack
            raise

    def _check(self, seconds: float) -> None:
        if self._browser.superseded():
            raise Superseded
        # Long work mostly ends by asking the solver, and should not be done twice for that.
        if seconds > 3 * PATIENCE and self._browser.solverState() == "missing":
            raise SolverMissing

    def _download(self, name: str) -> bytes:
        if not (content := self._browser.download(name)):
            raise not_downloaded()
        return gzip.decompress(content.to_bytes())

    def _table(self, name: str) -> Dataset:
        found = json.loads(self._download(f"tables/{name}.bin"))
        names = {kind: tuple(found[kind]) for kind in ("features", "classes", "titles")}
        X, labels = np.array(found["X"], float), np.array(found["labels"])
        return Dataset(X, labels, opening=found["opening"], **names)  # type: ignore[arg-type]

    def find_spec(self, name: str, *others: object) -> None:
        """Python asks this on every import. It only fetches, and the usual finders do the rest."""
        if name in self._modules:
            self._browser.install(self._download(f"python/{name}.bin"))
            self._modules.remove(name)
            invalidate_caches()

    def _minimise(self, cost: Floats, values: Floats, columns: Ints, seconds: float) -> Floats:
        if (state := self._browser.solverState()) != "ready":
            raise SolverMissing if state == "missing" else not_downloaded()
        programme = {"cost": cost, "values": values, "columns": columns, "rows": len(values)}
        options = solver.TOLERANCES | {"time_limit": seconds}
        result = json.loads(self._browser.minimise(pack(programme | {"options": options})))
        if result["status"] == "timeLimit":
            raise solver.OutOfTime
        if result["status"] != "optimal":
            raise solver.undecided(result["status"])
        return np.array(result["v"], float)
