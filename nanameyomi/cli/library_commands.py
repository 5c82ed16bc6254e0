"""The commands that delete corpora and bring them back."""

import click

from nanameyomi.cli.options import as_json, corpus
from nanameyomi.cli.output import print_record, tell
from nanameyomi.messages import Message, Problem


@click.command()
@corpus
def delete(corpus: str) -> None:
    """Move a corpus to the bin."""
    from nanameyomi.corpus import bin

    bin.delete(corpus)
    tell(Message("in_the_bin", {"name": corpus}).text())


@click.command("bin")
@click.option("--restore", metavar="CORPUS", help="Bring back the one with this name or id.")
@click.option("--empty", is_flag=True, help="Delete them all for good.")
@as_json
def bin_(restore: str | None, empty: bool, as_json: bool) -> None:
    """List the deleted corpora: id, name and articles."""
    from nanameyomi.corpus import bin, library

    if restore is not None and empty:
        raise click.UsageError("Restore or empty, not both.")
    if empty:
        bin.empty(bin.entries())
    elif restore is not None:
        found = [
            entry
            for entry in bin.entries()
            if library.clean_name(restore) in (entry.id, entry.name)
        ]
        if len(found) != 1:
            raise Problem("several_in_the_bin" if found else "not_in_the_bin", name=restore)
        tell(Message("out_of_the_bin", {"name": bin.restore(found[0])}).text())
    else:
        for entry in bin.entries():
            row = {"id": entry.id, "name": entry.name, "n_articles": entry.build.n_articles}
            print_record(row, as_json=as_json)


COMMANDS = (delete, bin_)
