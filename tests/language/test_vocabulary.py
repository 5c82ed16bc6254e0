import numpy as np
import pytest

from clustering import KeywordTree
from language import batches
from language.counting import count_terms


def test_a_vocabulary_is_a_sequence_of_its_terms():
    vocabulary = count_terms(["台風と子ども。", "台風と地震。", "台風と地震。"]).vocabulary
    assert list(vocabulary) == ["台風", "地震", "子ども"]
    assert (vocabulary[-1], vocabulary[np.uint8(1)], vocabulary[:2]) == (
        "子ども",
        "地震",
        ["台風", "地震"],
    )
    assert [word in vocabulary for word in ("地震", "地", "子供", "", 0)] == [True] + [False] * 4
    assert vocabulary.index("地震") == 1
    for term in (3, -4):
        with pytest.raises(IndexError, match="has 3"):
            vocabulary[term]


def test_no_texts_have_no_terms_and_one_string_is_refused():
    counts, vocabulary, _ = count_terms([])
    assert (counts.shape, list(vocabulary)) == ((0, 0), [])
    with pytest.raises(TypeError, match="in a list"):
        count_terms("台風が来た。")


def test_new_texts_are_counted_in_the_columns_of_an_earlier_vocabulary(sample_rows, monkeypatch):
    footer = "汐見日報の記事と写真の無断転載を禁じます。"
    texts = [f"{row['title']}\n{row['text']}\n{footer}" for row in sample_rows]
    counts, vocabulary, boilerplate = count_terms(texts)
    monkeypatch.setattr(batches, "CHARACTERS_PER_BATCH", 5000)
    again = count_terms(iter(texts), vocabulary)
    assert np.array_equal(again.counts.toarray(), counts.toarray())
    assert boilerplate.nnz and np.array_equal(again.boilerplate.toarray(), boilerplate.toarray())
    model = KeywordTree().fit(counts)
    assert np.array_equal(model.predict(again.counts), model.labels_)

    new = count_terms(["台風と台風とヌヴェゾア", ""], vocabulary).counts
    assert (new.shape, new.sum(), new[0, vocabulary.index("台風")]) == ((2, len(vocabulary)), 2, 2)
    assert count_terms([], vocabulary).counts.shape == (0, len(vocabulary))
