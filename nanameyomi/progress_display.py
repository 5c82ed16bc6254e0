"""Shows the progress of long work: on a terminal, in a notebook, or in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from nanameyomi.messages import Message
from nanameyomi.progress import Countdown, OnProgress, throttled, time_left

# True shows it in the way that suits, False shows nothing, and a function is told of it.
Progress = bool | OnProgress

_SECONDS_A_LINE = 30


@contextmanager
def showing(progress: Progress) -> Iterator[OnProgress]:
    """Give the function to which the work reports. A bar goes away when the block ends."""
    if progress is not True:
        yield progress or (lambda stage, share_done: None)
    elif _is_in_notebook():
        yield from _notebook_bar()
    elif sys.stderr.isatty():
        yield from _terminal_bar()
    else:
        yield _Lines()


class _Captions:
    """Words each report, with the time left once that can be told."""

    def __init__(self) -> None:
        self._countdown = Countdown()

    def of(self, stage: str, share_done: float) -> str:
        left = self._countdown.seconds_left(share_done, time.monotonic())
        parts = [Message(f"stage_{stage}"), *([] if left is None else [time_left(left)])]
        return ", ".join(part.text() for part in parts)


class _Lines:
    """Prints a line for each stage, and every half minute within one."""

    def __init__(self) -> None:
        self._captions, self._stage, self._printed_at = _Captions(), "", 0.0

    def __call__(self, stage: str, share_done: float) -> None:
        caption, now = self._captions.of(stage, share_done), time.monotonic()
        if stage != self._stage or now > self._printed_at + _SECONDS_A_LINE:
            self._stage, self._printed_at = stage, now
            print(caption, file=sys.stderr)


def _terminal_bar() -> Iterator[OnProgress]:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(20), progress.TaskProgressColumn(), "{task.description}"
    console, captions = Console(stderr=True), _Captions()
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, share_done: bar.update(
            task, completed=share_done, description=captions.of(stage, share_done)
        )


def _notebook_bar() -> Iterator[OnProgress]:
    """Draw in plain HTML, since rich's bar would need the notebook to have widgets installed."""
    display: Any = sys.modules["IPython.display"]
    captions, output = _Captions(), display.display(display.HTML(""), display_id=True)

    def draw(stage: str, share_done: float) -> None:
        caption = escape(captions.of(stage, share_done))
        output.update(display.HTML(f'<progress value="{share_done:.3f}"></progress> {caption}'))

    try:
        yield throttled(draw)
    finally:
        output.update(display.HTML(""))


def _is_in_notebook() -> bool:
    shell = "IPython.display" in sys.modules and sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel")
