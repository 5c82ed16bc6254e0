import csv
import gzip
import io
import json
import random
import zipfile

import pytest

from nanameyomi.ingest import EVERY_LAYOUT, Article, Reading, Receipt, preview_files, read_articles
from nanameyomi.messages import Problem

HEADER = ["ID", "見出し", "日付", "本文"]
ROWS = [
    ["007", "港に新しい灯台", "2025-03-09", '灯台が完成した。\n市長は"海の目印"と呼び, 祝った。'],
    ["008", "NA", "2025-03-10", "　図書館が夜も開く; 職員を増やす。"],
]
EXPECTED = [Article(id_, title, text, date, {}) for id_, title, date, text in ROWS]


def as_csv(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


def as_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


CLEAN = as_csv([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSONL = "\n".join(map(json.dumps, OBJECTS))


@pytest.fixture
def receipt():
    return Receipt()


@pytest.fixture
def read(tmp_path, receipt):
    def read(name, content, encoding=None, **columns):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        reading = Reading(encoding, {EVERY_LAYOUT: columns})
        return list(read_articles([(name, path)], reading, receipt))

    return read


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
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "mac.zip": as_zip({"a/b.csv": CLEAN, "__MACOSX/a/._b.csv": b"\0\5", ".DS_Store": b"\0"}),
}


@pytest.mark.parametrize("name", SAME_ARTICLES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name):
    assert read(name, SAME_ARTICLES[name]) == EXPECTED


def test_any_text_survives_a_csv(read):
    rng = random.Random(0)
    texts = ["文" + "".join(rng.choices('あa ,;\t"\n\r\\|=', k=20)) for _ in range(200)]
    articles = read("a.csv", as_csv([["id", "text"], *enumerate(texts)]))
    assert [article.text for article in articles] == texts


def test_a_text_file_is_one_article_kept_whole(read):
    assert read("朝刊.txt", "一行目\r\n\t二行目\n") == [
        Article("朝刊.txt", "", "一行目\r\n\t二行目\n", None, {})
    ]


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_names_in_a_zip_from_windows_or_a_mac(read, encoding):
    name = "社会面/表紙の記事.txt".encode(encoding)
    archive = as_zip({"x" * (len(name) - 4) + ".txt": "本文だ。"}).replace(
        b"x" * (len(name) - 4) + b".txt", name
    )
    assert [article.id for article in read("a.zip", archive)] == ["社会面/表紙の記事.txt"]


def test_a_folder_is_read_in_order_and_other_files_are_named(tmp_path, receipt):
    for name in ("b/2.txt", "a.txt", "photo.jpg", ".git/x.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Some news.")
    articles = read_articles([("folder", tmp_path)], Reading(), receipt)
    assert [article.id for article in articles] == ["a.txt", "b/2.txt"]
    assert [note.details["file"] for note in receipt.notes] == ["photo.jpg"]


def test_other_columns_and_unclear_dates_are_kept(read, receipt):
    rows = [
        {"id": 1, "text": "a", "date": "01/02/2024", "tags": ["x"]},
        {"id": 2, "text": "b", "date": "2024-02-01 18:30"},
    ]
    first, second = read("a.jsonl", "\n".join(map(json.dumps, rows)))
    assert first == Article("1", "", "a", None, {"tags": ["x"], "date_as_written": "01/02/2024"})
    assert (second.date, second.fields) == ("2024-02-01", {"date_as_written": "2024-02-01 18:30"})
    assert [note.key for note in receipt.notes] == ["unreadable_date"]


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
    assert receipt.n_skipped == 4
    assert [(note.key, note.details["line"]) for note in receipt.notes] == [
        ("broken_json", 2),
        ("not_an_object", 3),
        ("empty_row", 4),
        ("too_many_cells", 4),
    ]


def test_half_a_character_is_replaced_aloud(read, receipt):
    assert read("a.jsonl", r'{"text": "a\u0000b\ud83d"}')[0].text == "a\0b\ufffd"
    assert receipt.notes[0].key == "broken_character"


BAD_FILES = {
    "empty.csv": ("", "is empty"),
    "header.csv": ("id,text\n", "holds no article"),
    "quote.csv": ('id,text\n1,"a\n2,b\n3,"c"\n', "line 2: a cell opens with a quotation mark"),
    "two.csv": ("甲,乙\n長い文章がある,長い文章もある\n", 'Choose one of "甲", "乙"'),
    "words.jsonl": ("hello", "line 1: not valid JSON"),
    "photo.csv": (random.Random(0).randbytes(3000), "not text"),
    "zeros.txt": (bytes(100), "not text"),
    "book.xlsx": (b"PK", "Save it as CSV"),
    "cut.zip": (as_zip({"a.txt": "a"})[:30], "damaged"),
    "cut.jsonl.gz": (gzip.compress(JSONL.encode())[:-20], "damaged"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(read, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(Problem) as raised:
        read(name, content)
    assert name in str(raised.value)
    assert cause in str(raised.value)
    assert name in raised.value.message.text("ja")


def test_corrections_that_do_not_fit_are_refused(read):
    with pytest.raises(Problem, match='no column "body"'):
        read("a.csv", CLEAN, text="body")
    with pytest.raises(Problem, match="not text in the encoding utf-8"):
        read("a.csv", CLEAN.encode("cp932"), encoding="utf-8")


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("nanameyomi.ingest.files.MAX_MEGABYTES", 1)
    for name, content in {"a.txt.gz": gzip.compress(b"a" * 2**21), "a.txt": b"a" * 2**21}.items():
        with pytest.raises(Problem, match="more than 1 MB"):
            read(name, content)


def test_a_preview_groups_files_by_their_columns(tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(as_zip({"1.csv": CLEAN, "2.csv": CLEAN, "3.txt": "本文だ。"}))
    table, text = preview_files([("a.zip", path)], None)
    assert (table.files, table.n_rows, text.n_rows) == (["1.csv", "2.csv"], 4, 1)
    assert table.guess == {"id": "ID", "title": "見出し", "date": "日付", "text": "本文"}
