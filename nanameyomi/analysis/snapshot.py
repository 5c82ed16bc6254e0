"""A stored corpus, open for reading."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import ROOT, Effort, Tree, route
from clustering.scoring import take_columns
from clustering.typicality import MAX_RANKED, in_proportion
from language.counting import TermCounts
from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.fitting import fit_tree
from nanameyomi.analysis.full_names import full_name
from nanameyomi.analysis.naming import (
    N_CANDIDATES,
    holds_a_siblings_name,
    name_branches,
    second_name,
    stored_name,
)
from nanameyomi.analysis.renames import given_names
from nanameyomi.ingest import Article
from nanameyomi.messages import Message
from nanameyomi.settings import TreeSettings
from nanameyomi.storage import index
from nanameyomi.storage.catalog import CatalogEntry, DamagedIndexError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# A branch is loose if its name is in less than this share of its articles, or if they have so
# little else in common that their mean cosine is below this. A sample of this size shows both.
_LOOSE_COVER, _LOOSE_COHESION = 2 / 3, 0.02
_LOOSENESS_SAMPLE = 200
# A name is completed from this many of its branch's articles, and this much of each text.
_FULL_NAME_SAMPLE, _FULL_NAME_TEXT_LENGTH = 30, 2000


class Snapshot:
    """One build's articles under one tree. It never changes, so threads can share it."""

    def __init__(
        self, contents: Contents, tree: Tree, criterion: str, names: dict[int, str]
    ) -> None:
        self.contents, self.entry, self.vocabulary = contents, contents.entry, contents.vocabulary
        self.tree = tree
        self.criterion = criterion
        self.effort = self.entry.build.effort  # of the fit that made `tree`
        self.given_names = names  # by the editor
        self.ranked_rows = lru_cache(64)(self._rank_rows)
        self.is_loose = cache(self._is_loose)
        self._stored_name = cache(lambda node: stored_name(tree, self.vocabulary, node))
        self._full_name = cache(self._find_full_name)
        self._second_names = cache(self._find_second_names)
        self._topic_keywords: dict[int, list[str]] = {}
        self.caches: dict[object, Callable[..., Any]] = {}  # see `cached_in_snapshot`

    @classmethod
    def open(cls, entry: CatalogEntry) -> Self:
        try:
            stored = index.load(entry.folder, entry.build)
        except (OSError, EOFError, ValueError) as error:
            raise DamagedIndexError(entry) from error
        names = given_names(stored.tree, entry.build)
        return cls(Contents(entry, stored), stored.tree, entry.build.settings.criterion, names)

    @property
    def terms(self) -> TermCounts:
        return self.contents.terms

    def refit(
        self,
        settings: TreeSettings,
        rows: NDArray[np.int64] | None = None,
        max_depth: int | None = None,
    ) -> "tuple[Snapshot, Effort | None]":
        """Its articles, or those of some ascending rows, under a new tree that is not stored."""
        rows = np.sort(self.tree.order) if rows is None else rows
        tree, effort = fit_tree(
            self.terms, rows, settings, self.contents.openings, max_depth=max_depth
        )
        refitted = Snapshot(self.contents, tree, settings.criterion, {})
        refitted.effort = effort
        return refitted, effort

    def route(self, counts: csr_array) -> NDArray[np.int64]:
        """Give the leaf in which a batch would put each row of counts."""
        return route(self.tree, self.criterion, counts)

    def articles(self, rows: Iterable[int]) -> list[Article]:
        return self.contents.articles(rows)

    def keywords(self, node: int) -> list[str]:
        """List a branch's name and a few more keywords. The root and a rest branch have none."""
        if node == ROOT:
            return []
        if self.criterion == "variance":
            return [self.vocabulary[term] for term in self.tree.rule(node).terms]
        if node not in self._topic_keywords:
            names_above: list[str] = []
            for branch in self.tree.path(node)[1:]:
                if branch not in self._topic_keywords:
                    parent = self.tree.parent(branch)
                    named = name_branches(self.tree, self.vocabulary, parent, names_above)
                    self._topic_keywords.update(zip(self.tree.branches(parent), named, strict=True))
                names_above += self._topic_keywords[branch][:1]
        return self._topic_keywords[node]

    def threshold(self, node: int) -> float | None:
        """Return the count that a `variance` branch's keyword must exceed."""
        values = self.tree.rule(node).values
        return float(values[0]) if self.criterion == "variance" and len(values) else None

    def name_words(self, node: int) -> list[str]:
        """List the one to three words of a branch's name. The root and a rest have none."""
        if name := self._stored_name(node):
            return [*name]
        first = self.keywords(node)[:1]
        if first and self.criterion == "topic" and self.tree.parent(node) == ROOT:
            return first + self._second_names(node)
        return first

    def _find_second_names(self, main: int) -> list[str]:
        rows = np.sort(self.fitted_rows(main))
        word = second_name(self.tree, self.terms, main, self.keywords(main)[0], rows)
        return [word] if word else []

    def written_words(self, node: int) -> list[str]:
        """List the words of a name as they are shown: its keywords, or a phrase for one."""
        phrase = self._full_name(node)
        return [phrase] if phrase else self.name_words(node)

    def _find_full_name(self, node: int) -> str | None:
        """Only the second level is completed, as listing all names would read every article."""
        tree, name = self.tree, self._stored_name(node)
        if len(name) != 1 or len(tree.path(node)) != 3:
            return None
        if self.vocabulary.rules.counts_opinions:  # the phrase may be an opinion on the word
            return None
        rows = np.sort(self.fitted_rows(node))
        rows = rows[:: 1 + len(rows) // _FULL_NAME_SAMPLE]
        # Headlines may write the term in another phrase than the keyword that it has grown to.
        word = next(filter(name[0].__contains__, self.vocabulary.spellings(tree.name_terms(node))))
        phrase = full_name(word, [*self.contents.openings(rows, _FULL_NAME_TEXT_LENGTH)])
        is_fuller = len(phrase) > len(name[0]) if word in phrase else phrase not in name[0]
        if not is_fuller or holds_a_siblings_name(tree, self.vocabulary, node, phrase):
            return None
        # The branches of a film's two stars may both find its title. The larger one gets it.
        larger = range(tree.branches(tree.parent(node)).start, node)
        return phrase if word in phrase or phrase not in map(self._full_name, larger) else None

    def fitted_rows(self, node: int) -> NDArray[np.int64]:
        """Names go by the articles that the tree was fitted to, so that no batch changes one."""
        rows = self.tree.rows(node)
        return rows[rows < self.entry.build.n_fitted]

    def more_keywords(self, node: int) -> list[str]:
        """List the keywords that a branch's name does not show."""
        if node in self.given_names:
            return self.keywords(node)
        name, written = self.name_words(node), self.written_words(node)
        if written == name:
            return [word for word in self.keywords(node) if word not in name]
        return [word for word in self.keywords(node) if word not in written[0]]

    def label(self, node: int) -> str | None:
        """Return the editor's name for a branch, or its own. The root and a rest have neither."""
        words, threshold = self.written_words(node), self.threshold(node)
        if node in self.given_names or not words:
            return self.given_names.get(node)
        return "・".join(words) if threshold is None else f"{words[0]} ≥ {int(threshold) + 1}"

    def name(self, node: int, language: str = "en") -> str:
        """Return a node's `label`, or a word in this language for the root or a rest."""
        return self.label(node) or Message("root" if node == ROOT else "rest").text(language)

    def path_names(self, node: int, language: str = "en") -> list[str]:
        """List the names from a node's main branch down to the node."""
        return [self.name(step, language) for step in self.tree.path(node)[1:] or [ROOT]]

    def _is_loose(self, node: int) -> bool:
        """Tell whether a `topic` branch's name is too weak a guide to skip the branch by."""
        rows = self.tree.rows(node)
        if self.criterion != "topic" or not self.keywords(node) or len(rows) < 2:
            return False
        rows = rows[:: 1 + len(rows) // _LOOSENESS_SAMPLE]
        is_covered = self._has_name(node, rows).mean() >= _LOOSE_COVER
        return not is_covered or self.contents.typicality.cohesion(rows) < _LOOSE_COHESION

    def _has_name(self, node: int, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Tell for each row whether it has a word of a branch's name."""
        terms = self.tree.name_terms(node)
        if not len(terms):
            words, terms = self.name_words(node), self.tree.rule(node).terms[:N_CANDIDATES]
            terms = terms[[self.vocabulary[term] in words for term in terms]]
        cells = take_columns(self.terms.counts[rows], np.sort(terms))
        return np.asarray(np.diff(cells.indptr) > 0)

    def _rank_rows(self, node: int) -> NDArray[np.int64]:
        """Order a node's articles so that the first few are typical of the whole of it.

        At the root the main branches take turns. In a `topic` branch the articles that have its
        name come first, and its own branches are shown in proportion to their sizes.
        """
        tree, branches = self.tree, self.tree.branches(node)
        if node == ROOT and branches:
            rankings = [*map(self.ranked_rows, branches)]
            turn = np.concatenate([np.arange(len(ranking)) for ranking in rankings])
            return np.concatenate(rankings)[np.argsort(turn, stable=True)]
        rows = tree.rows(node)
        ranked = self.contents.typicality.rank(rows)
        if self.criterion != "topic" or node == ROOT:
            return ranked
        ranked, unranked = np.split(ranked, [MAX_RANKED])
        if not tree.is_rest(node):
            ranked = ranked[np.argsort(~self._has_name(node, ranked), stable=True)]
        if branches:
            by_row = np.argsort(rows)
            places = tree.start[node] + by_row[rows.searchsorted(ranked, sorter=by_row)]
            ranked = in_proportion(ranked, tree.stop[branches].searchsorted(places, side="right"))
        return np.append(ranked, unranked)


def cached_in_snapshot(
    function: Callable[Concatenate[Snapshot, Arguments], Result],
) -> Callable[Concatenate[Snapshot, Arguments], Result]:
    """Keeps a function's latest results in the corpus that is its first argument.

    A cache in the function's module would keep old builds alive, and their files mapped.
    """

    @wraps(function)
    def cached(corpus: Snapshot, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if function not in corpus.caches:
            corpus.caches[function] = lru_cache(32)(partial(function, corpus))
        result: Result = corpus.caches[function](*args, **kwargs)
        return result

    return cached
