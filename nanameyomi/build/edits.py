"""Changes a corpus's vocabulary and the names of its branches, in ways that can be undone."""

from collections.abc import Sequence
from uuid import uuid4

from clustering import ROOT
from language.normalize import fold
from nanameyomi.analysis.shaping.snapshot import anchor_at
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
        edit = Edit(kind, clean_words(words))
        _check(edit, Snapshot.open(catalog.get(corpus)))
        _set_edits(build, (*build.edits, edit))
    return edit


def rename_branch(corpus: Snapshot, node: int, new_name: str) -> Edit:
    """The node is one of `corpus`, which need not be the latest build."""
    check_branch(corpus, node)
    siblings = {*corpus.tree.branches(corpus.tree.parent(node))} - {node}
    if (new_name := _clean(new_name)) in map(corpus.label, siblings):
        raise UserError("branch_name_taken", name=new_name)
    # The same rename may be made twice, with another between, and Undo must tell the two apart.
    words = (new_name, corpus.label(node) or "")
    edit = Edit("rename", words, anchor_at(corpus, node), id=uuid4().hex)
    with changing(corpus.entry) as build:
        _set_edits(build, (*build.edits, edit))
    return edit


def undo(corpus: str | StoredCorpus, edit: Edit) -> None:
    with changing(corpus) as build:
        # An erasure may have blanked an edit's words since, but never changes its id.
        others = (kept for kept in build.edits if (kept.id or kept) != (edit.id or edit))
        _set_edits(build, tuple(others))


def check_branch(snapshot: Snapshot, node: int) -> None:
    if not ROOT < node < len(snapshot.tree):
        raise UserError("no_such_branch", node=node)


def clean_words(words: Sequence[str]) -> tuple[str, ...]:
    """Spell typed keywords as the vocabulary does, and drop repeats."""
    return tuple(dict.fromkeys(_clean(fold(word)) for word in words))


def terms_of(snapshot: Snapshot, words: Sequence[str]) -> list[int]:
    """Look up keywords, and raise an error for the first that is banned or unknown."""
    _check_not_banned(snapshot, words)
    terms = {word: snapshot.contents.vocabulary_edits.term(word) for word in words}
    if unknown := [word for word, term in terms.items() if term is None]:
        raise UserError("not_a_keyword", word=unknown[0])
    return [term for term in terms.values() if term is not None]


def _check_not_banned(snapshot: Snapshot, words: Sequence[str]) -> None:
    if banned := [*filter(snapshot.contents.vocabulary_edits.is_banned, words)]:
        raise UserError("is_banned", word=banned[0])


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
    if edit.kind == "compound":
        _check_not_banned(corpus, edit.words)
        (word,) = edit.words
        if (
            len(word) < 2
            or not corpus.contents.search_index.whole_occurrences([simplify(word)]).any()
        ):
            raise UserError("compound_not_found", word=word)
        return
    if len({*terms_of(corpus, edit.words)}) < (2 if edit.kind == "merge" else 1):
        raise UserError("too_few_keywords" if edit.kind == "merge" else "no_keyword")
