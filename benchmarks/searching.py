"""Quality and speed of search and of similar articles, beside bm25s and scikit-learn."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import bm25s
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import common
from benchmarks.peers import nouns, nouns_of_each
from language.sentences import split_sentences
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.snapshot import Snapshot

TOP = 10
MAX_QUERIES = 4000
N_TIMED = 500
Article = dict[str, Any]
Ranker = Callable[[str], Iterable[int]]


def bm25(documents: list[list[str]]) -> Ranker:
    model = bm25s.BM25()
    model.index(documents, show_progress=False)
    return lambda query: model.retrieve([nouns(query) or ["?"]], k=TOP, show_progress=False)[0][0]


class Cosine:
    """Ranks by scikit-learn's sublinear TF-IDF of nouns, multiplied by SciPy.

    `NearestNeighbors` gives the same rows, but normalises all the vectors again at each call.
    """

    def __init__(self, documents: list[list[str]]) -> None:
        self.vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32)
        # With a row for each term, a product reads only the rows of the query's terms.
        self.vectors = self.vectorizer.fit_transform(documents).T.tocsr()

    def __call__(self, query: str) -> Iterable[int]:
        return self.many([query])[0]

    def many(self, queries: Sequence[str]) -> np.ndarray:
        distances = -(self.vectorizer.transform(map(nouns, queries)) @ self.vectors).toarray()
        rows = np.argpartition(distances, TOP)[:, :TOP]
        return np.take_along_axis(rows, np.take_along_axis(distances, rows, 1).argsort(), 1)


def search(snapshot: Snapshot) -> Ranker:
    return lambda query: snapshot.contents.search(query).top(TOP)


def similar(snapshot: Snapshot) -> Ranker:
    return lambda text: [row for row, _ in SimilarityQuery(snapshot, "", text).nearest(TOP)]


def by_descent(snapshot: Snapshot) -> Ranker:
    return lambda text: [
        row for row, _ in SimilarityQuery(snapshot, "", text).nearest_by_descent(TOP)[0]
    ]


def mrr(found: Iterable[Iterable[int]], answers: Iterable[int]) -> str:
    """Give the mean reciprocal rank of each answer in its ranking."""
    ranks = (
        np.flatnonzero(np.equal(ranking, row)) for ranking, row in zip(found, answers, strict=True)
    )
    return f"{np.mean([1 / (rank[0] + 1) if len(rank) else 0 for rank in ranks]):.3f}"


def spread(n: int) -> range:
    """Choose at most `MAX_QUERIES` evenly spaced rows."""
    return range(0, n, 1 + n // MAX_QUERIES)


def headline_finds_body(name: str, articles: list[Article]) -> None:
    bodies, rows = [article["text"] for article in articles], spread(len(articles))
    queries = [articles[row]["title"] for row in rows]
    with common.imported({"text": body} for body in bodies) as snapshot:
        documents = nouns_of_each(bodies)
        found = [map(search(snapshot), queries), map(bm25(documents), queries)]
        common.row(
            name, *(mrr(rankings, rows) for rankings in (*found, Cosine(documents).many(queries)))
        )


def cut_at_a_third(text: str) -> tuple[str, str] | None:
    """Cut a text at the sentence end nearest to a third of it. A single sentence gives None."""
    starts = [start for start, *_ in split_sentences(text)][1:]
    cut = min(starts, key=lambda start: abs(start - len(text) / 3), default=None)
    return (text[:cut], text[cut:]) if cut else None


def third_finds_rest(name: str, articles: list[Article]) -> None:
    thirds, rests = zip(
        *filter(None, (cut_at_a_third(article["text"]) for article in articles)), strict=True
    )
    rows = spread(len(rests))
    queries = [thirds[row] for row in rows]
    with common.imported({"text": rest} for rest in rests) as snapshot:
        documents = nouns_of_each(rests)
        rankers = similar(snapshot), by_descent(snapshot), bm25(documents)
        found = [map(rank, queries) for rank in rankers]
        common.row(
            name, *(mrr(rankings, rows) for rankings in (*found, Cosine(documents).many(queries)))
        )


def timing(work: Callable[[Any], object], inputs: Sequence[Any]) -> tuple[str, str, str]:
    """Give the median, 95th percentile and mean time of the work, after one run to warm up."""
    work(inputs[-1])
    times = np.array(common.seconds_each(work, inputs)) * 1000
    return tuple(
        f"{figure:.1f} ms" for figure in (np.median(times), np.quantile(times, 0.95), times.mean())
    )


def speed(snapshot: Snapshot, articles: list[Article], held_out: list[Article]) -> None:
    rng = random.Random(0)
    documents = nouns_of_each(map(common.whole_text, articles))
    titles, drafts = ([article[key] for article in held_out] for key in ("title", "text"))
    words = [rng.choice(nouns(draft) or ["東京"]) for draft in drafts]
    phrases = [f'"{draft[len(draft) // 2 :][: rng.randint(1, 8)]}"' for draft in drafts]
    signed = [f"{a} +{b} -{c}" for a, b, c in (rng.sample(words, 3) for _ in words)]
    peer, cosine = bm25(documents), Cosine(documents)
    common.heading("Query, from text to ten rows", "Median", "95th percentile", "Mean")
    for label, work, inputs in [
        ("search: a word", search(snapshot), words),
        ("search: a headline", search(snapshot), titles),
        ("search: a quoted string", search(snapshot), phrases),
        ("search: `word +word -word`", search(snapshot), signed),
        ("bm25s: a headline", peer, titles),
        ("similar", similar(snapshot), drafts),
        ("similar, by descent", by_descent(snapshot), drafts),
        ("TF-IDF through SciPy", cosine, drafts),
        ("bm25s: similar", peer, drafts),
    ]:
        common.row(label, *timing(work, inputs))
    untitled = [("", draft) for draft in drafts]
    for label, together in {
        "similar": lambda: [
            query.nearest(TOP) for query in SimilarityQuery.each(snapshot, untitled)
        ],
        "TF-IDF through SciPy": lambda: cosine.many(drafts),
    }.items():
        seconds = common.median_seconds(together, 5) / len(drafts)
        common.row(f"{label}, all in one call", "", "", f"{seconds * 1000:.1f} ms")


def descent(snapshot: Snapshot, held_out: list[Article]) -> None:
    """Print how much of the exact search's result the search by descent finds, and how fast."""
    queries = [SimilarityQuery(snapshot, article["title"], article["text"]) for article in held_out]
    exact = [[row for row, _ in query.nearest(TOP)] for query in queries]
    descents = [query.nearest_by_descent(TOP) for query in queries]
    found = [{row for row, _ in descent.neighbours} for descent in descents]
    pairs = [(nearest, rows) for nearest, rows in zip(exact, found, strict=True) if nearest]
    common.row(
        f"`{snapshot.criterion}`",
        f"{np.mean([nearest[0] in rows for nearest, rows in pairs]):.0%}",
        f"{np.mean([len(rows & {*nearest}) / len(nearest) for nearest, rows in pairs]):.0%}",
        f"{np.median([snapshot.tree.size(descent.node) for descent in descents]):.0f}",
        timing(lambda query: query.nearest(TOP), queries)[0],
        timing(lambda query: query.nearest_by_descent(TOP), queries)[0],
    )


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--only", choices=["quality", "speed"])
    options = arguments.parse_args()
    corpora = {
        path.name.partition(".")[0]: common.read_jsonl(path)
        for path in common.article_files(options.data)
    }
    if options.only != "speed":
        common.heading("Headline finds its body", "`search`", "bm25s", "TF-IDF cosine")
        for name in ("wikinews", "livedoor"):
            headline_finds_body(name, corpora[name])
        common.heading(
            "First third finds the rest", "`similar`", "By descent", "bm25s", "TF-IDF cosine"
        )
        for name, articles in corpora.items():
            third_finds_rest(name, articles)
    if options.only != "quality":
        articles = [article for corpus in corpora.values() for article in corpus]
        random.Random(0).shuffle(shuffled := articles.copy())
        held_out = shuffled[:N_TIMED]
        with common.imported(articles) as snapshot:
            speed(snapshot, articles, held_out)
        common.heading(
            "Descent", "Finds the nearest", "Of the ten nearest", "Articles compared",
            "Exact comparison", "Comparison in the branch",
        )  # fmt: skip
        with common.imported(shuffled[N_TIMED:]) as snapshot:
            descent(snapshot, held_out)
            settings = snapshot.entry.build.settings.updated({"criterion": "variance"})
            descent(snapshot.refit(settings)[0], held_out)


if __name__ == "__main__":
    main()
