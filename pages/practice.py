"""Practise by hand, check one's own work, and make worksheets."""

from perce.hosts.streamlit.page import show_page_with_column

show_page_with_column("practice")
