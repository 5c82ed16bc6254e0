"""A stored corpus under the tree that its editor has shaped."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nanameyomi.analysis.renames import anchor_of, find_node
from nanameyomi.analysis.shaping.replay import EditReplay
from nanameyomi.analysis.shaping.transfers import Integers, Placement, having_any
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.messages import Message
from nanameyomi.storage.catalog import CatalogEntry
from nanameyomi.storage.edit_records import Anchor, Edit, tree_edits

# A merged name with more words sheds those without which each part keeps this much of its cover.
_MAX_NAME_WORDS, _COVER_TO_KEEP = 3, 0.9
# Edits may take away the articles that a word of a name stood for. The word goes once its share of
# the branch has fallen this far, and so does the plain name once its cover has.
_FADED = 0.5


class ShapedSnapshot(Snapshot):
    """Its `tree` has the editor's changes. The rules, which explain the rest, are `unshaped`."""

    def __init__(self, unshaped: Snapshot) -> None:
        self.unshaped = unshaped
        self.replay = replay = EditReplay(unshaped)
        self._layout = layout = replay.layout
        self.branch_ids = [*layout.breadth_first()]  # of each node
        self._nodes = np.full(len(layout.parents), -1)
        self._nodes[self.branch_ids] = np.arange(len(self.branch_ids))
        placement = replay.placement
        tree = layout.to_tree(self.branch_ids).holding(
            placement.rows, self._nodes[placement.leaves]
        )
        super().__init__(unshaped.contents, tree, unshaped.criterion, self._given_names())
        self._true_name: Callable[[int], tuple[list[str], bool]] = cache(self._find_true_name)

    def node_of(self, branch_id: int) -> int | None:
        """Give the node of a branch of the rules' tree or of the layout, if it is still there."""
        return node if (node := int(self._nodes[branch_id])) >= 0 else None

    def route(self, counts: csr_array) -> NDArray[np.int64]:
        rows, leaves = np.arange(counts.shape[0]), self.unshaped.route(counts)
        placement = Placement(counts, rows, leaves, are_stored=False)
        for transfer in self.replay.transfers:
            transfer.apply(placement)
        return self._nodes[placement.leaves]

    def made_by(self, node: int) -> Edit | None:
        """Give the edit that made a named branch, or None if the rules did."""
        added = self._layout.added.get(self._layout.namesake(self.branch_ids[node]))
        return added.edit if added else None

    def keywords(self, node: int) -> list[str]:
        source = self._layout.namesake(self.branch_ids[node])
        if source in self._layout.added:
            return self.name_words(node)
        faded = {*self.unshaped.name_words(source)} - {*self.name_words(node)}
        return [word for word in self.unshaped.keywords(source) if word not in faded]

    def name_words(self, node: int) -> list[str]:
        return self._true_name(node)[0]

    def written_words(self, node: int) -> list[str]:
        source, words = self._layout.namesake(self.branch_ids[node]), self.name_words(node)
        if source in self._layout.added or words != self.unshaped.name_words(source):
            return words
        return self.unshaped.written_words(source)

    def label(self, node: int) -> str | None:
        """Edits can bring two branches of one name side by side. The newcomer is then numbered."""
        label = self._plain_label(node)
        if label is None or node in self.given_names:
            return label
        siblings = sorted(
            self.tree.branches(self.tree.parent(node)),
            key=lambda other: self.branch_ids[other] in self.replay.rearranged,
        )
        earlier = siblings[: siblings.index(node)]
        n_alike = sum(
            self._plain_label(other) == label
            and self.is_left_over(other) == self.is_left_over(node)
            for other in earlier
        )
        return f"{label} ({n_alike + 1})" if n_alike else label

    def name(self, node: int, language: str = "en") -> str:
        name = super().name(node, language)
        is_marked = self.is_left_over(node) and node not in self.given_names
        return Message("left_over", {"name": name}).text(language) if is_marked else name

    def is_left_over(self, node: int) -> bool:
        """Whether it is what edits have left of a branch, of which the plain name is not true."""
        return self.branch_ids[node] in self._layout.left_over_from or self._true_name(node)[1]

    def _plain_label(self, node: int) -> str | None:
        parts = self._merged_parts(node)
        if node not in self.given_names and self.given_names.keys() & parts:
            return "・".join(dict.fromkeys(self._plain_label(part) or "" for part in parts))
        return super().label(node)

    def _given_names(self) -> dict[int, str]:
        edits = self.unshaped.entry.build.edits
        named = ((self.replay.find(edit.anchor), edit) for edit in edits if edit.anchor)
        return {int(self._nodes[at]): edit.words[0] for at, edit in named if at is not None}

    def _merged_parts(self, node: int) -> list[int]:
        branch = self.branch_ids[node]
        parts = self._layout.named_children(branch) if self._layout.is_merged(branch) else []
        return [int(self._nodes[part]) for part in parts]

    def _find_true_name(self, node: int) -> tuple[list[str], bool]:
        """Give the words of a name, and whether they have ceased to cover the branch."""
        if parts := self._merged_parts(node):
            return self._merged_name(parts), False
        source = self._layout.namesake(self.branch_ids[node])
        now = self.fitted_rows(node)
        if source in self._layout.added:
            words = [self.vocabulary[term] for term in self._layout.added[source].terms]
            if len(words) < 2 or not len(now):
                return words, False
            return [word for word in words if self._cover(now, word)] or words, False
        words = self.unshaped.name_words(source)
        before = self.unshaped.fitted_rows(source)
        if not words or not len(now) or len(now) == len(before):
            return words, False
        kept = [
            word for word in words if self._cover(now, word) >= _FADED * self._cover(before, word)
        ]
        return kept or words, self._cover(now, *kept) < _FADED * self._cover(before, *words)

    def _merged_name(self, parts: list[int]) -> list[str]:
        """Join the parts' names, so that the whole is as true of each part as its own name is."""
        words = [*dict.fromkeys(word for part in parts for word in self.name_words(part))]
        rows = [self.fitted_rows(part) for part in parts]
        needed = [
            _COVER_TO_KEEP * self._cover(members, *self.name_words(part))
            for part, members in zip(parts, rows, strict=True)
        ]
        for word in words[::-1]:
            others = [other for other in words if other != word]
            covers = (self._cover(members, *others) for members in rows)
            if len(words) > _MAX_NAME_WORDS and all(map(float.__ge__, covers, needed)):
                words = others
        return words

    def _cover(self, rows: Integers, *words: str) -> float:
        has_a_word = having_any(self.terms.counts, rows, self.replay.terms_of(*words))
        return int(has_a_word.sum()) / max(len(rows), 1)


def open_shaped(entry: CatalogEntry) -> Snapshot:
    """Open a build as its editor sees it. A `variance` tree is the paper's, and takes no edits."""
    snapshot = Snapshot.open(entry)
    is_shaped = snapshot.criterion == "topic" and tree_edits(entry.build.edits)
    return ShapedSnapshot(snapshot) if is_shaped else snapshot


def unshaped(snapshot: Snapshot) -> Snapshot:
    """Give the same articles under the tree of the rules alone."""
    return snapshot.unshaped if isinstance(snapshot, ShapedSnapshot) else snapshot


def shaped_node(snapshot: Snapshot, branch: int) -> int | None:
    """Give the node that a branch of the `unshaped` tree has become, if it is still there."""
    return snapshot.node_of(branch) if isinstance(snapshot, ShapedSnapshot) else branch


def made_by(snapshot: Snapshot, node: int) -> Edit | None:
    """Give the edit that made a branch, or None if the rules did."""
    return snapshot.made_by(node) if isinstance(snapshot, ShapedSnapshot) else None


def node_made_by(snapshot: Snapshot, edit: Edit) -> int | None:
    """Give the branch that an edit has made or added to, if it has one."""
    if not isinstance(snapshot, ShapedSnapshot) or edit.id not in snapshot.replay.branch_of:
        return None
    return snapshot.node_of(snapshot.replay.branch_of[edit.id])


def anchor_at(snapshot: Snapshot, node: int) -> Anchor:
    """Describe a branch of the stored tree for an edit, with its name for the list of changes."""
    if isinstance(snapshot, ShapedSnapshot):
        anchor = snapshot.replay.anchor(snapshot.branch_ids[node])
    else:
        anchor = anchor_of(snapshot.tree, snapshot.entry.build, node)
    return replace(
        anchor, name=snapshot.label(node) or "", name_words=(*snapshot.name_words(node),)
    )


def first_rename(snapshot: Snapshot, node: int) -> Anchor | None:
    """Describe a branch as it was when it was first renamed, if it has been."""

    def find(anchor: Anchor) -> int | None:
        if not isinstance(snapshot, ShapedSnapshot):
            return find_node(snapshot.tree, snapshot.entry.build, anchor)
        branch = snapshot.replay.find(anchor)
        return None if branch is None else snapshot.node_of(branch)

    edits = snapshot.entry.build.edits if node in snapshot.given_names else ()
    return next((edit.anchor for edit in edits if edit.anchor and find(edit.anchor) == node), None)


def has_lapsed(snapshot: Snapshot, edit: Edit) -> bool:
    """Whether an edit does nothing, because its branch, article or keywords are gone."""
    if isinstance(snapshot, ShapedSnapshot):
        is_lost = edit.anchor is not None and snapshot.replay.find(edit.anchor) is None
        return is_lost or edit in snapshot.replay.lapsed
    if edit.anchor:
        build = snapshot.entry.build
        return bool(edit.anchor.part) or find_node(snapshot.tree, build, edit.anchor) is None
    return bool(tree_edits((edit,)))
