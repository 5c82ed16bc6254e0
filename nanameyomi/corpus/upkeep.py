"""Changes that take a moment and can be taken back: removing articles, and vocabulary edits."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from clustering import ROOT
from language.normalize import fold
from nanameyomi.corpus import database, library
from nanameyomi.corpus.corpus import Corpus, Damaged
from nanameyomi.corpus.draft import Draft
from nanameyomi.corpus.edits import MAX_WORD_LENGTH, Edit, Kind, word_edits
from nanameyomi.corpus.failures import explained
from nanameyomi.corpus.mending import open_mended
from nanameyomi.corpus.renames import anchor_of
from nanameyomi.messages import Problem
from nanameyomi.search.substrings import simplify


def remove(name: str, rows: Collection[int]) -> int:
    """Returns how many left the tree, searches and exports. Their text and marks are kept."""
    with _changing(name) as draft:
        rows = {*rows} - {*draft.stored.removed_rows()}
        draft.stored.set_removed(rows, True)
        if len(draft.stored.removed_rows()) == draft.stored.n_rows():
            raise Problem("none_left", name=name)
        draft.settle()
    return len(rows)


def restore(name: str, rows: Collection[int] | None = None) -> int:
    """These rows, or all. Returns how many came back."""
    with _changing(name) as draft:
        removed = {*draft.stored.removed_rows()}
        restored = removed if rows is None else removed & {*rows}
        draft.stored.set_removed(restored, False)
        draft.settle()
    return len(restored)


def rows_with_ids(name: str, ids: Iterable[str]) -> set[int]:
    """Every version of each."""
    with database.connect(library.get(name).folder) as stored:
        found = {id_: stored.rows_with_id(id_) for id_ in ids}
    if unknown := [id_ for id_, rows in found.items() if not rows]:
        raise Problem("no_such_id", id=unknown[0])
    return {row for rows in found.values() for row in rows}


def edit_words(name: str, kind: Kind, words: Sequence[str]) -> Edit:
    """Ban keywords, merge keywords into the first of them, or force one compound."""
    with _changing(name) as draft:
        edit = Edit(kind, tuple(dict.fromkeys(_clean(fold(word)) for word in words)))
        _check(edit, Corpus.open(library.get(name)))
        _set_edits(draft, (*draft.edits, edit))
    return edit


def rename_branch(corpus: Corpus, node: int, new_name: str) -> Edit:
    """The node is one of `corpus`, which need not be the latest build."""
    if not ROOT < node < len(corpus.tree):
        raise Problem("no_such_branch", node=node)
    siblings = {*corpus.tree.branches(corpus.tree.parent(node))} - {node}
    if (new_name := _clean(new_name)) in map(corpus.label, siblings):
        raise Problem("branch_name_taken", name=new_name)
    anchor = anchor_of(corpus.tree, corpus.entry.build, node)
    edit = Edit("rename", (new_name, corpus.label(node) or ""), anchor)
    with _changing(library.name_now(corpus.entry)) as draft:
        _set_edits(draft, (*draft.edits, edit))
    return edit


def undo(name: str, edit: Edit) -> None:
    with _changing(name) as draft:
        _set_edits(draft, tuple(own for own in draft.edits if own != edit))


def _set_edits(draft: Draft, edits: tuple[Edit, ...]) -> None:
    changes_counts = word_edits(edits) != word_edits(draft.edits)
    draft.edits = edits
    if changes_counts:
        draft.follow_edits()


def _clean(word: str) -> str:
    word = " ".join(word.split())
    if not 0 < len(word) <= MAX_WORD_LENGTH:
        raise Problem("bad_word", max_length=MAX_WORD_LENGTH)
    return word


def _check(edit: Edit, corpus: Corpus) -> None:
    if edit in corpus.entry.build.edits:
        raise Problem("edit_exists")
    if banned := [*filter(corpus.contents.glossary.is_banned, edit.words)]:
        raise Problem("is_banned", word=banned[0])
    if edit.kind == "compound":
        (word,) = edit.words
        if (
            len(word) < 2
            or not corpus.contents.search_index.whole_occurrences([simplify(word)]).any()
        ):
            raise Problem("compound_not_found", word=word)
        return
    terms = {word: corpus.contents.glossary.term(word) for word in edit.words}
    if unknown := [word for word, term in terms.items() if term is None]:
        raise Problem("not_a_keyword", word=unknown[0])
    if len(set(terms.values())) < (2 if edit.kind == "merge" else 1):
        raise Problem("too_few_keywords" if edit.kind == "merge" else "no_keyword")


@contextmanager
def _changing(name: str) -> Iterator[Draft]:
    open_mended(name)
    with explained(), library.reserve(name):
        entry = library.get(name)
        with (
            database.connect(entry.folder) as stored,
            Draft(stored, entry.folder, entry.build) as draft,
        ):
            if not draft.is_sound:
                raise Damaged(entry)
            yield draft
            draft.commit()
