"""The commands that take articles out of a corpus, and bring them back."""

from collections.abc import Sequence

import click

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
    from nanameyomi.api import takedown
    from nanameyomi.build import upkeep
    from nanameyomi.storage import catalog, lookup

    if not (ids or rows):
        raise click.UsageError("Give the id of at least one article.")
    entry = catalog.get(corpus)
    if not erase:
        n_removed = upkeep.remove(entry, lookup.rows_to_remove(entry, ids, rows))
        return tell(Message("articles_removed", {"n_articles": n_removed}).text())
    takedown.finish(entry)
    report = takedown.erase(entry, lookup.rows_to_erase(entry, ids, rows))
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
    from nanameyomi.build import upkeep
    from nanameyomi.storage import catalog, lookup

    entry = catalog.get(corpus)
    chosen = lookup.rows_to_restore(entry, ids, rows) if ids or rows else None
    tell(Message("articles_restored", {"n_articles": upkeep.restore(entry, chosen)}).text())


@click.command()
@corpus
@click.option("--undo", is_flag=True, help="Take back the latest batch.")
@as_json
def batches(corpus: str, undo: bool, as_json: bool) -> None:
    """List the imports that made a corpus: when, how many articles, and from which files."""
    from nanameyomi.build import upkeep
    from nanameyomi.storage import catalog, database

    if undo:
        batch = upkeep.undo_batch(corpus)
        details = {"added": batch.added, "n_articles": len(batch.rows)}
        tell(Message("batch_undone", details).text())
    with database.connect(catalog.get(corpus).folder) as stored:
        for batch in stored.batches.all():
            added = batch.added.isoformat(timespec="seconds")
            if as_json:
                print_json({"added": added, "n_articles": len(batch.rows), "files": batch.files})
            else:
                print_row(added, len(batch.rows), *batch.files)


COMMANDS = (remove, restore, batches)
