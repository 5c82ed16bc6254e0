import pytest

from nanameyomi.search.parallel import TranslationMemory, align, sentences_of, shared_spans


@pytest.mark.parametrize(
    ("text", "translation", "pairs"),
    [
        (
            "雨だ。寒い。",
            "It rains. It is cold.",
            [("雨だ。", "It rains."), ("寒い。", "It is cold.")],
        ),
        ("雨だ。寒い。", "Cold rain.", [("雨だ。寒い。", "Cold rain.")]),
        ("雨だ。\r\n\r\n寒い。\r\n", "Rain.\nCold.", [("雨だ。", "Rain."), ("寒い。", "Cold.")]),
        ("雨だ。\n寒い。", "Cold rain.", None),
    ],
)
def test_alignment_goes_as_far_as_the_two_agree(text, translation, pairs):
    assert align(text, translation) == pairs


def test_a_reworded_sentence_finds_its_translation_from_either_language(build):
    memory = build().contents.translations
    corpus_rows = [
        article for article in build().articles(range(150)) if article.field("translation")
    ]
    for article in corpus_rows[::4]:
        pair = align(article.text, article.field("translation"))[0]
        for side, sentence in enumerate(pair):
            (best,) = memory.closest(sentence[len(sentence) // 4 :], 1)
            assert (best.pair, best.is_reversed) == (pair, side == 1)
    assert (
        memory.closest("ΩΩΩ", 3)
        == TranslationMemory([]).closest(sentences_of("雨だ。")[0], 3)
        == []
    )


def test_shared_wording_is_found_in_any_order_and_endings_are_not():
    for text, other, expected in [
        ("容疑で警察が逮捕した。", "逮捕したのは警察だった。", ["警察", "逮捕", "捕し"]),
        ("The man was held by police.", "Police held the policeman.", ["held", "police"]),
    ]:
        assert [text[start:stop] for start, stop in shared_spans(text, other)] == expected
