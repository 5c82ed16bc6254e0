"""Many documents are read by workers, and a preview leaves most of them to the import."""

import os

import pytest

from nanameyomi.errors import UserError
from nanameyomi.ingest import ReadOptions, Receipt, files, preview_files, read_ahead, read_articles
from nanameyomi.ingest.source import Source
from nanameyomi.ingest.tables import document
from tests.making import as_csv, as_pdf


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "files").mkdir()
    for number in range(60):
        pages = [[f"灯台の記事、その{number}。"], None] if number % 7 else [None]
        (folder / f"{number:02}.pdf").write_bytes(as_pdf(*pages))
    (folder / "30.txt").write_text("図書館が開いた。", encoding="utf-8")
    rows = [["text"], *([f"Story {number}."] for number in range(300))]
    (folder / "40.csv").write_text(as_csv(rows), newline="")
    return [("files", folder)]


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr(read_ahead, "_SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setattr(read_ahead, "count_cores", lambda: 2)


def test_workers_give_the_articles_and_the_receipt_of_one_core(folder, workers, monkeypatch):
    monkeypatch.setattr(files, "_CHUNK", 101)  # so that the table is streamed
    articles = [*read_articles(folder, ReadOptions(), shared := Receipt())]
    monkeypatch.setattr(read_ahead, "count_cores", lambda: 1)
    assert articles == [*read_articles(folder, ReadOptions(), alone := Receipt())]
    assert shared.messages() == alone.messages()
    assert (len(articles), shared.n_parsed, len(shared.skipped_files)) == (352, 352, 9)


def tell_process(source, receipt):
    if source.name == "last.pdf":
        raise UserError("empty_file", file=source.name)
    return [document(source.name, text=str(os.getpid()))]


def test_documents_are_read_in_other_processes_whose_errors_come_back(workers):
    sources = [Source(f"{name}.pdf", b"") for name in [*range(40), "last"]]
    tables = read_ahead.read_in_order(sources, tell_process, Receipt())
    readers = [next(tables).rows[0]["text"] for _ in range(20)]
    assert readers.count(str(os.getpid())) == 1
    with pytest.raises(UserError, match=r"last\.pdf is empty"):
        list(tables)


def test_a_preview_reads_a_few_documents_and_every_table(folder, receipt):
    documents, table = preview_files(folder, ReadOptions(), receipt)
    assert (documents.n_rows, table.n_rows) == (21, 300)
    assert receipt.notes[-1].text().startswith("36 more documents are not in this preview")
