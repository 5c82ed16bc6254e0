from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from language import batches
from language.batches import BatchAnalyser
from language.counting import add_texts, count_terms
from language.spool import ArraySpool
from language.tally import PhraseCollector
from tests.language.counted import terms_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("警察は容疑者を逮捕した。", "警察 容疑者 逮捕"),
        ("気象庁は東京で会見した。", "気象庁 東京 会見"),
        ("日米首脳会談が開かれた。", "日米首脳会談"),
        ("中小企業と半導体と二酸化炭素", "中小企業 半導体 二酸化炭素"),
        ("ソフトバンクとジョニー・デップとAKB48", "ソフトバンク ジョニー・デップ AKB48"),
        ("H5N1とiPhone4SとGL04Pは16GB", "H5N1 iPhone4S GL04P"),
        ("振り込め詐欺に取り組む警察", "振り込め詐欺 警察"),
        ("首相　辞任", "首相 辞任"),
        ("田中さんらは具体的なことを学ぶため、今日も来た。", "田中"),
        ("2024年1月5日、三十人が15メートル、16GB、百万円。", ""),
        ("詳細はhttps://news.example.com/a?b=1やdesk@example.jp、ｗｗｗ．example．org。", ""),
        ("首相\0が辞任した。\v後任は\ud83d", "首相 辞任 後任"),
        ("The police didn't find 3 suspects in New York.", "police suspects New_York"),
        ("WHO and the US, who told us", "WHO US"),
        ("AppleがWi-Fiの特許を得た。", "Apple Wi-Fi 特許"),
        ("", ""),
    ],
)
def test_terms_are_words_that_an_editor_would_say(text, terms):
    assert set(terms_of(text, opinions=False)[0]) == {
        term.replace("_", " ") for term in terms.split()
    }


@pytest.mark.parametrize(
    ("usual", "variant"),
    [
        ("デジタル庁", "ﾃﾞｼﾞﾀﾙ庁"),
        ("デジタル庁", "テ\u3099シ\u3099タル庁"),
        ("葛飾区", "葛\U000e0100飾区"),
        ("コンピューター", "コンピュータ"),
        ("バイオリン", "ヴァイオリン"),
        ("子ども", "子供"),
        ("引っ越し業者", "引越し業者"),
        ("売り上げ", "売上"),
        ("NHK", "ＮＨＫ"),
        ("temple", "Temples"),
        ("city", "cities"),
    ],
)
def test_variants_merge_under_the_usual_spelling(usual, variant):
    assert terms_of(f"{variant}がある。", f"{usual}と{usual}がある。") == [{usual: 1}, {usual: 2}]


# The tagger reads the first コスパ as コ and スパ, and the second as one unknown word.
CUT_IN_TWO_WAYS = "コスパも良いと思います。", "コスパ悪いです。"


@pytest.mark.parametrize("opinions", [False, True])
def test_a_word_is_one_term_however_the_tagger_cuts_it(opinions):
    texts = [*CUT_IN_TWO_WAYS, "\n".join(CUT_IN_TWO_WAYS)]
    counts, vocabulary, _ = count_terms(texts, opinions=opinions)
    assert len(vocabulary.keys) > len(vocabulary) == len(set(vocabulary))
    assert counts.toarray()[:, vocabulary.find("コスパ")].tolist() == [1, 1, 2]
    assert (count_terms(texts, vocabulary).counts != counts).nnz == 0


def test_the_counts_of_a_words_two_cuts_add_up_beyond_a_byte():
    counts, vocabulary, _ = count_terms(["\n".join(CUT_IN_TWO_WAYS * 200)], opinions=False)
    assert len(vocabulary.keys) > len(vocabulary)
    assert counts[0, vocabulary.find("コスパ")] == 400


def test_a_later_batch_that_cuts_a_word_otherwise_adds_no_term():
    first, later = CUT_IN_TWO_WAYS
    terms = count_terms([first], opinions=False)
    with BatchAnalyser([later]) as analyser, closing(ArraySpool()) as spool:
        collector = PhraseCollector(spool)
        for batch in analyser.batches(terms.vocabulary.rules):
            collector.add(batch)
        counts, vocabulary, _ = add_texts(terms, collector.tally(terms.vocabulary))
    assert list(vocabulary) == ["コスパ"]
    assert counts.toarray().tolist() == [[1], [1]]


def test_names_that_sound_alike_stay_apart():
    assert terms_of("伊藤さんと伊東さん") == [{"伊藤": 1, "伊東": 1}]


def test_a_word_that_also_stands_alone_is_counted_inside_compounds():
    assert terms_of("田中容疑者が来た。", "佐藤容疑者が来た。") == [
        {"田中容疑者": 1, "容疑者": 1},
        {"佐藤容疑者": 1, "容疑者": 1},
    ]


def test_a_run_of_words_that_hardly_ever_stands_alone_is_no_term():
    periods = [f"{period}時代後期の寺。" for period in ("江戸", "平安", "鎌倉")] * 10
    assert "時代後期" not in terms_of("その時代後期の寺。", *periods)[0]
    assert "時代後期" in terms_of("その時代後期の寺。", *periods[:6])[0]


def test_a_large_corpus_drops_terms_of_one_article(sample_rows):
    counts = count_terms(row["text"] for row in sample_rows).counts
    assert (counts > 0).sum(axis=0).min() == 2


def test_mentions_are_exactly_what_was_counted(sample_rows):
    texts = [
        f"{row['title']}\n{row['text']}\n関連記事は汐見日報の電子版へ。" for row in sample_rows
    ]
    counts, vocabulary, _ = count_terms(texts)
    for text, row in zip(texts, counts.toarray(), strict=True):
        mentioned = Counter(mention.term for mention in vocabulary.mentions(text))
        assert mentioned == {term: row[term] for term in np.flatnonzero(row)}


def test_mentions_point_into_the_original_text():
    text = "㍿…\u200b😀のﾃﾞｼﾞﾀﾙ庁は https://example.com/ で葛\U000e0100飾区を"
    vocabulary = count_terms(["デジタル庁と葛飾区"]).vocabulary
    assert [text[start:stop] for start, stop, _ in vocabulary.mentions(text)] == [
        "ﾃﾞｼﾞﾀﾙ庁",
        "葛\U000e0100飾区",
    ]


def test_workers_and_batch_sizes_do_not_change_the_counts(sample_rows, monkeypatch):
    texts = [row["text"] for row in sample_rows]
    alone = count_terms(texts)
    monkeypatch.setattr(batches, "CHARACTERS_PER_BATCH", 2000)
    shared = count_terms(texts)
    assert (alone.counts != shared.counts).nnz == 0
    assert np.array_equal(alone.vocabulary.keys, shared.vocabulary.keys)


def test_a_line_that_would_crash_mecab():
    assert terms_of("東京で" + "x" * 2_500_000 + "、大阪で")[0].keys() >= {"東京", "大阪"}


@pytest.mark.parametrize(
    "pair", ["cache caches", "virus viruses", "house houses", "church churches"]
)
def test_a_noun_and_its_plural_are_one_term(pair):
    assert len(count_terms(pair.split()).vocabulary) == 1
