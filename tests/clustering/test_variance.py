from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array, diags_array

from clustering import ROOT, KeywordTree, variance
from clustering.effort import count_ward_cells
from tests.clustering.checks import check_invariants

TABLE_1 = np.array([[1, 1], [1, 3], [2, 1], [2, 1], [3, 3], [3, 3]])


def variation(values):
    mean = Fraction(sum(values), len(values))
    return sum((value - mean) ** 2 for value in values)


def reference(table, rows, leaf_size):
    """Section 3 of the paper in exact arithmetic: (term, threshold, left, right), or a leaf."""
    candidates = []
    for term, column in enumerate(table.T.tolist() if len(rows) > leaf_size else []):
        values = sorted(column[row] for row in rows)
        for p, (low, high) in enumerate(pairwise(values), 1):
            if low < high:
                gain = variation(values) - variation(values[:p]) - variation(values[p:])
                candidates.append((-gain, -variation(column), term, Fraction(low + high, 2)))
    if not candidates:
        return rows
    *_, term, threshold = min(candidates)
    left = [row for row in rows if int(table[row, term]) > threshold]
    right = [row for row in rows if row not in left]
    return term, threshold, reference(table, left, leaf_size), reference(table, right, leaf_size)


def as_binary(tree, node=ROOT):
    if not tree.branches(node):
        return sorted(tree.rows(node).tolist())
    *splits, rest = tree.branches(node)
    right = as_binary(tree, rest)
    for branch in reversed(splits):
        rule = tree.rule(branch)
        right = (rule.terms[0], rule.values[0], as_binary(tree, branch), right)
    return right


def test_the_papers_table_1():
    model = KeywordTree("variance", leaf_size=2).fit(TABLE_1)
    a, b, c, d, e, f = range(6)
    assert as_binary(model.tree_) == (1, 2, (0, 2, [e, f], [b]), (0, 1.5, [c, d], [a]))
    assert model.labels_.tolist() == [2, 0, 1, 1, 0, 0]
    assert model.tree_.rule(1).scores[0] == 6  # the fall in variation


RANDOM_TABLES = {
    "sparse counts": lambda rng, shape: rng.poisson(0.4, shape),
    "many ties": lambda rng, shape: rng.integers(0, 2, shape),
    "bursts": lambda rng, shape: rng.zipf(2, shape).clip(max=500) - 1,
    "negative": lambda rng, shape: rng.integers(-3, 4, shape),
    "no zeros": lambda rng, shape: rng.integers(-9, -1, shape),
    "huge steps": lambda rng, shape: rng.integers(-2, 3, shape) * 1_000_000_007,
    "huge offset": lambda rng, shape: rng.integers(0, 4, shape) + 10**15,
    "all different": lambda rng, shape: rng.integers(-(10**6), 10**6, shape),
    "narrow type": lambda rng, shape: rng.integers(0, 256, shape).astype(np.uint8),
}


@pytest.mark.parametrize("kind", RANDOM_TABLES)
def test_random_tables_match_the_brute_force_reference(kind, monkeypatch):
    monkeypatch.setattr(variance, "_ROWS_A_TASK", 4)  # so that threads share even these levels
    for seed in range(25):
        rng = np.random.default_rng(seed)
        table = RANDOM_TABLES[kind](rng, (rng.integers(1, 26), rng.integers(1, 8)))
        leaf_size = int(rng.integers(1, 4))
        expected = reference(table, list(range(len(table))), leaf_size)
        # A limit on branches only nests the same binary tree differently.
        for max_branches in (None, 3):
            model = KeywordTree("variance", leaf_size, max_branches).fit(table)
            assert as_binary(model.tree_) == expected, seed
            check_invariants(model, table)


def test_a_node_stops_at_the_leaf_size_or_when_nothing_varies():
    assert len(KeywordTree("variance", leaf_size=6).fit(TABLE_1).tree_) == 1
    assert len(KeywordTree("variance", leaf_size=5).fit(TABLE_1).tree_) == 3
    for constant in (np.full((9, 2), 7), np.zeros((9, 2), int), np.zeros((9, 0), int)):
        assert len(KeywordTree("variance", leaf_size=1).fit(constant).tree_) == 1


def test_new_rows_follow_the_thresholds():
    model = KeywordTree("variance", leaf_size=2).fit(TABLE_1)
    leaf_of = model.apply(TABLE_1)
    assert model.apply([[9, 9], [2, 3], [2, 2], [0, 0]]).tolist() == leaf_of[[4, 1, 2, 0]].tolist()


@pytest.mark.parametrize("max_branches", [None, 2])
def test_a_spine_far_deeper_than_the_recursion_limit(max_branches):
    table = csr_array(diags_array(np.arange(3000, 0, -1), dtype=int))
    model = KeywordTree("variance", leaf_size=1, max_branches=max_branches).fit(table)
    assert model.tree_.order.tolist() == list(range(3000))
    check_invariants(model, table)


def test_skipping_leaves_few_terms_to_evaluate():
    counts = np.random.default_rng(0).poisson(30 / np.arange(1, 1001), (400, 1000))
    effort = KeywordTree("variance", leaf_size=2).fit(counts).effort_
    assert (effort.n_articles, effort.n_terms) == (400, 1000)
    assert 1 <= effort.terms_per_split < effort.terms_per_split_by_paper_bound < 1000
    assert effort.n_split_tests >= effort.n_splits > 100


def test_table_2_for_table_1():
    effort = KeywordTree("variance", leaf_size=2).fit(TABLE_1).effort_
    # The root needs the second variable only: it gains 6, and the first varies by just 4.
    assert (effort.n_splits, effort.n_split_tests, effort.n_ward_cells) == (3, 3, 35)


def test_ward_cells_are_the_papers():
    assert f"{count_ward_cells(33_617):.2e} {count_ward_cells(8_538):.2e}" == "6.33e+12 1.04e+11"
