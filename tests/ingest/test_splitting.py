"""Files that hold many articles. All the texts and layouts here are model-written."""

# A layout is easiest to read on one line.
# ruff: noqa: E501

import json

import docx
import pytest

from nanameyomi.ingest import ReadOptions, preview_files
from tests.making import saved

JAPANESE = [
    ("港に新しい灯台", "2025-03-09", "汐見港に新しい灯台が完成した。\n市長は海の目印になると祝った。"),
    ("速報：峠の道が開通", "2025-03-10", "雪で閉じていた峠の道が開通した。\n最初の車は朝に通った。\n（山田）"),
    ("朝市", "2025-04-02", "駅前の朝市が五年ぶりに戻った。\n◇\n野菜は昼までに売り切れた。"),
    ("「図書館を夜まで」", "2025-04-21", "町の図書館は開館時間を延ばす。\n自習室の席も増やす。"),
]  # fmt: skip
ENGLISH = [
    ("Harbour gets a new lighthouse", "2025-03-09", "The light was lit on Sunday.\nBoats came to see."),
    ("Roads: the pass is open again", "2025-03-10", "Ploughs cleared the pass.\nA bus went first."),
    ("Briefs", "2025-04-02", "The market is back after five years.\nIt sold out by noon."),
    ("Will the library stay open?", "2025-04-21", "The council votes next week.\nReaders hope so."),
]  # fmt: skip
MONTHS = {3: "March", 4: "April"}
PAPERS = ["The Alder Bay Evening Courier", "Valley Post"]

# Each has a cover, the form of one record, and what follows the last.
JAPANESE_FORMS = {
    "headline above date.txt": ("", "{title}\n{y}/{m:02}/{d:02} 汐見新聞 朝刊 {n}ページ\n{text}\n", ""),
    "date above headline.txt": ("", "{y}年{m}月{d}日\n{title}\n\n{text}\n\n", ""),
    "date below text.txt": ("", "{title}\n{text}\n（{y}年{m}月{d}日 汐見新聞）\n\n", ""),
    "brackets.txt": ("検索結果\n\n", "【見出し】{title}\n【日付】{y}年{m}月{d}日\n【本文】\n{text}\n\n", ""),
    "labels.txt": ("", "見出し：{title}\n掲載日：{y}.{m}.{d}\n本文：{text}\n==========\n", ""),
    "spaced labels.txt": ("", "題\u3000\u3000名：{title}\n日\u3000\u3000付：{y}.{m}.{d}\n本\u3000\u3000文：{text}\n\n", ""),
    "numbered.txt": ("記事一覧\n", "No.{n}\n{title}\n{y}.{m:02}.{d:02} 東京朝刊 （全{d}字）\n{text}\n", ""),
    "ruled.txt": ("", "----------\n{title}\n{y}-{m:02}-{d:02}\n{text}\n", ""),
    "beside the date.txt": ("", "■{title}（{y}/{m}/{d} 汐見新聞）\n{text}\n\n", ""),
    "pasted cells.txt": ("", "{n}\t{y}.{m}.{d}\t{title}\t東京朝刊\t{d}頁\n{text}\n", ""),
    "compact.txt": ("", "{y}{m:02}{d:02}\n{n}. {title}\n{text}\n\n", ""),
    "terms.html": ("<dl>", "<dt>{y}年{m}月{d}日<dd><b>{title}</b><br>{broken}", "</dl>"),
    "posts.html": ("", "<article><h2><a href=/{n}>{title}</a></h2><time datetime={y}-{m}-{d}>{d}日</time>{html}</article>", ""),
    "boxes.html": (
        "<h1>記事検索</h1><p>4件</p><div>",
        "<div class=hit><h2>{title}</h2><div class=info>{y}/{m}/{d} 汐見新聞</div>{html}"
        "<a href=#top>先頭へ</a></div>",
        "</div><div>このサービスの記事を無断で転載することを禁じます。</div>",
    ),
    "flat.html": ("", "<b>{title}</b><br>{y}年{m}月{d}日 朝刊<br>{broken}<hr>", ""),
    "rows.html": (
        "<table><tr><th>日付<th>見出し<th>本文",
        "<tr><td>{y}-{m}-{d}<td>{title}<td>{broken}",
        "</table>",
    ),
    "cards.html": (
        "",
        "<table><tr><th>見出し<td>{title}<tr><th>発行日<td>{y}年{m}月{d}日<tr><td colspan=2>{broken}"
        "</table>",
        "",
    ),
}  # fmt: skip
ENGLISH_FORMS = {
    "counted.txt": (
        "Download request\nTerms: harbour\n\n",
        "{n} of 4 DOCUMENTS\n\n{paper}\n\n{month} {d}, {y}\n\n{title}\n\nLENGTH: {d} words\n\n{text}"
        "\n\nLOAD-DATE: May 1, 2025\n\nCopyright 2025 {paper}\nAll Rights Reserved\n\n",
        "",
    ),
    "closed.txt": (
        "",
        "{title}\n{paper}\n{month} {d}, {y}\nLength: {d} words\nBody\n{text}\nEnd of Document\n",
        "",
    ),
    "coded.txt": (
        "",
        "News\n{title}\n{d}0 words\n{d} {month} {y}\n{paper}\nEnglish\n(c) 2025 {paper}\n{text}\n"
        "Document ALD000{n}x{d}\n\n",
        "",
    ),
    "full text.txt": (
        "",
        "__________\nDocument {n} of 4\n\n{title}\n\nAuthor: A. Reed\n\nFull text: {text}\n\n"
        "Subject: Towns\n\nTitle: {title}\n\nPublication date: {month} {d}, {y}\n\n",
        "",
    ),
    "field codes.txt": (
        "",
        "SE\tNews\nHD\t{title}\nWC\t{d} words\nPD\t{d} {month} {y}\nSN\t{paper}\n\nLP\n{first}\n\n"
        "TD\n{rest}\n\nNS\tgcat : General\nAN\tDocument ALD000{n}\n\n",
        "",
    ),
    "blog.txt": (
        "",
        "AUTHOR: desk\nTITLE: {title}\nDATE: {m:02}/{d:02}/{y} 09:00:00\n-----\nBODY:\n<p>{first}</p>\n"
        "-----\nEXTENDED BODY:\n{rest}\n-----\nEXCERPT:\n\n-----\nCOMMENT:\nAUTHOR: reader\n"
        "DATE: 05/01/2025 10:00:00\nThank you for this report.\n-----\n--------\n",
        "",
    ),
}  # fmt: skip


def download(form, articles):
    cover, record, end = form
    records = []
    for n, (title, day, text) in enumerate(articles, 1):
        y, m, d = map(int, day.split("-"))
        first, _, rest = text.partition("\n")
        records.append(
            record.format(
                **{"n": n, "y": y, "m": m, "d": d, "month": MONTHS[m], "paper": PAPERS[n % 2]},
                **{"title": title, "text": text, "first": first, "rest": rest},
                broken=text.replace("\n", "<br>"),
                html="".join(f"<p>{line}</p>" for line in text.split("\n")),
            )
        )
    return cover + "".join(records) + end


def parts(articles):
    return [(article.title, article.date, article.text) for article in articles]


def keys(receipt):
    return [note.key for note in receipt.notes]


@pytest.mark.parametrize("name", JAPANESE_FORMS | ENGLISH_FORMS)
def test_a_download_gives_each_article_with_its_headline_date_and_text(read, receipt, name):
    articles = JAPANESE if name in JAPANESE_FORMS else ENGLISH
    written = download((JAPANESE_FORMS | ENGLISH_FORMS)[name], articles)
    assert parts(read(name, written)) == articles
    assert "split" in keys(receipt)


@pytest.mark.parametrize("name", ["counted.txt", "closed.txt", "coded.txt", "full text.txt"])
def test_two_articles_are_enough(read, name):
    assert parts(read(name, download(ENGLISH_FORMS[name], ENGLISH[:2]))) == ENGLISH[:2]


@pytest.mark.parametrize(
    "record",
    ["{n} of 4 DOCUMENTS\n{title}\n{text}\n", "タイトル：{title}\n{text}\n", "{title}\n{text}\n=====\n", "<h1>{title}</h1>{text}\n"],
)  # fmt: skip
def test_articles_with_no_dates(read, record):
    written = download(("", record, ""), JAPANESE).removesuffix("=====\n")
    assert parts(read("a.txt", written)) == [(title, None, text) for title, _, text in JAPANESE]


def test_a_blog_export_of_one_entry_has_the_month_first(read):
    assert parts(read("a.txt", download(ENGLISH_FORMS["blog.txt"], ENGLISH[:1]))) == ENGLISH[:1]


def test_day_and_month_are_read_in_the_only_order_that_fits_every_record(read):
    form = "", "{title}\n{d:02}.{m:02}.{y}\n{text}\n\n", ""
    assert parts(read("a.txt", download(form, ENGLISH))) == ENGLISH


def test_a_word_file_is_cut_as_its_text_is(read):
    document = docx.Document()
    first, *lines = download(ENGLISH_FORMS["closed.txt"], ENGLISH).split("\n")
    document.add_heading(first, 1)
    for line in lines:
        document.add_paragraph(line)
    assert parts(read("a.docx", saved(document.save))) == ENGLISH


def test_other_lines_become_columns_that_can_be_given_a_role(read):
    written = download(ENGLISH_FORMS["counted.txt"], ENGLISH)
    first, *_ = read("a.txt", written, source="line -1")
    assert first.fields == {"source": PAPERS[1], "LENGTH": "9 words", "LOAD-DATE": "May 1, 2025"}
    assert read("a.txt", written, date="LOAD-DATE")[0].date == "2025-05-01"


def test_a_date_elsewhere_than_in_the_form_begins_no_article(read):
    cover, record, _ = JAPANESE_FORMS["boxes.html"]
    form = cover, record, "</div><div><p>検索した日</p><p>2025/05/01</p></div>"
    assert parts(read("a.html", download(form, JAPANESE))) == JAPANESE


def test_lines_that_a_margin_broke_are_joined(read):
    paragraph = "The ferry sailed again on Tuesday after a long winter of\nrepairs, and the pupils "
    paragraph += "of the island filled the first\nboat, which left the pier a few minutes before "
    paragraph += "seven in\nthe morning."
    articles = [(title, day, f"{paragraph}\n\n{paragraph}") for title, day, _ in ENGLISH]
    texts = {one.text for one in read("a.txt", download(ENGLISH_FORMS["counted.txt"], articles))}
    assert texts == {"\n".join([paragraph.replace("\n", " ")] * 2)}


def test_heading_tags_part_articles_at_the_level_that_holds_the_text(read):
    written = "".join(
        f"<H1>{day}</H1>\n<h2>{title}</h2>\n{text}\n" for title, day, text in JAPANESE
    )
    assert parts(read("a.txt", written.encode("cp932"))) == JAPANESE
    assert [one.title for one in read("a.txt", written, split_at="<h1>")][1] == "2025-03-10"


BODY = "港の工事について、市は住民への説明を続けている。完成は来年の春になる見込みで、費用は当初より増えた。"
ONE_ARTICLE = {
    "interview.txt": "市長に聞く\n2025年3月9日\n" + f"記者：{BODY}\n市長：{BODY}\n" * 4,
    "subheadings.txt": f"{BODY}\n" + "".join(f"■論点{n}\n{BODY}\n" for n in range(4)),
    "timeline.txt": f"{BODY * 3}\n" + "".join(f"2025年3月{n}日\n経過{n}\n{BODY}\n" for n in (1, 2, 3)),
    "notice.txt": f"2025年3月9日\n汐見市\n{BODY}\n日時：2025年4月1日\n場所：市役所\n{BODY}\n",
    "events.txt": "催し\n" + "".join(f"{BODY}\n日時：2025年4月{n}日\n場所：{n}階\n" for n in (1, 5)),
    "links.txt": f"港\n{BODY * 3}\n" + "".join(f"2025年3月{n}日\n続報{n}\n{BODY}\n" for n in (1, 2)),
    "diary.txt": "経緯\n" + "".join(f"2025年3月{n}日 市議会\n{BODY}\n" for n in (1, 2)),
    "chapters.md": "# 港の話\n" + "".join(f"## 第{n}章\n{BODY}\n" for n in range(4)),
}  # fmt: skip


@pytest.mark.parametrize("name", ONE_ARTICLE)
def test_an_article_with_sections_stays_whole(read, name):
    (article,) = read(name, ONE_ARTICLE[name])
    assert article.text.count(BODY) == ONE_ARTICLE[name].count(BODY)


def test_parts_that_may_be_articles_are_told_of_and_can_be_chosen(read, receipt, tmp_path):
    written = "".join(f"■{title}\n{BODY}\n" for title, _, _ in JAPANESE)
    assert len(read("a.txt", written)) == 1
    assert [(note.key, note.details["mark"]) for note in receipt.notes] == [("not_split", "■")]
    (preview,) = preview_files([("a.txt", tmp_path / "upload")], ReadOptions(), receipt)
    assert preview.split_choices[0]["■"] == 4
    expected = [(title, None, BODY) for title, _, _ in JAPANESE]
    assert parts(read("a.txt", written, split_at="■")) == expected


def test_the_user_can_keep_a_file_whole_or_cut_it_by_lines(read, receipt):
    written = download(JAPANESE_FORMS["date above headline.txt"], JAPANESE)
    assert [one.text for one in read("a.txt", written, split_at="")] == [written]
    assert [one.text for one in read("a.txt", "朝\n昼\n\n夜", split_at="<line>")] == [*"朝昼夜"]
    assert [one.text for one in read("a.txt", "朝\n昼\n\n夜", split_at="<blank>")] == [
        "朝\n昼",
        "夜",
    ]
    assert len(read("a.txt", written, split_at="第1回")) == 4
    assert "no_such_mark" in keys(receipt)


MEETINGS = [
    {"id": f"m{n}", "date": day, "talks": [{"who": who, "said": who + BODY} for who in "甲乙"]}
    for n, day in enumerate(["2025-03-09", "2025-03-10"])
]
MINUTES = {
    "a.json": json.dumps({"count": 2, "result": {"meetings": MEETINGS}}, indent=1),
    "a.jsonl": "\n".join(map(json.dumps, MEETINGS)),
    "a.xml": "<data>{}</data>".format(
        "".join(
            f"<meeting id='{meeting['id']}'><date>{meeting['date']}</date>"
            + "".join(f"<talks><who>{who}</who><said>{who}{BODY}</said></talks>" for who in "甲乙")
            + "</meeting>"
            for meeting in MEETINGS
        )
    ),
}


@pytest.mark.parametrize("name", MINUTES)
def test_nested_records_take_their_parents_values(read, receipt, name):
    articles = read(name, MINUTES[name])
    assert [(one.date, one.text, one.fields["parent id"]) for one in articles] == [
        (meeting["date"], who + BODY, meeting["id"]) for meeting in MEETINGS for who in "甲乙"
    ]
    assert "split_nested" in keys(receipt)


def test_nested_records_can_be_joined_into_their_parents(read):
    articles = read("a.jsonl", MINUTES["a.jsonl"], split_at="")
    assert [(one.id, one.text) for one in articles] == [
        (name, f"甲{BODY}\n乙{BODY}") for name in ("m0", "m1")
    ]


@pytest.mark.parametrize("element", ["<speech who='a'>{}</speech>", "<article>{}</article>"])
def test_repeated_elements_that_are_only_text(read, element):
    written = f"<all>{element.format('朝だ。')}{element.format(BODY)}</all>"
    assert [one.text for one in read("a.xml", written)] == ["朝だ。", BODY]


def test_comments_and_paragraphs_are_not_articles(read):
    commented = {"text": "朝だ。", "comments": [{"text": BODY}, {"text": BODY}]}
    assert [one.text for one in read("a.json", json.dumps([commented]))] == ["朝だ。"]
    in_pieces = {"title": "港", "paragraphs": [{"text": BODY}, {"text": "朝だ。"}]}
    assert parts(read("a.json", json.dumps([in_pieces]))) == [("港", None, f"{BODY}\n朝だ。")]


STORIES = [{"title": title, "body": text} for title, _, text in JAPANESE]
FILED = {
    "by desk": {"社会": STORIES[:1], "経済": STORIES[1:], "comments": [{"body": "よい。"}]},
    "wrapped": {"data": {"社会": {"items": STORIES[:2]}, "経済": {"items": STORIES[2:]}}},
    "by id": {"count": 4, "data": {f"k{n}": story for n, story in enumerate(STORIES)}},
    "in each row": [{"朝刊": STORIES[n : n + 1], "夕刊": STORIES[n + 1 : n + 2]} for n in (0, 2)],
    "in sections": {"paper": "汐見", "sections": [{"articles": STORIES[:2]}, {"articles": STORIES[2:]}]},
    "wrapped headlines": [story | {"title": {"kicker": None, "main": story["title"]}} for story in STORIES],
}  # fmt: skip


@pytest.mark.parametrize("name", FILED)
def test_articles_filed_under_several_keys_are_all_read(read, name):
    expected = [(title, None, text) for title, _, text in JAPANESE]
    assert parts(read("a.json", json.dumps(FILED[name]))) == expected


def test_keys_that_are_days_date_their_articles(read):
    by_day = {day: [{"title": title, "body": text}] for title, day, text in JAPANESE}
    assert parts(read("a.json", json.dumps(by_day))) == JAPANESE


def test_two_articles_that_name_their_newspaper_beside_the_date(read):
    written = download(JAPANESE_FORMS["headline above date.txt"], JAPANESE[:2])
    assert parts(read("a.txt", written)) == JAPANESE[:2]


def test_a_word_file_with_several_headlines_is_told_of_and_can_be_cut(read, receipt):
    document = docx.Document()
    for title, _, _ in JAPANESE:
        document.add_heading(title, 1)
        document.add_paragraph(BODY)
    assert len(read("a.docx", written := saved(document.save))) == 1
    assert [(note.key, note.details["mark"]) for note in receipt.notes] == [("not_split", "<h1>")]
    expected = [(title, None, BODY) for title, _, _ in JAPANESE]
    assert parts(read("a.docx", written, split_at="<h1>")) == expected


def test_an_unlike_list_of_texts_is_told_of(read, receipt):
    thread = {"posts": STORIES, "replies": [{"body": "よい知らせだと思う。"}] * 3}
    assert len(read("a.jsonl", f"{json.dumps(thread)}\n" * 2)) == 8
    assert [note.details["mark"] for note in receipt.notes if note.key == "other_list"] == [
        "replies"
    ]


def test_the_named_pieces_of_one_article_are_not_articles(read):
    pieces = {"title": "港", "lead": [{"text": "朝だ。"}], "paragraphs": [{"text": BODY}] * 2}
    assert [one.title for one in read("a.json", json.dumps([pieces]))] == ["港"]


@pytest.mark.parametrize(
    "odd",
    [
        ("港の催し", "2025-03-10", f"{BODY}\n▽開催\u30002025年7月1日\n{BODY}"),
        ("人事（2025年4月1日）", "2025-03-10", BODY),
        ("「みなと娘。」が来島", "2025-03-10", BODY),
    ],
)
def test_a_date_or_full_stop_in_an_odd_place_moves_no_cut(read, odd):
    form = "", "{title}\n{y}/{m:02}/{d:02} 汐見新聞 朝刊 {n}ページ\n{text}\n\n", ""
    articles = [JAPANESE[0], odd, *JAPANESE[2:]]
    assert parts(read("a.txt", download(form, articles))) == articles


def test_a_page_of_entries_that_declares_itself_one_article_is_told_of(read, receipt):
    written = download(JAPANESE_FORMS["posts.html"], JAPANESE)
    assert len(read("a.html", '<meta property="og:type" content="article">' + written)) == 1
    assert keys(receipt) == ["not_split"]
