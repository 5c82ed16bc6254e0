"""The array code of the stronger model's cues, against slow and obvious versions."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

from segmentation import AnalysedText
from segmentation.cues import NEXT, bayes, cohesion, layout, spacing
from segmentation.cues.catalogue import MEASURED_NAMES
from segmentation.cues.terms import find_terms


@pytest.fixture
def text(examples):
    return examples[0].text


def nouns(text):
    return [{word.lemma for word in sentence.words if word.is_noun} for sentence in text.sentences]


def terms_of(text):
    return find_terms(text.word_table, range(len(text.sentences)))


def measured(content, cue):
    return AnalysedText(content).measured_values[MEASURED_NAMES.index(cue)]


def test_window_cosines(text):
    bags = nouns(text)
    n_with = Counter(term for bag in bags for term in bag)
    idf = {term: math.log((len(bags) + 1) / (n + 0.5)) for term, n in n_with.items()}
    vectors = np.array([[idf[term] * (term in bag) for term in idf] for bag in bags])
    vectors /= np.sqrt(np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
    found = cohesion.window_cosines(cohesion.sentence_products(terms_of(text)), cohesion.WINDOWS)
    for (before, after), row in zip(cohesion.WINDOWS, found[:, 0], strict=True):
        for point, cosine in enumerate(row, 1):
            left, right = (
                vectors[max(point - before, 0) : point].sum(0),
                vectors[point : point + after].sum(0),
            )
            expected = left @ right / max(np.linalg.norm(left) * np.linalg.norm(right), 1e-9)
            assert cosine == pytest.approx(expected, abs=1e-4)


def test_pairs_of_mentions(text):
    terms = terms_of(text).first_units(1)
    expected = {
        (earlier, later)
        for earlier, later in itertools.combinations(range(len(terms.term)), 2)
        if terms.term[earlier] == terms.term[later]
        and terms.sentence[later] - terms.sentence[earlier] <= 7
    }
    assert expected and set(zip(*terms.pairs(within=7), strict=True)) == expected


def test_a_paragraphs_merit_is_the_urns_likelihood(text):
    bags, merits = nouns(text), bayes.paragraph_scores(terms_of(text).first_units(2))[0]
    n_with = Counter(term for bag in bags for term in bag)
    for first, length in ((0, 0), (3, 9), (5, bayes.MAX_SENTENCES - 1)):
        drawn, expected = Counter(), 0
        for term in (term for bag in bags[first : first + length + 1] for term in bag):
            share = n_with[term] / n_with.total()
            expected += math.log(
                (bayes.URN_SIZE * share + drawn[term]) / (bayes.URN_SIZE + drawn.total()) / share
            )
            drawn[term] += 1
        assert merits[first, length] == pytest.approx(expected)


def test_boundary_probabilities_sum_over_all_segmentations():
    scores = np.random.default_rng(0).normal(size=(1, 7, 4))
    total, by_point = 0, np.zeros(6)
    for cuts in itertools.product([0, 1], repeat=6):
        spans = [*itertools.pairwise([0, *(np.flatnonzero(cuts) + 1), 7])]
        if all(stop - start <= 4 for start, stop in spans):
            weight = math.exp(sum(scores[0, start, stop - start - 1] for start, stop in spans))
            total, by_point = total + weight, by_point + weight * np.array(cuts)
    assert np.exp(bayes.boundary_log_probabilities(scores)[0]) == pytest.approx(by_point / total)


def test_room_is_the_expected_distance_to_a_boundary():
    scores = np.random.default_rng(0).normal(size=9)
    stays = 1 / (1 + np.exp(scores))
    room = [sum(stays[first:point].prod() for first in range(point + 1)) for point in range(9)]
    values = dict(zip(spacing.NAMES, spacing.values(scores), strict=True))
    assert values["previous/room"] == pytest.approx(np.log(np.array(room) / 5))
    assert values["none_after"] == pytest.approx([stays[point + 1 :].prod() for point in range(9)])


@pytest.mark.parametrize(
    "cue",
    [
        "dip/words/2",
        "bayes/words",
        "next/introduces/words",
        "previous/retires/kanji",
        "next/topic_raises/words/2",
    ],
)
def test_cohesion_cues_peak_where_the_subject_changes(cue):
    content = "走る。" + "猫は魚と肉を好む。" * 6 + "電車は駅と橋を通る。" * 6 + "寝る。"
    assert measured(content, cue)[2:-2].argmax() + 2 == 6


def test_shifts_of_tense_and_year():
    content = "1990年に建てた。1991年に開いた。1600年に遡る。今も残る。"
    assert measured(content, "fall/past/1").tolist() == [0, 2, 0]
    assert measured(content, "next/year_back").tolist() == [0, 1, 0]


def test_wording():
    wording = AnalysedText("晴れた。さて、京都の寺は３度も焼けたのだ。").wording
    names = [
        wording.name(NEXT, entry).removeprefix("next/") for entry in wording.at_points(NEXT)[0]
    ]
    assert len(names) == len(set(names))
    assert set(names) >= {
        "opens/さて", "opens/さて 、", "topic_end/さて 、", "outline/さて 、 <名詞句> の <名詞句>",
        "uses/も", "uses/<数>", "predicate/焼ける", "ends/た の だ",
    }  # fmt: skip


def test_layout():
    text = AnalysedText("一だ。二だ。\n三だ。\n\n見出し\n四だ。\n林檎\n蜜柑\n五だ。")
    values = {
        name: row.tolist() for name, row in zip(layout.NAMES, text.layout_values, strict=True)
    }
    assert values["inside_paragraph"] == [1, 0, 0, 0, 0, 0, 0]
    assert values["next/heading"] == [0, 0, 1, 0, 0, 0, 0]
    assert np.flatnonzero(values["blank_line"]).tolist() == [2]
    assert not AnalysedText("一だ。二だ。三だ。\n").layout_values.any()


def test_a_long_text_is_read_in_stretches_that_line_up():
    subjects = ["猫は魚と肉を好む。", "電車は駅と橋を通る。", "雲が雨と雪を運ぶ。"]
    dips = measured("".join(subjects[block % 3] * 10 for block in range(130)), "dip/words/2")
    assert sorted(np.argsort(-dips)[:129]) == list(range(9, 1299, 10))


def test_any_text_has_finite_values():
    rng = random.Random(0)
    pieces = [*"猫はが、。。「」\n1a ", "http://a.com ", "走る", "The cat. ", "😀", "\0", "\ud800"]
    for _ in range(200):
        text = AnalysedText("".join(rng.choices(pieces, k=rng.randrange(30))))
        assert text.plain_values.shape[1] == text.n_points and np.isfinite(text.plain_values).all()
