"""One set of worksheets, with the secret seed that generates it and its public id."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from perce.practice import roster
from perce.text import UserError

SEED_DIGITS = 24
"""About 80 bits. A sheet lets a student test a guess, so the seeds must be too many to try."""
BATCH_ID_LENGTH = 6


class Batch(NamedTuple):
    sheets: list[roster.Sheet]
    seed: int
    level: str
    has_ties: bool
    id: str
    """Printed on the sheets and on the key. Adding a student does not change it."""


def generate_seed() -> int:
    smallest_seed: int = 10 ** (SEED_DIGITS - 1)
    return smallest_seed + secrets.randbelow(9 * smallest_seed)


def parse_seed(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise UserError("should be a whole number") from None


def create_batch(names: Sequence[str], rule: str, level: str, seed: int, ties: bool) -> Batch:
    digest = hashlib.sha256(f"batch {rule} {level} {ties} {seed}".encode()).hexdigest()
    sheets = roster.sheets(names, rule, level, seed, ties)
    return Batch(sheets, seed, level, ties, digest[:BATCH_ID_LENGTH].upper())
