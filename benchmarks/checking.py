"""How often `check` is right about programs that were written without knowledge of it."""

from collections import Counter
from importlib import import_module

from benchmarks.measure import note

PROBLEMS = range(1000, 1100)
"""Other seeds than those of the tests."""


def main() -> None:
    tests = import_module("tests.test_check")
    for name, pairs in (("right", [(p, None) for p in tests.RIGHT]), ("faulty", tests.FAULTY)):
        total = Counter[str]()
        for program, mended in pairs:
            found = Counter(verdict for verdict, _seed in tests.verdicts(program, mended, PROBLEMS))
            note(program.__name__, str(dict(found)))
            total += found
        note(f"all {total.total():,} {name} outputs", str(dict(total)))
