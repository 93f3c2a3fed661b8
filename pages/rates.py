"""The learning-rate lab: what rho really does to the playground's experiment."""

from perce.hosts.streamlit.page import show_player

show_player()
