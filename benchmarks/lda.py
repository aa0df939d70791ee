"""The peers of LDA, and what they are scored on. Each fit returns a K x V matrix."""

from functools import partial
from typing import Any

import numpy as np
import tomotopy
import topica

import topiclab as tl
from benchmarks.race import Contest
from benchmarks.runner import Checkpoint, Runner, ladder
from benchmarks.scorer import held_out_perplexity
from topiclab.core.arrays import Matrix

ALPHA, ETA = 0.1, 0.01
SWEEPS = 1000  # tomotopy's score after so many is the target


class Field:
    """A train and test split, and a runner for each peer. Input is converted off the clock."""

    def __init__(self, corpus: tl.Corpus, K: int) -> None:
        train, test = corpus[~corpus.empty].split()
        known = train.counts.sum(axis=0) > 0  # some peers have no column for an unseen word
        order = np.random.default_rng(0).permutation(len(train))  # the speeches are in date order
        self.K, self.X = K, train.counts[:, known][order].astype(float)
        self.loss = partial(held_out_perplexity, test=test.counts[:, known])
        rows = zip(
            *(np.split(a, self.X.indptr[1:-1]) for a in (self.X.indices, self.X.data)), strict=True
        )
        self.tokens = [[str(w) for w in np.repeat(words, n.astype(int))] for words, n in rows]

    def tomotopy(self, seed: int) -> Runner:
        """Its documents are added here, off the clock, so the runner is good for one fit."""
        model = tomotopy.LDAModel(k=self.K, alpha=ALPHA, eta=ETA, seed=seed)
        for document in self.tokens:
            model.add_doc(document)

        def topics() -> Matrix:
            rows = [model.get_topic_word_dist(k) for k in range(self.K)]
            return _in_order(rows, model.used_vocabs)

        def fit(n: int) -> Matrix:
            model.train(n, workers=2)
            return topics()

        def follow(checkpoint: Checkpoint) -> None:
            for n in ladder(SWEEPS):
                model.train(n - model.global_step, workers=2)
                checkpoint(n, topics)

        return Runner("tomotopy", fit, SWEEPS, follow)

    def topica(self, seed: int) -> Runner:
        corpus = topica.Corpus.from_documents(self.tokens)

        def fit(n: int) -> Matrix:
            model = topica.LDA(
                self.K,
                alpha_sum=ALPHA * self.K,
                beta=0.05 if self.K <= 50 else ETA,
                init="random",  # its spectral start takes longer than it saves
                sampler="cvb0",
                num_threads=2,
                seed=seed,
            )
            model.fit(corpus, iters=n, keep_theta_draws=False)
            return _in_order(model.topic_word, corpus.vocabulary)

        return Runner("topica", fit, 128)


def _in_order(topics: Any, words: Any) -> Matrix:
    return np.asarray(topics)[:, np.argsort([int(word) for word in words])]


def fairness(corpus: tl.Corpus, K: int) -> Contest:
    """A peer against itself, which must come out near 1x."""
    field = Field(corpus, K)
    twin, peer = field.topica(0), field.topica(0)
    twin.name, peer.most = "topiclab", 32
    return Contest(twin, [peer], field.loss)
