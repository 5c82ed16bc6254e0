"""The commands that list corpora, delete them, bring them back and check them."""

import click

import nanameyomi
from nanameyomi.cli.options import as_json, corpus
from nanameyomi.cli.output import print_record, tell
from nanameyomi.messages import Message


@click.command("list")
@as_json
def list_(as_json: bool) -> None:
    """List the corpora: name, articles, criterion and leaf size."""
    library = nanameyomi.Library()
    for entry in (found.entry for found in library.corpora()):
        row = {
            "name": entry.name,
            "n_articles": entry.n_articles,
            "criterion": entry.build.settings.criterion,
            "leaf_size": entry.build.settings.leaf_size,
            "lead_only": entry.build.settings.lead_only,
        }
        print_record(row, as_json=as_json)
    for unreadable in library.unreadable():
        tell(str(unreadable.problem))


@click.command()
@corpus
def delete(corpus: str) -> None:
    """Move a corpus to the bin."""

    nanameyomi.Library().delete(corpus)
    tell(Message("in_the_bin", {"name": corpus}).text())


@click.command("bin")
@click.option("--restore", metavar="CORPUS", help="Bring back the one with this name or id.")
@click.option("--delete", metavar="CORPUS", help="Delete the one with this name or id for good.")
@click.option("--empty", is_flag=True, help="Delete them all for good.")
@as_json
def bin_(restore: str | None, delete: str | None, empty: bool, as_json: bool) -> None:
    """List the deleted corpora: id, name, articles and when each was deleted."""

    if (restore is not None) + (delete is not None) + empty > 1:
        raise click.UsageError("Give only one of --restore, --delete and --empty.")
    library = nanameyomi.Library()
    if empty or delete is not None:
        library.delete_for_good(library.deleted() if delete is None else [delete])
    elif restore is not None:
        tell(Message("out_of_the_bin", {"name": library.undelete(restore)}).text())
    else:
        for found in library.deleted():
            row = {
                "id": found.id,
                "name": found.name,
                "n_articles": found.n_articles,
                "deleted": found.deleted_at and found.deleted_at.astimezone().isoformat(),
            }
            print_record(row, as_json=as_json)


@click.command()
@corpus
@click.option("--new-marks", is_flag=True, help="Go on without marks if their file is gone.")
def check(corpus: str, new_marks: bool) -> None:
    """Read a corpus's articles and marks through, and name any damage."""

    opened = nanameyomi.Corpus.open(corpus)
    if new_marks:
        opened.marks.start_anew()
    opened.check()
    tell(Message("sound", {"name": corpus}).text())


COMMANDS = (list_, delete, bin_, check)
