"""Guided lessons. Each has its own runs, and leaves the playground's experiment alone."""

from perce.hosts.streamlit.page import show_page_with_column

show_page_with_column("lessons")
