"""`python -m texturist`."""

from texturist.cli.main import run

run()
