import re
from collections import Counter

from nanameyomi import Corpus
from nanameyomi.figures.diagram import diagram
from nanameyomi.figures.treemap import treemap
from nanameyomi.messages import Translator
from nanameyomi.storage import marks
from nanameyomi.ui.skim.place import find_place
from nanameyomi.ui.skim.scope_bar import filter_choices, own_tree
from tests.opening import selected


def offered_values(selection):
    columns = filter_choices(selection, Translator("en"))["columns"]
    return {name: values for name, values, _ in columns}


def test_the_count_beside_a_filter_is_what_choosing_it_selects(add, sample_rows):
    snapshot = add([row | {"skim": f"skim {n % 3}"} for n, row in enumerate(sample_rows)])
    marks.set_read(snapshot.entry.folder, range(0, 150, 4), True)
    scope = {"query": '"県"', "since": "2026-03-01", "only": "unread"}
    where = (("skim", "skim 1"), ("source", "汐見日報"))
    expected = Counter(
        row["source"]
        for n, row in enumerate(sample_rows)
        if "県" in row["title"] + row["text"]
        and row["date"] >= "2026-03-01"
        and n % 4
        and n % 3 == 1
    )
    assert len(expected) > 1
    for nodes in ((), (0,)):
        selection = selected(snapshot, **scope, where=where, refit_nodes=nodes)
        offered = offered_values(selection)["source"]
        assert dict(offered) == {row["source"]: expected[row["source"]] for row in sample_rows}
        assert [n for _, n in offered] == sorted((n for _, n in offered), reverse=True)


def test_the_id_is_not_offered_as_a_filter(build):
    offered = offered_values(selected(build()))
    assert "source" in offered and "id" not in offered


def test_starred_articles_alone_get_a_tree_of_their_own(build):
    snapshot, starred = build(leaf_size=5), [*range(0, 150, 6)]
    for row in starred:
        marks.set_star(snapshot.entry.folder, row, True)
    assert own_tree(selected(snapshot, only="starred"), 0) == {"only": "starred", "own": "0"}
    refitted = selected(snapshot, only="starred", refit_nodes=(0,))
    assert sorted(refitted.snapshot.tree.order) == starred and refitted.branches(0)


def test_every_box_of_a_variance_diagram_opens_its_branch_under_a_search(build):
    selection = selected(build(criterion="variance", leaf_size=2), query="県")
    for node in (0, *selection.branches(0)):
        boxes = diagram(selection, node, Translator("en"))["layout"]["annotations"]
        named = [int(box["name"]) for box in boxes]
        assert named and [find_place(selection, {"node": str(n)}).node for n in named] == named


def test_a_small_tile_has_three_short_lines_and_a_large_one_its_whole_name(build):
    largest, *_, first, second, third = build(leaf_size=5).tree.branches(0)[:10]
    corpus = Corpus.open("news")
    names = {
        largest: "スマートフォン・ソフトウェア・アプリ",
        first: "航空・探査",
        second: "列車・新幹線・新駅・運賃",
        third: "シェルダックス",
    }
    for node, name in names.items():
        corpus.vocabulary.rename(node, name)
    (trace,) = treemap(corpus.select(), 0, Translator("ja"))["data"]
    lines = {
        int(node): re.sub("<.*?>", "", text.replace("<br>", "\n")).split("\n")
        for node, text in zip(trace["ids"], trace["text"], strict=True)
    }
    assert lines[largest][:5] == ["スマート", "フォン・", "ソフト", "ウェア・", "アプリ"]
    assert lines[first] == ["航空・", "探査", f"{corpus.snapshot().tree.size(first)}件"]
    assert lines[second] == ["列車・", "新幹線・", "…"]
    assert lines[third][:2] == ["シェルダッ", "クス"]


def test_the_map_draws_its_tiles_by_size_and_a_lone_last_branch_as_itself(build, monkeypatch):
    selection = selected(build(), query="県")
    branches = selection.branches(0)
    monkeypatch.setattr("nanameyomi.figures.treemap.MAX_TILES", len(branches) - 1)
    (trace,) = treemap(selection, 0, Translator("en"))["data"]
    assert not any("more" in label for label in trace["labels"])
    named = [int(node) for node in trace["ids"] if not selection.tree.is_rest(int(node))]
    sizes = [*map(selection.tree.size, named)]
    assert named != sorted(named) and sizes == sorted(sizes, reverse=True)
