"""Agreement of the stories with each answer key (F1 over pairs of articles), beside two peers.

The peers use TF-IDF of plain nouns or English words. Average linkage is damped by the days between
two articles, and gets the best threshold and damping for each set. With --timings, the command, a
batch and clicks are timed instead, on the real articles or on as many synthetic ones as are given.
"""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks import common, peers, stopwatch, synthetic
from benchmarks.importing import N_RUNS, measure
from nanameyomi import Corpus
from nanameyomi.analysis.stories.membership import threads_of
from tests.driving import settle

THRESHOLDS = (0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3)
FADE_DAYS = (7, 14, 30, 60, np.inf)
N_BATCHES, BATCH, N_CLICKS = 20, 500, 30
_REPORT = ".timeline a:not([aria-current])"

Articles = list[dict[str, Any]]


def pair_f1(labels: Any, articles: Articles) -> float:
    answers = [article["story"] for article in articles]
    (_, n_wrong), (n_missed, n_right) = pair_confusion_matrix(answers, labels)
    return float(2 * n_right / (2 * n_right + n_wrong + n_missed))


def ours(articles: Articles, *batches: Articles) -> float:
    """Import the batches, or else the articles, without their answers, and score the articles."""
    with common.scratch_home():
        for batch in batches or [articles]:
            rows = [{key: row[key] for key in row if key != "story"} for row in batch]
            stories = Corpus.create("stories", rows, exist_ok=True, progress=False).stories()
    labels = {id_: number for number, ids in enumerate(stories["ids"]) for id_ in ids}
    # An exact copy is not imported, and so counts as a story of its own.
    return pair_f1([labels.get(row["id"], -1 - n) for n, row in enumerate(articles)], articles)


def peer_scores(articles: Articles) -> tuple[float, float]:
    texts = [f"{article.get('title', '')}\n{article['text']}" for article in articles]
    is_english = "title" not in articles[0]
    vectors = peers.tf_idf((peers.count_english if is_english else peers.count_nouns)(texts))
    cosines = (vectors @ vectors.T).toarray()
    found = HDBSCAN(min_cluster_size=2, copy=True).fit_predict(vectors.toarray())
    found = np.where(found < 0, -1 - np.arange(len(found)), found)
    days = np.array([article["date"] for article in articles], "datetime64[D]").astype(float)
    gaps = abs(days[:, None] - days)
    trees = [
        linkage(squareform(1 - cosines * np.exp(-gaps / fade), checks=False).clip(0), "average")
        for fade in FADE_DAYS
    ]
    cuts = (fcluster(tree, 1 - least, "distance") for tree, least in product(trees, THRESHOLDS))
    return pair_f1(found, articles), max(pair_f1(labels, articles) for labels in cuts)


def halves(articles: Articles) -> Iterator[tuple[str, Articles]]:
    """Split a set between its stories, by the day on which each began."""
    by_date = sorted(articles, key=lambda article: article["date"])
    stories = [*dict.fromkeys(article["story"] for article in by_date)]
    for name, half in (
        ("earlier", stories[: len(stories) // 2]),
        ("later", stories[len(stories) // 2 :]),
    ):
        yield f"its {name} stories", [article for article in articles if article["story"] in half]


def quality(data: Path) -> None:
    common.heading("Pair F1", "Stories", "HDBSCAN", "Average linkage, tuned")
    for path in sorted((data / "stories").glob("*.jsonl.gz")):
        articles = common.read_jsonl(path)
        for name, part in [(path.name.partition(".")[0], articles), *halves(articles)]:
            common.row(name, *(f"{score:.3f}" for score in (ours(part), *peer_scores(part))))
        by_date = sorted(articles, key=lambda article: article["date"])
        batches = [[*batch] for batch in np.array_split(np.array(by_date), N_BATCHES)]
        common.row(f"in {N_BATCHES} batches", f"{ours(articles, *batches):.3f}", "", "")
        undated = [article | {"date": ""} for article in articles]
        common.row("without dates", f"{ours(undated):.3f}", "", "")
        if path.name.startswith("wikinews"):
            every = common.read_jsonl(data / "articles" / "wikinews.jsonl.gz")
            common.row("within all of Wikinews", f"{ours(articles, every):.3f}", "", "")
    with common.scratch_home():
        answers = Corpus.create(
            "a", paths=data / "short" / "hotel-reviews.jsonl.gz", progress=False
        )
        largest = answers.stories()["n_articles"].max()
        print(f"\nThe largest story among {len(answers):,} hotel reviews has {largest}.")


def time_commands(home: Path, rows: Iterator[dict[str, Any]], n_rows: int, n_runs: int) -> None:
    def report(label: str, *arguments: object, prepare: Callable[[], object] = lambda: 0) -> None:
        runs = [(prepare(), measure("nanameyomi", *arguments))[1] for _ in range(n_runs)]
        seconds, gigabytes = np.median(runs, axis=0)
        common.row(label, f"{seconds:.2f} s", f"{gigabytes:.2f} GB")

    common.heading(f"{n_rows:,} articles, start to exit", "Time", "Peak memory")
    name, file = common.CORPUS_NAME, common.write_jsonl(home / "a.jsonl", islice(rows, n_rows))
    seconds, gigabytes = measure("nanameyomi", "import", name, file)
    common.row("`import`", f"{seconds:.2f} s", f"{gigabytes:.2f} GB")
    # Stories are kept with the marks, so the file of a new corpus makes it thread them again.
    marks = Corpus.open(name).entry.folder / "marks.sqlite"
    forget = partial(marks.write_bytes, marks.read_bytes())
    report("the first `stories --top 10`", "stories", name, "--top", 10, prepare=forget)
    report("`stories --top 10` again", "stories", name, "--top", 10)
    report("`stories --json`, all of them", "stories", name, "--json")


def time_batches(rows: Iterator[dict[str, Any]]) -> None:
    """Time all that a running server does for stories after a batch, which is the extra cost."""
    corpus, times = Corpus.open(common.CORPUS_NAME, progress=False), []
    for _ in range(N_RUNS):
        started = time.perf_counter()
        corpus.add([*islice(rows, BATCH)])
        contents, added = corpus.snapshot().contents, time.perf_counter()
        threads_of(contents)
        times.append((added - started, time.perf_counter() - added))
    common.heading(f"A batch of {BATCH}, median of {N_RUNS}", "Adding it", "Its stories")
    common.row("in one process", *(f"{seconds:.2f} s" for seconds in np.median(times, axis=0)))


def time_clicks() -> None:
    """Click the stories of the front page, which are the longest, and reports in each timeline."""
    targets = {"a story": ".headlines a:not([aria-selected])", "a report in its timeline": _REPORT}
    rng = random.Random(0)
    with stopwatch.chromium() as browser, stopwatch.fresh_server(browser) as opened:
        while not opened.page.locator(_REPORT).count():  # a huge corpus lists articles at first
            opened.page.reload()
            settle(opened.page)
        times = [
            [stopwatch.time_click(opened.page, target, rng) for target in targets.values()]
            for _ in range(N_CLICKS)
        ]
    common.heading("A click in Chromium", "Median, slowest")
    for label, column in zip(targets, np.transpose(times).tolist(), strict=True):
        common.row(label, stopwatch.median_and_slowest(column))


def timings(data: Path, n_synthetic: int) -> None:
    articles = common.read_jsonl(*common.article_files(data))
    random.Random(0).shuffle(articles)
    rows = synthetic.articles(synthetic.topics(data)) if n_synthetic else iter(articles)
    n_rows = n_synthetic or len(articles) - N_RUNS * BATCH
    with common.scratch_home() as home:
        time_commands(home, rows, n_rows, 1 if n_synthetic else N_RUNS)
        time_batches(rows)
        time_clicks()


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--timings", type=int, nargs="?", const=0, metavar="N_SYNTHETIC")
    arguments = parser.parse_args()
    if arguments.timings is None:
        quality(arguments.data)
    else:
        timings(arguments.data, arguments.timings)


if __name__ == "__main__":
    main()
