"""The only code that knows where perce runs."""
