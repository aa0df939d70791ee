"""Exponential-family PCA: factorize the natural parameters, Psi = W H + b (lecture 5).

    F = sum_dw [ A(Psi_dw) - X_dw Psi_dw ]  +  ridge (|W|^2 + |H|^2) / 2

With H fixed, each row of W has its own convex problem, and so has each column of H with W fixed.
Collins, Dasgupta and Schapire (2001).
"""

import numpy as np
from sklearn.utils import gen_batches

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, dense, transposed
from topiclab.core.base import Factorization
from topiclab.core.fitting import IterativeModel, Steps, settle_rows
from topiclab.core.threads import in_threads
from topiclab.core.validation import check_at_most, check_choice, check_number
from topiclab.factorization.families import FAMILIES, Family
from topiclab.factorization.randomized_svd import signs_of_largest

BLOCK = 250_000  # Psi is dense, so only this many of its entries exist at a time
OFFSET_RIDGE = 1e-6  # just enough to keep b finite for a word that never occurs


def row_losses(X: Matrix, W: Matrix, H: Matrix, b: Vector, family: Family, ridge: Vector) -> Vector:
    """Return each row's part of F. `ridge` has one penalty for each column of W."""
    Psi = W @ H + b
    with np.errstate(over="ignore"):
        return family.log_partition(Psi).sum(axis=1) - np.vecdot(X, Psi) + W**2 @ ridge / 2


def derivatives(
    X: Matrix, W: Matrix, H: Matrix, b: Vector, family: Family, ridge: Vector
) -> tuple[Matrix, Matrix]:
    """Return each row's gradient (A' - x) H^T + ridge w, and Hessian H diag(A'') H^T + ridge."""
    Psi = W @ H + b
    variances = family.variance(Psi)
    hessians = np.empty((len(W), len(H), len(H)))
    for k, row in enumerate(H):  # each Hessian is symmetric
        hessians[:, k, k:] = hessians[:, k:, k] = variances @ (H[k:] * row).T
    hessians += np.diag(ridge)
    return (family.mean(Psi) - X) @ H.T + ridge * W, hessians


def newton_step(
    X: Counts | Matrix, W: Matrix, H: Matrix, b: Vector, family: Family, ridge: Vector
) -> tuple[Matrix, float]:
    """Move each row by Newton's step, halved until its loss falls. Returns W and the loss."""
    W, H = W.copy(), np.ascontiguousarray(H)

    def move(block: slice) -> float:
        x, w = dense(X[block]), W[block]
        gradients, hessians = derivatives(x, w, H, b, family, ridge)
        step = np.linalg.solve(hessians, gradients[..., None])[..., 0]
        loss = row_losses(x, w, H, b, family, ridge)
        left = np.flatnonzero((gradients * step).sum(axis=1) > 1e-14 * np.abs(loss))
        for halvings in range(50):
            if len(left) == 0:
                break
            trial = w[left] - step[left] / 2**halvings
            trial_loss = row_losses(x[left], trial, H, b, family, ridge)
            fell = trial_loss <= loss[left]
            w[left[fell]], loss[left[fell]], left = trial[fell], trial_loss[fell], left[~fell]
        return loss.sum()

    blocks = gen_batches(len(W), 1 + BLOCK // max(X.shape[1], len(H) ** 2))
    return W, sum(in_threads(move, blocks))


def balance(W: Matrix, H: Matrix) -> tuple[Matrix, Matrix]:
    """Return U sqrt(S) and sqrt(S) Q^T: the factors of W H that have the least penalty."""
    (left, R), (right, T) = np.linalg.qr(W), np.linalg.qr(H.T)
    U, s, Qt = np.linalg.svd(R @ T.T)
    Qt = Qt @ right.T
    scale = np.sqrt(s) * signs_of_largest(Qt)
    return left @ U * scale, Qt * scale[:, None]


def alternating_steps(
    X: Counts | Matrix, W: Matrix, family: Family, ridge: float, offset: bool
) -> Steps[tuple[Matrix, Vector]]:
    """Update H and b, then W. Yields (H, b) and F. b is one more row of H, with weights of 1."""
    (D, K), V = W.shape, X.shape[1]
    Xt = transposed(X)
    H, b, ones = np.zeros((K, V)), np.zeros(V), np.full((D, 1), float(offset))
    on_W = np.full(K, ridge)
    on_H = np.append(on_W, OFFSET_RIDGE)
    if offset:  # fitting b alone first keeps the factors from being spent on the mean
        for _ in range(10):
            b = newton_step(Xt, b[:, None], ones.T, np.zeros(D), family, on_H[K:])[0][:, 0]
    while True:
        Hb, _ = newton_step(Xt, np.c_[H.T, b], np.c_[W, ones].T, np.zeros(D), family, on_H)
        H, b = Hb[:, :K].T, Hb[:, K]
        if offset:  # b can carry W's mean for next to no penalty
            W, b = W - W.mean(axis=0), b + W.mean(axis=0) @ H
        W, H = balance(W, H)
        W, loss = newton_step(X, W, H, b, family, on_W)
        yield (H, b), loss + (ridge * (H**2).sum() + OFFSET_RIDGE * b @ b) / 2


class ExponentialFamilyPCA(Factorization, IterativeModel):
    """PCA for real, binary or count data. An iteration costs O(D V K^2), zeros included.

    `components_` is H, with orthogonal rows in falling order of length. `history_` holds F.

    >>> import topiclab as tl
    >>> model, toy = tl.ExponentialFamilyPCA(2, random_state=0), tl.datasets.toy()
    >>> rates = model.inverse_transform(model.fit_transform(toy))
    >>> bool(rates.min() > 0), round(rates.sum())
    (True, 24)

    Args:
        n_components: K.
        family: "gaussian", "bernoulli" for entries from 0 to 1, or "poisson" for counts.
        ridge: The penalty. Without one, the zeros of sparse data can pull Psi to -infinity.
        offset: Give each word its own b_w. The Gaussian family then finds PCA's directions, and
            otherwise LSI's.

    Attributes:
        offset_: b.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        family: str = "poisson",
        ridge: float = 1.0,
        offset: bool = True,
        max_iter: int = 500,
        tol: float = 1e-5,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.family = family
        self.ridge = ridge
        self.offset = offset
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    def inverse_transform(self, W: Matrix) -> Matrix:
        """Return the expected X, which is A'(W H + b)."""
        return FAMILIES[self.family].mean(super().inverse_transform(W) + self.offset_)

    @property
    def _nonnegative(self) -> bool:  # type: ignore[override]
        return self.family != "gaussian"

    def _fit(self, X: Counts) -> None:
        check_number("ridge", self.ridge)
        check_at_most(self.n_components, X.shape, "rows", "columns")
        W = np.random.default_rng(self.random_state).normal(size=(X.shape[0], self.n_components))
        steps = alternating_steps(X, W, self._family_of(X), self.ridge, self.offset)
        self.components_, self.offset_ = self._iterate(steps, min_iter=10)

    def _transform(self, X: Counts) -> Matrix:
        K = self.n_components
        fixed = self.components_, self.offset_, self._family_of(X), np.full(K, self.ridge)
        start = np.zeros((X.shape[0], K))
        return settle_rows(lambda X, W: newton_step(X, W, *fixed)[0], X, start, tol=1e-6)

    def _family_of(self, X: Counts) -> Family:
        check_choice("family", self.family, FAMILIES)
        if X.max() > FAMILIES[self.family].highest:
            raise ValueError(f"The {self.family} family needs entries from 0 to 1. Pass X > 0.")
        return FAMILIES[self.family]
