import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import cohen_kappa_score

from clustering import seeds, weighting
from clustering.embedding import embed
from clustering.names import NO_GROUP, NameFinder
from clustering.subjects import find_subjects
from tests.clustering.test_topic import planted, with_subject_words


def finder_of(counts, headlines, weights=None):
    strengths = weighting.strengths(csr_array(counts))
    n_terms = counts.shape[1]
    vectors = weighting.unit_vectors(strengths, np.ones(n_terms, np.float32))
    points = embed(vectors, 8, 2, np.random.default_rng(0))
    finder = NameFinder(
        strengths,
        csr_array(headlines.astype(np.float32)),
        points,
        np.ones(n_terms, np.float32) if weights is None else np.float32(weights),
        np.ones((n_terms, 1), np.float32),
        max_terms=100,
        min_meaning_cosine=0,
    )
    return finder, points


def pick_by_hand(finder, points, is_free, min_size, max_seeds):
    strengths = finder.strengths.toarray().astype(float)
    by_use = (strengths / np.maximum(strengths.max(axis=1, keepdims=True), 1)) ** 2
    about = np.where(finder.shown.toarray() > 0, 1, seeds._ABOUT_COMMONEST_TERM * by_use)
    fits = np.zeros(about.shape)
    for row, term in np.argwhere(about):
        others = about[:, term] @ points - about[row, term] * points[row]
        cosine = points[row] @ others / max(np.linalg.norm(others), 0.01)
        fits[row, term] = about[row, term] * max(cosine, 0)
    n_with, about = (strengths > 0).sum(axis=0), about * is_free[:, None]
    fits *= is_free[:, None] * (1 - n_with / len(points)) * about.sum(axis=0) / (n_with + 1)
    cost = seeds._COST_OF_A_SEED * min_size * fits.max(axis=1)[is_free].mean()
    labels, held = np.full(len(points), NO_GROUP), np.zeros((len(points), 1))
    for seed in range(max_seeds):
        unheld_share = (about * (held == 0)).sum(axis=0) / np.maximum(about.sum(axis=0), 1e-9)
        gains = np.maximum(fits - held, 0).sum(axis=0) * unheld_share
        gains[(fits > held).sum(axis=0) < min_size] = 0
        if gains.max() <= cost:
            break
        picked = fits[:, [gains.argmax()]]
        labels[(picked > held).ravel()], held = seed, np.maximum(held, picked)
    return labels


@pytest.mark.parametrize("seed", range(4))
def test_seeds_are_those_that_working_out_every_gain_would_pick(seed):
    counts, topics = planted(150, 6, seed)
    counts, rng = with_subject_words(counts, topics), np.random.default_rng(seed)
    finder, points = finder_of(counts, (counts > 0) & (rng.random(counts.shape) < 0.1))
    is_free = rng.random(150) < (1, 0.5)[seed % 2]
    labels = seeds.SeedPicker(finder, points).pick(is_free, 4, 10)
    assert labels.max() >= 2
    assert labels.tolist() == pick_by_hand(finder, points, is_free, 4, 10).tolist()


def test_a_word_in_headlines_is_a_seed_before_one_that_the_same_articles_use_in_passing():
    counts, topics = planted(200, 2)
    halves = np.arange(200) % 2
    in_passing, in_headlines = np.eye(2, dtype=int)[halves], np.eye(2, dtype=int)[topics]
    counts = np.hstack([counts, in_passing, in_headlines])
    finder, points = finder_of(counts, counts * (np.arange(804) >= 802))
    labels = seeds.SeedPicker(finder, points).pick(np.ones(200, np.bool_), 4, 2)
    assert np.mean(labels == topics) in (0, 1)


def test_a_name_has_no_word_that_it_would_be_as_true_without():
    counts, topics = planted(200, 2)
    is_member = topics == 0
    general, narrow = is_member, is_member & (np.arange(200) % 10 == 0)
    counts = np.column_stack([counts, general, narrow])
    headlines = np.zeros(counts.shape)
    headlines[:, 800], headlines[:, 801] = is_member & (np.arange(200) % 5 == 0), narrow
    finder, _ = finder_of(counts, headlines, [0] * 800 + [0.8, 1])
    assert finder.name(np.where(is_member, 0, NO_GROUP)).terms.tolist() == [[800, -1, -1]]


@pytest.mark.parametrize(("headlined_share", "n_subjects"), [(0.6, 3), (0.05, 0)])
def test_a_name_that_its_groups_headlines_lack_is_no_subject(headlined_share, n_subjects):
    counts, topics = planted(300, 3)
    counts = with_subject_words(counts, topics, rate=5)
    is_headlined = np.random.default_rng(0).random((300, 1)) < headlined_share
    headlines = counts * is_headlined * (np.arange(803) >= 800)
    finder, points = finder_of(counts, headlines, np.arange(803) >= 800)
    assert len(find_subjects(points, finder, None, min_size=4, max_subjects=9)[1]) == n_subjects


@pytest.mark.parametrize(("n_headlined", "is_subject"), [(2, False), (4, True)])
def test_two_headlines_do_not_make_a_small_group_a_subject(n_headlined, is_subject):
    counts, topics = planted(300, 3)
    counts = np.hstack([with_subject_words(counts, topics, rate=5), np.zeros((300, 1), int)])
    headlines = counts * (np.arange(804) >= 800)
    counts[:6], headlines[:6] = 0, 0
    counts[:6, 790:800], counts[:6, 803], headlines[:n_headlined, 803] = 3, 4, 1
    finder, points = finder_of(counts, headlines, np.arange(804) >= 800)
    names = find_subjects(points, finder, None, min_size=4, max_subjects=9)[1]
    assert (803 in names) == is_subject


def truth_by_hand(is_member, is_found, is_shown):
    searched, shown = (max(cohen_kappa_score(is_member, hits), 0) for hits in (is_found, is_shown))
    return searched**0.75 * ((shown + 0.05) / 1.05) ** 0.25


@pytest.mark.parametrize("seed", range(3))
def test_a_names_score_follows_from_both_readings(seed):
    counts, topics = planted(200, 3, seed)
    counts = with_subject_words(counts, topics, rate=3)
    shown = (counts > 0) & (np.random.default_rng(seed).random(counts.shape) < 0.8)
    finder, _ = finder_of(counts, shown, np.arange(803) >= 800)
    names = finder.name(topics)
    assert names.terms.tolist() == [[800 + topic, -1, -1] for topic in range(3)]
    expected = [
        truth_by_hand(topics == topic, counts[:, 800 + topic] > 0, shown[:, 800 + topic])
        for topic in range(3)
    ]
    assert names.scores == pytest.approx(expected)
    assert finder.hits(names.terms).tolist() == [
        (counts[:, 800:] > 0).tolist(),
        shown[:, 800:].tolist(),
    ]


@pytest.mark.parametrize(("is_implied", "name"), [(False, [800, 801, -1]), (True, [802, 800, 801])])
def test_the_word_that_all_of_a_groups_headlines_imply_leads_its_name(is_implied, name):
    counts, topics = planted(400, 2)
    is_member, part = topics == 0, np.arange(400) % 5
    in_texts = np.column_stack([part < 2, part == 2, part == 1]) & is_member[:, None]
    in_texts[:, 2] |= is_member & (np.arange(400) % 40 == 3)
    in_texts[:, 1] |= is_member & (np.arange(400) % 10 == 4)
    counts = np.hstack([counts, in_texts])
    shown = counts * (np.arange(803) >= 800) * (np.arange(400)[:, None] % 3 == 0)
    shown[:, 802] = is_member & is_implied
    finder, _ = finder_of(counts, shown, np.arange(803) >= 800)
    assert finder.name(np.where(is_member, 0, NO_GROUP)).terms.tolist() == [name]


def test_one_stray_article_of_a_small_group_adds_no_word_to_its_name():
    counts, topics = planted(200, 2)
    members = np.flatnonzero(topics == 0)[:8]
    words = np.zeros((200, 2), int)
    words[members[:7], 0], words[members[6:], 1] = 1, 1
    counts = np.hstack([counts, words])
    finder, _ = finder_of(counts, counts, np.arange(802) >= 800)
    labels = np.where(np.isin(np.arange(200), members), 0, NO_GROUP)
    assert finder.name(labels).terms.tolist() == [[800, -1, -1]]
