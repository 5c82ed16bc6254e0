"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from nanameyomi.settings import CRITERIA, MAX_BRANCHES, MAX_LEAF_SIZE

Command = Callable[..., None]

corpus = click.argument("corpus")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
encoding = click.option("--encoding", help="Such as utf-8 or cp932.")


criterion = click.option(
    "--criterion",
    type=click.Choice(CRITERIA),
    help="topic: weighted keywords. variance: Tanaka's method. [default: the corpus's, or topic]",
)
leaf_size = click.option(
    "--leaf-size",
    type=click.IntRange(1, MAX_LEAF_SIZE),
    help="Articles in a leaf. [default: the corpus's, or 20]",
)


def branches(*, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--branches",
        "max_branches",
        type=click.IntRange(1, MAX_BRANCHES),
        required=required,
        help="The most branches that a node may have, the rest included.",
    )


def tree_options(command: Command) -> Command:
    return criterion(leaf_size(branches()(command)))


def build_options(command: Command) -> Command:
    """Add the options of a tree that is stored, whose terms can be counted again."""
    lead_only = click.option(
        "--lead-only/--whole-text",
        default=None,
        help="Count only the headline and lead, or everything. Search covers the whole text "
        "either way. [default: the corpus's, or --whole-text]",
    )
    return tree_options(lead_only(command))


def reading_options(command: Command) -> Command:
    sheet = click.option("--sheet", help="Read only this sheet of each workbook.")
    order = click.option(
        "--date-order", type=click.Choice(["ymd", "mdy", "dmy"]), help="For dates such as 01/02/24."
    )
    header = click.option(
        "--header/--no-header", default=None, help="Whether a table's first row names its columns."
    )
    split_at = click.option(
        "--split-at",
        metavar="MARK",
        help='How a line begins that each article in a document has once; "" for one article.',
    )
    command = encoding(sheet(order(header(split_at(command)))))
    for role, help_text in {
        "translation": "The column with the translation.",
        "source": "The column with the source.",
        "id": 'The column with the id; "" for none.',
        "date": 'The column with the date; "" for none.',
        "title": 'The column with the headline; "" for none.',
        "text": "The column with the text. [default: guessed, as are the next]",
    }.items():
        command = click.option(f"--{role}-column", help=help_text)(command)
    return command


def filters(command: Command) -> Command:
    day = click.DateTime(["%Y-%m-%d", "%Y/%m/%d"])
    for option in (
        click.option("--tag", default="", help="Articles with this tag."),
        click.option(
            "--only",
            type=click.Choice(["unread", "starred", "picked", "followed", "new", "misfits"]),
            help="picked: starred, tagged or noted. followed: in a followed story. "
            "new: of the latest day's batches.",
        ),
        click.option(
            "--where",
            nargs=2,
            multiple=True,
            metavar="COLUMN VALUE",
            help="Articles with this value or, if none has it, one that contains it.",
        ),
        click.option("--until", type=day, metavar="DAY", help="Articles up to this day."),
        click.option("--since", type=day, metavar="DAY", help="Articles from this day on."),
    ):
        command = option(command)
    return command


def to_filters(options: dict[str, Any]) -> dict[str, Any]:
    """Turn the values of `filters` into the API's, which has a list of values for each column."""
    where: dict[str, list[str]] = {}
    for column, value in options["where"]:
        where.setdefault(column, []).append(value)
    return options | {"where": where}


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Keep the options that the user gave, so that the others keep the corpus's own values."""
    return {name: value for name, value in options.items() if value is not None}
