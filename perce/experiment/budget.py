"""How much work one link can ask of a shared server, or of a browser."""

from perce.learn.compiled import COMPILED, WORK_SHARE
from perce.learn.rules import Rule

MAX_EPOCHS = 100_000
MAX_STEPS = 200_000
MAX_PICKS = 2000
MAX_START_WEIGHTS = 10_000
MAX_VISIT_WORK = int(4e9 * WORK_SHARE)
"""Visits × (weights + 17): 2 × 10⁸ visits, for two features and two classes."""
MAX_SINGLE_VISITS = 1_000_000
"""Without Numba, where NumPy cannot pass over many rows at once."""
MAX_COUNTING_WORK = int(3e9 * WORK_SHARE)
"""Rows × steps × `counting_cost`, for a rule that scores every row at every step."""
MAX_VOTERS = 5000
"""The player adds up their votes all over the plot."""
MAX_VOTING_WORK = int(4e9 * WORK_SHARE)
MAX_BATCH_NUMBERS = 2_000_000
"""Steps × weights, since a batch logs every weight's change."""
MAX_GRAM_WORK = int(1e9 * WORK_SHARE)
"""Rows² × features."""


def counting_cost(width: int, vectors: int) -> int:
    """About how long it takes to score one row again after a step; 3 in the usual case."""
    return 3 * vectors + min(vectors, 2) * width // 8


def limits(rule: Rule, rows: int, width: int, vectors: int, order: object) -> tuple[int, int]:
    """The most epochs and steps."""
    epochs, steps = max(1, MAX_VISIT_WORK // (rows * (width * vectors + 17))), MAX_STEPS
    one_at_a_time = order in ("shuffled", "random_mistake") or not rule.on_mistakes
    if not COMPILED and (vectors > 1 if rule.mode == "batch" else one_at_a_time):
        epochs = min(epochs, max(1, MAX_SINGLE_VISITS // rows))
    if rule.answer == "vote":
        steps = min(MAX_VOTERS, MAX_VOTING_WORK // (rows * vectors * (width + 5)))
    if rule.answer == "best":
        steps = min(steps, MAX_COUNTING_WORK // (rows * counting_cost(width, vectors)))
    if rule.mode == "batch":
        steps = min(steps, MAX_BATCH_NUMBERS // (width * vectors))
    if order == "random_mistake":  # To find one mistake may take every row.
        steps = min(steps, epochs)
    return epochs, max(1, steps)
