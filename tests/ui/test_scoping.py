from collections import Counter

from nanameyomi.messages import Translator
from nanameyomi.storage import marks
from nanameyomi.ui.skim.scope_bar import filter_choices
from tests.opening import selected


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
        offered = dict(filter_choices(selection, Translator("en"))["columns"])["source"]
        assert dict(offered) == {row["source"]: expected[row["source"]] for row in sample_rows}
        assert [n for _, n in offered] == sorted((n for _, n in offered), reverse=True)
