"""The two functions of a widely used lab course: the batch rule with the rate ρ/t."""

from numpy.typing import ArrayLike

from perce.learn import checks
from perce.learn.compiled import Floats
from perce.learn.trainer import train
from perce.text import UserError


def perce(
    X: ArrayLike, y: ArrayLike, w_init: ArrayLike, rho: float, max_iter: int = 1000
) -> tuple[Floats, int, int]:
    """Return (w, iterations, errors).

    `iterations` includes the clean pass, and is `max_iter` when there was none. `errors` are
    those of the returned w, and `w_init` is left as it was.
    """
    limit = checks.whole("max_iter", max_iter)
    run = train(X, y, "batch", rho, w_init, max_epochs=limit)
    if run.rows.many:
        raise UserError(
            "y must hold two classes, got {count}; train takes more", count=len(run.classes)
        )
    return run.w, run.epochs if run.stop == "converged" else limit, run.w_errors


def perce_fast(
    X: ArrayLike, y: ArrayLike, w_init: ArrayLike, rho: float, max_iter: int = 10000
) -> tuple[Floats, int, int]:
    """`perce` with a higher default limit. Both run the same compiled trainer."""
    return perce(X, y, w_init, rho, max_iter)
