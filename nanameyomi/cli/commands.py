"""The commands and their options."""

import io
import sqlite3
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nanameyomi.cli import desk_commands, library_commands, removal_commands, segment_commands
from nanameyomi.cli.options import Command, as_json, corpus, given, reading_options, take_reading
from nanameyomi.cli.output import ProgressLine, plain, print_json, print_record, print_row, tell
from nanameyomi.errors import describe_system_error
from nanameyomi.settings import CRITERIA, MAX_BRANCHES, MAX_LEAF_SIZE

_criterion = click.option(
    "--criterion",
    type=click.Choice(CRITERIA),
    help="topic: weighted keywords. variance: Tanaka's method. [default: the corpus's, or topic]",
)
_leaf_size = click.option(
    "--leaf-size",
    type=click.IntRange(1, MAX_LEAF_SIZE),
    help="Articles in a leaf. [default: the corpus's, or 20]",
)


def _branches(*, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--branches",
        "max_branches",
        type=click.IntRange(1, MAX_BRANCHES),
        required=required,
        help="The most branches that a node may have, the rest included.",
    )


def _tree_options(command: Command) -> Command:
    return _criterion(_leaf_size(_branches()(command)))


def _server_options(command: Command) -> Command:
    host = click.option(
        "--host", help="The address to listen on. Any but 127.0.0.1 needs a log-in."
    )
    names = click.option(
        "--server-name", "names", multiple=True, help="A host name by which others reach it."
    )
    read_only = click.option("--read-only", is_flag=True, help="Let visitors change nothing.")
    port = click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, if free]")
    browser = click.option("--no-browser", is_flag=True, help="Do not open a browser window.")
    return host(port(names(read_only(browser(command)))))


class _Group(click.Group):
    """Turns every error into one line. It also owns `--debug`, which prints the traceback too."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        about = "Print an error's traceback. It goes before the command."
        self.params.append(
            click.Option(["--debug"], is_flag=True, envvar="NANAMEYOMI_DEBUG", help=about)
        )

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows would pipe in its own code page
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        is_debugging = ctx.params.pop("debug")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise  # click's own; on a broken pipe it ends quietly, as `| head` expects
        except Exception as error:
            from nanameyomi import log

            if is_debugging:
                traceback.print_exception(error)
            message = log.explain(error, f"Command {ctx.invoked_subcommand or 'serve'}")
            if isinstance(error, OSError | sqlite3.Error):
                message = describe_system_error(error).message
            raise click.ClickException(plain(message.text())) from error


@click.group(
    cls=_Group,
    commands=[
        *desk_commands.COMMANDS,
        *removal_commands.COMMANDS,
        *library_commands.COMMANDS,
        *segment_commands.COMMANDS,
    ],
    invoke_without_command=True,
)
@_server_options
@click.version_option(package_name="nanameyomi")
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """Skim thousands of articles as a tree of keywords. With no command, start the web app.

    Corpora are kept in $NANAMEYOMI_HOME, by default your user data folder.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve, **options)
    elif any(options.values()):
        raise click.UsageError("Put the options after the command.")


@main.command()
@_server_options
def serve(
    host: str | None, port: int | None, names: list[str], read_only: bool, no_browser: bool
) -> None:
    """Start the web app. $NANAMEYOMI_PASSWORD, if set, is asked of every visitor."""
    from nanameyomi.ui.server.launch import serve

    serve(host, port, names, is_read_only=read_only, open_browser=not no_browser)


@main.command("import")
@corpus
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@reading_options
@_tree_options
def import_(corpus: str, paths: list[Path], **options: Any) -> None:
    """Create or extend a corpus from tables, documents, feeds, folders, archives or a backup.

    Example: nanameyomi import news 2024.csv 2025.zip
    """
    from nanameyomi.build.importing import import_files
    from nanameyomi.cli.inputs import named

    reading = take_reading(options)
    with ProgressLine() as progress:
        receipt = import_files(corpus, named(paths), reading, given(**options), progress)
    for message in receipt.messages():
        tell(message.text())


@main.command()
@corpus
@_tree_options
def rebuild(corpus: str, **options: Any) -> None:
    """Build a corpus's tree again and store it.

    Example: nanameyomi rebuild news --criterion variance
    """
    from nanameyomi.build.importing import rebuild

    with ProgressLine() as progress:
        rebuild(corpus, given(**options), progress)


@main.command("list")
@as_json
def list_(as_json: bool) -> None:
    """List the corpora: name, articles, criterion and leaf size."""
    from nanameyomi.storage.catalog import list_corpora

    listing = list_corpora()
    for entry in listing.entries:
        row = {
            "name": entry.name,
            "n_articles": entry.build.n_articles,
            "criterion": entry.build.settings.criterion,
            "leaf_size": entry.build.settings.leaf_size,
        }
        print_record(row, as_json=as_json)
    for unreadable in listing.unreadable:
        tell(str(unreadable.problem))


@main.command()
@corpus
@as_json
def articles(corpus: str, as_json: bool) -> None:
    """Print the stored articles in import order: id, date and headline, or all with --json."""
    from nanameyomi.storage import catalog, database

    with database.connect(catalog.get(corpus).folder) as stored:
        absent, versions = stored.presence.absent_rows(), stored.presence.versions()
        for row, article in stored.articles.in_order():
            if row in absent:
                continue
            if not as_json:
                print_row(article.id, article.date or "", article.headline())
                continue
            earlier = [stored.articles[other].as_record() for other in versions.of(row)[:-1]]
            print_json(article.as_record() | ({"earlier_versions": earlier} if earlier else {}))


@main.command()
@corpus
@_tree_options
@click.option("--depth", type=click.IntRange(0), help="Print this many levels; 1 is main keywords.")
@as_json
def tree(corpus: str, depth: int | None, as_json: bool, **options: Any) -> None:
    """Print the keyword tree. Options that differ from the corpus's build one just for this.

    Example: nanameyomi tree news --depth 2
    """
    from nanameyomi.cli.trees import print_tree

    print_tree(corpus, given(**options), depth=depth, as_json=as_json)


@main.command()
@corpus
@_branches(required=True)
@_criterion
@_leaf_size
@as_json
def groups(corpus: str, as_json: bool, **options: Any) -> None:
    """Print each article's main branch: id, group and keyword.

    Example: nanameyomi groups news --branches 9
    """
    from nanameyomi.cli.trees import print_groups

    print_groups(corpus, given(**options), as_json=as_json)
