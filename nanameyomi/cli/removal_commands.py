"""The commands that take articles out of a corpus, and bring them back."""

from collections.abc import Sequence

import click

import nanameyomi
from nanameyomi.cli.options import as_json, corpus
from nanameyomi.cli.output import print_json, print_row, tell
from nanameyomi.messages import Message

_ids = click.argument("ids", nargs=-1, metavar="[ID]...")
_rows = click.option(
    "--row",
    "rows",
    type=click.IntRange(0),
    multiple=True,
    help="An article by its number in links, where several share an id.",
)


@click.command()
@corpus
@_ids
@_rows
@click.option("--erase", is_flag=True, help="Erase the text for good, from every corpus.")
def remove(corpus: str, ids: Sequence[str], rows: Sequence[int], erase: bool) -> None:
    """Take articles out of the tree, searches and exports, until they are restored.

    Example: nanameyomi remove news K1 --erase
    """

    if not (ids or rows):
        raise click.UsageError("Give the id of at least one article.")
    opened = nanameyomi.Corpus.open(corpus)
    if not erase:
        n_removed = opened.remove(ids, rows=rows)
        return tell(Message("articles_removed", {"n_articles": n_removed}).text())
    report = opened.erase(ids, rows=rows)
    for message in report.messages():
        tell(message.text())
    if report.failures:
        raise click.exceptions.Exit(1)


@click.command()
@corpus
@_ids
@_rows
def restore(corpus: str, ids: Sequence[str], rows: Sequence[int]) -> None:
    """Bring back removed articles with their marks: those with these ids, or all."""

    opened = nanameyomi.Corpus.open(corpus)
    n_restored = opened.restore(ids, rows=rows) if ids or rows else opened.restore()
    tell(Message("articles_restored", {"n_articles": n_restored}).text())


@click.command()
@corpus
@click.option("--undo", is_flag=True, help="Take back the latest batch.")
@as_json
def batches(corpus: str, undo: bool, as_json: bool) -> None:
    """List the imports that made a corpus: when, how many articles, and from which files."""

    opened = nanameyomi.Corpus.open(corpus)
    if undo:
        batch = opened.undo_batch()
        details = {"added": batch.added, "n_articles": len(batch.rows)}
        tell(Message("batch_undone", details).text())
    for batch in opened.batches():
        added = batch.added.isoformat(timespec="seconds")
        if as_json:
            print_json({"added": added, "n_articles": len(batch.rows), "files": batch.files})
        else:
            print_row(added, len(batch.rows), *batch.files)


COMMANDS = (remove, restore, batches)
