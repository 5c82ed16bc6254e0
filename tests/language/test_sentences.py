import random

import pytest

from language.reading import read_sentences
from language.sentences import MAX_QUOTE_LENGTH, split_sentences
from language.words import unwrap


def sentences(text):
    return [text[start:stop] for start, stop, _ in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        "雨だ。|傘がない！|どうしよう？|走ろう",
        "彼は「行く。必ず行く。」と言った。|そして来た。",
        "「行く。必ず。」|彼は立った。",
        "「行くか。」|「行こう。」|ところが雨だ。",
        "「東京」「大阪」などを回った。",
        "「彼は『嫌だ。帰る。』と言った。」とある。|本当か。",
        "会議（非公開。二時間）が開かれた。|結論は出た。",
        "値は（注。)変わる。|次だ。",
        "そうだ。|（これは余談だ。）|話を戻す。",
        "閉じない「引用がある。|次の文だ。|「これは閉じる。」と言う。",
        "本当か！と思った。|違った。",
        "気温は3.5度だった。|湿度は６０．２％だ。",
        "本稿では，手法を示す．|精度は0.57である．|２０２４年に終えた．",
        "本稿では,手法を示す.|次に実験する.",
        "１．はじめに述べる。|終わり。",
        "Yahoo!ニュースを https://example.com/a?b=1.c で読む。|すごい!|次だ。",
        "消えた。|……それきりだ。……",
        "紅葉が見頃だ▼|京都の寺は混む▲|対象は▼電気▼ガスだ。",
        "He left on Jan. 5.| He met her.",
        "半角ﾃﾞｽ｡|次ﾃﾞｽ｡",
        "Mr. J. Smith paid $1.5 m in the U.S. on Friday.| He left.| Why?| No. 5 knows.",
        '"Go now. Run!" he said.| She said, "No. Never."| Then she ran.',
        "賛成は五二．四％だった。|反対を上回った。",
        "船が速かった😊|景色も良かった(^^)|また乗ります。",
        "寝坊した（笑）|次は気をつける♪|楽しかった。(笑)|また行く。",
        "寝坊した（笑）と彼は書いた。|今日の☀は強い。|走った（約5キロ）後に休んだ。",
        "番組「なぜ？」放送開始が決まった。|「本当？」|彼は驚いた。",
        "「いつ？」「どこで？」と聞いた。|「なぜ？」から始まる。",
        '"Why now?" Tom asked.| "Is it over?"| Nobody knew.',
        "Shares of Alder Inc. (ALD) fell at 3 p.m. Friday.| Adm. Reed spoke on Pier Ave. Monday.",
        "She moved to the U.K.| Her sister joined the U.S. Navy.| He sold Birch & Co.| It failed.",
        "At 9 a.m. Dr. Lane came.| She stayed until about 4 p.m.| Dr. Hill did not.",
        "Take plan B.| The rest is in Fig. 3 and vol. 2.| He left.| 12 others stayed.",
        "1) Open the gate| 2) Feed the goats.| 3) Go home",
        "It was . . . I think, late.| So we left . . . .| Nobody came.",
        "Write to jo.Park@example.com.| She replies.",
        "the vote was close .| few had expected it .",
        'It is 12" wide.| It fits, e.g. here.| It\'s 5" tall.',
    ],
)
def test_examples(expected):
    assert sentences(expected.replace("|", "")) == [part.strip() for part in expected.split("|")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_end_sentences_and_are_counted(line_end):
    text = "\n見出し\n　一だ。二だ。 \n　\n三だ。\n＊＊＊\n四だ。\n".replace("\n", line_end)
    assert [sentence[:2] for sentence in sentences(text)] == [
        "見出",
        "一だ",
        "二だ",
        "三だ",
        "四だ",
    ]
    assert [span.n_line_breaks for span in split_sentences(text)][1:] == [1, 0, 2, 2]


def test_a_text_wrapped_to_a_width_reads_like_one_that_is_not():
    paragraph = (
        "朝の駅は静かで、ホームには誰もいなかった。やがて始発の列車が音もなく入ってきた。" * 3
    )
    wrapped = "\n".join(paragraph[at : at + 32] for at in range(0, len(paragraph), 32))
    text = f"{wrapped}\n\n{wrapped}"
    assert [*map(unwrap, sentences(text))] == sentences(paragraph * 2)
    assert [span.n_line_breaks for span in split_sentences(text)] == [0] * 6 + [2] + [0] * 5


@pytest.mark.parametrize("width", [12, 15, 22, 30, 40])
def test_wrapped_news_with_short_paragraphs_and_a_list(width):
    paragraphs = [
        "　政府は１２日、補助金を来年３月末まで延長する方針を固めた。家計の負担が続くためだ。",
        "　補助金は２０２２年１月に始まった。予算の総額は６兆円を超え、なお増える見通しだ。",
        "　柱は次の通り。",
        "▼補助を再開",
        "▼給付",
        "　野党は反発している。幹部は「場当たり的だ」と批判し、国会での論戦は激しくなりそうだ。",
    ]
    lines = [text[at : at + width] for text in paragraphs for at in range(0, len(text), width)]
    assert [*map(unwrap, sentences("\n".join(lines)))] == sentences("\n".join(paragraphs))


def test_a_list_of_headlines_is_not_taken_for_wrapped_prose():
    lines = [
        f"{place}で記録的な大雨となり交通機関に大きな乱れ" for place in ("東京", "大阪", "京都")
    ]
    assert sentences("\n".join(lines)) == lines


def test_a_passage_in_quotes_is_split():
    assert len(sentences("「" + "長い話だ。" * MAX_QUOTE_LENGTH + "」")) == MAX_QUOTE_LENGTH


def test_sentences_cover_all_but_white_space_whatever_the_text():
    rng = random.Random(0)
    pieces = [*'あ語A b1。．.！?「」（)『』"…　 \n\r\t𠮷\0\u200b', "\r\n", "と", "Mr.", "ｶﾞ"]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randrange(40)))
        spans = split_sentences(text)
        edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
        assert edges == sorted(edges) and all(start < stop for start, stop, _ in spans)
        between = "".join(
            text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)
        )
        assert not between.replace("\u200b", "").strip()
        starts = {sentence.start for sentence in read_sentences(text)}
        assert starts >= {span.start for span in spans if not span.n_line_breaks}


def test_words_have_lemmas_that_their_spellings_share():
    first, second = read_sentences("併し、子どもが走った。しかし子供は走らない。")
    lemmas = [[word.lemma for word in sentence.words] for sentence in (first, second)]
    assert {"しかし", "子供", "走る"} <= set(lemmas[0]) & set(lemmas[1])
    assert [word.surface for word in first.words if word.is_noun] == ["子ども"]


def test_english_content_words_are_nouns_in_the_singular():
    (sentence,) = read_sentences("The temples were near Kyoto.")
    assert [word.lemma for word in sentence.words if word.is_noun] == ["temple", "kyoto"]
