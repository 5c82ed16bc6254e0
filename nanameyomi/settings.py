"""What a user chooses about a tree."""

from dataclasses import dataclass, replace
from typing import Any, Self

CRITERIA = ("topic", "variance")
MAX_LEAF_SIZE = 100_000
MAX_BRANCHES = 1000


@dataclass(frozen=True)
class TreeSettings:
    """The parameters of `clustering.KeywordTree`."""

    criterion: str = "topic"
    leaf_size: int = 20
    max_branches: int | None = None

    def updated(self, changes: dict[str, Any]) -> Self:
        """A limit on branches that suited one criterion is not carried over to the other."""
        is_same_kind = changes.get("criterion", self.criterion) == self.criterion
        return replace(self if is_same_kind else replace(self, max_branches=None), **changes)
