"""Results to standard output; progress and receipts to standard error."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# In an article, these would move the cursor or start an escape sequence.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_UNLIMITED_WIDTH = 10_000


def plain(text: str) -> str:
    """Replace the control characters with which a user's text could steer the terminal."""
    return _CONTROL.sub(" ", text)


def print_row(*cells: object) -> None:
    print("\t".join(plain(str(cell)) for cell in cells))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In aligned columns, with fractions to three places and a dash for what does not exist."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, padding=(0, 0, 0, 2))
    for column in columns:
        table.add_column(Text(column))
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    print(title)
    # A narrow terminal may wrap a line, but no figure is ever cut short.
    Console(width=_UNLIMITED_WIDTH).print(table, end="")
    print()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.3f}"
    return "-" if value is None else plain(str(value))


def print_json(value: dict[str, Any]) -> None:
    line = json.dumps(value, ensure_ascii=False)
    print(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line))


def print_record(record: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        print_row(*record.values())


def tell(text: str) -> None:
    """Print a message for the user, apart from the results."""
    print(plain(text), file=sys.stderr)
