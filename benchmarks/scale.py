"""Imports, opens, walks, searches and extends synthetic corpora of growing size."""

import random
import statistics
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import common, stopwatch, synthetic
from benchmarks.importing import measure
from nanameyomi import Corpus
from nanameyomi.analysis.snapshot import Snapshot

SIZES = (33_617, 336_170, 1_000_000)
N_ROUNDS, BATCH = 20, 1000


def queries(snapshot: Snapshot) -> list[str]:
    """Make queries of the upper branches' keywords, alone and combined, and of some headlines."""
    rng, tree = random.Random(0), snapshot.tree
    keywords = (snapshot.keywords(node) for node in range(1, min(len(tree), 150)))
    pairs = [words[:2] for words in keywords if len(words) > 1]
    articles = snapshot.articles(rng.sample(range(tree.size(0)), N_ROUNDS // 4))
    forms = ("{}", '"{}"', "{} {}", "{} -{}") * len(articles)
    headlines = [article.title for article in articles]
    return [form.format(*rng.choice(pairs)) for form in forms] + headlines


def walk(page: Page) -> dict[str, list[float]]:
    """Click and search as a reader would, and return the milliseconds of each kind of step."""
    times = stopwatch.time_clicks(page, N_ROUNDS)
    page.get_by_role("button", name="Similar articles").click()
    rng, headline = random.Random(1), stopwatch.TARGETS["headline"]
    times["headline, with its similar articles"] = [
        stopwatch.time_click(page, headline, rng) for _ in range(N_ROUNDS)
    ]
    page.get_by_role("button", name="Why is it here?").click()
    wanted = queries(Corpus.open("synthetic").snapshot())
    return times | {"search": [stopwatch.time_search(page, query) for query in wanted]}


def figures(pools: synthetic.Pools, n_articles: int, home: Path) -> dict[str, str]:
    """Measure a corpus of this many articles, and return one column of the table."""

    def import_(n: int, seed: int) -> tuple[float, float]:
        path = common.write_jsonl(
            home / "articles.jsonl", islice(synthetic.articles(pools, seed), n)
        )
        return measure("nanameyomi", "import", "synthetic", path)

    seconds, gigabytes = import_(n_articles, seed=0)
    snapshot = Corpus.open("synthetic").snapshot()
    entry = snapshot.entry
    n_bytes = sum(path.stat().st_size for path in entry.folder.rglob("*"))
    found = {
        "`import`": f"{seconds:.1f} s",
        "peak memory": f"{gigabytes:.2f} GB",
        "on disk": f"{n_bytes / 1e9:.2f} GB",
        "terms": f"{entry.build.n_terms:,}",
        "terms an article": f"{snapshot.terms.counts.nnz / n_articles:.0f}",
    }
    with stopwatch.chromium() as browser:
        starts = []
        for is_last in (False, False, True):
            with stopwatch.fresh_server(browser) as opened:
                starts.append((opened.server_seconds, opened.page_seconds))
                times = walk(opened.page) if is_last else {}
    server, page = map(statistics.median, zip(*starts, strict=True))
    found |= {"starting the server": f"{server:.1f} s", "its first page": f"{page:.1f} s"}
    found |= {
        name: stopwatch.median_and_slowest(milliseconds) for name, milliseconds in times.items()
    }
    added = statistics.median(import_(BATCH, seed)[0] for seed in (1, 2, 3))
    found[f"`import` of {BATCH:,} more"] = f"{added:.1f} s"
    for name, arguments in {
        "a ban": (
            "vocabulary",
            "synthetic",
            "--ban",
            Corpus.open("synthetic").snapshot().keywords(1)[0],
        ),
        "`export` of a backup": ("export", "synthetic", home / "backup.nanameyomi"),
        "`export` as CSV": ("export", "synthetic", home / "articles.csv"),
    }.items():
        found[name] = "{:.1f} s, {:.2f} GB".format(*measure("nanameyomi", *arguments))
    return found


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    options = arguments.parse_args()
    pools, columns = synthetic.topics(options.data), []
    for n_articles in options.sizes:
        with common.scratch_home() as home:
            columns.append(figures(pools, n_articles, home))
    common.heading("Synthetic articles", *(f"{size:,}" for size in options.sizes))
    for name in columns[0]:
        common.row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
