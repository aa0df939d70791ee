"""Cut a corpus into blocks that several threads can sweep at once, with no locks.

The documents are cut into runs, and so are the words. Blocks on one wrapped diagonal of that grid
share no document and no word. A sweep takes the diagonals in turn:

    0 1 2 3
    3 0 1 2
    2 3 0 1
    1 2 3 0

The grid depends on the corpus alone, so the order of the updates is the same on any computer.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Counts, Vector, at_rows

# The fewest entries for each width of grid. A wider one can use more cores, but threads meet after
# every diagonal, and that takes as long as some thousands of entries do.
FEWEST_ENTRIES = {1: 0, 2: 16_000, 4: 125_000, 8: 250_000}
WIDEST_GRID = max(FEWEST_ENTRIES)


class Blocks(NamedTuple):
    """The entries of X, block after block: entry i is counts[i] of words[i] in documents[i].

    `diagonals` lists each diagonal's blocks, as slices of those three.
    """

    documents: Vector
    words: Vector
    counts: Vector
    diagonals: list[list[slice]]


def grid_for(n_entries: int) -> int:
    """Return the number of blocks on a side that suits a corpus of this size."""
    return max(grid for grid, fewest in FEWEST_ENTRIES.items() if n_entries >= fewest)


def make_blocks(X: Counts, grid: int, *, alternate: bool = False) -> Blocks:
    """Cut X into grid x grid blocks, whose runs have about equal numbers of entries.

    With `alternate`, a block's entries come from its first and second half in turn. Neighbours
    are then in different documents, so the processor can begin one before the other has ended.
    """
    document_run, word_run = _runs(np.diff(X.indptr), grid), _runs(np.bincount(X.indices), grid)
    cell = at_rows(X, document_run * grid) + word_run[X.indices]
    ends = np.bincount(cell, minlength=grid**2).cumsum().tolist()
    blocks = [slice(first, last) for first, last in pairwise([0, *ends])]

    order = np.argsort(cell, kind="stable")
    if alternate:
        for block in blocks:
            order[block] = _halves_in_turn(order[block])
    return Blocks(
        at_rows(X, np.arange(X.shape[0], dtype=np.uint32))[order],
        X.indices.astype(np.uint32)[order],
        X.data.astype(np.float32)[order],
        [[blocks[r * grid + (r + shift) % grid] for r in range(grid)] for shift in range(grid)],
    )


def _halves_in_turn(items: Vector) -> Vector:
    """Turn 0 1 2 3 4 into 0 3 1 4 2."""
    mixed, half = np.empty_like(items), (len(items) + 1) // 2
    mixed[0::2], mixed[1::2] = items[:half], items[half:]
    return mixed


def _runs(sizes: Vector, n: int) -> Vector:
    """Number the items by run, from 0 to n - 1, so that the runs have about equal total sizes."""
    before = sizes.cumsum(dtype=np.int64) - sizes
    return (before * n // sizes.sum()).astype(np.uint8)
