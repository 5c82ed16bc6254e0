import json

import plotly.graph_objects as go
import pytest

from clustering import CRITERIA, ROOT
from nanameyomi.ui.desk import describe
from nanameyomi.ui.labels import Labels
from nanameyomi.ui.place import Place, find_place
from nanameyomi.ui.text import Text


def body(article):
    return [piece for own in article["paragraphs"] for part in own["parts"] for piece in part]


def view(corpus, node, query="", language="en"):
    return describe(Labels(corpus, Text(language)), find_place(corpus, {"node": str(node)}), query)


@pytest.mark.parametrize(("criterion", "language"), list(zip(CRITERIA, ["ja", "en"], strict=True)))
def test_every_node_can_be_shown(build, criterion, language):
    corpus = build(criterion=criterion, leaf_size=6)
    for node in range(len(corpus.tree)):
        shown = json.loads(json.dumps(view(corpus, node, language=language)))
        listed = {row["node"] for row in shown["rows"]}
        assert listed >= {*corpus.tree.path(node), *corpus.tree.branches(node)}
        assert {item["article"] for item in shown["headlines"]} <= set(corpus.tree.rows(node))
        (article,) = corpus.articles([shown["place"]["article"]])
        assert "".join(text for text, _ in body(shown["article"])) == article.text
        assert "".join(text for text, _ in shown["article"]["title"]) == article.title
        if node < 5:
            assert go.Figure(shown["map"]).data and go.Figure(shown["diagram"]).layout.annotations


def test_the_main_keyword_is_highlighted_as_often_as_the_reason_says(build):
    corpus = build(criterion="variance")
    article = view(corpus, 1)["article"]
    marked = [text for text, mark in article["title"] + body(article) if mark == 2]
    assert set(marked) == set(corpus.keywords(1))
    assert f"occurs {len(marked)} times" in article["reasons"][0]["verdict"]


def test_the_diagram_shows_the_papers_tests(build):
    corpus = build(criterion="variance")
    boxes = view(corpus, ROOT)["diagram"]["layout"]["annotations"]
    assert (boxes[0]["name"], boxes[0]["text"]) == ("1", corpus.label(1).replace(">", "&gt;"))


def test_a_long_spine_is_shown_a_page_at_a_time(build, write_jsonl):
    letters = "bcdfghjklmn"
    words = [f"zo{a}{b}{c}" for a in letters for b in letters for c in letters]
    corpus = build(
        write_jsonl([{"text": word} for word in words * 2]), criterion="variance", leaf_size=2
    )
    assert len(corpus.tree.branches(ROOT)) == 1331
    shown = view(corpus, 750)
    gaps = [(row["node"], row["name"]) for row in shown["rows"] if row.get("gap")]
    assert gaps == [(700, "700 earlier branches"), (801, "531 more branches")]
    assert len(shown["map"]["data"][0]["ids"]) == 15
    assert [
        row["node"] for row in view(corpus, ROOT, corpus.keywords(1200)[0].upper())["rows"]
    ] == [1200]


def test_the_page_of_headlines_follows_the_open_article(build):
    corpus = build()
    ranked = corpus.ranked_rows(ROOT).tolist()
    items = describe(Labels(corpus, Text("en")), Place(ROOT, ranked[60]), "")["headlines"]
    assert [item["article"] for item in items] == ranked[39:81]
    assert items[0]["gap"] and items[-1]["gap"]


def test_a_stale_or_mangled_link_leads_to_the_nearest_place(build):
    corpus = build()
    for node in ("99999", "-1", "x", "²", "9" * 5000, ""):
        assert find_place(corpus, {"node": node, "article": node}).node == ROOT
    row = int(corpus.tree.rows(2)[0])
    assert find_place(corpus, {"node": "1", "article": str(row)}) == Place(
        corpus.tree.leaf_of(row), row
    )


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_corpus_of_one_article_without_a_term(build, write_jsonl, criterion):
    shown = view(build(write_jsonl([{"text": "123"}]), criterion=criterion), ROOT)
    assert (body(shown["article"]), shown["article"]["reasons"]) == ([("123", 0)], [])
