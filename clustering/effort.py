"""How much work a `variance` build took, in the terms of the paper's Table 2."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    """Holds the figures of one build that the paper reports of its own."""

    n_articles: int
    n_terms: int
    n_splits: int
    terms_per_split: float  # the paper's "effective terms"
    terms_per_split_by_paper_bound: float  # had terms been skipped by their initial variation
    n_split_tests: int  # thresholds for which the fall in variation was computed
    n_ward_cells: int  # distances that Ward's method would compare
    seconds: float


def count_ward_cells(n_articles: int) -> int:
    """Count as the paper's footnote 2 does: every remaining pair is compared before each merge."""
    return (n_articles - 1) * n_articles * (n_articles + 1) // 6
