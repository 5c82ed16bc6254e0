"""The `topic` criterion: grows the tree level by level, and fills in its arrays."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from clustering.branches import Branch
from clustering.kernels import N_THREADS
from clustering.splitting import Splitter
from clustering.tree import Tree

# Progress is estimated as if every node had this many branches.
_USUAL_BRANCHES = 7


def build_topic_tree(
    splitter: Splitter, *, max_depth: int, on_progress: Callable[[float], None]
) -> Tree:
    """Split the root, and then each level's nodes in parallel, until none has branches."""
    n_articles = splitter.strengths.shape[0]
    order = np.arange(n_articles)
    nodes, starts, n_branches = [Branch(order.copy())], [0], []
    n_levels = max(1, math.log(n_articles / splitter.leaf_size, _USUAL_BRANCHES) + 0.5)
    n_routed = 0
    level = range(1)
    # One BLAS thread for each of ours is faster, and rounds alike on any number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(N_THREADS) as pool:
        for _ in range(max_depth):
            splits = pool.map(splitter.split, level, nodes[level.start :])
            for node, branches in zip(level, splits, strict=True):
                start = starts[node]
                for branch in branches:
                    starts.append(start)
                    order[start : start + len(branch.rows)] = branch.rows
                    start += len(branch.rows)
                n_routed += start - starts[node]
                n_branches.append(len(branches))
                nodes += branches
                on_progress(min(n_routed / (n_articles * n_levels), 1))
            level = range(level.stop, len(nodes))
            if not level:
                break
    return Tree(
        branch_offsets=np.cumsum([1, *n_branches] + [0] * len(level)),
        order=order,
        start=np.array(starts),
        stop=np.add(starts, [len(node.rows) for node in nodes]),
        rule_offsets=np.cumsum([0] + [len(node.rule.terms) for node in nodes]),
        rule_terms=np.concatenate([node.rule.terms for node in nodes]),
        rule_values=np.concatenate([node.rule.values for node in nodes]),
        rule_coverage=np.concatenate([node.rule.coverage for node in nodes]),
        rule_scores=np.concatenate([node.rule.scores for node in nodes]),
        name_lengths=np.array([node.name_length for node in nodes]),
        min_scores=np.array([node.min_score for node in nodes], float),
    )
