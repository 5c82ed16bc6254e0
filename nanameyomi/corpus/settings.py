"""What a user chooses about a tree."""

from dataclasses import dataclass

CRITERIA = ("topic", "variance")
MAX_LEAF_SIZE = 100_000
MAX_BRANCHES = 1000


@dataclass(frozen=True)
class Settings:
    """The parameters of `clustering.KeywordTree`."""

    criterion: str = "topic"
    leaf_size: int = 20
    max_branches: int | None = None
