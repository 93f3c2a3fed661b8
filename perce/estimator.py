"""The trainer as a scikit-learn classifier."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import _safe_indexing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from perce.learn import checks
from perce.learn.compiled import Floats
from perce.learn.labels import check_label_types
from perce.learn.model import Model, select_columns
from perce.learn.settings import Settings
from perce.learn.stream import Stream
from perce.learn.trainer import train
from perce.learn.voting import Vote
from perce.text import UserError, _, counts

FLOAT_TYPES = (np.float64, np.float32, np.float16)
"""Passed on unchanged, so that `train` can restore the short decimals of the narrow ones."""


def select_input(X: Any, validated_X: Any) -> Any:
    """Return X if it is a data frame or a list, whose column names and types validation drops."""
    is_frame = hasattr(X, "columns") and hasattr(X, "dtypes")
    return X if is_frame or isinstance(X, list) else validated_X


class Perceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A perceptron for any number of classes, whose parameters are those of `perce.train`.

    After `fit`, `history_` is the whole `Run`; a pickle leaves it out. Only the pickles of the
    kernel and voted variants reveal training rows, since those are their models.
    `coef_` and `intercept_` are in the units of X. If you change them, predictions follow.
    """

    def __init__(
        self,
        variant: str = "online",
        rho: float = 1.0,
        *,
        w_init: ArrayLike | None = None,
        schedule: str | None = None,
        order: str | Sequence[int] = "cyclic",
        on_line: str = "mistake",
        tolerance: float = 1e-12,
        standardise: bool = False,
        max_epochs: int = 1000,
        max_steps: int | None = None,
        seed: int = 0,
        margin: float | None = None,
        kernel: str | None = None,
        degree: int | None = None,
        gamma: float | None = None,
        bias: bool = True,
        stop_early: bool = True,
        multiclass: str | None = None,
    ) -> None:
        self.variant, self.rho, self.w_init = variant, rho, w_init
        self.schedule, self.order, self.on_line = schedule, order, on_line
        self.tolerance, self.max_epochs, self.max_steps = tolerance, max_epochs, max_steps
        self.standardise, self.seed, self.margin = standardise, seed, margin
        self.kernel, self.degree, self.gamma = kernel, degree, gamma
        self.bias, self.stop_early, self.multiclass = bias, stop_early, multiclass

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """`sample_weight` multiplies each row's updates, and 0 leaves a row out."""
        X, y = self._validate_training_data(X, y, reset=True)
        classes = np.unique(y)
        if len(classes) < 2:
            raise UserError("y has only 1 class, {label}; fit needs two or more", label=classes[0])
        X, y, settings = self._weighted(X, y, sample_weight)
        run = train(X, y, classes=classes, **settings)
        self.history_, self.classes_, self.n_iter_ = run, classes, run.epochs
        self._stream = (
            None if run.settings.kernel or isinstance(run.model, Vote) else Stream.after(run)
        )
        self._adopt(run.model)
        if run.stop == "diverged" or (self.stop_early and run.stop not in ("converged", "settled")):
            warning = _(
                "The perceptron stopped after {epochs} without converging (stop={stop!r}). "
                "perce.diagnose(model.history_) says why. If you meant it to run a set number of "
                "epochs, pass stop_early=False.",
                epochs=counts.epochs(run.epochs),
                stop=run.stop,
            )
            warnings.warn(warning, ConvergenceWarning, stacklevel=2)
        return self

    @available_if(lambda self: self.variant not in ("kernel", "voted"))  # type: ignore[untyped-decorator]
    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """One more epoch, on these rows. The first call needs all the `classes`."""
        first = not hasattr(self, "classes_")
        if first and classes is None:
            raise UserError("classes must be passed on the first call to partial_fit")
        if classes is not None:
            check_label_types("classes", classes)
        known = self.classes_ if classes is None else np.unique(classes)
        if not first and not np.array_equal(known, self.classes_):
            raise UserError(
                "classes must stay {classes}, as before", classes=self.classes_.tolist()
            )
        X, y = self._validate_training_data(X, y, reset=first)
        if hasattr(self, "_model"):  # scikit-learn checks only names that are text.
            X = select_columns(X, self._model.column_names)
        stream = getattr(self, "_stream", None) or Stream()
        if hasattr(self, "coef_") and (model := self._in_use()) is not getattr(
            self, "_model", None
        ):
            stream = stream.restarted(model.w)
        X, y, settings = self._weighted(X, y, sample_weight)
        self._stream, self.history_, model = stream.advanced(X, y, settings | {"classes": known})
        self.classes_, self.n_iter_ = self.history_.classes, 1
        self._adopt(model)
        return self

    def _validate_training_data(self, X: Any, y: Any, reset: bool) -> tuple[Any, Any]:
        if y is not None:  # First, since scikit-learn would convert a mix of types to text.
            check_label_types("y", y)
        validated_X, y = validate_data(self, X, y, dtype=FLOAT_TYPES, reset=reset)
        check_classification_targets(y)
        return select_input(X, validated_X), y

    def _validate_rows(self, X: Any) -> Any:
        return select_input(X, validate_data(self, X, dtype=FLOAT_TYPES, reset=False))

    def _weighted(self, X: Any, y: Any, given: ArrayLike | None) -> tuple[Any, Any, dict[str, Any]]:
        """The rows whose weight is not 0, with the arguments of `train` for them."""
        settings = self.get_params()
        if given is None:
            return X, y, settings
        weights = checks.numbers("sample_weight", np.asarray(given))
        weights = weights if weights.ndim else np.full(len(y), weights)
        if weights.shape != (len(y),) or (weights < 0).any():
            raise UserError("sample_weight must hold {rows} numbers, each 0 or more", rows=len(y))
        if not (kept := weights != 0).any():
            raise UserError("every sample_weight is zero, so there is nothing to learn from")
        if not isinstance(self.order, str):
            order = Settings(order=self.order).visiting_order(len(y))
            settings["order"] = (kept.cumsum() - 1)[order[kept[order]]]
        return _safe_indexing(X, kept), y[kept], settings | {"sample_weight": weights[kept]}

    def _adopt(self, model: Model) -> None:
        self._model, w = model, np.atleast_2d(model.w if model.kernel else model.line)
        self.intercept_ = w[:, -1].copy()
        self.coef_ = w[:, :-1].copy()
        if model.kernel:
            del self.coef_
        elif isinstance(model, Vote):  # No one set of weights gives its answers.
            del self.coef_, self.intercept_

    def _in_use(self) -> Model:
        """The fitted model, unless `coef_` or `intercept_` has been changed."""
        fitted: Model | None = getattr(self, "_model", None)
        if isinstance(fitted, Vote) and not hasattr(self, "coef_"):
            return fitted
        check_is_fitted(self, ["classes_", "intercept_"])
        vectors = len(self.classes_) if len(self.classes_) > 2 else 1
        kernel = fitted and fitted.kernel
        coef = np.atleast_2d(fitted.w[..., :-1] if fitted and kernel else self.coef_)
        if len(coef) != vectors or np.size(self.intercept_) not in (1, vectors):
            raise UserError("coef_ and intercept_ must have {count} row(s) each", count=vectors)
        w = np.column_stack([coef, np.resize(self.intercept_, vectors)]).astype(np.float64)
        w = checks.finite("coef_ or intercept_", w) if vectors > 1 else w[0]
        if (
            fitted
            and not isinstance(fitted, Vote)
            and np.array_equal(w, fitted.w if kernel else fitted.line)
        ):
            return fitted
        if fitted and kernel:
            return replace(fitted, w=w, plan=fitted.plan._replace(exact=False), exact_w=None)
        return Model.of(
            w, Settings(on_line=self.on_line, tolerance=self.tolerance).plan, self.tolerance
        )

    def decision_function(self, X: ArrayLike) -> Floats:
        return self._in_use().scores(self._validate_rows(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A tie goes to the first class, unless `on_line` is "positive"."""
        places = self._in_use().predict(self._validate_rows(X))
        return np.asarray(self.classes_)[places]

    @available_if(lambda self: self.variant == "logistic")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Of three or more classes, each one's probability against the rest, scaled to sum to 1."""
        scores = self.decision_function(X)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return np.asarray(softmax(log_expit(scores), axis=1))

    def __getstate__(self) -> dict[str, Any]:
        return {name: kept for name, kept in super().__getstate__().items() if name != "history_"}
