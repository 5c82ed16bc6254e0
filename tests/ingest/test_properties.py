"""Seeded: random articles survive every format and the store, and no damage is a crash."""

import json
import random
from datetime import date, timedelta

import pytest

from nanameyomi.build.importing import import_files
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, files
from nanameyomi.storage import catalog, database
from tests.ingest.test_documents import AOZORA, FEEDS, PAGE
from tests.ingest.test_reading import SAME_ARTICLES
from tests.making import as_csv, as_parquet, as_pdf, as_tar, as_xls, as_xlsx, as_zip

HEADER = ["id", "title", "text", "date"]
PIECES = [*"港の灯台髙①ｱa ,;|\t\"'\n\\<&%。", "NA", "null", "007", "𠮟", '","', "\u2028"]


def random_rows(rng, pieces=PIECES):
    def text():
        return "文" + "".join(rng.choices(pieces, k=rng.choice([0, 3, 40]))) + "だ"

    days = (date(1990, 1, 1) + timedelta(rng.randrange(15_000)) for _ in range(40))
    return [[f"{number:04}", text(), text(), day.isoformat()] for number, day in enumerate(days)]


def objects(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


WRITERS = {
    "a.csv": lambda rows: as_csv([HEADER, *rows]),
    "b.csv": lambda rows: as_csv([HEADER, *rows], delimiter=";").encode("utf-8-sig"),
    "a.txt": lambda rows: as_csv([HEADER, *rows], delimiter="\t").encode("utf-16"),
    "a.json": lambda rows: json.dumps({"count": 40, "data": {"items": objects(rows)}}),
    "a.jsonl": lambda rows: "\r\n".join(
        json.dumps(row, ensure_ascii=False) for row in objects(rows)
    ),
    "a.parquet": lambda rows: as_parquet(objects(rows)),
    "a.xlsx": lambda rows: as_xlsx({"記事": [HEADER, *rows]}),
    "a.xls": lambda rows: as_xls([HEADER, *rows]),
    "a.tgz": lambda rows: as_tar({"a/b.zip": as_zip({"c.csv": as_csv([HEADER, *rows])})}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_any_articles_survive_the_format(read, receipt, name):
    for seed in range(5):
        rows = random_rows(random.Random(seed))
        assert read(name, WRITERS[name](rows)) == [Article(*row, {}) for row in rows]
    assert receipt.skipped_rows == receipt.skipped_files == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_file_that_is_read_in_pieces_gives_the_same(read, monkeypatch, name, encoding):
    monkeypatch.setattr(files, "_CHUNK", 101)
    rows = random_rows(random.Random(0), [*'港の灯台 ,"\n']) * 3
    for row in rows[:39]:
        row[3] = None  # so JSON's key comes late
    content = WRITERS[name](rows).replace(', "date": null', "").encode(encoding)
    assert read(name, content) == [Article(*row, {}) for row in rows]
    with pytest.raises(UserError, match="does not stay so"):
        read(name, content + bytes(100))


def test_a_stray_quote_never_costs_a_row_unnoticed(read, receipt):
    rng = random.Random(0)
    for _ in range(300):
        lines = [f"{number},見出し,本文だ。" for number in range(6)]
        for number in rng.sample(range(6), rng.randint(1, 3)):
            at = rng.choice([2, 4, 6, len(lines[number])])
            lines[number] = f'{lines[number][:at]}"{lines[number][at:]}'
        vars(receipt).update(vars(type(receipt)()))
        n_read = len(read("a.csv", "\n".join(["id,title,text", *lines])))
        merged = [note.details for note in receipt.notes if note.key == "rows_in_a_cell"]
        n_merged = sum(note["n_lines"] - 1 for note in merged)
        assert n_read + len(receipt.skipped_rows) + n_merged == 6, lines


DAMAGEABLE = (
    SAME_ARTICLES | FEEDS | {"a.html": PAGE, "a.txt": AOZORA, "a.pdf": as_pdf(["灯台だ。"])}
)


@pytest.mark.parametrize("name", DAMAGEABLE)
def test_a_damaged_file_is_read_or_refused_by_name(read, name):
    rng, content = random.Random(0), DAMAGEABLE[name]
    for _ in range(15):
        data = bytearray(content if isinstance(content, bytes) else content.encode())
        at = rng.randrange(len(data))
        data[at : rng.choice([at, at + 1, len(data)])] = rng.randbytes(rng.randint(0, 3))
        try:
            assert all(article.text or article.title for article in read(name, bytes(data)))
        except UserError as error:
            assert error.message.text("ja")


@pytest.mark.parametrize("seed", range(3))
def test_any_articles_come_back_from_the_store(seed, write_jsonl):
    rows = random_rows(random.Random(seed), [*PIECES, "\0", "\r\n", "\x0b", "\u200b", "タ\u3099"])
    extra = [{"desk": {"n": [seed, row[1]]}} for row in rows]
    written = [row | more for row, more in zip(objects(rows), extra, strict=True)]
    for batch in (written[:25], written[15:]):
        import_files("news", [("a.jsonl", write_jsonl(batch))])
    with database.connect(catalog.get("news").folder) as stored:
        assert [article for _, article in stored.articles.in_order()] == [
            Article(*row, more) for row, more in zip(rows, extra, strict=True)
        ]
