"""Runs the command line within the test's process."""

import json

from click.testing import CliRunner

from nanameyomi.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def lines(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def succeed(*arguments):
    """Returns what it told the user."""
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def fail(*arguments):
    """Returns what it told the user."""
    result = run(*arguments)
    assert result.exit_code == 1, result.stderr
    return result.stderr
