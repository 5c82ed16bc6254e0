"""The server's own work: warming up before its first page, and letting go of old builds."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread

from nanameyomi import Corpus, log
from nanameyomi.build.jobs.job import clear_ended, run_in_background
from nanameyomi.errors import UserError
from nanameyomi.messages import Translator
from nanameyomi.ui.server.visitors import SERVER_LIBRARY
from nanameyomi.ui.skim.page import describe
from nanameyomi.ui.skim.place import find_place

_FIRST_PAGE_SECONDS = 3  # for which compiling waits, to leave the processor to the first page
_TIDY_EVERY_SECONDS = 5


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Start the server's background threads."""
    Thread(target=_warm_up, daemon=True).start()
    Thread(target=_keep_tidy, daemon=True).start()
    yield


def _keep_tidy() -> None:
    """Keep letting go of the corpora that commands have replaced or deleted."""
    while True:
        time.sleep(_TIDY_EVERY_SECONDS)
        with suppress(UserError):  # a page will tell it
            SERVER_LIBRARY.release_outdated()


def _warm_up() -> None:
    try:
        clear_ended()
        if corpora := SERVER_LIBRARY.corpora():
            _fill_caches(corpora[0])
            time.sleep(_FIRST_PAGE_SECONDS)
    except Exception as error:  # the first page will meet it too, and tell it
        log.explain(error, "Warming up")
    # After an install, the kernels compile while the first visitor is still choosing a file.
    run_in_background("-c", "import clustering as c; [*map(c.compile_kernels, c.CRITERIA)]")


def _fill_caches(corpus: Corpus) -> None:
    """Work out the first page once, while the browser is still loading Streamlit."""
    selection = corpus.select()
    describe(selection, find_place(selection, {}), wanted={}, text=Translator("ja"))
