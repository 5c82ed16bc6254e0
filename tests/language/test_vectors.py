import numpy as np
import pytest

from language.counting import count_terms
from language.vectors import term_vectors


def vectors_of(*words):
    vocabulary = count_terms([f"{word}。" for word in words]).vocabulary
    return term_vectors(vocabulary)[np.array([vocabulary.find(word) for word in words])]


@pytest.mark.parametrize(
    "words",
    [("地震", "津波", "野球"), ("子ども", "幼児", "株価"), ("Earthquakes", "flood", "tennis")],
)
def test_related_words_lie_close(words):
    vectors = vectors_of(*words)
    word, related, unrelated = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert word @ related > 0.3 > word @ unrelated


def test_a_name_counts_for_less_than_a_common_noun_and_an_unknown_word_for_nothing():
    lengths = np.linalg.norm(vectors_of("地震", "大阪", "ヌポゾギャメ"), axis=1)
    assert lengths == pytest.approx([1, 0.5, 0], abs=0.02)


def test_a_vocabulary_without_terms_has_no_vectors():
    assert len(term_vectors(count_terms(["。"]).vocabulary)) == 0


def test_a_word_of_one_headline_is_a_term_but_not_a_word_of_one_article(sample_rows):
    headlines = [row["title"] for row in sample_rows]
    assert "灯台" in count_terms([*headlines, "灯台を改修"]).vocabulary
    assert (
        "灯台" not in count_terms([*(row["text"] for row in sample_rows), "灯台を改修"]).vocabulary
    )
