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
    """scikit-learn's sublinear TF-IDF of nouns, multiplied by SciPy.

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


def search(corpus: Snapshot) -> Ranker:
    return lambda query: corpus.contents.search(query).top(TOP)


def similar(corpus: Snapshot) -> Ranker:
    return lambda text: [row for row, _ in SimilarityQuery(corpus, "", text).nearest(TOP)]


def by_descent(corpus: Snapshot) -> Ranker:
    return lambda text: [
        row for row, _ in SimilarityQuery(corpus, "", text).nearest_by_descent(TOP)[0]
    ]


def mrr(found: Iterable[Iterable[int]], answers: Iterable[int]) -> str:
    ranks = (np.flatnonzero(np.equal(own, row)) for own, row in zip(found, answers, strict=True))
    return f"{np.mean([1 / (rank[0] + 1) if len(rank) else 0 for rank in ranks]):.3f}"


def spread(n: int) -> range:
    return range(0, n, 1 + n // MAX_QUERIES)


def headline_finds_body(name: str, articles: list[Article]) -> None:
    bodies, rows = [article["text"] for article in articles], spread(len(articles))
    queries = [articles[row]["title"] for row in rows]
    with common.imported({"text": body} for body in bodies) as corpus:
        documents = nouns_of_each(bodies)
        found = [map(search(corpus), queries), map(bm25(documents), queries)]
        common.row(name, *(mrr(own, rows) for own in (*found, Cosine(documents).many(queries))))


def cut_at_a_third(text: str) -> tuple[str, str] | None:
    """At the nearest end of a sentence."""
    starts = [start for start, *_ in split_sentences(text)][1:]
    cut = min(starts, key=lambda start: abs(start - len(text) / 3), default=None)
    return (text[:cut], text[cut:]) if cut else None


def third_finds_rest(name: str, articles: list[Article]) -> None:
    thirds, rests = zip(
        *filter(None, (cut_at_a_third(article["text"]) for article in articles)), strict=True
    )
    rows = spread(len(rests))
    queries = [thirds[row] for row in rows]
    with common.imported({"text": rest} for rest in rests) as corpus:
        documents = nouns_of_each(rests)
        rankers = similar(corpus), by_descent(corpus), bm25(documents)
        found = [map(rank, queries) for rank in rankers]
        common.row(name, *(mrr(own, rows) for own in (*found, Cosine(documents).many(queries))))


def timing(work: Callable[[Any], object], inputs: Sequence[Any]) -> tuple[str, str, str]:
    work(inputs[-1])
    times = np.array(common.seconds_each(work, inputs)) * 1000
    return tuple(
        f"{own:.1f} ms" for own in (np.median(times), np.quantile(times, 0.95), times.mean())
    )


def speed(corpus: Snapshot, articles: list[Article], held_out: list[Article]) -> None:
    rng = random.Random(0)
    documents = nouns_of_each(map(common.whole_text, articles))
    titles, drafts = ([own[key] for own in held_out] for key in ("title", "text"))
    words = [rng.choice(nouns(draft) or ["東京"]) for draft in drafts]
    phrases = [f'"{draft[len(draft) // 2 :][: rng.randint(1, 8)]}"' for draft in drafts]
    signed = [f"{a} +{b} -{c}" for a, b, c in (rng.sample(words, 3) for _ in words)]
    peer, cosine = bm25(documents), Cosine(documents)
    common.heading("Query, from text to ten rows", "Median", "95th percentile", "Mean")
    for label, work, inputs in [
        ("search: a word", search(corpus), words),
        ("search: a headline", search(corpus), titles),
        ("search: a quoted string", search(corpus), phrases),
        ("search: `word +word -word`", search(corpus), signed),
        ("bm25s: a headline", peer, titles),
        ("similar", similar(corpus), drafts),
        ("similar, by descent", by_descent(corpus), drafts),
        ("TF-IDF through SciPy", cosine, drafts),
        ("bm25s: similar", peer, drafts),
    ]:
        common.row(label, *timing(work, inputs))
    untitled = [("", draft) for draft in drafts]
    for label, together in {
        "similar": lambda: [own.nearest(TOP) for own in SimilarityQuery.each(corpus, untitled)],
        "TF-IDF through SciPy": lambda: cosine.many(drafts),
    }.items():
        seconds = common.median_seconds(together, 5) / len(drafts)
        common.row(f"{label}, all in one call", "", "", f"{seconds * 1000:.1f} ms")


def descent(corpus: Snapshot, held_out: list[Article]) -> None:
    subjects = [SimilarityQuery(corpus, own["title"], own["text"]) for own in held_out]
    exact = [[row for row, _ in subject.nearest(TOP)] for subject in subjects]
    descents = [subject.nearest_by_descent(TOP) for subject in subjects]
    found = [{row for row, _ in descent.neighbours} for descent in descents]
    pairs = [(own, rows) for own, rows in zip(exact, found, strict=True) if own]
    common.row(
        f"`{corpus.criterion}`",
        f"{np.mean([own[0] in rows for own, rows in pairs]):.0%}",
        f"{np.mean([len(rows & {*own}) / len(own) for own, rows in pairs]):.0%}",
        f"{np.median([corpus.tree.size(descent.node) for descent in descents]):.0f}",
        timing(lambda own: own.nearest(TOP), subjects)[0],
        timing(lambda own: own.nearest_by_descent(TOP), subjects)[0],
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
        articles = [own for corpus in corpora.values() for own in corpus]
        random.Random(0).shuffle(shuffled := articles.copy())
        held_out = shuffled[:N_TIMED]
        with common.imported(articles) as corpus:
            speed(corpus, articles, held_out)
        common.heading(
            "Descent", "Finds the nearest", "Of the ten nearest", "Articles compared",
            "Exact comparison", "Comparison in the branch",
        )  # fmt: skip
        with common.imported(shuffled[N_TIMED:]) as corpus:
            descent(corpus, held_out)
            settings = corpus.entry.build.settings.updated({"criterion": "variance"})
            descent(corpus.refit(settings)[0], held_out)


if __name__ == "__main__":
    main()
