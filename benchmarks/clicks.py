"""Times clicks on the Skim page in Chromium, from mouse-up to the frame that shows the result."""

import random
import time

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import common
from nanameyomi.corpus import library
from nanameyomi.corpus.build import import_files, rebuild
from tests.driving import launch_chromium, running_server, settle

N_CLICKS = 25

# The desk stops being busy in the task that redraws its panes and its chart.
_STOPWATCH = """() => {
  const desk = document.querySelector(".desk");
  window.elapsed = new Promise((resolve) => {
    addEventListener("mouseup", ({ timeStamp }) => {
      new MutationObserver((_, observer) => {
        if (desk.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      }).observe(desk, { attributeFilter: ["aria-busy"] });
    }, { once: true, capture: true });
  });
}"""
TARGETS = {
    "main keyword": ".tree a.main:not([aria-selected])",
    "map tile": ".chart g.slice:has(b, tspan)",
    "headline": ".headlines a:not([aria-selected])",
}


def time_click(page: Page, selector: str, rng: random.Random) -> float | None:
    targets = page.locator(selector)
    if not (n_targets := targets.count()):
        return None
    page.evaluate(_STOPWATCH)
    targets.nth(rng.randrange(n_targets)).click(force=True)
    return page.evaluate("window.elapsed")


def main() -> None:
    files = common.article_files(common.parser(__doc__).parse_args().data)
    common.heading("Tree", "Opening", *(f"{target}: median, slowest" for target in TARGETS))
    with common.scratch_home(), sync_playwright() as playwright:
        import_files("benchmark", [(path.name, path) for path in files])
        browser = launch_chromium(playwright)
        for criterion in ("topic", "variance"):
            rebuild("benchmark", {"criterion": criterion})
            with running_server() as address:
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                started = time.perf_counter()
                page.goto(f"{address}/?corpus={library.get('benchmark').id}")
                settle(page)
                opening = time.perf_counter() - started
                rng = random.Random(0)
                rounds = [
                    [time_click(page, selector, rng) for selector in TARGETS.values()]
                    for _ in range(N_CLICKS)
                ]
                times = np.array(rounds, float).T
                cells = (f"{np.nanmedian(own):.0f} ms, {np.nanmax(own):.0f} ms" for own in times)
                common.row(f"`{criterion}`", f"{opening:.1f} s", *cells)
                page.close()


if __name__ == "__main__":
    main()
