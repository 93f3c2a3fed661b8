"""The playground: choose or click data, and watch one run."""

from perce.hosts.streamlit.page import show_player

show_player()
