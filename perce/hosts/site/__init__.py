"""The static site: building it, and its Python in the browser."""
