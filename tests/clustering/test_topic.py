import threading

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score as nmi
from threadpoolctl import threadpool_limits

from clustering import ROOT, KeywordTree, topic
from clustering.splitting import MAX_KEYWORDS, Splitter
from clustering.typicality import Typicality, in_proportion
from tests.clustering.checks import check_invariants


def planted(n_articles, n_topics, seed=0):
    """Articles of very different lengths, each a mix of common words and its topic's own."""
    rng = np.random.default_rng(seed)
    topics = rng.integers(n_topics, size=n_articles)
    rates = np.tile(2 / np.arange(1, 801), (n_topics, 1))
    for topic_rates in rates:
        topic_rates[rng.choice(np.arange(50, 800), 40, replace=False)] += 0.25
    return rng.poisson(rates[topics] * rng.lognormal(0.3, 0.6, (n_articles, 1))), topics


def with_subject_words(counts, topics, rate=1.5, seed=0):
    """Adds a column for each topic, with the word that most of its articles use. -1 has none."""
    is_about = topics[:, None] == np.arange(topics.max() + 1)
    return np.hstack([counts, np.random.default_rng(seed).poisson(rate * is_about)])


def with_strays(counts, topics, n_strays):
    """Adds articles of the common words and of some rare ones at random."""
    rng = np.random.default_rng(1)
    strays = rng.poisson(2 / np.arange(1, 801) + 0.005, (n_strays, 800))
    return np.vstack([counts, strays]), np.append(topics, np.full(n_strays, -1))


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
        admitted = [
            score
            if counts[tree.name_terms(branch)].any() or score >= tree.min_scores[branch]
            else 0
            for branch, score in zip(branches, scores, strict=True)
        ]
        if any(admitted):
            node = branches[admitted.index(max(admitted))]
        else:
            node = branches[-1 if tree.is_rest(branches[-1]) else scores.index(max(scores))]
    return node


def named_branches(tree):
    return [node for node in range(1, len(tree)) if not tree.is_rest(node)]


@pytest.fixture(scope="module")
def counts():
    """Four sections of three topics each, and articles that belong to none."""
    counts, topics = with_strays(*planted(1400, 12), 100)
    sections = with_subject_words(with_subject_words(counts, topics), topics // 3, rate=3)
    section_words = np.repeat(topics[:, None] // 3 == np.arange(4), 60, axis=1)
    return np.hstack([sections, np.random.default_rng(0).poisson(0.8 * section_words)])


@pytest.fixture(scope="module")
def model(counts):
    return KeywordTree().fit(counts)


def test_main_branches_find_planted_topics():
    counts, topics = planted(900, 7)
    assert nmi(topics, KeywordTree(max_branches=7).fit_predict(counts)) > 0.95


def test_the_rules_are_the_membership_test(model, counts):
    check_invariants(model, counts)
    thinned = np.random.default_rng(0).binomial(counts[::15], 0.4)
    rows = np.vstack([counts[::30], thinned, 0 * counts[:1]])
    assert model.tree_.min_scores.max() > 1
    assert model.apply(rows).tolist() == [route_by_hand(model.tree_, row) for row in rows]


def test_rules_are_short_lists_of_whole_weights(model):
    tree = model.tree_
    assert np.diff(tree.rule_offsets).max() <= MAX_KEYWORDS
    assert set(tree.rule_values) <= set(range(1, 101))


@pytest.mark.parametrize("n_topics", [3, 7, 20])
def test_there_is_a_branch_for_each_subject_and_it_is_named_after_it(n_topics):
    counts, topics = planted(1200, n_topics)
    tree = KeywordTree().fit(with_subject_words(counts, topics)).tree_
    mains = [main for main in tree.branches(ROOT) if not tree.is_rest(main)]
    assert sorted(tree.name_terms(main)[0] - 800 for main in mains) == [*range(n_topics)]
    for main in mains:
        assert np.mean(topics[tree.rows(main)] == tree.name_terms(main)[0] - 800) > 0.9


def test_one_subject_is_not_split_for_its_size():
    counts, topics = planted(1200, 3)
    tree = KeywordTree().fit(with_subject_words(counts, topics)).tree_
    assert not any(tree.branches(main) for main in tree.branches(ROOT))


def test_articles_that_fit_no_subject_go_to_other():
    counts, topics = with_strays(*planted(900, 5), 100)
    tree = KeywordTree().fit(with_subject_words(counts, topics, rate=3)).tree_
    other = tree.branches(ROOT)[-1]
    assert tree.is_rest(other)
    assert np.count_nonzero(topics[tree.rows(other)] == -1) > 80
    assert np.count_nonzero(topics[tree.rows(other)] >= 0) < 30


def test_other_is_split_into_the_subjects_that_were_too_small_for_the_top(monkeypatch):
    monkeypatch.setattr("clustering.splitting._MIN_SUBJECT_SHARE", 0.1)
    counts, topics = planted(3000, 8)
    is_kept = (topics < 4) | (np.arange(3000) < 300)
    counts, topics = counts[is_kept], topics[is_kept]
    tree = KeywordTree().fit(with_subject_words(counts, topics, rate=3)).tree_
    inside = tree.branches(tree.branches(ROOT)[-1])
    assert tree.is_rest(tree.parent(inside[0]))
    assert {tree.name_terms(node)[0] for node in inside[:4]} == {804, 805, 806, 807}


def test_every_name_is_short_its_own_and_in_most_of_its_articles(model, counts):
    tree = model.tree_
    assert max(depth for _, depth in tree.walk()) >= 2
    for node in named_branches(tree):
        name = tree.name_terms(node)
        assert 1 <= len(name) <= 3
        assert counts[tree.rows(node)][:, name].any(axis=1).mean() >= 0.6
        siblings = set(tree.branches(tree.parent(node))) - {node}
        assert not any(np.isin(name, tree.name_terms(other)).any() for other in siblings)


def test_a_name_comes_from_the_headlines_and_by_the_callers_weights():
    counts, topics = planted(600, 4)
    counts = with_subject_words(with_subject_words(counts, topics, 3), topics, 3, seed=1)

    def names(**inputs):
        tree = KeywordTree(max_depth=1).fit(counts, **inputs).tree_
        return {tree.name_terms(main)[0] for main in named_branches(tree)}

    for first in (800, 804):
        is_wanted = np.isin(np.arange(808), range(first, first + 4))
        assert names(headlines=counts * is_wanted) == {*range(first, first + 4)}
        assert names(name_weights=np.where(is_wanted, 1, 0.3)) == {*range(first, first + 4)}


def test_word_vectors_join_texts_that_share_no_word():
    rng = np.random.default_rng(0)
    words = rng.integers(60, size=300)
    meanings = np.eye(3)[np.arange(60) % 3] + rng.normal(0, 0.1, (60, 3))
    counts, model = np.eye(60, dtype=int)[words], KeywordTree(max_branches=3)
    assert nmi(words % 3, model.fit_predict(counts)) < 0.2
    assert nmi(words % 3, model.fit_predict(counts, term_vectors=meanings)) > 0.9


def test_the_callers_embeddings_choose_the_branches_and_rules_still_route():
    counts, topics = planted(900, 6)
    for sections in (topics // 2, topics % 3):
        embeddings = np.eye(8)[sections] + np.random.default_rng(0).normal(0, 0.1, (900, 8))
        model = KeywordTree(max_branches=3).fit(counts, embeddings=embeddings)
        assert nmi(sections, model.labels_) > 0.9
        check_invariants(model, counts)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("embeddings", np.ones((2, 4))),
        ("embeddings", np.full((3, 4), np.nan)),
        ("term_vectors", np.ones((3, 4))),
        ("headlines", np.ones((3, 3))),
        ("name_weights", [1, 2]),
        ("term_weights", [1, 1, 1]),
    ],
)
def test_a_table_of_the_wrong_shape_or_values_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        KeywordTree().fit([[1, 0], [0, 1], [1, 1]], **{name: value})


@pytest.mark.parametrize("n_threads", [1, 7])
def test_the_same_input_gives_the_same_tree_on_any_number_of_cores(
    model, counts, monkeypatch, n_threads
):
    threads, split = set(), Splitter.split

    def watched_split(*arguments):
        threads.add(threading.get_ident())
        return split(*arguments)

    monkeypatch.setattr(topic, "N_THREADS", n_threads)
    monkeypatch.setattr(Splitter, "split", watched_split)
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
    monkeypatch.setattr("clustering.splitting._MAX_SAMPLE", 200)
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
    model = KeywordTree(max_branches=12, max_depth=1)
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
    assert sorted(KeywordTree().fit_predict([[1, 0], [0, 1]])) == [0, 1]


def test_the_most_typical_article_comes_first():
    stray, half, pure, elsewhere = [0, 0, 1], [1, 0, 1], [1, 1, 0], [0, 0, 1]
    counts = csr_array([stray, half, pure, pure, elsewhere, elsewhere])
    assert Typicality(counts).rank(np.arange(4)).tolist() == [2, 3, 1, 0]


def test_the_first_rows_show_each_group_by_its_size():
    groups = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0])  # the small, tight group ranks first
    assert in_proportion(np.arange(9), groups).tolist() == [3, 0, 4, 5, 1, 6, 7, 2, 8]


def test_cohesion_is_the_mean_cosine_of_pairs():
    counts = csr_array([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert Typicality(counts).cohesion(np.arange(3)) == pytest.approx(1 / 3)
