"""Compile every Numba kernel once, so that parallel tests do not each do it again."""

import numpy as np

import topiclab as tl

if __name__ == "__main__":
    corpus = tl.datasets.bars(60, random_state=0).corpus
    for inference in ("cvb0", "variational", "gibbs"):
        model = tl.LDA(3, inference=inference, max_iter=2, tol=0).fit(corpus)
    tl.perplexity(model, corpus)
    tl.left_to_right_perplexity(model, corpus, n_samples=1)
    tl.MixtureOfUnigrams(3, inference="collapsed", max_iter=2, tol=0).fit(corpus)
    tl.NMF(3, max_iter=2, tol=0).fit(corpus)
    tl.KernelPCA().fit_transform(np.random.default_rng(0).random((1500, 20)))
