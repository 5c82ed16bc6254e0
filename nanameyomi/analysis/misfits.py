"""Finds the articles, of those added since the tree was fitted, that suit none of its branches."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT
from clustering.typicality import Cosines
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot

# An added article fits if it is as near its main branch as all but this share of the old ones.
_STRAY_SHARE = 0.05
# At most this many of a branch's old articles stand for it.
_MAX_MEMBERS = 500
# A rebuild is advised from this share and number of misfits among the added, beyond those that
# Other would take of any batch. It is advised too once the added are this share of all.
_MANY_MISFITS, _MIN_MISFITS = 0.25, 10
_MANY_ADDED = 1 / 3


class Misfits(NamedTuple):
    """Says of each row whether it is a misfit, and whether the tree should be built again."""

    is_misfit: NDArray[np.bool_]
    calls_for_rebuild: bool


@cached_in_snapshot
def find_misfits(snapshot: Snapshot) -> Misfits:
    """Find the added articles that are under Other, or unusually far from their main branch."""
    tree, build = snapshot.tree, snapshot.entry.build
    is_misfit = np.zeros(build.n_rows, np.bool_)
    n_added = int(np.count_nonzero(tree.order >= build.n_fitted))
    if not n_added:
        return Misfits(is_misfit, False)
    fit, share_in_other = np.zeros(build.n_rows), 0.0
    usual: list[Cosines] = [np.empty(0)]
    for branch in tree.branches(ROOT):
        rows = np.sort(tree.rows(branch))
        old, added = np.split(rows, [rows.searchsorted(build.n_fitted)])
        if tree.is_rest(branch):
            is_misfit[added] = True
            if snapshot.criterion == "topic":
                share_in_other = len(old) / max(len(tree.order) - n_added, 1)
        elif snapshot.criterion == "topic":
            members = old[:: 1 + len(old) // _MAX_MEMBERS]
            member_fit, fit[added] = snapshot.contents.typicality.fit(members, added)
            usual.append(member_fit)
    if len(cosines := np.concatenate(usual)):
        added = tree.order[tree.order >= build.n_fitted]
        is_misfit[added] |= fit[added] < np.quantile(cosines, _STRAY_SHARE)
    n_expected = share_in_other * n_added
    n_many = max(_MIN_MISFITS, _MANY_MISFITS * (n_added - n_expected))
    are_many = is_misfit.sum() - n_expected >= n_many
    return Misfits(is_misfit, bool(are_many or n_added >= _MANY_ADDED * len(tree.order)))
