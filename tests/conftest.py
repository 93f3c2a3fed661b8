import pytest

from perce.text.style import STYLE, Style


def pytest_configure(config):
    """Plain `pytest` deselects the extended browser tests. A path, -k or -m overrides that."""
    has_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    if not (has_paths or config.option.keyword or config.option.markexpr):
        config.option.markexpr = "not extended"


@pytest.fixture(autouse=True)
def usual_style():
    """A session sets the language and notation for the thread that serves it."""
    STYLE.set(Style())
