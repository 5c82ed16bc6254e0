"""A tree's branches while an editor's changes rearrange them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from clustering import ROOT, Tree
from nanameyomi.storage.edit_records import Edit

REST = "/rest"


@dataclass(frozen=True)
class AddedBranch:
    """A branch that the rules' tree lacks. One without terms is an Other."""

    terms: tuple[int, ...]  # those of its name
    edit: Edit | None = None  # that made it
    # One that an edit brings along, such as the Other of a new branch, is known by the branch that
    # it was made for and by a key that is unique there.
    part_of: tuple[int, str] | None = None

    @property
    def is_merged(self) -> bool:
        return self.edit is not None and self.edit.kind == "merge_branches"


class BranchLayout:
    """Knows each branch by an id that never changes: its node in the rules' tree, or a higher one.

    As in a `Tree`, articles lie only in leaves, and an Other is the last branch of its parent.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.parents: list[int] = tree.parents().tolist()
        self.children: list[list[int]] = [[*tree.branches(node)] for node in range(len(tree))]
        self.added: dict[int, AddedBranch] = {}
        self.parts: dict[tuple[int, str], int] = {}  # the inverse of `AddedBranch.part_of`
        # The Other of a branch that was split takes its place, and is called after it.
        self.left_over_from: dict[int, int] = {}
        self._dropped: set[int] = set()

    def __contains__(self, branch: int) -> bool:
        return branch not in self._dropped

    def namesake(self, branch: int) -> int:
        """Give the branch whose name and rule this one bears, which is nearly always itself."""
        return self.left_over_from.get(branch, branch)

    def is_rest(self, branch: int) -> bool:
        branch = self.namesake(branch)
        return not self.added[branch].terms if branch in self.added else self._tree.is_rest(branch)

    def is_merged(self, branch: int) -> bool:
        return branch in self.added and self.added[branch].is_merged

    def path(self, branch: int) -> list[int]:
        path = [branch]
        while path[-1] != ROOT:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def named_children(self, branch: int) -> list[int]:
        return [child for child in self.children[branch] if not self.is_rest(child)]

    def leaves_under(self, branch: int) -> list[int]:
        return [below for below in self.breadth_first(branch) if not self.children[below]]

    def breadth_first(self, top: int = ROOT) -> Iterator[int]:
        level = [top]
        while level:
            yield from level
            level = [child for branch in level for child in self.children[branch]]

    def add(self, added: AddedBranch, parent: int, after: int | None = None) -> int:
        branch = len(self.parents)
        self.parents.append(parent)
        self.children.append([])
        self.added[branch] = added
        if added.part_of:
            self.parts[added.part_of] = branch
        self._attach(branch, parent, after)
        return branch

    def part_key(self, branch: int, suffix: str) -> tuple[int, str]:
        """Give the `part_of` for a branch that is made for this one, which may be a part itself."""
        holder, key = (branch in self.added and self.added[branch].part_of) or (branch, "")
        return holder, key + suffix

    def move(self, branch: int, parent: int, after: int | None = None) -> None:
        """Hang a branch from another parent. One that is left without branches is dropped."""
        old_parent = self.parents[branch]
        self.children[old_parent].remove(branch)
        self._attach(branch, parent, after)
        while not self.children[old_parent]:
            self._drop(old_parent)
            old_parent = self.parents[old_parent]

    def dissolve(self, branch: int) -> None:
        """Put a branch's own branches in its place."""
        siblings, children = self.children[self.parents[branch]], self.children[branch]
        if self.is_rest(children[-1]) and not self.is_rest(branch):
            self.left_over_from[children[-1]] = self.namesake(branch)
        place = siblings.index(branch)
        self._drop(branch)
        siblings[place:place] = children
        for child in children:
            self.parents[child] = self.parents[branch]

    def to_tree(self, branches: Sequence[int]) -> Tree:
        """Make a tree without articles. `branches` are the ids in breadth-first order.

        An added branch's rule is the terms of its name, each of weight 1.
        """
        tree, sources = self._tree, np.array([*map(self.namesake, branches)])
        terms = [added.terms for added in self.added.values()]
        lengths = np.array([*map(len, terms)], np.int64)
        # The added branches are appended to the rules' tree's arrays, so that ids index those.
        extended = {
            "rule_terms": np.array([term for name in terms for term in name], np.int64),
            "name_lengths": lengths,
        }
        offsets = np.append(tree.rule_offsets, tree.rule_offsets[-1] + np.cumsum(lengths))
        sizes = np.diff(offsets)[sources]
        arrays = {
            "branch_offsets": np.cumsum([1, *(len(self.children[branch]) for branch in branches)]),
            "order": tree.order[:0],
            "rule_offsets": np.append(0, np.cumsum(sizes)),
        }
        cells = np.arange(sizes.sum()) + np.repeat(
            offsets[sources] - arrays["rule_offsets"][:-1], sizes
        )
        for name in (field.name for field in fields(tree) if field.name not in arrays):
            old, is_by_term = getattr(tree, name), name.startswith("rule_")
            filler = np.full(lengths.sum() if is_by_term else len(terms), is_by_term, old.dtype)
            arrays[name] = np.append(old, extended.get(name, filler))[
                cells if is_by_term else sources
            ]
        return Tree(**arrays)

    def _attach(self, branch: int, parent: int, after: int | None) -> None:
        """Without a sibling to follow, it goes as far back as it can: before the Other."""
        siblings = self.children[parent]
        last = len(siblings) - (bool(siblings) and self.is_rest(siblings[-1]))
        siblings.insert(last if after is None else min(siblings.index(after) + 1, last), branch)
        self.parents[branch] = parent

    def _drop(self, branch: int) -> None:
        self.children[self.parents[branch]].remove(branch)
        self._dropped.add(branch)
