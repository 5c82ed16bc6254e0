"""The public face of the package, after scikit-learn's conventions."""

import sys
from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse, safely_cast_index_arrays

from clustering import weighting
from clustering.effort import Effort
from clustering.scoring import route_by_scores
from clustering.tree import Tree

CRITERIA = ("topic", "variance")

# Up to here a float holds every value, and every midpoint between two, exactly.
_MAX_VALUE = 2**51
_PARAMETERS = ("criterion", "leaf_size", "max_branches", "max_depth")


class KeywordTree:
    """Clusters the rows of an articles-by-terms table into a tree of readable rules.

    Args:
        criterion: `"topic"` gives each branch weighted keywords, and the highest sum wins.
            `"variance"` is Tanaka's method, with one `count > threshold` a branch.
        leaf_size: `variance` splits any node that is larger; `topic` splits one of over twice
            this size if it has several subjects.
        max_branches: The most branches a node may have, the rest included. `topic` then makes
            that many main branches, and leaves out only rows without any keyword. By default it
            makes one for each subject, and `variance` as many as the spine has.
        max_depth: 1 stops at the main branches.

    Attributes:
        tree_: The nodes and their rules.
        labels_: Each training row's main branch, from 0.
        criterion_: The criterion of the fit. New parameters take effect only at the next fit.
        effort_: The paper's Table 2 for a `variance` fit, otherwise None.
    """

    tree_: Tree
    labels_: NDArray[np.int64]
    criterion_: str
    effort_: Effort | None
    n_features_in_: int

    def __init__(
        self,
        criterion: str = "topic",
        leaf_size: int = 20,
        max_branches: int | None = None,
        max_depth: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.leaf_size = leaf_size
        self.max_branches = max_branches
        self.max_depth = max_depth

    def fit(
        self,
        counts: Any,
        y: object = None,
        *,
        headlines: Any = None,
        implied: Any = None,
        term_vectors: Any = None,
        embeddings: Any = None,
        term_weights: Any = None,
        name_weights: Any = None,
        hints: Any = None,
        strict_names: bool = False,
        on_progress: Callable[[float], None] = lambda share_done: None,
    ) -> Self:
        """Build the tree from an integer array or sparse matrix. `y` is ignored.

        The other tables are optional, and only `topic` uses them. They help to choose the branches
        and their names, but are no part of a rule, so new rows need only their counts.

        Args:
            headlines: Articles by terms, non-zero where the term stands in the headline.
            implied: Articles by terms, non-zero where the headline implies the term, as "tram"
                does "railway". Without `headlines`, each whole text counts as its headline.
            term_vectors: Terms by dimensions: pretrained word vectors, or zeros where unknown.
                Their most telling dimensions should come first.
            embeddings: Articles by dimensions, such as a sentence encoder's. The branches then
                follow these instead of the terms, as far as rules and names can.
            term_weights: How much each term says about an article's subject, from 0 to 1. Two rows
                of them give one for the main branches and one for those below.
            name_weights: How well each term would serve in a name, in the same form.
            hints: Articles by anything, non-zero for what they have in common beside their terms,
                such as a footer. If `max_branches` is set, that draws them to one main branch as
                far as their terms agree.
            strict_names: Whether a branch is made only of articles that have or imply its name.
                That suits opinions, where the likest text often says the opposite.
            on_progress: Called now and then with the share of the work that is done.
        """
        self._check_parameters()
        table = self._as_table(counts, self.criterion)
        if table.shape[0] == 0:
            raise ValueError("The table has no rows.")
        max_depth = int(self.max_depth or sys.maxsize)
        # The builders are imported late: they load numba, which readers of a tree can do without.
        if self.criterion == "variance":
            from clustering.variance import build_variance_tree

            self.tree_, self.effort_ = build_variance_tree(
                table,
                leaf_size=int(self.leaf_size),
                max_branches=int(self.max_branches or sys.maxsize),
                max_depth=max_depth,
            )
        else:
            from clustering.splitting import Splitter
            from clustering.topic import build_topic_tree

            self.effort_ = None
            splitter = Splitter(
                weighting.strengths(table, np.uint8),
                leaf_size=int(self.leaf_size),
                max_branches=self.max_branches and int(self.max_branches),
                hints=_as_marks("hints", hints, table.shape[0]),
                headlines=_as_marks("headlines", headlines, *table.shape),
                implied=_as_marks("implied", implied, *table.shape),
                term_vectors=_as_rows("term_vectors", term_vectors, table.shape[1]),
                embeddings=_as_rows("embeddings", embeddings, table.shape[0]),
                term_weights=_as_weights("term_weights", term_weights, table.shape[1]),
                name_weights=_as_weights("name_weights", name_weights, table.shape[1]),
                strict_names=strict_names,
            )
            self.tree_ = build_topic_tree(splitter, max_depth=max_depth, on_progress=on_progress)
        self.criterion_ = self.criterion
        self.labels_ = self.tree_.main_branches()
        self.n_features_in_ = table.shape[1]
        return self

    def fit_predict(self, counts: Any, y: object = None, **fit_params: Any) -> NDArray[np.int64]:
        return self.fit(counts, **fit_params).labels_

    def apply(self, counts: Any) -> NDArray[np.int64]:
        """Return the leaf to which the rules send each row, as a node of `tree_`."""
        if not hasattr(self, "tree_"):
            raise ValueError("This KeywordTree is not fitted yet. Call fit first.")
        table = self._as_table(counts, self.criterion_)
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"The table has {table.shape[1]} columns; the tree has {self.n_features_in_}."
            )
        return route(self.tree_, self.criterion_, table)

    def predict(self, counts: Any) -> NDArray[np.int64]:
        """Return each row's main branch, numbered as in `labels_`."""
        leaves = self.apply(counts)
        return self.labels_[self.tree_.order[self.tree_.start[leaves]]]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: Any) -> Self:
        if unknown := sorted(set(params) - set(_PARAMETERS)):
            raise ValueError(f"Unknown parameters {unknown}; there are {_PARAMETERS}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"KeywordTree({arguments})"

    def __sklearn_tags__(self) -> Any:
        """Let a `Pipeline` end in this class. Only scikit-learn calls it."""
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags("clusterer", TargetTags(required=False), input_tags=InputTags(sparse=True))

    def _check_parameters(self) -> None:
        if self.criterion not in CRITERIA:
            raise ValueError(f"criterion is {self.criterion!r}; choose one of {CRITERIA}.")
        for name in ("leaf_size", "max_branches", "max_depth"):
            value = getattr(self, name)
            is_unset = value is None and name != "leaf_size"
            if not is_unset and not (isinstance(value, Integral) and int(value) >= 1):
                raise ValueError(f"{name} is {value!r}; it must be a whole number from 1.")

    @staticmethod
    def _as_table(counts: Any, criterion: str) -> csr_array:
        """Make canonical CSR with 32-bit indices. The caller's arrays are never written to."""
        values = counts if issparse(counts) else np.asarray(counts)
        if values.ndim != 2 or values.dtype.kind not in "biuf":
            raise ValueError("Expected a two-dimensional table of integers, articles by terms.")
        table = csr_array(values)
        if table.dtype.kind == "f" and (np.isinf(table.data).any() or np.modf(table.data)[0].any()):
            raise ValueError("The table holds fractions, NaN or infinity; expected integers.")
        lowest, highest = int(table.data.min(initial=0)), int(table.data.max(initial=0))
        if max(-lowest, highest) > _MAX_VALUE:
            raise ValueError(f"Values must lie between -{_MAX_VALUE} and {_MAX_VALUE}.")
        if lowest < 0 and criterion == "topic":
            raise ValueError("The topic criterion needs counts, and the table has negative values.")
        indices, offsets = safely_cast_index_arrays(table)
        data = table.data if table.dtype == np.int32 else table.data.astype(np.int64)
        table = csr_array((data, indices, offsets), shape=table.shape)
        if not (table.has_canonical_format and data.all()):
            table = table.copy()
            table.sum_duplicates()
            table.eliminate_zeros()
        return table


def route(tree: Tree, criterion: str, counts: csr_array) -> NDArray[np.int64]:
    """Return the leaf to which a tree's rules send each row."""
    if criterion == "topic":
        return route_by_scores(tree, counts)
    from clustering.variance import route_by_thresholds

    return route_by_thresholds(tree, counts)


def _as_marks(name: str, marks: Any, n_rows: int, n_columns: int | None = None) -> csr_array | None:
    """Make a table of ones where the given one is not zero."""
    if marks is None:
        return None
    table = (csr_array(marks) != 0).astype(np.float32)
    if table.shape[0] != n_rows:
        raise ValueError(f"{name} has {table.shape[0]} rows, and counts has {n_rows}.")
    if n_columns not in (None, table.shape[1]):
        raise ValueError(f"{name} has {table.shape[1]} columns, and counts has {n_columns}.")
    return table


def _as_rows(name: str, rows: Any, n_expected: int) -> Any:
    """Check a table of vectors. An object that makes its rows on request is left as it is."""
    if rows is None:
        return None
    if isinstance(rows, list | tuple) or hasattr(rows, "__array__") or issparse(rows):
        rows = np.asarray(rows)
        if rows.ndim != 2 or rows.dtype.kind not in "biuf" or not np.isfinite(rows).all():
            raise ValueError(f"{name} must be a dense two-dimensional array of finite numbers.")
    if len(rows) != n_expected:
        raise ValueError(f"{name} has {len(rows)} rows; expected {n_expected}.")
    return rows


def _as_weights(name: str, weights: Any, n_terms: int) -> NDArray[np.float32]:
    values = np.asarray(np.ones(n_terms) if weights is None else weights, np.float32)
    if values.shape not in ((n_terms,), (2, n_terms)) or not np.all((values >= 0) & (values <= 1)):
        raise ValueError(f"{name} must be {n_terms} numbers from 0 to 1, or two such rows.")
    return np.broadcast_to(values, (2, n_terms))


def compile_kernels(criterion: str) -> None:
    """Load a criterion's machine code, compiling it if this is the first use after install."""
    KeywordTree(criterion, leaf_size=1).fit(np.eye(4, dtype=np.int32))
