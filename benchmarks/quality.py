"""Agreement of the main branches with each corpus's categories (NMI), beside KMeans.

Every method gets as many groups as there are categories. All articles are clustered, and those
with a category are scored. The peer counts plain nouns, boilerplate included.
"""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from benchmarks import common, peers
from clustering import KeywordTree
from language.counting import count_terms
from nanameyomi.analysis.fitting import topic_inputs

N_ORDERS, N_SEEDS = 3, 5
N_RARE_SUBJECTS, N_OPENING_WORDS = 20, 25

Articles = list[dict[str, Any]]


def told_by_rare_names(data: Path) -> Articles:
    """Take JaQuAD's passages of its longest articles, each without the title that is its label."""
    passages = common.read_corpus(data, "jaquad")
    titles = dict(Counter(passage["title"] for passage in passages).most_common(N_RARE_SUBJECTS))
    return [
        {"text": passage["text"], "category": passage["title"]}
        for passage in passages
        if passage["title"] in titles
    ]


def english_openings(data: Path) -> Articles:
    """Cut each English article to about the length of a long headline."""
    return [
        article | {"text": " ".join(article["text"].partition("\n")[0].split()[:N_OPENING_WORDS])}
        for article in common.read_corpus(data, "kyoto in English")
    ]


MADE = {"rare names": told_by_rare_names, "English openings": english_openings}
CORPORA = (
    "wikinews-headlines", "livedoor-headlines", "kyoto-openings", "English openings",
    "wikinews", "kyoto", "kyoto in English", "rare names",
)  # fmt: skip


def compare(name: str, articles: Articles) -> None:
    texts = list(map(common.whole_text, articles))
    categories = np.array([article.get("category") or "" for article in articles])
    known = categories != ""
    n_groups = len(set(categories[known]))
    terms = count_terms(texts)

    def nmi(labels: np.ndarray) -> float:
        return normalized_mutual_info_score(categories[known], labels[known])

    def topic(order: np.ndarray, without: str = "") -> float:
        ordered = terms._replace(counts=terms.counts[order], boilerplate=terms.boilerplate[order])
        inputs = topic_inputs(ordered, order, partial(common.openings, articles))
        inputs.pop(without, None)
        model = KeywordTree(max_branches=n_groups, max_depth=1)
        return nmi(model.fit_predict(ordered.counts, **inputs)[np.argsort(order)])

    # The tree has no seed to vary, but it does depend on the order of the articles.
    seeds, in_order = range(N_ORDERS), np.arange(len(texts))
    shuffled = [topic(np.random.default_rng(seed).permutation(in_order)) for seed in seeds]
    vectors = peers.lsa((peers.count_english if "English" in name else peers.count_nouns)(texts))
    peer_models = (KMeans(n_groups, random_state=seed) for seed in range(N_SEEDS))
    k_means = [nmi(model.fit_predict(vectors)) for model in peer_models]
    variance = KeywordTree("variance", max_branches=n_groups, max_depth=1)
    common.row(
        name,
        f"{topic(in_order):.3f}",
        f"{min(shuffled):.3f} to {max(shuffled):.3f}",
        f"{topic(in_order, without='term_vectors'):.3f}",
        f"{topic(in_order, without='hints'):.3f}",
        f"{np.mean(k_means):.3f}",
        f"{nmi(variance.fit_predict(terms.counts)):.3f}",
    )


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("corpora", nargs="*", help="only these, such as wikinews")
    arguments = parser.parse_args()
    common.heading(
        "Corpus", "`topic`", "Shuffled", "No word vectors", "No hints", "KMeans, LSA", "`variance`"
    )
    for name in arguments.corpora or CORPORA:
        data = arguments.data
        compare(name, MADE[name](data) if name in MADE else common.read_corpus(data, name))


if __name__ == "__main__":
    main()
