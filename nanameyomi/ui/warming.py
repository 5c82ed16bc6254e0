"""Uses the moments between the server's start and its first page."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import numpy as np

from nanameyomi import log
from nanameyomi.corpus.library import Entry, list_corpora
from nanameyomi.corpus.marks import Marks
from nanameyomi.corpus.selection import Scope, select
from nanameyomi.corpus.shared import open_shared
from nanameyomi.jobs.job import clear_ended, run_in_background
from nanameyomi.ui.desk import describe
from nanameyomi.ui.labels import Labels
from nanameyomi.ui.place import find_place
from nanameyomi.ui.text import Text

_FIRST_PAGE_SECONDS = 3


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    try:
        clear_ended()
        if entries := list_corpora().entries:
            _rehearse(entries[0])
            time.sleep(_FIRST_PAGE_SECONDS)
    except Exception as error:  # the first page will meet it too, and tell it
        log.explain(error, "Warming up")
    # After an install, the kernels compile while the first visitor is still choosing a file.
    run_in_background("-c", "import clustering as c; [*map(c.compile_kernels, c.CRITERIA)]")


def _rehearse(entry: Entry) -> None:
    """Fills the caches that the first page reads, while the browser is still loading Streamlit."""
    unmarked = Marks(np.zeros(entry.build.n_rows, np.bool_), {})
    selection = select(open_shared(entry), Scope(), unmarked)
    describe(Labels(selection, Text("ja")), find_place(selection, {}), wanted={})
