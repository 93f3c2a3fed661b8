"""A lesson's Markdown as HTML, for the hosts and views that Streamlit does not draw."""

from functools import lru_cache


@lru_cache(256)
def as_html(markdown: str) -> str:
    """Any HTML in it stays text."""
    from markdown_it import MarkdownIt  # The site downloads it on first use.

    return str(MarkdownIt("js-default").render(markdown))
