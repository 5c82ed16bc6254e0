from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.driving import wait_until

_LIST_PATIENCE_MS = 10_000


def pick(box, option, *, exact=False):
    """Choose from one of Streamlit's lists. A redraw or a scroll closes it, so it may take two."""
    entry = box.page.get_by_role("option", name=option, exact=exact)

    def is_picked():
        if not entry.count():
            box.click()
        with suppress(PlaywrightTimeout):
            entry.click(timeout=_LIST_PATIENCE_MS)
            return True
        return False

    wait_until(is_picked)
