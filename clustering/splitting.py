"""Splits one node of a `topic` tree: embeds its articles, finds their subjects, and makes rules."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.branches import (
    Branch,
    Proposal,
    make_branches,
    make_fixed_branches,
    with_used_names,
)
from clustering.embedding import Dense, blend, embed, follow_hints, principal_components
from clustering.kmeans import cluster
from clustering.names import SEARCHED, Integers, NameFinder
from clustering.refinement import refine_clusters
from clustering.rules import learn_rules
from clustering.scoring import take_columns
from clustering.subjects import are_subjects, find_subjects, keep_groups, nameless_shares
from clustering.tree import ROOT

MAX_KEYWORDS = 400

# A larger node learns its rules from a sample, so that only routing grows with its size.
_MAX_SAMPLE = 12_000
# No later step mends a set number of clusters, so they are found with more of the rare terms.
_MAX_TERMS, _MAX_TERMS_IF_FIXED = 10_000, 20_000
_ROOT_DIMENSIONS, _SUB_DIMENSIONS = 128, 40
# Lower groups start from words and not from clusters, so rougher axes serve them as well.
_ROOT_ITERATIONS, _SUB_ITERATIONS = 2, 1
# Meanings get two dimensions a group, within these limits: a few broad groups need few axes.
_MEANING_DIMENSIONS = 32, 64
# Below the root, where nodes are many, articles are embedded by this much of each word vector.
_SUB_MEANING_WIDTH = 48
# When articles are embedded, a term in the headline gains this much strength.
_HEADLINE_STRENGTH = 2

# A node is expected to fall into at most this many groups, and keeps at most a screenful.
_ROOT_CLUSTERS, _SUB_CLUSTERS = 36, 24
_ROOT_SWAPS = 16  # tries to move a centre, which `cluster` explains
_MAX_SUBJECTS = 36
# Fewer articles than this, or than this share of their node, do not earn a line in the tree.
_MIN_SUBJECT_SIZE, _MIN_SUBJECT_SHARE = 4, 0.005
# A term that more of a node's headlines show is true of the node, as 交通 is of 鉄道, and so
# cannot name a part of it.
_MAX_SHOWN_SHARE = 0.7
# So few articles cannot show that their groups are more than chance. Whoever asks for leaves this
# small gets the groups untested.
_TOO_FEW_TO_TEST = 40
# A node is split only if its named branches would hold enough of it. One of a few leaves' size can
# be skimmed as it is, so much is asked of it, while a large one is helped by any subject.
_LEAVES_IN_NODE, _MIN_NAMED_SHARE_IF_LARGE = (8, 50), 0.1
# Other is no one subject, so it cannot be skipped unread as it is, and less is asked of it.
_MIN_NAMED_SHARE_OF_OTHER = 0.35

# Each of the pairs below has a value for short texts and one for long texts, which have these
# numbers of terms on average. Texts in between get a value in between.
_TERMS_A_TEXT = 10, 40
# A headline shares few words with others on its subject, so word vectors must say more about it,
# and its branch's rule must list more words. An article's own words, rare names too, say enough.
_MEANING_SHARE = 0.55, 0.3
_KEYWORDS_FACTOR = 5, 1
# Names are sought among this many terms for each cluster.
_NAME_TERMS_A_CLUSTER = 100, 40
# Many short answers say only what their node's name does, so fewer can be under a further name.
_MIN_NAMED_SHARE_IF_SMALL = 0.4, 0.65
# Short texts say little about which words belong together, so the word vectors must show more.
_MIN_MEANING_COSINE = 0.45, 0.3
# An article has many rare words that are beside its point, so rarity counts for less in it.
_IDF_POWER = 1.0, 0.5
# A term in a single text links it to no other except by its meaning, which only short texts need.
_MIN_FREQUENCY = 1, 2

_SORT_COST = 30  # Sorting a cell costs as much as passing over this many columns.


class Rows(Protocol):
    """A two-dimensional array, or anything that gives the rows of one when they are asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Integers, /) -> NDArray[np.floating]: ...


class _Sample(NamedTuple):
    """The articles that a node learns from, with only the terms that can tell them apart."""

    rows: Integers  # their rows in the whole table
    terms: Integers  # the columns of the tables below, in the whole table
    strengths: csr_array
    in_headlines: csr_array  # without headlines, all of `strengths`
    shown: csr_array  # those, and the terms that they imply
    idf: Dense  # with the caller's weights
    vectors: csr_array  # TF-IDF rows of length 1
    meanings: Dense  # each term's word vector


@dataclass(frozen=True)
class Splitter:
    """Splits any node of one tree. `KeywordTree` and its `fit` describe the fields."""

    strengths: csr_array  # a byte a cell, as this is the largest table of a build
    leaf_size: int
    max_branches: int | None
    hints: csr_array | None
    headlines: csr_array | None
    implied: csr_array | None
    term_vectors: Rows | None
    embeddings: Rows | None
    term_weights: Dense  # (2, n_terms): for main branches, and for those below
    name_weights: Dense  # in the same two rows
    strict_names: bool

    def split(self, node: int, parent: Branch) -> list[Branch]:
        """Return the node's branches. It has none if it is small enough, or is one subject."""
        rows = parent.rows
        n_clusters = self._n_clusters(node, len(rows))
        if n_clusters < 2:
            return []
        # A generator for each node keeps the result independent of the threads' timing.
        rng = np.random.default_rng(node)
        table, terms = self._table(node, rows)
        sample = self._sample(node, table, rows, terms, n_clusters, rng)
        if sample is None:
            return []
        least_named = self._least_named_share(node, parent)
        is_fixed = self._is_fixed(node)
        points = self._embed(node, sample, n_clusters, rng, is_fixed=is_fixed)
        name_weights = self.name_weights[int(node != ROOT), sample.terms]
        name_weights[np.isin(sample.terms, parent.used_names)] = 0
        if node != ROOT:
            n_shown = weighting.article_frequency(sample.shown)
            name_weights[n_shown > _MAX_SHOWN_SHARE * len(points)] = 0
        finder = NameFinder(
            sample.strengths,
            sample.shown,
            points,
            name_weights,
            sample.meanings,
            max_terms=n_clusters * round(self._by_length(_NAME_TERMS_A_CLUSTER)),
            min_meaning_cosine=self._by_length(_MIN_MEANING_COSINE),
        )
        if is_fixed:
            # No later step mends these clusters, so they get more tries.
            labels = cluster(points, n_clusters, min(max(100_000 // len(points), 30), 200), rng)
            labels = refine_clusters(points, sample.vectors, labels)
            names = finder.name(labels, are_related=False).terms
        else:
            # Main branches are kinds of news, which share wording more than any one word.
            clusters = cluster(points, n_clusters, _ROOT_SWAPS, rng) if node == ROOT else None
            labels, names = find_subjects(
                points,
                finder,
                clusters,
                min_size=self._min_size(len(points)),
                max_subjects=self.max_branches - 1 if self.max_branches else _MAX_SUBJECTS,
                is_strict=self.strict_names,
            )
            if (
                len(names)
                and len(points) > _TOO_FEW_TO_TEST
                and (labels >= 0).mean() >= least_named
            ):
                kept = np.flatnonzero(
                    are_subjects(sample.vectors, finder.hits(names)[SEARCHED], names)
                )
                if node != ROOT or len(kept) > 1:  # any main keywords are better than none
                    labels, names = keep_groups(labels, kept), names[kept]
        if len(names) == 0 or (labels >= 0).mean() < least_named:
            return []

        n_keywords = min(MAX_KEYWORDS, 10 + len(rows) // len(names))
        n_keywords *= round(self._by_length(_KEYWORDS_FACTOR))
        weights = learn_rules(sample.vectors, labels, names, sample.idf, n_keywords, rng)
        if len(sample.rows) == len(rows):
            table = weighting.with_values(sample.strengths, sample.strengths.data.astype(np.uint8))
        else:
            table = table[:, terms.searchsorted(sample.terms)]
        proposal = Proposal(rows, table, sample.terms, weights, names)
        if is_fixed:
            branches = make_fixed_branches(proposal, n_clusters)
        else:
            shares = nameless_shares(labels, finder.hits(names)[SEARCHED])
            branches = make_branches(proposal, self._min_size(len(rows)), shares)
        n_named = sum(len(branch.rows) for branch in branches if branch.name_length)
        is_worth_it = len(branches) > 1 and n_named >= least_named * len(rows)
        return with_used_names(branches, parent) if is_worth_it else []

    def _is_fixed(self, node: int) -> bool:
        """A caller who sets the number of main branches wants every article in one of them."""
        return node == ROOT and self.max_branches is not None

    def _n_clusters(self, node: int, n_rows: int) -> int:
        if node == ROOT:
            # Even a corpus that would fit in one leaf gets main keywords.
            usual = math.ceil(math.sqrt(n_rows))
            return min(self.max_branches or min(usual, _ROOT_CLUSTERS), n_rows)
        n_leaves = round(n_rows / self.leaf_size)
        return min(n_leaves + 1, _SUB_CLUSTERS, n_rows) if n_rows > 2 * self.leaf_size else 1

    def _min_size(self, n_rows: int) -> int:
        """Return the fewest articles that make a subject. Tiny nodes and leaves need fewer."""
        smallest = min(_MIN_SUBJECT_SIZE, math.ceil(self.leaf_size / 2), math.ceil(n_rows / 10))
        return max(smallest, int(_MIN_SUBJECT_SHARE * n_rows))

    def _least_named_share(self, node: int, parent: Branch) -> float:
        """Return how much of a node must be in named branches for a split to be worth showing."""
        if node == ROOT:
            return 0
        shares = self._by_length(_MIN_NAMED_SHARE_IF_SMALL), _MIN_NAMED_SHARE_IF_LARGE
        share = float(np.interp(len(parent.rows) / self.leaf_size, _LEAVES_IN_NODE, shares))
        return share if len(parent.rule.terms) else min(share, _MIN_NAMED_SHARE_OF_OTHER)

    def _by_length(self, values: tuple[float, float]) -> float:
        """Choose between a value for short texts and one for long texts."""
        return float(np.interp(self.strengths.nnz / self.strengths.shape[0], _TERMS_A_TEXT, values))

    def _table(self, node: int, rows: Integers) -> tuple[csr_array, Integers]:
        """Return the node's strengths, and the term of each of their columns."""
        table = self.strengths if node == ROOT else self.strengths[rows]
        if table.nnz * _SORT_COST >= table.shape[1]:
            return table, np.arange(table.shape[1])
        # Most nodes have few of the corpus's terms, and much of the work goes by the width.
        terms = np.unique(table.indices, return_counts=True)[0].astype(np.int64)
        return take_columns(table, terms), terms

    def _sample(
        self,
        node: int,
        table: csr_array,
        rows: Integers,
        terms: Integers,
        n_clusters: int,
        rng: np.random.Generator,
    ) -> _Sample | None:
        """Choose what the node learns from. Return None if no term tells its articles apart."""
        if len(rows) > _MAX_SAMPLE:
            chosen = np.sort(rng.permutation(len(rows))[:_MAX_SAMPLE])
            table, rows = table[chosen], rows[chosen]
        frequency = weighting.article_frequency(table)
        # The tiniest branches can only be told apart by terms that stand in a single article.
        least = round(self._by_length(_MIN_FREQUENCY)) if len(rows) > 4 * n_clusters else 1
        columns = np.flatnonzero((frequency >= least) & (frequency < len(rows)))
        weights = self.term_weights[int(node != ROOT)]
        columns = columns[weights[terms[columns]] > 0]
        if len(columns) == 0:
            return None
        most = _MAX_TERMS_IF_FIXED if self._is_fixed(node) else _MAX_TERMS
        columns = np.sort(columns[np.argsort(-frequency[columns], stable=True)[:most]])
        table, terms = table[:, columns], terms[columns]
        idf = weighting.idf(frequency[columns], len(rows)) ** self._by_length(_IDF_POWER)
        idf *= weights[terms]
        if not (has_terms := np.diff(table.indptr) > 0).all():
            table, rows = table[has_terms], rows[has_terms]
        table = weighting.with_values(table, table.data.astype(np.float32))
        in_headlines = shown = (
            table if self.headlines is None else take_columns(self.headlines[rows], terms)
        )
        if self.implied is not None:
            shown = in_headlines.maximum(take_columns(self.implied[rows], terms))
        meanings = np.empty((len(terms), 0), np.float32)
        if self.term_vectors is not None:
            meanings = np.ascontiguousarray(self.term_vectors[terms], np.float32)
        vectors = weighting.unit_vectors(table, idf)
        return _Sample(rows, terms, table, in_headlines, shown, idf, vectors, meanings)

    def _embed(
        self,
        node: int,
        sample: _Sample,
        n_clusters: int,
        rng: np.random.Generator,
        *,
        is_fixed: bool,
    ) -> Dense:
        # Few articles support few dimensions; the others would be noise.
        most = _ROOT_DIMENSIONS if node == ROOT else min(4 * n_clusters, _SUB_DIMENSIONS)
        n_dimensions = min(max(len(sample.rows) // 8, 2 * n_clusters), most)
        if self.embeddings is not None:
            given = np.asarray(self.embeddings[sample.rows], np.float32)
            points = principal_components(given, n_dimensions)
        else:
            vectors = sample.vectors
            if self.headlines is None and not is_fixed:
                # 朝食 and 夕食 share no word, and must be near if they are to be named together.
                vectors = weighting.unit_vectors(sample.shown, sample.idf)
            elif self.headlines is not None:
                stressed = sample.strengths + _HEADLINE_STRENGTH * sample.in_headlines
                vectors = weighting.unit_vectors(stressed, sample.idf)
            by_terms = embed(
                vectors, n_dimensions, _ROOT_ITERATIONS if node == ROOT else _SUB_ITERATIONS, rng
            )
            meanings = sample.meanings
            if node != ROOT and meanings.shape[1] > _SUB_MEANING_WIDTH:
                meanings = np.ascontiguousarray(meanings[:, :_SUB_MEANING_WIDTH])
            n_meaning_dimensions = min(
                n_dimensions, int(np.clip(2 * n_clusters, *_MEANING_DIMENSIONS))
            )
            by_meaning = principal_components(vectors @ meanings, n_meaning_dimensions)
            points = blend(by_terms, by_meaning, self._by_length(_MEANING_SHARE))
        if is_fixed and self.hints is not None:
            points = follow_hints(points, self.hints[sample.rows])
        return points
