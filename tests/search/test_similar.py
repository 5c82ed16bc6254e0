import math
from collections import Counter

import numpy as np
import pytest

from clustering import CRITERIA
from language.postings import find_words
from language.tokens import tokenize
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.search.similar import Probe, nearest


def test_scores_agree_with_comparing_every_article_in_turn(add, sample_rows):
    add(sample_rows[:60])
    index = add(sample_rows[60:90]).contents.search_index
    documents = [
        find_words(tokenize([f"{row['title']}\n{row['text']}"])) for row in sample_rows[:90]
    ]
    mean_length = np.mean([len(document.key) for document in documents])
    words = find_words(tokenize([sample_rows[120]["text"]]))
    probe = Probe.of(index, words, np.ones(len(words.key), bool))

    def impacts(document):
        half = 2 * (0.1 + 0.9 * len(document.key) / mean_length)
        counts = Counter(np.repeat(document.key, document.emphasis).tolist())
        return np.array([counts[key] / (counts[key] + half) for key in probe.keys.tolist()])

    for among in (None, np.arange(10, 80, 3)):
        rows = [
            row for row in (range(90) if among is None else among) if impacts(documents[row]).any()
        ]
        table = np.array([impacts(documents[row]) for row in rows])
        weights = probe.weights * [1 + math.log(len(rows) / max(n, 1)) for n in (table > 0).sum(0)]
        expected = dict(zip(rows, table @ weights / (impacts(words) @ weights), strict=True))
        found = nearest(index, probe, 90, np.ones(90, bool), among)
        assert dict(found) == pytest.approx(expected, rel=1e-4)
        assert [score for _, score in found] == sorted(dict(found).values(), reverse=True)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_pasted_article_takes_the_route_of_its_stored_self(build, sample_rows, criterion):
    snapshot = build(criterion=criterion, leaf_size=5)
    for row in range(0, 150, 7):
        query = SimilarityQuery(snapshot, sample_rows[row]["title"], sample_rows[row]["text"])
        assert query.leaf == snapshot.tree.leaf_of(row)
        assert query.nearest(1) == [(row, pytest.approx(1, abs=1e-3))]
        near, node = query.nearest_by_descent(8)
        assert node in snapshot.tree.path(query.leaf) and snapshot.tree.size(node) > 8
        assert {version.row for version in near} <= {*snapshot.tree.rows(node)}


def test_a_picked_article_finds_its_rewrite_and_says_what_they_share(build, sample_rows):
    row = next(row for row, article in enumerate(sample_rows) if article["id"] == "weather-11")
    query = SimilarityQuery(build(), sample_rows[row]["title"], sample_rows[row]["text"], row)
    assert query.nearest(1)[0].row == row + 1
    shared = query.shared_keywords(row + 1, 5)
    assert len(shared) == 5
    assert all(
        word in sample_rows[version]["text"] for word in shared for version in (row, row + 1)
    )


def test_texts_that_are_analysed_together_get_their_own_answers(add, sample_rows):
    footer = "\n売れ筋の通販はこちら"
    snapshot = add([row | {"text": row["text"] + footer} for row in sample_rows[:90]])
    texts = [("", "2026\n" + row["text"] + footer) for row in sample_rows[80:100]]
    texts[3:3] = [("", ""), ("", "51"), ("", footer)]
    together = [version.nearest(5) for version in SimilarityQuery.each(snapshot, texts)]
    assert together == [SimilarityQuery(snapshot, *version).nearest(5) for version in texts]
