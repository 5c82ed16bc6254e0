"""Any run of tree edits, undos, batches and rebuilds leaves a sound tree that can be explained."""

import random
from contextlib import suppress

import numpy as np
import pytest

from clustering import ROOT
from nanameyomi import Corpus, UserError
from nanameyomi.analysis.selection import Scope
from nanameyomi.messages import Translator
from nanameyomi.ui.skim.page import describe
from nanameyomi.ui.skim.place import find_place
from tests.build.test_tree_edits import WORDS, having, named, rows_of


def change_at_random(corpus, rng, waiting):
    tree = corpus.snapshot().tree
    # What earlier edits have made is chosen more often than its share.
    made = corpus.branches().dropna(subset="edit")["node"].tolist()
    nodes = [*range(1, len(tree)), *made * 3, *(at for node in made for at in tree.branches(node))]
    node, other, row = rng.choice(nodes), rng.choice(nodes), int(rng.choice(tree.order))
    words = rng.sample(WORDS, rng.randint(1, 3))
    edits = [
        lambda: corpus.tree.merge(node, other),
        lambda: corpus.tree.split(node),
        lambda: corpus.tree.split(node, *words),
        lambda: corpus.tree.make(*words, under=rng.choice([ROOT, node])),
        lambda: corpus.tree.move(row=row, to=node),
    ]
    others = [
        lambda: corpus.tree.undo(rng.randint(1, 6)),
        lambda: corpus.vocabulary.rename(node, f"名前{row}"),
        lambda: corpus.vocabulary.ban(words[0]),
        lambda: corpus.add([waiting.pop() for _ in range(4)]),
        lambda: corpus.remove(rows=[row]),
        corpus.rebuild,
    ]
    rng.choice(edits * 3 + others)()


def assert_sound(corpus, rng):
    selection = corpus.select(Scope())
    snapshot, tree = selection.snapshot, selection.snapshot.tree
    assert sorted(tree.order) == np.flatnonzero(snapshot.contents.is_present).tolist()
    for node in range(len(tree)):
        if branches := tree.branches(node):
            assert sum(map(tree.size, branches)) == tree.size(node)
            assert not any(map(tree.is_rest, branches[:-1]))
            assert len({*map(snapshot.name, branches)}) == len(branches)
    for row in rng.sample(tree.order.tolist(), 5):
        place = find_place(selection, {"article": str(row)})
        reasons = describe(selection, place, {}, Translator("ja"))["article"]["reasons"]
        assert reasons
        assert all(reason["words"] or reason["verdict"] for reason in reasons)


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_leaves_a_sound_tree(sample_rows, seed):
    rng = random.Random(seed)
    rows = rng.sample(sample_rows, len(sample_rows))
    corpus, waiting = Corpus.create("news", rows[:110], leaf_size=5, progress=False), rows[110:]
    for _ in range(30):
        with suppress(UserError):
            change_at_random(corpus, rng, waiting)
        assert_sound(corpus, rng)
    assert len(corpus.tree.changes()) > 5


def test_a_tree_without_branches_takes_a_new_one():
    corpus = Corpus.create(
        "news", [{"id": n, "text": "住民が避難した。"} for n in range(3)], progress=False
    )
    assert corpus.tree.n_main_branches() == 0
    corpus.tree.make("住民")
    assert corpus.branches()["name"].tolist() == ["(all)", "住民", "(other)"]
    assert rows_of(corpus, 1) == having(corpus, "住民") == {0, 1, 2}


def test_a_branch_may_be_made_of_later_articles_only(sample_rows):
    corpus = Corpus.create("news", sample_rows[:100], leaf_size=5, progress=False)
    later = [{"text": f"金魚の品評会が開かれ、金魚{n}匹が並んだ。"} for n in range(5)]
    corpus.add(later[:4])
    corpus.tree.make("金魚")
    corpus.add(later[4:])
    assert rows_of(corpus, named(corpus, "金魚")) == {*range(100, 105)}


def test_a_merged_branch_that_a_rebuild_disperses_is_made_again_from_its_name(sample_rows):
    corpus = Corpus.create("news", sample_rows, leaf_size=2, progress=False)
    before = corpus.snapshot()
    tree, named_nodes = before.tree, [at for at in range(len(before.tree)) if before.label(at)]
    small = min((at for at in named_nodes if tree.parent(at) != ROOT), key=tree.size)
    main = next(at for at in named_nodes if at not in tree.path(small))
    word, rows = before.name_words(small)[0], rows_of(corpus, small)
    corpus.tree.merge(main, small)
    corpus.rebuild(leaf_size=100)  # which leaves no branch that small
    assert [has_lapsed for _, has_lapsed in corpus.tree.changes()] == [False]
    nodes = corpus.branches().set_index("node")
    (again,) = nodes.index[nodes["edit"] == "make"]
    assert nodes.loc[nodes.loc[again, "parent"], "edit"] == "merge_branches"
    assert rows_of(corpus, again) & rows & having(corpus, word)
