"""Times the Skim page in Chromium, from the reader's hand to the frame that shows the result."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from tests.driving import launch_chromium, running_server, settle

TARGETS = {
    "main keyword": ".tree a.main:not([aria-selected])",
    "map tile": ".chart g.slice:has(b, tspan)",
    "headline": ".headlines a:not([aria-selected])",
}

# A component stops being busy in the task that redraws its panes and its chart.
UNTIL_REPAINT = """(since, selector = ".skim") => new Promise((resolve) => {
  const root = document.querySelector(selector);
  new MutationObserver((_, observer) => {
    if (root.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - since)));
  }).observe(root, { attributeFilter: ["aria-busy"] });
})"""
_START_ON_INPUT = f"""() => {{
  const heard = new AbortController();
  window.elapsed = new Promise((resolve) => {{
    const start = ({{ timeStamp }}) => (heard.abort(), resolve(({UNTIL_REPAINT})(timeStamp)));
    for (const type of ["mouseup", "keydown", "input"]) {{
      addEventListener(type, start, {{ capture: true, signal: heard.signal }});
    }}
  }});
}}"""


class Opened(NamedTuple):
    page: Page
    address: str
    server_seconds: float  # from the command until the server answers
    page_seconds: float  # from then until all is drawn, in a browser with an empty cache


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
    page.set_default_timeout(120_000)
    return page


@contextmanager
def fresh_server(browser: Browser) -> Iterator[Opened]:
    page, started = new_page(browser), time.perf_counter()
    with running_server() as address, page:
        urlopen(f"{address}/_stcore/health").close()
        answered = time.perf_counter()
        page.goto(address)
        settle(page)
        yield Opened(page, address, answered - started, time.perf_counter() - answered)


def milliseconds(page: Page, act: Callable[[], object]) -> float:
    """Time an action from its input event to the frame that shows its result."""
    page.wait_for_selector(".skim:not([aria-busy=true])")
    page.evaluate(_START_ON_INPUT)
    act()
    return page.evaluate("window.elapsed")


def time_click(page: Page, selector: str, rng: random.Random) -> float:
    targets = page.locator(selector)
    if not (n_targets := targets.count()):
        return np.nan
    return milliseconds(page, partial(targets.nth(rng.randrange(n_targets)).click, force=True))


def time_clicks(page: Page, n_rounds: int) -> dict[str, list[float]]:
    rng = random.Random(0)
    rounds = [
        [time_click(page, selector, rng) for selector in TARGETS.values()] for _ in range(n_rounds)
    ]
    return dict(zip(TARGETS, np.transpose(rounds).tolist(), strict=True))


def time_search(page: Page, query: str) -> float:
    """Time a search from Enter, once the branches that are suggested while typing have come."""
    page.get_by_role("searchbox").fill(query)
    page.wait_for_timeout(300)
    return milliseconds(page, partial(page.keyboard.press, "Enter"))


def median_and_slowest(times: list[float]) -> str:
    return f"{np.nanmedian(times):,.0f} ms, {np.nanmax(times):,.0f} ms"
