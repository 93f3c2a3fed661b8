"""The lessons: one Markdown file each. docs/teaching.md says how to add one."""
