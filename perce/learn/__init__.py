"""The mathematics. Nothing here knows about files, pages or pictures."""
