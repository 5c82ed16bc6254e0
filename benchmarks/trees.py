"""Times both trees from a count matrix, beside the peers on the same matrix."""

from dataclasses import asdict
from functools import partial
from typing import Any

import fastcluster
import numpy as np
from scipy.sparse import csr_array

from benchmarks import common, peers
from clustering import CRITERIA, KeywordTree, Tree
from language.counting import count_terms
from nanameyomi.analysis.fitting import topic_inputs

N_RUNS = 5
_PEER = "BisectingKMeans"


def leaf_sizes(tree: Tree) -> np.ndarray:
    return (tree.stop - tree.start)[np.diff(tree.branch_offsets) == 0]


def compare(label: str, counts: csr_array, inputs: dict[str, Any], *, with_ward: bool) -> None:
    title = f"{label}: {counts.shape[1]:,} terms, {counts.nnz:,} cells"
    fits = {
        f"`{criterion}`": partial(KeywordTree(criterion).fit, counts, **inputs)
        for criterion in CRITERIA
    }
    n_leaves = {name: len(leaf_sizes(fit().tree_)) for name, fit in fits.items()}  # loads kernels
    # The peer slows down greatly with the leaves, so it gets the fewer of the two trees'.
    n_leaves[_PEER] = min(n_leaves.values())
    fits[_PEER] = partial(peers.bisecting_tree, counts, n_leaves[_PEER])
    # They run in turns, so that a slow spell of the machine falls on all.
    turns = [[common.median_seconds(fit, 1) for fit in fits.values()] for _ in range(N_RUNS)]
    seconds = dict(zip(fits, np.median(turns, axis=0), strict=True))
    common.heading(title, "Leaves", "Seconds", "Speed")
    for name, taken in seconds.items():
        common.row(name, f"{n_leaves[name]:,}", f"{taken:.2f}", f"{seconds[_PEER] / taken:.1f}×")
    if with_ward:  # for scale only, since it cannot stop short of a leaf for each article
        ward = common.median_seconds(
            lambda: fastcluster.linkage_vector(peers.lsa(counts), "ward"), 1
        )
        common.row("fastcluster's Ward", f"{counts.shape[0]:,}", f"{ward:.2f}", "")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--ward", action="store_true", help="time Ward's method too")
    arguments = parser.parse_args()
    articles = common.read_jsonl(*common.article_files(arguments.data))
    texts = list(map(common.whole_text, articles))
    terms, read_openings = count_terms(texts), partial(common.openings, articles)
    counts, inputs = terms.counts, topic_inputs(terms, np.arange(len(texts)), read_openings)
    compare("Nanameyomi's matrix", counts, inputs, with_ward=arguments.ward)
    compare("Plain nouns", peers.count_nouns(texts), {}, with_ward=False)

    leaves = leaf_sizes(KeywordTree().fit(counts, **inputs).tree_)
    print("\n`topic` leaves, 5th, 50th and 95th percentile:", np.percentile(leaves, [5, 50, 95]))
    common.heading("The paper's Table 2, leaf size 2", "")
    for name, figure in asdict(KeywordTree("variance", leaf_size=2).fit(counts).effort_).items():
        common.row(name, f"{figure:,.2f}".removesuffix(".00"))


if __name__ == "__main__":
    main()
