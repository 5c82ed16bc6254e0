"""Turns the progress of a build's stages into one share of the whole."""

from nanameyomi.progress import OnProgress

# Each stage's span is in proportion to its time on a large corpus, so the time left can be told.
_SPANS = {
    "read": (0.0, 0.01),
    "analyse": (0.01, 0.76),
    "count": (0.76, 0.83),
    "compile": (0.83, 0.84),
    "tree": (0.84, 0.99),
    "save": (0.99, 1.0),
}


class StageProgress:
    """Tells a listener the stage, and a share done that never falls."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress, self._share_done = on_progress, 0.0

    def report(self, stage: str, share_of_stage: float) -> None:
        start, stop = _SPANS[stage]
        self._share_done = max(self._share_done, start + share_of_stage * (stop - start))
        self._on_progress(stage, self._share_done)
