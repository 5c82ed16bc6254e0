"""Times clicks on the Skim page in Chromium: for one reader, and for ten at once."""

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

from benchmarks import common, stopwatch
from nanameyomi import Corpus
from tests.driving import settle

N_CLICKS, N_READERS = 25, 10

# This script clicks a main keyword, a sub keyword and a headline in turn, with uneven pauses.
_READ = f"""(pause) => void (window.times = (async () => {{
  const times = [], targets = [".tree a.main", ".tree a[aria-level='3']", ".headlines a"];
  for (let n = 0; n < {N_CLICKS}; n++) {{
    await new Promise((resolve) => setTimeout(resolve, 2 * pause * Math.random()));
    const links = document.querySelectorAll(`${{targets[n % 3]}}:not([aria-selected])`);
    if (!links.length) continue;
    const repainted = ({stopwatch.UNTIL_REPAINT})(performance.now());
    links[Math.floor(Math.random() * links.length)].click();
    times.push(await repainted);
  }}
  return times;
}})())"""


def one_reader(browser: Browser, criterion: str) -> None:
    Corpus.open(common.CORPUS_NAME, progress=False).rebuild(criterion=criterion)
    with stopwatch.fresh_server(browser) as opened:
        times = stopwatch.time_clicks(opened.page, N_CLICKS).values()
        cells = map(stopwatch.median_and_slowest, times)
        common.row(f"`{criterion}`", f"{opened.page_seconds:.1f} s", *cells)


def read_together(pages: list[Page], pause_ms: int) -> None:
    """Click on all the pages at once, and print the readers' waits and the server's load."""
    (server,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
    spent = sum(server.cpu_times()[:2])
    for page in pages:
        page.evaluate(_READ, pause_ms)
    times = np.concatenate([page.evaluate("window.times") for page in pages])
    work = 1000 * (sum(server.cpu_times()[:2]) - spent) / len(times)
    cells = (f"{milliseconds:.0f} ms" for milliseconds in (*np.percentile(times, [50, 95]), work))
    common.row(len(pages), f"{pause_ms} ms", *cells, f"{server.memory_info().rss / 1e6:.0f} MB")


def many_readers(browser: Browser) -> None:
    with stopwatch.fresh_server(browser) as opened:
        read_together(pages := [opened.page], 0)
        while len(pages) < N_READERS:
            pages.append(stopwatch.new_page(browser))
            pages[-1].goto(opened.address)
            settle(pages[-1])
        for pause_ms in (1000, 0):
            read_together(pages, pause_ms)
        for page in pages[1:]:
            page.close()


def main() -> None:
    files = common.article_files(common.parser(__doc__).parse_args().data)
    with common.scratch_home(), stopwatch.chromium() as browser:
        Corpus.create(common.CORPUS_NAME, paths=files, progress=False)
        common.heading("Readers", "Pause", "Median", "95th", "Server's work a click", "Its memory")
        many_readers(browser)
        common.heading(
            "Tree", "Opening", *(f"{target}: median, slowest" for target in stopwatch.TARGETS)
        )
        for criterion in ("topic", "variance"):
            one_reader(browser, criterion)


if __name__ == "__main__":
    main()
