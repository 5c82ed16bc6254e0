"""Agreement of the main branches with each corpus's categories (NMI), beside KMeans.

Every method gets as many groups as there are categories. All articles are clustered, and those
with a category are scored. The peers count plain nouns, boilerplate included.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from benchmarks import common, peers
from clustering import KeywordTree
from language.counting import count_terms

N_SEEDS = 5
FOOTERS = ["会員登録で特典を進呈。", "記事の無断転載を禁じます。", "購読の案内はアプリで。"]

Articles = list[dict[str, Any]]


def with_random_footers(articles: Articles) -> Articles:
    """Boilerplate that says nothing of the subject, as when several outlets cover all the news."""
    footers = np.random.default_rng(0).choice(FOOTERS, len(articles))
    pairs = zip(articles, footers, strict=True)
    return [article | {"text": f"{article['text']}\n{footer}"} for article, footer in pairs]


def corpora(data: Path) -> Iterator[tuple[str, Articles]]:
    for name in ("livedoor", "wikinews", "kyoto"):
        articles = common.read_jsonl(data / "articles" / f"{name}.jsonl.gz")
        yield name, articles
        labelled = [article for article in articles if article.get("category")]
        if len(labelled) < len(articles):
            yield f"{name}, labelled only", labelled
            yield f"{name}, labelled, random footers", with_random_footers(labelled)
    parallel = common.read_jsonl(data / "parallel" / "kyoto.jsonl.gz")
    yield "kyoto in English", [row | {"title": "", "text": row["translation"]} for row in parallel]


def compare(name: str, articles: Articles) -> None:
    texts = list(map(common.whole_text, articles))
    categories = np.array([article.get("category") or "" for article in articles])
    known = categories != ""
    n_groups = len(set(categories[known]))

    def nmi(labels: np.ndarray) -> float:
        return normalized_mutual_info_score(categories[known], labels[known])

    def k_means(vectors: Any) -> float:
        runs = (KMeans(n_groups, random_state=seed).fit_predict(vectors) for seed in range(N_SEEDS))
        return np.mean(list(map(nmi, runs)))

    counts, _, boilerplate = count_terms(texts)
    topic = KeywordTree(max_branches=n_groups, max_depth=1)
    variance = KeywordTree("variance", max_branches=n_groups, max_depth=1)
    # The tree has no seed to vary, but it does depend on the order of the articles.
    orders = [np.random.default_rng(seed).permutation(len(texts)) for seed in range(N_SEEDS)]
    shuffled = [
        nmi(topic.fit_predict(counts[order], hints=boilerplate[order])[np.argsort(order)])
        for order in orders
    ]
    nouns = (peers.count_english if "English" in name else peers.count_nouns)(texts)
    common.row(
        name,
        f"{nmi(topic.fit_predict(counts, hints=boilerplate)):.3f}",
        f"{min(shuffled):.3f} to {max(shuffled):.3f}",
        f"{nmi(topic.fit_predict(counts)):.3f}",
        f"{k_means(peers.tf_idf(nouns)):.3f}",
        f"{k_means(peers.lsa(nouns)):.3f}",
        f"{k_means(peers.tf_idf(counts)):.3f}",
        f"{nmi(variance.fit_predict(counts)):.3f}",
    )


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    common.heading(
        "Corpus",
        "`topic`",
        "Shuffled",
        "Without hints",
        "KMeans, TF-IDF",
        "KMeans, LSA",
        "KMeans, our terms",
        "`variance`",
    )
    for name, articles in corpora(data):
        compare(name, articles)


if __name__ == "__main__":
    main()
