"""Which articles, of those added since the tree was fitted, belong in none of its branches."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering import ROOT
from clustering.typicality import Cosines
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot

# An added article fits if it is as near its main branch as all but this share of the old ones.
_STRAY_SHARE = 0.05
_MAX_MEMBERS = 500  # that stand for a branch
# A rebuild is advised from this share of misfits among the added, or of added among all.
_MANY_MISFITS, _MIN_MISFITS, _MANY_ADDED = 0.25, 10, 1 / 3


class Misfits(NamedTuple):
    is_misfit: NDArray[np.bool_]
    calls_for_rebuild: bool


@cached_in_snapshot
def find_misfits(snapshot: Snapshot) -> Misfits:
    tree, build = snapshot.tree, snapshot.entry.build
    is_misfit = np.zeros(build.n_rows, np.bool_)
    n_added = np.count_nonzero(tree.order >= build.n_fitted)
    if not n_added:
        return Misfits(is_misfit, False)
    fit = np.zeros(build.n_rows)
    usual: list[Cosines] = [np.empty(0)]
    for branch in tree.branches(ROOT):
        rows = np.sort(tree.rows(branch))
        old, added = np.split(rows, [rows.searchsorted(build.n_fitted)])
        if tree.is_rest(branch):
            is_misfit[added] = True
        elif snapshot.criterion == "topic":
            members = old[:: 1 + len(old) // _MAX_MEMBERS]
            own, fit[added] = snapshot.contents.typicality.fit(members, added)
            usual.append(own)
    if len(cosines := np.concatenate(usual)):
        added = tree.order[tree.order >= build.n_fitted]
        is_misfit[added] |= fit[added] < np.quantile(cosines, _STRAY_SHARE)
    are_many = is_misfit.sum() >= max(_MIN_MISFITS, _MANY_MISFITS * n_added)
    return Misfits(is_misfit, bool(are_many or n_added >= _MANY_ADDED * len(tree.order)))
