"""Times both trees from a count matrix, beside the peers on the same matrix."""

from dataclasses import asdict
from functools import partial

import fastcluster
import numpy as np
from scipy.sparse import csr_array

from benchmarks import common, peers
from clustering import CRITERIA, KeywordTree, compile_kernels
from language.counting import count_terms


def compare(label: str, counts: csr_array, hints: csr_array | None, *, with_ward: bool) -> None:
    common.heading(f"{label}: {counts.shape[1]:,} terms, {counts.nnz:,} cells", "Seconds", "Speed")
    times = {
        "LSA + BisectingKMeans": common.median_seconds(lambda: peers.bisecting_tree(counts), 3)
    }
    if with_ward:
        times["LSA + fastcluster's Ward"] = common.median_seconds(
            lambda: fastcluster.linkage_vector(peers.lsa(counts), "ward"), 1
        )
    fastest_peer = min(times.values())
    for criterion in CRITERIA:
        fit = partial(KeywordTree(criterion).fit, counts, hints=hints)
        times[f"`{criterion}`"] = common.median_seconds(fit, 5)
    for name, seconds in times.items():
        common.row(name, f"{seconds:.2f}", f"{fastest_peer / seconds:.1f}×")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--ward", action="store_true", help="time Ward's method too")
    arguments = parser.parse_args()
    texts = list(map(common.whole_text, common.read_jsonl(*common.article_files(arguments.data))))
    for criterion in CRITERIA:
        compile_kernels(criterion)
    counts, _, boilerplate = count_terms(texts)
    compare("Nanameyomi's matrix", counts, boilerplate, with_ward=arguments.ward)
    compare("Plain nouns", peers.count_nouns(texts), None, with_ward=False)

    tree = KeywordTree().fit(counts, hints=boilerplate).tree_
    leaves = (tree.stop - tree.start)[np.diff(tree.branch_offsets) == 0]
    print("\n`topic` leaves, 5th, 50th and 95th percentile:", np.percentile(leaves, [5, 50, 95]))
    common.heading("The paper's Table 2, leaf size 2", "")
    for name, figure in asdict(KeywordTree("variance", leaf_size=2).fit(counts).effort_).items():
        common.row(name, f"{figure:,.2f}".removesuffix(".00"))


if __name__ == "__main__":
    main()
