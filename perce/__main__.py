"""`python -m perce` is the `perce` command."""

from perce.cli import main

main()
