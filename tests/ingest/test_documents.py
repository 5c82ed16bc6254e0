"""Workbooks, and the files that are one article each. All the texts here are model-written."""

from datetime import datetime, timedelta, timezone

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from nanameyomi.errors import UserError
from nanameyomi.ingest import Article
from tests.making import as_parquet, as_pdf, as_tar, as_xlsx, saved


def test_every_sheet_of_articles_is_read_and_the_others_are_named(read, receipt):
    def finish(book):
        book["下書き"].sheet_state = "hidden"
        book["一月"]["A2"].number_format = "0000"

    header = ["ID", "本文", "掲載日"]
    sheets = {
        "表紙": [["記事一覧"], ["この表は社外秘です。取り扱いに注意してください。"]],
        "一月": [header, [7, "灯台が完成した。", datetime(2025, 1, 9)], [8, None, 45666]],
        "空": [],
        "二月": [[], [None, *header], [None, 12345678901234, True, datetime(2025, 2, 1, 23, 30)]],
        "下書き": [header, [9, "未定稿だ。"]],
    }
    book = as_xlsx(sheets, finish)
    assert [(article.id, article.date) for article in read("a.xlsx", book)] == [
        ("0007", "2025-01-09"),
        ("12345678901234", "2025-02-01"),
    ]
    assert [message.details["file"] for message in receipt.skipped_files] == [
        "a.xlsx [表紙]",
        "a.xlsx [下書き]",
    ]
    assert receipt.skipped_rows[0].text().startswith("a.xlsx [一月], row 3: skipped")
    assert [article.text for article in read("a.xlsx", book, sheet="下書き")] == ["未定稿だ。"]


def test_parquet_keeps_the_local_day_and_whole_numbers(read):
    night = datetime(2025, 3, 9, 0, 30, tzinfo=timezone(timedelta(hours=9)))
    row = {"id": 7.0, "text": "朝だ。", "date": night, "views": float("nan"), "tags": ["港"]}
    fields = {"tags": ["港"], "date_as_written": "2025-03-09T00:30:00+09:00"}
    assert read("a.parquet", as_parquet([row])) == [
        Article("7", "", "朝だ。", "2025-03-09", fields)
    ]


def test_word_gives_what_its_page_shows(read):
    document = docx.Document()
    document.add_heading("港に新しい灯台", 0)
    for xml in (
        "<w:r {}><w:ruby><w:rt><w:r><w:t>とうだい</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>灯台</w:t></w:r></w:rubyBase></w:ruby></w:r>",
        "<w:del {}><w:r><w:delText>は未完だ</w:delText><w:br/></w:r></w:del>",
        "<w:ins {}><w:r><w:t>が完成した。</w:t></w:r></w:ins>",
    ):
        paragraph = document.paragraphs[1] if document.paragraphs[1:] else document.add_paragraph()
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    document.add_table(1, 1).cell(0, 0).text = "高さ\t30メートル"
    (article,) = read("a.docx", saved(document.save))
    assert (article.title, article.text) == ("港に新しい灯台", "灯台が完成した。\n高さ\t30メートル")


def test_a_pdf_is_joined_where_only_the_margin_broke_it(read, receipt):
    text = "港に新しい灯台が完成し、市長は海の目印になると祝った。" * 3 + "見学もできる。"
    lines = ["灯台が完成", *(text[start : start + 20] for start in range(0, len(text), 20))]
    (article,) = read("a.pdf", as_pdf(lines[:3], None, lines[3:]))
    assert article.text == f"灯台が完成\n{text}"
    assert "scanned and gave no text: 2." in receipt.notes[0].text()
    english = [
        "The harbour has a new lighthouse, and the",
        "mayor came to open it on Sunday morning.",
    ]
    assert read("b.pdf", as_pdf(english))[0].text == " ".join(english)


PAGE = """<!doctype html><meta charset="Shift_JIS"><title>港に新しい灯台 | 汐見日報</title>
<meta property="article:published_time" content="2025-03-09T00:00:00+09:00">
<meta property="og:site_name" content="汐見日報"><script>track("x")</script>
<body><header><h1>汐見日報</h1></header><nav><a href="/">ホーム</a></nav>
<article><h1>港に<b>新しい</b>灯台</h1><!-- 広告 -->
<p><ruby>灯台<rp>(</rp><rt>とうだい</rt><rp>)</rp></ruby>が
   完成した。<br>A &lt;b&gt;
   tag.</p><aside>関連記事</aside><p>市長が<a href="x">祝った</a>。</p></article>
<footer>無断転載禁止</footer>"""


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_saved_page_gives_its_article_alone(read, encoding):
    text = "灯台が完成した。\nA <b> tag.\n市長が祝った。"
    expected = Article("a.html", "港に新しい灯台", text, "2025-03-09", {"source": "汐見日報"})
    assert read("a.html", PAGE.encode(encoding)) == [expected]


FEEDS = {
    "a.rss": """<?xml version="1.0" encoding="Shift_JIS"?>
        <rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
        <title>汐見日報</title><item><guid isPermaLink="false">007</guid>
        <title>髙台 &amp; 港</title>
        <pubDate>Sun, 09 Mar 2025 00:00:00 +0900</pubDate><description>完成</description>
        <content:encoded><![CDATA[<p>完成した。</p><p>祝った。</p>]]></content:encoded>
        </item></channel></rss>""".encode("cp932"),
    "a.xml": """<feed xmlns="http://www.w3.org/2005/Atom"><title>汐見日報</title><entry>
        <id>007</id><title>髙台 &amp; 港</title><updated>2025-03-09T00:00:00+09:00</updated>
        <content type="text">完成した。\n祝った。</content></entry></feed>""",
}


@pytest.mark.parametrize("name", FEEDS)
def test_a_feed_gives_its_fullest_text_and_its_local_day(read, receipt, name):
    text, fields = "完成した。\n祝った。", {"source": "汐見日報"}
    assert read(name, FEEDS[name]) == [Article("007", "髙台 & 港", text, "2025-03-09", fields)]
    assert receipt.notes == []


def test_a_feed_never_reads_another_file(read, tmp_path):
    (secret := tmp_path / "secret.xml").write_text(FEEDS["a.xml"], encoding="utf-8")
    with pytest.raises(UserError, match="not an RSS or Atom feed"):
        read("a.xml", str(secret))
    feed = f"""<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>
        <rss version="2.0"><channel><item><title>朝&x;</title></item></channel></rss>"""
    assert "汐見" not in str(read("a.rss", feed))


def test_markdown_gives_its_front_matter_and_heading(read):
    text = "---\nid: 007\nDate: 2025-03-09\ntags: [港, 市政]\n---\n\n# 新しい灯台\n\n**完成**した。"
    expected = Article("007", "新しい灯台", "**完成**した。", "2025-03-09", {"tags": "港, 市政"})
    assert read("a.md", text.replace("\n", "\r\n")) == [expected]


def test_the_layout_of_the_livedoor_corpus(read, receipt):
    address = "http://news.example/article/1/"
    members = {
        "text/README.txt": "説明だ。",
        "text/sea-news/LICENSE.txt": "条件だ。",
        "text/sea-news/sea-news-1.txt": f"{address}\n2012-05-01T00:00:00+0900\n灯台\n完成した。\n",
    }
    fields = {"url": address, "outlet": "sea-news"}
    assert read("a.tar.gz", as_tar(members)) == [
        Article("sea-news-1", "灯台", "完成した。", "2012-05-01", fields)
    ]
    assert [message.key for message in receipt.skipped_files] == ["about_the_set"] * 2


AOZORA = f"""灯台守《とうだいもり》
――ある夜――
汐見太郎

{"-" * 55}
【テキスト中に現れる記号について】

《》：ルビ
{"-" * 55}

［＃３字下げ］一［＃「一」は中見出し］
　一人｜坐《すわ》り、※［＃「目＋匡」、第3水準1-88-81］《まぶた》と※［＃「口＋七」、U+20B9F、3-1］。
※［＃「謎の字」、12-3］［＃「※［＃「謎の字」、12-3］」に傍点］

底本：「架空の本」架空書房
青空文庫作成ファイル：
"""


def test_the_notation_of_aozora_bunko(read):
    (article,) = read("1_ruby.txt", AOZORA.replace("\n", "\r\n").encode("cp932"))
    assert (article.title, article.fields) == ("灯台守 ――ある夜――", {"author": "汐見太郎"})
    assert article.text == "一\n　一人坐り、眶と𠮟。\n〓"
    assert read("news.txt", "映画《灯台》｜公開")[0].text == "映画《灯台》｜公開"


def test_a_wordpress_export_has_its_own_days_and_paragraphs_and_no_trash(read):
    items = "".join(
        f"<item><title>{status}</title><pubDate>Thu, 06 Apr 2023 23:00:00 +0000</pubDate>"
        "<description><![CDATA[朝だ。\n\n昼だ。<div>写真</div>]]></description>"
        f"<wp:post_date>2023-04-07 08:00:00</wp:post_date><wp:status>{status}</wp:status></item>"
        for status in ("publish", "trash")
    )
    root = '<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/">'
    (article,) = read("a.xml", f"{root}<channel>{items}</channel></rss>")
    assert (article.date, article.text) == ("2023-04-07", "朝だ。\n昼だ。\n写真")


def test_a_trackback_does_not_give_a_blog_entry_its_address(read):
    entry = (
        "TITLE: 灯台\nDATE: 04/07/2023 09:30:00 PM\n-----\nBODY:\n灯台が完成した。\n-----\n"
        "PING:\nTITLE: よその記事\nURL: https://example.jp/other\n抜粋です。\n-----\n--------\n"
    )
    (article,) = read("a.txt", entry)
    assert (article.text, [*article.fields]) == ("灯台が完成した。", ["date_as_written"])
