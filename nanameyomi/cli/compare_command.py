"""The command that says what sets groups of articles apart."""

from typing import Any

import click

import nanameyomi
from nanameyomi.cli.options import as_json, corpus, filters, to_filters
from nanameyomi.cli.output import print_json, print_row

_N_BRANCHES_PRINTED = 3


@click.command()
@corpus
@click.option(
    "--by",
    required=True,
    metavar="COLUMN",
    help="A column, or branch, year, month, week, day or tag.",
)
@click.option(
    "--top", type=click.IntRange(1), default=20, show_default=True, help="Words for each value."
)
@click.option("--query", default="", help="Articles that have all of this query.")
@filters
@as_json
def compare(corpus: str, by: str, top: int, as_json: bool, **options: Any) -> None:
    """Print each value of a column: its articles, its largest branches and its distinctive words.

    Example: nanameyomi compare news --by source
    """
    for line in nanameyomi.Corpus.open(corpus).comparison.records(by, top, to_filters(options)):
        if as_json:
            print_json(line)
            continue
        largest = sorted(line["branches"].items(), key=lambda branch: -branch[1])
        branches = ", ".join(f"{name} ({n:,})" for name, n in largest[:_N_BRANCHES_PRINTED] if n)
        words = ", ".join(word["term"] for word in line["words"])
        print_row(line["value"], line["n_articles"], branches, words)
