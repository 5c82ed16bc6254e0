import pytest

from tests.language.counted import terms_of


@pytest.mark.parametrize(
    "text",
    [
        "読売新聞によると、火山が噴火した。",
        "汐見日報（電子版）によれば火山が噴火した。",
        "朝日新聞、毎日新聞及びＮＨＫなどによりますと、火山が噴火した。",
        "火山が噴火し、気象台の15日の発表によると、こうだ。",
        "「ミナトオンライン」の記事によると、火山が噴火した。",
        "火山が噴火した。共同通信が伝えた。",
        "火山が噴火したとアルジャジーラが3日に報じた。",
        "ロイター通信は、火山が噴火したと伝えている。",
        "時事通信の取材に、火山が噴火したと答えた。",
        "日本時間の3日（UTC+9）に火山が噴火した。",
        "火山が噴火した。（ワシントン＝共同）",
    ],
)
def test_a_japanese_credit_is_not_counted(text):
    assert terms_of(text) == [{"火山": 1, "噴火": 1}]


@pytest.mark.parametrize(
    "text",
    [
        "According to Reuters, the volcano erupted.",
        "The volcano erupted, according to a report by the Harbour Courier and Radio Minato.",
        "The volcano erupted, Kyodo News reported.",
        "The New York Times reported that the volcano erupted.",
        "The volcano erupted, she told the Associated Press.",
        "(Reuters) - The volcano erupted.",
    ],
)
def test_an_english_credit_is_not_counted(text):
    assert terms_of(text) == [{"volcano": 1, "erupted": 1}]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("読売新聞によると、読売新聞は購読料を値上げする。", "読売新聞"),
        ("共同通信が記者を処分したと、朝日新聞が伝えた。", "共同通信"),
        ("火災は漏電によるとみられる。", "漏電"),
        ("勝因は投手によるところが大きい。", "投手"),
        ("ザビエルが伝えた宗教だ。", "ザビエル"),
        ("市長の汚職が報じられた。", "汚職"),
        ("大阪で火災、読売新聞によると住宅が全焼。", "火災"),
        ("Reuters will cut jobs, according to Reuters.", "Reuters"),
        ("Toyota reported a loss and told Honda.", "Toyota"),
    ],
)
def test_a_subject_is_counted_even_in_wording_like_a_credit(text, subject):
    assert terms_of(text)[0][subject] == 1
