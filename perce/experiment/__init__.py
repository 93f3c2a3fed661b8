"""What to learn from and how, as settings that fit in a link or a file."""
