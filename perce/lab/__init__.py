"""What people do with experiments: edit, mend, sweep and compare them."""
