"""The command line. Each command imports what it needs, so that `--help` answers at once."""

from nanameyomi.cli.commands import main

__all__ = ["main"]
