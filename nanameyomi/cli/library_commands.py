"""The commands that delete corpora, bring them back and check them."""

import click

from nanameyomi.cli.options import as_json, corpus
from nanameyomi.cli.output import print_record, tell
from nanameyomi.messages import Message


@click.command()
@corpus
def delete(corpus: str) -> None:
    """Move a corpus to the bin."""
    from nanameyomi.storage import bin

    bin.delete(corpus)
    tell(Message("in_the_bin", {"name": corpus}).text())


@click.command("bin")
@click.option("--restore", metavar="CORPUS", help="Bring back the one with this name or id.")
@click.option("--delete", metavar="CORPUS", help="Delete the one with this name or id for good.")
@click.option("--empty", is_flag=True, help="Delete them all for good.")
@as_json
def bin_(restore: str | None, delete: str | None, empty: bool, as_json: bool) -> None:
    """List the deleted corpora: id, name, articles and when each was deleted."""
    from nanameyomi.storage import bin
    from nanameyomi.storage.catalog import CatalogEntry

    if (restore is not None) + (delete is not None) + empty > 1:
        raise click.UsageError("Give only one of --restore, --delete and --empty.")
    if empty or delete is not None:
        bin.delete_for_good(bin.entries() if delete is None else [bin.find(delete)])
    elif restore is not None:
        tell(Message("out_of_the_bin", {"name": bin.restore(bin.find(restore))}).text())
    else:
        for found in bin.entries():
            row = {
                "id": found.id,
                "name": found.name,
                "n_articles": found.build.n_articles if isinstance(found, CatalogEntry) else None,
                "deleted": found.deleted_at and found.deleted_at.astimezone().isoformat(),
            }
            print_record(row, as_json=as_json)


@click.command()
@corpus
@click.option("--new-marks", is_flag=True, help="Go on without marks if their file is gone.")
def check(corpus: str, new_marks: bool) -> None:
    """Read a corpus's articles and marks through, and name any damage."""
    from nanameyomi.storage import writing

    if new_marks:
        writing.start_new_marks(corpus)
    writing.check(corpus)
    tell(Message("sound", {"name": corpus}).text())


COMMANDS = (delete, bin_, check)
