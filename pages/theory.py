"""Weight space, the loss and Novikoff's proof, on the playground's experiment."""

from perce.hosts.streamlit.page import show_player

show_player()
