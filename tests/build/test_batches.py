"""Adding and removing articles while the tree stays."""

import numpy as np
import pytest

from clustering import CRITERIA, route
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.build import removal
from nanameyomi.build.importing import import_files, rebuild
from nanameyomi.errors import UserError
from tests.opening import reopen, selected


def leaves(corpus):
    return dict(zip(corpus.tree.order.tolist(), corpus.tree.leaves().tolist(), strict=True))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_batch_is_routed_by_the_rules_and_yesterday_stays(add, sample_rows, criterion):
    before = add(sample_rows[::2], criterion=criterion, leaf_size=4)
    add(sample_rows[1::4])
    after = add(sample_rows[3::4])
    nodes = range(len(before.tree))
    assert [*map(after.name, range(len(after.tree)))] == [*map(before.name, nodes)]
    assert leaves(before).items() <= leaves(after).items()
    assert leaves(after) == dict(enumerate(route(after.tree, criterion, after.terms.counts)))
    for node in nodes:
        below = {row for row, leaf in leaves(after).items() if node in after.tree.path(leaf)}
        assert {*after.tree.rows(node)} == below
    assert np.flatnonzero(selected(after, only="new").is_selected).tolist() == [*range(75, 150)]


def test_a_batch_on_new_subjects_is_reported_and_a_rebuild_takes_it_in(
    add, sample_rows, write_jsonl
):
    is_new_subject = [row["id"].startswith(("baseball", "science")) for row in sample_rows]
    known = [row for row, is_new in zip(sample_rows, is_new_subject, strict=True) if not is_new]
    add([row for number, row in enumerate(known) if number % 8], leaf_size=5)
    assert not find_misfits(add(known[::8])).calls_for_rebuild

    path = write_jsonl(sample_rows)
    receipt = import_files("news", [(path.name, path)])
    assert [message.key for message in receipt.outcome] == ["routed", "rebuild_advised"]
    is_misfit = find_misfits(reopen()).is_misfit
    assert not is_misfit[:105].any()
    assert is_misfit[105:120].mean() < 0.25 < 0.5 < is_misfit[120:].mean()
    rebuild("news")
    assert not find_misfits(reopen()).is_misfit.any()


def test_a_removed_article_is_nowhere_until_it_is_restored(add, sample_rows, write_jsonl):
    before = add(sample_rows)
    removal.remove("news", [7])
    path = write_jsonl(sample_rows)
    assert [note.key for note in import_files("news", [(path.name, path)]).notes] == [
        "still_removed"
    ]
    corpus = reopen()
    assert leaves(corpus) == {row: leaf for row, leaf in leaves(before).items() if row != 7}
    assert not corpus.contents.search(sample_rows[7]["title"]).is_hit[7]
    assert removal.restore("news") == 1
    assert leaves(reopen()) == leaves(before)

    removal.remove("news", [7])
    rebuild("news", {"leaf_size": 5})
    assert {*leaves(reopen())} == {*range(150)} - {7}
    removal.restore("news", [7])
    assert reopen().contents.search(sample_rows[7]["title"]).top(1) == [7]


def test_the_last_article_cannot_be_removed(add):
    add([{"text": "雨"}, {"text": "雪"}])
    with pytest.raises(UserError, match="no article"):
        removal.remove("news", [0, 1])
    assert reopen().tree.size(0) == 2


def test_overlapping_files_without_ids_add_each_article_once(sample_rows, write_jsonl):
    rows = [{"text": row["text"]} for row in sample_rows[:30]]
    files = [
        (name, write_jsonl(part, name))
        for name, part in [("a.jsonl", rows[:20]), ("b.jsonl", rows[10:])]
    ]
    assert [import_files("news", files).n_added for _ in range(2)] == [30, 0]


def test_a_changed_side_column_is_reported_and_makes_no_new_article(add, sample_rows, write_jsonl):
    add([row | {"views": 1} for row in sample_rows[:10]])
    rows = [sample_rows[0] | {"views": 2}, sample_rows[1] | {"source": "別の新聞"}]
    receipt = import_files("news", [("a.jsonl", write_jsonl(rows))])
    assert (receipt.n_known, receipt.n_added) == (1, 1)
    assert [note.key for note in receipt.notes] == ["shared_ids", "other_columns"]
