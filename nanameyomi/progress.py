"""Reports of progress: how often they are passed on, and how long the work will still take."""

import math
import time
from collections.abc import Callable

from nanameyomi.messages import Message

# Told the stage, and the share done, which may start again at a new stage. It may raise to stop.
OnProgress = Callable[[str, float], None]

_SECONDS_A_REPORT = 0.1
_LEAST_SECONDS = 3  # of watching, before a pace means anything


def throttled(on_progress: OnProgress) -> OnProgress:
    """Spare a costly listener: it hears every new stage, and otherwise ten times a second."""
    told_stage, told_at = "", 0.0

    def tell(stage: str, share_done: float) -> None:
        nonlocal told_stage, told_at
        if stage != told_stage or time.monotonic() > told_at + _SECONDS_A_REPORT:
            on_progress(stage, share_done)
            told_stage, told_at = stage, time.monotonic()

    return tell


class Countdown:
    """Estimates how long some work will still take, from its pace so far."""

    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None
        self._latest = 0.0

    def seconds_left(self, share_done: float, now: float) -> float | None:
        """The pace is timed from the first progress, as waiting and skipped stages say nothing."""
        has_fallen, self._latest = share_done < self._latest, share_done
        if self._first is None or has_fallen:
            self._first = (share_done, now) if share_done else None
            return None
        gained, elapsed = share_done - self._first[0], now - self._first[1]
        is_known = gained > 0 and elapsed >= _LEAST_SECONDS
        return (1 - share_done) * elapsed / gained if is_known else None


def time_left(seconds: float) -> Message:
    if seconds > 90:
        return Message("minutes_left", {"n": round(seconds / 60)})
    return Message("seconds_left", {"n": 5 * max(math.ceil(seconds / 5), 1)})
