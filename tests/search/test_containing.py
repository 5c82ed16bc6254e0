"""Every filter and finder agrees with the search on what a text contains."""

import numpy as np
import pytest

from nanameyomi import Corpus
from nanameyomi.analysis.branch_search import find_branches
from nanameyomi.analysis.selection import Scope
from nanameyomi.search.containing import contains

NAMES = ["ＮＨＫニュース", "髙橋一郎", "Łódź", "ﾃﾞｰﾀ放送", "Straße", "A–1", "a.c"]
TYPED = {
    "nhk": [0], "ﾆｭｰｽ": [0], "高橋": [1], "髙橋 一郎": [1], "LODZ": [2], "データ": [3],
    "strasse": [4], "ａ-１": [5], "a.": [6], "スイカ": [],
}  # fmt: skip


@pytest.mark.parametrize(("typed", "expected"), TYPED.items())
def test_width_case_accents_and_old_forms_do_not_matter(typed, expected):
    assert np.flatnonzero(contains(NAMES, typed)).tolist() == expected


def test_each_text_is_judged_by_itself():
    texts = ["台", "風", "", "台\uffff。風", "台\n風", "ｶ", "ﾞ"]
    assert np.flatnonzero(contains(texts, "台 風")).tolist() == [4]
    assert not contains(texts, "ガ").any()
    assert contains(texts, " ").tolist() == [True] * len(texts)
    assert contains([], "台").tolist() == []


def test_the_search_a_column_filter_and_the_headline_finder_agree():
    rows = [{"title": name, "text": "晴れた。", "desk": name} for name in NAMES]
    corpus = Corpus.create("names", rows, progress=False)
    for typed, expected in TYPED.items():
        for scope in (Scope(query=f'"{typed}"'), Scope(where=(("desk", typed),))):
            assert np.flatnonzero(corpus.select(scope).is_selected).tolist() == expected, scope
        assert [*corpus.records.with_words(typed, 10)] == expected, typed


def test_the_branch_finder_agrees_too(sample_rows):
    corpus = Corpus.create("news", sample_rows, progress=False)
    for node, name in enumerate(NAMES[:5], 1):
        corpus.vocabulary.rename(node, name)
    selection = corpus.select()
    for typed in ("ﾆｭｰｽ", "高橋", "LODZ", "データ", "strasse"):
        assert TYPED[typed][0] + 1 in find_branches(selection, typed), typed
    assert [*find_branches(selection, "スイカ割り")] == []


def test_the_branch_finder_folds_the_keywords_of_rules():
    texts = [
        f"{name}は{name}の話をした。{day}日。" for name in ("Straße", "野球") for day in range(20)
    ]
    selection = Corpus.create("two", texts, progress=False).select()
    found = [*find_branches(selection, "STRASSE")]
    assert found and found == [*find_branches(selection, "straße")]
