"""Lets `python -m lockproof` run the command."""

from lockproof.cli import main

main()
