"""An editor's merges, splits, new branches and moves, through the API and the commands."""

import random
from collections import Counter

import numpy as np
import pytest

from clustering import ROOT
from nanameyomi import Corpus, UserError
from nanameyomi.analysis.shaping.reasons import EditEffect, find_reasons
from nanameyomi.analysis.shaping.snapshot import unshaped
from nanameyomi.messages import Translator
from nanameyomi.ui.common.reasons import headline_of_moved
from tests.commands import fail, lines, run
from tests.opening import files_with

WORDS = ["台風", "容疑者", "病院", "市長", "選挙", "大雨", "高校", "鉄道", "警察", "住民", "会社"]


@pytest.fixture
def corpus(sample_rows):
    return Corpus.create("news", sample_rows, leaf_size=5, progress=False)


def rows_of(corpus, node):
    return {*corpus.snapshot().tree.rows(node).tolist()}


def mains(corpus):
    tree = corpus.snapshot().tree
    return [node for node in tree.branches(ROOT) if not tree.is_rest(node)]


def having(corpus, *words):
    contents = corpus.snapshot().contents
    terms = [contents.vocabulary_edits.term(word) for word in words]
    found = contents.terms.counts.toarray()[:, terms].any(axis=1) & contents.is_present
    return {*np.flatnonzero(found).tolist()}


def named(corpus, name):
    return next(
        line["node"] for line in corpus.branches().to_dict("records") if line["name"] == name
    )


def state(corpus):
    return corpus.branches()[["parent", "name", "articles"]].fillna(-1).to_dict("records")


def main_of(corpus, id_):
    frame = corpus.to_frame()
    return frame.loc[frame["id"] == id_, "branch"].item()


def elsewhere(corpus, id_):
    """A main branch that does not hold this article, with its name."""
    snapshot = corpus.snapshot()
    node = next(node for node in mains(corpus) if snapshot.name(node) != main_of(corpus, id_))
    return node, snapshot.name(node)


def lapsed(corpus):
    return [has_lapsed for _, has_lapsed in corpus.tree.changes()]


class Reference:
    """The same edits, on a path of labels for each article. Each step loops over them all."""

    def __init__(self, corpus):
        tree = corpus.snapshot().tree
        self.paths = {row: tuple(tree.path(tree.leaf_of(row))[1:]) for row in tree.order.tolist()}
        self.moved = set()

    def groups(self):
        found = {}
        for row, path in self.paths.items():
            for depth in range(1, len(path) + 1):
                found.setdefault(path[:depth], set()).add(row)
        return found

    def path_of(self, rows):
        (path,) = (path for path, members in self.groups().items() if members == rows)
        return path

    def merge(self, first, second, label):
        depth = next(depth for depth, (a, b) in enumerate(zip(first, second)) if a != b)  # noqa: B905
        for row, path in self.paths.items():
            for part in (first, second):
                if path[: len(part)] == part:
                    self.paths[row] = (*first[:depth], label, *path[len(part) - 1 :])

    def dissolve(self, branch):
        for row, path in self.paths.items():
            if path[: len(branch)] == branch:
                self.paths[row] = branch[:-1] + path[len(branch) :]

    def take(self, source, parent, found, label):
        for row in found - self.moved:
            if self.paths[row][: len(source)] == source:
                self.paths[row] = (*parent, label)

    def move(self, rows, leaf):
        self.paths |= dict.fromkeys(rows, leaf)
        self.moved |= rows


def edit_at_random(corpus, reference, rng, label):
    """Make one edit in both. Branches are matched by their articles, so those must be unique."""
    snapshot = corpus.snapshot()
    tree, groups = snapshot.tree, Counter(map(frozenset, reference.groups().values()))
    nodes = [node for node in range(1, len(tree)) if groups[frozenset(rows_of(corpus, node))] == 1]
    ids = getattr(snapshot, "branch_ids", None)
    # What an edit has made is divided further than the reference divides it.
    plain = [node for node in nodes if not ids or ids[node] < len(unshaped(snapshot).tree)]
    node, other = rng.sample(plain, 2)
    path, other_path = (reference.path_of(rows_of(corpus, at)) for at in (node, other))
    words = rng.sample(WORDS, 2)
    match rng.choice(["merge", "dissolve", "split", "make", "move"]):
        case "merge":
            corpus.tree.merge(node, other)
            reference.merge(path, other_path, label)
        case "dissolve":
            corpus.tree.split(node)
            reference.dissolve(path)
        case "split":
            corpus.tree.split(node, *words)
            reference.take(path, path[:-1], having(corpus, *words), label)
        case "make":
            corpus.tree.make(*words)
            reference.take((), (), having(corpus, *words), label)
        case "move" if not tree.branches(node):
            corpus.tree.move(row=(row := rng.randrange(len(tree.order))), to=node)
            reference.move({*snapshot.contents.versions(row)}, path)


def outer_groups(corpus):
    """The articles of each branch, apart from the branches within one made from keywords."""
    inner, found = set(), set()
    for line in corpus.branches().to_dict("records")[1:]:
        if line["parent"] in inner or line["edit"] in ("make", "split"):
            inner.add(line["node"])
        if line["parent"] not in inner and line["n_articles"]:
            found.add((line["depth"], frozenset(rows_of(corpus, line["node"]))))
    return found


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_agree_with_a_reference_and_undo_exactly(corpus, seed):
    rng, reference, states = random.Random(seed), Reference(corpus), [state(corpus)]
    while len(states) < 9:
        try:
            edit_at_random(corpus, reference, rng, f"edit {len(states)}")
        except UserError:
            continue
        if len(corpus.tree.changes()) == len(states):
            states.append(state(corpus))
        expected = {(len(path), frozenset(rows)) for path, rows in reference.groups().items()}
        assert outer_groups(corpus) == expected
    snapshot = corpus.snapshot()
    tree, counts = snapshot.tree, snapshot.terms.counts
    assert sorted(tree.order) == [*range(150)]
    for node in range(len(tree)):
        assert not any(map(tree.is_rest, tree.branches(node)[:-1]))
    routed = snapshot.route(counts)
    for row in range(150):
        reasons = find_reasons(snapshot, counts[[row]], row)
        effects = [reason for reason in reasons.listed if isinstance(reason, EditEffect)]
        assert {effect.node for effect in effects} <= {*tree.path(tree.leaf_of(row))}
        is_as_by_rules = snapshot.node_of(reasons.leaf_by_rules) == tree.leaf_of(row)
        assert is_as_by_rules or any(effect.overrules for effect in effects)
        if routed[row] != tree.leaf_of(row):  # as a new text, it would follow a moved article
            assert find_reasons(snapshot, counts[[row]]).listed[-1].cause == "alike"
    for edit, _ in reversed(corpus.tree.changes()):
        assert state(corpus) == states.pop()
        corpus.tree.undo(edit)
    assert state(corpus) == states.pop()


def test_undoing_an_earlier_edit_gives_the_tree_in_which_it_was_never_made(corpus):
    first, second, *_ = mains(corpus)
    shown = corpus.snapshot()
    corpus.tree.merge(first, second)
    expected = state(corpus)
    corpus.tree.undo(1)
    made = corpus.tree.make("住民")
    corpus.tree.move("crime-01", to=named(corpus, "住民"))
    corpus.vocabulary.rename(named(corpus, "住民"), "地域")
    corpus.tree.merge(first, second, shown=shown)
    assert main_of(corpus, "crime-01") == "地域"
    corpus.tree.undo(made)
    assert state(corpus) == expected
    assert lapsed(corpus) == [True, True, False]


def test_a_merged_name_is_as_true_of_each_part_as_its_own(corpus):
    before, parts = corpus.snapshot(), mains(corpus)[:3]
    rows = [rows_of(corpus, part) for part in parts]
    corpus.tree.merge(*parts[:2])
    (merged,) = corpus.branches().query("edit == 'merge_branches'")["node"]
    corpus.tree.merge(merged, next(at for at in mains(corpus) if rows_of(corpus, at) == rows[2]))
    after = corpus.snapshot()
    assert [rows_of(corpus, part) for part in after.tree.branches(merged)] == rows
    for part, members in zip(parts, rows, strict=True):
        covered = members & having(corpus, *after.name_words(merged))
        assert len(covered) >= 0.9 * len(members & having(corpus, *before.name_words(part))) > 0
    assert f"{len(before.tree.branches(ROOT)) - 2} main branches" in repr(corpus)


def test_a_branch_is_not_called_by_a_word_that_was_taken_from_it(corpus):
    before = corpus.snapshot()
    node = next(
        node
        for node in mains(corpus)
        if rows_of(corpus, node) - having(corpus, before.name_words(node)[0])
    )
    word, rows = before.name_words(node)[0], rows_of(corpus, node)
    corpus.tree.split(node, word)
    after = corpus.snapshot()
    assert (after.name(node + 1), rows_of(corpus, node + 1)) == (word, rows & having(corpus, word))
    assert word not in after.name_words(node) or after.name(node).endswith("(other)")


def test_a_large_new_branch_is_divided_by_names_that_are_true(corpus):
    words = [corpus.snapshot().name_words(node)[0] for node in mains(corpus)[:4]]
    corpus.tree.make(*words)
    snapshot, made = corpus.snapshot(), named(corpus, "・".join(words))
    assert rows_of(corpus, made) == having(corpus, *words)
    below = [node for node in snapshot.tree.branches(made) if not snapshot.tree.is_rest(node)]
    assert all(rows_of(corpus, at) <= having(corpus, *snapshot.name_words(at)) for at in below)
    assert snapshot.tree.branches(made)


def test_batches_and_classify_follow_edits_and_a_rebuild_keeps_them(sample_rows):
    corpus = Corpus.create("news", sample_rows[::2], leaf_size=5, progress=False)
    corpus.tree.make("住民")
    corpus.tree.merge(*mains(corpus)[:2])
    names = corpus.branches()["name"].tolist()
    foretold = corpus.classify(sample_rows[1::2])["node"].tolist()
    corpus.add(sample_rows[1::2])
    assert corpus.to_frame()["node"].tolist()[75:] == foretold
    assert corpus.branches()["name"].tolist() == names
    assert rows_of(corpus, named(corpus, "住民")) == having(corpus, "住民")
    corpus.rebuild()
    assert rows_of(corpus, named(corpus, "住民")) == having(corpus, "住民")


def test_a_merge_and_a_move_find_their_branches_in_another_tree(corpus):
    parts = [rows_of(corpus, node) for node in mains(corpus)[:2]]
    corpus.tree.merge(*mains(corpus)[:2])
    node, _ = elsewhere(corpus, "crime-01")
    neighbours = rows_of(corpus, node)
    corpus.tree.move("crime-01", to=node)
    corpus.rebuild(leaf_size=8)
    assert lapsed(corpus) == [False, False]
    frame = corpus.to_frame()
    assert len({frame.loc[[*rows], "branch"].mode()[0] for rows in parts}) == 1
    assert main_of(corpus, "crime-01") == frame.loc[[*neighbours], "branch"].mode()[0]


def test_corrections_and_later_like_articles_follow_a_move_and_others_stay(corpus, sample_rows):
    article = next(row for row in sample_rows if row["id"] == "crime-01")
    before = corpus.to_frame()["branch"]
    home, (node, name) = main_of(corpus, "crime-01"), elsewhere(corpus, "crime-01")
    corpus.tree.move("crime-01", to=node)
    changed = corpus.to_frame()[corpus.to_frame()["branch"] != before]
    assert {*changed.index} == {*corpus.snapshot().contents.versions(changed.index[0])}
    sentences = article["text"].split("。")
    follow_up = {
        "id": "next",
        "title": "続報",
        "text": "。".join(sentences[len(sentences) // 2 :: -1]),
    }
    assert corpus.classify([follow_up])["branch"].item() == name
    corpus.add([article | {"title": "訂正"}, follow_up])
    assert main_of(corpus, "crime-01") == main_of(corpus, "next") == name
    assert corpus.explain("crime-01")["edit"].iloc[-1] == "moved"
    assert corpus.explain("next")["edit"].iloc[-1] in ("alike", "rewrite")
    corpus.undo_batch()
    assert main_of(corpus, "crime-01") == name
    corpus.remove(rows=[*changed.index])
    assert lapsed(corpus) == [True]
    assert corpus.classify([article])["branch"].item() == home
    corpus.restore()
    assert main_of(corpus, "crime-01") == name


def test_an_own_tree_and_a_backup_have_the_edited_branch(corpus, tmp_path):
    corpus.tree.make("住民")
    assert {*corpus.to_frame(own_tree_of=named(corpus, "住民")).index} == having(corpus, "住民")
    corpus.export(backup := tmp_path / "news.nanameyomi")
    assert state(Corpus.create("copy", paths=backup, progress=False)) == state(corpus)


def test_an_erasure_leaves_no_word_of_the_article_in_any_edit(sample_rows, home):
    secret = "鬼瓦権蔵"
    private = [
        {
            "id": f"private-{n}",
            "title": f"{secret}の件{n}",
            "text": f"{secret}が住民と{n}回会った。" * 5,
        }
        for n in range(3)
    ]
    corpus = Corpus.create("news", sample_rows + private, leaf_size=5, progress=False)
    corpus.vocabulary.compound(secret)
    corpus.rebuild()  # which keeps the compound among the edits that the tree was fitted with
    corpus.tree.make(secret, "台風")
    corpus.tree.move("private-0", to=mains(corpus)[0])
    corpus.tree.merge(named(corpus, f"{secret}・台風"), mains(corpus)[1])
    corpus.vocabulary.rename(mains(corpus)[0], f"{secret}と警察")
    corpus.erase([row["id"] for row in private])
    assert files_with("鬼瓦", home) == files_with("権蔵", home) == []
    assert lapsed(corpus)[1:4] == [False, True, False]
    assert rows_of(corpus, named(corpus, "台風")) <= having(corpus, "台風")
    assert corpus.tree.changes()[-1][0].words[0].endswith("〓と警察")
    (move,) = (edit for edit, _ in corpus.tree.changes() if edit.kind == "move")
    assert headline_of_moved(corpus.snapshot(), move, Translator("ja")) == "（消去した記事）"


def test_a_variance_tree_refuses_edits_and_keeps_those_it_has(corpus):
    corpus.tree.make("住民")
    edited = state(corpus)
    corpus.rebuild(criterion="variance")
    assert lapsed(corpus) == [True]
    with pytest.raises(UserError, match="topic criterion"):
        corpus.tree.merge(1, 2)
    corpus.rebuild(criterion="topic")
    assert state(corpus) == edited


def test_the_same_request_twice_is_one_edit(corpus):
    shown = corpus.snapshot()
    assert corpus.tree.merge(1, 2, shown=shown) == corpus.tree.merge(1, 2, shown=shown)
    assert len(corpus.tree.changes()) == 1


def test_an_edit_that_can_do_nothing_says_why(corpus):
    tree = corpus.snapshot().tree
    leaf, row = tree.leaf_of(0), 0
    main = next(node for node in mains(corpus) if tree.branches(node))
    corpus.tree.make("住民", shown=(shown := corpus.snapshot()))
    for change, cause in [
        (lambda: corpus.tree.merge(1, 1), "two branches"),
        (lambda: corpus.tree.merge(1, 9999), "no branch 9999"),
        (lambda: corpus.tree.merge(main, tree.branches(main)[0], shown=shown), "already inside"),
        (lambda: corpus.tree.split(leaf, shown=shown), "Choose the keywords"),
        (lambda: corpus.tree.split(named(corpus, "住民"), "住民"), "would not split"),
        (lambda: corpus.tree.make(), "Choose a keyword"),
        (lambda: corpus.tree.make("住民"), "already been made"),
        (lambda: corpus.tree.make("ない語"), "not a keyword"),
        (lambda: corpus.tree.make("住民", under=1), "No article there"),
        (lambda: corpus.tree.make(*WORDS), "at most 5"),
        (lambda: corpus.tree.move(row=row, to=leaf, shown=shown), "already in that"),
    ]:
        with pytest.raises(UserError, match=cause):
            change()
    assert len(corpus.tree.changes()) == 1


def test_the_command_makes_lists_and_undoes_each_kind(corpus):
    before = state(corpus)
    lines("edit-tree", "news", "--keyword", "住民", "--keyword", "市長")
    lines("edit-tree", "news", "--move", "crime-01", "--to", named(corpus, "住民・市長"))
    lines(
        "edit-tree", "news", "--split", next(filter(corpus.snapshot().tree.branches, mains(corpus)))
    )
    listed = lines("edit-tree", "news", "--merge", 1, "--merge", 2)
    assert [line["kind"] for line in listed] == ["make", "move", "split", "merge_branches"]
    assert (listed[1]["ids"], listed[1]["branches"]) == (["crime-01"], ["住民・市長"])
    assert main_of(corpus, "crime-01") == "住民・市長"
    assert run("edit-tree", "news", "--move", "crime-01").exit_code == 2
    assert "no change 9" in fail("edit-tree", "news", "--undo", 9)
    for _ in listed:
        lines("edit-tree", "news", "--undo", 1)
    assert state(corpus) == before


def test_one_undo_takes_back_one_of_two_equal_renames(build):
    build()
    corpus = Corpus.open("news")
    renames = [corpus.vocabulary.rename(1, name) for name in ("甲", "乙", "甲", "乙")]
    corpus.vocabulary.undo(renames[3])
    assert [edit.words[0] for edit, _ in corpus.vocabulary.changes()] == ["甲", "乙", "甲"]
