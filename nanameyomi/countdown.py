"""How long some work will still take, to judge by its progress so far."""

import math

from nanameyomi.messages import Message

_LEAST_SECONDS = 3  # of watching, before a pace means anything


class Countdown:
    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None

    def seconds_left(self, share_done: float, now: float) -> float | None:
        """Timed from the first progress, since waiting and skipped stages say nothing of pace."""
        if self._first is None:
            self._first = (share_done, now) if share_done else None
            return None
        gained, elapsed = share_done - self._first[0], now - self._first[1]
        is_known = gained > 0 and elapsed >= _LEAST_SECONDS
        return (1 - share_done) * elapsed / gained if is_known else None


def time_left(seconds: float) -> Message:
    if seconds > 90:
        return Message("minutes_left", {"n": round(seconds / 60)})
    return Message("seconds_left", {"n": 5 * max(math.ceil(seconds / 5), 1)})
