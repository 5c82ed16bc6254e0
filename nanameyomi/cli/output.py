"""Results to standard output; progress and receipts to standard error."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from nanameyomi.messages import Message

# In an article, these would move the cursor or start an escape sequence.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BAR_WIDTH = 20


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text)


def print_row(*cells: object) -> None:
    print("\t".join(plain(str(cell)) for cell in cells))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In aligned columns, with fractions to three places and a dash for what does not exist."""
    lines = [list(columns), *([*map(_cell, row)] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(title)
    for line in lines:
        print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
    print()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.3f}"
    return "-" if value is None else plain(str(value))


def print_json(value: dict[str, Any]) -> None:
    line = json.dumps(value, ensure_ascii=False)
    print(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line))


def tell(text: str) -> None:
    print(plain(text), file=sys.stderr)


class ProgressLine:
    """A bar that redraws itself on a terminal. Elsewhere, one line for each stage."""

    def __init__(self) -> None:
        self._shown = ""

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *exception: object) -> None:
        if sys.stderr.isatty():
            self._redraw("")

    def __call__(self, stage: str, share_done: float) -> None:
        label = Message(f"stage_{stage}").text()
        if sys.stderr.isatty():
            bar = "#" * round(share_done * _BAR_WIDTH)
            self._redraw(f"[{bar:<{_BAR_WIDTH}}] {share_done:4.0%} {label}")
        elif label != self._shown:
            self._shown = label
            tell(label)

    def _redraw(self, line: str) -> None:
        print(f"\r{line:<{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = line
