import random
import re
import textwrap

import pytest

from language.reading import read_sentences
from language.transcripts import find_labels
from language.words import unwrap

SPOKEN = [
    "今日は、新しい図書館の計画についてお話しします。",
    "図書館は来年の春に駅の北側で開館する予定です。",
    "蔵書は今の二倍に増えて、子ども向けの部屋もできます。",
    "市は開館の時間を夜の九時まで延ばすことも検討しています。",
    "工事の費用は国の補助金でまかないます。",
    "詳しい日程は来月の説明会でお知らせします。",
]
BARE = [re.sub("[。、]", "", sentence) for sentence in SPOKEN]


def read(text):
    return [
        (text[sentence.start : sentence.stop], sentence.speaker, sentence.time)
        for sentence in read_sentences(text)
    ]


def said(text):
    return ["".join(word.surface for word in sentence.words) for sentence in read_sentences(text)]


def in_lines(text, width):
    return "\n".join(textwrap.wrap(text, width))


@pytest.mark.parametrize(
    "text",
    [
        "".join(BARE),
        " ".join(BARE),
        "\n".join(BARE),
        *(in_lines("".join(BARE), width) for width in (13, 16, 20, 27)),
        "\n".join(in_lines(sentence, 15) for sentence in BARE),
        "\r\n\r\n".join(in_lines(sentence, 15).replace("\n", "\r\n\r\n") for sentence in BARE),
    ],
)
def test_sentences_are_found_without_full_stops(text):
    assert ["".join(sentence.split()) for sentence, *_ in read(text)] == BARE
    assert said(text) == [sentence + "。" for sentence in BARE]


def test_plain_style_ends_are_told_from_verbs_that_describe_a_noun():
    sentences = [
        "政府は昨年導入した制度を見直すと発表した",
        "見直しの対象となる企業は全国で約三千社に上っている",
        "野党は国会で詳しい説明を求める方針だ",
    ]
    assert [sentence for sentence, *_ in read("".join(sentences))] == sentences


def test_a_pause_after_a_noun_or_a_particle_does_not_end_a_spoken_sentence():
    sentences = [
        "知事は\n先月の記者会見\n新聞への寄稿で財政の見通しを語っています",
        "私たちが議会で撤回を求めたところ\n何と驚くべきことに\n知事はこれを拒みました",
        "この計画は\n住民が自発的\n自主的に進めたものではありません",
    ]
    assert [sentence for sentence, *_ in read("\n".join(sentences))] == sentences


def test_english_without_stops_gets_points_and_keeps_its_words_apart():
    text = in_lines("the council met on monday and it voted to close the old bridge " * 12, 40)
    sentences = read_sentences(text)
    assert len(sentences) > 3 and max(len(sentence.words) for sentence in sentences) <= 41
    words = [word.surface for sentence in sentences for word in sentence.words[:-1]]
    assert words == text.split()


def test_captions_with_stops_run_on_to_their_stops():
    lines = re.findall(r".+?(?:[はをにで](?![ぁ-ん])|。)", "".join(SPOKEN))
    sentences = read_sentences(text := "\n".join(lines))
    assert [unwrap(text[start:stop]) for start, stop, *_ in sentences] == SPOKEN
    assert not any(sentence.n_line_breaks for sentence in sentences)


def test_a_list_of_headlines_stays_a_list():
    lines = [
        "東京で記録的な大雨",
        "日銀が金利を据え置き",
        "新型ロケット打ち上げ成功",
        "首相が訪米へ",
    ]
    assert [sentence for sentence, *_ in read("\n".join(lines))] == lines


@pytest.mark.parametrize("separator", ["\n", ""])
@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("○山田議員　", "○知事（佐藤花子君）　", ("山田議員", "知事（佐藤花子君）")),
        ("Q: ", "A: ", ("Q", "A")),
        ("Ｑ．", "Ａ．", ("Ｑ", "Ａ")),
        ("記者：", "市長：", ("記者", "市長")),
        ("【司会】", "【田中】", ("司会", "田中")),
        ("Speaker 1: ", "Speaker 2: ", ("Speaker 1", "Speaker 2")),
    ],
)
def test_a_label_stays_with_its_sentence_and_is_no_word(first, second, names, separator):
    parts = [
        first + "橋は直りますか。",
        second + "来年です。",
        "予算もあります。",
        first + "安心です。",
    ]
    text = separator.join(parts)
    assert read(text) == [
        (part, names[who], "") for part, who in zip(parts, (0, 1, 1, 0), strict=True)
    ]
    assert said(text) == ["橋は直りますか。", "来年です。", "予算もあります。", "安心です。"]


@pytest.mark.parametrize(
    ("head", "time"),
    [
        ("[00:0{0}:10] ", "00:0{0}:10"),
        ("0{0}:10 ", "0{0}:10"),
        ("{0}:10\n", "{0}:10"),
        ("\n{0}\n00:0{0}:10,000 --> 00:0{0}:15,500\n", "00:0{0}:10,000"),
        ("\n00:0{0}:10.000 --> 00:0{0}:15.500 align:start\n", "00:0{0}:10.000"),
        ("山田 太郎 {0}:10\n", "{0}:10"),
    ],
)
@pytest.mark.parametrize("sentences", [SPOKEN, BARE])
def test_timestamps_are_no_sentences(head, time, sentences):
    text = "\n".join(head.format(number) + sentence for number, sentence in enumerate(sentences))
    found = read(text)
    assert [when for *_, when in found] == [*map(time.format, range(6))]
    assert all(when in sentence for sentence, _, when in found)
    assert [sentence.replace("、", "") for sentence in said(text)] == [f"{one}。" for one in BARE]


@pytest.mark.parametrize(
    ("head", "has_time"),
    [
        ("{}（{}）：", True),
        ("{} ({}):\n", True),
        ("[{}] {}\r\n", True),
        ("（{}）\n", False),
        ("【{}】\r\n", False),
    ],
)
def test_each_turn_has_the_speaker_and_the_time_of_its_own_head(head, has_time):
    turns = [(("記者", "山田市長")[number % 2], f"10:0{number}:05") for number in range(6)]
    text = "\n".join(head.format(*turn) + line for turn, line in zip(turns, SPOKEN, strict=True))
    assert [found[1:] for found in read(text)] == [(who, when * has_time) for who, when in turns]
    assert said(text) == SPOKEN


@pytest.mark.parametrize("dash", ["――", "──", "—— "])
@pytest.mark.parametrize(("label", "name"), [("", "A"), ("\u3000", "A"), ("山田：", "山田")])
def test_a_dash_opens_an_interviewers_turn_and_the_next_line_answers(dash, label, name):
    lines = ["市長に聞いた。", "橋は直りますか。", "来年です。", "費用は。", "国が出します。"]
    text = "\n".join(map("".join, zip(["", dash, label, dash, label], lines, strict=True)))
    assert [speaker for _, speaker, _ in read(text)] == ["", "Q", name, "Q", name]
    assert said(text) == lines


def test_a_sentence_runs_on_across_timestamps_and_takes_the_time_of_its_start():
    lines = textwrap.wrap("".join(BARE), 20)
    text = "\n".join(f"[00:{10 + number}] {line}" for number, line in enumerate(lines))
    assert said(text) == [sentence + "。" for sentence in BARE]
    starts = [len("".join(BARE[:number])) for number in range(6)]
    assert [when for *_, when in read(text)] == [f"00:{10 + start // 20}" for start in starts]


@pytest.mark.parametrize(
    "text",
    [
        "会議は10:30に始まり、12:00に終わった。",
        "新製品が出た。\n価格：980円\n発売日：未定\n別の色もある。\n価格：1200円\n発売日：来月",
        "持ち物は次の通り。\n○筆記用具\n○昼食\n○雨具",
        "――その夜は雨だった。\n私は家にいた。\n――朝が来た。\n私は外へ出た。",
        "A. Smith met B. Jones. A. Smith left.",
        "詳しくは下記を見てほしい。\nhttps://example.com/a\nhttps://example.com/b",
    ],
)
def test_ordinary_text_has_no_labels(text):
    assert find_labels(text) == []


def test_sentences_stay_in_order_whatever_the_transcript():
    rng = random.Random(0)
    pieces = [
        *"は。、 \n㍿ｶﾞ「」\0\u200b😊",
        "\r\n",
        "○山田議員　",
        "Q:",
        "A:",
        "[0:01]",
        "1:05 ",
        "\n――雨ですか\n",
        "ab",
    ]
    pieces += ["雨が降りました", "と言いますが", "00:00:01,000 --> 00:00:02,000", "http://a.jp/b "]
    for _ in range(1500):
        chosen = rng.sample(pieces, 9)
        text = "".join(rng.choices(chosen, k=rng.randrange(50)))
        sentences = read_sentences(text)
        edges = [0, *(edge for sentence in sentences for edge in sentence[:2]), len(text)]
        assert edges == sorted(edges) and all(start < stop for start, stop, *_ in sentences)
        assert sum(text[start:stop].count("雨") for start, stop, *_ in sentences) == text.count(
            "雨"
        )
