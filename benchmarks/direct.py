"""Work that has no iterations. The loss is how far the output is from the right one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import decomposition, random_projection
from sklearn.feature_extraction.text import CountVectorizer

import topiclab as tl
from benchmarks.race import Contest
from benchmarks.runner import Runner
from topiclab.core.arrays import Matrix


def contest(
    ours: Callable[[], Any],
    peers: dict[str, Callable[[], Any]],
    loss: Callable[[Any], float],
    target: float,
) -> Contest:
    def once(name: str, work: Callable[[], Any]) -> Runner:
        return Runner(name, lambda _: work(), 1)

    return Contest(once("topiclab", ours), [once(*peer) for peer in peers.items()], loss, target)


def counts(corpus: tl.Corpus, K: int) -> Contest:
    """The texts are reduced to their words first, so that the two tokenizers agree."""
    plain = CountVectorizer(token_pattern=r"\b[a-z]{2,}\b").build_analyzer()
    texts = [" ".join(plain(text)) for text in corpus.texts or []]
    peer = CountVectorizer(min_df=5)
    right = peer.fit_transform(texts)
    return contest(
        lambda: tl.Corpus.from_texts(texts, stop_words=None, min_df=5, clean=False).counts,
        {"scikit-learn": lambda: peer.fit_transform(texts)},
        lambda X: float(abs(X - right).sum()),
        0,
    )


def projection(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus[~corpus.empty])
    peer = random_projection.GaussianRandomProjection(K, random_state=0)
    return contest(
        lambda: tl.RandomProjection(K, random_state=0).fit_transform(X),
        {"scikit-learn": lambda: peer.fit_transform(X)},
        lambda W: abs((W**2).sum(axis=1).mean() - 1),
        0.1,
    )


def coherence(corpus: tl.Corpus, K: int) -> Contest:
    from gensim.corpora import Dictionary
    from gensim.matutils import Sparse2Corpus
    from gensim.models import CoherenceModel

    model = tl.LDA(K, max_iter=10, tol=0, random_state=0).fit(corpus)
    documents = list(Sparse2Corpus(corpus.counts, documents_columns=False))
    words = Dictionary.from_corpus(documents, dict(enumerate(corpus.vocabulary)))
    settings = {"corpus": documents, "dictionary": words, "coherence": "u_mass", "topn": 10}
    topics = model.top_words().to_numpy().tolist()

    def peer() -> list[float]:
        return CoherenceModel(topics=topics, **settings).get_coherence_per_topic()

    right = np.array(peer())
    ours = partial(tl.coherence, model, corpus, "umass")
    return contest(ours, {"gensim": peer}, lambda scores: np.abs(scores - right).max(), 1e-9)


def kernel_pca(corpus: tl.Corpus, K: int) -> Contest:
    X = tl.tfidf(corpus)[:3000]
    settings: dict[str, Any] = {"n_components": K, "kernel": "rbf", "gamma": 0.5}

    def peer(solver: str) -> Matrix:
        model = decomposition.KernelPCA(eigen_solver=solver, random_state=0, **settings)
        return model.fit(sparse.csr_matrix(X)).eigenvalues_

    exact = peer("dense").sum()
    return contest(
        lambda: tl.KernelPCA(**settings).fit(X).eigenvalues_,
        {f"scikit-learn, {s}": partial(peer, s) for s in ("arpack", "randomized", "dense")},
        lambda values: 1 - values.sum() / exact,
        0.001,
    )
