import csv
import gzip
import json
import random

import pandas
import pytest

from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, ReadOptions, Receipt, preview_files, read_articles
from tests.making import as_csv, as_parquet, as_pdf, as_tar, as_xls, as_xlsx, as_zip

HEADER = ["ID", "見出し", "日付", "本文"]
ROWS = [
    ["007", "港に新しい灯台", "2025-03-09", '灯台が完成した。\n市長は"海の目印"と呼び, 祝った。'],
    ["008", "NA", "2025-03-10", "　図書館が夜も開く; 職員を増やす。"],
]
EXPECTED = [Article(id_, title, text, date, {}) for id_, title, date, text in ROWS]


CLEAN = as_csv([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSONL = "\n".join(map(json.dumps, OBJECTS))


SAME_ARTICLES = {
    "clean.csv": CLEAN,
    "bom.CSV": CLEAN.encode("utf-8-sig"),
    "excel.csv": CLEAN.encode("cp932"),
    "unix.csv": CLEAN.encode("euc_jp"),
    "mail.csv": CLEAN.encode("iso2022_jp"),
    "unicode-text.txt": as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "semicolons.csv": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "quoted.csv": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "title.csv": as_csv([["記事一覧", "", "", ""], [], HEADER, ROWS[0], [""] * 4, ROWS[1]]),
    "margins.csv": as_csv([["", *row, ""] for row in [HEADER, *ROWS]]),
    "english.csv": as_csv([[" Ｉｄ", "HEADLINE", "Published At ", "body"], *ROWS]),
    "spaced.csv": as_csv([HEADER, *ROWS], delimiter="|").replace("|", ", "),
    "joined.csv": as_csv([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "lines.jsonl": f"\ufeff{JSONL}\r\n\r\n",
    "array.json": json.dumps(OBJECTS, indent=2),
    "windows.csv": CLEAN.replace("\r\n", "\n").replace("\n", "\r\n"),
    "remarks.csv": as_csv([["記事ＩＤ", "見出し（主）", "掲載年月日", "本文 (全文)"], *ROWS]),
    "copied.csv": "\ufeff" + "\ufeff".join(as_csv([HEADER, row]) for row in ROWS) + "\x1a",
    "labelled.csv": as_csv([["件名", "春の記事", "作成日", "2025/4/1"], HEADER, *ROWS]),
    **{
        f"{orient}.json": pandas.DataFrame(OBJECTS).to_json(orient=orient)
        for orient in ("columns", "split")
    },
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
    "book.xlsx": as_xlsx({"記事": [["記事一覧"], [], HEADER, ROWS[0], [], ROWS[1]]}),
    "book.XLS": as_xls([HEADER, *ROWS]),
    "frame.parquet": as_parquet(OBJECTS),
    "nested.tar.gz": as_tar({"./a.zip": as_zip({"b.csv.gz": gzip.compress(CLEAN.encode())})}),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "mac.zip": as_zip({"a/b.csv": CLEAN, "__MACOSX/a/._b.csv": b"\0\5", ".DS_Store": b"\0"}),
}


@pytest.mark.parametrize("name", SAME_ARTICLES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name):
    assert read(name, SAME_ARTICLES[name]) == EXPECTED


def test_a_text_file_is_one_article_kept_whole(read):
    assert read("朝刊.txt", "一行目\r\n\t二行目\n") == [
        Article("朝刊.txt", "", "一行目\n\t二行目\n", None, {})
    ]


def test_a_folder_is_read_in_order_and_other_files_are_named(tmp_path, receipt):
    for name in ("b/2.txt", "a.txt", "photo.jpg", ".git/x.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Some news.")
    articles = read_articles([("folder", tmp_path)], ReadOptions(), receipt)
    assert [article.id for article in articles] == ["a.txt", "b/2.txt"]
    assert [note.details["file"] for note in receipt.skipped_files] == ["photo.jpg"]


def test_other_columns_and_unclear_dates_are_kept(read, receipt):
    rows = [
        {"id": 1, "text": "a", "date": "01/02/2024", "tags": ["x"]},
        {"id": 2, "text": "b", "date": "2024-02-01 18:30"},
    ]
    first, second = read("a.jsonl", "\n".join(map(json.dumps, rows)))
    assert first == Article("1", "", "a", None, {"tags": ["x"], "date_as_written": "01/02/2024"})
    assert (second.date, second.fields) == ("2024-02-01", {"date_as_written": "2024-02-01 18:30"})
    assert [note.key for note in receipt.notes] == ["ambiguous_date"]


def test_rows_without_ids_get_distinct_lasting_ones(read):
    content = "text\n同じ文だ。\n同じ文だ。\n別の文だ。\n"
    ids = [article.id for article in read("a.csv", content)]
    assert len(set(ids)) == 3
    assert ids == [article.id for article in read("renamed.csv", content)]


def test_an_unnamed_text_column_is_guessed_aloud_or_chosen(read, receipt):
    content = "面,あらまし\n社会,港に新しい灯台が完成した。\n"
    assert read("a.csv", content)[0].text == "港に新しい灯台が完成した。"
    assert "あらまし" in receipt.notes[0].text()
    chosen = read("a.csv", content, text="面", title="あらまし")[0]
    assert (chosen.text, chosen.title) == ("社会", "港に新しい灯台が完成した。")


def test_a_table_without_a_header_keeps_its_first_row(read):
    articles = read("a.csv", "1,灯台が完成した。\n2,図書館が開いた。\n")
    assert [article.text for article in articles] == ["灯台が完成した。", "図書館が開いた。"]


def test_bad_rows_are_skipped_by_line_and_the_rest_read(read, receipt):
    assert len(read("a.jsonl", '{"text": "a"}\n{"text": \n7\n{"text": " "}\n{"text": "b"}')) == 2
    assert len(read("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n3,e\n')) == 2
    assert [message.text().partition(":")[0] for message in receipt.skipped_rows] == [
        *(f"a.jsonl, line {line}" for line in (2, 3, 4)),
        "a.csv, row 3",
    ]


def test_a_table_s_rows_are_numbered_as_excel_shows_them(read, receipt):
    read("a.csv", 'sep=;\nid;text\n1;"朝だ。\n\n晴れた。"\n\n2;\n')
    assert [message.text()[:13] for message in receipt.remarks()] == ["a.csv, row 4:"]


def test_a_stray_quote_is_text_and_a_broken_cell_costs_only_its_row(read, receipt):
    content = (
        'id,text\n1,"会見した。\n2,火災だ。\n3,"新監督だ。"\n4,"「"朝"」の\n続きだ。"\n5,"夜"だ。'
    )
    assert [article.text for article in read("a.csv", content)] == [
        '"会見した。',
        "火災だ。",
        "新監督だ。",
        '"夜"だ。',
    ]
    assert [message.text()[:14] for message in receipt.notes] == [
        "a.csv, row 2: ",
        "a.csv, row 7: ",
    ]
    assert [message.key for message in receipt.skipped_rows] == [
        "broken_quote",
        "rest_of_broken_row",
    ]


def test_every_skipped_row_is_listed_and_notes_are_not_endless(read, receipt):
    read("a.csv", "id,text,date\n" + "1,,\n2,朝だ。,未定\n" * 300)
    assert (len(receipt.skipped_rows), len(receipt.notes)) == (300, 20)
    assert "not listed: 280" in receipt.remarks()[20].text()


def test_a_bad_member_is_named_and_the_others_are_read(read, receipt):
    members = {
        "a.pdf": as_pdf(None),
        "b.xlsx": b"PK",
        "c.txt": "",
        "link.txt": None,
        "../d.txt": "朝だ。",
    }
    assert [article.id for article in read("a.tar.gz", as_tar(members))] == ["../d.txt"]
    assert [message.key for message in receipt.skipped_files] == [
        "scanned_pdf",
        "damaged_file",
        "empty_file",
        "not_a_file",
    ]


def test_a_choice_among_columns_or_orders_is_told_or_taken(read, receipt):
    content = "本文,内容,更新\n朝だ。,要旨,2025/3/9\n"
    assert read("a.csv", content)[0].date == "2025-03-09"
    assert read("a.csv", "text,date\nMorning.,03/09/25")[0].date is None
    assert [message.key for message in receipt.notes] == [
        "several_text_columns",
        "guessed_date_column",
        "ambiguous_date",
    ]
    assert read("a.csv", "text,date\nMorning.,03/09/25", date_order="mdy")[0].date == "2025-03-09"


def test_what_only_looks_like_the_text_is_not_taken_for_it(read):
    assert read("a.csv", "記事,なかみ\n社会,港に新しい灯台が完成した。")[0].fields == {
        "記事": "社会"
    }
    related = {"title": "灯台", "body": ["朝だ。", "夜だ。"], "related": [{"title": "関連"}]}
    assert read("a.json", json.dumps(related))[0].text == "朝だ。\n夜だ。"
    post = {"title": {"rendered": "A &amp; B"}, "content": {"rendered": "<p>朝だ。</p>"}}
    assert [(article.title, article.text) for article in read("a.json", json.dumps([post]))] == [
        ("A & B", "朝だ。")
    ]
    assert len(read("a.csv", "1,2024/1/1,灯台が完成\n2,2024/1/2,図書館が開館")) == 2


def test_a_named_encoding_passes_over_a_bad_byte(read, receipt):
    content = CLEAN.encode().replace("図".encode(), "図".encode()[:2])
    with pytest.raises(UserError, match="--encoding"):
        read("a.csv", content)
    assert read("a.csv", content, encoding="utf-8")[0] == EXPECTED[0]
    assert [message.text()[:14] for message in receipt.notes] == ["a.csv, row 3: "]
    text = "避難所①を㈱汐見建設が整備することになった。"
    assert read("a.txt", text.encode("euc_jis_2004"))[0].text == text


def test_half_a_character_is_replaced_aloud(read, receipt):
    assert read("a.jsonl", r'{"text": "a\u0000b\ud83d"}')[0].text == "a\0b\ufffd"
    assert receipt.notes[0].key == "broken_character"


BAD_FILES = {
    "empty.csv": ("", "is empty"),
    "header.csv": ("id,text\n", "holds no article"),
    "quote.csv": ('id,text\n1,"a,b\n', "row 2: skipped, as a cell opens with a quotation mark"),
    "scan.pdf": (as_pdf(None, None), "scanned PDF"),
    "locked.pdf": (as_pdf(["朝だ。"], encrypt="word"), "password"),
    "old.doc": (b"x", "Word (.docx)"),
    "cut.tar.gz": (as_tar({"a.txt": "a"})[:-4], "damaged"),
    "lzma.zip": (as_zip({"a.txt": "a"}, 14), "Deflate"),
    "two.csv": ("甲,乙\n長い文章がある,長い文章もある\n", 'Choose one of "甲", "乙"'),
    "words.jsonl": ("hello", "line 1: not valid JSON"),
    "photo.csv": (random.Random(0).randbytes(3000), "not text"),
    "zeros.txt": (bytes(100), "not text"),
    "book.xlsx": (b"PK", "save it again"),
    "cut.zip": (as_zip({"a.txt": "a"})[:30], "damaged"),
    "cut.jsonl.gz": (gzip.compress(JSONL.encode())[:-20], "damaged"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(read, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UserError) as raised:
        read(name, content)
    assert name in str(raised.value)
    assert cause in str(raised.value)
    assert name in raised.value.message.text("ja")


def test_corrections_that_do_not_fit_are_refused(read):
    with pytest.raises(UserError, match='no column "body"'):
        read("a.csv", CLEAN, text="body")
    with pytest.raises(UserError, match="not text in the encoding utf-8"):
        read("a.csv", CLEAN.encode("cp932"), encoding="utf-8")


def test_a_preview_groups_files_by_their_columns(tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(as_zip({"1.csv": CLEAN, "2.csv": CLEAN, "3.txt": "本文だ。"}))
    table, text = preview_files([("a.zip", path)], ReadOptions(), Receipt())
    assert (table.files, table.n_rows, text.n_rows) == (["1.csv", "2.csv"], 4, 1)
    assert table.guess == {"id": "ID", "title": "見出し", "date": "日付", "text": "本文"}
