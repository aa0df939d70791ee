"""Exercise 13: evaluation."""

from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import binom

from topiclab.core.arrays import Counts, Matrix, Vector, largest, with_values
from topiclab.core.kernels import product_at_nonzeros
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.datasets.synthetic import sample_lda
from topiclab.evaluation.matching import match_topics
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.model import LDA


def _by_chance(p: Vector) -> float:
    return np.average(np.log(p), weights=np.arange(len(p)))


def _two_fits(rng: Generator, n: int) -> tuple:
    first, second = draw.distributions(rng, 2, n + 1, n + 3)
    first[:2] = 0.8 * second[0] + 0.2 * first[:2]  # two topics that want the same partner
    return first, second


def _stabilities(first: Matrix, second: Matrix, slip: str = "") -> tuple[float, float]:
    overlap = 1 - cdist(first, second, "cityblock") / 2
    paired = overlap.diagonal() if slip == "number" else match_topics(first, second)[1]
    if slip == "least":
        paired = overlap[linear_sum_assignment(overlap)]
    return overlap.max(axis=0 if slip == "axis" else 1).mean(), paired.mean()


def _rivals(rng: Generator, X: Counts, K: int) -> tuple:
    D, V = X.shape
    fits = [(draw.distributions(rng, D, k), draw.distributions(rng, k, V)) for k in (K, K + 1)]
    return X, *fits[0], *fits[1]


def _gain(X: Counts, *factors: Matrix, slip: str = "") -> tuple[float, float]:
    ratio = product_at_nonzeros(X, *factors[:2]) / product_at_nonzeros(X, *factors[2:])
    g, N = with_values(X, X.data * np.log(ratio)).sum(axis=1), X.sum(axis=1)
    mean = (g / N).mean() if slip == "documents" else g.sum() / N.sum()
    return mean, np.linalg.norm(g - (slip != "centre") * mean * N) / N.sum()


def _two_words(rng: Generator, n: int) -> tuple:
    first, second = rng.permutation(n + 1)[:2].tolist()
    return first, second, draw.positive(rng, 2) / 4, draw.distributions(rng, 2, n + 1), 2 * n - 2


def _bias(first: int, second: int, alpha: Vector, beta: Matrix, S: int, slip: str = "") -> float:
    weights = alpha ** (slip != "prior") * beta[:, first] ** (slip != "word")
    q = weights / weights.sum()
    f = beta[:, second] + (slip != "same") * alpha @ beta[:, second]  # 1 + A cancels below
    estimates = np.linspace(f[1], f[0], S + 1)
    return binom.pmf(np.arange(S + 1), S, q[0]) @ np.log(estimates / (q @ f))


def _thin_reference(rng: Generator, n: int) -> tuple:
    model = draw.lda()
    drawn = sample_lda(0.3, model.components_, 20 * n, 4, random_state=rng).corpus
    return model, drawn, n + 5


def _met(model: LDA, reference: Corpus, n: int, slip: str = "") -> tuple[float, float]:
    i, j = np.triu_indices(n, 0 if slip == "self" else 1)
    X, top = reference.counts.toarray(), largest(model.components_, n)
    X = X if slip == "counts" else X.clip(max=1)
    p = X.T @ X / len(X)
    both, alone = p[top[:, i], top[:, j]], p.diagonal()[top]
    met = both > 0
    npmi = np.log(both[met] / (alone[:, i] * alone[:, j])[met]) / -np.log(both[met])
    return 1 - met.mean(), npmi.mean()


PROBLEMS = [
    Problem(
        "umass_by_chance",
        lambda rng, n: (rng.permutation(np.arange(1, 50))[: n + 1] / 100,),
        _by_chance,
        {
            "The words do not count equally. In how many pairs is each the lower-ranked one?":
                lambda p: np.log(p).mean(),
            "UMass divides by the higher-ranked word's share, so the lower-ranked one's is left.":
                lambda p: _by_chance(p[::-1]),
        },
    ),
    Problem(
        "nearest_and_paired",
        _two_fits,
        lambda first, second: _stabilities(first, second),
        {
            "Each topic of `first` chooses from `second`. Your maximum is over the other axis.":
                partial(_stabilities, slip="axis"),
            "That pairing has the least overlap. Pass maximize=True.":
                partial(_stabilities, slip="least"),
            "Topics with the same number need not be partners.":
                partial(_stabilities, slip="number"),
        },
    ),
    Problem(
        "gain_with_error",
        lambda rng, n: _rivals(rng, draw.sparse_counts(rng, n), n),
        lambda X, theta_a, beta_a, theta_b, beta_b: _gain(X, theta_a, beta_a, theta_b, beta_b),
        {
            "The mean is over tokens, so a long document counts for more than a short one.":
                partial(_gain, slip="documents"),
            "Subtract each document's expected gain, m N_d, before squaring.":
                partial(_gain, slip="centre"),
            "The gain is that of model a over model b: log P_a - log P_b.":
                lambda X, *factors: _gain(X, *factors[2:], *factors[:2]),
        },
        large=lambda rng: _rivals(rng, draw.large_counts(rng), 3),
    ),
    Problem(
        "left_to_right_bias",
        _two_words,
        lambda first, second, alpha, beta, S: _bias(first, second, alpha, beta, S),
        {
            "The first token's topic has the prior alpha / A. It is missing from q.":
                partial(_bias, slip="prior"),
            "The first word is evidence about its topic. Use Bayes' rule for q.":
                partial(_bias, slip="word"),
            "The second token need not have the first one's topic. Use the next-token rule.":
                partial(_bias, slip="same"),
        },
        tolerance=1e-9,
    ),
    Problem(
        "pairs_that_meet",
        _thin_reference,
        lambda model, reference, n: _met(model, reference, n),
        {
            "A word is not a pair with itself: leave out the diagonal.": partial(_met, slip="self"),
            "Count the documents that hold a word, not its tokens.": partial(_met, slip="counts"),
        },
        library=True,
    ),
]  # fmt: skip
