"""Seed words: steer some topics towards words that the user chooses (lecture 18)."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows


def mark_seeds(groups: Mapping[str, Sequence[str]], vocabulary: Vector | None, K: int) -> Matrix:
    """Return the K x V mask of seed words. The groups take topics 0, 1, ... in order."""
    if not isinstance(groups, Mapping) or any(isinstance(g, str) or not g for g in groups.values()):
        raise TypeError('seed_words gives each name a list, as in {"navy": ["ships", "fleet"]}.')
    if vocabulary is None:
        raise ValueError("Seed words need a Corpus: a bare matrix has no words.")
    if len(groups) > K:
        raise ValueError(f"{len(groups)} groups of seed words do not fit n_components={K}.")
    mask, index = np.zeros((K, len(vocabulary)), dtype=bool), pd.Index(vocabulary)
    for k, words in enumerate(groups.values()):
        if missing := [word for word in words if word not in index]:
            raise ValueError(f"These seed words are not in the vocabulary: {missing}.")
        mask[k, index.get_indexer(words)] = True
    return mask


def steer(X: Counts, beta: Matrix, mask: Matrix, D: int) -> tuple[Matrix, Matrix]:
    """Return a start and pseudo-counts that favour the seeds. X is a sample of D documents.

    Each seeded topic starts from the documents that use its words, in place of the most similar
    topic of beta. A seed word's pseudo-count is the number of times that it occurs.
    """
    groups = mask[mask.any(axis=1)].astype(float)
    uses = X @ groups.T / np.maximum(X.sum(axis=1), 1)[:, None]
    seeded = normalize_rows((X.T @ uses**2).T)
    _, replaced = linear_sum_assignment(np.sqrt(seeded) @ np.sqrt(beta).T, maximize=True)
    start = np.vstack([0.9 * seeded + 0.1 * beta[replaced], np.delete(beta, replaced, axis=0)])
    return start, np.ceil(mask * X.sum(axis=0) * D / X.shape[0])
