"""Replays an editor's changes on the rules' tree, as rearranged branches and carried articles."""

import zlib

import numpy as np

from clustering import ROOT
from nanameyomi.analysis.renames import anchor_of, find_holder, find_node
from nanameyomi.analysis.shaping.layout import REST, AddedBranch, BranchLayout
from nanameyomi.analysis.shaping.transfers import (
    ArticleTransfer,
    Handover,
    KeywordTransfer,
    Likeness,
    Placement,
    Transfer,
    having_any,
)
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.storage.edit_records import Anchor, Edit, tree_edits

# A new branch gets a sub branch for each of the branches from which it takes this many articles.
_MIN_SUB_BRANCH = 5


class EditReplay:
    """Holds the outcome of a build's tree edits. Branches are known by the ids of `layout`.

    Attributes:
        placement: The leaf of each article that is in the corpus.
        transfers: What carried them there, in order, and does the same for any new text.
        lapsed: The edits that found no place in this tree, and so do nothing.
        branch_of: For the id of each edit that has made a branch, that branch.
        rearranged: For each branch, the merges and splits that put it where it is.
    """

    def __init__(self, unshaped: Snapshot) -> None:
        self._unshaped, self._build = unshaped, unshaped.entry.build
        tree, self._contents = unshaped.tree, unshaped.contents
        self._likeness = Likeness(self._contents)
        self.branch_of: dict[str, int] = {}
        self.layout = BranchLayout(tree)
        self.placement = Placement(
            unshaped.terms.counts, tree.order, tree.leaves(), are_stored=True
        )
        self.transfers: list[Transfer] = []
        self.rearranged: dict[int, list[Edit]] = {}
        self.lapsed = {edit for edit in tree_edits(self._build.edits) if not self._apply(edit)}

    def anchor(self, branch: int) -> Anchor:
        """Describe a branch so that `find` knows it, whatever is undone or rebuilt."""
        holder, part = self.layout.part_key(branch, "")
        added = self.layout.added.get(holder)
        if added and added.edit:
            return Anchor("", ROOT, 0, (), self._build.n_rows, made_by=added.edit.id, part=part)
        return anchor_of(self._unshaped.tree, self._build, holder, part)

    def find(self, anchor: Anchor, *, or_holder: bool = False) -> int | None:
        """Find an anchor's branch. `or_holder` settles for one that has most of its articles."""
        if anchor.made_by:
            holder = self.branch_of.get(anchor.made_by)
        elif (holder := find_node(self._unshaped.tree, self._build, anchor)) is None and or_holder:
            holder = self._find_holder(anchor)
        found = holder
        if holder is not None and anchor.part:
            found = self.layout.parts.get((holder, anchor.part), holder if or_holder else None)
        return found if found is not None and found in self.layout else None

    def name_terms(self, branch: int) -> tuple[int, ...]:
        """Give the terms of the name that a branch had when it was fitted or made."""
        branch = self.layout.namesake(branch)
        if branch in self.layout.added:
            return self.layout.added[branch].terms
        return self.terms_of(*self._unshaped.name_words(branch))

    def terms_of(self, *words: str) -> tuple[int, ...]:
        """Look up keywords, leaving out any that have been banned or erased."""
        terms = map(self._contents.vocabulary_edits.term, words)
        return (*dict.fromkeys(term for term in terms if term is not None),)

    def _apply(self, edit: Edit) -> bool:
        """Make one change, and say whether it found its place."""
        if edit.kind == "merge_branches":
            parts = self._parts_to_merge(edit)
            return bool(parts) and self._merge(edit, parts)
        # To dissolve the wrong branch would do harm. The other changes need only the right area.
        or_holder = edit.kind == "move" or bool(edit.words)
        found = [self.find(anchor, or_holder=or_holder) for anchor in edit.places]
        branches = [branch for branch in found if branch is not None]
        if len(branches) < len(found):
            return False
        match edit.kind:
            case "move":
                return self._move(edit, *branches)
            case "split" if not edit.words:
                return self._dissolve(edit, *branches)
            case "split":
                return self._make(edit, *branches, is_beside=True)
        return self._make(edit, *branches or [ROOT], is_beside=False)

    def _parts_to_merge(self, edit: Edit) -> list[int]:
        """Find all the branches of a merge, or give none.

        One that a rebuild has dispersed is made again from the words of its name, within the
        branch that now has most of its articles.
        """
        found: dict[Anchor, int] = {}
        holders: dict[Anchor, int] = {}
        for anchor in edit.places:
            if (branch := self.find(anchor)) is not None and not self.layout.is_rest(branch):
                found[anchor] = branch
                continue
            holder = None if anchor.made_by else self._find_holder(anchor)
            if holder is None or not self.terms_of(*anchor.name_words):
                return []
            holders[anchor] = holder
        for place, (anchor, holder) in enumerate(holders.items()):
            stand_in = Edit("make", anchor.name_words, id=f"{edit.id}/{place}")
            self._make(stand_in, holder, is_beside=False)
            found[anchor] = self.branch_of[stand_in.id]
        return [found[anchor] for anchor in edit.places]

    def _find_holder(self, anchor: Anchor) -> int | None:
        """Find the branch that has most of an anchor's articles, if the tree has been rebuilt."""
        if anchor.fitted == self._build.folders.fitted:
            return None
        holder = find_holder(self._unshaped.tree, self._build, anchor)
        return holder if holder is not None and holder in self.layout else None

    def _merge(self, edit: Edit, branches: list[int]) -> bool:
        """Gather branches under a new one, in the lowest branch whose name is true of them all."""
        layout = self.layout
        paths = {branch: layout.path(branch) for branch in branches}
        # A rebuild may have put some of them together already.
        parts = [branch for branch, path in paths.items() if not paths.keys() & path[:-1]]
        if len(parts) == 1:
            self.branch_of[edit.id] = parts[0]
            return True
        steps = zip(*(paths[part] for part in parts), strict=False)
        parent = [step[0] for step in steps if len({*step}) == 1][-1]
        after = next((part for part in parts if layout.parents[part] == parent), None)
        merged = next(filter(layout.is_merged, parts), None)
        if merged is None:
            terms = dict.fromkeys(term for part in parts for term in self.name_terms(part))
            if not terms:
                return False
            merged = layout.add(AddedBranch((*terms,), edit), parent, after)
        elif layout.parents[merged] != parent:
            layout.move(merged, parent, after)
        self.branch_of[edit.id] = merged
        for part in parts:
            self.rearranged.setdefault(part, []).append(edit)
            if part != merged:
                layout.move(part, merged)
        return True

    def _dissolve(self, edit: Edit, branch: int) -> bool:
        if not self.layout.children[branch]:
            return False
        for child in self.layout.children[branch]:
            self.rearranged.setdefault(child, []).append(edit)
        self.layout.dissolve(branch)
        return True

    def _make(self, edit: Edit, source: int, *, is_beside: bool) -> bool:
        """Give the articles of `source` that have a keyword a branch, under it or beside it."""
        layout = self.layout
        if not (terms := self.terms_of(*edit.words)):
            return False
        if not is_beside and not layout.children[source]:
            self._rest_of(source)
        leaves, origins = layout.leaves_under(source), self._main_origins(source, terms)
        added = AddedBranch(terms, edit)
        parent, after = (layout.parents[source], source) if is_beside else (source, None)
        self.branch_of[edit.id] = made = layout.add(added, parent, after)
        for origin, name in origins.items():
            spelling = " ".join(self._unshaped.vocabulary[term] for term in name)
            part = made, f"/{zlib.crc32(spelling.encode()):x}"
            sub_branch = layout.add(AddedBranch(name, edit, part), made)
            sources = layout.leaves_under(origin)
            self._transfer(KeywordTransfer(edit, sources, (terms, name), sub_branch))
        self._transfer(
            KeywordTransfer(edit, leaves, (terms,), self._rest_of(made) if origins else made)
        )
        return True

    def _main_origins(self, source: int, terms: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
        """Choose the branches of `source` after which a large new branch's own are named.

        Only articles that the tree was fitted to have a say, so that no batch adds a branch.
        """
        layout, placement = self.layout, self.placement
        places = placement.places_in(layout.leaves_under(source))
        places = places[placement.rows[places] < self._build.n_fitted]
        places = places[~placement.is_moved[places]]
        places = places[having_any(placement.counts, placement.rows[places], terms)]
        if len(places) <= self._build.settings.leaf_size:
            return {}
        rows, leaves = placement.rows[places], placement.leaves[places]
        sizes, names = {}, {}
        for child in layout.named_children(source):
            name = self.name_terms(child)
            if {*terms} <= {*name}:  # which would be true of every article, and so say nothing
                name = tuple(term for term in name if term not in terms)
            taken = rows[np.isin(leaves, layout.leaves_under(child))]
            size = int(having_any(placement.counts, taken, name).sum())
            if size >= _MIN_SUB_BRANCH:
                sizes[child], names[child] = size, name
        largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
        return {child: names[child] for child in largest_first} if len(sizes) > 1 else {}

    def _move(self, edit: Edit, branch: int) -> bool:
        """Put an article in a branch and, within that, where the names say that it belongs."""
        assert edit.row is not None
        contents, layout = self._contents, self.layout
        versions = contents.corrections.of(edit.row)
        is_same_report = np.isin(contents.rewrite_groups, contents.rewrite_groups[versions])
        rewrites = np.flatnonzero(is_same_report & contents.is_present)
        if not len(rewrites):
            return False
        row = versions[-1] if contents.is_present[versions[-1]] else int(rewrites[0])
        counts = contents.terms.counts[[row]].toarray()[0]
        while layout.children[branch]:
            mentions = {
                child: counts[[*self.name_terms(child)]].sum()
                for child in layout.named_children(branch)
            }
            has_a_name = any(mentions.values())
            branch = (
                max(mentions, key=mentions.__getitem__) if has_a_name else self._rest_of(branch)
            )
        self._transfer(ArticleTransfer(edit, row, rewrites, self._likeness, branch))
        return True

    def _rest_of(self, branch: int) -> int:
        """Give a branch's Other, which is added if it has none."""
        layout, children = self.layout, [*self.layout.children[branch]]
        if children and layout.is_rest(children[-1]):
            return children[-1]
        rest = layout.add(AddedBranch((), part_of=layout.part_key(branch, REST)), branch)
        if not children:
            self._transfer(Handover(branch, rest))
        return rest

    def _transfer(self, transfer: Transfer) -> None:
        self.transfers.append(transfer)
        transfer.apply(self.placement)
