"""How true the names of the top two levels are, or sheets on which a reader can judge them.

A name is read as a search for any of its words among the parent's articles. A word is found where
it is spelt in the title or text, in any case, and an English one only at the start of a word.
*Cover* is the share of the branch that the search finds, and *F1* is that of its hits against the
branch. Both are means over the named branches, weighted by size. *Other* is the share of a level's
articles that are in an Other branch of that level.
"""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import common
from clustering import ROOT
from nanameyomi.analysis.snapshot import Snapshot

N_HEADLINES, N_SUB_BRANCHES = 7, 40
MEASURED = ("wikinews", "livedoor", "kyoto", "kyoto in English", "jaquad", "hotel-reviews")
JUDGED = ("wikinews", "livedoor", "hotel-reviews")

Articles = list[dict[str, Any]]


def levels(corpus: Snapshot) -> tuple[list[int], list[int]]:
    mains = [*corpus.tree.branches(ROOT)]
    return mains, [branch for main in mains for branch in corpus.tree.branches(main)]


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def truth_of_name(corpus: Snapshot, texts: list[str], branch: int) -> tuple[float, float]:
    """Return the cover and the F1 of a branch's name."""
    words = map(fold, corpus.written_words(branch))
    starts = ("(?<![a-z])" * word.isascii() + re.escape(word) for word in words)
    search, tree = re.compile("|".join(starts)).search, corpus.tree
    hits = [row for row in tree.rows(tree.parent(branch)) if search(texts[row])]
    n_right = np.isin(hits, tree.rows(branch)).sum()
    return n_right / tree.size(branch), 2 * n_right / (tree.size(branch) + len(hits))


def measure(corpus: Snapshot, articles: Articles) -> Iterator[list[str]]:
    """Yield the cells of a row for each of the two levels."""
    tree, texts = corpus.tree, [fold(common.whole_text(article)) for article in articles]
    for level, branches in zip(("main", "sub"), levels(corpus), strict=True):
        named = [branch for branch in branches if not tree.is_rest(branch)]
        if not named:
            continue
        sizes = [tree.size(branch) for branch in named]
        covers, scores = np.transpose([truth_of_name(corpus, texts, branch) for branch in named])
        yield [
            level,
            str(len(named)),
            f"{np.average(covers, weights=sizes):.2f}",
            f"{np.average(scores, weights=sizes):.2f}",
            str(np.count_nonzero(covers < 0.5)),
            f"{1 - sum(sizes) / sum(map(tree.size, branches)):.0%}",
        ]


def print_sheet(corpus: Snapshot, articles: Articles, seed: int) -> None:
    """Set every named main branch and some sub branches beside random headlines of theirs."""
    rng, tree = np.random.default_rng(seed), corpus.tree
    mains, subs = ([node for node in level if not tree.is_rest(node)] for level in levels(corpus))
    for branch in [*mains, *sorted(rng.permutation(subs)[:N_SUB_BRANCHES].tolist())]:
        note = ", shown as loose" if corpus.is_loose(branch) else ""
        print(f"\n## {' › '.join(corpus.path_names(branch))} ({tree.size(branch)}{note})")
        for row in rng.permutation(tree.rows(branch))[:N_HEADLINES]:
            headline = articles[row].get("title") or articles[row]["text"][:100]
            print("-", " ".join(headline.split()))


def stored_articles(corpus: Snapshot) -> Articles:
    """Read the articles back by row, since an import leaves out exact repeats."""
    articles = corpus.articles(range(corpus.entry.build.n_rows))
    return [{"title": article.title, "text": article.text} for article in articles]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("corpora", nargs="*", help="only these, such as wikinews")
    parser.add_argument("--sheets", action="store_true", help="print the sheets too")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sheets' samples")
    arguments = parser.parse_intermixed_args()
    data: Path = arguments.data
    figures = []
    for name in arguments.corpora or (JUDGED if arguments.sheets else MEASURED):
        with common.imported(common.read_corpus(data, name)) as corpus:
            articles = stored_articles(corpus)
            figures += [[name, *cells] for cells in measure(corpus, articles)]
            if arguments.sheets:
                print(f"\n# {name}")
                print_sheet(corpus, articles, arguments.seed)
    common.heading("Corpus", "Level", "Named", "Cover", "F1", "Under half", "Other")
    for cells in figures:
        common.row(*cells)


if __name__ == "__main__":
    main()
