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
