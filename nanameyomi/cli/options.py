"""Options that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from nanameyomi.ingest import ReadOptions

Command = Callable[..., None]

corpus = click.argument("corpus")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
encoding = click.option("--encoding", help="Such as utf-8 or cp932.")


def reading_options(command: Command) -> Command:
    sheet = click.option("--sheet", help="Read only this sheet of each workbook.")
    order = click.option(
        "--date-order", type=click.Choice(["ymd", "mdy", "dmy"]), help="For dates such as 01/02/24."
    )
    command = encoding(sheet(order(command)))
    for role, help_text in {
        "id": 'The column with the id; "" for none.',
        "date": 'The column with the date; "" for none.',
        "title": 'The column with the headline; "" for none.',
        "text": "The column with the text. [default: guessed, as are the next]",
    }.items():
        command = click.option(f"--{role}-column", help=help_text)(command)
    return command


def take_reading(options: dict[str, Any]) -> "ReadOptions":
    """Takes the values of `reading_options` out of the options."""
    from nanameyomi.ingest import EVERY_LAYOUT, ROLES, ReadOptions

    columns = given(**{role: options.pop(f"{role}_column") for role in ROLES})
    others = {name: options.pop(name) for name in ("encoding", "sheet", "date_order")}
    return ReadOptions(columns={EVERY_LAYOUT: columns}, **others)


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
