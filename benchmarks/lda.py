"""LDA against its peers, to equal held-out perplexity. Each fit returns a K x V matrix."""

from functools import cached_property, lru_cache, partial
from math import ceil
from typing import Any

import numpy as np
import tomotopy
import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

import topiclab as tl
from benchmarks.race import Contest
from benchmarks.runner import Checkpoint, Runner, following, ladder
from benchmarks.scorer import held_out_perplexity
from topiclab.core.arrays import Matrix

ALPHA, ETA = 0.1, 0.01
PASSES = 16  # of the variational peers


class Field:
    """A train and test split, and a runner for each library. Input is converted off the clock."""

    def __init__(self, corpus: tl.Corpus, K: int) -> None:
        train, test = corpus[~corpus.empty].split()
        known = train.counts.sum(axis=0) > 0  # some peers have no column for an unseen word
        order = np.random.default_rng(0).permutation(len(train))  # the online peers do not shuffle
        self.K, self.X = K, train.counts[:, known][order].astype(float)
        self.loss = partial(held_out_perplexity, test=test.counts[:, known])
        rows = zip(
            *(np.split(a, self.X.indptr[1:-1]) for a in (self.X.indices, self.X.data)), strict=True
        )
        self.tokens = [[str(w) for w in np.repeat(words, n.astype(int))] for words, n in rows]

    def ours(self, inference: str, most: int = 1000) -> Runner:
        def fit(n: int) -> Matrix:
            model = tl.LDA(self.K, inference=inference, max_iter=n, tol=0, random_state=0)
            return model.fit(self.X).components_

        return Runner("topiclab", fit, most)

    @cached_property
    def tomotopy(self) -> Runner:
        def start() -> Any:
            model = tomotopy.LDAModel(k=self.K, alpha=ALPHA, eta=ETA, seed=0)
            for document in self.tokens:
                model.add_doc(document)
            return model

        def topics(model: Any) -> Matrix:
            rows = [model.get_topic_word_dist(k) for k in range(self.K)]
            return _in_order(rows, model.used_vocabs)

        def fit(n: int) -> Matrix:
            model = start()
            model.train(n, workers=2)
            return topics(model)

        def follow(checkpoint: Checkpoint) -> None:
            model = start()
            for n in ladder(1000):
                model.train(n - model.global_step, workers=2)
                checkpoint(n, partial(topics, model))

        return Runner("tomotopy", fit, 1000, follow)

    def topica(self) -> Runner:
        corpus = topica.Corpus.from_documents(self.tokens)

        def fit(n: int) -> Matrix:
            model = topica.LDA(
                self.K,
                alpha_sum=ALPHA * self.K,
                beta=0.05 if self.K <= 50 else ETA,
                init="random",  # its spectral start takes longer than it saves
                sampler="cvb0",
                num_threads=2,
                seed=0,
            )
            model.fit(corpus, iters=n, keep_theta_draws=False)
            return _in_order(model.topic_word, corpus.vocabulary)

        return Runner("topica", fit, 128, favourite=True)

    @cached_property
    def gensim(self) -> Runner:
        documents = list(Sparse2Corpus(self.X, documents_columns=False))

        def fit(n: int = PASSES) -> Matrix:
            settings = {"alpha": ALPHA, "eta": 0.1, "eval_every": None, "random_state": 0}
            return LdaModel(documents, self.K, passes=n, **settings).get_topics()

        chunks = ceil(len(documents) / 2000)
        follow = following(fit, LdaModel, "do_mstep", lambda model, *_: model.get_topics(), chunks)
        return Runner("gensim", fit, PASSES, follow)

    def scikit_learn(self, method: str) -> Runner:
        def fit(n: int = PASSES) -> Matrix:
            model = LatentDirichletAllocation(
                self.K,
                doc_topic_prior=ALPHA,
                topic_word_prior=0.1,
                learning_method=method,
                batch_size=512,
                max_iter=n,
                n_jobs=2 if method == "batch" else 1,  # a second process slows the online method
                random_state=0,
            )
            return model.fit(sparse.csr_matrix(self.X)).components_

        batches = 1 if method == "batch" else ceil(self.X.shape[0] / 512)
        follow = following(
            fit, LatentDirichletAllocation, "_em_step", lambda model, *_: model.components_, batches
        )
        return Runner("scikit-learn", fit, PASSES, follow)


field_for = lru_cache(maxsize=1)(Field)  # the LDA races share their peers' trials


def _in_order(topics: Any, words: Any) -> Matrix:
    return np.asarray(topics)[:, np.argsort([int(word) for word in words])]


def default(corpus: tl.Corpus, K: int) -> Contest:
    field = field_for(corpus, K)
    peers = [field.tomotopy, field.topica(), field.gensim]
    return Contest(field.ours("cvb0"), peers, field.loss)


def variational(corpus: tl.Corpus, K: int) -> Contest:
    field = field_for(corpus, K)
    peers = [field.scikit_learn("batch"), field.gensim]
    return Contest(field.ours("variational", 128), peers, field.loss)


def fairness(corpus: tl.Corpus, K: int) -> Contest:
    """A peer against itself, which must come out near 1x."""
    field = field_for(corpus, K)
    twin, peer = field.topica(), field.topica()
    twin.name, peer.most = "topiclab", 32
    return Contest(twin, [peer], field.loss)


def online(corpus: tl.Corpus, K: int) -> Contest:
    field = field_for(corpus, K)
    peers = [field.scikit_learn("online"), field.gensim]
    return Contest(field.ours("online", 128), peers, field.loss)


def gibbs(corpus: tl.Corpus, K: int) -> Contest:
    field = field_for(corpus, K)
    return Contest(field.ours("gibbs"), [field.tomotopy], field.loss)
