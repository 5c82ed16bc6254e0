import csv
import io
import json
import re
from datetime import datetime
from html.parser import HTMLParser

import openpyxl
import pytest
from markdown_it import MarkdownIt
from openpyxl.utils.escape import unescape

from nanameyomi.exports.briefing import gather
from nanameyomi.exports.files import export
from nanameyomi.segments.outline import key_sentences
from nanameyomi.storage import marks
from tests.opening import selected

MARKUP = "1. ![x](http://a.invalid/x) <img src=x> **b** `c` | &amp; ~~d~~ _e_ # \\"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_briefing_has_the_picks_under_their_keywords_and_counts_the_unread(build, sample_rows):
    snapshot = build(leaf_size=5)
    folder, (one, two), (three, *_) = (
        snapshot.entry.folder,
        snapshot.tree.rows(1)[:2],
        snapshot.tree.rows(3),
    )
    marks.set_star(folder, int(three), True)
    marks.set_tags(folder, int(one), "朝刊")
    marks.set_note(folder, int(two), "裏を取る")
    marks.set_read(folder, snapshot.tree.rows(snapshot.tree.branches(1)[0]), True)

    briefing = gather(selected(snapshot), "en")
    assert [
        (section.keyword, [item.row for item in section.items]) for section in briefing.sections
    ] == [
        (snapshot.name(1), [one, two]),
        (snapshot.name(3), [three]),
    ]
    item, row = briefing.sections[1].items[0], sample_rows[three]
    assert (item.headline, item.date, item.source) == (row["title"], row["date"], row["source"])
    assert item.key_sentences and all(sentence in row["text"] for sentence in item.key_sentences)
    read, *unopened = snapshot.tree.branches(1)
    (first,) = (main for main in briefing.coverage if main.node == 1)
    assert first.n_unread == sum(map(snapshot.tree.size, unopened))
    assert {name for name, _ in first.unopened} == {*map(snapshot.name, unopened)}
    tagged = gather(selected(snapshot, tag="朝刊"), "en")
    assert [item.row for section in tagged.sections for item in section.items] == [one]
    assert tagged.total.n_unread == 150 - snapshot.tree.size(read)


def test_a_footer_is_never_a_key_sentence(add, sample_rows):
    footer = "\n\n" + "売れ筋の家電と家具は、当社の通販サイトで毎日お得に販売しています。\n" * 12
    snapshot = add([row | {"text": row["text"] + footer} for row in sample_rows[::5]])
    for row in range(30):
        marks.set_star(snapshot.entry.folder, row, True)
    assert "売れ筋" not in export(".md", selected(snapshot), "ja").decode()


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_users_text_stays_text_in_a_briefing(add, suffix):
    row = dict.fromkeys(["id", "title", "text", "source"], MARKUP)
    urls = ["javascript:alert(1)", 'https://a.invalid/"><b>']
    snapshot = add([row | {"url": url} for url in urls])
    for number in (0, 1):
        marks.set_note(snapshot.entry.folder, number, f"{MARKUP}\n- x\n===")
    written = export(suffix, selected(snapshot), "en").decode()
    to_html = MarkdownIt().enable(["table", "strikethrough"]).render
    page = Page(to_html(written) if suffix == ".md" else written)
    assert not page.tags & {"img", "script", "link", "code", "em", "s", "ol"}
    assert [link[:18] for link in page.links] == ["https://a.invalid/"]
    assert page.text.count(MARKUP) >= 2 * 4
    assert re.search(r"- x\s+===", page.text)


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


def test_key_sentences_open_with_the_lead_and_skip_links(add, sample_rows):
    body = "\n".join(row["text"] for row in sample_rows[:4])
    text = f"・写真で見るプロ野球の開幕戦\n{body}\n・【詳細はコチラ】プロ野球の汐見シェルダックス"
    snapshot = add([*sample_rows[:30], {"text": text}])
    lead, *others = key_sentences(text, snapshot.contents.vocabulary_edits.mentions, 3)
    assert body.startswith(lead) and others and all(sentence in body for sentence in others)
