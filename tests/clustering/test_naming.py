import numpy as np
import pytest
from scipy.sparse import csr_array

from clustering import seeds, weighting
from clustering.embedding import embed
from clustering.names import NO_GROUP, NameFinder
from clustering.subjects import find_subjects
from tests.clustering.test_topic import planted, with_subject_words


def finder_of(counts, headlines, weights=None):
    strengths = weighting.strengths(csr_array(counts))
    n_terms = counts.shape[1]
    vectors = weighting.unit_vectors(strengths, np.ones(n_terms, np.float32))
    points = embed(vectors, 8, np.random.default_rng(0))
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
    about = np.where(finder.in_headlines.toarray() > 0, 1, seeds._ABOUT_COMMONEST_TERM * by_use)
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
    headlines[:, 800], headlines[:, 801] = is_member & (np.arange(200) % 3 == 0), narrow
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
