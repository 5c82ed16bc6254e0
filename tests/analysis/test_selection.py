"""Marks, filters, own trees and trends."""

import gc
import weakref
from collections import Counter

import numpy as np
import pytest

from nanameyomi.analysis.selection import Scope, find, select
from nanameyomi.analysis.trends import rising, timeline
from nanameyomi.build.importing import rebuild
from nanameyomi.storage import database, marks
from nanameyomi.storage.marks import Pick
from tests.opening import reopen, selected


def rows_of(selection):
    return np.flatnonzero(selection.is_selected).tolist()


def test_marks_outlast_a_batch_and_a_rebuild_and_never_wait_for_one(add, sample_rows):
    folder = add(sample_rows[:50]).entry.folder
    with database.connect(folder) as stored:
        stored.set_name("news")  # holds the write lock, as an import does
        marks.set_read(folder, [1, 2, 3], True)
        marks.set_read(folder, [2], False)
        marks.set_star(folder, 3, True)
        marks.set_tags(folder, 3, "＃朝刊、 要確認,朝刊")
        marks.set_note(folder, 4, "'); DROP TABLE picks; --\n😀")
        marks.set_note(folder, 5, " ")
    add(sample_rows)
    rebuild("news", {"criterion": "variance"})
    snapshot = reopen()
    assert selected(snapshot).marks.picks == {
        3: Pick(True, ("朝刊", "要確認")),
        4: Pick(note="'); DROP TABLE picks; --\n😀"),
    }
    unread = selected(snapshot, only="unread")
    assert {*range(150)} - {*rows_of(unread)} == {1, 3}
    assert select(snapshot, unread.scope, unread.marks, kept=[1]).is_selected[1]
    assert rows_of(selected(snapshot, only="picked")) == [3, 4]
    assert (
        rows_of(selected(snapshot, only="starred"))
        == rows_of(selected(snapshot, tag="朝刊"))
        == [3]
    )


def test_filters_agree_with_reading_each_row(build, sample_rows):
    where = (("source", "汐見日報"), ("source", "北浜新聞"), ("id", "ＷＥＡＴＨＥＲ"))
    selection = selected(
        build(), since="2026-05-01", until="2026-09-16", where=where, order="newest"
    )
    expected = [
        row
        for row, article in enumerate(sample_rows)
        if "2026-05-01" <= article["date"] <= "2026-09-16"
        and article["source"] in ("汐見日報", "北浜新聞")
        and article["id"].startswith("weather")
    ]
    assert rows_of(selection) == expected != []
    dates = [sample_rows[row]["date"] for row in selection.ranked_rows(0)]
    assert dates == sorted(dates, reverse=True)
    make_up = selection.snapshot.contents.facets.column("source").make_up(np.array(expected))
    assert dict(make_up) == Counter(sample_rows[row]["source"] for row in expected)


def test_a_result_and_then_one_of_its_branches_get_a_tree_of_their_own(build):
    snapshot = build(leaf_size=5)
    found, refitted = (selected(snapshot, query="県", refit_nodes=nodes) for nodes in ((), (0,)))
    assert sorted(refitted.snapshot.tree.order) == rows_of(found) == rows_of(refitted)
    assert all(map(refitted.tree.size, range(len(refitted.tree))))
    inner = selected(snapshot, query="県", refit_nodes=(0, 1))
    assert rows_of(inner) == sorted(refitted.tree.rows(1)) and inner.tree.branches(0)


def test_a_dropped_corpus_takes_its_selections_and_mapped_files_with_it(add, sample_rows):
    add(sample_rows[:100])
    snapshot = add(sample_rows[100:])
    for scope in (Scope(query="県"), Scope(query="県", refit_nodes=(0,)), Scope(only="misfits")):
        assert find(snapshot, scope) is find(snapshot, scope)
    mapped = snapshot.tree.order.base, snapshot.contents.search_index.shards[0].texts.units.base
    assert all(isinstance(array, np.memmap) for array in mapped)
    references = [weakref.ref(held) for held in (snapshot, snapshot.contents, *mapped)]
    del snapshot, mapped
    gc.collect()
    assert [reference() for reference in references] == [None] * 4


@pytest.mark.parametrize(
    ("n_days", "unit"), [(1, "day"), (300, "week"), (2000, "month"), (9000, "year")]
)
def test_a_timeline_counts_each_dated_article_in_its_bar(n_days, unit):
    days = np.datetime64("2001-03-05") + np.random.default_rng(0).integers(n_days, size=500)
    days = np.append(days, np.array(["NaT", "1950-01-01"], "M8[D]"))
    line = timeline(days)
    assert (line.unit, line.has_strays, line.counts.sum()) == (unit, True, 501)
    for first, stop, count in zip(line.edges, line.edges[1:], line.counts, strict=False):
        assert count == sum(first <= day < stop for day in days)
    assert timeline(days[-2:-1]) is None


def test_the_typhoon_rises_in_its_month(build, sample_rows):
    months = np.array([row["date"][:7] for row in sample_rows])
    now, before = np.flatnonzero(months == "2026-09"), np.flatnonzero(months < "2026-09")
    rises = {rise.word: rise for rise in rising(build().terms, now, before, 5)}
    has_it = np.array(["台風" in row["title"] + row["text"] for row in sample_rows])
    assert rises["台風"][1:] == (has_it[now].sum(), has_it[before].sum())
