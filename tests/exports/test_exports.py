import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from nanameyomi import Corpus
from nanameyomi.exports import articles, spreadsheets
from nanameyomi.exports.files import export, export_chunks
from nanameyomi.ingest import ReadOptions, Receipt, read_articles
from nanameyomi.storage import marks
from tests.opening import selected


def read_table(suffix, content):
    if suffix == ".csv":
        assert content.startswith(b"\xef\xbb\xbf")
        csv.field_size_limit(10**6)
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    rows = list(openpyxl.load_workbook(io.BytesIO(content)).active.rows)
    assert all(cell.data_type != "f" and not cell.hyperlink for row in rows for cell in row)
    return [
        [unescape(cell.value) if cell.data_type == "s" else cell.value for cell in row]
        for row in rows
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_table_loses_nothing_and_has_no_formula(add, suffix):
    text = "😀雨が降る。\x07" * 6000
    row = {
        "id": "007",
        "title": "=1+1",
        "date": "2024-01-05",
        "text": text,
        "@x": "http://a.invalid",
    }
    snapshot = add([row | {"メモ": "自前の列"}])
    marks.set_note(snapshot.entry.folder, 0, "-1+2")
    cells = dict(zip(*read_table(suffix, export(suffix, selected(snapshot), "ja")), strict=True))
    guard, day = ("'", "2024-01-05") if suffix == ".csv" else ("", datetime(2024, 1, 5))
    names = ("ID", "日付", "見出し", "メモ", "メモ (column)", f"{guard}@x")
    assert [*map(cells.get, names)] == [
        "007",
        day,
        f"{guard}=1+1",
        f"{guard}-1+2",
        "自前の列",
        row["@x"],
    ]
    pieces = [cell for name, cell in cells.items() if name.startswith("本文")]
    assert "".join(pieces) == text
    assert max(len(piece.encode("utf-16-le")) for piece in pieces) <= 2 * 32_767


def test_the_table_and_the_tree_give_each_selected_article_the_same_path(build):
    selection = selected(build(leaf_size=5), since="2026-08-01")
    header, *rows = read_table(".csv", export(".csv", selection, "en"))
    paths = {}
    for node in json.loads(export(".json", selection, "en"))["nodes"][1:]:
        paths[node["node"]] = [*paths.get(node["parent"], []), node["name"]]
        paths |= dict.fromkeys(node["articles"], " > ".join(paths[node["node"]]))
    assert len(rows) == selection.is_selected.sum() < 150
    assert all(row[header.index("keyword path")] == paths[row[0]] for row in rows)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_exported_table_is_imported_whole(add, tmp_path, suffix, language):
    texts = ["雨が降る。" * 6553 + "雨=1+1だ。" * 9000, "😀雪が降る。\n" * 6000, "-1+2と書いた。"]
    rows = [{"id": f"a{number}", "text": text} for number, text in enumerate(texts)]
    (path := tmp_path / f"a{suffix}").write_bytes(export(suffix, selected(add(rows)), language))
    found = [*read_articles([(path.name, path)], ReadOptions(), receipt := Receipt())]
    assert [article.text for article in sorted(found, key=lambda one: one.id)] == texts
    assert not any("(2)" in name for article in found for name in article.fields)
    assert receipt.remarks() == []


def test_a_streamed_table_is_the_one_that_is_made_whole(add, sample_rows, monkeypatch):
    rows = [*sample_rows]
    rows[40] = rows[40] | {"面": "社会", "資料": "港" * 40_000}
    rows[90] = rows[90] | {"text": "灯台が完成した。" * 5000}
    marks.set_note(add(rows).entry.folder, 120, "要確認。" * 9000)
    selection = selected(Corpus.open("news").snapshot())
    whole = spreadsheets.to_csv(articles.article_rows(selection, "en"))
    monkeypatch.setattr(articles, "_ARTICLES_AT_ONCE", 7)
    monkeypatch.setattr(spreadsheets, "_CHUNK_LENGTH", 5000)
    chunks = [*export_chunks(".csv", selection, "en")]
    assert b"".join(chunks) == whole
    assert max(map(len, chunks)) < len(whole) / 3
    assert {"面", "資料 (2)", "text (2)", "note (2)"} <= {*read_table(".csv", whole)[0]}
