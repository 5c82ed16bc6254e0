"""A stored corpus, open for reading."""

import gc
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT, KeywordTree, Tree
from clustering.typicality import Typicality
from language.counting import TermCounts
from nanameyomi.corpus import database, index
from nanameyomi.corpus.library import Entry
from nanameyomi.corpus.naming import name_branches
from nanameyomi.corpus.settings import Settings
from nanameyomi.ingest import Article
from nanameyomi.messages import Problem


class Corpus:
    """One build of a corpus. It never changes, so threads and sessions can share it."""

    def __init__(self, entry: Entry, terms: TermCounts, tree: Tree, criterion: str) -> None:
        self.entry = entry
        self.terms = terms
        self.tree = tree
        self.criterion = criterion
        self.ranked_rows = lru_cache(64)(self._rank_rows)
        self._topic_keywords: dict[int, list[str]] = {}

    @classmethod
    def open(cls, entry: Entry) -> Self:
        try:
            stored = index.load(entry.folder / entry.build.index, entry.build.n_articles)
        except (OSError, EOFError, ValueError) as error:
            raise Problem("damaged_index", name=entry.name) from error
        return cls(entry, stored.terms, stored.tree, entry.build.settings.criterion)

    def refit(self, settings: Settings, max_depth: int | None = None) -> tuple[Self, KeywordTree]:
        """The same articles under another tree, which is not stored."""
        model = index.fit_tree(self.terms, settings, max_depth=max_depth)
        return type(self)(self.entry, self.terms, model.tree_, settings.criterion), model

    def articles(self, rows: Iterable[int]) -> list[Article]:
        with database.connect(self.entry.folder) as stored:
            return [stored.article(int(row)) for row in rows]

    def keywords(self, node: int) -> list[str]:
        """A branch's name and a few more keywords. None for the root or a rest branch."""
        if node == ROOT:
            return []
        if self.criterion == "variance":
            return [self.terms.vocabulary[term] for term in self.tree.rule(node).terms]
        if node not in self._topic_keywords:
            names_above: list[str] = []
            for branch in self.tree.path(node)[1:]:
                if branch not in self._topic_keywords:
                    parent = self.tree.parent(branch)
                    named = name_branches(self.tree, self.terms.vocabulary, parent, names_above)
                    self._topic_keywords.update(zip(self.tree.branches(parent), named, strict=True))
                names_above += self._topic_keywords[branch][:1]
        return self._topic_keywords[node]

    def threshold(self, node: int) -> float | None:
        """The count that a `variance` branch's keyword must exceed."""
        values = self.tree.rule(node).values
        return float(values[0]) if self.criterion == "variance" and len(values) else None

    def label(self, node: int) -> str | None:
        """A branch's name, unlike any sibling's. None for the root or a rest branch."""
        keywords, threshold = self.keywords(node), self.threshold(node)
        if not keywords:
            return None
        return keywords[0] if threshold is None else f"{keywords[0]} > {threshold:.15g}"

    def _rank_rows(self, node: int) -> NDArray[np.int64]:
        """A node's articles, most typical first. At the root the main branches take turns."""
        if node != ROOT or not self.tree.branches(ROOT):
            return self._typicality.rank(self.tree.rows(node))
        rows = [self._typicality.rank(self.tree.rows(main)) for main in self.tree.branches(ROOT)]
        turn = np.concatenate([np.arange(len(own)) for own in rows])
        return np.concatenate(rows)[np.argsort(turn, stable=True)]

    @cached_property
    def _typicality(self) -> Typicality:
        return Typicality(self.terms.counts)


@lru_cache(8)
def open_shared(entry: Entry) -> Corpus:
    """One copy of a build for all sessions."""
    return Corpus.open(entry)


def release_shared() -> None:
    """Unmap the files. A mapped corpus keeps its disk space, and Windows cannot delete it."""
    open_shared.cache_clear()
    gc.collect()
