"""Two to four runs side by side."""

from perce.hosts.streamlit.page import show_player

show_player()
