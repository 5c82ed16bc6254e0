import re

import pytest
from playwright.sync_api import expect

from tests.driving import running_server

# A build on a slow machine may have to compile first.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def server(home):
    with running_server() as address:
        yield address


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if one throws or asks for anything outside the app.

    Ask for it after `server`, so that its pages close before the server does.
    """
    contexts, faults = [], []

    def open_page(address, path="/", locale="en-US"):
        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        context = browser.new_context(
            base_url=address, locale=locale, viewport={"width": 1440, "height": 900}
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        # A pattern, as a function would hold up every request while the test waits on a file.
        context.route(re.compile(f"^(?!{re.escape(address)}/)"), refuse)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
