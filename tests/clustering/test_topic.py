import threading

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score as nmi
from threadpoolctl import threadpool_limits

from clustering import ROOT, KeywordTree, topic
from clustering.topic import MAX_KEYWORDS
from clustering.typicality import Typicality
from tests.clustering.checks import check_invariants


def planted(n_articles, n_topics, seed=0):
    """Articles of very different lengths, each a mix of common words and its topic's own."""
    rng = np.random.default_rng(seed)
    topics = rng.integers(n_topics, size=n_articles)
    rates = np.tile(2 / np.arange(1, 801), (n_topics, 1))
    for own in rates:
        own[rng.choice(np.arange(50, 800), 40, replace=False)] += 0.25
    return rng.poisson(rates[topics] * rng.lognormal(0.3, 0.6, (n_articles, 1))), topics


def route_by_hand(tree, counts):
    node = ROOT
    while branches := tree.branches(node):
        scores = [
            sum(
                weight * int(counts[term]).bit_length()
                for term, weight, *_ in zip(*tree.rule(branch), strict=True)
            )
            for branch in branches
        ]
        to_rest = max(scores) == 0 and tree.is_rest(branches[-1])
        node = branches[-1] if to_rest else branches[scores.index(max(scores))]
    return node


@pytest.fixture(scope="module")
def counts():
    return planted(1500, 12)[0]


@pytest.fixture(scope="module")
def model(counts):
    return KeywordTree().fit(counts)


def test_main_branches_find_planted_topics():
    counts, topics = planted(900, 7)
    assert nmi(topics, KeywordTree(max_branches=7).fit_predict(counts)) > 0.95


def test_the_rules_are_the_membership_test(model, counts):
    check_invariants(model, counts)
    rows = np.vstack([counts[:40], planted(40, 12, seed=1)[0], np.zeros((1, 800), int)])
    assert model.apply(rows).tolist() == [route_by_hand(model.tree_, row) for row in rows]


def test_rules_are_short_lists_of_whole_weights(model):
    tree = model.tree_
    assert np.diff(tree.rule_offsets).max() <= MAX_KEYWORDS
    assert set(tree.rule_values) <= set(range(1, 101))


def test_about_twelve_branches_and_twenty_articles_a_leaf(model):
    tree = model.tree_
    sizes = [tree.size(node) for node in range(len(tree)) if not tree.branches(node)]
    assert len(tree.branches(ROOT)) in (12, 13)
    assert 15 <= np.mean(sizes) <= 25
    assert max(sizes) < 30


@pytest.mark.parametrize("n_threads", [1, 7])
def test_the_same_input_gives_the_same_tree_on_any_number_of_cores(
    model, counts, monkeypatch, n_threads
):
    threads, split = set(), topic._Splitter.split

    def watched_split(*arguments):
        threads.add(threading.get_ident())
        return split(*arguments)

    monkeypatch.setattr(topic, "_N_THREADS", n_threads)
    monkeypatch.setattr(topic._Splitter, "split", watched_split)
    with threadpool_limits(n_threads):
        again = KeywordTree().fit(csr_array(counts)).tree_
    assert (len(threads) == 1) == (n_threads == 1)
    for name, array in vars(model.tree_).items():
        assert np.array_equal(array, getattr(again, name)), name


def test_stopping_early_keeps_the_main_branches(model, counts):
    assert np.array_equal(KeywordTree(max_depth=1).fit_predict(counts), model.labels_)


def test_articles_without_keywords_go_to_the_rest_which_counts_as_a_branch():
    counts, _ = planted(300, 4)
    counts[:120] = 0
    model = KeywordTree(max_branches=4).fit(counts)
    rest = model.tree_.branches(ROOT)[-1]
    assert model.tree_.is_rest(rest)
    assert set(model.tree_.rows(rest)) >= set(range(120))
    check_invariants(model, counts)


def test_a_node_larger_than_the_sample_routes_every_article(monkeypatch):
    monkeypatch.setattr("clustering.topic._MAX_SAMPLE", 200)
    counts, topics = planted(900, 5)
    model = KeywordTree(max_branches=5).fit(counts, hints=np.eye(5)[topics])
    assert nmi(topics, model.labels_) > 0.9
    check_invariants(model, counts)


def test_hints_join_topics_that_share_them():
    counts, topics = planted(900, 6)
    for desks in (topics // 2, topics % 3):
        labels = KeywordTree(max_branches=3).fit_predict(counts, hints=np.eye(3)[desks])
        assert nmi(desks, labels) > 0.9


def test_hints_that_cut_across_topics_change_nothing():
    # Short articles, whose topics are weak enough for a careless pull to override them.
    counts, _ = planted(900, 12)
    counts = np.random.default_rng(0).binomial(counts, 0.3)
    outlets = np.eye(3)[np.random.default_rng(1).integers(3, size=900)]
    model = KeywordTree(max_depth=1)
    assert np.array_equal(model.fit_predict(counts, hints=outlets), model.fit_predict(counts))


@pytest.mark.filterwarnings("error")
def test_tiny_and_degenerate_tables():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        distinct = rng.poisson(
            rng.choice([0.05, 0.5, 3]), (rng.integers(1, 12), rng.integers(0, 9))
        )
        table = distinct[rng.integers(len(distinct), size=rng.integers(1, 40))]
        model = KeywordTree(
            leaf_size=int(rng.integers(1, 5)), max_branches=[None, 1, 2, 50][seed % 4]
        )
        check_invariants(model.fit(table), table)


def test_two_unlike_articles_are_told_apart():
    assert KeywordTree().fit_predict([[1, 0], [0, 1]]).tolist() == [0, 1]


def test_the_most_typical_article_comes_first():
    stray, half, pure, elsewhere = [0, 0, 1], [1, 0, 1], [1, 1, 0], [0, 0, 1]
    counts = csr_array([stray, half, pure, pure, elsewhere, elsewhere])
    assert Typicality(counts).rank(np.arange(4)).tolist() == [2, 3, 1, 0]
