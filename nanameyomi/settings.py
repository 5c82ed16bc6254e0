"""What a user chooses about a tree."""

from dataclasses import dataclass, replace
from typing import Any, Self

from nanameyomi.errors import UserError

CRITERIA = ("topic", "variance")
MAX_LEAF_SIZE = 100_000
MAX_BRANCHES = 1000


@dataclass(frozen=True)
class TreeSettings:
    """The parameters of `clustering.KeywordTree`, and how much of each article it is given."""

    criterion: str = "topic"
    leaf_size: int = 20
    max_branches: int | None = None
    lead_only: bool = False  # terms are counted only in the headline and the lead

    def __post_init__(self) -> None:
        if self.criterion not in CRITERIA:
            raise UserError("bad_choice", name="criterion", choices=", ".join(CRITERIA))
        _check_count("leaf_size", self.leaf_size, MAX_LEAF_SIZE)
        if self.max_branches is not None:
            _check_count("max_branches", self.max_branches, MAX_BRANCHES)
        if type(self.lead_only) is not bool:
            raise UserError("bad_choice", name="lead_only", choices="True, False")

    def updated(self, changes: dict[str, Any]) -> Self:
        """A limit on branches that suited one criterion is not carried over to the other."""
        is_same_kind = changes.get("criterion", self.criterion) == self.criterion
        return replace(self if is_same_kind else replace(self, max_branches=None), **changes)


def _check_count(name: str, value: object, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        raise UserError("bad_count", name=name, most=most)
