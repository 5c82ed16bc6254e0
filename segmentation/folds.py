"""Deals texts into folds for cross-validation."""

from collections import Counter
from collections.abc import Sequence

from segmentation.labelled import Example


def make_folds(
    examples: Sequence[Example], n_folds: int, *, by_author: bool
) -> list[list[Example]]:
    """Make folds that are as equal as can be, and the same in whatever order the texts come.

    Texts with boundaries are dealt first, so that as many folds as possible have some.
    """
    ordered = sorted(examples, key=lambda example: example.text.fingerprint)
    groups = {
        example: (by_author and example.source.author) or example.text.fingerprint
        for example in ordered
    }
    sizes = Counter(groups.values())
    with_boundaries = {group for example, group in groups.items() if example.truth.any()}
    loads, fold_of = [0] * n_folds, {}
    for group in sorted(sizes, key=lambda group: (group not in with_boundaries, -sizes[group])):
        fold_of[group] = fold = loads.index(min(loads))
        loads[fold] += sizes[group]
    return [
        [example for example in ordered if fold_of[groups[example]] == fold]
        for fold in range(n_folds)
    ]
