"""The `nanameyomi` command itself: starting the web app, and turning errors into one line."""

import io
import sqlite3
import sys
import traceback
from typing import Any

import click

from language.workers import tune_own_process
from nanameyomi.cli import (
    building_commands,
    compare_command,
    library_commands,
    reading_commands,
    removal_commands,
    segment_commands,
)
from nanameyomi.cli.options import Command
from nanameyomi.cli.output import plain
from nanameyomi.errors import describe_system_error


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
        tune_own_process()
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
        *building_commands.COMMANDS,
        *reading_commands.COMMANDS,
        compare_command.compare,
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
