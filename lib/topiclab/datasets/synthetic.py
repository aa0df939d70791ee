"""Draw corpora from each model of the course, keeping the truth to compare a fit with."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Matrix, Seed, Vector
from topiclab.core.validation import check_integer, check_number
from topiclab.text.corpus import Corpus


class Sample(NamedTuple):
    """A synthetic corpus, with the proportions and topics that it was drawn from.

    >>> import topiclab as tl
    >>> corpus, theta, beta = tl.datasets.bars(20)
    >>> (theta @ beta).shape == corpus.shape
    True
    """

    corpus: Corpus
    theta: Matrix
    beta: Matrix


def sample_plsa(
    theta: Matrix,
    beta: Matrix,
    length: int | Vector = 50,
    *,
    vocabulary: Vector | None = None,
    random_state: Seed = None,
) -> Sample:
    """Draw each token's topic from its document's row of theta, then its word from that topic.

    `length` is one number of tokens for all the documents, or one for each.

    >>> import topiclab as tl
    >>> tl.datasets.sample_plsa([[1, 0], [0, 1]], [[0, 1], [1, 0]], 4).corpus.counts.toarray()
    array([[0, 4],
           [4, 0]])
    """
    rng = np.random.default_rng(random_state)
    theta, beta = _distributions("theta", theta), _distributions("beta", beta)
    (D, K), V = theta.shape, beta.shape[1]
    if len(beta) != K:
        raise ValueError(f"theta has {K} topics, but beta has {len(beta)}.")
    n_dk = rng.multinomial(length, theta)
    documents = np.concatenate([np.repeat(np.arange(D), n_dk[:, k]) for k in range(K)])
    words = np.concatenate([rng.choice(V, n_dk[:, k].sum(), p=beta[k]) for k in range(K)])
    counts = sparse.coo_array((np.ones_like(words), (documents, words)), shape=(D, V))
    names = [f"w{w}" for w in range(V)] if vocabulary is None else vocabulary
    return Sample(Corpus(counts, names), theta, beta)


def sample_unigram(
    beta: Vector,
    n_documents: int,
    length: int | Vector = 50,
    *,
    vocabulary: Vector | None = None,
    random_state: Seed = None,
) -> Sample:
    """Draw every token from the one distribution beta.

    >>> import topiclab as tl
    >>> tl.datasets.sample_unigram([0.7, 0.3], n_documents=2, length=10).corpus
    Corpus(2 documents, 2 words, 20 tokens)
    """
    check_integer("n_documents", n_documents)
    theta = np.ones((n_documents, 1))
    return sample_plsa(theta, beta, length, vocabulary=vocabulary, random_state=random_state)


def sample_mixture(
    pi: Vector,
    beta: Matrix,
    n_documents: int,
    length: int | Vector = 50,
    *,
    vocabulary: Vector | None = None,
    random_state: Seed = None,
) -> Sample:
    """Draw one topic for each document from pi, and all its words from that topic.

    >>> import topiclab as tl
    >>> drawn = tl.datasets.sample_mixture([0.5, 0.5], [[1, 0], [0, 1]], 3, length=9)
    >>> drawn.corpus.counts.toarray().max(axis=1)
    array([9, 9, 9])
    """
    check_integer("n_documents", n_documents)
    rng = np.random.default_rng(random_state)
    theta = rng.multinomial(1, _distributions("pi", pi)[0], size=n_documents)
    return sample_plsa(theta, beta, length, vocabulary=vocabulary, random_state=rng)


def sample_lda(
    alpha: float | Vector,
    beta: Matrix,
    n_documents: int,
    mean_length: float = 50,
    *,
    vocabulary: Vector | None = None,
    random_state: Seed = None,
) -> Sample:
    """Draw each document's length from a Poisson and its proportions from Dirichlet(alpha).

    >>> import topiclab as tl
    >>> tl.datasets.sample_lda(0.5, [[1, 0, 0], [0, 0.5, 0.5]], n_documents=8).theta.shape
    (8, 2)
    """
    check_integer("n_documents", n_documents)
    for value in np.ravel(alpha).tolist():
        check_number("alpha", value)
    rng = np.random.default_rng(random_state)
    theta = rng.dirichlet(alpha * np.ones(len(beta)), size=n_documents)
    lengths = rng.poisson(mean_length, size=n_documents)
    return sample_plsa(theta, beta, lengths, vocabulary=vocabulary, random_state=rng)


def random_topics(
    n_topics: int, n_words: int, eta: float = 0.1, *, random_state: Seed = None
) -> Matrix:
    """Draw topics from a symmetric Dirichlet(eta).

    >>> import topiclab as tl
    >>> tl.datasets.random_topics(n_topics=3, n_words=100).sum(axis=1).round(6)
    array([1., 1., 1.])
    """
    check_number("eta", eta)
    return np.random.default_rng(random_state).dirichlet(np.full(n_words, eta), size=n_topics)


def bars(
    n_documents: int = 1000,
    mean_length: float = 100,
    alpha: float = 1.0,
    *,
    random_state: Seed = None,
) -> Sample:
    """Draw 5 x 5 pictures whose topics are the rows and columns (Griffiths and Steyvers 2004).

    >>> import topiclab as tl
    >>> tl.datasets.bars(20).beta[0].reshape(5, 5)[:2]
    array([[0.2, 0.2, 0.2, 0.2, 0.2],
           [0. , 0. , 0. , 0. , 0. ]])
    """
    beta = np.vstack([np.repeat(np.eye(5), 5, axis=1), np.tile(np.eye(5), 5)]) / 5
    return sample_lda(alpha, beta, n_documents, mean_length, random_state=random_state)


def _distributions(name: str, P: Matrix) -> Matrix:
    P = np.atleast_2d(np.asarray(P, dtype=np.float64))
    if not (P.min() >= 0 and np.allclose(P.sum(axis=1), 1)):
        raise ValueError(f"Each row of {name} must be nonnegative and sum to 1.")
    return P / P.sum(axis=1, keepdims=True)
