"""The command line, which is a client of `nanameyomi.Corpus`.

That is imported only when a command first uses it, so every `--help` answers at once.
"""

from nanameyomi.cli.app import main

__all__ = ["main"]
