"""The other iterative models against their peers. Each fit returns H.

Both sides' H is scored off the clock, with the W that suits it best.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import enstop
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, svds
from sklearn import cluster, decomposition, metrics

import topiclab as tl
from benchmarks.race import Contest
from benchmarks.runner import Checkpoint, Runner, following
from topiclab.core.arrays import FLOOR, Counts, Matrix
from topiclab.core.kernels import count_ratio
from topiclab.factorization import nmf_frobenius, nmf_kl


def runner(name: str, X: Counts, make: Callable[[int], Any], most: int) -> Runner:
    data = X if name == "topiclab" else sparse.csr_matrix(X)

    def fit(n: int) -> Matrix:
        model = make(n).fit(data)
        return model.cluster_centers_ if isinstance(model, cluster.KMeans) else model.components_

    return Runner(name, fit, most)


def ours(model: Any, X: Counts, K: int, **settings: Any) -> Runner:
    make = partial(model, K, tol=0, random_state=0, **settings)
    return runner("topiclab", X, lambda n: make(max_iter=n), 256)


def following_nmf(peer: Runner, *step: Any) -> Callable[[Checkpoint], None]:
    return following(partial(peer.fit, peer.most), decomposition._nmf, *step)


def kl_loss(X: Counts, H: Matrix) -> float:
    H = np.maximum(H, FLOOR, dtype=np.float64)
    W = np.maximum(nmf_kl.best_weights(X, H), FLOOR)
    return nmf_kl.divergence(X, count_ratio(X, W, H), W, H)


def plsa(corpus: tl.Corpus, K: int) -> Contest:
    vars(np)["float"] = float  # enstop still uses this alias, which NumPy has dropped
    X = corpus[~corpus.empty].counts.astype(float)
    make = partial(enstop.PLSA, K, tolerance=0, n_iter_per_test=1000, random_state=0)
    counts = X.astype(int)  # given floats, enstop would weigh all documents equally
    peer = runner("enstop", counts, lambda n: make(n_iter=n), 128)
    steps = following(partial(peer.fit, 128), enstop.plsa, "plsa_m_step", lambda *a: a[3])

    def follow(checkpoint: Checkpoint) -> None:
        make(n_iter=1).fit(sparse.csr_matrix(counts[:500]))  # compiles
        # Only the outer loop leaves Numba, so that it can be watched.
        with patch.object(enstop.plsa, "plsa_fit_inner", enstop.plsa.plsa_fit_inner.py_func):
            steps(checkpoint)

    peer.follow = follow
    return Contest(ours(tl.PLSA, X, K, tempered=False), [peer], partial(kl_loss, X), slack=0.01)


def kl_nmf(corpus: tl.Corpus, K: int) -> Contest:
    X = corpus.counts.astype(float)
    make = partial(decomposition.NMF, K, solver="mu", beta_loss=1, tol=0, random_state=0)
    peer = runner("scikit-learn", X, lambda n: make(max_iter=n), 128)
    peer.follow = following_nmf(peer, "_multiplicative_update_h", lambda X, W, H, *_: H)
    return Contest(ours(tl.NMF, X, K, loss="kl"), [peer], partial(kl_loss, X), slack=0.01)


def nmf(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus)

    def loss(H: Matrix) -> float:
        W = nmf_frobenius.best_weights(X, H)
        return (X**2).sum() - 2 * np.vdot(X @ H.T, W) + np.vdot(W.T @ W, H @ H.T)

    make = partial(decomposition.NMF, K, tol=0, random_state=0)
    peer = runner("scikit-learn", X, lambda n: make(max_iter=n), 128)
    peer.follow = following_nmf(peer, "_update_coordinate_descent", lambda X, Ht, *_: Ht.T, 2)
    return Contest(ours(tl.NMF, X, K), [peer], loss, slack=0.001)


def vq(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus)

    def inertia(H: Matrix) -> float:
        return (metrics.pairwise_distances_argmin_min(X, H)[1] ** 2).sum()

    peer = runner("scikit-learn", X, lambda n: cluster.KMeans(K, max_iter=n, random_state=0), 128)
    return Contest(ours(tl.VectorQuantizer, X, K), [peer], inertia, slack=0.001)


def missed_energy(X: Any, K: int) -> Callable[[Matrix], float]:
    exact = (svds(X, K, return_singular_vectors=False, rng=0) ** 2).sum()
    return lambda H: 1 - ((X @ H.T) ** 2).sum() / exact


def lsi(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus)
    make = partial(decomposition.TruncatedSVD, K, n_oversamples=10 + K // 8, random_state=0)
    peers = [
        runner("scikit-learn, randomized", X, lambda n: make(n_iter=n), 64),
        runner("scikit-learn, ARPACK", X, lambda n: make(algorithm="arpack", tol=0.3 / n), 64),
    ]
    return Contest(ours(tl.LSI, X, K), peers, missed_energy(X, K), target=0.001)


def pca(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus)
    make = partial(decomposition.PCA, K, svd_solver="arpack", random_state=0)
    peer = runner("scikit-learn, ARPACK", X, lambda n: make(tol=0.3 / n), 64)
    means = aslinearoperator(np.ones((X.shape[0], 1))) @ aslinearoperator(X.mean(axis=0)[None, :])
    loss = missed_energy(aslinearoperator(X) - means, K)
    return Contest(ours(tl.PCA, X, K), [peer], loss, target=0.001)
