"""The manual's examples work."""

import doctest
import re

import pytest

from perce.learn import geometry, trainer
from perce.lessons.facts import FACTS
from perce.lessons.lesson import parse
from perce.practice import checking
from tests.harness import ROOT


def test_the_library_page():
    page = str(ROOT / "docs" / "library.md")
    flags = doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testfile(page, False, optionflags=flags, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


@pytest.mark.parametrize("module", [trainer, geometry, checking])
def test_docstrings(module):
    assert doctest.testmod(module) == (0, 1)


def test_the_guides_lesson():
    guide = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    answer = parse(re.search(r"```markdown\n(.*?)```", guide, re.S)[1]).words.answer
    assert answer.startswith("18 steps.")
    assert "✓" in answer
    assert [fact for fact in FACTS if f"`{fact}`" not in guide] == []
