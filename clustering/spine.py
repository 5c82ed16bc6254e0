"""The compiled loops of the `variance` criterion.

The table's non-zero cells are sorted once, by term and then by value. A node owns a slice of them,
in which each term is one *run*, and reading a run in order gives the term's frequency histogram.
Handing cells down to the branches keeps that order, so nothing is sorted again.

Terms go by *rank*: their place by falling variation over the whole table, which also breaks ties.
"""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.kernels import kernel

Records = NDArray[Any]
Integers = NDArray[np.int64]

NO_TERM = -1
_STILL_HERE = -1
# Gains this close are equal: they differ only by the rounding of the last few operations.
_TIE = 1e-14
# Added to a variation before it serves as a bound, so that rounding never skips the best term.
_SLACK = 1e-9
_MAX_SORT_KEYS = 2**15

# `level` indexes the table's distinct values, ascending. Unsigned indices spare numba its test for
# negative ones.
CELL = np.dtype([("row", np.uint32), ("rank", np.uint32), ("level", np.uint32)])
NODE = np.dtype(
    [(name, np.int64) for name in ("start", "stop", "first_cell", "stop_cell")]
    + [("n_branches", np.int64), ("rank", np.int64), ("threshold", float), ("gain", float)]
)


@kernel
def sum_by_term(
    terms: NDArray[np.int32], levels: NDArray[np.integer], values: Integers, n_terms: int
) -> Integers:
    """Give a line for each term, with the sum of its values and that of their squares."""
    totals = np.zeros((n_terms, 2), np.int64)
    for i in range(len(terms)):
        value = values[levels[i]]
        totals[terms[i], 0] += value
        totals[terms[i], 1] += value * value
    return totals


@kernel
def split_nodes(
    nodes: Records,
    row_offsets: Integers,
    order: Integers,
    buffers: tuple[Records, Records],
    values: Integers,
    leaf_size: int,
    max_branches: int,
    branch_of: NDArray[np.int32],
    branches: Records,
) -> Integers:
    """Split some nodes of one level, and count the terms evaluated and the thresholds tried.

    A node hands its cells down from the first buffer to the second, and writes its branches from
    its own `start` on. So it touches only what is its own, and threads can share a level.
    """
    tally = np.zeros(2, np.int64)
    for node in nodes:
        if node.stop - node.start <= leaf_size:
            continue
        rows, own = order[node.start : node.stop], branches[node.start : node.stop]
        cells = buffers[0][node.first_cell : node.stop_cell]
        spare = buffers[1][node.first_cell : node.stop_cell]
        node.n_branches = _split_along_spine(
            rows, cells, spare, values, leaf_size, max_branches, branch_of, own, tally
        )
        if node.n_branches == 0:
            continue

        row_stops, cell_stops = _hand_down(
            rows, cells, spare, row_offsets, branch_of, node.n_branches
        )
        start, first_cell = node.start, node.first_cell
        for i in range(node.n_branches):
            branch = own[i]
            branch.start, branch.stop = start, node.start + row_stops[i]
            branch.first_cell, branch.stop_cell = first_cell, node.first_cell + cell_stops[i]
            start, first_cell = branch.stop, branch.stop_cell
    return tally


@kernel
def _split_along_spine(
    rows: Integers,
    cells: Records,
    spare: Records,
    values: Integers,
    leaf_size: int,
    max_branches: int,
    branch_of: NDArray[np.int32],
    branches: Records,
    tally: Integers,
) -> int:
    """Split off one branch after another, writing their rules and their rows' `branch_of`.

    Returns the number of branches, the rest included, or 0 if no term varies.

    This is the paper's term skipping with a tighter bound. A gain never exceeds the term's
    variation, and variation only falls as articles leave, so the last one computed is a bound.
    """
    for row in rows:
        branch_of[row] = _STILL_HERE
    n_here, n_split = len(rows), 0
    heap = _list_runs(cells, values, n_here)
    heapq.heapify(heap)
    evaluated = heap[:0]
    while n_here > leaf_size and n_split < max_branches - 1:
        gain, threshold, rank, best_run = 0.0, 0.0, NO_TERM, (0, 0)
        evaluated.clear()
        while len(heap) > 0 and -heap[0][0] >= gain:
            _, start, stop = heapq.heappop(heap)
            stop = start + _move_departed_to_end(cells[start:stop], spare, branch_of)
            variation, run_gain, run_threshold, n_tests = _evaluate(
                cells[start:stop], values, n_here
            )
            tally[0] += 1
            tally[1] += n_tests
            if n_tests == 0:
                continue
            evaluated.append((-variation * (1 + _SLACK), start, stop))
            is_tie = abs(run_gain - gain) <= _TIE * gain
            if cells[start].rank < rank if is_tie else run_gain > gain:
                gain, threshold, rank = run_gain, run_threshold, cells[start].rank
                best_run = start, stop
        if rank == NO_TERM:
            break
        for entry in evaluated:
            heapq.heappush(heap, entry)
        n_here -= _send_away(
            rows, cells[best_run[0] : best_run[1]], values, threshold, branch_of, n_split
        )
        branch = branches[n_split]
        branch.rank, branch.threshold, branch.gain = rank, threshold, gain
        n_split += 1

    if n_split == 0:
        return 0
    for row in rows:
        if branch_of[row] == _STILL_HERE:
            branch_of[row] = n_split
    branches[n_split].rank = NO_TERM
    return n_split + 1


@kernel
def _list_runs(cells: Records, values: Integers, n_rows: int) -> list[tuple[float, int, int]]:
    """List each term's negated bound, and the start and stop of its run."""
    runs = [(0.0, 0, 0) for _ in range(0)]  # the comprehension gives numba the type
    start, total, squares = 0, 0.0, 0.0
    for i in range(len(cells)):
        value = float(values[cells[i].level])
        total += value
        squares += value * value
        if i + 1 == len(cells) or cells[i + 1].rank != cells[i].rank:
            runs.append((total * total / n_rows - squares * (1 + _SLACK), start, i + 1))
            start, total, squares = i + 1, 0.0, 0.0
    return runs


@kernel
def _move_departed_to_end(run: Records, spare: Records, branch_of: NDArray[np.int32]) -> int:
    """Return how many cells remain. A branch's cells all move at once, and so stay in order."""
    n_kept = n_departed = 0
    for i in range(len(run)):
        # It is written to both places, since a branch on where it belongs would be mispredicted.
        is_here = branch_of[run[i].row] == _STILL_HERE
        spare[n_departed] = run[i]
        run[n_kept] = run[i]
        n_kept, n_departed = n_kept + is_here, n_departed + (not is_here)
    for i in range(n_departed):
        run[n_kept + i] = spare[i]
    return n_kept


@kernel
def _evaluate(run: Records, values: Integers, n_rows: int) -> tuple[float, float, float, int]:
    """Return a term's variation, its best gain and threshold, and how many thresholds it has."""
    if len(run) == 0:
        return 0.0, 0.0, 0.0, 0
    n_zeros = n_rows - len(run)
    lowest = values[run[0].level]
    if n_zeros > 0:
        lowest = min(lowest, 0)
    # Sums are taken above the lowest value, which keeps them small enough to be exact.
    total = -float(lowest) * n_zeros
    for cell in run:
        total += values[cell.level] - lowest

    variation = best_gain = threshold = sum_below = 0.0
    i = n_below = n_tests = previous = 0
    while n_below < n_rows:
        # The histogram's next bin. The zeros have no cells, and come after any negative values.
        if n_zeros > 0 and (i == len(run) or values[run[i].level] > 0):
            value, frequency, n_zeros = 0, n_zeros, 0
        else:
            first = i
            while i < len(run) and run[i].level == run[first].level:
                i += 1
            value, frequency = values[run[first].level], i - first
        if n_below > 0:
            n_tests += 1
            contrast = total * n_below - sum_below * n_rows
            gain = contrast * contrast / (float(n_rows) * n_below * (n_rows - n_below))
            if gain > best_gain * (1 + _TIE):
                best_gain, threshold = gain, (previous + value) / 2
        variation += frequency * (value - lowest - total / n_rows) ** 2
        sum_below += float(value - lowest) * frequency
        n_below += frequency
        previous = value
    return variation, best_gain, threshold, n_tests


@kernel
def _send_away(
    rows: Integers,
    run: Records,
    values: Integers,
    threshold: float,
    branch_of: NDArray[np.int32],
    branch: int,
) -> int:
    """Give the rows above the threshold to a branch, and count them."""
    n_sent = 0
    if threshold < 0:
        # Rows without a cell leave too, so send every row and take back the low ones.
        for row in rows:
            if branch_of[row] == _STILL_HERE:
                branch_of[row] = branch
                n_sent += 1
    for cell in run:
        was_sent, is_above = branch_of[cell.row] == branch, values[cell.level] > threshold
        branch_of[cell.row] = branch if is_above else _STILL_HERE
        n_sent += int(is_above) - int(was_sent)
    return n_sent


@kernel
def sort_cells(
    row_offsets: Integers,
    terms: NDArray[np.int32],
    levels: NDArray[np.int32],
    ranks: NDArray[np.int32],
    n_levels: int,
    buffers: Records,
) -> None:
    """Put the cells into the first buffer by rank and then by level, in two counting sorts.

    The first is by level within blocks of ranks, so that the second stays in the processor's cache.
    """
    by_level, by_rank, shift = buffers[1], buffers[0], 0
    while (len(ranks) >> shift) * n_levels > _MAX_SORT_KEYS:
        shift += 1
    of_key = np.zeros(((len(ranks) >> shift) + 1) * n_levels + 1, np.int64)
    of_rank = np.zeros(len(ranks) + 1, np.int64)
    for i in range(len(terms)):
        of_key[(ranks[terms[i]] >> shift) * n_levels + levels[i] + 1] += 1
    _accumulate(of_key)
    for row in range(len(row_offsets) - 1):
        for i in range(row_offsets[row], row_offsets[row + 1]):
            rank, level = ranks[terms[i]], levels[i]
            key = (rank >> shift) * n_levels + level
            cell = by_level[of_key[key]]
            cell.row, cell.rank, cell.level = row, rank, level
            of_key[key] += 1
    for cell in by_level:
        of_rank[cell.rank + 1] += 1
    _accumulate(of_rank)
    for cell in by_level:
        by_rank[of_rank[cell.rank]] = cell
        of_rank[cell.rank] += 1


@kernel
def _hand_down(
    rows: Integers,
    cells: Records,
    out: Records,
    row_offsets: Integers,
    branch_of: NDArray[np.int32],
    n_branches: int,
) -> tuple[Integers, Integers]:
    """Sort the rows in place and the cells into `out`, stably by branch, and give their stops."""
    next_row, next_cell = np.zeros(n_branches + 1, np.int64), np.zeros(n_branches + 1, np.int64)
    for row in rows:
        next_row[branch_of[row] + 1] += 1
        next_cell[branch_of[row] + 1] += row_offsets[row + 1] - row_offsets[row]
    _accumulate(next_row)
    _accumulate(next_cell)
    for row in rows.copy():
        rows[next_row[branch_of[row]]] = row
        next_row[branch_of[row]] += 1
    for cell in cells:
        branch = branch_of[cell.row]
        out[next_cell[branch]] = cell
        next_cell[branch] += 1
    return next_row, next_cell


@kernel
def _accumulate(sizes: Integers) -> None:
    for i in range(1, len(sizes)):
        sizes[i] += sizes[i - 1]


@kernel
def descend(
    row_offsets: Integers,
    terms: Integers,
    values: Integers,
    n_terms: int,
    branch_offsets: Integers,
    rule_offsets: Integers,
    rule_terms: Integers,
    thresholds: NDArray[np.float64],
) -> Integers:
    """Find the leaf of each row of a CSR matrix."""
    leaves = np.zeros(len(row_offsets) - 1, np.int64)
    dense = np.zeros(n_terms, np.int64)
    for row in range(len(leaves)):
        for i in range(row_offsets[row], row_offsets[row + 1]):
            dense[terms[i]] = values[i]
        node = 0
        while branch_offsets[node] < branch_offsets[node + 1]:
            node, rest = branch_offsets[node], branch_offsets[node + 1] - 1
            while node < rest:
                rule = rule_offsets[node]
                if dense[rule_terms[rule]] > thresholds[rule]:
                    break
                node += 1
        leaves[row] = node
        for i in range(row_offsets[row], row_offsets[row + 1]):
            dense[terms[i]] = 0
    return leaves
