"""Results to standard output; progress and receipts to standard error."""

import json
import math
import re
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, Self

from language.width import display_width
from nanameyomi.messages import Message
from nanameyomi.progress import Countdown, time_left

# In an article, these would move the cursor or start an escape sequence.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BAR_WIDTH = 20
_SECONDS_A_LINE = 30


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text)


def print_row(*cells: object) -> None:
    print("\t".join(plain(str(cell)) for cell in cells))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In aligned columns, with fractions to three places and a dash for what does not exist."""
    lines = [list(columns), *([*map(_cell, row)] for row in rows)]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]
    print(title)
    for line in lines:
        padded = (
            cell + " " * (width - display_width(cell))
            for cell, width in zip(line, widths, strict=True)
        )
        print("  " + "  ".join(padded).rstrip())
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
    print(plain(text), file=sys.stderr)


class ProgressLine:
    """A bar that redraws itself on a terminal. Elsewhere, a line for each stage and half minute."""

    def __init__(self) -> None:
        self._countdown = Countdown()
        self._shown, self._shown_at = "", 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if sys.stderr.isatty():
            self._redraw("")

    def __call__(self, stage: str, share_done: float) -> None:
        line = label = Message(f"stage_{stage}").text()
        if (left := self._countdown.seconds_left(share_done, now := time.monotonic())) is not None:
            line += f", {time_left(left).text()}"
        if sys.stderr.isatty():
            bar = "#" * round(share_done * _BAR_WIDTH)
            self._redraw(f"[{bar:<{_BAR_WIDTH}}] {share_done:4.0%} {line}")
        elif label != self._shown or now > self._shown_at + _SECONDS_A_LINE:
            self._shown, self._shown_at = label, now
            tell(line)

    def _redraw(self, line: str) -> None:
        print(f"\r{line:<{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = line
