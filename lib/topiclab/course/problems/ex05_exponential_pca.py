"""Exercise 5: exponential-family PCA."""

from functools import partial

import numpy as np
from scipy.special import expit, logsumexp, pdtrc

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.factorization.exponential_pca import ExponentialFamilyPCA
from topiclab.factorization.families import FAMILIES
from topiclab.text.corpus import Corpus


def _coins(rng: Generator, D: int, V: int) -> Matrix:
    return rng.integers(0, 2, (D, V)).astype(float)


def _loss(X: Matrix, Psi: Matrix, family: str = "bernoulli") -> float:
    return (FAMILIES[family].log_partition(Psi) - X * Psi).sum()


def _geometric(psi: Vector) -> tuple[Vector, Vector, Vector]:
    mean = 1 / np.expm1(-psi)
    return np.log1p(mean), mean, mean * (1 + mean)


def _factors(rng: Generator, n: int) -> tuple[Matrix, Matrix]:
    return draw.normal(rng, n + 1, n), draw.normal(rng, n, n + 2)


def _offsets(X: Counts, W: Matrix, H: Matrix) -> Vector:
    return np.log(X.sum(axis=0)) - logsumexp(W @ H, axis=0)


def _bounded(
    X: Matrix, W: Matrix, H: Matrix, ridge: float, most: float = 0.25, pull: bool = True
) -> Matrix:
    gradients = (expit(W @ H) - X) @ H.T + pull * ridge * W
    return W - gradients @ np.linalg.inv(most * H @ H.T + ridge * np.eye(len(H)))


def _fitted(rng: Generator, n: int) -> tuple:
    corpus = draw.corpus(rng, 1)
    return ExponentialFamilyPCA(2, max_iter=3, tol=0, random_state=rng).fit(corpus), corpus, n


def _means(model: ExponentialFamilyPCA, corpus: Corpus) -> Matrix:
    return model.inverse_transform(model.transform(corpus))


def _repeats(model: ExponentialFamilyPCA, corpus: Corpus, least: int) -> tuple[int, float]:
    return (corpus.counts >= least).sum(), pdtrc(least - 1, _means(model, corpus)).sum()


PROBLEMS = [
    Problem(
        "bernoulli_loss",
        lambda rng, n: (_coins(rng, n + 1, n + 2), draw.normal(rng, n + 1, n + 2)),
        lambda X, Psi: _loss(X, Psi),
        {
            "That is the Poisson's A. The Bernoulli's is log(1 + exp(psi)).":
                partial(_loss, family="poisson"),
            "The loss is the sum over the entries, not their mean.":
                lambda X, Psi: _loss(X, Psi) / X.size,
        },
        {"This overflows, or takes log 0, when psi is far from zero. Use np.logaddexp.":
            lambda rng: (np.array([[0.0, 1, 0, 1]]), np.array([[800.0, 800, -800, -800]]))},
    ),
    Problem(
        "geometric_family",
        lambda rng, n: (-draw.positive(rng, n),),
        _geometric,
        {
            "A has the wrong sign. It is subtracted in the exponent, so it is -log(1 - q).":
                lambda psi: (-_geometric(psi)[0], *_geometric(psi)[1:]),
            "The mean is 1 too large. Here x starts at 0, and A' has a factor exp(psi) on top.":
                lambda psi: (_geometric(psi)[0], _geometric(psi)[1] + 1, _geometric(psi)[2]),
            "The variance equals the mean only for the Poisson. Differentiate once more.":
                lambda psi: (*_geometric(psi)[:2], _geometric(psi)[1]),
        },
    ),
    Problem(
        "poisson_offsets",
        lambda rng, n: (draw.sparse_counts(rng, n), *_factors(rng, n)),
        _offsets,
        {
            "That is exp(b). The offsets are natural parameters, so take the logarithm.":
                lambda X, W, H: np.exp(_offsets(X, W, H)),
            "Average exp(WH), not WH: the exponential of a mean is not the mean of exponentials.":
                lambda X, W, H: np.log(X.mean(axis=0)) - (W @ H).mean(axis=0),
            "That is the answer for W = 0. The components already supply part of each rate.":
                lambda X, W, H: np.log(X.mean(axis=0)),
        },
    ),
    Problem(
        "bounded_step",
        lambda rng, n: (_coins(rng, n + 1, n + 2), *_factors(rng, n), *draw.positive(rng, 1)),
        lambda X, W, H, ridge: _bounded(X, W, H, ridge),
        {
            "That is safe, but timid. The largest value of p (1 - p) is 1/4.":
                partial(_bounded, most=1),
            "The ridge is missing from the gradient, where it adds ridge * u.":
                partial(_bounded, pull=False),
            "This goes uphill. Subtract the step.":
                lambda X, W, H, ridge: 2 * W - _bounded(X, W, H, ridge),
        },
        large=lambda rng: (
            _coins(rng, 3000, 20), draw.normal(rng, 3000, 3), draw.normal(rng, 3, 20), 1.0),
    ),
    Problem(
        "seen_and_expected",
        _fitted,
        _repeats,
        {
            "This is the chance of more than `least`. A count equal to it belongs too.":
                lambda model, corpus, least:
                    (_repeats(model, corpus, least)[0], _repeats(model, corpus, least + 1)[1]),
            "Add up each entry's chance of reaching `least`. A small mean can give a large count.":
                lambda model, corpus, least:
                    (_repeats(model, corpus, least)[0], (_means(model, corpus) >= least).sum()),
        },
        tolerance=1e-4,
        library=True,
    ),
]  # fmt: skip
