"""Options that several commands share."""

from collections.abc import Callable

import click

Command = Callable[..., None]

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
encoding = click.option("--encoding", help="Such as utf-8 or cp932.")
