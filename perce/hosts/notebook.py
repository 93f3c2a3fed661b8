"""The playground as a live widget in a notebook."""

from collections.abc import Hashable
from contextvars import copy_context
from typing import Any

import anywidget
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perce.data.dataset import ALL, Dataset, distinct
from perce.data.limits import check_shape
from perce.data.reading.cells import spell
from perce.experiment.experiment import Experiment
from perce.experiment.links import BadSetting
from perce.hosts.shell import Shell, read_messages
from perce.learn import checks
from perce.learn.labels import encode_labels
from perce.learn.run import Run
from perce.learn.trainer import train
from perce.session.hiding import read_hidden
from perce.session.session import Session
from perce.text import UserError
from perce.views.assets import assets
from perce.views.standalone import notebook_page


def table_of(X: ArrayLike, y: ArrayLike) -> tuple[Dataset, dict[str, Any]]:
    """The rows, and the label that each class's name stands for."""
    values = checks.finite("X", checks.matrix(X))
    check_shape(rows=len(values), columns=values.shape[1])
    labels, classes = encode_labels(y, len(values), None)
    names = distinct(spell(k) if isinstance(k, float) else str(k) for k in classes.tolist())
    columns = getattr(X, "columns", [f"x{j + 1}" for j in range(values.shape[1])])
    features = distinct(map(str, columns))
    opening = {kind: ALL for kind, n in (("features", features), ("classes", names)) if len(n) != 2}
    table = Dataset(values + 0.0, labels, features, names, opening, origin="file")
    return table, dict(zip(names, classes.tolist(), strict=True))


class Playground(anywidget.AnyWidget):
    """It has no synchronised state, so it adds next to nothing to a saved notebook."""

    _esm = assets()["hosts/widget.js"].decode()

    def __init__(self, X: ArrayLike | None, y: ArrayLike | None, settings: dict[str, Any]) -> None:
        given: dict[str, Any] = {}
        self._labels: dict[str, Any] = {}
        self._column_names: dict[str, Hashable] = {}
        """By feature name, the columns of the user's DataFrame."""
        self._has_unnamed_columns = X is not None and not hasattr(X, "columns")
        if X is not None or y is not None:
            table, self._labels = table_of(np.empty(0) if X is None else X, () if y is None else y)
            given = {"data": "points", "points": table}
            self._column_names = dict(zip(table.features, getattr(X, "columns", ()), strict=False))
        hidden, problems = read_hidden(settings.pop("hide", ""))
        for name, reason in problems.items():
            raise BadSetting(f"hide={name}", reason)
        style: dict[str, str] = {
            name: str(settings.pop(name)) for name in ("lang", "notation") if name in settings
        }
        session = Session(Experiment.checked(given | settings), hidden=(*hidden, "pages"))
        copy_context().run(session.enter, "playground", style)
        if session.notice:
            raise UserError("{reason}", reason=session.notice)
        super().__init__()
        self._shell = Shell(session, lambda answer: self.send({}, [answer]))
        self._parts: list[str] = []
        self._last: tuple[Experiment, Run] | None = None
        self.on_msg(self._receive)

    def _receive(self, widget: object, content: dict[str, Any], buffers: object) -> None:
        if "page" in content:
            self.send(content, [notebook_page().encode()])
            return
        self._parts.append(content["part"])  # Jupyter takes at most 10 MB at a time.
        if content["last"]:
            text, self._parts = "".join(self._parts), []
            copy_context().run(self._work, text)

    def _work(self, text: str) -> None:
        """In a context of its own, so that its language does not reach the notebook's cells."""
        for message in read_messages(text):
            self._shell.take(message)
        self._shell.answer()

    @property
    def run(self) -> Run:
        """The run on show. It has y's own labels while the classes on show are y's, in order."""
        experiment = self._shell.session.experiment
        if not self._last or self._last[0] is not experiment:
            data, settings = experiment.training_rows(), experiment.settings()
            classes, y = [self._labels.get(name) for name in data.classes], data.y
            if None not in classes and classes == np.unique(np.array(classes)).tolist():
                y, settings["classes"] = np.array(classes)[data.labels], classes
            self._last = experiment, train(self._attach_column_names(data), y, **settings)
        return self._last[1]

    def _attach_column_names(self, data: Dataset) -> ArrayLike:
        """Return the rows with their column names, by which the run matches a DataFrame."""
        if self._has_unnamed_columns and data.origin == "file":
            return data.X
        names = [self._column_names.get(feature, feature) for feature in data.features]
        return pd.DataFrame(data.X, columns=names)
