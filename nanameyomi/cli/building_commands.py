"""The commands that build a corpus's tree, and that change it and its vocabulary."""

from pathlib import Path
from typing import Any

import click

import nanameyomi
from nanameyomi.cli.options import as_json, build_options, corpus, given, reading_options
from nanameyomi.cli.output import print_json, print_row, tell
from nanameyomi.messages import Message


@click.command("import")
@corpus
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@reading_options
@click.option(
    "--by-paragraph/--by-text",
    default=None,
    help="Make an article of each semantic paragraph, or of each text. "
    "[default: as the corpus's last import, or --by-text]",
)
@build_options
def import_(corpus: str, paths: list[Path], **options: Any) -> None:
    """Create or extend a corpus from tables, documents, feeds, folders, archives or a backup.

    Example: nanameyomi import news 2024.csv 2025.zip
    """
    receipt = nanameyomi.Corpus.create(corpus, paths=paths, exist_ok=True, **given(options)).receipt
    for message in receipt.messages() if receipt else ():
        tell(message.text())


@click.command()
@corpus
@build_options
def rebuild(corpus: str, **options: Any) -> None:
    """Build a corpus's tree again and store it.

    Example: nanameyomi rebuild news --criterion variance
    """
    nanameyomi.Corpus.open(corpus).rebuild(**given(options))


@click.command()
@corpus
@click.option("--ban", metavar="WORD", help="Count this keyword no longer.")
@click.option("--merge", nargs=2, metavar="WORD OTHER", help="Count OTHER as WORD.")
@click.option("--compound", metavar="WORD", help="Count this string as one keyword.")
@click.option("--rename", type=(int, str), metavar="NODE NAME", help="Name a node of tree --json.")
@click.option("--undo", type=click.IntRange(1), metavar="N", help="Take back change N of the list.")
@as_json
def vocabulary(corpus: str, as_json: bool, **changes: Any) -> None:
    """Make one change to the vocabulary, and list all that have been made.

    Example: nanameyomi vocabulary news --merge スマートフォン スマホ
    """
    if len(given(changes)) > 1:
        raise click.UsageError("Make one change at a time.")
    opened = nanameyomi.Corpus.open(corpus)
    fitted = opened.snapshot().entry.build.folders.fitted
    for kind, value in given(changes).items():
        # Each option has the name of the method that makes its change.
        getattr(opened.vocabulary, kind)(*(value if isinstance(value, tuple) else [value]))
    if opened.refresh().build.folders.fitted != fitted:
        tell(Message("refitted").text())
    _print_changes(opened, as_json)


@click.command("edit-tree")
@corpus
@click.option("--merge", type=int, multiple=True, metavar="NODE", help="Merge; give each branch.")
@click.option("--split", type=int, metavar="NODE", help="Split, by --keyword or into its branches.")
@click.option("--keyword", multiple=True, metavar="WORD", help="Make a branch; give each keyword.")
@click.option("--under", type=int, metavar="NODE", help="Make it there, and not at the top.")
@click.option("--move", metavar="ID", help="Move this article.")
@click.option("--row", type=click.IntRange(0), metavar="N", help="Move the article of this row.")
@click.option("--to", type=int, metavar="NODE", help="Where to move it.")
@click.option("--undo", type=click.IntRange(1), metavar="N", help="Take back change N of the list.")
@as_json
def edit_tree(corpus: str, as_json: bool, **options: Any) -> None:
    """Merge, split or make a branch or move an article, and list all changes so far.

    Nodes are numbered as in tree --json, and each change may renumber them.

    Example: nanameyomi edit-tree news --keyword ワクチン --keyword 接種
    """
    opened = nanameyomi.Corpus.open(corpus)
    tree, keywords = opened.tree, options["keyword"]
    match sorted(name for name, value in options.items() if value not in (None, ())):
        case ["merge"]:
            tree.merge(*options["merge"])
        case ["split"] | ["keyword", "split"]:
            tree.split(options["split"], *keywords)
        case ["keyword"] | ["keyword", "under"]:
            tree.make(*keywords, under=options["under"] or 0)
        case ["move", "to"] | ["row", "to"]:
            tree.move(options["move"] or "", row=options["row"], to=options["to"])
        case ["undo"]:
            tree.undo(options["undo"])
        case [_, *_]:
            raise click.UsageError(
                "Make one change at a time: --merge, --split, --keyword, --move with --to, "
                "or --undo."
            )
    _print_changes(opened, as_json)


def _print_changes(opened: "nanameyomi.Corpus", as_json: bool) -> None:
    for number, (edit, lapsed) in enumerate(opened.vocabulary.changes(), 1):
        branches = [place.name or Message("rest").text() for place in edit.places]
        rows = [] if edit.row is None else [edit.row]
        ids = [moved.id for moved in opened.snapshot().articles(rows)]
        if as_json:
            line = {"number": number, "kind": edit.kind, "words": edit.words, "lapsed": lapsed}
            is_of_tree = edit.id and edit.kind != "rename"
            print_json(line | ({"branches": branches, "ids": ids} if is_of_tree else {}))
        else:
            print_row(number, edit.kind, *ids, *branches, *edit.words, *["(lapsed)"] * lapsed)


COMMANDS = (import_, rebuild, vocabulary, edit_tree)
