"""What a page shows, Python gives too, with the same result."""

import json
from collections import Counter

import pandas as pd
import plotly.graph_objects as go
import pytest

from clustering import CRITERIA, ROOT
from nanameyomi import Corpus, UserError
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import read_scope
from nanameyomi.ui.similar.findings import compare_searches, find_examples
from nanameyomi.ui.skim.page import describe
from nanameyomi.ui.skim.place import find_place

ENGLISH = Translator("en")
# The same conditions, as keyword arguments and as the parameters of Skim's URL.
SCOPES = [
    ({}, {}),
    ({"query": "県 大会", "partial": True}, {"q": "県 大会", "partial": "1"}),
    ({"since": "2026-07-01"}, {"since": "2026-07-01"}),
    ({"query": "県", "own_tree_of": 0}, {"q": "県", "own": "0"}),
]


@pytest.fixture
def corpus(sample_rows):
    return Corpus.create("news", sample_rows, leaf_size=5, progress=False)


def skim(corpus, url, language="en", **wanted):
    selection = corpus.select(read_scope(url))
    shown = describe(selection, find_place(selection, url), wanted, Translator(language))
    return json.loads(json.dumps(shown))


@pytest.mark.parametrize(("criterion", "language"), list(zip(CRITERIA, ["ja", "en"], strict=True)))
def test_the_figures_are_those_of_skim(sample_rows, criterion, language):
    corpus = Corpus.create("news", sample_rows, criterion=criterion, leaf_size=5, progress=False)
    for filters, url in SCOPES:
        for node in (ROOT, skim(corpus, url)["rows"][1]["node"]):
            shown = skim(corpus, url | {"node": str(node)}, language, view="trend")
            tiles, boxes, bars = (
                draw(node, language=language, **filters)
                for draw in (corpus.plot.map, corpus.plot.diagram, corpus.plot.timeline)
            )
            assert isinstance(tiles, go.Figure)
            for field in ("ids", "values", "text"):
                assert [*tiles.data[0][field]] == shown["map"]["data"][0][field]
            assert [(box.x, box.y, box.text) for box in boxes.layout.annotations] == [
                (box["x"], box["y"], box["text"])
                for box in shown["diagram"]["layout"]["annotations"]
            ]
            for field in ("x", "y"):
                assert [*bars.data[0][field]] == shown["trend"]["figure"]["data"][0][field]
            assert tiles.layout.title.text == shown["path"][-1]["name"]


def test_a_name_stays_text_in_a_figure(corpus):
    corpus.vocabulary.rename(1, "<b>R&D")
    assert corpus.plot.map(1).layout.title.text == "&lt;b&gt;R&amp;D"


def test_a_branchs_tables_are_those_of_skim(corpus):
    n_rising = 0
    for filters, url in SCOPES:
        shown = skim(corpus, url, view="trend", column="source")
        rising, words = corpus.rising(**filters), shown["trend"]["rising"]["words"]
        assert [*zip(rising["term"], rising["n_now"].astype(str), strict=True)] == [
            (word["term"], word["value"]) for word in words
        ]
        n_rising += len(rising)
        make_up, bars = corpus.make_up("source", **filters), shown["trend"]["make_up"]["bars"]
        assert make_up[["value", "share"]][:3].to_numpy().tolist() == [
            [bar["value"], bar["share"]] for bar in bars[:3]
        ]
        for order in ("ranked", "newest"):
            items = skim(corpus, url | {"order": order})["headlines"]
            listed = corpus.headlines(top=40, newest_first=order == "newest", **filters)
            assert [*listed.index] == [item["article"] for item in items if not item.get("gap")]
    assert n_rising

    lines = corpus.in_context("ﾜｸﾁﾝ").drop(columns="id").to_numpy().tolist()
    assert lines == skim(corpus, {"q": "ﾜｸﾁﾝ"}, view="context")["context"]["lines"] != []
    word = corpus.snapshot().keywords(2)[0]
    found = [row["node"] for row in skim(corpus, {}, find=word)["rows"]]
    assert 2 in found and [*corpus.find_branches(word)["node"]] == found


def test_the_counts_are_those_of_the_articles(corpus, sample_rows):
    counts = corpus.make_up("source").set_index("value")["n_articles"]
    assert dict(counts) == Counter(row["source"] for row in sample_rows)
    n_recent = sum(row["date"] >= "2026-07-01" for row in sample_rows)
    first = corpus.rising(since="2026-07-01").iloc[0]
    assert (first["share_now"], first["since"]) == (first["n_now"] / n_recent, "2026-07-01")
    assert sum(corpus.plot.timeline().data[0].y) == len(sample_rows)
    assert len(corpus.in_context("県", top=7)) == 7


def test_an_articles_tables_are_those_of_skim(corpus, sample_rows):
    row, article = next(pair for pair in enumerate(sample_rows) if "translation" in pair[1])
    shown = skim(corpus, {"article": str(row)}, neighbours="1")
    near = corpus.neighbours(article["id"])
    assert len(near) == 10 and row not in near.index
    assert [*near["shared_keywords"].items()] == [
        (other["article"], other["shared"]) for other in shown["neighbours"]
    ]
    translated = [*corpus.side_by_side(row=row)["translation"]]
    assert translated == [line["translation"] for line in shown["article"]["parallel"]] != []

    assert corpus.versions(article["id"]).empty
    corpus.add([article | {"text": article["text"] + "訂正します。"}])
    versions = corpus.versions(article["id"])
    (other,) = skim(corpus, {"article": "150"}, versions="1")["versions"]
    assert [*versions.index] == [other["article"]] == [row]
    assert [*versions.loc[row, ["text", "is_older", "is_replaced"]]] == [
        article["text"],
        True,
        True,
    ]
    changed = corpus.differences(row=row).query("kind != 'same'")
    assert changed[["field", "kind", "text"]].to_numpy().tolist() == [
        ["text", "added", "訂正します。"]
    ]
    assert other["text"][-1][0] == "訂正します。"


def test_a_drafts_tables_are_those_of_the_similar_page(corpus, sample_rows):
    row = next(n for n, article in enumerate(sample_rows) if "translation" in article)
    (article,) = corpus.snapshot().articles([row])
    found = compare_searches(corpus.select(), "", article.text, None, ENGLISH)
    route = corpus.explain(text=article.text)["node"].unique().tolist()
    assert route == [step["node"] for step in found["steps"]] != []
    (_, _, by_descent) = compare_searches(
        corpus.select(), article.title, article.text, row, ENGLISH
    )["lists"][1]
    assert [*corpus.neighbours(row=row, by_tree=True).index] == [
        hit["article"] for hit in by_descent
    ]

    for draft in (article.text, article.field("translation")):
        examples = corpus.translation_examples(draft)
        assert examples[["sentence", "row", "counterpart"]].to_numpy().tolist() == [
            [sentence, example["article"], example["other"]]
            for sentence, listed in find_examples(corpus.snapshot(), draft)["sentences"]
            for example in listed
        ]
        assert draft.startswith(examples["match"][0])


def test_one_branch_can_be_exported(corpus, tmp_path):
    corpus.export(tmp_path / "branch.csv", node=2)
    articles = corpus.to_frame()
    in_branch = articles[articles["branch"] == corpus.snapshot().name(2)]
    assert {*pd.read_csv(tmp_path / "branch.csv")["id"]} == {*in_branch["id"]}


def test_what_cannot_be_answered_is_said():
    corpus = Corpus.create("notes", ["台風が来た。", "図書館が開いた。"], progress=False)
    for ask, key in [
        (lambda: corpus.plot.map(99), "no_such_branch"),
        (lambda: corpus.headlines(-1), "no_such_branch"),
        (lambda: corpus.headlines(own_tree_of=99), "no_such_branch"),
        (lambda: corpus.plot.map(language="fr"), "bad_choice"),
        (lambda: corpus.plot.diagram(query="野球"), "nothing_found"),
        (corpus.plot.timeline, "no_dates"),
        (corpus.rising, "no_dates"),
        (lambda: corpus.make_up("desk"), "no_such_column"),
        (lambda: corpus.in_context(" "), "empty_query"),
        (lambda: corpus.neighbours("nothing"), "no_such_id"),
        (lambda: corpus.translation_examples("雨だ。"), "no_translations"),
    ]:
        with pytest.raises(UserError) as raised:
            ask()
        assert raised.value.message.key == key
    with pytest.raises(TypeError, match="sinse"):
        corpus.plot.map(sinse="2026-01-01")
    assert [*corpus.in_context("野球").columns] == ["row", "id", "before", "word", "after"]
