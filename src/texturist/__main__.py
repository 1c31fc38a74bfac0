"""`python -m texturist`."""

from texturist.cli.main import main

main()
