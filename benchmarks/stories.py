"""Agreement of the stories with each answer key (F1 over pairs of articles), beside two peers.

The peers use TF-IDF of plain nouns or English words. Average linkage is damped by the days between
two articles, and gets the best threshold and damping for each set. With --timings, the command is
timed instead, on all the articles and on as many synthetic ones as are asked for.
"""

import random
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks import common, peers, synthetic
from benchmarks.importing import measure
from nanameyomi import Corpus

THRESHOLDS = (0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3)
FADE_DAYS = (7, 14, 30, 60, np.inf)
N_BATCHES, BATCH = 20, 500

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


def timings(data: Path, n_synthetic: int) -> None:
    def report(label: str, *arguments: object) -> None:
        seconds, gigabytes = measure("nanameyomi", *arguments)
        common.row(label, f"{seconds:.2f} s", f"{gigabytes:.2f} GB")

    articles = common.read_jsonl(*common.article_files(data))
    random.Random(0).shuffle(articles)
    rows = synthetic.articles(synthetic.topics(data)) if n_synthetic else iter(articles)
    n_articles = n_synthetic or len(articles) - BATCH
    with common.scratch_home() as home:
        common.heading(f"{n_articles:,} articles, start to exit", "Time", "Peak memory")
        first = common.write_jsonl(home / "a.jsonl", islice(rows, n_articles))
        report("`import`", "import", "a", first)
        report("the first `stories --top 10`", "stories", "a", "--top", 10)
        report("`stories --top 10` again", "stories", "a", "--top", 10)
        report("`stories --json`, all of them", "stories", "a", "--json")
        batch = common.write_jsonl(home / "b.jsonl", islice(rows, BATCH))
        report(f"`import` of {BATCH} more", "import", "a", batch)
        report("`stories --top 10` after that", "stories", "a", "--top", 10)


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
