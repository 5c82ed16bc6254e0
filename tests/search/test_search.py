import math
import random
from collections import Counter

import numpy as np
import pytest

from language.normalize import fold
from language.postings import find_words
from language.tokens import tokenize
from nanameyomi.search import ranking
from nanameyomi.search.excerpts import hit_spans
from nanameyomi.search.query import AllOf, Not, Piece, parse
from nanameyomi.search.substrings import simplify


def full_hits(snapshot, query):
    return np.flatnonzero(snapshot.contents.search(query).is_full).tolist()


def signed(text):
    return Piece(text, is_signed=True)


def quoted(text, is_signed=False):
    return Piece(text, is_signed, is_phrase=True, is_exact=True)


@pytest.mark.parametrize(
    ("written", "clauses"),
    [
        (
            '台風 "記録的な 大雨" +被害 -沖縄',
            [Piece("台風"), quoted("記録的な 大雨"), signed("被害"), Not(signed("沖縄"))],
        ),
        (
            "台風　＋被害　ー沖縄　−”那覇 市”",
            [Piece("台風"), signed("被害"), Not(signed("沖縄")), Not(quoted("那覇 市", True))],
        ),
        ("-3度 Wi-Fi C++ - “神”対応", map(Piece, ("-3度", "Wi-Fi", "C++", "-", "“神”対応"))),
        ("台風 -10号 +11号", [Piece("台風"), Not(signed("10号")), signed("11号")]),
        (
            "「金メダル」 –「民主 党」",
            [Piece("金メダル", is_phrase=True), Not(Piece("民主 党", True, is_phrase=True))],
        ),
        ('台風"大雨"、沖縄〝雷〟', [Piece("台風"), quoted("大雨"), Piece("沖縄"), quoted("雷")]),
        ('"" "unclosed', map(Piece, ('""', '"unclosed'))),
    ],
)
def test_signs_count_only_at_the_edges_of_words(written, clauses):
    assert parse(written) == AllOf(tuple(clauses))


def test_a_headline_is_scored_by_bm25_in_both_parts_of_the_index(add, sample_rows):
    add(sample_rows[:100])
    snapshot = add(sample_rows[100:])
    documents = [find_words(tokenize([f"{row['title']}\n{row['text']}"])) for row in sample_rows]
    counts = [
        Counter(np.repeat(document.key, document.emphasis).tolist()) for document in documents
    ]
    mean_length = np.mean([len(document.key) for document in documents])
    for row in (3, 140):
        title = sample_rows[row]["title"]
        words = [find_words(tokenize([piece])) for piece in fold(title).split()]
        kinds = {
            int(key): weight / 10
            for document in words
            for key, weight in zip(document.key, document.weight, strict=True)
        }
        expected = np.zeros(len(counts))
        for key, kind in kinds.items():
            n_with = sum(key in counter for counter in counts)
            idf = 1 + math.log(1 + (len(counts) - n_with + 0.5) / (n_with + 0.5))
            for other, counter in enumerate(counts):
                half = 1.2 * (0.25 + 0.75 * len(documents[other].key) / mean_length)
                expected[other] += kind * idf * counter[key] / (counter[key] + half)
        hits = snapshot.contents.search(title)
        assert hits.scores == pytest.approx(expected, rel=1e-4)
        assert hits.top(1) == [row]


def test_any_quoted_string_is_found_wherever_it_stands(add, sample_rows):
    add(sample_rows[:100])
    snapshot, rng = add(sample_rows[100:]), random.Random(0)
    texts = [
        " ".join(simplify(fold(f"{row['title']}\n{row['text']}")).split()) for row in sample_rows
    ]
    for _ in range(200):
        text = rng.choice(texts)
        if wanted := text[rng.randrange(len(text)) :][: rng.randint(1, 12)].strip():
            having = {row for row, text in enumerate(texts) if wanted in text}
            found = {*full_hits(snapshot, f'"{wanted}"')}
            assert having <= found
            assert {*full_hits(snapshot, f'-"{wanted}"')} == {*range(150)} - found
            hits = snapshot.contents.search(f'"{wanted}"')
            assert all(hit_spans(texts[row], hits) for row in found)


TEXTS = [
    "ｺﾝﾋﾟｭｰﾀｰを子どもに配る。",
    "コンピュータで子供が学ぶ。",
    "髙橋氏がＡＩを語る。",
    "タイで洪水が起きた。",
    "タイトル戦は雨で延期。",
    "Two elections were held in New \r\nYork.",
    "洪水の被害 -速報- 堤防が決壊し住民が避難",
    "Japan's Pokémon café とサーバ。",
    "AP通信のサーバー。",
]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("コンピューター", [0, 1]),
        ("+子供", [0, 1]),
        ('"子供"', [1]),
        ("高橋 ai", [2]),
        ("タイ", [3]),
        ('"タイ"', [3, 4]),
        ("イトル", [4]),
        ("洪水 -タイ", [6]),
        ("+洪水 +雨", []),
        ('ELECTION "new york"', [5]),
        (TEXTS[6], [6]),
        ("+サーバー -AP", [7]),
        ('サーバー -"AP"', []),
        ("+pokemon cafe", [7]),
        ("洪水 コンピューター", []),
        ("堤防の決壊", [6]),
        ("タイ OR 堤防 洪水", [3, 6]),
        ('"高橋" OR "延期"', [2, 4]),
        ("", []),
        ('(.* \\ OR "', []),
    ],
)
def test_variants_signs_and_pasted_headlines(add, query, rows):
    assert full_hits(add([{"text": text} for text in TEXTS]), query) == rows


@pytest.mark.parametrize("max_rows", [0, 1000], ids=["a common word", "a rare word"])
def test_a_loanword_is_found_in_compounds_that_the_tagger_does_not_cut(add, monkeypatch, max_rows):
    monkeypatch.setattr(ranking, "_MAX_ROWS_FOR_PARTIAL", max_rows)
    texts = [
        "スマホを買う。アプリを使う。インドへ行く。",
        "新しいスマホアプリが出た。",
        "ハイスペックスマホの時代。",
        "今週のピックアップスマホ",
        "ヌヴェゾアスマホを買う。",
        "ヌヴェゾアのアプリケーションとヴィゴラスマインド。",
    ]
    snapshot = add([{"text": text} for text in texts])
    found = [
        full_hits(snapshot, query) for query in ("スマホ", "アプリ", "インド", "スマホ アプリ")
    ]
    assert found == [[0, 1, 2, 3, 4], [0, 1], [0], [0, 1]]


def test_accents_and_stroked_letters_never_matter(add):
    add([{"text": "雨が降る。" * 4000}])  # so that the others are in a second shard
    texts = [
        "Die Straße nach Łódź, ein Café.",
        "Lodz has a cafe on the Hauptstrasse.",
        "Søren Kierkegaard, who was a Dane.",
        "The cafeteria of the WHO: https://cafe.invalid/lodz",
    ]
    snapshot = add([{"text": text} for text in texts])
    expected = {
        **dict.fromkeys(["Lodz", "Łódź", "cafe", "café", '"strasse"', '"straße"'], (1, 2)),
        '"nach lodz"': (1,),
        "soren": (3,),
        "+Soren -Łódź": (3,),
        "WHO": (4,),
        "die nach lodz cafe": (1,),
    }
    assert {query: tuple(full_hits(snapshot, query)) for query in expected} == expected
    spans = hit_spans(texts[0], snapshot.contents.search("strasse lodz"))
    assert [texts[0][start:stop] for start, stop in spans] == ["Straße", "Łódź"]


def test_an_article_with_every_word_comes_before_one_that_repeats_one(add):
    texts = ["火山。火山。火山。", "天気の話。" * 40 + "火山と温泉。", *["温泉の宿。"] * 5]
    hits = add([{"text": text} for text in texts]).contents.search("火山 温泉")
    assert (hits.top(2).tolist(), hits.is_full.sum(), hits.is_hit.sum()) == ([1, 0], 1, 7)


def test_highlights_are_in_the_text_as_it_was_given(add):
    text = "㈱ｶﾞｽの ｺﾝﾋﾟｭｰﾀ"
    hits = add([{"text": text}]).contents.search("株 ガス コンピューター")
    assert [text[start:stop] for start, stop in hit_spans(text, hits)] == ["㈱", "ｶﾞｽ", "ｺﾝﾋﾟｭｰﾀ"]
