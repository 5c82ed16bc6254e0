import pytest

from language.normalize import fold
from nanameyomi import Corpus


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("市⻑は⻄口で住⺠と⻘空集会", "市長は西口で住民と青空集会"),
        ("神⼾の⿊い⾞と⻯⻲⻭⻨⻩⻫⻤", "神戸の黒い車と竜亀歯麦黄斉鬼"),
        ("エレべーターとカーぺット", "エレベーターとカーペット"),
        ("ｴﾚへ\u3099ｰﾀｰ", "エレベーター"),
        ("首相はべトナムのぺージを見た", "首相はベトナムのページを見た"),
        ("コンぺに出る", "コンペに出る"),
        ("ドクターへリとへリコプター", "ドクターヘリとヘリコプター"),
        ("バウムクーへンとへッドとへルメット", "バウムクーヘンとヘッドとヘルメット"),
    ],
)
def test_a_lookalike_is_read_as_what_was_meant(typed, meant):
    assert fold(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        "アメリカへミサイルを送る", "サイトへリンクする", "ホテルへアクセス", "パリへ行く",
        "へー、そうだ", "食べログ", "去年と比べサイズが", "ほっぺパン",
        "テレビべったり", "コーヒーを飲むべきだ",
    ],
)  # fmt: skip
def test_a_particle_or_an_ending_stays_hiragana(text):
    assert fold(text) == text


def test_terms_and_search_find_them_and_the_text_stays_as_typed(add):
    typed = "市⻑は⻄口のエレべーターに乗った。"
    snapshot = add([{"id": "a", "text": typed}, {"id": "b", "text": "梨の収穫が始まった。"}])
    assert snapshot.articles([0])[0].text == typed
    for word in ("市長", "西口", "エレベーター"):
        assert word in snapshot.terms.vocabulary
        assert Corpus.open("news").search(word)["id"].tolist() == ["a"]
