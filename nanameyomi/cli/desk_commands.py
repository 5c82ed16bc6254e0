"""The commands for an editor's daily work: finding, exporting, and the vocabulary."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nanameyomi.cli.options import Command, as_json, corpus, reading_options, take_reading
from nanameyomi.cli.output import print_json, print_row, tell
from nanameyomi.errors import UserError
from nanameyomi.messages import Message
from nanameyomi.paths import replacing

if TYPE_CHECKING:
    from nanameyomi.analysis.selection import Scope

_top = click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="The most hits to print."
)


def _filters(command: Command) -> Command:
    day = click.DateTime(["%Y-%m-%d", "%Y/%m/%d"])
    for option in (
        click.option("--tag", default="", help="Articles with this tag."),
        click.option(
            "--only",
            type=click.Choice(["unread", "starred", "picked", "new", "misfits"]),
            help="picked: starred, tagged or noted. new: of the latest day's batches.",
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


def _scope(
    since: datetime | None, until: datetime | None, only: str | None, tag: str, **rest: Any
) -> "Scope":
    from nanameyomi.analysis.selection import Scope
    from nanameyomi.storage.marks import clean_tag

    first, last = (own.date().isoformat() if own else "" for own in (since, until))
    return Scope(since=first, until=last, only=only or "", tag=clean_tag(tag), **rest)


# So that a query may begin with a minus.
@click.command(context_settings={"ignore_unknown_options": True})
@corpus
@click.argument("query")
@_top
@_filters
@as_json
def search(corpus: str, query: str, top: int, as_json: bool, **filters: Any) -> None:
    """Print the best hits for words, "a phrase", +required and -excluded words.

    Example: nanameyomi search news '台風 "記録的な大雨" -沖縄'
    """
    from nanameyomi.cli.finding import print_hits

    print_hits(corpus, _scope(query=query, partial=True, **filters), top, as_json=as_json)


@click.command()
@corpus
@click.argument("path", type=click.Path(path_type=Path), metavar="FILE")
@_top
@click.option("--by-tree", is_flag=True, help="Compare only the branch that an article is sent to.")
@reading_options
@as_json
def similar(
    corpus: str, path: Path, top: int, by_tree: bool, as_json: bool, **options: Any
) -> None:
    """Print the nearest articles for each article in FILE.

    Example: nanameyomi similar news draft.txt
    """
    from nanameyomi.cli.finding import print_similar

    print_similar(corpus, path, take_reading(options), top, by_tree=by_tree, as_json=as_json)


@click.command()
@corpus
@as_json
def rewrites(corpus: str, as_json: bool) -> None:
    """Print each story that has several versions: their number, a headline, and their ids."""
    from nanameyomi.cli.finding import print_rewrites

    print_rewrites(corpus, as_json=as_json)


@click.command()
@corpus
@click.argument("path", type=click.Path(path_type=Path, dir_okay=False), metavar="FILE")
@click.option("--query", default="", help="Articles that have all of this query.")
@_filters
@click.option("--language", type=click.Choice(["en", "ja"]), default="en", show_default=True)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(corpus: str, path: Path, language: str, force: bool, **filters: Any) -> None:
    """Write the briefing (.md, .html), the articles (.csv, .xlsx) or the tree (.json).

    A .nanameyomi file is a backup of the whole corpus, which `import` reads.

    Example: nanameyomi export news today.html --only new --language ja
    """
    from nanameyomi.cli.finding import open_selection
    from nanameyomi.exports.files import export
    from nanameyomi.storage import backups

    if path.exists() and not force:
        raise UserError("file_exists", file=str(path))
    if not path.parent.is_dir():
        raise UserError("no_such_folder", folder=str(path.parent))
    if backups.is_backup(path.name):
        if any(filters.values()):
            raise click.UsageError("A backup holds the whole corpus, so it takes no filter.")
        tell(Message("stage_export").text())
        return backups.save(corpus, path)
    selection = open_selection(corpus, _scope(**filters))
    if not selection.is_selected.any():
        raise UserError("nothing_selected")
    tell(Message("stage_export").text())
    content = export(path.suffix.lower(), selection, language)
    with replacing(path) as file:
        file.write(content)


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
    from nanameyomi.analysis.renames import has_lapsed
    from nanameyomi.cli.opening import open_corpus

    asked = [(kind, value) for kind, value in changes.items() if value is not None]
    if len(asked) > 1:
        raise click.UsageError("Make one change at a time.")
    for kind, value in asked:
        _change_vocabulary(corpus, kind, value)
    opened = open_corpus(corpus)
    for number, edit in enumerate(opened.entry.build.edits, 1):
        lapsed = has_lapsed(opened.tree, opened.entry.build, edit)
        if as_json:
            print_json({"number": number, "kind": edit.kind, "words": edit.words, "lapsed": lapsed})
        else:
            print_row(number, edit.kind, *edit.words, *["(lapsed)"] * lapsed)


def _change_vocabulary(name: str, kind: Any, value: Any) -> None:
    from nanameyomi.build import upkeep
    from nanameyomi.cli.opening import open_corpus
    from nanameyomi.storage import catalog

    entry = (opened := open_corpus(name)).entry
    if kind == "rename":
        upkeep.rename_branch(opened, *value)
    elif kind != "undo":
        upkeep.edit_words(name, kind, value if kind == "merge" else [value])
    elif value > len(entry.build.edits):
        raise UserError("no_such_edit", number=value)
    else:
        upkeep.undo(name, entry.build.edits[value - 1])
    if catalog.get(name).build.folders.fitted != entry.build.folders.fitted:
        tell(Message("refitted").text())


COMMANDS = (search, similar, rewrites, export, vocabulary)
