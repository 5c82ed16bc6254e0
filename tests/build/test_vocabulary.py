import numpy as np
import pytest

from clustering import CRITERIA, ROOT, route
from nanameyomi.build import edits as editing
from nanameyomi.build import indexing
from nanameyomi.build.importing import rebuild
from nanameyomi.errors import UserError
from tests.opening import reopen


def column(corpus, word):
    return corpus.terms.counts[:, [corpus.contents.vocabulary_edits.term(word)]].toarray().ravel()


def rule_words(corpus):
    return {corpus.terms.vocabulary[term] for term in corpus.tree.rule_terms}


def state(corpus):
    tree = corpus.tree
    return [(corpus.name(node), sorted(tree.rows(node))) for node in range(len(tree))]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_tree_follows_each_edit_without_an_analysis_and_all_can_be_undone(
    build, sample_rows, criterion, monkeypatch
):
    before = build(criterion=criterion, leaf_size=5)
    monkeypatch.setattr(indexing, "BatchAnalyser", None)
    banned = before.keywords(1)[0]
    edits = [
        editing.edit_words("news", "ban", [banned]),
        editing.edit_words("news", "merge", ["教員", "医師"]),
        editing.edit_words("news", "compound", ["夜勤の鯨"]),
    ]
    after = reopen()
    assert not {banned, "医師"} & rule_words(after)
    assert np.array_equal(column(after, "医師"), column(before, "教員") + column(before, "医師"))
    in_texts = [f"{row['title']}\n{row['text']}".count("夜勤の鯨") for row in sample_rows]
    assert column(after, "夜勤の鯨").tolist() == in_texts
    assert np.array_equal(column(after, "夜勤"), column(before, "夜勤") - in_texts)
    routed = route(after.tree, criterion, after.terms.counts)
    assert np.array_equal(routed[after.tree.order], after.tree.leaves())
    assert after.contents.search("教員").is_full[column(before, "医師") > 0].all()

    for edit in edits:
        editing.undo("news", edit)
    assert state(reopen()) == state(before)


def test_a_ban_keeps_the_branches_and_outlasts_a_batch_and_a_rebuild(add, sample_rows):
    before = add(sample_rows[::2], leaf_size=10)
    edit = editing.edit_words("news", "ban", ["台風"])
    assert np.array_equal(reopen().tree.branch_offsets, before.tree.branch_offsets)
    add(sample_rows)
    rebuild("news")
    assert "台風" not in rule_words(reopen())
    editing.undo("news", edit)
    assert "台風" in rule_words(reopen())


def test_a_name_stays_with_its_articles_through_a_rebuild(build):
    before = build(leaf_size=5)
    node = next(main for main in before.tree.branches(ROOT) if "詐欺" in before.name(main))
    editing.rename_branch(before, node, "事件")
    assert reopen().name(node) == "事件"
    rebuild("news", {"max_branches": 9})
    after = reopen()
    ((named, name),) = after.given_names.items()
    assert name == "事件"
    assert len({*after.tree.rows(named)} & {*before.tree.rows(node)}) > before.tree.size(node) / 2


@pytest.mark.parametrize(
    ("kind", "words", "cause"),
    [
        ("ban", ["ない語"], "not a keyword"),
        ("ban", [], "Choose"),
        ("merge", ["台風", "台風"], "two keywords"),
        ("compound", ["どこにもない"], "must stand"),
        ("compound", [" "], "1 to 60"),
    ],
)
def test_an_edit_that_can_do_nothing_says_why(build, kind, words, cause):
    entry = build().entry
    with pytest.raises(UserError, match=cause):
        editing.edit_words("news", kind, words)
    assert reopen().entry == entry


def test_a_compound_is_not_counted_inside_another_word(add):
    texts = ["ランドの夜が来た。", "ポーランドの夜が来た。", "ランドの夜景。"]
    add([{"text": text} for text in texts])
    editing.edit_words("news", "compound", ["ランドの夜"])
    contents = reopen().contents
    term = contents.vocabulary_edits.term("ランドの夜")
    marked = [
        sum(found.term == term for found in contents.vocabulary_edits.mentions(text))
        for text in texts
    ]
    assert contents.terms.counts[:, [term]].toarray().ravel().tolist() == marked == [1, 0, 1]


def test_a_name_is_kept_as_typed_and_is_never_a_siblings(build):
    editing.rename_branch(build(), 1, "事件（社会部）①")
    assert reopen().name(1) == "事件（社会部）①"
    with pytest.raises(UserError, match="already called"):
        editing.rename_branch(reopen(), 2, "事件（社会部）①")


@pytest.mark.parametrize("criterion", CRITERIA)
def test_undoing_an_edit_after_a_batch_gives_back_the_same_tree(add, sample_rows, criterion):
    add(sample_rows[::2], criterion=criterion, leaf_size=2)
    corpus = add(sample_rows)
    # Banning a whole rule leaves no way to keep the nodes, so even a `topic` tree is fitted again.
    rules = (corpus.tree.rule(node).terms for node in range(len(corpus.tree)))
    shortest = min(filter(len, rules), key=len)
    states, edits = [], []
    for words in (["台風"], [corpus.terms.vocabulary[term] for term in shortest]):
        states.append(state(reopen()))
        edits.append(editing.edit_words("news", "ban", words))
    assert reopen().entry.build.folders.fitted != corpus.entry.build.folders.fitted
    while edits:
        editing.undo("news", edits.pop())
        assert state(reopen()) == states.pop()


def test_a_forced_compound_stays_in_the_name_of_its_branch(add, sample_rows):
    places = ["北浜", "汐見", "若葉", "東嶺", "南港", "西野"]
    texts = [f"{place}で星空の図書館が開かれた。" for place in places]
    snapshot = add([*sample_rows[:40], *({"text": text * 3} for text in texts)], leaf_size=5)
    main = snapshot.tree.path(snapshot.tree.leaf_of(40))[1]
    assert {"星空", "図書館"} & {*snapshot.name_words(main)}
    editing.edit_words("news", "compound", ["星空の図書館"])
    assert "星空の図書館" in reopen().name_words(main)
