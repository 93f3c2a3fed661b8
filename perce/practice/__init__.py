"""Check a student's own work, and deal problems to solve by hand."""
