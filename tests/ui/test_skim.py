import json

import plotly.graph_objects as go
import pytest

from clustering import CRITERIA, ROOT
from nanameyomi import Corpus
from nanameyomi.analysis.selection import Scope
from nanameyomi.analysis.stories import membership
from nanameyomi.analysis.stories.ranking import top_stories
from nanameyomi.build.edits import edit_words
from nanameyomi.messages import Translator
from nanameyomi.ui.common.address import read_scope, write_scope
from nanameyomi.ui.common.stretches import ADDED, HIT, PLAIN, REMOVED
from nanameyomi.ui.skim.article import open_article
from nanameyomi.ui.skim.page import describe
from nanameyomi.ui.skim.place import Place, find_place
from nanameyomi.ui.skim.scope_bar import filter_choices, scope_bar
from nanameyomi.ui.skim.trend import trend
from tests.opening import reopen, selected


def body(article):
    return [
        piece
        for paragraph in article["paragraphs"]
        for part, *_ in paragraph["sentences"]
        for piece in part
    ]


def view(snapshot, node, find="", language="en", wanted=None, article="", **scope):
    selection = selected(snapshot, **scope)
    place = find_place(selection, {"node": str(node), "article": str(article)})
    return describe(selection, place, {"find": find} | (wanted or {}), Translator(language))


def plain(stretches, *left_out):
    return "".join(text for text, mark in stretches if mark not in left_out)


@pytest.mark.parametrize(("criterion", "language"), list(zip(CRITERIA, ["ja", "en"], strict=True)))
def test_every_node_can_be_shown(build, criterion, language):
    snapshot = build(criterion=criterion, leaf_size=6)
    for node in range(len(snapshot.tree)):
        shown = json.loads(json.dumps(view(snapshot, node, language=language)))
        listed = {row["node"] for row in shown["rows"]}
        may_fold = criterion == "variance"
        below = (at for at in snapshot.tree.branches(node) if snapshot.tree.size(at) > may_fold)
        assert listed >= {*snapshot.tree.path(node), *below}
        assert {item["article"] for item in shown["headlines"]} <= set(snapshot.tree.rows(node))
        (article,) = snapshot.articles([shown["place"]["article"]])
        assert "".join(text for text, _ in body(shown["article"])) == article.text
        assert "".join(text for text, _ in shown["article"]["title"]) == article.title
        if node < 5:
            assert go.Figure(shown["map"]).data and go.Figure(shown["diagram"]).layout.annotations


def test_the_main_keyword_is_highlighted_as_often_as_the_reason_says(build):
    snapshot = build(criterion="variance")
    article = view(snapshot, 1)["article"]
    marked = [text for text, mark in article["title"] + body(article) if mark == 2]
    assert set(marked) == set(snapshot.keywords(1))
    assert f"occurs {len(marked)} times" in article["reasons"][0]["verdict"]


def test_the_diagram_shows_the_papers_tests(build):
    snapshot = build(criterion="variance")
    boxes = view(snapshot, ROOT)["diagram"]["layout"]["annotations"]
    assert (boxes[0]["name"], boxes[0]["text"]) == (
        "1",
        f"{snapshot.keywords(1)[0]} &gt; {snapshot.threshold(1):g}",
    )


def test_a_long_spine_is_shown_a_page_at_a_time(build, write_jsonl):
    letters = "bcdfghjklmn"
    words = [f"zo{a}{b}{c}" for a in letters for b in letters for c in letters]
    snapshot = build(
        write_jsonl([{"text": word} for word in words * 2]), criterion="variance", leaf_size=2
    )
    assert len(snapshot.tree.branches(ROOT)) == 1331
    shown = view(snapshot, 750)
    gaps = [(row["node"], row["name"]) for row in shown["rows"] if row.get("gap")]
    assert gaps == [(700, "700 earlier branches"), (801, "531 more branches")]
    assert len(shown["map"]["data"][0]["ids"]) == 15
    assert [
        row["node"] for row in view(snapshot, ROOT, snapshot.keywords(1200)[0].upper())["rows"]
    ] == [1200]


def test_the_page_of_headlines_follows_the_open_article(build):
    snapshot = build()
    ranked = snapshot.contents.without_rewrites(snapshot.ranked_rows(ROOT)).tolist()
    items = view(snapshot, ROOT, article=ranked[60], order="ranked")["headlines"]
    assert [item["article"] for item in items] == ranked[39:81]
    assert items[0]["gap"] and items[-1]["gap"]

    titles = [story.title_row for story in top_stories(selected(snapshot), 81)]
    items = view(snapshot, ROOT, article=titles[60])["headlines"]
    assert [item["article"] for item in items] == titles[39:]
    assert items[0]["gap"] == "40 earlier stories" and items[-1]["gap"]


def test_a_huge_corpus_lists_articles_until_its_stories_are_threaded(build, monkeypatch):
    snapshot, started = build(), []
    monkeypatch.setattr(membership, "_MAX_ROWS_WAITED_FOR", 100)

    class HeldThread(membership.Thread):  # other modules' threads must still start
        def start(self):
            started.append(self)

    monkeypatch.setattr(membership, "Thread", HeldThread)
    shown = view(snapshot, ROOT)
    assert shown["story"] is None and "story" not in shown["headlines"][0]
    assert "still being threaded" in shown["orders"][0][1]
    (thread,) = started
    thread.run()
    assert view(snapshot, ROOT)["headlines"][0]["story"]["size"]


def test_a_stale_or_mangled_link_leads_to_the_nearest_place(build):
    snapshot = build()
    for node in ("99999", "-1", "x", "²", "9" * 5000, ""):
        assert find_place(selected(snapshot), {"node": node, "article": node}).node == ROOT
    row = int(snapshot.tree.rows(2)[0])
    assert find_place(selected(snapshot), {"node": "1", "article": str(row)}) == Place(
        snapshot.tree.leaf_of(row), row
    )


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_corpus_of_one_article_without_a_term(build, write_jsonl, criterion):
    shown = view(build(write_jsonl([{"text": "123"}]), criterion=criterion), ROOT)
    assert (body(shown["article"]), shown["article"]["reasons"]) == ([("123", 0)], [])


EVERYTHING = {"filters": "1", "versions": "1", "neighbours": "1"}


@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_view_can_be_shown_under_every_kind_of_scope(build, criterion):
    snapshot = build(criterion=criterion, leaf_size=6)
    for scope in (
        {},
        {"query": "台風 -被害", "order": "newest"},
        {"query": "どこにもない語句zzz", "refit_nodes": (0,)},
        {"since": "2026-07-01", "where": (("source", "汐見日報"),), "refit_nodes": (0, 1)},
        {"until": "2026-05-01", "only": "unread"},
        {"only": "starred", "tag": "x", "refit_nodes": (99999,)},
        {"only": "misfits", "where": (("no such column", "x"),)},
    ):
        for name in ("trend", "context"):
            shown = json.loads(
                json.dumps(view(snapshot, 1, wanted=EVERYTHING | {"view": name}, **scope))
            )
            is_selected = selected(snapshot, **scope).is_selected
            assert shown["rows"][0]["count"] == str(is_selected.sum())
            assert all(is_selected[item["article"]] for item in shown["headlines"])
            assert (shown["article"] is None) == (not is_selected.any())


def test_the_tree_counts_the_hits_and_they_are_marked_wherever_they_are_shown(build, sample_rows):
    selection = selected(build(), query="ﾜｸﾁﾝ")
    shown = describe(selection, find_place(selection, {}), {"view": "context"}, Translator("en"))
    n_hits = sum("ワクチン" in row["title"] + row["text"] for row in sample_rows)
    root, *mains = (int(row["count"]) for row in shown["rows"])
    assert root == sum(mains) == n_hits > 2 and 0 not in mains
    assert all(("ワクチン", HIT) in item["lead"] for item in shown["headlines"])
    assert {text for text, mark in body(shown["article"]) if mark != PLAIN} == {"ワクチン"}
    for row, *pieces in shown["context"]["lines"]:
        assert pieces[1] == "ワクチン"
        assert "".join(pieces) in f"{sample_rows[row]['title']}\n{sample_rows[row]['text']}"


def test_rewrites_fold_into_one_headline_and_a_new_correction_stands_for_its_story(
    add, sample_rows
):
    add(sample_rows[:40])
    first = sample_rows[0]
    snapshot = add([first | {"text": first["text"] + "訂正します。"}])
    items = view(snapshot, ROOT, article=1)["headlines"]
    (item,) = (item for item in items if item["article"] in (0, 40))
    assert (item["article"], item["versions"], item["is_new"]) == (40, "corrected", True)
    (other,) = view(snapshot, ROOT, wanted=EVERYTHING, article=40)["versions"]
    assert other["facts"].startswith("Before the correction")
    assert plain(other["text"], PLAIN, REMOVED) == "訂正します。"
    assert plain(other["text"], PLAIN, ADDED) == ""

    snapshot = add([first | {"id": "wire", "text": first["text"] + "（配信）"}])
    items = view(snapshot, ROOT, article=1)["headlines"]
    assert len([item for item in items if item["article"] in (0, 40, 41)]) == 1


def test_a_translation_stands_beside_each_line_or_else_beside_the_whole(add):
    snapshot = add(
        [
            {"text": "雨だ。\n雨だ。", "translation": "Rain.\nMore rain."},
            {"text": "晴れた。\n暑い。", "translation": "Sunny and hot."},
        ]
    )
    pairs = [view(snapshot, ROOT, article=row)["article"]["parallel"] for row in (0, 1)]
    assert [
        [(plain(line["parts"][0][1]), line["translation"]) for line in lines] for lines in pairs
    ] == [
        [("雨だ。", "Rain."), ("雨だ。", "More rain.")],
        [("晴れた。\n暑い。", "Sunny and hot.")],
    ]


def test_a_scope_survives_its_address_and_a_mangled_one_is_ignored():
    where = (("a=b.c", "x&y"),)
    scope = Scope(
        '"猫" -犬', True, "2024-01-05", "2024-02-01", where, "new", "朝刊", (3, 0), "newest"
    )
    assert read_scope(write_scope(scope)) == scope
    mangled = dict.fromkeys(["since", "until", "only", "own", "order"], "2024-13-45")
    assert read_scope(mangled | {"partial": "", "in.source": ""}) == Scope()


@pytest.mark.parametrize("value", ["0", "https://example.com/a"])
def test_a_column_without_a_name_is_no_source_address_or_translation(add, value):
    snapshot = add([{"": value, "title": "台風", "text": "台風が来た。"}])
    article = open_article(selected(snapshot), 0, Translator("en"))
    assert (article["parallel"], article["url"]) == ([], "")
    assert ("", value) in article["facts"]


def test_blank_values_stand_apart_and_do_not_flatten_the_breakdown(add, sample_rows):
    rows = [row | {"source": "北浜新聞" * (n < 10)} for n, row in enumerate(sample_rows)]
    bars = trend(selected(add(rows)), 0, "source", Translator("en"))["make_up"]["bars"]
    shown = [(bar["value"], bar["count"], bar["share"]) for bar in bars]
    assert shown == [("北浜新聞", "10", 1), ("(blank)", "140", 0)]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_reasons_spell_each_word_as_the_article_does(add, sample_rows, criterion):
    usual = [f"{n}号機のコンピューターが故障した。" * 3 for n in range(8)]
    texts = [*usual, "新型のコンピュータが故障した。" * 3]
    add([*({"text": text} for text in texts), *sample_rows[:30]], criterion=criterion)
    edit_words("news", "ban", ["故障"])
    snapshot = reopen()
    shown = [
        word
        for reason in open_article(selected(snapshot), 8, Translator("en"))["reasons"]
        for word in (
            *reason["words"],
            *(chip["term"] for chip in reason["keywords"]),
            reason["verdict"],
        )
    ]
    assert "コンピュータ" in " ".join(shown) and "コンピューター" not in " ".join(shown)


def test_a_paragraphs_own_columns_are_named_in_the_readers_language():
    turns = ["○森議員　橋の修理を求めます。\n", "○林議員　図書館の建設を求めます。\n"]
    rows = [
        {
            "title": f"第{n}回",
            "text": "".join(turns) + f"{n}件です。",
            "boundaries": [len(turns[0])],
        }
        for n in range(4)
    ]
    corpus = Corpus.create("minutes", rows, by_paragraph=True, progress=False)
    selection = corpus.select(Scope(where=(("document_speakers", "林議員"),)))
    text = Translator("ja")
    view = describe(selection, find_place(selection, {"article": "1"}), {}, text)
    assert {("文書", "第0回"), ("話者", "林議員")} <= {*view["article"]["facts"]}
    assert scope_bar(selection, 0, text)[0]["label"] == "話者: 林議員"
    labels = {name: label for name, _, label in filter_choices(selection, text)["columns"]}
    assert labels["document_speakers"] == "話者"
    assert corpus.briefings.draft(selection, 0, "ja").title.endswith("話者: 林議員")
