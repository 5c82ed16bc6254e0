"""What desks are sent: wire copy, mail, subtitles and loose tables. All of it is model-written."""

# A layout is easiest to read on one line.
# ruff: noqa: E501

from email.message import EmailMessage

import pytest

from nanameyomi.errors import UserError
from nanameyomi.ingest import ReadOptions, preview_files

FIRST, SECOND = "汐見港に新しい灯台が完成した。", "市長は海の目印になると祝った。"
NITF = f"""<nitf><head><title>灯台</title><docdata><date.issue norm="20250309T003000+0900"/>
    </docdata></head><body><body.head><hedline><hl1>港に灯台</hl1></hedline></body.head>
    <body.content><p>{FIRST}</p><p>{SECOND}</p></body.content></body></nitf>"""
WIRE = {
    "NewsML 1": f"""<?xml version="1.0" encoding="Shift_JIS"?><!DOCTYPE NewsML SYSTEM "x.dtd">
        <NewsML><NewsItem><NewsManagement><FirstCreated>20250309T003000+0900</FirstCreated>
        </NewsManagement><NewsComponent><NewsLines><HeadLine>港に灯台</HeadLine></NewsLines>
        <ContentItem><DataContent>{FIRST}\n{SECOND}</DataContent></ContentItem></NewsComponent>
        </NewsItem></NewsML>""".encode("cp932"),
    "NewsML-G2": f"""<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>
        <newsItem guid="a"><itemMeta><firstCreated>2025-03-09T00:30:00+09:00</firstCreated></itemMeta>
        <contentMeta><headline>港に灯台</headline></contentMeta><contentSet><inlineXML>
        <html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body><p>{FIRST}</p>
        <p>{SECOND}</p></body></html></inlineXML></contentSet></newsItem></itemSet></newsMessage>""",
    "NITF in G2": f"<newsItem><contentSet><inlineXML>{NITF}</inlineXML></contentSet></newsItem>",
    "NITF": NITF,
}


@pytest.mark.parametrize("kind", WIRE)
def test_wire_copy(read, kind):
    (article,) = read("a.xml", WIRE[kind])
    assert (article.title, article.date) == ("港に灯台", "2025-03-09")
    assert article.text == f"{FIRST}\n{SECOND}"


def test_wire_copy_never_reads_another_file(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("別のファイル", encoding="utf-8")
    written = f'<!DOCTYPE nitf [<!ENTITY x SYSTEM "{other.as_uri()}">]>' + NITF.replace(
        "港に", "&x;"
    )
    assert "別の" not in str(read("a.xml", written))


def mail(subject, body, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "広報 <desk@example.org>", subject
    message["Date"] = "Sun, 09 Mar 2025 00:30:00 +0900"
    message.set_content(body, **content)
    return message


@pytest.mark.parametrize("charset", ["iso-2022-jp", "utf-8", "shift_jis"])
def test_mail_is_joined_where_the_mailer_cut_it(read, receipt, charset):
    text, subject = (
        "港に新しい灯台が完成し、市長は海の目印になると祝い、" * 5 + "式を終えた。",
        "港に灯台" * 12,
    )
    cut = "\n".join(text[start : start + 35] for start in range(0, len(text), 35))
    message = mail(subject, f"各位\n\n{cut}\n", charset=charset, cte="base64")
    message.add_attachment(b"%PDF", "application", "pdf", filename="資料.pdf")
    (article,) = read("a.eml", message.as_bytes())
    assert (article.title, article.date, article.text) == (subject, "2025-03-09", f"各位\n{text}")
    assert article.fields["author"] == "広報 <desk@example.org>"
    assert receipt.notes[0].details["names"] == "資料.pdf"


def test_mail_with_characters_that_its_declared_encoding_lacks(read):
    written = (
        "Subject: a\nContent-Type: text/plain; charset=shift_jis\n\n①髙橋さんが港の灯台を訪れた。"
    )
    assert read("a.eml", written.encode("cp932"))[0].text == "①髙橋さんが港の灯台を訪れた。"


def test_a_mailbox(read):
    messages = mail("朝", f"<p>{FIRST}</p>", subtype="html"), mail("昼", "Hello.\n>From the pier.")
    box = b"".join(
        b"From a@b Sun Mar  9 00:30:00 2025\n" + one.as_bytes() + b"\n" for one in messages
    )
    assert [(one.title, one.text) for one in read("a.mbox", box)] == [
        ("朝", FIRST),
        ("昼", "Hello.\nFrom the pier."),
    ]
    with pytest.raises(UserError, match="not a mail message"):
        read("a.eml", FIRST)


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>汐見港に新しい\n灯台が</i>\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}完成した。\n\n"
    f"3\n00:00:03,000 --> 00:00:04,000\n{SECOND}\n",
    "a.vtt": "WEBVTT\n\nNOTE 下書き\n\nopening\n00:01.000 --> 00:02.000 line:0\n"
    "<v 記者><ruby>汐見<rt>しおみ</rt></ruby>港に新しい灯台が\n\nNOTE 確認\n\n"
    "second\n00:02.000 --> 00:03.000\n汐見港に新しい灯台が\n完成<00:02.500><c>した。</c>\n\n"
    f"00:03.000 --> 00:04.000\n{SECOND}\n",
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_their_sentences(read, name):
    (article,) = read(name, SUBTITLES[name].replace("\n", "\r\n"))
    assert article.text == f"{FIRST}\n{SECOND}"


@pytest.mark.parametrize("header", ["見出し,本文\n", "番号;本文\n", ""])
def test_a_text_file_that_is_a_table(read, header):
    rows = "".join(f"A{n}{';' if ';' in header else ','}{FIRST}\n" for n in range(3))
    assert [one.text for one in read("a.txt", header + rows)] == [FIRST] * 3


def test_prose_with_commas_is_no_table(read):
    text = "Story, continued\nThe ferry sailed.\nIt was late, cold, and full.\nAll got home.\n"
    assert [one.text for one in read("a.txt", text)] == [text]


def test_a_first_row_like_the_others_is_an_article(read):
    texts = [FIRST[:-1], SECOND[:-1], "駅前の朝市が五年ぶりに戻った"]
    rows = "".join(f"A{n},{text}\n" for n, text in enumerate(texts))
    assert [one.text for one in read("a.csv", rows)] == texts
    assert [one.text for one in read("a.csv", rows, has_header=True)] == texts[1:]
    asked = "回答者,港の工事についてのご意見\n" + rows
    assert [one.text for one in read("a.csv", asked)] == texts
    assert len(read("a.csv", asked, has_header=False)) == 4


def test_the_translation_column_and_translations_that_do_not_align(read, receipt):
    rows = f'{FIRST},It is done.\n"{FIRST}\n{SECOND}",Done and cheered.\n'
    assert read("a.csv", "本文,英文\n" + rows)[0].field("translation") == "It is done."
    assert [(note.key, note.details["place"].details["number"]) for note in receipt.notes] == [
        ("unaligned_translation", 3)
    ]
    assert read("a.csv", "本文,EN\n" + rows, translation="EN")[0].fields == {
        "translation": "It is done."
    }
    assert read("a.csv", "見出し,英文\n港,It is done.\n")[0].text == "It is done."


def test_the_preview_finds_the_one_late_date_that_needs_an_order(tmp_path, receipt):
    days = ["25/03/2025"] * 1000
    days[997] = "01/02/2025"
    (path := tmp_path / "a").write_text("date,text\n" + "".join(f"{day},Rain.\n" for day in days))
    (preview,) = preview_files([("a.csv", path)], ReadOptions(), receipt)
    assert (preview.unordered, preview.n_rows) == ({"date": "01/02/2025"}, 1000)


def test_one_cut_sentence_in_a_short_mail_is_joined(read):
    text = "港に新しい灯台が完成し、九日の点灯式には漁師や近くの小学生ら約二百人が集まった。"
    around = "各位\nお世話になります。\n広報課です。\n{}\n山田\n内線 12"
    written = mail("港", around.format(f"{text[:33]}\n{text[33:]}"), charset="iso-2022-jp")
    assert read("a.eml", written.as_bytes())[0].text == around.format(text)


def test_mail_keeps_the_text_after_a_picture_and_that_of_a_forwarded_message(read):
    message = mail("港", "転送します。")
    message.add_attachment(b"PNG", "image", "png", disposition="inline")
    message.add_attachment(FIRST, disposition="inline")
    message.add_attachment("添付の文書。", filename="資料.txt")
    message.add_attachment(mail("元の便り", SECOND, charset="iso-2022-jp"))
    assert read("a.eml", message.as_bytes())[0].text == f"転送します。\n{FIRST}\n{SECOND}"


def component(headline, text):
    return f"""<NewsComponent><NewsLines><HeadLine>{headline}</HeadLine></NewsLines><ContentItem>
        <DataContent><p>{headline}</p><p>{text}</p></DataContent></ContentItem></NewsComponent>"""


def test_wire_copy_with_several_stories_or_a_picture_in_one_item(read):
    picture = """<NewsComponent><ContentItem><Encoding Notation="base64">
        <DataContent>/9j/4AAQ</DataContent></Encoding></ContentItem></NewsComponent>"""
    item = """<NewsML><NewsItem><PublicIdentifier>a</PublicIdentifier><DateId>20250309</DateId>
        <NewsComponent>{}</NewsComponent></NewsItem></NewsML>"""
    first, second = component("灯台", FIRST), component("祝辞", SECOND)
    assert [one.text for one in read("a.xml", item.format(first + picture))] == [FIRST]
    articles = read("a.xml", item.format(first + picture + second))
    assert [(one.id, one.title, one.date, one.text) for one in articles] == [
        ("a#1", "灯台", "2025-03-09", FIRST),
        ("a#2", "祝辞", "2025-03-09", SECOND),
    ]


@pytest.mark.parametrize(
    ("cues", "lines"),
    [
        (
            ["<v 記者>完成はいつ", "<v 記者>ですか", "<v 市長>春です。", "<v 課長>春です。"],
            ["完成はいつですか", "春です。", "春です。"],
        ),
        (["記者: 完成はいつ", "市長: 春です。"], ["記者: 完成はいつ", "市長: 春です。"]),
        (["- When\n- In spring."], ["- When", "- In spring."]),
    ],
)
def test_no_sentence_of_subtitles_runs_from_one_speaker_to_the_next(read, cues, lines):
    timed = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert read("a.vtt", "WEBVTT\n\n" + "".join(timed))[0].text.split("\n") == lines
