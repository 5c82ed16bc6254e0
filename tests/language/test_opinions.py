import random
from collections import Counter

import numpy as np
import pytest

from language import batches
from language.counting import count_terms
from language.phrases import find_opinions
from language.tokens import tokenize
from tests.language.counted import terms_of

ANSWERS = [
    "料金が高い。",
    "料金が安い。",
    "お部屋も狭くて、よく眠れませんでした。",
    "朝食は美味しくなかったです。",
    "The room wasn't clean.",
    "ﾍﾞｯﾄﾞが硬かった。また泊まりたい。",
]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("料金が高すぎます", "料金 高い 料金が高い"),
        ("朝食が高い", "朝食 高い 朝食が高い"),
        ("品質が高い", "品質 品質が高い"),
        ("コスパの高いホテル", "コスパ ホテル コスパが高い"),
        ("高いレベルでした", "レベル レベルが高い"),
        ("満足度は高くない", "満足度 満足度が高くない"),
        ("料金は安かったです", "料金 安かった 料金が安かった"),
        ("良かった", "良かった"),
        ("良くなかった", "良くなかった"),
        ("あまり良くありませんでした", "良くない"),
        ("説明が良くなかった", "説明 良くなかった 説明が良くなかった"),
        ("説明はあまり良くありません", "説明 良くない 説明が良くない"),
        ("対応もよくはない", "対応 よくない 対応がよくない"),
        ("説明がよくわからない", "説明 わからない 説明がわからない"),
        ("料金が高いわけではない", "料金 高くない 料金が高くない"),
        ("良いとは言えない", "良くない"),
        ("安いとは言い難い", "安くない"),
        ("料金が高いとは感じない", "料金 高くない 料金が高くない"),
        ("料金が高いと感じる", "料金 高い 料金が高い"),
        ("段差を感じない", "段差 段差を感じない"),
        ("良くも悪くもない", "良くない 悪くない"),
        ("サービスが良くなった", "サービス 良い サービスが良い"),
        ("料金が安くならない", "料金 安くない 料金が安くない"),
        ("使わざるを得ない", "使う"),
        ("高くないことはない", "高い"),
        ("対応がイマイチだった", "対応 イマイチ 対応がイマイチ"),
        ("いいとは思いません", "よくない"),
        ("高くないですか", "高い"),
        ("高いかもしれない", "高い"),
        ("狭い部屋でした", "部屋 狭い 部屋が狭い"),
        ("駅からとても近い", "駅 近い 駅から近い"),
        ("部屋は綺麗じゃなかった", "部屋 綺麗ではない 部屋が綺麗ではない"),
        ("便利でした", "便利"),
        ("便利ではありません", "便利ではない"),
        ("スタッフの方が不親切", "スタッフ 不親切 スタッフが不親切"),
        ("満足できませんでした", "満足できない"),
        ("よく眠れませんでした", "眠れない"),
        ("音が聞こえてこない", "音 聞こえない 音が聞こえない"),
        ("誰も来なかった", "来ない"),
        ("掃除が行き届いていません", "掃除 行き届いていない 掃除が行き届いていない"),
        ("二度と泊まりたくない", "泊まりたくない"),
        ("また利用させていただきたいです", "利用したい"),
        ("料金を安くしてほしいです", "料金 安くしてほしい 料金を安くしてほしい"),
        ("使いにくかった", "使いにくかった"),
        ("駐車場がなかった", "駐車場 駐車場がない"),
        ("駐車場ありません", "駐車場 駐車場がない"),
        ("駐車場あります。広いです", "駐車場 駐車場がある 広い"),
        ("もったいない", "もったいない"),
        ("Wi-Fiが遅い", "Wi-Fi 遅い Wi-Fiが遅い"),
        ("特にありません", "特になし"),
        ("もう少し安ければ", ""),
        ("そうしようと思いますが、ないです", ""),
        ("It was good", "good"),
        ("Not good at all", "not_good"),
        ("The room wasn’t very clean", "room not_clean room_was_not_clean"),
        ("The room was clean", "room clean room_was_clean"),
        ("I didn't like the small room", "not_like room small small_room"),
        ("I don't think the room was clean", "room not_clean room_was_not_clean"),
        ("I wouldn't say it's cheap", "not_cheap"),
        ("Neither good nor bad", "not_good not_bad"),
        ("Neither parking nor breakfast", "parking breakfast"),
        ("No parking", "parking no_parking"),
    ],
)
def test_an_answers_terms_read_as_names(text, terms):
    assert terms_of(text) == [{term.replace("_", " "): 1 for term in terms.split()}]


def test_inflections_and_spellings_of_an_opinion_are_one_term():
    answers = ["部屋が綺麗", "部屋は綺麗でした", "お部屋もきれいで", "きれいな部屋"]
    assert terms_of(*answers, "部屋が綺麗")[:4] == [{"部屋": 1, "綺麗": 1, "部屋が綺麗": 1}] * 4


def test_an_adjective_is_one_term_in_any_tense_and_is_shown_in_the_commonest():
    assert terms_of("美味しかった", "美味しかったです", "美味しい") == [{"美味しかった": 1}] * 3
    assert terms_of("広かった", "広いです", "広くて") == [{"広い": 1}] * 3


def test_what_many_people_write_is_not_boilerplate(sample_rows):
    answers = [f"{row['title'][:8]}は良かった。料金が高い。" for row in sample_rows[:40]]
    assert all(terms["料金が高い"] == 1 for terms in terms_of(*answers))


@pytest.mark.parametrize("form", ["{title}", "{title}\n{text}", "{title}\n{text:.150}"])
def test_news_has_no_opinions_even_after_a_few_answers(sample_rows, form):
    texts = ANSWERS[:2] * 2 + [form.format(**row) for row in sample_rows]
    vocabulary = count_terms(texts).vocabulary
    assert not vocabulary.rules.counts_opinions
    assert "料金" in vocabulary and "料金が高い" not in vocabulary


def test_answers_that_differ_only_in_a_verb_differ():
    raised, lowered = terms_of("料金が上がった", "料金は下がりました")
    assert (raised.keys() ^ lowered.keys()) == {"上がる", "下がる", "料金が上がる", "料金は下がる"}


def test_a_long_answer_among_short_ones_has_its_opinions_counted(sample_rows):
    long_answer = sample_rows[0]["text"] * 3 + "料金は高かった。"
    assert terms_of(*ANSWERS * 10, long_answer)[-1]["料金が高い"] == 1


def test_highlights_and_new_texts_follow_the_vocabularys_rules():
    counts, vocabulary, _ = count_terms(ANSWERS)
    for text, row in zip(ANSWERS, counts.toarray(), strict=True):
        mentioned = Counter(mention.term for mention in vocabulary.mentions(text))
        assert mentioned == {term: row[term] for term in np.flatnonzero(row)}
    assert np.array_equal(count_terms(ANSWERS, vocabulary).counts.toarray(), counts.toarray())
    text = "㍿のﾍﾞｯﾄﾞは硬くて、"
    shown = {vocabulary[term]: text[start:stop] for start, stop, term in vocabulary.mentions(text)}
    assert shown == {"ベッド": "ﾍﾞｯﾄﾞ", "ベッドが硬かった": "ﾍﾞｯﾄﾞは硬く", "硬かった": "硬く"}
    assert vocabulary[vocabulary.find("おいしくなかった")] == "美味しくなかった"


def test_workers_count_opinions_too(monkeypatch):
    alone = terms_of(*ANSWERS * 5)
    monkeypatch.setattr(batches, "CHARACTERS_PER_BATCH", 50)
    assert terms_of(*ANSWERS * 5) == alone


def test_any_jumble_of_words_gives_opinions_that_lie_inside_their_text():
    pieces = (
        "お 部屋 が は の に 狭 い く ない ませ ん て いる たい ほしい する 綺麗 な です 来 よく 3"
    )
    pieces = [*pieces.split(), " ", "\n", "not ", "n't ", "was ", "good ", "room", "・", "特に"]
    rng = random.Random(0)
    tokens = tokenize(["".join(rng.choices(pieces, k=rng.randrange(9))) for _ in range(3000)])
    opinions = find_opinions(tokens)
    assert len(opinions) > 500
    for start, stop, spelling, *_ in opinions:
        assert start < stop and not {"\0", "\n"} & {*tokens.text[start:stop]}
        assert spelling not in ("", "ない", "する", "ある")
