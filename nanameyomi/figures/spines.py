"""Finds the one-article branches of a `variance` tree, which would bury the rest of a spine."""

from clustering import Tree


def has_one_article(tree: Tree, branch: int) -> bool:
    """Whether a branch is a test that split off a single article. A rest never is."""
    return tree.size(branch) == 1 and not tree.is_rest(branch)


def run_of_single_articles(tree: Tree, branches: list[int]) -> int:
    """Count the one-article branches with which these branches begin."""
    others = (place for place, branch in enumerate(branches) if not has_one_article(tree, branch))
    return next(others, len(branches))
