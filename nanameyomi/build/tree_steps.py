"""The ways in which a build brings its tree forward: fitting, routing and repairing."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from clustering import Effort, Tree, route
from clustering.revision import revise_rules
from language.counting import TermCounts
from nanameyomi.analysis.fitting import ReadOpenings, fit_tree
from nanameyomi.analysis.vocabulary_edits import VocabularyEdits
from nanameyomi.build.stages import StageProgress
from nanameyomi.settings import TreeSettings
from nanameyomi.storage.edit_records import Edit, word_edits

Edits = tuple[Edit, ...]
Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Trees:
    """Holds a build's two trees, and the history that `Manifest` keeps of them."""

    fitted: Tree
    current: Tree  # with the editor's changes, and the articles that are there now
    n_fitted: int
    fitted_edits: Edits
    earlier_fits: tuple[Edits, ...]
    effort: Effort | None
    seconds: float


@dataclass(frozen=True)
class TreeSteps:
    """Each method gives the next `Trees` for the corpus as it will be after the build."""

    settings: TreeSettings
    edits: Edits
    present: Rows
    # Gives the counts as some edits leave them, and those edits in the form that made them.
    terms_under: Callable[[Edits], tuple[TermCounts, VocabularyEdits]]
    read_openings: ReadOpenings
    progress: StageProgress
    started: float  # when the build began, by `time.perf_counter`

    def fit(self) -> Trees:
        """Build a new tree of all the articles."""
        return self._fit(self.present, self.edits)

    def settle(self, trees: Trees) -> Trees:
        """Route added and restored articles by the rules as they are, and drop absent ones."""
        self.progress.report("tree", 0)
        tree = trees.current
        stays = np.isin(tree.order, self.present)
        rows, leaves = tree.order[stays], tree.leaves()[stays]
        if len(new := np.setdiff1d(self.present, rows, assume_unique=True)):
            rows, leaves = np.append(rows, new), np.append(leaves, self._route(tree, new))
        return replace(trees, current=tree.holding(rows, leaves))

    def follow_edits(self, trees: Trees, erased: set[int]) -> Trees:
        """Keep the nodes and mend their rules or, where that cannot be done, fit the tree again.

        Each fit is of the rows that the last rebuild had, and starts from the edits that an earlier
        fit had. So undoing an edit gives back the very tree from before it.
        """
        edits, n_fitted = word_edits(self.edits), trees.n_fitted
        rows = np.setdiff1d(trees.fitted.order, [*erased])
        rows = rows if len(rows) else self.present
        past = (*trees.earlier_fits, trees.fitted_edits)
        usable = [fitted_edits for fitted_edits in past if {*fitted_edits} <= {*edits}]
        tree = None
        if self.settings.criterion == "topic" and usable:
            trees = trees if usable[-1] == trees.fitted_edits else self._fit(rows, usable[-1])
            tree = self._revised(trees)
        if tree is None:
            trees = self._fit(rows, edits)
            tree = trees.fitted
        return replace(
            trees,
            current=tree.holding(self.present, self._route(tree, self.present)),
            n_fitted=n_fitted,
            earlier_fits=tuple(fit for fit in usable if fit != trees.fitted_edits),
        )

    def drop_terms(self, trees: Trees, lost: list[int]) -> Trees:
        """Take terms that no article has any more out of the rules, so that they name nothing.

        Under `variance` there is no need, as a branch with such a term is empty and never shown.
        """
        ruled = np.intersect1d(lost, np.append(trees.fitted.rule_terms, trees.current.rule_terms))
        if self.settings.criterion != "topic" or not len(ruled):
            return trees
        counts, both = self.terms_under(self.edits)[0].counts, (trees.fitted, trees.current)
        fitted, current = (revise_rules(tree, counts, ruled.tolist(), {}) for tree in both)
        if fitted is None or current is None:
            return self.fit()
        return replace(trees, fitted=fitted, current=current)

    def _fit(self, rows: Rows, edits: Edits) -> Trees:
        self.progress.report("tree", 0)
        terms, on_progress = self.terms_under(edits)[0], partial(self.progress.report, "tree")
        tree, effort = fit_tree(
            terms, rows, self.settings, self.read_openings, on_progress=on_progress
        )
        seconds = time.perf_counter() - self.started
        return Trees(tree, tree, terms.counts.shape[0], word_edits(edits), (), effort, seconds)

    def _route(self, tree: Tree, rows: Rows) -> Rows:
        return route(tree, self.settings.criterion, self.terms_under(self.edits)[0].counts[rows])

    def _revised(self, trees: Trees) -> Tree | None:
        """Mend the fitted tree's rules for the edits since, unless one would be left empty."""
        (new, new_edits), (old, old_edits) = map(self.terms_under, (self.edits, trees.fitted_edits))
        sources = dict(new_edits.sources().items() - old_edits.sources().items())
        changed = sorted({*sources, *np.unique((new.counts != old.counts).indices).tolist()})
        return revise_rules(trees.fitted, new.counts, changed, sources)
