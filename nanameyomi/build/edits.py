"""Changes a corpus's vocabulary and the names of its branches, in ways that can be undone."""

from collections.abc import Sequence

from clustering import ROOT
from language.normalize import fold
from nanameyomi.analysis.renames import anchor_of
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build.repair import changing
from nanameyomi.build.transaction import BuildTransaction
from nanameyomi.errors import UserError
from nanameyomi.search.substrings import simplify
from nanameyomi.storage import catalog
from nanameyomi.storage.catalog import StoredCorpus
from nanameyomi.storage.edit_records import MAX_WORD_LENGTH, Edit, Kind, word_edits


def edit_words(corpus: str | StoredCorpus, kind: Kind, words: Sequence[str]) -> Edit:
    """Ban keywords, merge keywords into the first of them, or force one compound."""
    with changing(corpus) as build:
        edit = Edit(kind, tuple(dict.fromkeys(_clean(fold(word)) for word in words)))
        _check(edit, Snapshot.open(catalog.get(corpus)))
        _set_edits(build, (*build.edits, edit))
    return edit


def rename_branch(corpus: Snapshot, node: int, new_name: str) -> Edit:
    """The node is one of `corpus`, which need not be the latest build."""
    if not ROOT < node < len(corpus.tree):
        raise UserError("no_such_branch", node=node)
    siblings = {*corpus.tree.branches(corpus.tree.parent(node))} - {node}
    if (new_name := _clean(new_name)) in map(corpus.label, siblings):
        raise UserError("branch_name_taken", name=new_name)
    anchor = anchor_of(corpus.tree, corpus.entry.build, node)
    edit = Edit("rename", (new_name, corpus.label(node) or ""), anchor)
    with changing(corpus.entry) as build:
        _set_edits(build, (*build.edits, edit))
    return edit


def undo(corpus: str | StoredCorpus, edit: Edit) -> None:
    with changing(corpus) as build:
        _set_edits(build, tuple(kept for kept in build.edits if kept != edit))


def _set_edits(build: BuildTransaction, edits: tuple[Edit, ...]) -> None:
    changes_counts = word_edits(edits) != word_edits(build.edits)
    build.edits = edits
    if changes_counts:
        build.follow_edits()


def _clean(word: str) -> str:
    word = " ".join(word.split())
    if not 0 < len(word) <= MAX_WORD_LENGTH:
        raise UserError("bad_word", max_length=MAX_WORD_LENGTH)
    return word


def _check(edit: Edit, corpus: Snapshot) -> None:
    if edit in corpus.entry.build.edits:
        raise UserError("edit_exists")
    if banned := [*filter(corpus.contents.vocabulary_edits.is_banned, edit.words)]:
        raise UserError("is_banned", word=banned[0])
    if edit.kind == "compound":
        (word,) = edit.words
        if (
            len(word) < 2
            or not corpus.contents.search_index.whole_occurrences([simplify(word)]).any()
        ):
            raise UserError("compound_not_found", word=word)
        return
    terms = {word: corpus.contents.vocabulary_edits.term(word) for word in edit.words}
    if unknown := [word for word, term in terms.items() if term is None]:
        raise UserError("not_a_keyword", word=unknown[0])
    if len(set(terms.values())) < (2 if edit.kind == "merge" else 1):
        raise UserError("too_few_keywords" if edit.kind == "merge" else "no_keyword")
