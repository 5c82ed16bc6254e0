import numpy as np

from clustering import ROOT


def check_invariants(model, counts):
    """What holds for every tree: branches tile their parent, and the rules reproduce the leaves."""
    tree = model.tree_
    assert sorted(tree.order) == list(range(counts.shape[0]))
    assert (tree.start[ROOT], tree.stop[ROOT]) == (0, counts.shape[0])
    assert sorted(node for node, _ in tree.walk()) == list(range(len(tree)))
    leaves = np.empty(counts.shape[0], int)
    for node in range(len(tree)):
        branches = tree.branches(node)
        assert tree.size(node) > 0
        if not branches:
            leaves[tree.rows(node)] = node
            continue
        assert 2 <= len(branches) <= (model.max_branches or len(branches))
        assert [*tree.start[branches], tree.stop[node]] == [tree.start[node], *tree.stop[branches]]
        assert all(tree.parent(branch) == node for branch in branches)
        assert not any(map(tree.is_rest, branches[:-1]))
    assert np.array_equal(model.apply(counts), leaves)
    assert np.array_equal(model.predict(counts), model.labels_)
    assert tree.leaf_of(0) == leaves[0]
